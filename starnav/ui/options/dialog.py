"""What holds for a whole campaign: its name, its rules, its calendar and its House numbers."""

import re
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QTabWidget

from starnav.errors import StarnavError
from starnav.model import Campaign, Settings
from starnav.model.calendar import date_text
from starnav.model.chart import SPACE_NAMES, Space
from starnav.rules import HOUSE
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets import fields
from starnav.ui.widgets.basic import Dialog, boxed, column, label, scrolling
from starnav.ui.widgets.fields import Entered, Field, each, number, section, tick
from starnav.ui.widgets.inputs import Choice, Line, Reading
from starnav.ui.widgets.numbers import figure
from starnav.ui.widgets.record_form import RecordForm

MAX_YEAR = 1_000_000_000
DATE_FORMATS = (
    "{day} {mon} {year}",
    "{month} {day}, {year}",
    "{year}-{mm}-{dd}",
    "{doy}-{year}",
    "{year}.{doy}",
    "Day {n}",
)
_EXAMPLES = {pattern: date_text(Settings(date_format=pattern), 44 * 24) for pattern in DATE_FORMATS}
_TODAY = "{year}-{doy}"


def _space(space: Space) -> Field:
    field = fields.space_tick(space, SPACE_NAMES[space], Settings)

    def put(settings: Settings, entered: Entered) -> Settings:
        if (result := field.applied(settings, entered)).spaces:
            return result
        raise StarnavError("A campaign needs at least one space to travel through.")

    return field._replace(put=put)


def _today(settings: Settings) -> str:
    return date_text(settings, settings.now)


def _put_today(settings: Settings, entered: Entered) -> Settings:
    match = re.fullmatch(r"\s*(-?\d{1,10})[-\s]+(\d{1,3})(?:\s+(\d\d?):(\d\d))?\s*", entered.value)
    year, day, hour, minute = map(int, match.groups("0")) if match else (0, 0, 0, 0)
    if not (1 <= day <= 365 and hour < 24 and minute < 60 and abs(year) <= MAX_YEAR):
        raise StarnavError(
            f"Give the year, the day from 1 to 365, and a time if you like, as in “3200-045 14:30”, "
            f"not “{entered.value}”."
        )
    days = (year - settings.start_year) * 365 + day - settings.start_day
    return replace(settings, now=days * 24 + hour + minute / 60)


def _house(key: str) -> Field:
    rule = HOUSE[key]

    def put(settings: Settings, value: float | None, campaign: Campaign) -> Settings:
        others = [(name, old) for name, old in settings.house if name != key]
        ours = [] if value is None or value == rule.default else [(key, float(value))]
        return replace(settings, house=tuple(sorted(others + ours)))

    return number(
        "house",
        f"{rule.label} ({rule.unit})" if rule.unit else rule.label,
        Settings,
        low=rule.min,
        high=rule.max,
        whole=rule.whole,
        usual=rule.default,
        none=f"{figure(rule.default)} (default)",
        put=put,
        get=lambda settings: dict(settings.house).get(key),
        when=fields.with_spaces(*rule.spaces),
        tip=f"The default is {figure(rule.default)}",
    )


_t_space = fields.with_spaces("t-space")

# Each page: its introduction and its fields.
PAGES: dict[str, tuple[str, Sequence[Field]]] = {
    "Campaign": (
        "",
        [
            fields.text("name", "Name", Settings, noun="the campaign's name"),
            *fields.notes(Settings),
            *section(
                "Spaces that ships travel through", _space("t-space"), _space("void"), _space("charged")
            ),
            *section(
                "Rules",
                tick(
                    "stack_hazards",
                    "Hazards on one leg add up",
                    Settings,
                    noun="how hazards count",
                    tip="Otherwise only the worst one counts",
                ),
                tick(
                    "gm_d20",
                    "The GM rolls a d20 on a lane",
                    Settings,
                    noun="the GM's d20",
                    when=_t_space,
                    tip="On 17 to 20 the pilot makes the usual check. Without it, a lane needs no roll.",
                ),
                tick(
                    "hard_gm",
                    "Hard GM: a further 12 in a meltdown loses the ship",
                    Settings,
                    noun="hard GM",
                    when=_t_space,
                    tip="Otherwise it is a roll on the unique table",
                ),
            ),
        ],
    ),
    "Calendar": (
        "A year has 365 days. Moving the start moves every date in the log with it.",
        [
            number("start_year", "Start year", Settings, low=-MAX_YEAR, high=MAX_YEAR),
            number("start_day", "Start day (1 to 365)", Settings, low=1, high=365),
            Field(
                "now",
                "Today (year-day time)",
                Settings,
                Line,
                each(
                    lambda settings: date_text(replace(settings, date_format=_TODAY), settings.now, time=True)
                ),
                _put_today,
                noun="today's date",
            ),
            Field(
                "date_format", "Date style", Settings, partial(Choice, _EXAMPLES, lambda pattern: "Your own")
            ),
            Field(
                "date_format",
                "Date pattern",
                Settings,
                Line,
                live=True,
                tip="{year}, {month}, {mon}, {mm}, {day}, {dd}, {doy} (day of the year), {n} (days so far)",
            ),
            Field("now", "Today reads", Settings, Reading, each(_today)),
        ],
    ),
    "House numbers": (
        "These figures are starnav's own: the published rules do not give them.",
        [_house(key) for key in HOUSE],
    ),
}


class OptionsDialog(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Campaign options", 520, 540)
        self._session = window.session
        self.tabs = QTabWidget()
        self.forms: dict[str, RecordForm] = {}
        for name, (about, page) in PAGES.items():
            self.forms[name] = form = RecordForm(
                window.session, page, lambda campaign, ids: [campaign.settings]
            )
            intro = [label(about, "muted", wrap=True)] if about else []
            self.tabs.addTab(scrolling(boxed(column(*intro, form, None, margin=12))), name)
        self.setLayout(
            column(self.tabs, label("Each change is saved at once, and can be undone.", "muted"), margin=8)
        )
        self.addActions([window.commands[key] for key in ("undo", "redo") if key in window.commands])
        self._session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for form in self.forms.values():
            form.present_records([self._session.shown.settings])
