"""The window's live link: starting and stopping it, keeping it fed, and acting on what comes back."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, QTimer, Signal

from starnav.model import Campaign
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
        self._timer = QTimer(self, interval=_LOOK_MS)
        self._timer.timeout.connect(self._hear)
        self._session.opened.connect(self._opened)
        self._session.changed.connect(self._feed)
        self._session.ballot_changed.connect(self._feed)
        window.canvas.steady.changed.connect(self._feed)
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
        # On the true map, which of the crew's options the GM has chosen can turn on a secret.
        plan, is_new = self.window.canvas.steady.plan, session.ballot is not old.ballot
        marked = not plan.true_map and (old.marked or is_new) if plan else old.marked
        offer = Offer(session.ballot, session.standing, marked)
        if self._after_secret_edit:  # the options would blink while the GM's own route is planned again
            offer = offer._replace(ballot=offer.ballot or old.ballot, standing=offer.standing or old.standing)
        self._offer = offer
        self.sharing.offer(campaign, offer)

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

    def take(self, choice: Choice) -> None:
        """Make it the route on the GM's screen, ready to roll."""
        session = self._session
        if choice.trip and choice.route:
            ship = crew_ship(session.known)
            if ship.id in session.campaign.ships and ship.id != session.campaign.ship.id:
                session.edit("Choose the ship", [replace(session.campaign.settings, active_ship=ship.id)])
            session.trip_requested.emit(replace(choice.trip, by=session.trip.by), choice.route)
        for option in self._offer.ballot.options if self._offer.ballot and choice.letter else ():
            if route_key(option.route) == choice.key:
                session.route_requested.emit(option.route)
        if "route" in self.window.panels:
            self.window.show_panel("route")
