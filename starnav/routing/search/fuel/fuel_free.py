"""Lower bounds from a map where fuel is free, everywhere, and of whichever quality is best."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import dijkstra

from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats
from starnav.routing.legs.graph import LegGraph
from starnav.routing.legs.prices import Prices
from starnav.routing.search.bounds import SPARE
from starnav.routing.search.edges import losses
from starnav.routing.search.fuel.catalogue import Catalogue, Stage


class FuelFree:
    """`to_go` is by stage and star, with a last row for the trip's end. `least` is for the whole trip."""

    def __init__(
        self, graph: LegGraph, catalogue: Catalogue, stages: Sequence[Stage], prices: Prices, busy: Progress
    ) -> None:
        self._graph = graph
        self._stages = stages
        flights = catalogue.weights(prices)[: catalogue.flights].reshape(catalogue.slots.qualities, -1)
        by_row = flights.min(axis=0).take(catalogue.flight_of)
        self._legs = [self._weights(by_row, stage) for stage in stages]
        self.to_go = np.zeros((len(stages) + 1, catalogue.stars))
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
        weights = by_row.min(axis=0)
        if graph.closed.any():
            weights[graph.closed.take(graph.head) & (graph.head != end)] = np.inf
        return weights

    def detours(self, most: float) -> Floats:
        """By stage and star: the least that it adds to go by way of it. Past `most`, it is infinite."""
        graph, found = self._graph, []
        limit = max(most, 0) * SPARE + self.least * (SPARE - 1)
        for stage, weights, to_go in zip(self._stages, self._legs, self.to_go, strict=False):
            legs = graph.as_matrix(losses(weights, graph.head, graph.starts, to_go))
            found.append(dijkstra(legs, indices=stage.start, limit=limit, min_only=True))
        return np.array(found)
