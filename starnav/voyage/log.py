"""The log in order and in words. Give these `player_view(campaign)` for the crew's copy."""

import math
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from starnav.model import Campaign, Place, Settings, Ship, words
from starnav.model.calendar import date_text
from starnav.model.places import current, title
from starnav.model.plan import Refuel
from starnav.model.secrecy.ships import future_entries
from starnav.model.table import Derived
from starnav.model.timeline import along, carries_crew
from starnav.model.tracks import log_of, logged_ships, still_to_come, track
from starnav.model.voyage import LogEntry, Throw, Who
from starnav.model.words import counted, duration, signed
from starnav.rules import Book, book_of, naming
from starnav.rules.resolver import Ask
from starnav.rules.rulebook import NO_ROLL
from starnav.rules.traits import capital, fuel_amount, money, traits
from starnav.voyage import purse

_UNEVENTFUL = (NO_ROLL, "on_time")
Tone = Literal["", "good", "warning", "danger"]


class Told(NamedTuple):
    """An entry as plain text."""

    date: str
    title: str  # "Aster → Brume"
    result: str  # "Minor setback"; empty for an event
    tone: Tone
    time: str  # actual against planned
    story: list[str]  # the narration
    facts: list[str]  # distance, hazards, damage
    throws: list[str]


_in_order: Derived[LogEntry, list[LogEntry]] = Derived(
    lambda log: sorted(log.values(), key=attrgetter("number", "id"))
)


def entries(campaign: Campaign) -> list[LogEntry]:
    """Oldest first. The list is shared, so leave it as it is."""
    return _in_order(campaign.log)


def who_name(book: Book, who: Who) -> str:
    return capital(getattr(book.words, who))


def is_for_players(ship: Ship, ask: Ask) -> bool:
    """Not a throw of the GM's own, whose very name can tell of a secret lane or a time slip."""
    return carries_crew(ship) and ask.who != "gm" and bool(ask.dice)


def ask_text(book: Book, ship: Ship, ask: Ask) -> str:
    """Who is to throw what, with neither the target nor any modifier."""
    who = ship.pilot_name if ask.who == "pilot" and ship.pilot_name else who_name(book, ask.who)
    return f"{ask.reason}: {who} rolls {ask.dice}"


def place_name(campaign: Campaign, place: Place) -> str:
    """A star that has since been deleted keeps the name that it had."""
    deleted = place.star and place.star not in campaign.stars
    return place.name if deleted and place.name else current(campaign, place).name


def modifiers_text(modifiers: tuple[tuple[str, int], ...]) -> str:
    return ", ".join(f"{source} {signed(amount)}" for source, amount in modifiers)


def throw_text(book: Book, throw: Throw) -> str:
    if not throw.dice:
        return f"{throw.reason}: {throw.result}"
    text = f"{throw.reason} ({who_name(book, throw.who)}, {throw.dice}): {throw.value}"
    if throw.modifiers:
        total = throw.value + sum(amount for _, amount in throw.modifiers)
        text += f", {modifiers_text(throw.modifiers)} = {signed(total).lstrip('+')}"
    if throw.target is not None:
        text += f" against {throw.target}"
    text += f" → {throw.result}" if throw.result else ""
    return text + ("" if throw.how == "rolled" else f" [{throw.how}]")


def heading(campaign: Campaign, entry: LogEntry) -> str:
    if entry.kind == "leg" and entry.start:
        goal = place_name(campaign, entry.goal) if entry.goal else "parts unknown"
        return f"{place_name(campaign, entry.start)} → {goal}"
    if entry.kind == "leg":
        return "A jump from an unknown position"
    where = f" at {place_name(campaign, entry.end)}" if entry.end else ""
    if entry.kind == "hop":
        return f"In-system hop{where}" + (f": {entry.name}" if entry.name else "")
    return entry.name + where


def _is_ungraded(book: Book, entry: LogEntry) -> bool:
    """Whether its way has no result for a leg that goes well, so that "On time" would be a guess."""
    if entry.band not in _UNEVENTFUL or not (way := book.ways.get(entry.space)):
        return False
    reached = book.remembered(("reached", entry.space), lambda: frozenset(book.reached(way.start)))
    return reached.isdisjoint(_UNEVENTFUL)


def result(settings: Settings, entry: LogEntry) -> str:
    if entry.kind != "leg":
        return ""
    if entry.gate or _is_ungraded(book_of(settings), entry):
        return "Arrived" if entry.fate == "arrives" else capital(entry.fate)
    band = naming.band_name(settings, entry)
    return band if entry.fate == "arrives" else f"{band}, {entry.fate}"


def tone(settings: Settings, entry: LogEntry) -> Tone:
    disaster = getattr(book_of(settings).steps.get(entry.band), "disaster", False)
    if entry.fate in ("diverted", "lost") or disaster:
        return "danger"
    late = entry.band not in _UNEVENTFUL and entry.outside_hours > entry.planned_hours
    if entry.mishap or (entry.kind == "leg" and late):
        return "warning"
    return "good" if entry.kind == "leg" else ""


def time_text(outside: float, ship: float, planned: float = 0.0, on_time: str = "as planned") -> str:
    """ "30 d outside, 3 d aboard (planned 3 d)"."""
    actual = duration(outside)
    if duration(ship) != actual:
        actual = f"{actual} outside, {duration(ship)} aboard"
    if not planned:
        return actual
    return (
        f"{actual}, {on_time}" if actual == duration(planned) else f"{actual} (planned {duration(planned)})"
    )


def _time_taken(flown: Sequence[LogEntry]) -> str:
    """A run that ends in a diversion or a loss has no plan left to be measured against."""
    outside, aboard = sum(e.outside_hours for e in flown), sum(e.ship_hours for e in flown)
    legs = [entry for entry in flown if entry.kind == "leg"]
    if legs and legs[-1].fate in ("diverted", "lost"):
        return f"after {time_text(outside, aboard)}"
    troubled = any(leg.mishap or leg.fate != "arrives" for leg in legs)
    planned = sum(entry.planned_hours for entry in flown)
    return time_text(outside, aboard, planned, on_time="no time lost" if troubled else "as planned")


def damage_text(hull: int, engine: int) -> str:
    amounts = ((hull, "hull"), (engine, "engine"))
    return ", ".join(
        f"{abs(points):,} {what} damage{' repaired' if points < 0 else ''}"
        for points, what in amounts
        if points
    )


def refuel_text(book: Book, refuel: Refuel) -> str:
    """ "2 parsecs (Gas giant)"."""
    return fuel_amount(book, refuel.amount) + (f" ({refuel.name})" if refuel.name else "")


def terms_text(book: Book, refuel: Refuel) -> str:
    """ "20,000 cr", or "free, 4 d"."""
    price = money(book, refuel.cost) if refuel.cost else "free"
    return f"{price}, {duration(refuel.hours)}" if refuel.hours else price


def _fuel_facts(book: Book, entry: LogEntry) -> Iterator[str]:
    if entry.refuel:
        yield f"Took on {refuel_text(book, entry.refuel)}"
    elif entry.fuel_left is not None:
        yield f"Fuel left: {fuel_amount(book, entry.fuel_left)}" if entry.fuel_left else "Tank empty"


def star_names(campaign: Campaign, ids: Sequence[str]) -> list[str]:
    """Of those that are still on the map."""
    return sorted(title(campaign, campaign.stars[key]) for key in ids if key in campaign.stars)


def _found(campaign: Campaign, verb: str, ids: Sequence[str]) -> Iterator[str]:
    if names := star_names(campaign, ids):
        yield f"{verb} {', '.join(names)}"


def _facts(campaign: Campaign, entry: LogEntry) -> list[str]:
    book, way = book_of(campaign.settings), ""
    if entry.kind == "leg":
        space = (
            f" in {naming.way_name(campaign.settings, entry.space)}" if entry.space != book.main_way else ""
        )
        names = [title(campaign, campaign.hazards[key]) for key in entry.hazards if key in campaign.hazards]
        lane = " by gate" if entry.gate else f" on a {book.words.lane}" if entry.charted else ""
        way = words.distance(entry.distance, campaign.settings) + space + lane
        way += f" through {', '.join(sorted(names))}" if names else ""
    watchers = star_names(campaign, entry.seen_by)
    elsewhere = entry.kind == "leg" and entry.end and entry.end != entry.goal
    facts = (
        way,
        f"Seen from {', '.join(watchers)}" if watchers else "",
        "Exposed to sensors" if entry.exposed and not watchers else "",
        damage_text(entry.hull_damage, entry.engine_damage),
        f"Ends at {place_name(campaign, entry.end)}" if elsewhere and entry.end else "",
        *_found(campaign, "Sighted", entry.sighted),
        *_found(campaign, "Surveyed", entry.surveyed),
        *_fuel_facts(book, entry),
        *purse.account_lines(book, [entry]),
    )
    return [fact for fact in facts if fact]


def told(campaign: Campaign, entry: LogEntry) -> Told:
    settings, book = campaign.settings, book_of(campaign.settings)
    story = naming.story(settings, entry) if entry.events or not _is_ungraded(book, entry) else []
    took_time = entry.kind == "leg" or entry.outside_hours
    return Told(
        date=date_text(settings, entry.began, time=True),
        title=heading(campaign, entry),
        result=result(settings, entry),
        tone=tone(settings, entry),
        time=_time_taken([entry]) if took_time else "",
        story=list(dict.fromkeys(filter(None, story))),  # a check can fail alike many times in one leg
        facts=_facts(campaign, entry),
        throws=[throw_text(book, throw) for throw in entry.throws],
    )


def searchable(campaign: Campaign, entry: LogEntry) -> str:
    """Every word of an entry."""
    words, names = told(campaign, entry), [event.name for event in entry.events]
    names += [text for encounter in entry.encounters for text in (encounter.name, encounter.text)]
    lines = words.date, words.title, words.result, words.time, *words.story, *words.facts, *words.throws
    return "\n".join((*lines, *names, entry.ship_name, entry.notes, entry.gm_notes))


def last_event(campaign: Campaign, ship: Ship | None = None) -> str:
    """One line on the latest entry, of that ship if one is given. Empty for an empty log."""
    log = log_of(campaign, ship.id) if ship else entries(campaign)
    if not log:
        return ""
    words = told(campaign, log[-1])
    return f"{words.title}: {' '.join(words.story)}" if words.story else words.title


def _runs(campaign: Campaign, ship: str, hour: float) -> Iterator[tuple[Place, Place]]:
    """The two ends of each stretch that the ship has flown by that hour."""
    future = {entry.id for entry in still_to_come(campaign, ship, hour)}
    for stretch in track(campaign, ship):
        if stretch.entry.kind != "leg" or not stretch.start or not stretch.towards:
            continue
        if stretch.entry.id not in future or stretch.ended <= hour:
            yield stretch.start, stretch.towards
        elif stretch.began < hour and (reached := along(campaign, stretch, hour)):
            yield stretch.start, reached


def trail(campaign: Campaign, until: float = math.inf) -> list[list[tuple[float, float, float]]]:
    """Where the ships have flown, as lines. A line breaks where a ship was diverted or moved by hand."""
    lines: list[list[tuple[float, float, float]]] = []
    for ship in logged_ships(campaign):
        line: list[tuple[float, float, float]] = []
        for run in _runs(campaign, ship, until):
            a, b = (campaign.stars.get(place.star or "") or place for place in run)
            if not line or line[-1] != (a.x, a.y, a.z):
                line = [(a.x, a.y, a.z)]
                lines.append(line)
            line.append((b.x, b.y, b.z))
    return lines


def mishaps_text(book: Book, legs: Sequence[LogEntry]) -> str:
    """Empty where there has been none, and the book has none."""
    mishaps = sum(leg.mishap for leg in legs)
    return counted(mishaps, book.words.mishap) if mishaps or traits(book).mishaps else ""


def summary(campaign: Campaign, flown: list[LogEntry]) -> list[str]:
    """A run of entries in all: where it ends, its time, its harm and its cost."""
    legs = [entry for entry in flown if entry.kind == "leg"]
    if not legs:
        return []
    end = place_name(campaign, legs[-1].end) if legs[-1].end else "an unknown position"
    verb = {"arrives": "Arrived at", "diverted": "Diverted to", "lost": "Lost at", "stopped": "Stopped at"}
    damage = damage_text(sum(leg.hull_damage for leg in legs), sum(leg.engine_damage for leg in legs))
    # An event logged while a leg stood interrupted comes after that leg, and puts off its end.
    since = flown[flown.index(legs[-1]) :]
    if legs[-1].fate == "arrives":  # a call before the next leg is no part of the arrival
        since = [entry for entry in since if entry.leg == legs[-1].leg]
    date = date_text(campaign.settings, since[0].began + sum(entry.outside_hours for entry in since))
    ship = campaign.ships.get(legs[-1].ship)
    if ship and legs[-1] in future_entries(campaign, ship):
        verb = {fate: f"Will be {text.lower()}" for fate, text in verb.items()} | {
            "arrives": "Will arrive at"
        }
    book = book_of(campaign.settings)
    counts = [counted(len(legs), book.words.leg), mishaps_text(book, legs), damage]
    return [
        f"{verb[legs[-1].fate]} {end}, {date}",
        _time_taken(flown),
        ", ".join(filter(None, counts)),
        *filter(None, [" · ".join(purse.account_lines(book, flown))]),
    ]
