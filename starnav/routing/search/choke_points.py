"""The stars that a trip cannot do without. Fuel is ignored."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, maximum_flow

from starnav.model import Place
from starnav.routing.legs.geometry import Flags, Ints
from starnav.routing.legs.prices import Prices
from starnav.routing.search.answers import ChokePoints
from starnav.routing.search.solver import Solver
from starnav.routing.search.stretches import Stretch, StretchSearch


class _Cut(NamedTuple):
    fewest: Ints
    on_every_way: Ints


def _cut(search: StretchSearch, stretch: Stretch, can_hold: Flags) -> _Cut | None:
    """By the greatest flow when each star lets one ship through. None if no blockade stops them all."""
    free = Prices(search.tariff)
    if stretch.space or stretch.start == stretch.end:
        return None
    if free.costs(*search.trip_map.legs(np.array([stretch.start]), np.array([stretch.end])))[0] < np.inf:
        return None
    graph = search.trip_map.listed(search.busy)
    count = len(can_hold)
    plenty = count + 1
    # Legs lead into node n, and out of node n + count. One more node holds the flow to `plenty`.
    flown = graph.onward(free, stretch.start) < np.inf
    nodes, source = np.arange(count), 2 * count
    tail = np.concatenate([nodes, graph.tail[flown] + count, [source]])
    head = np.concatenate([nodes + count, graph.head[flown], [stretch.start + count]])
    room = np.append(np.where(can_hold, 1, plenty), np.full(len(tail) - count, plenty)).astype(np.int32)
    network = csr_array((room, (tail.astype(np.int32), head.astype(np.int32))), shape=(source + 1,) * 2)
    search.busy(0)
    flow = maximum_flow(network, source, stretch.end)
    if flow.flow_value == plenty:
        return None
    spare = (network - flow.flow) > 0
    near_side = np.zeros(source + 1, bool)
    near_side[breadth_first_order(spare, source, return_predecessors=False)] = True
    fewest = np.flatnonzero(near_side[:count] & ~near_side[count:source])
    if len(fewest) > 1:
        return _Cut(fewest, fewest[:0])
    # A full star is a cut by itself if the flow has no way round it.
    _, part = connected_components(spare, connection="strong")
    is_full = can_hold & (flow.flow[nodes, nodes + count] > 0)
    return _Cut(fewest, np.flatnonzero(is_full & (part[:count] != part[count:source])))


def choke_points(solver: Solver) -> ChokePoints:
    trip_map = solver.search.trip_map
    path = solver.best("fastest", ignore_fuel=True)
    can_hold = np.arange(len(trip_map.xyz)) < len(trip_map.stars.ids)
    can_hold[solver.nodes] = False
    cuts = [cut for stretch in solver.stretches if (cut := _cut(solver.search, stretch, can_hold))]
    needed = {node for cut in cuts for node in cut.on_every_way.tolist()}
    in_turn = dict.fromkeys(step.head for step in path.steps if step.head in needed)
    fewest = trip_map.in_order(min((cut.fewest for cut in cuts), key=len)).tolist() if cuts else []

    def places(nodes: list[int]) -> tuple[Place, ...]:
        return tuple(trip_map.place(solver.campaign, node) for node in nodes)

    return ChokePoints(must_pass=places(list(in_turn)), blockade=places(fewest))
