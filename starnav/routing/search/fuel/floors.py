"""Lower bounds that go by the star, and keep no count of the fuel aboard."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from scipy.sparse.csgraph import dijkstra

from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats
from starnav.routing.legs.graph import LegGraph
from starnav.routing.legs.prices import Prices
from starnav.routing.search.bounds import SPARE
from starnav.routing.search.edges import losses
from starnav.routing.search.fuel.catalogue import Catalogue, Stage


def _flights(catalogue: Catalogue, prices: Prices) -> Floats:
    """By quality and flight."""
    return catalogue.weights(prices)[: catalogue.flights].reshape(catalogue.slots.qualities, -1)


def fuel_free(catalogue: Catalogue, prices: Prices) -> Floats:
    """By row and leg: its weight where fuel is free, everywhere, and of whichever quality is best."""
    return _flights(catalogue, prices).min(axis=0).take(catalogue.flight_of)


def with_least_fuel(graph: LegGraph, catalogue: Catalogue, prices: Prices, start: int) -> Floats:
    """The same, with the fuel that a ship must take on at the leg's start, however much it arrived with.

    The legs from the trip's own start are spared that, since the tank may be full there.
    """
    flights = _flights(catalogue, prices)
    lacking = catalogue.burn[: catalogue.flights].reshape(flights.shape) - catalogue.most_left
    units = catalogue.weights(prices)[catalogue.flights : catalogue.nothing : 2, None]
    offered = np.where(catalogue.offered, units, np.inf)
    unit = [offered[suited].min(axis=0, initial=np.inf) for suited in catalogue.suited[: len(flights)]]
    weights = (flights + np.where(lacking > 0, unit, 0) * lacking).min(axis=0).take(catalogue.flight_of)
    first = slice(*graph.starts[start : start + 2])
    weights[:, first] = flights.min(axis=0).take(catalogue.flight_of[:, first])
    return weights


class Floors:
    """For a trip, from weights by row and leg. `to_go` is by stage and star, with a last row for the trip's
    end. `least` is for the whole trip."""

    def __init__(self, graph: LegGraph, by_row: Floats, stages: Sequence[Stage], busy: Progress) -> None:
        self._graph = graph
        self._stages = stages
        self._legs = [self._weights(by_row, stage) for stage in stages]
        self.to_go = np.zeros((len(stages) + 1, len(graph.closed)))
        for number, (_, end, _) in reversed(list(enumerate(stages))):
            busy(0)
            backwards = graph.as_matrix(self._legs[number].take(graph.reverse))
            self.to_go[number] = dijkstra(backwards, indices=end, min_only=True) + self.to_go[number + 1, end]
        self.least = self.to_go.item(0, stages[0].start)

    def _weights(self, by_row: Floats, stage: Stage) -> Floats:
        graph, (start, end, rows) = self._graph, stage
        if rows is not None:
            weights = by_row[list(rows)].min(axis=0, initial=np.inf)
            return np.where((graph.tail == start) & (graph.head == end), weights, np.inf)
        weights = reduce(np.minimum, by_row)
        if graph.closed.any():
            return np.where(graph.closed.take(graph.head) & (graph.head != end), np.inf, weights)
        return weights

    def detours(self, most: float) -> Floats:
        """By stage and star: the least that it adds to go by way of it. Past `most`, it is infinite."""
        graph, found = self._graph, []
        limit = max(most, 0) * SPARE + self.least * (SPARE - 1)
        for stage, weights, to_go in zip(self._stages, self._legs, self.to_go, strict=False):
            legs = graph.as_matrix(losses(weights, graph.head, graph.starts, to_go))
            found.append(dijkstra(legs, indices=stage.start, limit=limit, min_only=True))
        return np.array(found)
