"""The state that the window's parts share. They talk through it, never to each other."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from starnav.document import Document
from starnav.errors import Cancelled, StarnavError
from starnav.model import Campaign, Change, Plan, Record, Ship, Trip, links, player_view
from starnav.model.entries import ids_under
from starnav.model.secrecy.unsurveyed import unsurveyed_ids
from starnav.model.subsectors import subsector_keys
from starnav.progress import Progress, unwatched
from starnav.ui.core import jobs

if TYPE_CHECKING:
    from starnav.routing.report.ballot import Ballot
    from starnav.routing.report.deadlines import Standing

SYNC_MS = 1000
BACKUP_MS = 15 * 60 * 1000
MANY = 2000  # features; work on more than this leaves the window's thread
_LARGE_CHANGE = 100  # records; more than this would stall the window


class Notice(NamedTuple):
    text: str
    offers: Mapping[str, Callable[[], object]]
    error: bool


def _fill_caches(campaign: Campaign) -> None:
    """These take a pass over the map. After that they are only patched, on whichever thread needs them."""
    for view in (campaign, player_view(campaign)):
        unsurveyed_ids(view.stars)
        subsector_keys(view)
    links.prepare(campaign.tables(), unwatched)
    ids_under(campaign.entries, "")


class Session(QObject):
    opened = Signal()  # another campaign; `changed` follows
    changed = Signal(object)  # the Change, or None when anything in `shown` may differ
    selection_changed = Signal()
    trip_changed = Signal()
    plan_changed = Signal()
    ballot_changed = Signal()  # `ballot` or `standing`
    audience_changed = Signal()
    route_requested = Signal(object)  # a Route of the plan's trip, to be chosen as its card would be
    trip_requested = Signal(object, object)  # a Trip, and the Route to hold to
    sharing_changed = Signal()
    throw_shared = Signal()  # the throw that the voyage waits for is to go to the players' link
    fly_requested = Signal(object, object)  # a Plan, and the indexes of its legs to roll (None: all)
    import_requested = Signal(list)  # of Paths, or one string of copied cells
    backdrop_requested = Signal(object)  # the Path of a picture to trace over
    page_requested = Signal(str)  # the id of a feature to read about
    submitted = Signal(object)  # a Change that `submit` has just done
    typing_ended = Signal()  # whatever is being typed must be stored now
    noticed = Signal(object)  # a Notice
    stored = Signal()  # the document's path or trouble may have changed

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.campaign = document.campaign  # the true map; build edits on this
        self.selection: frozenset[str] = frozenset()
        self.trip = Trip()
        self.plan: Plan | None = None
        self.on_true_map = False  # where the trip is planned, even while it has no route there
        # What the players' screens may show of the plan and the deadline. Both are None with no audience.
        self.ballot: Ballot | None = None
        self.standing: Standing | None = None
        self.audience: set[object] = set()
        self.sharing = False  # the players' link is on
        self.as_players = False
        self._known: tuple[Campaign, Campaign] | None = None
        self._heard: list[Change] = []
        self._writing = False
        document.listeners.append(self._heard.append)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self.sync)
        self._timer.timeout.connect(self._use_idle_time)
        self._timer.start(SYNC_MS)
        self._filling, self._filled = jobs.Latest(self), Campaign()
        self._backups = jobs.Latest(self)
        self._backup_timer = QTimer(self)
        self._backup_timer.timeout.connect(self._back_up)
        self._backup_timer.start(BACKUP_MS)

    @property
    def writing(self) -> bool:
        """Whether an edit is on its way to the file. No other is taken until it is there."""
        return self._writing

    def _use_idle_time(self) -> None:
        if not jobs.any_running():
            self.fill_caches()

    def fill_caches(self) -> None:
        """In the background, so that a large map's first edit and first route do not stall the window."""
        campaign = self.campaign
        if len(campaign.stars) > MANY and campaign is not self._filled:
            self._filled = campaign
            self._filling.start(lambda _: _fill_caches(campaign), lambda _: None)

    def _back_up(self) -> None:
        document = self.document
        self._backups.start(lambda _: document.back_up(), lambda _: self._backed_up())

    def _backed_up(self) -> None:
        if self.document.backup_trouble:
            self.stored.emit()

    @property
    def known(self) -> Campaign:
        """What the crew knows."""
        if not self._known or self._known[0] is not self.campaign:
            self._known = self.campaign, player_view(self.campaign)
        return self._known[1]

    @property
    def shown(self) -> Campaign:
        """What the main window displays. Never build an edit on it: it may lack the GM's fields."""
        return self.known if self.as_players else self.campaign

    def open(self, document: Document) -> None:
        self.document.close()
        self.document, self.campaign = document, document.campaign
        document.listeners.append(self._heard.append)
        self.select(())
        self.set_plan(None)
        self.set_trip(Trip())
        self.opened.emit()
        self.changed.emit(None)
        self.stored.emit()

    def close(self) -> None:
        self._timer.stop()
        self._backup_timer.stop()
        self.document.close()

    def apply(self, change: Change, *, merge: bool = False) -> bool:
        """Do one undoable edit, or tell the GM why not. `merge` joins a run of like edits into one step."""
        return self._write(lambda: self.document.apply(change, merge=merge), change)

    def edit(
        self, label: str, put: Iterable[Record] = (), delete: Iterable[str] = (), *, merge: bool = False
    ) -> bool:
        return self.apply(self.campaign.edit(label, put, delete), merge=merge)

    def submit(self, edit: Callable[[Campaign], Change], size: int = 1, *, merge: bool = False) -> Change:
        """Build an edit of about `size` features on the true map, and do it. Returns what was done."""
        campaign = self.campaign
        with self.reporting():
            if size > MANY:
                parent = QApplication.activeWindow()
                change = jobs.wait(parent, "Editing the map…", lambda _: edit(campaign), cancellable=False)
            else:
                change = edit(campaign)
            if change.deltas and self.apply(change, merge=merge):
                self.submitted.emit(change)
                return change
        return Change("", ())

    def undo(self) -> bool:
        history, position = self.document.history, self.document.position
        return position > 0 and self._write(self.document.undo, history[position - 1])

    def redo(self) -> bool:
        history, position = self.document.history, self.document.position
        return position < len(history) and self._write(self.document.redo, history[position])

    def sync(self) -> None:
        self._write(self.document.sync, Change("", ()))

    def move_to(self, path: Path) -> None:
        """Go on in a new file, when the campaign's own has failed."""
        self._writing = True
        try:
            parent = QApplication.activeWindow()
            jobs.wait(parent, "Saving a copy…", lambda _: self.document.move_to(path), cancellable=False)
        finally:
            self._writing = False
        self.stored.emit()

    def _write(self, step: Callable[[], None], change: Change) -> bool:
        if self._writing:
            return False
        done, self._writing, trouble = False, True, self.document.trouble
        try:
            with self.reporting():
                if len(change.deltas) > _LARGE_CHANGE:
                    work = partial(self._write_large, step)
                    jobs.wait(QApplication.activeWindow(), change.label, work, cancellable=False)
                else:
                    step()
                done = True
        finally:
            self._writing = False
        self.campaign = self.document.campaign
        if gone := {key for heard in self._heard for key in heard.deleted}:
            self.select(self.selection - gone)
        while self._heard:
            self.changed.emit(self._heard.pop(0))
        if trouble != self.document.trouble:
            self.stored.emit()
        return done

    def _write_large(self, step: Callable[[], None], progress: Progress) -> None:
        """Off the window's thread, it also works out what the listeners are about to ask."""
        step()
        for change in self._heard:
            _ = change.kinds, change.ids, change.deleted
        _fill_caches(self.document.campaign)

    def select(self, ids: Iterable[str]) -> None:
        if (selection := frozenset(ids)) != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def turn_to(self, ship: Ship) -> None:
        """Make it the active ship, unless it is that already."""
        if ship.id in self.campaign.ships and ship.id != self.campaign.ship.id:
            self.edit("Choose the ship", [replace(self.campaign.settings, active_ship=ship.id)])

    def set_trip(self, trip: Trip) -> None:
        if trip != self.trip:
            self.trip = trip
            self.trip_changed.emit()

    def set_plan(self, plan: Plan | None) -> None:
        self.plan = plan
        self.plan_changed.emit()

    def set_sharing(self, *, on: bool) -> None:
        self.sharing = on
        self.sharing_changed.emit()

    def set_watching(self, screen: object, *, on: bool) -> None:
        """While any screen of the players' is watching, `ballot` and `standing` are kept up to date."""
        self.audience = self.audience | {screen} if on else self.audience - {screen}
        self.audience_changed.emit()

    def see_as_players(self, on: bool) -> None:
        self.typing_ended.emit()  # it belongs to the view in which it was typed
        self.as_players = on
        self.select(key for key in self.selection if self.shown.get(key))
        self.changed.emit(None)

    def notify(
        self, text: str, offers: Mapping[str, Callable[[], object]] | None = None, *, error: bool = False
    ) -> None:
        """A passing message over the map, with a button for each offer. It never blocks."""
        self.noticed.emit(Notice(text, offers or {}, error))

    def offer_undo(self, text: str) -> None:
        """Tell of the edit just made. The button may be pressed after others, which it must not undo."""
        result = self.campaign

        def undo() -> None:
            if self.campaign is result:
                self.undo()
            else:
                self.notify("The campaign has been edited since. The History panel can go back further.")

        self.notify(text, {"Undo": undo})

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show a StarnavError as a notice, and let cancelled work end quietly."""
        try:
            yield
        except StarnavError as error:
            self.notify(str(error), error=True)
        except Cancelled:
            pass
