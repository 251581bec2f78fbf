"""Which lane or gate leads from one star to another."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property
from scipy.sparse import csr_array

from starnav.model import Campaign, Lane
from starnav.model.table import Derived
from starnav.routing.legs.geometry import Flags, Ints
from starnav.routing.legs.graph import remembered
from starnav.routing.legs.kinds import LaneTerms
from starnav.routing.legs.marks import PLAIN, Lanes, lanes_of

_plain_rows: Derived[Lane, dict[int, tuple[object, Ints]]] = Derived(lambda lanes: {})


def _rows_of(campaign: Campaign, lanes: Lanes, row: dict[str, int]) -> Ints:
    """The plain lanes' ends as nodes. A move leaves `row` the same object, so the answer outlasts it."""

    def look_up() -> tuple[object, Ints]:
        ends = [[row.get(a, -1) for a, _ in lanes.plain], [row.get(b, -1) for _, b in lanes.plain]]
        a, b = found = np.array(ends, np.int32)
        return row, found[:, (a != b) & (a >= 0) & (b >= 0)]

    return remembered(_plain_rows(campaign.lanes), id(row), look_up, 2)[1]


class _Directed(NamedTuple):
    tail: Ints
    head: Ints
    number: Ints  # its place in `LaneIndex.terms`


def _at(matrix: csr_array, tail: Ints, head: Ints) -> Ints:
    return matrix[tail, head] if len(tail) and matrix.nnz else np.zeros(len(tail), matrix.dtype)


class LaneIndex:
    """The lanes and gates between nodes, each as its place in `terms`. 0 is none."""

    def __init__(
        self, campaign: Campaign, row: dict[str, int], count: int, shunned: Callable[[Ints], Flags]
    ) -> None:
        """`shunned(nodes)` says which of them no gate may lead to or from."""
        lanes = lanes_of(campaign.lanes)
        self._shape = count, count
        self._plain_ends = _rows_of(campaign, lanes, row)
        others = {*lanes.special.values(), *lanes.gates.values()} - {PLAIN}
        self.terms: tuple[LaneTerms | None, ...] = (None, PLAIN, *sorted(others, key=repr))
        numbers = {terms: number for number, terms in enumerate(self.terms)}

        def by_node(found: Mapping[tuple[str, str], LaneTerms]) -> Ints:
            known = [(row[a], row[b], numbers[t]) for (a, b), t in found.items() if a in row and b in row]
            return np.array(known, np.int32).reshape(-1, 3).T

        self._special = _Directed(*by_node(lanes.special))
        gates = by_node(lanes.gates)
        if gates.size:
            gates = gates[:, ~shunned(gates[0]) & ~shunned(gates[1])]
        self.gates = _Directed(*gates)
        self.has_gates = len(self.gates.tail) > 0
        self.all_plain = not self.has_gates and not len(self._special.tail)
        self.is_empty = self.all_plain and not self._plain_ends.size

    def numbers(self, *, gates: bool) -> tuple[int, ...]:
        found = {*self.gates.number.tolist()} if gates else {0, 1, *self._special.number.tolist()}
        return tuple(sorted(found))

    @cached_property
    def _plain(self) -> csr_array:
        a, b = self._plain_ends
        ends = np.concatenate([a, b]), np.concatenate([b, a])
        return csr_array((np.ones(2 * len(a), bool), ends), shape=self._shape)

    @cached_property
    def _matrices(self) -> list[csr_array]:
        return [csr_array((n, (a, b)), shape=self._shape) for a, b, n in (self._special, self.gates)]

    def lane(self, tail: Ints, head: Ints) -> Ints:
        plain = _at(self._plain, tail, head).astype(np.int32)
        return plain if self.all_plain else np.maximum(plain, _at(self._matrices[0], tail, head))

    def gate(self, tail: Ints, head: Ints) -> Ints:
        return _at(self._matrices[1], tail, head)

    def pairs(self) -> tuple[Ints, Ints]:
        """The nodes that a lane or a gate joins, each pair once."""
        joined = self._plain if self.all_plain else sum(self._matrices, self._plain)
        a, b = (joined if self.all_plain else joined + joined.T).nonzero()
        return a[a < b], b[a < b]
