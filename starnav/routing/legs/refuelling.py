"""Refuelling along stops that are already chosen."""

from collections.abc import Iterator, Sequence
from operator import add
from typing import NamedTuple

from starnav.model import Campaign, Leg
from starnav.model.plan import Refuel, risk_of
from starnav.routing.legs.marks import tags_of
from starnav.routing.legs.quotes import quotes_of
from starnav.routing.legs.survey import Fuelling, Hop, course_of, survey
from starnav.rules import Rules
from starnav.rules.fuel import Source, Tank


def sources_allowed(tank: Tank | None, keys: frozenset[str] | None) -> tuple[Source, ...]:
    return tuple(source for source in (tank.sources if tank else ()) if keys is None or source.key in keys)


def taking(source: Source, amount: int) -> Refuel:
    hours, cost = amount * source.hours, amount * source.price
    return Refuel(source=source.key, name=source.name, amount=amount, hours=hours, cost=cost)


class _Flight(NamedTuple):
    hours: float = 0.0
    risk: float = 0.0
    burn: float = 0  # infinite where the rules bar it


class _Call(NamedTuple):
    """A stop, and the leg from it."""

    sources: tuple[Source, ...]
    flights: tuple[_Flight, _Flight]  # on refined fuel, and on unrefined
    planned: Refuel | None


class _Way(NamedTuple):
    score: tuple[float, ...]  # hours, risk, cost, times refuelled, units taken
    fuellings: tuple[Fuelling, ...]

    @property
    def rank(self) -> list[float]:
        return [round(figure, 9) for figure in self.score]


def _calls(
    campaign: Campaign, rules: Rules, hops: Sequence[Hop], old: Sequence[Leg], sources: Sequence[Source]
) -> Iterator[_Call]:
    def flight(leg: Leg) -> _Flight:
        barred = quotes_of(rules).quote(course_of(leg), leg.distance).barred
        return _Flight(leg.expected_hours, risk_of(leg.mishap), float("inf") if barred else leg.fuel_burnt)

    clean, dirty = (
        survey(campaign, rules, [hop._replace(fuelling=Fuelling(unrefined=unrefined)) for hop in hops])
        for unrefined in (False, True)
    )
    for before, on_clean, on_dirty in zip(old, clean, dirty, strict=True):
        if before.rolled:
            yield _Call((), (_Flight(), _Flight()), None)
            continue
        flights = flight(on_clean), flight(on_dirty)
        if min(each.burn for each in flights) == float("inf"):
            # No fuel would help, so it is not fuel that it lacks.
            flights = (
                flights[0]._replace(burn=on_clean.fuel_burnt),
                flights[1]._replace(burn=on_dirty.fuel_burnt),
            )
        star = campaign.stars.get(on_clean.start.star or "")
        here = tuple(source for source in sources if star and source.is_at(tags_of(star)))
        yield _Call(here, flights, before.refuel)


def _choices(call: _Call, room: int, *, as_planned: bool) -> list[tuple[Source | None, int]]:
    if not as_planned:
        return [(None, 0), *((source, amount) for source in call.sources for amount in range(1, room + 1))]
    if not (planned := call.planned):
        return [(None, 0)]
    return [(s, planned.amount) for s in call.sources if s.key == planned.source and planned.amount <= room]


def _flown(tank: Tank, calls: Sequence[_Call], *, as_planned: bool) -> tuple[Fuelling, ...]:
    """The fastest refuelling, for as many legs as the ship can fly."""
    ways = {(tank.aboard, tank.unrefined and tank.aboard > 0): _Way((0.0,) * 5, ())}
    for call in calls:
        onward: dict[tuple[int, bool], _Way] = {}
        for (fuel, was_unrefined), way in ways.items():
            for source, amount in _choices(call, tank.size - fuel, as_planned=as_planned):
                unrefined = was_unrefined or bool(source and source.unrefined)
                hours, risk, burn = call.flights[unrefined]
                if burn > fuel + amount:
                    continue
                left = fuel + amount - int(burn)
                refuel = taking(source, amount) if source else None
                own = (
                    (hours + refuel.hours, risk, refuel.cost, 1, amount) if refuel else (hours, risk, 0, 0, 0)
                )
                longer = _Way(
                    tuple(map(add, way.score, own)), (*way.fuellings, Fuelling(refuel, unrefined, left))
                )
                state = left, unrefined and left > 0
                if state not in onward or longer.rank < onward[state].rank:
                    onward[state] = longer
        if not onward:
            break
        ways = onward
    return min(ways.values(), key=lambda way: way.rank).fuellings


def fuelled(
    campaign: Campaign, rules: Rules, hops: Sequence[Hop], old: Sequence[Leg], allowed: frozenset[str] | None
) -> tuple[list[Hop], Hop | None]:
    """The hops with their fuel, and the first that there is no fuel for.

    The old legs' refuelling is kept if it still works.
    """
    if not (tank := quotes_of(rules).rules.tank):
        return list(hops), None
    calls = list(_calls(campaign, rules, hops, old, sources_allowed(tank, allowed)))
    found = _flown(tank, calls, as_planned=True)
    if len(found) < len(hops):
        found = _flown(tank, calls, as_planned=False)
    flown = [hop._replace(fuelling=fuelling) for hop, fuelling in zip(hops, found, strict=False)]
    dry = hops[len(found) :]
    return [*flown, *dry], dry[0] if dry else None
