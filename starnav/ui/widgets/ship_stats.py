"""The stats that a rulebook declares, as fields for every form that edits them."""

import dataclasses
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from starnav.model import Campaign, Settings, Ship
from starnav.model.units import Unit, in_unit, reworded
from starnav.model.words import duration
from starnav.rules import Book, BookError, Stats, book_of
from starnav.rules.declared import Stat, StatOption
from starnav.ui.core.session import Session
from starnav.ui.widgets.fields import Entered, Field
from starnav.ui.widgets.inputs import Choice, Number, Tick
from starnav.ui.widgets.numbers import Quantity
from starnav.ui.widgets.record_form import RecordForm

MOST_DAYS = 1_000_000_000
_LEAST_SHOWN = 0.01  # a lowest value that is only meant to rule out zero reads as this


class _StatNumber(Number):
    """It is shown a value with its limits, which can depend on the ship's other stats."""

    def show(self, value: Any) -> None:
        number, low, high = value
        self.widget.quantity = dataclasses.replace(self.widget.quantity, low=low, high=high)
        super().show(number)


def basis(settings: Settings) -> tuple[Book, Unit]:
    """What a form of a book's figures is built from. When it changes, build the form again."""
    return book_of(settings), settings.unit


def option_speed(stat: Stat, option: StatOption, unit: Unit) -> str:
    """Such as "3 d a parsec". Empty unless the book prints a time for its options."""
    for key, column in stat.columns.items():
        if column.shown_as == "hours":
            _, per, each = column.heading_in(unit).partition(" per ")
            time = duration(in_unit(option.figures.get(key, 0), unit, column.power))
            return f"{time} a {each}" if per else time
    return ""


def _inputs(stat: Stat, unit: Unit) -> tuple[Callable[[], Any], Callable[[], Any]]:
    """For a line with a caption, and for a row with none."""
    if stat.kind == "yes-no":
        return partial(Tick, stat.label), partial(Tick, stat.label)
    if stat.kind == "choice":
        names = {key: option.name for key, option in stat.options.items()}
        speeds = {key: option_speed(stat, option, unit) for key, option in stat.options.items()}
        full = {key: f"{name}: {speeds[key]}" if speeds[key] else name for key, name in names.items()}
        return partial(Choice, full), partial(Choice, names)
    optional = not stat.default and stat.kind != "age"
    quantity = Quantity(
        whole=stat.kind == "whole", none=stat.none if optional else "", power=stat.power, unit=unit
    )
    label, suffix = (text.replace("{", "(").replace("}", ")") for text in (stat.label, stat.unit))
    # "Target save" is "Save 15" where the book's own description is "save {save}".
    before, brace, _ = stat.brief.text.partition(" {")
    name = before.capitalize() if brace and label.lower().endswith(before.lower()) else label
    unlimited = f"Any {name.lower()}" if stat.none == "No limit" else f"{name}: {stat.none.lower()}"
    unlimited = reworded(unlimited, unit) if stat.power else unlimited
    brief = dataclasses.replace(
        quantity, wording=f"{name} {{}} {suffix}".strip(), none=unlimited if optional else ""
    )
    return partial(_StatNumber, quantity, resets=optional), partial(_StatNumber, brief)


def stat_field(book: Book, key: str, unit: Unit) -> Field:
    """It shows only while the campaign has a use for the stat. Find its widget by the stat's key."""
    stat = book.stats[key]

    def when(campaign: Campaign, ships: Sequence[Ship]) -> bool:
        with suppress(BookError):  # the plan reports a formula that fails for this ship
            stats = Stats(campaign.settings, ships[0])
            return stats.book is book and key in stats.shown() and show(campaign, ships) is not None
        return False

    def show(campaign: Campaign, ships: Sequence[Ship]) -> Any:
        stats = Stats(campaign.settings, ships[0])
        if stat.kind in ("choice", "yes-no"):
            return stats[key]
        low, high = stats.limits(key)
        value = round(stats[key], 1) if stat.kind == "age" else stats[key]
        return value, min(_LEAST_SHOWN, high) if 0 < low < _LEAST_SHOWN else low, high

    def put(ship: Ship, entered: Entered) -> Ship:
        return Stats(entered.campaign.settings, ship).with_value(key, entered.value)

    full, brief = _inputs(stat, unit)
    ticked = stat.kind == "yes-no"
    title = f"{stat.label} ({stat.unit})" if stat.unit else stat.label
    title = reworded(title, unit) if stat.power else title
    return Field(
        stat.field or "stats",
        "" if ticked else title,
        Ship,
        full,
        show,
        put,
        when,
        tip=stat.tip,
        section=stat.group,
        noun=f"“{stat.label}”" if ticked else "",
        stat=key,
        brief=brief,
    )


def stat_fields(book: Book, unit: Unit) -> dict[str, Field]:
    """By key, in the book's order. Each has its stat's group as its section."""
    return {key: stat_field(book, key, unit) for key in book.stats}


def _true_ships(campaign: Campaign, ids: frozenset[str]) -> list[Ship]:
    """A campaign with no ship shows the default one, and stores it at its first edit."""
    if not campaign.ships:
        from starnav.voyage.logbook import true_ship  # the first screen does without the voyage code

        return [true_ship(campaign, campaign, Ship())]
    return [campaign.ships[key] for key in ids if key in campaign.ships]


class ShipForm(RecordForm):
    """It follows the active ship. Given a function of the rulebook and the unit, it follows those too."""

    def __init__(
        self,
        session: Session,
        fields: Sequence[Field] | Callable[[Book, Unit], Sequence[Field]],
        *,
        one_row: bool = False,
    ) -> None:
        self._basis = basis(session.shown.settings)
        first = fields(*self._basis) if callable(fields) else fields
        super().__init__(session, first, _true_ships, one_row=one_row)
        self._fields_for = fields if callable(fields) else None
        session.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        shown = self._session.shown
        if self._fields_for and basis(shown.settings) != self._basis:
            self._basis = basis(shown.settings)
            self.set_fields(self._fields_for(*self._basis))
        # With every ship hidden, players are shown the default one, which is not the GM's to edit.
        self.setEnabled(bool(shown.ships) or not self._session.campaign.ships)
        self.present_records([shown.ship])
