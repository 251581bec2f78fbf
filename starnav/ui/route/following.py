"""The trip starts at the ship, and follows it."""

from typing import NamedTuple

from PySide6.QtCore import QObject

from starnav.model import Campaign, Change, Place, Route, Trip
from starnav.routing.trip import trip_edits
from starnav.ui.route.navigator import Navigator


class Berth(NamedTuple):
    ship: str
    spot: object
    now: float


def _berth(campaign: Campaign) -> Berth:
    ship = campaign.ship
    return Berth(ship.id, ship.place and trip_edits.spot(ship.place), campaign.settings.now)


def _rest(route: Route, place: Place) -> Route | None:
    spots = [trip_edits.spot(each) for each in route.places]
    if trip_edits.spot(place) not in spots[:-1]:
        return None
    return Route(start=place, legs=route.legs[spots.index(trip_edits.spot(place)) :])


class Follower(QObject):
    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator)
        self._navigator, self._session = navigator, navigator.session
        self._session.opened.connect(self._begin)
        self._session.changed.connect(self._follow)
        self._session.plan_changed.connect(self._remember)
        self._begin()

    def _begin(self) -> None:
        campaign = self._session.campaign
        self._berth, self._voyage = _berth(campaign), campaign.voyage_of(campaign.ship)
        self._route: Route | None = None  # the last on screen, since there is none while replanning
        # So that undoing a voyage brings its trip back.
        self._left: dict[Berth, tuple[Trip, Route | None]] = {}

    def _remember(self) -> None:
        if self._session.plan:
            self._route = self._session.plan.route

    def _follow(self, change: Change | None) -> None:
        campaign, trip, ask = self._session.campaign, self._session.trip, self._navigator.ask
        berth, voyage, place = _berth(campaign), campaign.voyage_of(campaign.ship), campaign.ship.place
        if voyage and not voyage.over and berth not in self._left:
            return  # the route that is being flown stays on the map
        old, sailed = self._berth, voyage != self._voyage
        self._berth, self._voyage = berth, voyage
        if berth == old:
            return
        if berth in self._left:
            ask(*self._left.pop(berth))
        elif place and voyage and sailed and berth.ship == old.ship:
            flown = voyage.trip if voyage.trip.stops else trip
            self._left[old] = trip, self._route
            rest = trip_edits.onward(flown, place, voyage.legs[: voyage.at], voyage.clock - voyage.began)
            ask(rest, self._route and _rest(self._route, place))
        elif place and berth.spot != old.spot:
            from_ship = all(trip_edits.spot(stop.place) == old.spot for stop in trip.stops[:1])
            self._session.set_trip(trip_edits.with_start(trip, place) if from_ship else trip)
