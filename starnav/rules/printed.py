"""The tables as people read them. Every effect is worded from the data that the dice use."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from starnav.model import Course, Settings
from starnav.model.words import chance, duration, signed
from starnav.rules.book import STEPS, Amount, Chance, Check, Choice, DiceTable, Result, Terms, Test, cases
from starnav.rules.figures import DRIVES
from starnav.rules.resolver import Option
from starnav.rules.spaces import RULE_SETS
from starnav.rules.travel import Rules

Row = tuple[str, ...]


class PrintedTable(NamedTuple):
    title: str
    headings: Row
    rows: tuple[Row, ...]


def _lower(name: str) -> str:
    return name[0].lower() + name[1:]


def _result_parts(step: Result, terms: Terms) -> Iterator[str]:
    if (factor := terms.figure(step.factor)) != 1:
        yield f"time × {factor:g}"
    if step.slip != 1:
        yield f"outside time × {step.slip:g}"
    if step.hull_percent:
        yield f"lose {step.hull_percent}% of the hull"
    if step.fate != "arrives":
        yield step.fate
    if len(step.then) == 2 and len(set(step.then)) == 1:
        yield f"{_effect(step.then[0], terms)}, twice"
    else:
        yield from (_effect(key, terms) for key in step.then)


def _named(key: str, terms: Terms) -> str:
    effect = _effect(key, terms)
    return _lower(STEPS[key].name) + (f" ({effect})" if effect else "")


def _effect(key: str, terms: Terms) -> str:
    match step := STEPS[key]:
        case Result():
            return "; ".join(filter(None, _result_parts(step, terms)))
        case Amount():
            each = f"; for each, {_effect(step.each, terms)}" if step.each else ""
            return f"{step.thrown(terms)} {_lower(step.name)}{each}"
        case Chance():
            dice, hits = step.thrown(terms), terms.figure(step.at_most)
            odds = f"{hits}%" if dice.sides == 100 else f"{hits} on a {dice}"
            return f"{odds}: {_effect(step.then, terms) or _lower(STEPS[step.then].name)}"
        case Test():
            return f"{_lower(step.name)}: {_named(step.success, terms)}, else {_named(step.failure, terms)}"
        case Choice():
            return " or ".join(_named(option, terms) for option in step.options)
        case Check():
            return "the usual check"
        case DiceTable():
            return f"{step.thrown(terms)} on “{step.name}”"


def _row(roll: str, key: str, terms: Terms) -> Row:
    step = STEPS[key]
    effect = _effect(key, terms)
    if not re.match(r"d\d", effect):
        effect = effect[:1].upper() + effect[1:]
    if isinstance(step, Result) and effect.lower() in ("", step.fate):  # there, the story is the rule
        story = step.text.format(repeats_left="one for each hour of repair to come")
        effect = f"{story} {effect}." if effect else story
    return roll, step.name, effect


def _margins(step: Check) -> Iterator[tuple[str, str]]:
    yield "Natural 1", step.natural_1
    low = None
    for band in step.bands[:-1]:
        high = int(band.up_to)
        start = "" if low in (None, high) else f"{signed(low or 0)} to "
        yield start + signed(high) + (" or worse" if low is None else ""), band.result
        low = high + 1
    yield f"{signed(low or 0)} or better", step.bands[-1].result
    yield "Natural 20", step.natural_20


def _table(key: str, terms: Terms) -> PrintedTable | None:
    step, title = STEPS[key], STEPS[key].name
    if isinstance(step, Check):
        heading, rolls = "Margin", list(_margins(step))
    elif isinstance(step, Test):
        heading, rolls = "Check", [("Pass", step.success), ("Fail", step.failure)]
    elif isinstance(step, DiceTable | Chance):
        heading = str(step.thrown(terms))
        rolls = [(Option(c.low, c.high, "").totals, c.then[0]) for c in cases(key, terms) if c.then]
        if isinstance(step, DiceTable) and step.like:
            title = f"{title}, each of two at once"
            same = {(Option(c.low, c.high, "").totals, c.then[0]) for c in cases(step.like, terms)}
            rolls = [roll for roll in rolls if roll not in same]
    else:
        return None
    return PrintedTable(title, (heading, "Result", "Effect"), tuple(_row(*roll, terms) for roll in rolls))


def _tables_under(keys: Iterable[str], terms: Terms) -> Iterator[str]:
    for key in keys:
        if isinstance(STEPS[key], DiceTable | Check):
            yield key
        leads = (then for case in cases(key, terms) for then in case.then)
        yield from _tables_under(dict.fromkeys(leads), terms)


def _drives() -> PrintedTable:
    rows = tuple(
        (
            f"Type {drive.type}",
            duration(drive.hours),
            "Relic, not for sale" if drive.price is None else f"{drive.price:,}",
            signed(drive.modifier) if drive.modifier else "",
        )
        for drive in reversed(DRIVES)
    )
    return PrintedTable("T-Drives", ("Drive", "Time per parsec", "Credits", "On checks"), rows)


def printed_tables(settings: Settings) -> list[PrintedTable]:
    """Those of the campaign's spaces, with its options and House numbers."""
    terms = Terms(0, 0, settings.hard_gm, settings.house)
    tops = [key for space in RULE_SETS if space in settings.spaces for key in RULE_SETS[space].tables]
    tops = [key for key in tops if key != "lane" or settings.gm_d20]
    keys = dict.fromkeys(key for top in tops for key in (top, *_tables_under([top], terms)))
    tables = [table for key in keys if (table := _table(key, terms))]
    return [_drives(), *tables] if "t-space" in settings.spaces else tables


def odds_rows(rules: Rules, course: Course) -> list[Row]:
    """A leg's odds, as (caption, figure)."""
    odds, check = rules.odds(course), rules.check(course)
    roll = "No check"
    if check:
        roll = f"{check.needed} or more (d20 {signed(check.modifier)} against {check.target})"
        roll = roll.replace("d20 0", "d20")
        if odds.bands["no_roll"]:
            roll += ", if the GM's d20 calls for it"
    return [
        ("To roll", roll),
        ("Planned", duration(odds.planned_hours)),
        ("Expected", duration(odds.expected_hours)),
        *((key.title(), chance(getattr(odds, key))) for key in ("mishap", "arrives", "diverted", "lost")),
    ]


def band_rows(rules: Rules, course: Course) -> list[Row]:
    return [(STEPS[band].name, chance(p)) for band, p in rules.odds(course).bands.items() if p]
