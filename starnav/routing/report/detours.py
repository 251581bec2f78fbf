"""Routes that use no secret, but were chosen because of one. Their detour, or their fuel, would point to it.

It goes by the route itself, since a voyage or a script's plan does not say what it was planned on.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace
from propcache.api import cached_property

from starnav.errors import StarnavError
from starnav.model import Campaign, Feature, Hazard, Lane, Leg, Place, Plan, Route, player_view
from starnav.model.chart import Effect
from starnav.model.plan import Prefer
from starnav.model.secrecy import known_ship
from starnav.model.secrecy.unsurveyed import unsurveyed_ids
from starnav.progress import Progress, unwatched
from starnav.routing.legs.geometry import areas_of
from starnav.routing.legs.marks import positions
from starnav.routing.planner import Planner
from starnav.routing.report.crew_routes import SecretRoute, bare, choices
from starnav.routing.search.choice import pick
from starnav.routing.trip.limits import can_avoid, regions_avoided, stars_avoided
from starnav.routing.trip.trip_edits import way

_OTHER_AIMS: tuple[Prefer, ...] = ("cheapest", "fewest-jumps")


def _figures(route: Route) -> tuple[float, float, float]:
    return round(route.expected_hours, 6), round(route.risk, 9), round(route.cost, 4)


def _as_good(one: Route, other: Route, aim: Prefer | None) -> bool:
    """For an aim, or with none as an option: on both time and risk, and if those tie, on cost."""
    if aim:
        return pick([one, other], aim) is one
    first, second = _figures(one), _figures(other)
    return first <= second and first[1] <= second[1]


class _Maps:
    """The true map as of a plan's departure, and the crew's as of today."""

    def __init__(self, campaign: Campaign, plan: Plan) -> None:
        self.campaign = campaign
        self.plan = plan
        view = player_view(campaign)
        self.crew = Planner(view, known_ship(view, plan.ship))
        self.truth = Planner(campaign, plan.ship, plan.departs)
        true = self.truth.campaign
        self.hazards = true.hazards.keys() ^ view.hazards.keys()
        self.lanes = true.lanes.keys() ^ view.lanes.keys()
        self.ruled_out = {key for key in regions_avoided(campaign, plan.trip) if not view.get(key)}
        # Stars that the trip avoids for a zone, a faction or a tag that the crew has not surveyed.
        self.shunned = unsurveyed_ids(view.stars) & stars_avoided(campaign, plan.trip)

    def differ(self) -> bool:
        if self.hazards or self.lanes or self.ruled_out:
            return True
        unseen = self.plan.trip.unseen
        return any(
            star.gm_tags or not star.surveyed or (unseen and (star.secret or star.watch_secret))
            for star in self.campaign.stars.values()
        )

    @cached_property
    def _lanes_between(self) -> dict[frozenset[str | None], list[Lane]]:
        found: dict[frozenset[str | None], list[Lane]] = {}
        for key in sorted(self.lanes):
            lane = self.campaign.lanes[key]
            found.setdefault(frozenset((lane.a, lane.b)), []).append(lane)
        return found

    def offered(self, progress: Progress) -> Sequence[Route]:
        """What the crew would find, under those of the trip's limits that mean something on their map."""
        plan = self.plan
        trip = replace(plan.trip, avoid=tuple(k for k in plan.trip.avoid if can_avoid(self.crew.campaign, k)))
        for asked in (trip, bare(trip)):
            with suppress(StarnavError):
                found = self.crew.plan(asked, cards=True, progress=progress)
                # With the route among the cards, the slow search for the rest can add nothing.
                if choices(plan.route) not in map(choices, found.options + found.others):
                    found = self.crew.plan(asked, options=True, progress=progress)
                return found.options + found.others
        return ()

    def is_barred(self, planner: Planner, route: Route) -> bool:
        """Give it the route as it was found: once reassessed, it has forgotten any gate that is gone."""
        trip = self.plan.trip
        if trip.max_mishap is not None and planner.reassess(route, trip).mishap > trip.max_mishap:
            return True
        return bool(planner.obstacles(route, trip))

    def barring(self, real: Route) -> Iterator[str]:
        """The ids of the secrets by which the trip's limits rule out a route on the true map."""
        places = real.places
        starts, ends = (positions(self.campaign, each) for each in (places[:-1], places[1:]))
        borders = areas_of(self.campaign.territories)
        for key in sorted(self.ruled_out):
            border = borders.only([region.id == key for region in borders.regions])
            if any(key in leg.hazards for leg in real.legs) or border.crossed(starts, ends).any():
                yield key
        if self.plan.trip.unseen:
            posts = (self.campaign.stars[key] for leg in real.legs for key in leg.seen_by)
            yield from (post.id for post in posts if post.secret or post.watch_secret or not post.surveyed)
        yield from (place.star for place in places[1:-1] if place.star and place.star in self.shunned)

    def _with_effect(self, effect: Effect, place: Place) -> Iterator[str]:
        """The unknown null fields or nebulae that a place is in."""
        areas, xyz = areas_of(self.campaign.hazards), positions(self.campaign, [place])
        around = (areas.regions[row] for row in areas.crossings(xyz, xyz)[1].tolist())
        return (hazard.id for hazard in around if hazard.id in self.hazards and hazard.effect == effect)

    def _unknown_on(self, seen: Leg, real: Leg) -> Iterator[str]:
        if self.truth.rules.book.way(real.space).crossing and not real.is_gate:
            yield from self._with_effect("null_field", real.start)
            yield from self._with_effect("nebula", real.end)
        yield from (key for key in (*real.hazards, *seen.hazards) if key in self.hazards)
        terms = [(leg.charted, leg.modifier, leg.toll, leg.gate_hours) for leg in (seen, real)]
        if terms[0] != terms[1]:
            yield from (
                lane.id for lane in self._lanes_between.get(frozenset((real.start.star, real.end.star)), ())
            )
        at_start = (seen.start_tags, seen.refuel) != (real.start_tags, real.refuel)
        at_end = (seen.end_tags, seen.beacon) != (real.end_tags, real.beacon)
        for place, differs in ((real.start, at_start), (real.end, at_end)):
            star = self.campaign.stars.get(place.star or "")
            if differs and star and (star.gm_tags or not star.surveyed):
                yield star.id

    def unknown(self, seen: Route, real: Route) -> Iterator[str]:
        """The ids of what makes a route's true figures differ from the crew's."""
        for legs in zip(seen.legs, real.legs, strict=True):
            yield from self._unknown_on(*legs)


def _looking_better(
    offered: Sequence[Route], believed: Route, *, ties: bool
) -> list[tuple[Route, Prefer | None]]:
    """The crew's routes that they would take instead, each with the aim. None, if it is one of theirs.

    Between equals, only a search that knew the secrets can have been swayed by them.
    """
    if not offered or choices(believed) in map(choices, offered):
        return []
    rivals: list[tuple[Route, Prefer | None]] = [(option, None) for option in offered]
    rivals += [(pick(offered, aim), aim) for aim in _OTHER_AIMS]
    return [
        (rival, aim)
        for rival, aim in rivals
        if _as_good(rival, believed, aim) and (ties or _figures(rival) != _figures(believed))
    ]


def swaying(campaign: Campaign, plan: Plan, progress: Progress = unwatched) -> list[Feature]:
    """What the crew does not know, and would have to, to choose this route over one that looks better."""
    maps = _Maps(campaign, plan)
    if not plan.route.legs or not maps.differ():
        return []
    believed, true = (planner.reassess(plan.route, plan.trip) for planner in (maps.crew, maps.truth))
    offered = maps.offered(progress)
    found: list[str] = []
    if maps.is_barred(maps.crew, plan.route) and not maps.is_barred(maps.truth, plan.route):
        found += maps.unknown(believed, true)
    if maps.ruled_out or (maps.shunned and plan.true_map):
        # The GM said to go round it, so it does not matter that the crew might have chosen to.
        for rival in offered:
            if rival.expected_hours <= believed.expected_hours and way(rival) != way(believed):
                found += maps.barring(maps.truth.reassess(rival, plan.trip))
    for rival, aim in _looking_better(offered, believed, ties=plan.true_map):
        real = maps.truth.reassess(rival, plan.trip)
        found += maps.barring(real)
        drew_level = _figures(real) == _figures(true) and _figures(rival) != _figures(believed)
        if drew_level or not _as_good(real, true, aim) or maps.is_barred(maps.truth, rival):
            found += [*maps.unknown(rival, real)] or maps.unknown(believed, true)
    return [feature for key in dict.fromkeys(found) if isinstance(feature := campaign.get(key), Feature)]


def refuse_if_swayed(campaign: Campaign, plan: Plan, progress: Progress = unwatched) -> None:
    if features := swaying(campaign, plan, progress):
        crossed = {key for leg in plan.route.legs for key in leg.hazards}
        is_detour = all(isinstance(f, Hazard) and f.secret and f.id not in crossed for f in features)
        raise SecretRoute(campaign, features, "goes round" if is_detour else "was chosen because of")
