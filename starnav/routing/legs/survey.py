"""Legs as records: what each one meets, its odds, and what bars it."""

from collections import defaultdict
from collections.abc import Sequence

from starnav.model import Campaign, Course, Hazard, Leg, Place
from starnav.model.chart import SPACE_NAMES, Space
from starnav.model.places import distance, title
from starnav.model.words import parsecs
from starnav.routing.legs.geometry import TOLERANCE, Floats, areas_of, near
from starnav.routing.legs.marks import beacons, lane_ends, positions, watch_posts
from starnav.rules import Rules

Hop = tuple[Place, Place, Space]

# The spaces that a ship crosses over into. Null fields, nebulae and watch posts matter only to these.
CROSSOVERS: tuple[Space, ...] = ("void", "charged")


def _ends(campaign: Campaign, hops: Sequence[Hop]) -> tuple[Floats, Floats]:
    return positions(campaign, [hop[0] for hop in hops]), positions(campaign, [hop[1] for hop in hops])


def _regions_on(campaign: Campaign, hops: Sequence[Hop]) -> list[list[Hazard]]:
    """The hazards, of any space, that each straight line runs through, in order of id."""
    areas = areas_of(campaign.hazards)
    a, b = _ends(campaign, hops)
    met: list[list[Hazard]] = [[] for _ in hops]
    for leg, area in sorted(zip(*(found.tolist() for found in areas.crossings(a, b)), strict=True)):
        met[leg].append(areas.regions[area])
    return met


def _watchers(campaign: Campaign, hops: Sequence[Hop]) -> dict[int, list[str]]:
    seen: dict[int, list[str]] = defaultdict(list)
    if crossing := [i for i, hop in enumerate(hops) if hop[2] in CROSSOVERS]:
        posts = watch_posts(campaign)
        a, b = _ends(campaign, [hops[i] for i in crossing])
        for batch in near(a, b, posts.xyz, posts.sight):
            for leg, post in zip(batch.leg.tolist(), batch.circle.tolist(), strict=True):
                seen[crossing[leg]].append(posts.ids[post])
    return seen


def survey(campaign: Campaign, rules: Rules, hops: Sequence[Hop]) -> list[Leg]:
    """The legs with their figures, whether or not they can be flown."""
    lanes, seen = lane_ends(campaign.lanes), _watchers(campaign, hops)
    combined = sum if campaign.settings.stack_hazards else min
    figures: dict[tuple, tuple[float, float, float, float]] = {}
    legs = []
    for i, met in enumerate(_regions_on(campaign, hops)):
        a, b, space = hops[i]
        met = met and [hazard for hazard in met if space in hazard.spaces]
        ids = tuple([hazard.id for hazard in met]) if met else ()
        penalty = combined([hazard.penalty for hazard in met]) if met else 0
        charted = space == "t-space" and ((a.star, b.star) in lanes or (b.star, a.star) in lanes)
        beacon = space == "void" and b.star in beacons(campaign.stars)
        if (kind := (space, penalty, charted, beacon, bool(met))) not in figures:
            odds = rules.odds(
                Course(
                    distance=1,
                    space=space,
                    penalty=penalty,
                    charted=charted,
                    beacon=beacon,
                    in_region=bool(met),
                )
            )
            figures[kind] = odds.planned_hours, odds.factor, odds.delay, odds.mishap
        hourly, factor, delay, mishap = figures[kind]
        length = distance(campaign, a, b)
        legs.append(
            Leg(
                start=a,
                end=b,
                distance=length,
                space=space,
                penalty=penalty,
                charted=charted,
                beacon=beacon,
                in_region=bool(met),
                hazards=ids,
                exposed=space == "void" or i in seen,
                seen_by=tuple(seen.get(i, ())),
                planned_hours=hourly * length,
                expected_hours=hourly * length * factor + delay,
                mishap=mishap,
            )
        )
    return legs


def obstacles(campaign: Campaign, rules: Rules, hop: Hop) -> list[str]:
    """What bars a leg, as clauses with no capital and no full stop."""
    a, b, space = hop
    on_way, at_start, at_end = _regions_on(campaign, [hop, (a, a, space), (b, b, space)])
    found = [reason] if (reason := rules.barred(space)) else []
    length, limit = distance(campaign, a, b), rules.ship.range
    if limit and length > limit + TOLERANCE:
        found.append(f"{a.name} to {b.name} is {parsecs(length)}, past the range of {parsecs(limit)}")
    for hazard in on_way:
        if hazard.impassable and space in hazard.spaces:
            inside = a if hazard in at_start else b if hazard in at_end else None
            where = f"{inside.name} is inside" if inside else f"{a.name} to {b.name} runs through"
            found.append(f"{where} {title(campaign, hazard)}, which is impassable in {SPACE_NAMES[space]}")
    if space in CROSSOVERS:
        for place, around, effect, bar in (
            (a, at_start, "null_field", "a null field, where no ship can cross over"),
            (b, at_end, "nebula", "a nebula, where no ship can come back to Real Space"),
        ):
            found += [
                f"{place.name} is inside {title(campaign, h)}, {bar}" for h in around if h.effect == effect
            ]
    return found
