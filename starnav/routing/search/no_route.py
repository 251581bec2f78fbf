"""Why there is no route, and what would help."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from starnav.model import Campaign, Place, Stop, Trip, words
from starnav.model.places import distance
from starnav.model.units import in_parsecs, in_unit
from starnav.progress import Progress
from starnav.routing.legs.geometry import TOLERANCE, Floats, Ints
from starnav.routing.legs.graph import matrix
from starnav.routing.legs.kinds import BARRED, STATES
from starnav.routing.legs.limits import Limits
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.survey import Fuelling, Hop, obstacles
from starnav.routing.search import budgets
from starnav.routing.search.stretches import Stretch, StretchSearch, usable_spaces
from starnav.routing.search.unknowns import unsurveyed_text
from starnav.routing.trip.limits import NoRoute
from starnav.rules import Rules, naming

_STOPPING = "stopping only at stars tagged"


def _refusal(a: Place, b: Place, reasons: Sequence[str], advice: str = "") -> NoRoute:
    return NoRoute(
        f"No route from {a.name} to {b.name}: {'; '.join(dict.fromkeys(reasons))}. {advice}".strip()
    )


def grounded(campaign: Campaign, rules: Rules, limits: Limits) -> list[str]:
    """Why the ship has no space to travel in. Empty if it has one."""
    if usable_spaces(rules, limits):
        return []
    ways = rules.book.ways
    with_lanes = [space for space, way in ways.items() if way.lanes]
    spaces = with_lanes if limits.lanes_only else rules.book.campaign_ways(campaign.settings)
    reasons = [rules.barred(space) or f"a ship in {ways[space].name} cannot stay unseen" for space in spaces]
    if limits.lanes_only and rules.spaces:
        names = " and ".join(ways[space].name for space in with_lanes)
        reasons.insert(0, f"lanes run only through {names}" if names else "these rules have no lanes")
    return reasons or ["this campaign has no space to travel in"]


def check_trip(campaign: Campaign, rules: Rules, limits: Limits, stops: Sequence[Stop]) -> None:
    """Refuse what no search is needed to rule out."""
    start = stops[0].place
    away = [stop.place for stop in stops if stop.place != start]
    if reasons := grounded(campaign, rules, limits):
        raise _refusal(start, (away or [start])[0], reasons)
    for place in away:
        if any(place.star in avoid.named for avoid in limits.avoid):
            raise _refusal(
                start, place, [f"{place.name} is both a stop and a star to avoid"], "Drop one of the two."
            )


def _without_each(trip: Trip, limits: Limits) -> Iterator[tuple[str, Limits]]:
    """Each constraint, and the limits without it."""
    for avoid in limits.avoid:
        yield f"avoiding {avoid.label}", limits._replace(avoid=tuple(a for a in limits.avoid if a != avoid))
    if limits.stop_at is not None:
        tags = " or ".join(f"“{tag}”" for tag in trip.tags_to_stop_at)
        yield f"{_STOPPING} {tags}", limits._replace(stop_at=None)
    if limits.lanes_only:
        yield "keeping to lanes", limits._replace(lanes_only=False)
    if limits.unseen:
        yield "staying unseen", limits._replace(unseen=False)


class _Gap(NamedTuple):
    text: str
    range: float | None = None


def _gap(length: float, a: str, b: str) -> _Gap:
    return _Gap(f"to cross from {a} to {b}", length - TOLERANCE / 2)


def _range_text(rules: Rules, parsecs: float) -> str:
    """As it would be typed for the book's stat."""
    if rules.settings.unit == "pc" or not rules.book.stats[rules.book.range].power:
        return f"{parsecs:.10g}"
    return f"{in_unit(parsecs, rules.settings.unit):.10g} {rules.settings.unit}"


def _widest_gap(campaign: Campaign, search: StretchSearch, stretch: Stretch) -> _Gap:
    """The longest leg of the route whose longest leg is shortest."""
    trip_map = search.trip_map
    start, end, _ = stretch
    if trip_map.is_listed:
        graph = trip_map.listed(search.busy)
    else:
        in_range = trip_map.distances(np.arange(len(trip_map.xyz))) <= trip_map.range
        u, v = np.nonzero(np.triu(in_range, 1))
        graph = trip_map.graph(u, v, search.busy)
    free = Prices(search.tariff)

    def range_taken(root: int, kinds: Ints, *, back: bool) -> Floats:
        by_gate = trip_map.kinds.rows[-1].is_gate & (kinds[-1] % STATES != BARRED)
        return graph.onward(free, root, back=back) + np.where(by_gate, 0, graph.distance)

    length = range_taken(start, graph.kinds, back=False)
    length_back = range_taken(end, graph.kinds_back, back=True)

    def least(root: int, most: float) -> Floats:
        search.busy(0)
        lengths = length if root == start else length_back
        return dijkstra(
            matrix(np.where(lengths <= most, lengths, np.inf), graph.head, graph.starts), indices=root
        )

    lengths = np.unique(length[length < np.inf])
    needed = lengths[bisect_left(lengths, x=True, key=lambda most: least(start, most)[end] < np.inf)]
    # Of the legs that lead out of what a shorter range reaches, the one on the shortest way to the end.
    so_far = least(start, np.nextafter(needed, -1))
    passable = ~graph.closed[graph.head] | (graph.head == end)
    gaps = np.flatnonzero((length == needed) & (so_far[graph.head] == np.inf) & passable)
    total = (so_far[graph.tail[gaps]] + least(end, needed)[graph.head[gaps]]).round(6)
    ends = ((graph.tail[i], graph.head[i]) for i in gaps[total == total.min()])
    return _gap(needed, *min([trip_map.place(campaign, node).name for node in pair] for pair in ends))


class _Retry(NamedTuple):
    """One stretch, tried again with other limits or another range."""

    campaign: Campaign
    rules: Rules
    a: Place
    b: Stop
    progress: Progress

    def _search(self, limits: Limits, reach: float | None) -> tuple[StretchSearch, Stretch]:
        places = [self.a, self.b.place]
        search = StretchSearch(self.campaign, self.rules, limits, places, self.progress, reach or math.inf)
        return search, Stretch(search.trip_map.node(self.a), search.trip_map.node(self.b.place), self.b.space)

    def connected(self, limits: Limits, reach: float | None) -> bool:
        search, stretch = self._search(limits, reach)
        return search.connected(stretch)

    def range_needed(self, limits: Limits) -> _Gap | None:
        reach = self.rules.range
        if not reach or not self.connected(limits, None):
            return None
        if self.b.space:
            return _gap(distance(self.campaign, self.a, self.b.place), self.a.name, self.b.place.name)
        while True:
            short, reach = reach, max(reach * 1.5, 1.0)
            search, stretch = self._search(limits, reach)
            if not search.trip_map.is_listed and len(search.trip_map.xyz) > budgets.ALWAYS_EXACT:
                return _Gap(
                    f"the ship needs a range of more than {words.distance(short, self.campaign.settings)}"
                )
            if search.connected(stretch):
                return _widest_gap(self.campaign, search, stretch)


def _within_rules(rules: Rules, gap: _Gap | None) -> _Gap | None:
    """The range as the book's stat takes it."""
    if not gap or not gap.range:
        return gap
    key = rules.book.range
    stat = rules.book.stats[key]
    unit = rules.settings.unit if stat.power else "pc"
    needed = in_parsecs(math.ceil(in_unit(gap.range, unit) * 100) / 100, unit)
    needed = math.ceil(needed) if stat.kind == "whole" else needed
    text = f"the ship needs range {_range_text(rules, needed)} {gap.text}"
    most = rules.stats.limits(key)[1]
    if needed <= most:
        return _Gap(text, needed)
    return _Gap(f"{text}, and these rules stop at {_range_text(rules, most)}")


def no_route(
    campaign: Campaign, rules: Rules, trip: Trip, limits: Limits, a: Place, b: Stop, progress: Progress
) -> NoRoute:
    retry = _Retry(campaign, rules, a, b, progress)
    reach = rules.range
    constraints = list(_without_each(trip, limits))
    culprits = [name for name, rest in constraints if retry.connected(rest, reach)]
    gap = _within_rules(rules, retry.range_needed(limits))
    if culprits or gap:
        if gap and not culprits:
            error = _refusal(a, b.place, [gap.text], f"Its range is {_range_text(rules, reach or 0)}.")
        else:
            advice = "Drop that" if len(culprits) == 1 else "Drop any one of those"
            blocked = f"it is blocked by {' together with '.join(culprits)}"
            error = _refusal(a, b.place, [blocked], f"{advice}, or else {gap.text}." if gap else f"{advice}.")
        error.range = gap.range if gap else None
        if any(name.startswith(_STOPPING) for name in culprits):
            error.add(
                unsurveyed_text(campaign, trip, " or ".join(f"“{tag}”" for tag in trip.tags_to_stop_at))
            )
        return error
    if constraints and retry.connected(Limits(), None):
        gap = None if retry.connected(Limits(), reach) else _within_rules(rules, retry.range_needed(Limits()))
        blocked = f"it is blocked by {' and by '.join(name for name, _ in constraints)}"
        return _refusal(
            a,
            b.place,
            [blocked],
            f"Even without that, {gap.text}." if gap else "Drop more than one of those.",
        )

    book = rules.book
    spaces = [b.space] if b.space else dict.fromkeys([*rules.spaces, *book.campaign_ways(campaign.settings)])
    hops = (Hop(a, b.place, space, fuelling=Fuelling(unrefined=False)) for space in spaces)
    reasons = [reason for hop in hops for reason in obstacles(campaign, rules, hop, any_range=True)]
    if b.space:
        return _refusal(
            a,
            b.place,
            reasons,
            f"That leg is fixed to {naming.way_name(campaign.settings, b.space)}: free it, or move a stop.",
        )
    if any(" is inside " in reason for reason in reasons):
        return _refusal(a, b.place, reasons, "Try a stop just outside it.")
    return _refusal(a, b.place, reasons, "No star gives a way round. A waypoint in empty space might.")
