"""What holds for a whole campaign: its name, its rules, its calendar and its House numbers."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtWidgets import QTabWidget

from starnav.errors import StarnavError
from starnav.model import Campaign, Settings
from starnav.model.chart import SPACE_NAMES, Space
from starnav.rules import HOUSE
from starnav.ui.options import calendar_page
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets import fields
from starnav.ui.widgets.basic import Dialog, boxed, column, label, scrolling
from starnav.ui.widgets.fields import Entered, Field, number, section, tick
from starnav.ui.widgets.numbers import figure
from starnav.ui.widgets.record_form import RecordForm


def _space(space: Space) -> Field:
    field = fields.space_tick(space, SPACE_NAMES[space], Settings)

    def put(settings: Settings, entered: Entered) -> Settings:
        if (result := field.applied(settings, entered)).spaces:
            return result
        raise StarnavError("A campaign needs at least one space to travel through.")

    return field._replace(put=put)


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
    "Calendar": (calendar_page.ABOUT, calendar_page.FIELDS),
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
