"""Legs fall into a few kinds. Two legs of one kind and one length have the same figures.

A kind is a number: the leg's state among the hazards, its lane, and what its two ends are like.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from starnav.model import Course
from starnav.model.chart import Space

# A leg's state in a space is CLEAR, or 1 - penalty in a region, or BARRED.
CLEAR, DEEPEST, BARRED = 0, 61, 62  # stacked penalties count as far as -60
STATES = 64


class LaneTerms(NamedTuple):
    modifier: int = 0
    toll: float = 0.0
    hours: float | None = None  # a gate's


class End(NamedTuple):
    """What the rules can tell of the place where a leg starts or ends."""

    tags: tuple[str, ...] = ()
    beacon: bool = False
    is_star: bool = True


class Row(NamedTuple):
    """One way to fly between two nodes: in a space, or through a gate."""

    space: Space
    states: tuple[int, ...]  # those that a leg can have on this map
    lanes: tuple[int, ...]  # the same, as places in `Kinds.lanes`
    is_gate: bool = False


class Kind(NamedTuple):
    course: Course  # but for its distance and its fuel
    toll: float
    from_star: bool


class Kinds(NamedTuple):
    """Every kind that a leg can have on one map. Arrays of kinds have a row for each of `rows`."""

    rows: tuple[Row, ...]
    lanes: tuple[LaneTerms | None, ...]  # the first is None: no lane
    starts: tuple[End, ...]
    ends: tuple[End, ...]
    most_steps: int  # no leg off the lanes has more

    @property
    def per_end(self) -> int:
        return STATES * len(self.lanes)

    @property
    def per_start(self) -> int:
        return self.per_end * len(self.ends)

    @property
    def size(self) -> int:
        return self.per_start * len(self.starts)

    def possible(self, row: Row) -> Iterator[int]:
        for start, end, lane, state in product(
            range(len(self.starts)), range(len(self.ends)), row.lanes, row.states
        ):
            yield start * self.per_start + end * self.per_end + lane * STATES + state

    def kind(self, row: Row, number: int) -> Kind:
        start = self.starts[number // self.per_start]
        end = self.ends[number % self.per_start // self.per_end]
        lane = self.lanes[number % self.per_end // STATES]
        state = number % STATES
        course = Course(
            distance=1.0,
            space=row.space,
            penalty=min(1 - state, 0),
            in_region=state != CLEAR,
            charted=lane is not None,
            modifier=lane.modifier if lane else 0,
            gate_hours=lane.hours if lane else None,
            beacon=end.beacon,
            start_tags=start.tags,
            end_tags=end.tags,
        )
        return Kind(course, lane.toll if lane else 0.0, start.is_star)
