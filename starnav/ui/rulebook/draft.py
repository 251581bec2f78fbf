"""The book that is being edited: checked off the window's thread, and stored whether it is good or not."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from starnav.model import Campaign, Change, Settings
from starnav.model.change import merged
from starnav.rules import Book, BookError, book_of, read_book, with_book
from starnav.rules.edits import VOYAGE_STOPPED, own_text, stops_a_voyage
from starnav.rules.rewriting import Edit, rewritten
from starnav.store.backups import keep_text
from starnav.ui.core import jobs
from starnav.ui.core.clashes import set_aside
from starnav.ui.core.session import Session

PAUSE_MS = 200
_LABEL = "Edit the rulebook"


class Verdict(NamedTuple):
    text: str
    book: Book | None = None
    fault: BookError | None = None


def _judged(text: str, edits: Sequence[Edit] = ()) -> Verdict:
    try:
        text = rewritten(text, edits)
        return Verdict(text, book=read_book(text))
    except BookError as error:
        return Verdict(text, fault=error)


def _stored_text(settings: Settings) -> str:
    return settings.rules_draft or own_text(settings) or book_of(settings).text


def _with_draft(campaign: Campaign, text: str, label: str = _LABEL) -> Change:
    return campaign.edit(label, [replace(campaign.settings, rules_draft=text)])


def _in_play(campaign: Campaign, book: Book, *, edited: bool) -> Change:
    change = with_book(campaign, book.text, edited=edited)
    return merged(change.label, change.deltas + _with_draft(campaign.applied(change), "").deltas)


class Draft(QObject):
    """A good book goes into play at once. A bad one waits, as does one that would stop a voyage."""

    judged = Signal()  # `verdict` is new
    replaced = Signal()  # the text changed, and not by typing

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._document = session.document
        self._stored = _stored_text(session.campaign.settings)
        self._text = self._stored
        self._edits: list[Edit] = []  # not in `_text` yet
        self._unstored = False
        self._storing = False
        self._typed_in: Hashable = None  # more typing in the same place joins the last undo step
        self._step: Change | None = None
        self.verdict = Verdict(self._text)
        self._job = jobs.Latest(self)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._judge)
        session.changed.connect(self._follow)
        session.typing_ended.connect(self.finish)
        self._judge()

    @property
    def busy(self) -> bool:
        return self._unstored or self._job.busy

    @property
    def waiting(self) -> bool:
        """Whether the campaign plays by another text than this."""
        return bool(self._session.campaign.settings.rules_draft)

    def text(self) -> str:
        self.finish()
        return self._text

    def type_text(self, text: str) -> None:
        self._begin("the full text")
        self._text = text
        self._edits = []

    def edit(self, place: Hashable, *edits: Edit) -> None:
        self._begin(place)
        self._edits += edits

    def _begin(self, place: Hashable) -> None:
        if place != self._typed_in:
            self.finish()
        self._typed_in = place
        self._unstored = True
        self._job.cancel()
        self._pause.start()

    def finish(self) -> None:
        """Store what is being typed, and end its undo step."""
        if self._unstored:
            self._job.cancel()
            self._settle(_judged(self._text, self._edits))
        self._step = None

    def take(self, text: str) -> None:
        """Go on with another book. The GM's own is shelved."""
        self.finish()
        parent = QApplication.activeWindow()
        verdict = jobs.wait(parent, "Checking the rulebook…", lambda _: _judged(text), cancellable=False)
        settings = self._session.campaign.settings
        if settings.rules_draft:
            self._keep(settings.rules_draft)
        if book := verdict.book:
            change = self._session.submit(partial(_in_play, book=book, edited=False))
            if stops_a_voyage(change):
                self._session.offer_undo(VOYAGE_STOPPED)
        else:
            # Once mended it counts as an edit, which would write over the book that is in play.
            shelf = dict.fromkeys(filter(None, [*settings.shelved_rules, own_text(settings)]))
            waiting = replace(settings, rules_draft=text, shelved_rules=tuple(shelf))
            self._session.edit("Open a rulebook", [waiting])
        self._job.cancel()
        self._announce(verdict)

    def play_anyway(self) -> None:
        self.finish()
        if book := self.verdict.book:
            same = book.name == self._session.campaign.settings.rules
            self._session.submit(partial(_in_play, book=book, edited=same))
            self.judged.emit()

    def discard(self) -> None:
        self.finish()
        self._session.submit(partial(_with_draft, text="", label="Go back to the rulebook in play"))

    def _judge(self) -> None:
        work = partial(_judged, self._text, tuple(self._edits))
        self._job.start(lambda _: work(), self._settle)

    def _settle(self, verdict: Verdict) -> None:
        self._pause.stop()
        if self._unstored:
            self._text = verdict.text
            self._edits = []
            self._session.sync()  # another program's edit of the book sets this one aside
            if not self._unstored:
                return
            self._store(verdict)
        self._announce(verdict)

    def _announce(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.judged.emit()

    def _change(self, verdict: Verdict, campaign: Campaign) -> Change:
        settings = campaign.settings
        # A draft can outlast a change of book, and must not then write over the new one.
        if verdict.book:
            foreign = settings.rules_draft and verdict.book.name != settings.rules
            change = _in_play(campaign, verdict.book, edited=not foreign)
            if not stops_a_voyage(change):
                return change
        return _with_draft(campaign, verdict.text or "\n")

    def _store(self, verdict: Verdict) -> None:
        session, document = self._session, self._document
        if session.document is not document:
            self._unstored = False
            self._keep(verdict.text)
            return
        if session.writing:
            self._pause.start()
            return
        self._unstored = False
        joins = bool(document.history) and document.history[-1] is self._step
        change = self._change(verdict, session.campaign)
        self._storing = True
        try:
            if change.deltas and not session.apply(change, merge=joins):
                self._keep(verdict.text)
            elif change.deltas and document.history:
                self._step = document.history[-1]
        finally:
            self._storing = False
        self._stored = _stored_text(session.campaign.settings)

    def _keep(self, text: str) -> None:
        with self._session.reporting():
            path = keep_text(self._document.path, "rulebook", text)
            self._session.notify(f"The rulebook's text that was not in play is kept in {path}.")

    def _follow(self) -> None:
        if self._storing or self._session.document is not self._document:
            return
        stored = _stored_text(self._session.campaign.settings)
        if stored == self._stored:
            return
        if self._unstored:
            set_aside(self._session, "rulebook", _judged(self._text, self._edits).text, None)
        self._pause.stop()
        self._stored = stored
        self._text = stored
        self._edits = []
        self._unstored = False
        self._step = None
        self.replaced.emit()
        self._judge()
