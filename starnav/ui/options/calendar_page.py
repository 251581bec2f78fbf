"""The options' Calendar page: the months, the start, today, and how dates read."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Settings
from starnav.model.calendar import DATE_FORMATS, USUAL_MONTHS, date_text, months_of, year_days
from starnav.model.date_patterns import folded
from starnav.model.settings import Month
from starnav.ui.widgets.dates import date
from starnav.ui.widgets.fields import Entered, Field, each, number, section
from starnav.ui.widgets.inputs import Among, Box, Line, Reading
from starnav.voyage.advance import advanced

MAX_YEAR = 1_000_000_000
MAX_YEAR_DAYS = 100_000
MAX_MONTHS = 1000
LONGEST_NAME = 60
ABOUT = "Changing the start or the months renames every date. The time between them stays the same."

_MONTH_LINE = re.compile(r"(?P<name>.*[^\s:,])[\s:,]+(?P<days>[0-9]{1,9})(?: days?)?")


def read_months(text: str) -> tuple[Month, ...]:
    """From lines such as "Thaw: 40"."""
    months: dict[str, Month] = {}
    for count, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        match = _MONTH_LINE.fullmatch(" ".join(line.split())) if len(line) < 2 * LONGEST_NAME else None
        if not match or len(match["name"]) > LONGEST_NAME or not int(match["days"]):
            raise StarnavError(
                f"Line {count} of the months needs a name of up to {LONGEST_NAME} letters and its days, "
                f"as in “Thaw: 40”, not “{line.strip()[:LONGEST_NAME]}”."
            )
        if folded(match["name"]) in months:
            raise StarnavError(f"Line {count} of the months repeats the name “{match['name']}”.")
        months[folded(match["name"])] = Month(name=match["name"], days=int(match["days"]))
    if len(months) > MAX_MONTHS or sum(month.days for month in months.values()) > MAX_YEAR_DAYS:
        raise StarnavError(f"A year has at most {MAX_MONTHS:,} months and {MAX_YEAR_DAYS:,} days.")
    return tuple(months.values())


class _MonthsBox(Box):
    """A list that is refused stays in the box, so that one slip does not cost all of it."""

    def __init__(self) -> None:
        super().__init__("One a line, as in\nThaw: 40", lines=12)
        self._refused = False

    def show(self, value: Any) -> None:
        if not self._refused:
            super().show(value)
        self._refused = False

    def value(self) -> str:
        text = super().value()
        self._refused = True
        read_months(text)
        self._refused = False
        return text


def _with_months(settings: Settings, months: tuple[Month, ...]) -> Settings:
    settings = replace(settings, months=() if months == USUAL_MONTHS else months)
    return replace(settings, start_day=min(settings.start_day, year_days(settings)))


def _months_text(settings: Settings) -> str:
    return "\n".join(f"{month.name}: {month.days}" for month in months_of(settings))


def _put_months(settings: Settings, entered: Entered) -> Settings:
    return _with_months(settings, read_months(entered.value))


def _put_year_days(settings: Settings, days: int, campaign: Campaign) -> Settings:
    """The last month that still fits takes up the difference."""
    months = list(months_of(settings))
    before_last = year_days(settings) - months[-1].days
    while before_last >= days:
        months.pop()
        before_last -= months[-1].days
    return _with_months(settings, (*months[:-1], replace(months[-1], days=days - before_last)))


def _put_start_day(settings: Settings, day: int, campaign: Campaign) -> Settings:
    if day > year_days(settings):
        raise StarnavError(f"Start day takes a whole number from 1 to {year_days(settings):,}, not “{day}”.")
    return replace(settings, start_day=day)


def _styles(campaign: Campaign, records: Sequence[Settings]) -> tuple[dict[str, str], str]:
    """Each is shown by an example in the campaign's own months."""
    own = campaign.settings.date_format
    sample = Settings(months=campaign.settings.months)
    styles = {pattern: date_text(replace(sample, date_format=pattern), 44 * 24) for pattern in DATE_FORMATS}
    return styles | {own: styles.get(own, "Your own")}, own


def _put_today(settings: Settings, hour: float, campaign: Campaign) -> Change:
    return advanced(campaign, hour - settings.now)


FIELDS = [
    date("now", "Today", Settings, put=_put_today, noun="today's date"),
    number("start_year", "Start year", Settings, low=-MAX_YEAR, high=MAX_YEAR),
    number("start_day", "Start day (of the year)", Settings, low=1, high=MAX_YEAR_DAYS, put=_put_start_day),
    Field("date_format", "Date style", Settings, Among, _styles),
    Field(
        "date_format",
        "Date pattern",
        Settings,
        Line,
        live=True,
        tip="{year}, {month}, {mon}, {mm}, {day}, {dd}, {doy} (day of the year), {n} (days so far)",
    ),
    Field("now", "Today reads", Settings, Reading, each(lambda settings: date_text(settings, settings.now))),
    *section(
        "The year",
        Field(
            "months",
            "Months (name: days)",
            Settings,
            _MonthsBox,
            each(_months_text),
            _put_months,
            tip="One a line. Empty the box to go back to the usual twelve.",
        ),
        number(
            "months",
            "Days in a year",
            Settings,
            low=1,
            high=MAX_YEAR_DAYS,
            whole=True,
            get=year_days,
            put=_put_year_days,
            tip="The months add up to it. The last one takes up any difference.",
        ),
    ),
]
