"""Routes side by side: as data, in words, and with other drives."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from starnav.model import Campaign, Leg, Route, Ship, Trip
from starnav.model.chart import SPACE_NAMES
from starnav.model.places import title
from starnav.model.plan import Prefer
from starnav.model.words import chance, counted, duration, parsecs, signed
from starnav.progress import Progress, unwatched
from starnav.routing.forecast import BAD, TYPICAL, Forecast
from starnav.routing.planner import Planner
from starnav.routing.trip.limits import NoRoute
from starnav.rules import DRIVES, Rules

LEG_HEADINGS = ("Distance", "Planned", "Penalty", "Roll", "Mishap")
FORECAST_HEADINGS = (
    "Arrives",
    "Typical",
    "1 in 10 over",
    "Hull damage",
    "Mishap",
    "Meltdown",
    "Diverted",
    "Lost",
)
_LEG_KEYS = (
    "space",
    "distance",
    "charted",
    "penalty",
    "exposed",
    "planned_hours",
    "expected_hours",
    "mishap",
    "layover_hours",
)


def route_json(
    campaign: Campaign, ship: Ship, route: Route, time_left: float | None = None
) -> dict[str, Any]:
    """What `route --json` prints. `campaign` is the map that the route was planned on."""
    odds = Forecast(campaign.settings, ship, route)
    document = {
        "stops": route.stops,
        "legs": [
            {"from": leg.start.name, "to": leg.end.name}
            | {key: getattr(leg, key) for key in _LEG_KEYS}
            | {"hazards": hazard_names(campaign, [leg]), "seen_by": watcher_names(campaign, [leg])}
            for leg in route.legs
        ],
        "distance": route.distance,
        "planned_hours": route.planned_hours,
        "expected_hours": route.expected_hours,
        "mishap": route.mishap,
        "expected_mishaps": route.expected_mishaps,
    } | {key: getattr(odds, key) for key in ("meltdown", "arrives", "diverted", "lost", "expected_damage")}
    if time_left is not None:
        document["deadline_chance"] = odds.deadline_chance(time_left)
    return document


def names(campaign: Campaign, ids: Iterable[str]) -> list[str]:
    features = (campaign.hazards.get(key) or campaign.stars.get(key) for key in dict.fromkeys(ids))
    return [title(campaign, feature) for feature in features if feature]


def hazard_names(campaign: Campaign, legs: Iterable[Leg]) -> list[str]:
    return names(campaign, (key for leg in legs for key in leg.hazards))


def watcher_names(campaign: Campaign, legs: Iterable[Leg]) -> list[str]:
    return names(campaign, (key for leg in legs for key in leg.seen_by))


def sighting(campaign: Campaign, leg: Leg) -> str:
    """Who can see the ship on a leg; empty when nobody can."""
    if not leg.exposed:
        return ""
    posts = watcher_names(campaign, [leg]) if leg.space != "void" else []
    return f"seen from {few(posts)}" if posts else "seen by any strong sensor"


def remarks(campaign: Campaign, leg: Leg) -> list[str]:
    """What sets a leg apart from a plain jump through clear T-Space."""
    star = campaign.stars.get(leg.end.star or "")
    said = [
        SPACE_NAMES[leg.space] if leg.space != "t-space" else "",
        "lane" if leg.charted else "",
        "the rest of a leg already rolled" if leg.rolled else "",
        *hazard_names(campaign, [leg]),
        sighting(campaign, leg),
        f"{star.zone} zone" if star and star.zone else "",
        f"layover {duration(leg.layover_hours)}" if leg.layover_hours else "",
    ]
    return [words for words in said if words]


def cautions(campaign: Campaign, route: Route) -> list[str]:
    """What a route's time and risk do not show: the red zones that it stops in, and who sees the ship."""
    stars = (campaign.stars.get(leg.end.star or "") for leg in route.legs)
    red = names(campaign, (star.id for star in stars if star and star.zone == "red"))
    said = [f"red zone at {few(red)}"] if red else []
    if any(leg.exposed and leg.space == "void" for leg in route.legs):
        said.append("seen by any strong sensor")
    elif posts := watcher_names(campaign, (leg for leg in route.legs if leg.exposed)):
        said.append(f"seen from {few(posts)}")
    elif any(leg.exposed for leg in route.legs):
        said.append("seen by any strong sensor")
    return said


def few(names: Sequence[str]) -> str:
    return " and ".join(names) if len(names) < 3 else f"{names[0]} and {len(names) - 1} more"


def differences(campaign: Campaign, route: Route, other: Route) -> str:
    """Why `route` is not `other`: "4 d longer; avoids the Maw; 3 legs on lanes"."""
    if route == other:
        return ""
    gap = route.expected_hours - other.expected_hours
    said = [f"{duration(abs(gap))} {'longer' if gap > 0 else 'sooner'}"] if abs(gap) >= 1 / 60 else []
    mine, theirs = ([key for leg in each.legs for key in leg.hazards] for each in (route, other))
    for verb, these, those in (("avoids", theirs, mine), ("crosses", mine, theirs)):
        if found := names(campaign, (key for key in these if key not in those)):
            said.append(f"{verb} {few(found)}")
    for space, name in SPACE_NAMES.items():
        here, there = (sum(leg.space == space for leg in each.legs) for each in (route, other))
        if space != "t-space" and here and here != there:
            said.append(f"{counted(here, 'leg')} in {name}")
    exposed, was_exposed = (any(leg.exposed for leg in each.legs) for each in (route, other))
    if exposed != was_exposed:
        said.append("can be seen" if exposed else "stays unseen")
    lanes, other_lanes = (sum(leg.charted for leg in each.legs) for each in (route, other))
    if lanes != other_lanes:
        said.append({0: "no lanes", 1: "1 leg on a lane"}.get(lanes, f"{lanes} legs on lanes"))
    if len(said) < 2 and len(route.legs) != len(other.legs):
        said.append(f"{counted(len(route.legs), 'jump')}, not {len(other.legs)}")
    if len(said) < 2 and (stops := [name for name in route.stops if name not in other.stops]):
        said.append(f"by way of {few(stops)}")
    return "; ".join(said)


def why(campaign: Campaign, route: Route, options: Sequence[Route]) -> str:
    """An option against the fastest, and the fastest against the safest. `options` are fastest first."""
    if not options or all(option == route for option in options):
        return "no route is faster or safer"
    return differences(campaign, route, options[-1] if route == options[0] else options[0])


def rough(p: float) -> str:
    """A deadline chance. It is good to half a point, so it never reads "1 in 185"."""
    return "<1%" if p < 0.01 else f"{p:.0%}" if p < 0.02 else chance(p)


def best_chance(chances: Sequence[float]) -> int | None:
    """Which option is likeliest to meet a deadline. None when none has a real chance."""
    return chances.index(max(chances)) if max(chances, default=0) >= 0.01 else None


def totals(
    campaign: Campaign, flights: Sequence[tuple[Ship, Route]], time_left: float | None
) -> list[list[str]]:
    """Headings, then a row of figures for each ship on its route."""
    rows = [["Jumps", "Expected", "Any mishap", "How many"]] + [
        [str(len(r.legs)), duration(r.expected_hours), chance(r.mishap), f"{r.expected_mishaps:.1f}"]
        for _, r in flights
    ]
    if time_left is None:
        return rows
    chances = [Forecast(campaign.settings, *flight).deadline_chance(time_left) for flight in flights]
    best = best_chance(chances)
    cells = ["In time", *("best: " * (number == best) + rough(p) for number, p in enumerate(chances))]
    return [[*row, cell] for row, cell in zip(rows, cells, strict=True)]


class DriveChoice(NamedTuple):
    ship: Ship  # fitted with the drive
    price: int | None  # None: not for sale
    route: Route | None
    problem: str = ""  # why there is no route


def compare_drives(
    campaign: Campaign, ship: Ship, trip: Trip, prefer: Prefer = "balanced", progress: Progress = unwatched
) -> list[DriveChoice]:
    """The trip planned afresh for each drive, slowest first: a faster drive can change the best way."""
    choices: list[DriveChoice] = []
    for drive in reversed(DRIVES):
        progress(len(choices) / len(DRIVES))
        fitted = replace(ship, drive=drive.type, drive_dead=False)
        try:
            route = Planner(campaign, fitted).plan(trip, prefer).route
            choices.append(DriveChoice(fitted, drive.price, route))
        except NoRoute as error:
            choices.append(DriveChoice(fitted, drive.price, None, str(error)))
    return choices


def drive_table(
    campaign: Campaign, choices: Sequence[DriveChoice], time_left: float | None
) -> list[list[str]]:
    """Headings, then a row for each choice."""
    headings, *figures = totals(campaign, [(c.ship, c.route) for c in choices if c.route], time_left)
    rows = [["Drive", "Price", *headings, ""]]
    for ship, price, route, problem in choices:
        modifier = DRIVES[ship.drive].modifier
        cells = figures.pop(0) if route else ["–"] * len(headings)
        note = problem or (f"{signed(modifier)} on every check" if modifier else "")
        rows.append([f"Type {ship.drive}", "relic" if price is None else f"{price:,} cr", *cells, note])
    return rows


def number_to_roll(rules: Rules, leg: Leg) -> str:
    """In brackets on a lane, where the GM's d20 seldom calls for it. A dash where there is no check."""
    check = None if leg.rolled else rules.check(leg)
    return "–" if not check else f"({check.needed}+)" if leg.charted else f"{check.needed}+"


def leg_figures(rules: Rules, leg: Leg) -> list[str]:
    """Under LEG_HEADINGS."""
    penalty = signed(leg.penalty) if leg.penalty else ""
    return [
        parsecs(leg.distance),
        duration(leg.planned_hours),
        penalty,
        number_to_roll(rules, leg),
        chance(leg.mishap),
    ]


def forecast_figures(odds: Forecast) -> list[str]:
    """Under FORECAST_HEADINGS."""
    times = [duration(odds.quantile(share)) for share in (TYPICAL, BAD)]
    chances = (odds.mishap, odds.meltdown, odds.diverted, odds.lost)
    return [chance(odds.arrives), *times, f"{odds.expected_damage:.1f}", *map(chance, chances)]
