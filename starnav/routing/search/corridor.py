"""The last step of a search: networkx chooses among the few legs that exact bounds leave."""

from itertools import pairwise
from typing import NamedTuple

import networkx as nx
import numpy as np

from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.legs.graph import Graph
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.terrain import Terrain

# A leg is on a best route when it leads to its end within this factor of the least cost: rounding, no more.
TIGHT = 1 + 1e-13

Step = tuple[int, int, int]  # from a node, to a node, in one of the terrain's spaces


class Path(NamedTuple):
    expected_hours: float = 0.0
    risk: float = 0.0
    steps: tuple[Step, ...] = ()

    def then(self, other: "Path") -> "Path":
        return Path(
            self.expected_hours + other.expected_hours, self.risk + other.risk, self.steps + other.steps
        )


class Ties(NamedTuple):
    """Legs that cost the same, each in its best space."""

    weight: Floats
    space: Ints
    hours: Floats
    risk: Floats


def tie_breaks(
    terrain: Terrain, prices: Prices, tail: Ints, head: Ints, kinds: Ints, distance: Floats
) -> Ties:
    """By the other measure, then the shorter, then fewer legs, then the straighter, then by position."""
    costs = np.array(prices.by_space(kinds, distance))
    hours, risk = prices.tariff.figures(np.arange(len(kinds))[:, None], kinds, distance)
    other = risk if prices.ties_by_risk else hours
    space = np.where(costs <= costs.min(axis=0) * TIGHT, other, np.inf).argmin(axis=0)
    chosen = space, np.arange(len(space))
    ends = terrain.xyz.take(head, axis=0)
    squares = ((ends - terrain.xyz.take(tail, axis=0)) ** 2).sum(axis=1)
    scatter = np.abs(ends @ [12.9898, 78.233, 37.719]) ** 2 % 1
    looks = 1 + 1e-2 * squares / (squares + 25) + 1e-3 * np.sqrt(squares) / (distance + 1e-9) + 1e-4 * scatter
    return Ties(other[chosen] + 1e-6 * distance + 1e-7 * looks, space, hours[chosen], risk[chosen])


def _corridor(graph: Graph, prices: Prices, least: Floats, start: int, end: int) -> Ints:
    """The legs of all the best routes, each as the entry that runs the other way."""
    arrays = graph.starts, graph.head, graph.costs(prices, back=True), least, graph.closed
    starts, others, costs, so_far, closed = (array.data for array in arrays)
    found, waiting, seen = [], [end], {start, end}
    while waiting:
        node = waiting.pop()
        most = so_far[node] * TIGHT
        for i in range(starts[node], starts[node + 1]):
            if so_far[other := others[i]] + costs[i] <= most and (other == start or not closed[other]):
                found.append(i)
                if other not in seen:
                    seen.add(other)
                    waiting.append(other)
    return np.array(found)


def best_path(terrain: Terrain, graph: Graph, prices: Prices, least: Floats, start: int, end: int) -> Path:
    """`least` holds the least costs from the start, and the end's is finite."""
    legs = _corridor(graph, prices, least, start, end)
    # Where even the tie-breaks tie, networkx keeps what it met first. So it meets legs in the map's order.
    legs = legs[terrain.order(graph.tail[legs])]
    tail, head = graph.head[legs], graph.tail[legs]
    ties = tie_breaks(terrain, prices, tail, head, graph.kinds_back[:, legs], graph.distance[legs])
    index = {leg: i for i, leg in enumerate(zip(tail.tolist(), head.tolist(), strict=True))}
    weights = ties.weight.tolist()
    corridor = nx.DiGraph()
    corridor.add_edges_from(index)
    stops = nx.dijkstra_path(corridor, start, end, weight=lambda a, b, _: weights[index[a, b]])
    taken = [index[leg] for leg in pairwise(stops)]
    steps = tuple(zip(stops, stops[1:], ties.space[taken].tolist(), strict=False))
    return Path(float(ties.hours[taken].sum()), float(ties.risk[taken].sum()), steps)
