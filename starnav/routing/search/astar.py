"""The one search: networkx's A*, over a graph whose neighbours are made as it asks for them.

It knows nothing of stars, spaces or rules. A node is anything hashable, and `Moves` says the rest.
"""

from collections.abc import Callable, Hashable, Iterable
from itertools import pairwise
from math import inf
from operator import add
from sys import float_info
from typing import Any, Protocol, TypeVar

import networkx as nx

from starnav.routing.search.ties import SAME

Node = TypeVar("Node", bound=Hashable)

# Every goal leads to one more node, where goals that tie are judged. The search ends at the node after it.
_ARRIVED = object()
_DONE = object()
# Estimates are cut by a hair, and the move to _DONE costs a hair. Equal routes then advance side by side,
# and all of them have met, and been judged by the rule for ties, before the search ends.
_HAIR = SAME**10


class Moves(Protocol[Node]):
    """What a search needs to know. Moves are directed, and no weight is negative."""

    def onward(self, node: Node, most: float) -> Iterable[tuple[Node, float, Any]]:
        """For each node that is one move away: that node, the move's weight, and a name for the move.

        It leaves out a move whose weight, with the estimate after it, is over `most`, which is finite.
        """

    def is_goal(self, node: Node) -> bool: ...

    def estimate(self, node: Node) -> float:
        """The weight still to come, or less. No move may lower it by more than the move's own weight."""

    def tie_breaks(self, tail: Node, head: Node, name: Any) -> tuple[float, ...]:
        """Figures that add up along a route. Between equal weights, the first that differs decides."""

    def position(self, node: Node) -> tuple:
        """The last resort: the route that comes from the lesser position wins."""


class _Total(float):
    """The weight of a route so far. networkx compares two that reach one node, and equals go by the rule."""

    __slots__ = ("before", "is_beaten", "move", "sums")
    before: "_Total | int"  # networkx starts from 0
    move: "_Move"
    sums: tuple[float, ...] | None  # of the tie-breaks; few routes ever tie, so they wait until two do
    is_beaten: bool

    def __le__(self, newcomer: Any) -> bool:
        """networkx asks this when another route reaches the node, and keeps the newcomer if it is false."""
        if newcomer - self * SAME > 0 or (self - newcomer * SAME <= 0 and self._wins_tie(newcomer)):
            return True
        self.is_beaten = True
        return False

    def __lt__(self, queued: Any) -> bool:
        """And this, of the best route to a node and one that it has taken from its queue."""
        return queued is not self

    def _wins_tie(self, other: Any) -> bool:
        tail, head, _, _, moves = self.move
        if head is _ARRIVED or head is _DONE:
            return self.before is other.before or self.before._wins_tie(other.before)  # type: ignore[union-attr]
        my_sums, their_sums = self.sums or self._summed(), other.sums or other._summed()
        if my_sums != their_sums:
            for number, mine in enumerate(my_sums):
                theirs = their_sums[number]
                if mine != theirs and (mine * SAME < theirs or theirs * SAME < mine):
                    return mine < theirs
        return moves.position(tail) <= moves.position(other.move[0])

    def _summed(self) -> tuple[float, ...]:
        before = self.before
        if isinstance(before, _Total) and before.sums:  # the usual case, once routes have begun to tie
            tail, head, _, name, moves = self.move
            self.sums = tuple(map(add, before.sums, moves.tie_breaks(tail, head, name)))
            return self.sums
        # A loop, since a route can have more legs than Python has stack.
        unsummed = []
        total: _Total | int = self
        while isinstance(total, _Total) and total.sums is None:
            unsummed.append(total)
            total = total.before
        sums = (total.sums if isinstance(total, _Total) else None) or ()
        for later in reversed(unsummed):
            tail, head, _, name, moves = later.move
            own = moves.tie_breaks(tail, head, name)
            later.sums = sums = tuple(map(add, sums, own)) if sums else own
        return sums


class _Move(tuple):
    """A weight that keeps its move: (tail, head, weight, name, moves). A bare tuple is quickest to make."""

    __slots__ = ()

    def __radd__(self, before: Any) -> float:
        # networkx goes on from a route that was beaten while it was in the queue. The cutoff ends that.
        if type(before) is _Total and before.is_beaten:
            return inf
        total = _Total(before * _HAIR + float_info.min if self[1] is _DONE else before + self[2])
        total.before = before
        total.move = self
        total.sums = None
        total.is_beaten = False
        return total


class _Neighbours(dict):
    """networkx's adjacency dict, filled in as it is read. An edge's data is its weight.

    A move that loses more than `slack` against the estimate is left out: the cutoff would discard it.
    """

    def __init__(self, moves: Moves, slack: float) -> None:
        self.moves = moves
        self.slack = slack

    def __missing__(self, tail: Hashable) -> dict:
        moves = self.moves
        if tail is _ARRIVED:
            return {_DONE: _Move((tail, _DONE, 0.0, None, moves))}
        if moves.is_goal(tail):
            return {_ARRIVED: _Move((tail, _ARRIVED, 0.0, None, moves))}
        most = moves.estimate(tail) + self.slack
        self[tail] = found = {}
        for head, weight, name in moves.onward(tail, most if most < inf else float_info.max):
            found[head] = _Move((tail, head, weight, name, moves))
        return found


class _OnDemand(nx.DiGraph):
    """Good for searching forwards only: it cannot list its nodes, or the edges into one."""

    def __init__(self, moves: Moves, start: Hashable, slack: float) -> None:
        self.neighbours = neighbours = _Neighbours(moves, slack)
        self.node_dict_factory: Callable[[], dict] = lambda: {start: {}, _DONE: {}}
        self.adjlist_outer_dict_factory: Callable[[], dict] = lambda: neighbours
        super().__init__()


def best_way(moves: Moves[Node], start: Node) -> list[tuple[Node, Node, Any]] | None:
    """From the start to any goal: the tail, the head and the name of each move. None if there is no way."""
    estimate = moves.estimate

    def heuristic(node: Any, _: object) -> float:
        return 0.0 if node is _ARRIVED or node is _DONE else estimate(node) / _HAIR

    def search(cutoff: float) -> list[tuple[Node, Node, Any]] | None:
        slack = 2 * (cutoff - least)  # with room for rounding
        graph = _OnDemand(moves, start, slack)
        try:
            nodes = nx.astar_path(graph, start, _DONE, heuristic, lambda u, v, data: data, cutoff=cutoff)
        except nx.NetworkXNoPath:
            return None
        return [(tail, head, graph.neighbours[tail][head][3]) for tail, head in pairwise(nodes[:-2])]

    least = estimate(start)
    if least == inf:
        return None
    # The estimate is often exact, and then a cutoff saves networkx from queueing routes that cost more.
    hopeful = search(cutoff=least * _HAIR**3) if least else None
    return hopeful or search(cutoff=float_info.max)
