"""Faults in a rulebook that show with no dice thrown: unknown names, gaps in tables and endless loops."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise

from starnav.errors import StarnavError
from starnav.model import Settings, checked
from starnav.rules.declared import Bar, Stat
from starnav.rules.faults import BookError, unknown
from starnav.rules.formula import RESERVED, Text
from starnav.rules.rulebook import LEG_NAMES, NO_ROLL, Book, following, is_tag
from starnav.rules.steps import Amount, Branch, Chance, Choice, Result, Roll, Span, Table, formulas_in

MAX_WAYS, MAX_NAMES = 12, 200
_KEY = r"[a-z][a-z0-9_-]{0,39}"  # of a book or a way
_OWN_NAMES = {*RESERVED, *LEG_NAMES, "planned", "roll", "hazards", "repeats_left"}
# The fields of a Ship that can hold a stat, by the kind of stat.
_FIELDS = {
    "number": ("range", "size", "fold_years"),
    "whole": ("drive", "save", "extra", "hull", "drive_damage"),
    "yes-no": ("pilot", "drive_dead", "archaic"),
    "choice": ("drive",),
    "age": ("charts_dated",),
}


def _require(key: str, known: Collection[str], what: str, place: str) -> None:
    if key not in known:
        raise BookError(place, unknown(key, what, known))


def _figure_names(key: str, stat: Stat) -> set[str]:
    """What formulas call a stat."""
    if stat.kind != "choice":
        return {key}
    return {f"{key}.{figure}" for option in stat.options.values() for figure in option.figures}


class _Checker:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.of_campaign = {*book.options, *book.house}
        self.of_ship = self.of_campaign.union(*(_figure_names(*each) for each in book.stats.items()))
        self.of_leg = self.of_ship | set(LEG_NAMES)
        self.of_step = self.of_leg | book.kept | {"planned"}
        self.words = {key for key, stat in book.stats.items() if stat.kind == "choice"}

    def formulas(self, part: object, allowed: set[str]) -> None:
        for formula in formulas_in(part):
            for name in sorted(formula.names - allowed):
                if is_tag(name) and "distance" in allowed:
                    continue
                reason = unknown(name, "a name in this book", sorted({*allowed, *self.book.figures}))
                if name in self.book.figures:
                    reason = f"the figure “{name}” must come before any figure that uses it"
                elif name in self.words:
                    reason = f"“{name}” is a choice, so name one of its figures, as in {name}.speed"
                elif name in self.of_step or name in _OWN_NAMES or is_tag(name):
                    reason = f"“{name}” is not known at this point"
                raise BookError(formula.place, reason)

    def texts(self, texts: Iterable[Text], allowed: set[str], *words: str) -> None:
        shown = [formula for text in texts for formula in text.formulas]
        self.formulas(tuple(each for each in shown if each.node not in {*self.words, *words}), allowed)

    def bars(self, bars: tuple[Bar, ...]) -> None:
        self.formulas(bars, self.of_leg)
        self.texts([bar.reason for bar in bars], self.of_leg)

    def way_keys(self, keys: Iterable[str], place: str) -> None:
        for key in keys:
            _require(key, self.book.ways, "one of the book's ways", place)

    def step_keys(self, keys: Iterable[str], place: str) -> None:
        for key in keys:
            _require(key, self.book.steps, "one of the book's steps", place)

    def stat_key(self, key: str, place: str, *kinds: str) -> None:
        fitting = [name for name, stat in self.book.stats.items() if stat.kind in kinds]
        _require(key, fitting, f"a stat of the kind {' or '.join(kinds)}", place)

    def names(self) -> None:
        book, taken = self.book, set(_OWN_NAMES)
        if not re.fullmatch(_KEY, book.name):
            raise BookError("name", "it takes up to 40 small letters, digits and hyphens, as in “my-game”")
        if len(self.of_step | book.tag_names) > MAX_NAMES:
            raise BookError("", f"it may have {MAX_NAMES} stats, House numbers and tags at most")
        sections: dict[str, Iterable[str]] = {
            "stats": book.stats,
            "options": book.options,
            "house": book.house,
            "figures": book.figures,
            "keep": sorted(book.kept),
        }
        for section, keys in sections.items():
            for key in keys:
                place = f"{section}.{key[:60]}"
                if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", key):
                    raise BookError(
                        place, "a name takes small letters, digits and _, and starts with a letter"
                    )
                if key in taken:
                    raise BookError(place, f"the name “{key}” already means something else")
                taken.add(key)
        self.formulas(book.figures, self.of_step | {"roll"})

    def settings(self) -> None:
        for section, numbers in (("options", self.book.options), ("house", self.book.house)):
            for key, number in numbers.items():
                place = f"{section}.{key}"
                self.way_keys(number.ways, f"{place}.ways")
                if isinstance(number.default, bool) != (section == "options"):
                    raise BookError(
                        place, "an option's default is true or false, and a House number's is not"
                    )
                if not number.min <= number.default <= number.max:
                    raise BookError(place, "its default must lie between its min and its max")
        calendar = self.book.calendar
        try:
            checked(Settings(**{name: getattr(calendar, name) for name in calendar.__struct_fields__}))
        except StarnavError as error:
            raise BookError("calendar", str(error).rstrip(".")) from None
        days = sum(month.days for month in calendar.months) or 365
        if not 1 <= calendar.start_day <= days:
            raise BookError("calendar.start_day", f"it must be from 1 to {days}")

    def stats(self) -> None:
        book, earlier = self.book, set(self.of_campaign)
        for key, stat in book.stats.items():
            place = f"stats.{key}"
            self.formulas((stat.default, stat.min, stat.max), earlier)
            self.formulas(stat.when, self.of_ship)
            self.texts([stat.brief], self.of_ship)
            self.way_keys(stat.ways, f"{place}.ways")
            if stat.field:
                _require(stat.field, _FIELDS[stat.kind], "a field for this kind of stat", f"{place}.field")
            if (stat.kind == "choice") != bool(stat.options):
                raise BookError(place, "a stat of the kind “choice” needs options, and no other has them")
            if stat.options and stat.default:
                raise BookError(f"{place}.default", "a choice takes a default_option")
            if stat.default_option:
                _require(stat.default_option, stat.options, "one of its options", f"{place}.default_option")
            earlier |= _figure_names(key, stat)
        if book.range:
            self.stat_key(book.range, "range", "number", "whole")
        if book.drive:
            self.stat_key(book.drive, "drive", "choice", "whole")
        for key in ("port_days", "daily_cost"):
            self.stat_key(key, f"stats.{key}", "number", "whole")

    def ways(self) -> None:
        self.bars(self.book.barred)
        for key, way in self.book.ways.items():
            place = f"ways.{key[:60]}"
            if not re.fullmatch(_KEY, key):
                raise BookError(place, "a way's key takes up to 40 small letters, digits and hyphens")
            if not re.fullmatch(r"(#[0-9a-fA-F]{6})?", way.color):
                raise BookError(f"{place}.color", "a colour is written as #rrggbb")
            self.formulas(way.hours, self.of_leg)
            self.formulas(way.modifiers, self.of_step)
            self.texts(way.modifiers, self.of_step, "hazards")
            self.bars(way.barred)
            self.step_keys(way.start, f"{place}.start")
            self.step_keys(way.tables, f"{place}.tables")
            if way.fallback:
                self.stat_key(way.fallback.stat, f"{place}.fallback.stat", "yes-no")
        if not any(way.on and way.fitted for way in self.book.ways.values()):
            raise BookError("ways", "at least one way must be both on and fitted")

    def fuel(self) -> None:
        if not (fuel := self.book.fuel):
            return
        self.stat_key(fuel.tank, "fuel.tank", "whole")
        self.stat_key(fuel.aboard, "fuel.aboard", "whole")
        if fuel.unrefined:
            self.stat_key(fuel.unrefined, "fuel.unrefined", "yes-no")
        self.formulas(fuel.purified, self.of_ship)
        self.formulas(fuel.burn, self.of_leg)
        for key, source in fuel.sources.items():
            self.formulas((source.when, source.price, source.dice), self.of_ship)
            self.formulas(source.hours, self.of_ship | {"roll"} if source.dice else self.of_ship)
            if source.unrefined and not fuel.unrefined:
                raise BookError(f"fuel.sources.{key}", "unrefined fuel needs a stat, named in fuel.unrefined")

    def extras(self) -> None:
        book, extras = self.book, self.book.extras
        self.formulas((extras, book.hazards), self.of_campaign)
        self.way_keys(extras.battles, "extras.battles")
        for name, extra in (("hop", extras.hop), ("relay", extras.relay)):
            if extra:
                self.way_keys([extra.way], f"extras.{name}.way")
                self.step_keys([extra.step], f"extras.{name}.step")
        if extras.relay and not isinstance(book.steps[extras.relay.step], Chance):
            raise BookError("extras.relay.step", "it must be a step of the kind “chance”")

    def steps(self) -> None:
        book = self.book
        names = Counter(step.name for step in book.steps.values() if isinstance(step, Roll | Amount | Choice))
        for key, step in book.steps.items():
            place = f"steps.{key[:60]}"
            if not key:
                raise BookError("steps", "a step needs a key")
            if not isinstance(step, Branch) and not step.name.strip():
                raise BookError(f"{place}.name", "it is empty")
            self.step_keys(following(step), place)
            self.formulas(step, self.of_step | {"roll"} if isinstance(step, Amount) else self.of_step)
            if isinstance(step, Result | Amount) and (step.hull or step.hull_percent) and not book.has_hull:
                raise BookError(place, 'it damages the hull, but no stat has field = "hull"')
            if isinstance(step, Roll | Amount):
                self.formulas((step.dice, step.modifiers), self.of_step)
                self.texts(step.modifiers, self.of_step, "hazards")
                if step.keep and names[step.name] > 1:
                    raise BookError(f"{place}.name", "a throw that is kept needs a name that no other has")
            if isinstance(step, Result):
                self.texts([step.text], self.of_step, "repeats_left")
                if step.earlier and not (step.fate == "diverted" and step.text):
                    raise BookError(
                        f"{place}.earlier", "it needs a result with a text and the fate “diverted”"
                    )
                if step.place and not (step.fate == "diverted" and step.text):
                    raise BookError(f"{place}.place", "it needs a result with a text and the fate “diverted”")
            elif isinstance(step, Choice) and not step.options:
                raise BookError(f"{place}.options", "a choice needs options")
            elif isinstance(step, Roll):
                _check_roll(step, place)
        for key in (NO_ROLL, "on_time"):
            if key not in book.bands:
                raise BookError(f"steps.{key}", "it must be a result with band = true")
        if not isinstance(gone := book.steps["hull_gone"], Result) or gone.fate != "lost":
            raise BookError("steps.hull_gone", "it must be a result with the fate “lost”")


def _check_overlaps(spans: list[Span], place: str) -> None:
    for a, b in pairwise(spans):
        if b.low <= a.high:
            raise BookError(place, f"the rows “{a}” and “{b}” overlap")


def _check_roll(step: Roll, place: str) -> None:
    if step.at_least and step.at_most:
        raise BookError(place, "give at_least or at_most, and not both")
    needs_target = not isinstance(step, Table) or step.by_margin or step.main
    if needs_target and not (step.at_least or step.at_most):
        raise BookError(place, "“at_least” or “at_most” is missing")
    _check_overlaps(sorted(step.naturals), f"{place}.naturals")
    if not isinstance(step, Table):
        return
    place, spans = f"{place}.rows", sorted(step.rows)
    if not spans:
        raise BookError(place, "a table needs rows")
    _check_overlaps(spans, place)
    whole, why = Span(-math.inf, math.inf), " (its total varies, so its rows need “or less” and “or more”)"
    if not (step.dice.names or step.modified or step.modifiers or step.by_margin):
        dice, why = step.dice({}), ""
        whole = Span(dice.low, dice.high)
        if outside := [span for span in spans if span.high < whole.low or span.low > whole.high]:
            raise BookError(place, f"{dice} can never give {outside[0]}")
    for a, b in pairwise(spans):
        if a.high + 1 < b.low:
            raise BookError(place, f"there is a gap: no row for {Span(a.high + 1, b.low - 1)}")
    if spans[0].low > whole.low:
        raise BookError(place, f"there is a gap: no row for {Span(whole.low, spans[0].low - 1)}{why}")
    if spans[-1].high < whole.high:
        raise BookError(place, f"there is a gap: no row for {Span(spans[-1].high + 1, whole.high)}{why}")


def _check_loops(book: Book) -> None:
    """A step may come round again only as the last thing to do, after a throw, and with a way out."""
    runs = {key: list(step.runs()) for key, step in book.steps.items()}
    after = {id(step): following(step) for step in book.steps.values()}
    for key, step in book.steps.items():
        early = {later for run in runs[key] for later in run[:-1]}
        if key in book.reached(early, lambda each: after[id(each)]):
            raise BookError(
                f"steps.{key}", "it loops with steps left over: a step that repeats must come last"
            )
        if key in book.reached(_unthrown(step), _unthrown):
            raise BookError(f"steps.{key}", "it is an endless loop: it comes round again with no throw")
    ending: set[str] = set()
    while more := {key for key in runs.keys() - ending if any(map(ending.issuperset, runs[key]))}:
        ending |= more
    for key, step in book.steps.items():
        if key not in ending and key in book.reached(following(step)):
            raise BookError(f"steps.{key}", "it is an endless loop: every result leads back into it")


def _unthrown(step: object) -> Iterable[str]:
    if isinstance(step, Choice):
        return step.options[:1]
    return following(step) if isinstance(step, Result | Branch) else ()


def check(book: Book) -> None:
    """Raises a BookError at the first fault."""
    checker = _Checker(book)
    checker.names()
    checker.settings()
    checker.stats()
    checker.ways()
    checker.fuel()
    checker.steps()
    checker.extras()
    _check_loops(book)
