"""Legs as records: what each one meets, its odds, and what bars it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from starnav.model import Campaign, Course, Hazard, Leg, Place, words
from starnav.model.chart import Space
from starnav.model.places import distance, title
from starnav.model.plan import Refuel
from starnav.routing.legs.geometry import Floats, areas_of, near
from starnav.routing.legs.marks import beacons, lanes_of, positions, tags_read, watch_posts
from starnav.routing.legs.quotes import quotes_of
from starnav.rules import Book, Rules


class Fuelling(NamedTuple):
    """The tank on one leg."""

    refuel: Refuel | None = None
    unrefined: bool | None = None
    left: int | None = None


NO_FUELLING = Fuelling()


class Hop(NamedTuple):
    start: Place
    end: Place
    space: Space
    gate: bool = False  # through a gate, if one leads that way
    after_stop: bool = False  # the ship has called at its start, so time in port is due there
    fuelling: Fuelling = NO_FUELLING
    is_clear: bool = False  # it is known to meet no hazard, which spares a test


def _way_of(book: Book, space: Space) -> Space:
    """A route can outlive its rulebook. Its legs then get the figures of the main way."""
    return space if space in book.ways else book.main_way


def _ends(campaign: Campaign, hops: Sequence[Hop]) -> tuple[Floats, Floats]:
    return positions(campaign, [hop[0] for hop in hops]), positions(campaign, [hop[1] for hop in hops])


def _regions_on(campaign: Campaign, hops: Sequence[Hop]) -> list[list[Hazard]]:
    """The hazards, of any space, that each straight line runs through, in order of id."""
    met: list[list[Hazard]] = [[] for _ in hops]
    if unsure := [i for i, hop in enumerate(hops) if not hop.is_clear]:
        areas = areas_of(campaign.hazards)
        crossings = areas.crossings(*_ends(campaign, [hops[i] for i in unsure]))
        for leg, area in sorted(zip(*(found.tolist() for found in crossings), strict=True)):
            met[unsure[leg]].append(areas.regions[area])
    return met


def _watchers(campaign: Campaign, book: Book, hops: Sequence[Hop]) -> dict[int, list[str]]:
    seen: dict[int, list[str]] = defaultdict(list)
    in_sight = {key for key, way in book.ways.items() if way.exposed != "never"}
    if crossing := [i for i, hop in enumerate(hops) if _way_of(book, hop[2]) in in_sight]:
        posts = watch_posts(campaign)
        a, b = _ends(campaign, [hops[i] for i in crossing])
        for batch in near(a, b, posts.xyz, posts.sight):
            for leg, post in zip(batch.leg.tolist(), batch.circle.tolist(), strict=True):
                seen[crossing[leg]].append(posts.ids[post])
    return seen


def course_of(leg: Course) -> Course:
    """What a leg's quote is kept under."""
    return replace(Course(**{name: getattr(leg, name) for name in Course.__struct_fields__}), distance=1.0)


def survey(campaign: Campaign, rules: Rules, hops: Sequence[Hop]) -> list[Leg]:
    """The legs with their figures, whether or not they can be flown."""
    book, quotes = rules.book, quotes_of(rules)
    lanes, seen = lanes_of(campaign.lanes), _watchers(campaign, book, hops)
    combined = sum if campaign.settings.stack_hazards else min
    port_hours, daily_cost = quotes.rules.port_hours, quotes.rules.daily_cost
    legs = []
    for i, met in enumerate(_regions_on(campaign, hops)):
        a, b, space, by_gate, after_stop, (refuel, unrefined, fuel_left), _ = hops[i]
        space = _way_of(book, space)
        way = book.ways[space]
        gate = lanes.gates.get((a.star, b.star)) if by_gate else None
        lane = gate or (lanes.between(a.star, b.star) if way.lanes else None)
        met = [hazard for hazard in met if space in book.hazard_ways(hazard)] if met and not gate else []
        course = Course(
            distance=1.0,
            space=space,
            penalty=combined([hazard.penalty for hazard in met]) if met else 0,
            charted=lane is not None,
            beacon=quotes.inputs(space).beacon and b.star in beacons(campaign.stars),
            in_region=bool(met),
            modifier=lane.modifier if lane else 0,
            gate_hours=gate.hours if gate else None,
            unrefined=unrefined,
            start_tags=tags_read(campaign, book, a, "from_tag") if book.tag_names else (),
            end_tags=tags_read(campaign, book, b, "to_tag") if book.tag_names else (),
        )
        length = distance(campaign, a, b)
        quote = quotes.quote(course, length)
        in_port = port_hours if after_stop and a.star else 0.0
        waiting = in_port + refuel.hours if refuel else in_port
        seen_by = tuple(seen[i]) if i in seen and not gate else ()
        legs.append(
            Leg(
                start=a,
                end=b,
                distance=length,
                space=space,
                penalty=course.penalty,
                charted=course.charted,
                beacon=course.beacon,
                in_region=course.in_region,
                modifier=course.modifier,
                gate_hours=course.gate_hours,
                unrefined=unrefined,
                start_tags=course.start_tags,
                end_tags=course.end_tags,
                hazards=tuple([hazard.id for hazard in met]) if met else (),
                exposed=bool(seen_by) or (way.exposed == "always" and not gate),
                seen_by=seen_by,
                planned_hours=waiting + quote.planned(length),
                expected_hours=waiting + quote.expected(length),
                mishap=quote.mishap,
                port_hours=in_port,
                refuel=refuel,
                fuel_burnt=quote.burn,
                fuel_left=fuel_left,
                toll=lane.toll if lane else 0.0,
                daily_cost=daily_cost,
            )
        )
    return legs


def obstacles(campaign: Campaign, rules: Rules, hop: Hop, *, any_range: bool = False) -> list[str]:
    """What bars a leg, fuel aside, as clauses with no capital and no full stop."""
    a, b, space = hop[:3]
    [leg] = survey(campaign, rules, [hop])
    found = [reason] if (reason := rules.barred(space)) else []
    if leg.is_gate:
        return found
    if hop.gate:
        found.append(f"no gate leads from {a.name} to {b.name}")
    if rules.range and not any_range and not rules.in_range(leg):
        length, reach = (words.distance(each, campaign.settings) for each in (leg.distance, rules.range))
        found.append(f"{a.name} to {b.name} is {length}, past the range of {reach}")
    elif not found and (reason := quotes_of(rules).quote(course_of(leg), leg.distance).barred):
        found.append(f"from {a.name} to {b.name}, {reason}")
    way = rules.book.ways[leg.space]
    on_way, at_start, at_end = _regions_on(campaign, [hop, Hop(a, a, space), Hop(b, b, space)])
    for hazard in on_way:
        if hazard.impassable and hazard.id in leg.hazards:
            inside = a if hazard in at_start else b if hazard in at_end else None
            where = f"{inside.name} is inside" if inside else f"{a.name} to {b.name} runs through"
            found.append(f"{where} {title(campaign, hazard)}, which is impassable in {way.name}")
    if way.crossing:
        for place, around, effect, bar in (
            (a, at_start, "null_field", "a null field, where no ship can cross over"),
            (b, at_end, "nebula", f"a nebula, where no ship can come out of {way.name}"),
        ):
            found += [
                f"{place.name} is inside {title(campaign, h)}, {bar}" for h in around if h.effect == effect
            ]
    return found
