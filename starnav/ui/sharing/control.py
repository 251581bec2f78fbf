"""The window's live link: starting and stopping it, keeping it fed, and acting on what comes back."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, QTimer, Signal

from starnav.model import Campaign, Trip
from starnav.routing.trip.trip_edits import goal, spot
from starnav.sharing import Offer, Sharing, new_token
from starnav.ui.shell.window import MainWindow
from starnav.voyage.captions import crew_ship
from starnav.web import messages
from starnav.web.messages import Choice, Listen, Tally
from starnav.web.ways import route_key

_LOOK_MS = 50


class ShareControl(QObject):
    changed = Signal()  # whether it is on, where it listens, or the tally
    pinged = Signal(object)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self._session = window, window.session
        self.sharing: Sharing | None = None
        self.wanted = Listen(new_token())  # never stored, so each run begins on this computer alone
        self.trouble = ""
        self._offer = Offer()
        self._fed: tuple[Campaign, Campaign] | None = None  # the true campaign, and the crew's view of it
        self._after_secret_edit = False
        self._deadlines: dict[object, float | None] = {}  # by destination
        self._timer = QTimer(self, interval=_LOOK_MS)
        self._timer.timeout.connect(self._hear)
        self._session.opened.connect(self._opened)
        self._session.changed.connect(self._feed)
        self._session.ballot_changed.connect(self._feed)
        self._session.trip_changed.connect(self._trip_changed)
        self._session.throw_shared.connect(self._send_throw)
        window.installEventFilter(self)

    @property
    def tally(self) -> Tally:
        return self.sharing.tally if self.sharing else Tally()

    def start(self) -> None:
        if not self.sharing:
            self.sharing, self.trouble = Sharing(self.wanted), ""
            self._timer.start()
            self._session.set_sharing(on=True)
            self._session.set_watching(self, on=True)
            self._feed()
            self.changed.emit()

    def _end(self) -> None:
        if sharing := self.sharing:
            self.sharing, self._offer, self._fed = None, Offer(), None
            self._timer.stop()
            sharing.close()
            self._session.set_sharing(on=False)
            self._session.set_watching(self, on=False)

    def stop(self) -> None:
        """The link never works again."""
        self._end()
        self.wanted, self.trouble = replace(self.wanted, token=new_token()), ""
        self.changed.emit()

    def listen(self, **changes: Any) -> None:
        self.wanted, self.trouble = replace(self.wanted, **changes), ""
        if self.sharing:
            self.sharing.listen(**changes)
        self.changed.emit()

    def dismiss(self, key: str | None = None) -> None:
        if self.sharing:
            self.sharing.dismiss(key)

    def _opened(self) -> None:
        self._deadlines = {}
        if self.sharing:
            self.stop()
            self._session.notify("Sharing has stopped, since this is another campaign.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and not event.spontaneous():  # closed, rather than minimised
            self._end()
        return False

    def _trip_changed(self) -> None:
        self._after_secret_edit = False
        self._feed()

    def _feed(self) -> None:
        session = self._session
        if not self.sharing:
            return
        campaign, known = session.campaign, session.known
        if self._fed and campaign is not self._fed[0]:
            before, knew = self._fed
            same_trips = (campaign.routes, campaign.voyages) == (before.routes, before.voyages)
            self._after_secret_edit = same_trips and known == knew
        self._fed = campaign, known
        old = self._offer
        ballot, standing = session.ballot, session.standing
        if self._after_secret_edit:  # the options would blink while the GM's own route is planned again
            ballot, standing = ballot or old.ballot, standing or old.standing
        self._offer = Offer(ballot, standing)
        self.sharing.offer(campaign, self._offer)

    def _hear(self) -> None:
        sharing = self.sharing
        if not sharing or not (news := sharing.news()):
            return
        for report in news:
            if isinstance(report, messages.Pinged):
                self.pinged.emit(report)
            elif isinstance(report, messages.Listening) and not self.wanted.port:
                self.wanted = replace(self.wanted, port=report.on.port)
            elif isinstance(report, messages.Refused):
                self.trouble = report.reason
                if sharing.on:
                    self.wanted = replace(sharing.on, token=self.wanted.token)
                else:
                    self._end()
            elif isinstance(report, messages.Ended):
                # The link stays the same, so players' pages come back by themselves.
                self.trouble = report.reason
                self._end()
                self._session.notify(report.reason, {"Share again": self.start}, error=True)
        self.changed.emit()

    def _send_throw(self) -> None:
        with self._session.reporting():
            if self.sharing:
                self._session.notify(f"Players see “{self.sharing.send_throw(self._session.campaign)}”.")

    def _with_deadline(self, trip: Trip) -> Trip:
        """A deadline is for its own destination, and comes back with a proposal that leads there again."""
        own = self._session.trip
        if end := goal(own):
            self._deadlines[spot(end)] = own.by
        return replace(trip, by=self._deadlines.get(spot(goal(trip) or trip.stops[0].place)))

    def take(self, choice: Choice) -> None:
        """Make it the route on the GM's screen, ready to roll."""
        session, ballot = self._session, self._offer.ballot
        session.turn_to(crew_ship(session.known))
        if choice.trip and choice.route:
            session.trip_requested.emit(self._with_deadline(choice.trip), choice.route)
        for option in ballot.options if ballot and choice.letter else ():
            if route_key(option.route) == choice.key:
                session.route_requested.emit(option.route)
        if "route" in self.window.panels:
            self.window.show_panel("route")
