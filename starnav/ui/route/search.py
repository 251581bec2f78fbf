"""Text fields that complete what is typed, off the window's thread."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QMenu

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Place, Star
from starnav.model.finding.index import Indexes
from starnav.model.finding.query import matching
from starnav.model.finding.results import find
from starnav.model.finding.traits import FACTION, TAG
from starnav.model.folding import folded
from starnav.model.lookup import by_entry, find_place, search, stars_called
from starnav.model.places import address, place_of, title
from starnav.model.words import counted
from starnav.ui.core import jobs, theme
from starnav.ui.core.session import Session
from starnav.ui.widgets.basic import literal
from starnav.ui.widgets.controls import select_on_click

Hits = list[tuple[str, Any]]  # what to show, and what it stands for
_SHOWN = 12
_GAP = "   "  # after the name in a line of the list
_WIDEST = 560  # pixels


def places(campaign: Campaign, text: str) -> Hits:
    return [
        (_GAP.join(filter(None, (title(campaign, s), address(campaign, s), why))), place_of(campaign, s))
        for s, why in find(campaign, text, _SHOWN).hits
    ]


class Namesakes(StarnavError):
    """What was typed fits several stars."""

    def __init__(self, campaign: Campaign, text: str, stars: list[Star], total: int = 0) -> None:
        more = f" These are {len(stars)} of {total:,}." if total > len(stars) else ""
        super().__init__(f"Which “{text}”?{more}")
        self.hits: Hits = sorted(
            ((_described(campaign, star), place_of(campaign, star)) for star in stars), key=lambda hit: hit[0]
        )


def _described(campaign: Campaign, star: Star) -> str:
    words = " · ".join(filter(None, [title(campaign, star), address(campaign, star), star.faction]))
    return " ".join(words.splitlines())


def place(campaign: Campaign, text: str) -> Place:
    """The place with this name, else the first that the list offers. Of two namesakes it picks neither."""
    try:
        return find_place(campaign, text)
    except StarnavError as error:
        if len(alike := stars_called(campaign, text)) > 1:
            raise Namesakes(campaign, text, alike) from error
        stars = search(campaign, text, 1)
        if stars and folded(text) in folded(stars[0].name) != folded(text):
            return place_of(campaign, stars[0])
        if not (found := find(campaign, text, _SHOWN)).hits:
            raise
        if found.total == 1:
            return place_of(campaign, found.hits[0].star)
        raise Namesakes(campaign, text, [hit.star for hit in found.hits], found.total) from error


def _words(campaign: Campaign, *headings: str) -> set[str]:
    index = Indexes(campaign).of_stars
    return {t.value for heading in headings for t in index.headed.get(heading, ()) if index.ids[t]}


def _matching(text: str, words: set[str]) -> Hits:
    found = sorted(word for word in words if word and folded(text) in folded(word))
    return [(word, word) for word in found[:_SHOWN]]


def tags(campaign: Campaign, text: str) -> Hits:
    return _matching(text, _words(campaign, TAG))


def avoidable(campaign: Campaign, text: str) -> Hits:
    regions = [*campaign.hazards.values(), *campaign.territories.values()]
    named = sorted((title(campaign, r), r.id) for r in regions if folded(text) in folded(title(campaign, r)))
    by_name = {star.id for star in search(campaign, text, _SHOWN)} | by_entry(
        campaign, text, whole=False
    ).keys()
    stars = [(shown, at.star) for shown, at in places(campaign, text) if at.star in by_name]
    words = _matching(text, _words(campaign, TAG, FACTION) | {"red", "amber"})
    return [*named[:_SHOWN], *words, *_fitting(campaign, text, words), *stars]


def _fitting(campaign: Campaign, text: str, offered: Hits) -> Hits:
    """All the stars that the words describe, as one thing to avoid."""
    if not (match := matching(campaign, text)).stars:
        return []
    # What is stored must find the same stars again, and be read well in the list of things avoided.
    for words in (match.text, text.strip()):
        if any(folded(words) == folded(word) for word, _ in offered):
            break
        if not stars_called(campaign, words) and matching(campaign, words, "whole").stars == match.stars:
            return [(f"{words}{_GAP}{counted(len(match.stars), 'star')}", words)]
    return []


def first_of(suggest: Callable[[Campaign, str], Hits], what: str) -> Callable[[Campaign, str], Any]:
    def resolve(campaign: Campaign, text: str) -> Any:
        if not (hits := suggest(campaign, text)):
            raise StarnavError(f"No {what} is called “{text}”.")
        return min(hits, key=lambda hit: folded(hit[0].split(_GAP)[0]) != folded(text))[1]

    return resolve


class SearchField(QLineEdit):
    picked = Signal(object)
    emptied = Signal()

    def __init__(
        self,
        session: Session,
        hint: str,
        suggest: Callable[[Campaign, str], Hits] = places,
        resolve: Callable[[Campaign, str], Any] = place,
    ) -> None:
        super().__init__()
        self.setPlaceholderText(hint)
        self.setAccessibleName(hint)
        self._session, self._suggest, self._resolve = session, suggest, resolve
        self._settled = ""
        self._hits: Hits = []
        self.job = jobs.Latest(self)
        self._model = QStringListModel(self)
        self.completions = QCompleter(self._model, self)
        self.completions.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completions.setMaxVisibleItems(_SHOWN)
        self.completions.setWidget(self)
        if popup := self.completions.popup():
            popup.setStyleSheet(
                f"QListView {{ background: {theme.RAISED}; border: 1px solid {theme.ACCENT} }}"
            )
        self.completions.activated[QModelIndex].connect(lambda index: self._pick(self._hits[index.row()][1]))  # type: ignore[index]
        self.textEdited.connect(self._complete)
        session.changed.connect(self._campaign_changed)

    def _campaign_changed(self, change: Change | None) -> None:
        if change is None:  # what was being typed may be a secret now
            self._restore()

    def settle(self, text: str) -> None:
        """What it shows when nothing is being typed."""
        self._settled = text
        if not self.isModified():
            self._restore()

    def _restore(self) -> None:
        if popup := self._hits and self.completions.popup():
            popup.hide()
        self.job.cancel()
        if self.text() != self._settled or self.isModified():
            self.setText(self._settled)
            self.setCursorPosition(0)

    def _complete(self, text: str) -> None:
        campaign = self._session.shown
        self.job.start(lambda _: self._suggest(campaign, text) if text.strip() else [], self._offer)

    def _offer(self, hits: Hits) -> None:
        self._hits = hits = hits if self.isModified() else []
        self._model.setStringList([" ".join(shown.splitlines()) for shown, _ in hits])
        # The list is as wide as its lines, so that the reason for each can be read.
        widths = (self.fontMetrics().horizontalAdvance(line) + 30 for line in self._model.stringList())
        area = self.rect()
        area.setWidth(max(area.width(), min(max(widths, default=0), _WIDEST)))
        self.completions.complete(area)  # with nothing to offer, it hides the list
        if hits and (popup := self.completions.popup()):
            popup.setCurrentIndex(QModelIndex())

    def _pick(self, value: object) -> None:
        self._restore()
        self.picked.emit(value)
        if self.hasFocus():
            self.selectAll()

    def _enter(self) -> None:
        campaign, text = self._session.shown, self.text().strip()
        if not text:
            self._restore()
            self.emptied.emit()
        elif self.isModified():
            self.job.start(lambda _: self._resolve(campaign, text), self._pick, self._refuse)

    def _refuse(self, error: StarnavError) -> None:
        """A name that was not taken must not sit above the route to another place."""
        self._restore()
        if not isinstance(error, Namesakes):
            self._session.notify(str(error), error=True)
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(literal(str(error))).setEnabled(False)
        for shown, value in error.hits:
            menu.addAction(literal(shown)).triggered.connect(partial(self._pick, value))
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completions.popup()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if popup and popup.isVisible() and popup.currentIndex().isValid():
                event.ignore()  # the list takes it
                return
            if popup:
                popup.hide()
            self._enter()
        elif event.key() == Qt.Key.Key_Escape:
            self._restore()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        select_on_click(self, event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        # Half a name must not sit above a route to somewhere else. A name that was entered still counts.
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.setText(self._settled)
            self.setCursorPosition(0)
