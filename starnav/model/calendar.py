"""Writing and reading dates. Every year has the same months, and there is no first or last year."""

import math
import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from starnav.errors import StarnavError
from starnav.model.date_patterns import FIELD, Parts, folded, readings
from starnav.model.settings import Month, Settings
from starnav.model.words import HOURS_PER_YEAR, counted, duration

USUAL_MONTHS = (
    Month(name="January", days=31),
    Month(name="February", days=28),
    Month(name="March", days=31),
    Month(name="April", days=30),
    Month(name="May", days=31),
    Month(name="June", days=30),
    Month(name="July", days=31),
    Month(name="August", days=31),
    Month(name="September", days=30),
    Month(name="October", days=31),
    Month(name="November", days=30),
    Month(name="December", days=31),
)
DATE_FORMATS = (
    "{day} {mon} {year}",
    "{month} {day}, {year}",
    "{year}-{mm}-{dd}",
    "{doy}-{year}",
    "{year}.{doy}",
    "Day {n}",
)
MAX_HOURS = 2e13  # further from the start, a float cannot tell one minute from the next

_MINUTES_PER_DAY = 24 * 60
_LONGEST_DATE = 1000
# What is read when the campaign's own pattern does not fit. Commas are dropped first.
_OTHER_FORMATS = (
    *(pattern.replace(",", "") for pattern in DATE_FORMATS),
    "{year}-{doy}",
    "{year} {doy}",
    "{day} {mon}",
    "{day} of {mon}",
    "{day} of {mon} {year}",
    "{mon} {day}",
    "{day}/{mm}",
    "{mm}/{day}",
    "{day}/{mm}/{year}",
    "{mm}/{day}/{year}",
    "{year}/{mm}/{day}",
)
_NAMED_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_TIME = re.compile(r"(?:(.*?),? )??(?:at )?([0-9]{1,2}):([0-9]{2})")
_FIGURE = r"[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+(?:\.[0-9]+)?|\.[0-9]+"
_AMOUNT = rf"({_FIGURE}) ?(y|years?|w|weeks?|d|days?|h|hours?|min|minutes?)"
_SPAN = re.compile(rf"(?P<sign>[-+]|in )? ?(?P<amounts>(?:{_AMOUNT} ?)+)(?P<ago>ago)?")


class _Year(NamedTuple):
    months: tuple[Month, ...]
    starts: tuple[int, ...]  # of each month, in days from the start of the year
    days: int
    short_names: tuple[str, ...]
    folded_names: tuple[str, ...]


@lru_cache(maxsize=8)
def _year(own_months: tuple[Month, ...]) -> _Year:
    months = own_months or USUAL_MONTHS
    *starts, days = accumulate((month.days for month in months), initial=0)
    names = tuple(folded(month.name) for month in months)

    def short(name: str) -> str:
        start = name[:3]
        alone = sum(other.startswith(folded(start)) for other in names) == 1
        return start if alone and start.isalpha() else name

    return _Year(months, tuple(starts), days, tuple(short(month.name) for month in months), names)


def months_of(settings: Settings) -> tuple[Month, ...]:
    return _year(settings.months).months


def year_days(settings: Settings) -> int:
    return _year(settings.months).days


def _minute(hours: float) -> int:
    return math.floor(hours * 60 + 1e-6)


def day_of(hours: float) -> int:
    """The day that a calendar hour shows as. The campaign starts on day 0."""
    return _minute(hours) // _MINUTES_PER_DAY


def day_end(day: int) -> float:
    """The last second of a day, so that it still shows as that day."""
    hours = (day + 1) * 24 - 1 / 3600
    while day_of(hours) > day and abs(hours) <= MAX_HOURS:
        hours = math.nextafter(hours, -math.inf)
    return hours


def _parts(settings: Settings, day: int) -> Parts:
    year = _year(settings.months)
    years, doy = divmod(day + settings.start_day - 1, year.days)
    month = bisect_right(year.starts, doy)
    return {
        "year": settings.start_year + years,
        "doy": doy + 1,
        "month": month,
        "day": doy - year.starts[month - 1] + 1,
        "n": day + 1,
    }


def date_text(settings: Settings, hours: float, *, time: bool = False) -> str:
    """The date at a calendar hour, in the campaign's format. Unknown {fields} stay as typed."""
    day, minute = divmod(_minute(hours), _MINUTES_PER_DAY)
    year = _year(settings.months)
    parts = _parts(settings, day)
    fields = {
        "year": str(parts["year"]),
        "doy": f"{parts['doy']:03}",
        "month": year.months[parts["month"] - 1].name,
        "mon": year.short_names[parts["month"] - 1],
        "mm": f"{parts['month']:02}",
        "day": str(parts["day"]),
        "dd": f"{parts['day']:02}",
        "n": str(parts["n"]),
    }
    date = FIELD.sub(lambda match: fields[match[1]], settings.date_format)
    return f"{date} {minute // 60:02}:{minute % 60:02}" if time else date


def moment_text(settings: Settings, hours: float, *, end_of_day: bool = False) -> str:
    """The date, with its time unless `parse_date` would take that for granted."""
    implied = _MINUTES_PER_DAY - 1 if end_of_day else 0
    return date_text(settings, hours, time=_minute(hours) % _MINUTES_PER_DAY != implied)


def from_today(settings: Settings, hours: float) -> str:
    """ "in 27 d", "3 h ago" or "now"."""
    gap = abs(hours - settings.now)
    if _minute(gap) == 0:
        return "now"
    # A duration's "y" is 365 days, which would mislead beside a date in a year of another length.
    in_days = gap >= HOURS_PER_YEAR - 1 and year_days(settings) * 24 != HOURS_PER_YEAR
    span = f"{round(gap / 24):,} d" if in_days else duration(gap)
    return f"in {span}" if hours > settings.now else f"{span} ago"


def understood(settings: Settings, hours: float, *, end_of_day: bool = False) -> str:
    """What a typed date was taken for: "the end of 30 Mar 3200, in 28 d"."""
    date = moment_text(settings, hours, end_of_day=end_of_day)
    if end_of_day and date == date_text(settings, hours):
        date = f"the end of {date}"
    return f"{date}, {from_today(settings, hours)}"


def parse_date(settings: Settings, text: str, *, end_of_day: bool = False) -> float:
    """The calendar hour of a typed date. Raises StarnavError if it is none, or could be several.

    It reads the campaign's own pattern first, then the built-in ones, "30 Mar" (the next such day), "today"
    and "tomorrow", each with or without a time. A day with no time means its start, or with `end_of_day` its
    end. "+27 d" and "27 days" mean exactly that long from now.
    """
    if len(text) > _LONGEST_DATE:
        raise StarnavError(f"A date has at most {_LONGEST_DATE:,} characters, and this has {len(text):,}.")
    reader = _Reader(settings, end_of_day=end_of_day)
    typed = folded(text)
    found = reader.hours(typed) or reader.hours(re.sub(r"^(by|on) ", "", typed))
    quoted = f"“{text.strip()}”"
    if not found:
        raise StarnavError(f"{quoted} {reader.complaint(typed)}")
    if any(abs(hours) > MAX_HOURS for hours in found):
        raise StarnavError(f"{quoted} is too far off: the calendar reaches {duration(MAX_HOURS)} each way.")
    if len(found) > 1:
        choices = " or ".join(_spelled_out(settings, day_of(hours)) for hours in sorted(found)[:4])
        raise StarnavError(f"{quoted} could be {choices}. Say which.")
    return found.pop()


def _spelled_out(settings: Settings, day: int) -> str:
    parts = _parts(settings, day)
    return f"{parts['day']} {months_of(settings)[parts['month'] - 1].name} {parts['year']}"


class _Reader:
    def __init__(self, settings: Settings, *, end_of_day: bool) -> None:
        self._settings = settings
        self._end_of_day = end_of_day
        self._year = _year(settings.months)
        self._today = day_of(settings.now)
        self._fault = ""  # of the first reading that had a date's shape, but named no real moment

    def hours(self, typed: str) -> set[float]:
        """Every hour that the text may mean, by the first way of reading it that gives any."""
        own = self._dated(typed, own=True)
        as_shown = {hours for hours in own if typed in self._texts(hours)}
        return as_shown or own or self._from_now(typed) or self._dated(typed, own=False)

    def complaint(self, typed: str) -> str:
        if re.fullmatch(r"\+?[0-9]+(\.[0-9]+)?", typed):
            number = typed.removeprefix("+")
            return f"could be a number of days or a day of the month. Type “{number} days”, or a date."
        if self._fault:
            return f"is not a date: {self._fault}."
        example = date_text(self._settings, self._settings.now)
        return f"is not a date. Try “{example}”, “+27 d” or “tomorrow 14:30”."

    def _texts(self, hours: float) -> list[str]:
        return [folded(date_text(self._settings, hours, time=time)) for time in (False, True)]

    def _from_now(self, typed: str) -> set[float]:
        now = self._settings.now
        if typed == "now" or (typed == "today" and not self._end_of_day):
            return {now}  # the start of today has gone by
        span = _SPAN.fullmatch(typed)
        if not span or (span["sign"] and span["ago"]):
            return set()
        units = {"y": self._year.days * 24, "w": 7 * 24, "d": 24, "h": 1, "m": 1 / 60}
        amounts = re.findall(_AMOUNT, span["amounts"])
        hours = sum(float(amount.replace(",", "")) * units[unit[0]] for amount, unit in amounts)
        return {now - hours if span["sign"] == "-" or span["ago"] else now + hours}

    def _dated(self, typed: str, *, own: bool) -> set[float]:
        found: set[float] = set()
        if timed := _TIME.fullmatch(typed):
            hour, minute = int(timed[2]), int(timed[3])
            if hour < 24 and minute < 60:
                found = {
                    _hours_at(day, hour * 60 + minute) for day in self._days(timed[1] or "today", own=own)
                }
            else:
                self._refuse("a time runs from 00:00 to 23:59")
        days = self._days(typed, own=own)
        return found | {day_end(day) if self._end_of_day else _hours_at(day, 0) for day in days}

    def _days(self, typed: str, *, own: bool) -> set[int]:
        names = self._year.folded_names
        if own:
            found = readings(self._settings.date_format, typed, names)
        elif typed in _NAMED_DAYS:
            return {self._today + _NAMED_DAYS[typed]}
        else:
            typed = folded(typed.replace(",", " "))
            found = [
                parts
                for pattern in _OTHER_FORMATS
                for parts in readings(pattern, typed, names)
                if _written_in_full(parts, pattern, typed)
            ]
        return {day for parts in found if (day := self._day(parts)) is not None}

    def _day(self, parts: Parts) -> int | None:
        """The day that has all these parts. Where several have, it is the next."""
        if fault := self._out_of_range(parts):
            self._refuse(fault)
            return None
        fitting = [
            day for day in self._candidates(parts) if parts.items() <= _parts(self._settings, day).items()
        ]
        if not fitting:
            self._refuse("no day fits all of it")
            return None
        if self._end_of_day and parts.keys() == {"year"}:
            return fitting[-1]
        return next((day for day in fitting if day >= self._today), fitting[0])

    def _candidates(self, parts: Parts) -> list[int]:
        if "n" in parts:
            return [parts["n"] - 1]
        settings, year = self._settings, self._year
        if "doy" in parts:
            offsets = [parts["doy"] - 1]
        elif "day" in parts:
            offsets = [start + parts["day"] - 1 for start in year.starts]
        elif self._end_of_day:
            offsets = [start - 1 for start in (*year.starts[1:], year.days)]
        else:
            offsets = list(year.starts)
        this_year = _parts(settings, self._today)["year"]
        years = [parts["year"]] if "year" in parts else [this_year, this_year + 1]
        firsts = [(number - settings.start_year) * year.days - settings.start_day + 1 for number in years]
        return sorted(first + offset for first in firsts for offset in offsets)

    def _out_of_range(self, parts: Parts) -> str:
        months = self._year.months
        if not 1 <= parts.get("doy", 1) <= self._year.days:
            return f"a year has {counted(self._year.days, 'day')}"
        if not 1 <= parts.get("month", 1) <= len(months):
            return f"a year has {counted(len(months), 'month')}"
        month = months[parts.get("month", 1) - 1]
        if "month" in parts and not 1 <= parts.get("day", 1) <= month.days:
            return f"{month.name} has {counted(month.days, 'day')}"
        return ""

    def _refuse(self, fault: str) -> None:
        self._fault = self._fault or fault


def _written_in_full(parts: Parts, pattern: str, typed: str) -> bool:
    """Outside the campaign's own pattern, "30.3" is not the third day of the year 30."""
    numbers = re.findall("[0-9]+", typed)
    if pattern == "{year}-{mm}-{dd}":
        return len(numbers[-1]) >= 2
    return "doy" not in parts or len(numbers[0 if pattern.startswith("{doy}") else -1]) >= 3


def _hours_at(day: int, minute: int) -> float:
    hours = day * 24 + minute / 60
    while _minute(hours) < day * _MINUTES_PER_DAY + minute and abs(hours) <= MAX_HOURS:
        hours = math.nextafter(hours, math.inf)
    return hours
