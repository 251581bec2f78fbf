"""The stats that a navigation check reads from a ship, as fields for every form that edits them."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from starnav.model import Campaign, Ship
from starnav.model.words import duration, signed
from starnav.rules import DRIVES
from starnav.rules.figures import FIGURES
from starnav.ui.core.session import Session
from starnav.ui.widgets.fields import Field, number, tick, with_spaces
from starnav.ui.widgets.inputs import Choice, Tick
from starnav.ui.widgets.record_form import RecordForm

MOST_DAYS = 1_000_000_000
_DRIVE_TYPES = {drive.type: f"Type {drive.type}" for drive in reversed(DRIVES)}
_DRIVE_NAMES = {key: f"{name}: {duration(DRIVES[key].hours)} a parsec" for key, name in _DRIVE_TYPES.items()}


def _chart_age(campaign: Campaign, ships: Sequence[Ship]) -> float:
    dated = ships[0].charts_dated
    return 0 if dated is None else round(max(campaign.settings.now - dated, 0) / 24, 1)


def with_chart_age(ship: Ship, days: float, campaign: Campaign) -> Ship:
    return replace(ship, charts_dated=campaign.settings.now - 24 * days)


_FIELDS = [
    Field(
        "drive",
        "T-Drive",
        Ship,
        partial(Choice, _DRIVE_NAMES),
        brief=partial(Choice, _DRIVE_TYPES),
        noun="T-Drive",
    ),
    number(
        "range",
        "Range (pc)",
        Ship,
        low=0.01,
        none="No limit",
        brief="Range {} pc",
        brief_none="Any range",
        tip="Range: the longest jump",
    ),
    number("save", "Target save", Ship, brief="Save {}", tip="The pilot's target save"),
    number("extra", "Extra modifier", Ship, tip="Added to every navigation check"),
    tick(
        "pilot",
        f"Trained: {signed(FIGURES.trained_pilot)} on checks",
        Ship,
        brief=partial(Tick, "Trained"),
        noun="pilot's training",
        tip="The pilot has a piloting class, ability or skill",
    ),
    number(
        "charts_dated",
        "Chart age (d)",
        Ship,
        low=0,
        high=MOST_DAYS,
        put=with_chart_age,
        show=_chart_age,
        when=with_spaces("charged"),
        tip="Of its charts of Charged Space, which age with the calendar",
    ),
]
STATS = {field.name: field for field in _FIELDS}


def _true_ships(campaign: Campaign, ids: frozenset[str]) -> list[Ship]:
    """A campaign with no ship shows the default one, and stores it at its first edit."""
    if not campaign.ships:
        from starnav.voyage.logbook import true_ship  # the first screen does without the voyage code

        return [true_ship(campaign, campaign, Ship())]
    return [campaign.ships[key] for key in ids if key in campaign.ships]


class ShipForm(RecordForm):
    """It follows the active ship."""

    def __init__(self, session: Session, fields: Sequence[Field], *, one_row: bool = False) -> None:
        super().__init__(session, fields, _true_ships, one_row=one_row)
        session.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        shown = self._session.shown
        # With every ship hidden, players are shown the default one, which is not the GM's to edit.
        self.setEnabled(bool(shown.ships) or not self._session.campaign.ships)
        self.present_records([shown.ship])
