"""The campaign's ships and their pilots."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from starnav.model import Campaign, Change, Ship
from starnav.model.chart import SPACE_NAMES, Space
from starnav.model.editing import ships
from starnav.model.lookup import find_place
from starnav.model.places import current, title
from starnav.model.secrecy.ships import future_entries, ship_today
from starnav.model.timeline import position
from starnav.model.words import duration, signed
from starnav.rules import DRIVES
from starnav.rules.figures import FIGURES
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import boxed, column, icon_button, label, row, scrolling
from starnav.ui.widgets.controls import Picker
from starnav.ui.widgets.fields import (
    Entered,
    Field,
    notes,
    number,
    section,
    space_tick,
    text,
    tick,
    with_spaces,
)
from starnav.ui.widgets.inputs import Buttons, Line, Reading
from starnav.ui.widgets.ship_stats import MOST_DAYS, STATS, ShipForm, with_chart_age

_crosses = with_spaces("void", "charged")


def _where(campaign: Campaign, found: Sequence[Ship]) -> str:
    return current(campaign, found[0].place).name if found[0].place else ""


def _rolled_ahead(campaign: Campaign, found: Sequence[Ship]) -> bool:
    return bool(future_entries(campaign, found[0]))


def _today(campaign: Campaign, found: Sequence[Ship]) -> str:
    place = position(campaign, found[0], campaign.settings.now)
    return place.name if place else ""


def _crew_matters(campaign: Campaign, found: Sequence[Ship]) -> bool:
    return not found[0].secret and (len(campaign.ships) > 1 or not found[0].crew)


def _put_place(ship: Ship, entered: Entered) -> Ship:
    typed = entered.value.strip()
    return ships.placed(entered.campaign, ship, find_place(entered.shown, typed) if typed else None)


def _put_hull(ship: Ship, hull: int, campaign: Campaign) -> Ship:
    return replace(ship, hull=hull, full_hull=max(ship.full_hull, hull))


def _put_full_hull(ship: Ship, full: int, campaign: Campaign) -> Ship:
    """An undamaged ship stays undamaged."""
    return replace(ship, full_hull=full, hull=full if ship.hull >= ship.full_hull else min(ship.hull, full))


def _fitted(space: Space) -> Field:
    def when(campaign: Campaign, found: Sequence[Ship]) -> bool:
        barred = space not in found[0].spaces
        return space in campaign.settings.spaces and (barred or _crosses(campaign, found))

    return space_tick(space, f"Can enter {SPACE_NAMES[space]}", Ship, when=when)


FIELDS = [
    text("name", "Name", Ship),
    Field(
        "place",
        "At",
        Ship,
        partial(Line, "Nowhere yet"),
        _where,
        _put_place,
        noun="place",
        tip="A star's name or hex. For empty space, @0407 on a hex map, or @x,y,z.",
    ),
    Field("place", "Today", Ship, partial(Reading, "muted"), _today, when=_rolled_ahead),
    STATS["drive"],
    STATS["range"],
    tick(
        "crew",
        "Carries the crew",
        Ship,
        noun="crew",
        put=lambda ship, entered: ships.crewed(entered.campaign, ship, crew=entered.value),
        when=_crew_matters,
        tip="The calendar follows the crew. Any other ship is rolled ahead, and drawn where it is today.",
    ),
    tick("secret", "Secret: hidden from players", Ship, noun="secrecy"),
    *section(
        "Pilot",
        text("pilot_name", "Pilot's name", Ship),
        STATS["save"],
        STATS["extra"],
        STATS["pilot"],
    ),
    *section(
        "Condition",
        number("hull", "Hull", Ship, put=_put_hull),
        number("full_hull", "Full hull", Ship, put=_put_full_hull),
        number("engine_damage", "Engine damage", Ship),
        number(
            "crew_hours",
            "Crew's time (d)",
            Ship,
            low=0,
            high=MOST_DAYS,
            get=lambda ship: round(ship.crew_hours / 24, 2),
            put=lambda ship, days, campaign: replace(ship, crew_hours=24 * days),
        ),
        tick("drive_dead", "The T-Drive is dead", Ship, noun="T-Drive"),
    ),
    *section(
        "Other spaces",
        _fitted("t-space"),
        _fitted("void"),
        _fitted("charged"),
        number(
            "size",
            "Size",
            Ship,
            when=_crosses,
            tip=f"Under {FIGURES.crossing_size:g}, it cannot cross over",
        ),
        number(
            "drive_damage",
            "Drive damage (%)",
            Ship,
            when=_crosses,
            tip=f"Of the main drives. From {FIGURES.crossing_damage}%, it cannot cross over.",
        ),
        STATS["charts_dated"],
        Field(
            "charts_dated",
            "",
            Ship,
            partial(Buttons, {"Refresh the charts": ""}),
            noun="charts",
            put=lambda ship, entered: with_chart_age(ship, 0, entered.campaign),
            when=with_spaces("charged"),
        ),
    ),
    *section(
        "Older ships",
        space_tick("fold", "Relic: crosses between stars by foldspace", Ship),
        number(
            "fold_years",
            "Years a parsec",
            Ship,
            usual=FIGURES.fold_years,
            none=f"{FIGURES.fold_years:g}, as in the rules",
            when=lambda campaign, found: "fold" in found[0].spaces or found[0].drive_dead,
        ),
        tick("archaic", "Archaic: no T-Drive and no foldspace", Ship, noun="drives"),
    ),
    *section("Notes", *notes(Ship)),
]


def _price_list() -> QLayout:
    grid = QGridLayout()
    lines = [("Drive", "A parsec", "Credits")]
    for drive in DRIVES[::-1]:
        check = f", {signed(drive.modifier)} on checks" if drive.modifier else ""
        price = "Not for sale" if drive.price is None else f"{drive.price:,}"
        lines.append((f"Type {drive.type}", duration(drive.hours) + check, price))
    for down, cells in enumerate(lines):
        for across, cell in enumerate(cells):
            grid.addWidget(label(cell, "" if down else "muted"), down, across)
    return column(label("Drive prices", "heading"), grid)


class ShipsPanel(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._session = window, window.session
        self.form = ShipForm(window.session, FIELDS)
        self.active = Picker("Active ship", {})
        self.add = icon_button("plus", "Add a ship", partial(self._do, self._new))
        self.duplicate = icon_button(
            "content-duplicate", "Duplicate this ship", partial(self._do, self._copy)
        )
        self.delete = icon_button("delete-outline", "Delete this ship", partial(self._do, ships.removed))
        top = row(self.active, self.add, self.duplicate, self.delete, margin=8)
        top.setStretch(0, 1)
        self.setLayout(column(top, scrolling(boxed(column(self.form, _price_list(), None, margin=8)))))
        self.setFocusProxy(self.active)
        self.active.activated.connect(self._choose)
        self._session.changed.connect(self._refresh)
        self._refresh()

    def _choose(self) -> None:
        key = self.active.currentData()
        self._do(lambda campaign, ship: ships.chosen(campaign, key))

    def _new(self, campaign: Campaign, beside: Ship) -> Change:
        # Beside a secret ship it is secret too, so as not to give the place away.
        place = ship_today(campaign, beside).place
        return ships.added(campaign, Ship(place=place, secret=beside.secret), "Add ship")

    def _copy(self, campaign: Campaign, ship: Ship) -> Change:
        return ships.added(campaign, ship_today(campaign, ship), "Duplicate ship")

    def _do(self, edit: Callable[[Campaign, Ship], Change]) -> None:
        self.form.finish()
        ship = self._session.shown.ship
        self._session.submit(
            lambda campaign: edit(campaign, campaign.ships[ship.id] if self._stored else ship)
        )

    @property
    def _stored(self) -> bool:
        return bool(self._session.shown.ships)

    def _refresh(self) -> None:
        shown = self._session.shown
        listed = sorted(shown.ships.values(), key=lambda ship: (ship.name, ship.id)) or [shown.ship]
        self.active.offer({ship.id: title(shown, ship) for ship in listed}, shown.ship.id)
        for control in (self.active, self.duplicate, self.delete):
            control.setEnabled(self._stored)
