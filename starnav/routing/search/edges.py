"""The graph that the options are sought in: numbered nodes, and edges that each take time and risk."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property
from scipy.sparse.csgraph import dijkstra

from starnav.routing.legs.geometry import Floats, Ints, runs
from starnav.routing.legs.graph import grouped, matrix, starts_of


@dataclass
class Edges:
    """Any other weight can stand in for time. The searches need them in order of tail."""

    start: int
    goal: int
    count: int  # of nodes
    tail: Ints
    head: Ints
    time: Floats
    risk: Floats
    name: Ints  # what the caller knows each by

    @cached_property
    def starts(self) -> Ints:
        """Edges starts[n] to starts[n + 1] leave node n."""
        return starts_of(self.tail, self.count)

    def sorted(self, in_order: Callable[[Ints], Ints]) -> "Edges":
        """Less those that are barred. Nodes are numbered as `in_order` sorts them, so that ties repeat."""
        edges = np.flatnonzero(self.time + self.risk < np.inf)
        nodes = in_order(self.nodes_of(edges))
        order, _ = grouped(self._places(nodes).take(self.tail.take(edges)), len(nodes))
        return self.only(edges.take(order), nodes)

    def _places(self, nodes: Ints) -> Ints:
        places = np.empty(self.count, np.int32)
        places[nodes] = np.arange(len(nodes))
        return places

    def nodes_of(self, edges: Ints) -> Ints:
        """With the start and the goal."""
        present = np.zeros(self.count, bool)
        present[self.tail.take(edges)] = present[self.head.take(edges)] = True
        present[[self.start, self.goal]] = True
        return np.flatnonzero(present)

    def only(self, edges: Ints, nodes: Ints) -> "Edges":
        """Some of each, numbered afresh in the order given."""
        local = self._places(nodes)
        tail, head = local.take(self.tail.take(edges)), local.take(self.head.take(edges))
        start, goal = local[[self.start, self.goal]].tolist()
        time, risk, name = self.time.take(edges), self.risk.take(edges), self.name.take(edges)
        return Edges(start, goal, len(nodes), tail, head, time, risk, name)

    def weights(self, per_time: float, per_risk: float) -> Floats:
        return per_time * self.time + per_risk * self.risk

    @cached_property
    def _reversed(self) -> "Edges":
        order, _ = grouped(self.head, self.count)
        tail, head = self.head.take(order), self.tail.take(order)
        time, risk = self.time.take(order), self.risk.take(order)
        return Edges(self.goal, self.start, self.count, tail, head, time, risk, order)

    def to_goal(self, per_time: float, per_risk: float, limit: float) -> tuple[Floats, Ints]:
        """The least weight from each node, up to a limit, and the edges of a best path from the start."""
        back = self._reversed
        backwards = matrix(back.weights(per_time, per_risk), back.head, back.starts)
        least, next_node, _ = dijkstra(
            backwards, indices=self.goal, limit=limit, return_predecessors=True, min_only=True
        )
        node, tails = self.start, []
        while (following := next_node.item(node)) >= 0:
            tails.append(node)
            node = following
        first = self.starts.take(tails)
        edges = runs(first, self.starts[1:].take(tails) - first)
        edges = edges[self.head[edges] == next_node[self.tail[edges]]]
        weights = per_time * self.time[edges] + per_risk * self.risk[edges]
        edges = edges[np.argsort(weights)]  # of several between two nodes, the lightest comes first
        return least, edges[np.unique(self.tail[edges], return_index=True)[1]]

    def detours(self, weights: Floats, to_goal: Floats, limit: float) -> Floats:
        """The least that it adds to a best path to take each edge. It is exact up to the limit."""
        loss = losses(weights, self.head, self.starts, to_goal)
        so_far = dijkstra(
            matrix(loss, self.head, self.starts), indices=self.start, limit=limit, min_only=True
        )
        return loss + so_far.take(self.tail)


def losses(weights: Floats, head: Ints, starts: Ints, to_goal: Floats) -> Floats:
    """What each edge loses against the best way on from its tail.

    With these as its weights, a search out of the start keeps near the best paths, and so ends soon.
    """
    loss = to_goal.take(head)
    loss += weights
    loss -= np.where(to_goal < np.inf, to_goal, 0).repeat(np.diff(starts))
    return np.maximum(loss, 0, out=loss)
