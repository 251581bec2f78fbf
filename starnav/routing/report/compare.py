"""Routes side by side: as data, in words, and with other drives."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from starnav.model import Campaign, Leg, Place, Route, Settings, Ship, Trip
from starnav.model.chart import USUAL_SPACE
from starnav.model.places import title
from starnav.model.plan import Prefer
from starnav.model.words import average, chance, counted, distance, duration, signed
from starnav.progress import Progress, unwatched
from starnav.routing.forecast import BAD, TYPICAL, Forecast
from starnav.routing.planner import Planner
from starnav.routing.report import costs
from starnav.routing.trip.limits import NoRoute
from starnav.routing.trip.trip_edits import way
from starnav.rules import Book, BookError, Check, Rules, Stats, book_of, naming
from starnav.rules.declared import StatOption
from starnav.rules.traits import capital, jumps, money, traits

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
        "rules": book_of(campaign.settings).name,
        "stops": route.stops,
        "legs": [
            {"from": leg.start.name, "to": leg.end.name}
            | {key: getattr(leg, key) for key in _LEG_KEYS}
            | {"hazards": hazard_names(campaign, [leg]), "seen_by": watcher_names(campaign, [leg])}
            | costs.leg_json(leg)
            for leg in route.legs
        ],
        "distance": route.distance,
        "planned_hours": route.planned_hours,
        "expected_hours": route.expected_hours,
        "cost": route.cost,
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


def _seen_by_all(book: Book, leg: Leg) -> bool:
    return leg.exposed and leg.space in book.ways and book.ways[leg.space].exposed == "always"


def _other_way(campaign: Campaign, leg: Leg) -> str:
    """The name of the leg's way, unless it is the book's main one."""
    usual = leg.space in (USUAL_SPACE, book_of(campaign.settings).main_way)
    return "" if usual else naming.way_name(campaign.settings, leg.space)


def sighting(campaign: Campaign, leg: Leg) -> str:
    """Who can see the ship on a leg; empty when nobody can."""
    return _sighting(campaign, [leg])


def _sighting(campaign: Campaign, legs: Iterable[Leg]) -> str:
    book = book_of(campaign.settings)
    if not (exposed := [leg for leg in legs if leg.exposed]):
        return ""
    posts = [] if any(_seen_by_all(book, leg) for leg in exposed) else watcher_names(campaign, exposed)
    return f"seen from {few(posts)}" if posts else "seen by any strong sensor"


def remarks(campaign: Campaign, leg: Leg) -> list[str]:
    """What sets a leg apart from a plain jump through clear space."""
    book = book_of(campaign.settings)
    star = campaign.stars.get(leg.end.star or "")
    said = [
        _other_way(campaign, leg),
        "gate" if leg.is_gate else book.words.lane if leg.charted else "",
        f"{signed(leg.modifier)} for the {book.words.lane}" if leg.modifier and not leg.is_gate else "",
        f"toll {money(book, leg.toll)}" if leg.toll else "",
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
    said = [f"red zone at {few(red)}" if red else "", _sighting(campaign, route.legs)]
    return [words for words in said if words]


def limping(rules: Rules, route: Route) -> str:
    """A sentence, where the ship has only the book's fallback way left."""
    book = rules.book
    slow = book.ways.get(book.fallback_way or "")
    if not slow or not slow.fallback or not rules.stats[slow.fallback.stat]:
        return ""
    if all(leg.space != book.fallback_way for leg in route.legs):
        return ""
    return f"{book.stats[slow.fallback.stat].label}, so the ship limps on by {slow.name.lower()}."


def few(names: Sequence[str]) -> str:
    return " and ".join(names) if len(names) < 3 else f"{names[0]} and {len(names) - 1} more"


def differences(campaign: Campaign, route: Route, other: Route, called: str = "") -> str:
    """Why `route` is not `other`, which is so `called`: "4 d longer than the fastest; avoids the Maw"."""
    if route == other:
        return ""
    book = book_of(campaign.settings)
    gap = route.expected_hours - other.expected_hours
    said = [f"{duration(abs(gap))} {'longer' if gap > 0 else 'sooner'}"] if abs(gap) >= 1 / 60 else []
    if abs(dearer := route.cost - other.cost) >= 0.005:
        said.append(f"{money(book, abs(dearer))} {'more' if dearer > 0 else 'less'}")
    if said and called:
        said[0] += f" than {called}"
    mine, theirs = ({key: None for leg in each.legs for key in leg.hazards} for each in (route, other))
    for verb, these, those in (("avoids", theirs, mine), ("crosses", mine, theirs)):
        if found := names(campaign, (key for key in these if key not in those)):
            said.append(f"{verb} {few(found)}")
    here, there = (Counter(_other_way(campaign, leg) for leg in each.legs) for each in (route, other))
    for name, count in here.items():
        if name and count != there[name]:
            said.append(f"{counted(count, book.words.leg)} in {name}")
    exposed, was_exposed = (any(leg.exposed for leg in each.legs) for each in (route, other))
    if exposed != was_exposed:
        said.append("can be seen" if exposed else "stays unseen")
    gates, other_gates = (sum(leg.is_gate for leg in each.legs) for each in (route, other))
    if gates != other_gates:
        said.append(counted(gates, "gate") if gates else "no gates")
    lanes, other_lanes = (
        sum(leg.charted and not leg.is_gate for leg in each.legs) for each in (route, other)
    )
    if lanes != other_lanes:
        lane = book.words.lane
        on_lanes = f"{counted(lanes, book.words.leg)} on {f'a {lane}' if lanes == 1 else f'{lane}s'}"
        said.append(on_lanes if lanes else f"no {lane}s")
    if way(route) == way(other) and costs.fuelling(route) != costs.fuelling(other):
        said.append("same stops, other fuel")
    if len(said) < 2 and len(route.legs) != len(other.legs):
        said.append(f"{jumps(book, len(route.legs))}, not {len(other.legs)}")
    if len(said) < 2 and (stops := [name for name in route.stops if name not in other.stops]):
        said.append(f"by way of {few(stops)}")
    return "; ".join(said)


def why(campaign: Campaign, route: Route, options: Sequence[Route]) -> str:
    """An option against the fastest, and the fastest against the safest. `options` are fastest first."""
    if not options or all(option == route for option in options):
        risky = traits(book_of(campaign.settings)).mishaps
        return "no route is faster or safer" if risky else "no route is faster"
    if route == options[0]:
        return differences(campaign, route, options[-1], "the safest")
    return differences(campaign, route, options[0], "the fastest")


def shorter(reasons: str) -> Iterator[str]:
    """The reasons, and then less and less of them, for a line that they may not fit.

    The last reasons are the least, so they go first. Then goes the name of the route to compare with.
    """
    parts = reasons.split("; ")
    for count in range(len(parts), 2, -1):
        yield "; ".join(parts[:count])
    yield (two := "; ".join(parts[:2]))
    yield re.sub(" than the (fastest|safest)(?=;)", "", two, count=1)


def aim_name(book: Book, aim: Prefer) -> str:
    return f"Fewest {book.words.leg}s" if aim == "fewest-jumps" else aim.capitalize()


def rough(p: float) -> str:
    """A deadline chance. It is good to half a point, so it never reads "1 in 185"."""
    if 0 < p < 0.01:
        return "<1%"
    return f"{p:.0%}" if p < 0.02 else chance(p)


def in_time_text(book: Book, p: float) -> str:
    """For a column. With no dice, a deadline is simply met or missed."""
    if traits(book).dice:
        return rough(p)
    return "yes" if p > 0.5 else "no"


def summary(book: Book, route: Route) -> str:
    """Such as "12 d 4 h, 37% mishap", with the cost if there is any."""
    time = duration(route.expected_hours)
    risk = f"{chance(route.mishap)} {book.words.mishap}" if traits(book).mishaps else ""
    return ", ".join(filter(None, [time, risk, money(book, route.cost) if route.cost else ""]))


def best_chance(chances: Sequence[float]) -> int | None:
    """Which option is likeliest to meet a deadline. None when none has a real chance."""
    return chances.index(max(chances)) if max(chances, default=0) >= 0.01 else None


def route_figures(book: Book, route: Route, *, priced: bool = False) -> dict[str, str]:
    """A route in a line, by heading."""
    has = traits(book)
    figures = {
        f"{capital(book.words.leg)}s": str(len(route.legs)),
        "Expected" if has.dice else "Time": duration(route.expected_hours),
    }
    if has.mishaps:
        figures[f"Any {book.words.mishap}"] = chance(route.mishap)
        figures["How many"] = average(route.expected_mishaps)
    if priced:
        figures["Cost"] = money(book, route.cost)
    return figures


def totals(
    campaign: Campaign, flights: Sequence[tuple[Ship, Route]], time_left: float | None
) -> list[list[str]]:
    """Headings, then a row of figures for each ship on its route."""
    book = book_of(campaign.settings)
    priced = any(route.cost for _, route in flights)
    headings = list(route_figures(book, Route(start=Place()), priced=priced))
    rows = [headings, *(list(route_figures(book, route, priced=priced).values()) for _, route in flights)]
    if time_left is None:
        return rows
    chances = [Forecast(campaign.settings, *flight).deadline_chance(time_left) for flight in flights]
    cells = ["In time", *(in_time_text(book, p) for p in chances)]
    if traits(book).dice and (best := best_chance(chances)) is not None:
        cells[best + 1] = f"best: {cells[best + 1]}"
    return [[*row, cell] for row, cell in zip(rows, cells, strict=True)]


class DriveChoice(NamedTuple):
    ship: Ship  # fitted with the drive
    price: float | None  # None: not for sale, or the book has no prices
    route: Route | None
    problem: str = ""  # why there is no route
    name: str = ""


def _mended(settings: Settings, ship: Ship) -> Ship:
    """A new drive ends the need to limp on."""
    book = book_of(settings)
    fallback = book.ways[book.fallback_way].fallback if book.fallback_way else None
    return Stats(settings, ship).with_value(fallback.stat, value=False) if fallback else ship


def compare_drives(
    campaign: Campaign, ship: Ship, trip: Trip, prefer: Prefer = "balanced", progress: Progress = unwatched
) -> list[DriveChoice]:
    """The trip planned afresh for each drive, in the book's order: a better drive can change the best way."""
    drives = Rules(campaign.settings, _mended(campaign.settings, ship)).drive_choices()
    choices: list[DriveChoice] = []
    for drive in drives:
        progress(len(choices) / len(drives))
        price = int(drive.price) if drive.price is not None and drive.price.is_integer() else drive.price
        try:
            route = Planner(campaign, drive.ship).plan(trip, prefer).route
            choices.append(DriveChoice(drive.ship, price, route, name=drive.name))
        except NoRoute as error:
            choices.append(DriveChoice(drive.ship, price, None, str(error), drive.name))
    return choices


def _drive_option(settings: Settings, ship: Ship) -> StatOption:
    """A drive that is only a number has an empty one."""
    stats = Stats(settings, ship)
    return stats.declared(stats.book.drive).options.get(stats[stats.book.drive], StatOption(name=""))


def _drive_note(book: Book, option: StatOption) -> str:
    columns = book.stats[book.drive].columns
    modifiers = (option.figures.get(key) for key, column in columns.items() if column.shown_as == "modifier")
    return "; ".join(f"{signed(round(amount))} on every check" for amount in modifiers if amount)


def drive_table(
    campaign: Campaign, choices: Sequence[DriveChoice], time_left: float | None
) -> list[list[str]]:
    """Headings, then a row for each choice."""
    book = book_of(campaign.settings)
    headings, *figures = totals(campaign, [(c.ship, c.route) for c in choices if c.route], time_left)
    priced = any(choice.price is not None for choice in choices)
    rows = [["Drive", *(["Price"] if priced else []), *headings, ""]]
    for choice in choices:
        option = _drive_option(campaign.settings, choice.ship)
        cells = figures.pop(0) if choice.route else ["–"] * len(headings)
        if priced:
            unsold = option.note.partition(",")[0].lower() or "not for sale"
            cells = [unsold if choice.price is None else money(book, choice.price), *cells]
        rows.append([choice.name, *cells, choice.problem or _drive_note(book, option)])
    return rows


def check_of(rules: Rules, leg: Leg) -> Check | None:
    """None also where the number cannot be worked out before the leg's earlier dice are thrown."""
    with suppress(BookError):
        return None if leg.rolled else rules.check(leg)
    return None


def number_to_roll(rules: Rules, leg: Leg) -> str:
    """In brackets where an earlier throw may skip it. A dash where there is no check."""
    check = check_of(rules, leg)
    return check.brief if check else "–"


def leg_columns(book: Book) -> dict[str, str]:
    """The headings of a leg's figures, by keys that are the same in every book."""
    has = traits(book)
    columns = [
        ("distance", "Distance", True),
        ("time", "Planned" if has.dice else "Time", True),
        ("penalty", "Penalty", has.penalties),
        ("roll", "Roll", has.checks),
        ("mishap", capital(book.words.mishap), has.mishaps),
    ]
    return {key: heading for key, heading, wanted in columns if wanted}


def leg_headings(book: Book) -> list[str]:
    return list(leg_columns(book).values())


def leg_figures(rules: Rules, leg: Leg) -> list[str]:
    """Under `leg_headings`."""
    figures = {
        "distance": distance(leg.distance, rules.settings),
        "time": duration(leg.planned_hours),
        "penalty": signed(leg.penalty) if leg.penalty else "",
        "roll": number_to_roll(rules, leg),
        "mishap": chance(leg.mishap),
    }
    return [figures[key] for key in leg_columns(rules.book)]


def _forecast_columns(book: Book) -> list[tuple[str, Callable[[Forecast], str]]]:
    has = traits(book)
    columns: list[tuple[bool, str, Callable[[Forecast], str]]] = [
        (has.can_fail, "Arrives", lambda odds: chance(odds.arrives)),
        (has.dice, "Typical", lambda odds: duration(odds.quantile(TYPICAL))),
        (has.dice, "1 in 10 over", lambda odds: duration(odds.quantile(BAD))),
        (has.damage, "Hull damage", lambda odds: f"{odds.expected_damage:.1f}"),
        (has.mishaps, capital(book.words.mishap), lambda odds: chance(odds.mishap)),
        (has.disasters, capital(book.words.disaster), lambda odds: chance(odds.meltdown)),
        (has.diverts, "Diverted", lambda odds: chance(odds.diverted)),
        (has.loses, "Lost", lambda odds: chance(odds.lost)),
    ]
    return [(heading, figure) for wanted, heading, figure in columns if wanted]


def forecast_headings(book: Book) -> list[str]:
    """None in a book with no dice."""
    return [heading for heading, _ in _forecast_columns(book)]


def forecast_figures(odds: Forecast, book: Book) -> list[str]:
    """Under `forecast_headings`."""
    return [figure(odds) for _, figure in _forecast_columns(book)]
