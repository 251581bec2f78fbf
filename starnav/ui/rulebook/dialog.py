"""The House rules window: the book's forms and its full text, beside the odds of a sample leg."""

from contextlib import suppress
from functools import partial

from PySide6.QtGui import QAction, QHideEvent
from PySide6.QtWidgets import QMenu, QPushButton, QTabWidget

from starnav.files import file_stem, replacing
from starnav.rules import BUILT_IN, BookError, book_of, built_in
from starnav.rules.library import books_on_offer
from starnav.rules.reading import toml_data
from starnav.rules.trial import file_text
from starnav.ui.core.session import Notice
from starnav.ui.rulebook.draft import Draft
from starnav.ui.rulebook.full_text import FullText
from starnav.ui.rulebook.parts import Parts
from starnav.ui.rulebook.sample import Sample
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets import basic
from starnav.ui.widgets.basic import Dialog, button, column, icon_button, label, literal, row


class RulebookDialog(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "House rules", 1180, 640)
        self._session = session = window.session
        self.draft = Draft(session, self)
        self.parts = Parts(self.draft)
        self.full_text = FullText(self.draft)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.parts, "Parts")
        self.tabs.addTab(self.full_text, "Full text")
        self.sample = Sample(session)
        self.sample.setFixedWidth(320)
        self._title = label(role="heading")
        self._title.setMinimumWidth(1)
        self.books = QMenu(self)
        self.books.aboutToShow.connect(self._list_books)
        start = QPushButton("Start from")
        start.setMenu(self.books)
        self.status = label(wrap=True)
        self.status.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.go_there = button("Go there", self._go_to_fault)
        self.go_there.setShortcut("F8")
        self.anyway = button("Play by it anyway", self.draft.play_anyway)
        self.discard = button("Back to the book in play", self.draft.discard)
        top = row(self._title, None, start, button("Open…", self._open), button("Save to share…", self._save))
        for key in ("undo", "redo"):
            if command := window.commands.get(key):
                action = QAction(self)
                action.setShortcuts(command.shortcuts())
                action.triggered.connect(partial(self._step, command))
                self.addAction(action)
                top.addWidget(icon_button(key, key.capitalize(), action.trigger))
        bottom = row(self.status, self.go_there, self.anyway, self.discard)
        bottom.setStretch(0, 1)
        layout = column(top, row(self.tabs, self.sample), bottom, margin=8)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.tabs.currentChanged.connect(self._rebuild)
        self.draft.replaced.connect(self._rebuild)
        self.draft.judged.connect(self._show_verdict)
        session.opened.connect(self.close)
        session.changed.connect(self._close_to_players)
        session.noticed.connect(self._repeat)
        self._rebuild()
        self._show_verdict()

    def hideEvent(self, event: QHideEvent) -> None:
        self.draft.finish()

    def _close_to_players(self) -> None:
        if self._session.as_players:
            self.close()

    def _step(self, command: QAction) -> None:
        self.draft.finish()
        command.trigger()

    def _rebuild(self) -> None:
        (self.parts if self.tabs.currentWidget() is self.parts else self.full_text).rebuild()

    def _say(self, text: str, role: str) -> None:
        self.status.setText(text)
        self.status.setProperty("role", role)
        self.status.style().polish(self.status)

    def _repeat(self, notice: Notice) -> None:
        """This window covers the map, where notices appear."""
        if self.isActiveWindow():
            self._say(notice.text, "danger" if notice.error else "muted")

    def _show_verdict(self) -> None:
        text, book, fault = self.draft.verdict
        held = bool(book) and self.draft.waiting
        self._title.setText(book_of(self._session.campaign.settings).title)
        if fault:
            self._say(f"{fault} The campaign keeps its last good book, and your text is saved.", "danger")
        elif held:
            self._say("This text is saved, but not in play. Playing by it may stop a voyage.", "warning")
        else:
            self._say(
                "The campaign plays by this book. Each change is saved at once, and can be undone.", "muted"
            )
        self.go_there.setVisible(bool(fault))
        self.anyway.setVisible(held)
        self.discard.setVisible(self.draft.waiting)
        self.full_text.mark(fault)
        self.sample.show_book(book)
        with suppress(BookError):
            self.parts.relist(toml_data(text))

    def _go_to_fault(self) -> None:
        self.draft.finish()
        if not (fault := self.draft.verdict.fault):
            return
        if self.tabs.currentWidget() is not self.parts or not self.parts.focus_on(fault.place):
            self.tabs.setCurrentWidget(self.full_text)
            self.full_text.focus_on(fault)

    def _list_books(self) -> None:
        self.books.clear()
        for key, title in books_on_offer(self._session.campaign.settings).items():
            text = built_in(key).text if key in BUILT_IN else key
            self.books.addAction(literal(title), partial(self._take, text))

    def _take(self, text: str) -> None:
        self.draft.take(text)
        self.sample.start_afresh()
        self.sample.show_book(self.draft.verdict.book)
        self._go_to_fault()

    def _open(self) -> None:
        with self._session.reporting():
            for path in basic.ask_open(self, "Open a rulebook", "Rulebooks (*.toml);;All files (*)"):
                self._take(file_text(path) or "\n")

    def _save(self) -> None:
        text = self.draft.text()
        name = file_stem(book_of(self._session.campaign.settings).title)
        if path := basic.ask_save(self, "Save the rulebook", f"{name}.toml"):
            with self._session.reporting():
                with replacing(path) as scratch:
                    scratch.write_bytes(text.encode())
                faulty = " It still has its fault." if self.draft.verdict.fault else ""
                self._say(f"Saved as {path}, with your # comments.{faulty}", "warning" if faulty else "good")
