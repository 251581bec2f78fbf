"""The live link: the one way from the true campaign to the players' server."""

import re
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Self

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Plan, player_view
from starnav.model.secrecy import screens
from starnav.routing.report.ballot import Ballot, own_ballot, table_ballot
from starnav.routing.report.deadlines import Standing, standing
from starnav.routing.report.under_way import under_way
from starnav.routing.trip import ship_trips, trip_edits
from starnav.rules.resolver import Ask
from starnav.voyage.captions import crew_ship
from starnav.voyage.flight import Flight
from starnav.voyage.log import ask_text, is_for_players
from starnav.web import guards, messages, network, ways
from starnav.web.link import Link
from starnav.web.messages import Listen, Report, Tally

MAX_PORT = 65535
_START_SECONDS = 120


class Offer(NamedTuple):
    """What the players' screens show of the GM's plan."""

    ballot: Ballot | None = None
    standing: Standing | None = None


def new_token() -> str:
    return secrets.token_hex(16)  # with no sign that a chat program would read as markup


def throw_words(campaign: Campaign) -> str:
    """The throw that a voyage wants of the players, with neither its target nor its modifiers. Or empty."""
    ship = campaign.ship
    flight = Flight(campaign, ship)
    ask = flight.question
    return ask_text(flight.book, ship, ask) if isinstance(ask, Ask) and is_for_players(ship, ask) else ""


def _stage(campaign: Campaign, ship: str) -> object:
    """It changes when a throw is made, and not when a secret changes what the throw needs."""
    voyage = campaign.voyage_of(campaign.ships.get(ship, campaign.ship))
    throws = len(voyage.resolution.throws) if voyage and voyage.resolution else 0
    return voyage and (voyage.id, voyage.at, voyage.over, voyage.called, voyage.halted, throws)


def _own_trip(campaign: Campaign, view: Campaign) -> Ballot | None:
    """The ways that the crew would find, on the trip that is stored for their ship."""
    ship = crew_ship(view)
    ahead = ship_trips.trip_of(campaign, ship) if ship.crew else None
    if not ahead or not trip_edits.starts_at(ahead.trip, ship.place):
        return None
    return own_ballot(campaign, ship, ahead.trip, options=False)


def _offer(campaign: Campaign, plan: Plan | None) -> Offer:
    """Why a route cannot be shown is for the GM alone."""
    view, ballot, found = player_view(campaign), None, None
    with suppress(StarnavError):
        if not plan:
            ballot = _own_trip(campaign, view)
        elif not screens.gives_ship_away(view, plan) and not screens.starts_astray(campaign, plan):
            ballot = table_ballot(campaign, plan)
    with suppress(StarnavError):
        found = standing(campaign, crew_ship(view))
    return Offer(ballot, found)


def _shown(view: Campaign, offer: Offer, throw: str) -> messages.Show:
    ballot, due = offer.ballot, offer.standing.text if offer.standing else ""
    stars = {place.star for option in ballot.options for place in option.route.places} if ballot else set()
    if not ballot or not ballot.plan.route.legs or any(key and key not in view.stars for key in stars):
        return messages.Show(due=due, throw=throw)
    goal, by = ballot.plan.route.places[-1].star, ballot.plan.trip.by
    return messages.Show(
        options=ways.lettered_cards(view, ballot),
        due=due or ballot.due,
        terms=messages.Terms(deadline=(goal, by) if goal and by is not None else None),
        throw=throw,
    )


class Sharing:
    """No method waits for the server, except `wait` and `close`. `share` starts one for a script."""

    def __init__(self, on: Listen) -> None:
        self.on: Listen | None = None  # where the server listens, once it does
        self.tally = Tally()
        self._wanted = on
        self._reports: SimpleQueue[Report] = SimpleQueue()
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._turn = 0  # of `show` and `offer`, of which only the latest matters
        self._offer = Offer()
        self._throw: tuple[str, str, object] = "", "", None  # its words, its ship and its stage
        self._answered = threading.Event()
        self._trouble = ""
        self.link = Link(self._heard)
        threading.Thread(target=self._work, daemon=True).start()
        self._order(on)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _work(self) -> None:
        try:
            while job := self._jobs.get():
                job()
        except Exception as error:
            # To go on would be to show players a view that the GM has since changed.
            self.link.close()
            self._heard(messages.Ended(f"The players’ server has stopped ({error})."))

    def _order(self, order: messages.Order) -> None:
        self._jobs.put(partial(self.link.send, order))

    def _heard(self, report: Report) -> None:
        if isinstance(report, Tally):
            self.tally = report
        elif isinstance(report, messages.Listening):
            self.on, self._wanted = report.on, replace(self._wanted, port=self._wanted.port or report.on.port)
        elif isinstance(report, messages.Refused | messages.Ended):
            self._trouble = report.reason
            self._wanted = replace(self.on or self._wanted, token=self._wanted.token)
        self._reports.put(report)
        if not isinstance(report, Tally | messages.Pinged):
            self._answered.set()

    def news(self, seconds: float = 0) -> list[Report]:
        """What the server has reported since the last call. It waits so long for the first."""
        found: list[Report] = []
        with suppress(Empty):
            while True:
                found.append(self._reports.get(timeout=0 if found else seconds))
        return found

    def wait(self) -> None:
        """Until the server listens as it was last asked to. Raises StarnavError if it cannot."""
        if not self._answered.wait(_START_SECONDS):
            raise StarnavError(f"The players’ server did not start within {_START_SECONDS} seconds.")
        if self._trouble:
            raise StarnavError(self._trouble)

    @property
    def url(self) -> str:
        """Empty until the server listens."""
        if not (on := self.on):
            return ""
        return f"{on.host or f'http://{on.address or guards.LOOPBACK}:{on.port}'}/{on.token}/"

    def listen(self, **changes: Any) -> None:
        """`changes` are fields of Listen."""
        self._answered.clear()
        self._wanted, self._trouble = replace(self._wanted, **changes), ""
        self._order(self._wanted)

    def replace_token(self) -> None:
        """The old link stops working, and the votes and proposals go with it."""
        self.listen(token=new_token())

    def dismiss(self, key: str | None = None) -> None:
        """A proposal, or with None all the proposals and votes."""
        self._order(messages.Dismiss(key))

    def _send(self, campaign: Campaign) -> None:
        words, ship, stage = self._throw
        if words and _stage(campaign, ship) != stage:
            self._throw = "", "", None
        view = player_view(campaign)
        shown = _shown(view, self._offer, self._throw[0])
        terms = replace(shown.terms, under_way=under_way(campaign, crew_ship(view)))
        self.link.show(view, replace(shown, terms=terms))

    def _in_turn(self, job: Callable[[], None]) -> None:
        turn = self._turn
        self._jobs.put(lambda: job() if turn == self._turn else None)

    def offer(self, campaign: Campaign, offer: Offer) -> None:
        """Show the crew's view of the true campaign, with an offer that is fit for them already."""

        def send() -> None:
            self._offer = offer
            self._send(campaign)

        self._turn += 1
        self._in_turn(send)

    def show(self, campaign: Campaign, plan: Plan | None = None) -> None:
        """Show the crew's view of the true campaign, and the options of `plan` or else of their own trip."""

        def send_options() -> None:
            self._offer = _offer(campaign, plan)
            self._send(campaign)

        self._turn += 1
        self._in_turn(partial(self._send, campaign))  # the map does not wait for the planner
        self._in_turn(send_options)

    def send_throw(self, campaign: Campaign) -> str:
        """Ask the players for the throw that their voyage waits for, until it is made. Gives its words."""
        if not (words := throw_words(campaign)):
            raise StarnavError("The crew’s ship is not waiting for a throw of the players’.")

        def send() -> None:
            self._throw = words, campaign.ship.id, _stage(campaign, campaign.ship.id)
            self._send(campaign)

        self._jobs.put(send)
        return words

    def close(self) -> None:
        self._turn += 1
        self._jobs.put(None)
        self.link.close()


def tunnel_address(text: str) -> str:
    """As links begin with it. A bare name is taken to have HTTPS, as tunnels do."""
    if not (text := text.strip()):
        return ""
    if not (found := re.fullmatch(r"(https?://)?([a-z0-9.-]+(?::\d{1,5})?)/?", text.lower())):
        raise StarnavError(f"“{text}” is not a tunnel’s address, such as https://table.example.org.")
    return f"{found[1] or 'https://'}{found[2]}"


def share(
    campaign: Campaign, plan: Plan | None = None, *, port: int = 0, lan: bool | str = False, tunnel: str = ""
) -> Sharing:
    """Serve the players' link until it is closed. `lan` can also be one of this computer's addresses."""
    if not 0 <= port <= MAX_PORT:
        raise StarnavError(f"The port is {port}. The limit is 0 to {MAX_PORT}.")
    address = network.local_address("" if lan is True else lan) if lan else ""
    sharing = Sharing(Listen(new_token(), address, port, tunnel_address(tunnel)))
    try:
        sharing.show(campaign, plan)
        sharing.wait()
    except BaseException:
        sharing.close()
        raise
    return sharing
