"""A campaign's options and House numbers."""

import math

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Settings
from starnav.model.chart import HazardKind
from starnav.rules.declared import HouseNumber
from starnav.rules.faults import unknown
from starnav.rules.library import book_of

FIELD_OPTIONS = ("gm_d20", "hard_gm")  # options that `Settings` has a field for


def _number(settings: Settings, key: str) -> HouseNumber:
    book = book_of(settings)
    if not (number := book.options.get(key) or book.house.get(key)):
        known = [*book.options, *book.house]
        raise StarnavError(f"{unknown(key, f'an option or a House number of {book.title}', known)}.")
    return number


def _in_field(key: str, number: HouseNumber) -> bool:
    return key in FIELD_OPTIONS and isinstance(number.default, bool)


def house(settings: Settings, key: str) -> float:
    """A House number, or an option as a bool. A file can hold any figure, so it is brought within limits."""
    number = _number(settings, key)
    if _in_field(key, number):
        return getattr(settings, key)
    value = dict(settings.house).get(key, number.default)
    if isinstance(number.default, bool):
        return bool(value)
    value = number.default if math.isnan(value) else min(max(value, number.min), number.max)
    return round(value) if number.whole else value


def with_house(settings: Settings, key: str, value: float | None) -> Settings:
    """Set a House number or an option. None puts back the book's default."""
    number = _number(settings, key)
    value = number.default if value is None else value
    if not number.min <= value <= number.max:
        raise StarnavError(f"{number.label} must be from {number.min:,.15g} to {number.max:,.15g}.")
    if _in_field(key, number):
        return replace(settings, **{key: bool(value)})
    others = [(name, old) for name, old in settings.house if name != key]
    ours = [] if value == number.default else [(key, float(value))]
    return replace(settings, house=tuple(sorted(others + ours)))


def campaign_values(settings: Settings) -> dict[str, float]:
    """Every option and House number, as formulas read them. It is shared, so leave it as it is."""
    book = book_of(settings)
    key = "house", settings.house, *(getattr(settings, name) for name in FIELD_OPTIONS)
    names = *book.options, *book.house
    return book.remembered(key, lambda: {name: float(house(settings, name)) for name in names})


def hazard_penalty(settings: Settings, preset: HazardKind) -> int:
    """The penalty that a new region of this kind starts with."""
    presets = book_of(settings).hazards
    return getattr(presets, preset, presets.cluster).whole(campaign_values(settings), -10, 0)


def watch_ly(settings: Settings) -> float:
    """The sight that a new watch post starts with."""
    return book_of(settings).extras.watch_ly.within(campaign_values(settings), 1e-6, 1e12)
