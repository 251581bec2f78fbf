"""Legs as a sparse matrix, and scipy's exact bounds over them."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from copy import copy
from typing import Any, TypeVar

import numpy as np
from propcache.api import cached_property
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from starnav.progress import Progress, unwatched
from starnav.routing.legs.geometry import Flags, Floats, Ints
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.tariff import Figures

T = TypeVar("T")


def remembered(memo: dict[Any, T], key: Hashable, make: Callable[[], T], keep: int) -> T:
    """A cache of the last few answers. Threads may race on it, at the cost of working one out twice."""
    value = memo.pop(key, None)
    memo[key] = value = make() if value is None else value
    for stale in list(memo)[:-keep]:
        memo.pop(stale, None)
    return value


def grouped(keys: Ints, count: int) -> tuple[Ints, Ints]:
    """The order that sorts keys below `count`, and where each key's run starts. It takes linear time."""
    size = len(keys)
    rows = csr_array((np.ones(size, bool), keys, np.arange(size + 1, dtype=keys.dtype)), (size, count))
    columns = rows.tocsc()
    return columns.indices.astype(np.int32, copy=False), columns.indptr.astype(np.int32, copy=False)


def matrix(weights: Floats, heads: Ints, starts: Ints) -> csr_array:
    return csr_array((weights, heads, starts), shape=(len(starts) - 1,) * 2)


def starts_of(tail: Ints, count: int) -> Ints:
    """Of moves that are in order of tail: where each node's run starts."""
    starts = np.zeros(count + 1, np.int32)
    np.cumsum(np.bincount(tail, minlength=count), out=starts[1:])
    return starts


def matrix_of(weights: Floats, tail: Ints, head: Ints, count: int) -> csr_array:
    """Of moves that are in order of tail."""
    return matrix(weights, head, starts_of(tail, count))


class LegGraph:
    """Pairs of nodes, each as a leg both ways. Legs starts[n] to starts[n + 1] leave node n."""

    def __init__(
        self,
        u: Ints,
        v: Ints,
        distance: Floats,
        kinds: Ints,
        closed: Flags,
        directed: Callable[[Ints, Ints, Ints], Ints],
    ) -> None:
        """`directed(kinds, tail, head)` gives the kinds of legs flown one way, which may bar that way."""
        self.closed = closed
        ends = np.empty(2 * len(u), np.int32)
        ends[0::2], ends[1::2] = u, v
        self._order, self.starts = grouped(ends, len(self.closed))
        self.tail = np.repeat(np.arange(len(self.closed), dtype=np.int32), np.diff(self.starts))
        pair = self._order.astype(np.intp)
        pair ^= 1  # the other end
        self.head = ends.take(pair)
        pair >>= 1
        self.distance = distance.take(pair)
        kinds = kinds.take(pair, axis=1)
        self.kinds = directed(kinds, self.tail, self.head)
        self.kinds_back = directed(kinds, self.head, self.tail)  # of the leg from head to tail
        self._costs: dict[tuple[Prices, bool], Floats] = {}
        self._figures: dict[Hashable, Figures] = {}
        self.searches: dict[str, dict[Hashable, Any]] = defaultdict(dict)  # `search.estimates` keeps a few
        self.tie_breaks: dict[Prices, dict[int, tuple[float, ...]]] = {}  # by leg; `search.moves` fills it
        self.catalogues: dict[Hashable, Any] = {}  # for `search.fuel`

    @cached_property
    def reverse(self) -> Ints:
        """For each leg, the one that leads back."""
        place = np.empty_like(self._order)
        place[self._order] = np.arange(len(place))
        return place.take(self._order ^ 1)

    def costs(self, prices: Prices, *, back: bool = False, busy: Progress = unwatched) -> Floats:
        back = back and self.kinds_back is not self.kinds
        kinds = self.kinds_back if back else self.kinds
        tariff = prices.tariff

        def priced() -> Floats:
            if all(tariff.is_linear):
                return prices.costs(kinds, self.distance)
            # To ask the book about each length is the costly part, and it is the same for every aim.
            figures = remembered(
                self._figures, (tariff.key, back), lambda: tariff.figures(kinds, self.distance, busy), 2
            )
            return prices.weigh(figures).min(axis=0)

        return remembered(self._costs, (prices, back), priced, 6)

    def onward(self, prices: Prices, root: int, *, back: bool = False, busy: Progress = unwatched) -> Floats:
        """The costs, with no way on from a closed node. A route may still start or end at one."""
        costs = self.costs(prices, back=back, busy=busy)
        if not self.closed.any():
            return costs
        return np.where(self.closed.take(self.tail) & (self.tail != root), np.inf, costs)

    def as_matrix(self, weights: Floats) -> csr_array:
        """A copy of one matrix with other weights, which spares scipy's checks on the rest."""
        legs = copy(self._matrix)
        legs.data = weights
        return legs

    @cached_property
    def _matrix(self) -> csr_array:
        return matrix(self.distance, self.head, self.starts)

    def least(
        self,
        prices: Prices,
        root: int,
        *,
        back: bool = False,
        limit: float = np.inf,
        busy: Progress = unwatched,
    ) -> Floats:
        """The least cost from the root to each node, or with `back` from each node to the root."""
        legs = self.as_matrix(self.onward(prices, root, back=back, busy=busy))
        busy(0)  # the search cannot be interrupted
        return dijkstra(legs, indices=root, limit=limit, min_only=True)  # the same answer, a quarter sooner
