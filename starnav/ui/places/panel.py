"""The Page panel. It turns to what is selected, and reading on from there changes no selection."""

from functools import partial

from PySide6.QtWidgets import QWidget

from starnav.model import Campaign, Change, Feature, links
from starnav.model.editing import listing
from starnav.model.entries import ancestors, home_of
from starnav.model.voyage import Voyage
from starnav.pages.page import PAGED
from starnav.pages.preparing import prepare, unindexed
from starnav.ui.core import jobs
from starnav.ui.places.gm_page import GmPage
from starnav.ui.shell import entries
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import column, icon_button, row
from starnav.ui.widgets.linking import NameLine

_LARGE = 10_000  # records; more are indexed in the background


class PagePanel(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._session = window, window.session
        self._dock = window.panels["page"]
        self._wanted = ""  # a page to turn to when the panel is next in view
        self._indexing = jobs.Latest(self)
        self.page = GmPage(window)
        self.page.setPlaceholderText("Reading the map…")
        self.search = NameLine()
        self.search.setPlaceholderText("Go to…")
        self.search.setAccessibleName("Go to a page")
        self.search.names.chosen.connect(self._go)
        self.back = icon_button("arrow-left", "Back", self.page.backward)
        self.forward = icon_button("arrow-right", "Forward", self.page.forward)
        self.front = icon_button("home-outline", "The campaign’s page", self._read_front)
        self.locate = icon_button("crosshairs-gps", "Show it on the map", self._locate)
        self.add = entries.add_button(window, lambda: self.page.feature_id)
        bar = row(self.back, self.forward, self.front, self.search, self.locate, self.add, margin=2)
        bar.setSpacing(1)
        layout = column(bar, self.page)
        layout.setSpacing(2)
        self.setLayout(layout)
        self.setFocusProxy(self.search)
        self.page.turned.connect(self._enable)
        self._session.opened.connect(self._opened)
        self._session.changed.connect(self._changed)
        self._session.selection_changed.connect(self._selected)
        self._dock.visibilityChanged.connect(self._refresh)
        self._opened()
        self._selected()

    def _opened(self) -> None:
        """With nothing selected, it starts where the crew is."""
        shown = self._session.shown
        self.page.voyage = None
        self.page.show_page(Campaign(), "")
        self.page.forget_history()
        self._indexing.cancel()
        self.read((shown.ship.place and shown.ship.place.star) or shown.settings.id)

    def read(self, key: str) -> None:
        shown = self._session.shown
        if not self._indexing.busy and unindexed(shown) > _LARGE:
            self.page.blank()
            self._enable()
            self._indexing.start(partial(prepare, shown), lambda _: self._refresh())
        if self._indexing.busy:
            self._wanted = key
            return
        self._wanted = ""
        self.search.names.know(shown, "")
        self.page.show_page(shown, key)
        self._enable()

    def arrive(self, voyage: Voyage, star: str) -> None:
        self.page.voyage = voyage
        self.read(star)
        self.page.verticalScrollBar().setValue(0)

    def _read_front(self) -> None:
        self.read(self._session.shown.settings.id)

    def _go(self, feature: Feature) -> None:
        self.search.clear()
        self.read(feature.id)

    def _changed(self, change: Change | None) -> None:
        if change is None:  # at once, even out of sight: it may hold what players must not see
            self.search.names.close()
            self.search.clear()
            self.read(self._wanted or self.page.feature_id)
        else:
            self._refresh()

    def _refresh(self) -> None:
        if self._dock.in_view:
            self.read(self._wanted or self.page.feature_id)

    def _selected(self) -> None:
        shown, selection = self._session.shown, self._session.selection
        feature = shown.get(next(iter(selection))) if len(selection) == 1 else None
        if not isinstance(feature, links.LINKABLE):
            return
        entry = shown.entries.get(feature.id)
        is_on_page = entry and self.page.feature_id in ancestors(shown.entries, entry)
        self._wanted = "" if is_on_page else feature.id
        self._refresh()
        if is_on_page and not self.page.underMouse():  # a click on its "edit" must not move it
            self.page.scrollToAnchor(feature.id)

    def _enable(self) -> None:
        self.back.setEnabled(self.page.can_go_back)
        self.forward.setEnabled(self.page.can_go_forward)
        self.locate.setEnabled(isinstance(self._session.shown.get(self.page.feature_id), PAGED))
        self.add.setEnabled(entries.may_add_to(self._session, self.page.feature_id))

    def _locate(self) -> None:
        shown = self._session.shown
        if isinstance(home := shown.get(home_of(shown.entries, self.page.feature_id)), Feature):
            self._session.select([home.id])
            at = listing.position(shown, home)
            self._window.canvas.reveal(at.x, at.y, getattr(home, "z", None))
