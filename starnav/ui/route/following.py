"""The trip on screen is the active ship's. It follows the ship, and is stored once it has a deadline.

Until then it is no edit, and only the window remembers it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject

from starnav.model import Campaign, Change, Record, Route, Ship
from starnav.routing.report import saved
from starnav.routing.trip import ship_trips, trip_edits
from starnav.routing.trip.ship_trips import ShipTrip
from starnav.routing.trip.stored_trips import as_it_stands
from starnav.ui.core import memory
from starnav.ui.route.navigator import Navigator


class Berth(NamedTuple):
    """Where a ship is on its way."""

    ship: str
    spot: object
    voyage: tuple[str, int, bool] | None  # its id, the leg in hand, and whether it is over


class Stored(NamedTuple):
    """All that the campaign says of a ship's trip."""

    berth: Berth
    own: ShipTrip | None


class Sketch(NamedTuple):
    """A trip with no deadline, as it was last on screen."""

    berth: str  # it lapses once the ship has moved
    choice: ShipTrip
    saved: str | None


def _berth_text(berth: Berth) -> str:
    spot = tuple(map(float, berth.spot)) if isinstance(berth.spot, tuple) else berth.spot
    return repr((spot, berth.voyage))


def _stored(campaign: Campaign, ship: Ship) -> Stored:
    voyage, place = ship_trips.last_voyage(campaign, ship), campaign.ships.get(ship.id, ship).place
    stage = (voyage.id, voyage.at, voyage.over) if voyage else None
    berth = Berth(ship.id, place and trip_edits.spot(place), stage)
    return Stored(berth, ship_trips.trip_of(campaign, ship))


def _undated(own: ShipTrip | None) -> ShipTrip | None:
    return own and own._replace(trip=replace(own.trip, by=None))


class Follower(QObject):
    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator)
        self._navigator, self._session = navigator, navigator.session
        self._stored = self._look()
        self._document = self._session.document
        # What was on screen at each, so that undo and a switch of ship bring it back.
        self._left: dict[Stored, ShipTrip] = {}
        self._route: Route | None = None  # the last on screen, since there is none while replanning
        self._busy = False
        self._session.plan_changed.connect(self._remember)
        self._session.opened.connect(self.begin)
        self._session.changed.connect(self._follow)
        self._session.trip_changed.connect(self._keep)
        navigator.chosen.connect(self._keep)
        self._session.trip_changed.connect(self._note_sketch)
        navigator.chosen.connect(self._note_sketch)

    def _look(self) -> Stored:
        return _stored(self._session.campaign, self._session.shown.ship)

    @contextmanager
    def _one_way(self) -> Iterator[None]:
        """The screen follows the campaign, or the campaign the screen, and neither hears its own echo."""
        self._busy = True
        try:
            yield
        finally:
            self._busy = False

    def begin(self) -> None:
        self._stored, self._left, self._document = self._look(), {}, self._session.document
        self._navigator.forget()
        with self._one_way():
            self._open(any_ships_route=True)

    def _open(self, *, any_ships_route: bool = False) -> None:
        """What was last on screen, else the ship's own trip, else a saved route's, else just its place."""
        campaign, (berth, own) = self._session.campaign, self._stored
        routes = (r for r in saved.in_order(campaign) if len(r.trip.stops) > 1)
        record = next((r for r in routes if any_ships_route or r.ship == berth.ship), None)
        if sketch := self._sketch():
            self._navigator.resume(sketch.choice._replace(trip=as_it_stands(campaign, sketch.choice.trip)))
            self._navigator.saved = sketch.saved if sketch.saved in campaign.routes else None
        elif own and (len(own.trip.stops) > 1 or not record or record.trip.by is not None):
            self._navigator.resume(own)
        elif record:
            self._navigator.open_saved(record, hold=False)
        else:
            self._navigator.clear()

    @property
    def _is_free(self) -> bool:
        """Whether the ship is in port, with no deadline. Otherwise the campaign says what its trip is."""
        berth, own = self._stored
        under_way = berth.voyage and not berth.voyage[2]
        return not under_way and not (own and len(own.trip.stops) > 1 and own.trip.by is not None)

    def _sketches(self) -> dict[str, Sketch]:
        """By ship."""
        return memory.recall(self._document.path, "trips", dict[str, Sketch]) or {}

    def _sketch(self) -> Sketch | None:
        berth, stars = self._stored.berth, self._session.campaign.stars
        sketch = self._sketches().get(berth.ship) if self._is_free else None
        if not sketch or sketch.berth != _berth_text(berth):
            return None
        named = (stop.place.star for stop in sketch.choice.trip.stops if stop.place.star)
        return sketch if all(star in stars for star in named) else None

    def _note_sketch(self) -> None:
        if self._busy or self._session.document is not self._document:
            return
        berth, choice = self._stored.berth, self._navigator.choice
        sketches = {ship: each for ship, each in self._sketches().items() if ship != berth.ship}
        if self._is_free and choice.trip.by is None:
            sketches[berth.ship] = Sketch(_berth_text(berth), choice, self._navigator.saved)
        memory.note(self._document.path, "trips", sketches)

    def _follow(self, change: Change | None) -> None:
        old, new = self._stored, self._look()
        self._stored = new
        if self._busy or new == old:
            return
        navigator, trip = self._navigator, self._session.trip
        self._left[old] = navigator.choice
        with self._one_way():
            if new in self._left:
                navigator.resume(self._left.pop(new))
            elif new.berth.ship != old.berth.ship:
                self._open()
            elif new.berth == old.berth and (not new.own or _undated(new.own) == _undated(old.own)):
                self._session.set_trip(replace(trip, by=new.own.trip.by if new.own else None))
            elif new.own and ship_trips.next_trip(self._session.campaign, navigator.ship):
                navigator.resume(new.own)
            elif new.own and (new.berth.voyage != old.berth.voyage or len(new.own.trip.stops) > 1):
                navigator.ask(new.own.trip, new.own.route or self._rest_of_route())
            elif (place := navigator.ship.place) and all(
                trip_edits.spot(stop.place) == old.berth.spot for stop in trip.stops[:1]
            ):
                self._session.set_trip(trip_edits.with_start(trip, place))

    def _rest_of_route(self) -> Route | None:
        """Of the route that was on screen, where only some of its legs were rolled."""
        route, place = self._route, self._navigator.ship.place
        spots = [trip_edits.spot(each) for each in route.places[:-1]] if route else []
        if not route or not place or trip_edits.spot(place) not in spots:
            return None
        legs = route.legs[spots.index(trip_edits.spot(place)) :]
        return Route(start=place, legs=trip_edits.unrolled(legs))

    def _remember(self) -> None:
        if self._session.plan:
            self._route = self._session.plan.route

    def _keep(self) -> None:
        """Store the GM's edit of a trip that has a deadline, or had one."""
        session, own = self._session, self._stored.own
        campaign, ship, trip = session.campaign, session.shown.ship, session.trip
        old_by = own.trip.by if own else None
        if self._busy or session.document is not self._document or (trip.by is None and old_by is None):
            return
        if campaign.ships and ship.id not in session.shown.ships:
            return  # the players are shown a stand-in for a ship that is hidden from them
        voyage = campaign.voyage_of(ship)
        record: Record
        if not voyage or voyage.over:
            record = ship_trips.keeping(campaign, ship, self._navigator.choice)
        elif own and trip.by != old_by and trip_edits.same_goal(trip, own.trip):
            record = replace(voyage, trip=replace(voyage.trip, by=trip.by))
        else:
            return  # under way, a trip to anywhere else is a what-if until it is rolled
        dated = trip.by != old_by
        with self._one_way():
            session.edit("Change the deadline" if dated else "Change the trip", [record], merge=not dated)
