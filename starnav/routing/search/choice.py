"""Choosing among routes by their expected hours and their risk."""

import math
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any, Protocol, TypeVar

from starnav.model.plan import Prefer, Route

_NOISE = 1e-10  # relative: figures this close are equal, and differ only in the order they were added up


class Scored(Protocol):
    @property
    def expected_hours(self) -> float: ...
    @property
    def risk(self) -> float: ...


S = TypeVar("S", bound=Scored)


def less(a: float, b: float) -> bool:
    return a < b * (1 - _NOISE)


def front(routes: Iterable[S]) -> list[S]:
    """Those that no other beats on both measures, fastest first. Of equals, the earliest is kept."""
    scored = sorted((route.expected_hours, route.risk, i, route) for i, route in enumerate(routes))
    kept: list[tuple[float, float, int, S]] = []
    for entry in scored:
        if not kept or less(entry[1], kept[-1][1]):
            if kept and not less(kept[-1][0], entry[0]):
                kept.pop()
            kept.append(entry)
        elif entry[2] < kept[-1][2] and not less(kept[-1][0], entry[0]) and not less(kept[-1][1], entry[1]):
            kept[-1] = entry
    return [entry[3] for entry in kept]


def exchange_rate(fast: Scored, safe: Scored) -> float:
    """The hours per unit of risk at which two options tie."""
    return (safe.expected_hours - fast.expected_hours) / (fast.risk - safe.risk)


def _least(routes: Sequence[Route], prefer: Prefer) -> Route:
    """Ties go to time, then risk, then cost, and then to the earliest."""
    first = attrgetter("cost") if prefer == "cheapest" else lambda route: len(route.legs)
    for figure in (first, *map(attrgetter, ("expected_hours", "risk", "cost"))):
        if len(routes) == 1:
            break
        figures = list(map(figure, routes))
        routes = [route for route, own in zip(routes, figures, strict=True) if not less(min(figures), own)]
    return routes[0]


def pick(options: Sequence[S], prefer: Prefer) -> S:
    """The fastest, the safest, or the knee between them. Of routes, also the cheapest or the fewest jumps."""
    if len(options) == 1:
        return options[0]
    if prefer in ("cheapest", "fewest-jumps"):
        routes: Any = options
        return _least(routes, prefer)  # type: ignore[return-value]
    options = front(options)
    fast, safe = options[0], options[-1]
    if prefer != "balanced" or fast is safe:
        return safe if prefer == "safest" else fast
    rate = exchange_rate(fast, safe)
    costs = [option.expected_hours + rate * option.risk for option in options]
    best = min(costs)
    if less(best, costs[0]):
        return next(option for option, cost in zip(options, costs, strict=True) if not less(best, cost))
    # Hours / (1 - mishap chance), written so that a long trip cannot overflow it.
    return safe if less(safe.expected_hours * math.exp(safe.risk - fast.risk), fast.expected_hours) else fast
