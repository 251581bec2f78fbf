"""What holds for a whole campaign: its name, its rulebook, its calendar and its House numbers."""

from PySide6.QtWidgets import QTabWidget

from starnav.model import Change
from starnav.model.units import Unit
from starnav.rules import Book
from starnav.rules.edits import VOYAGE_STOPPED, stops_a_voyage
from starnav.ui.options.pages import pages
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import Dialog, boxed, button, column, label, row, scrolling
from starnav.ui.widgets.record_form import RecordForm
from starnav.ui.widgets.ship_stats import basis


class OptionsDialog(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Campaign options", 540, 580)
        self._session = window.session
        self._basis: tuple[Book, Unit] | None = None
        self.tabs = QTabWidget()
        self.forms: dict[str, RecordForm] = {}
        footer = row(label("Each change is saved at once, and can be undone.", "muted"), None)
        if command := window.commands.get("house_rules"):
            self.house_rules = button(command.text(), command.trigger)
            self.house_rules.setAutoDefault(False)
            self.house_rules.setEnabled(command.isEnabled())
            command.enabledChanged.connect(self.house_rules.setEnabled)
            footer.addWidget(self.house_rules)
        self.setLayout(column(self.tabs, footer, margin=8))
        self.addActions([window.commands[key] for key in ("undo", "redo") if key in window.commands])
        self._session.changed.connect(self._refresh)
        self._session.submitted.connect(self._tell_of_voyages)
        self._refresh()

    def _refresh(self) -> None:
        if basis(self._session.shown.settings) != self._basis:
            self._basis = basis(self._session.shown.settings)
            self._build(*self._basis)
        for form in self.forms.values():
            form.present_records([self._session.shown.settings])

    def _build(self, book: Book, unit: Unit) -> None:
        choosing = [
            name
            for name in ("rules", "unit")
            if self.forms and self.forms["Campaign"].widget(name).hasFocus()
        ]
        current = self.tabs.currentIndex()
        old_pages = [self.tabs.widget(index) for index in range(self.tabs.count())]
        self.forms = {}
        self.tabs.clear()
        for old in filter(None, old_pages):
            old.deleteLater()
        for name, (about, page) in pages(book, unit).items():
            form = RecordForm(self._session, page, lambda campaign, ids: [campaign.settings])
            self.forms[name] = form
            intro = [label(about, "muted", wrap=True)] if about else []
            self.tabs.addTab(scrolling(boxed(column(*intro, form, None, margin=12))), name)
        self.tabs.setCurrentIndex(current)
        for name in choosing:
            self.forms["Campaign"].widget(name).setFocus()

    def _tell_of_voyages(self, change: Change) -> None:
        chose_a_book = self.isActiveWindow() and self.tabs.currentIndex() == 0
        if chose_a_book and stops_a_voyage(change):
            self._session.offer_undo(VOYAGE_STOPPED)
