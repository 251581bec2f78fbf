"""The options' pages, made from what the campaign's rulebook declares."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import asdict, replace
from PySide6.QtWidgets import QPushButton

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Settings
from starnav.model.chart import Space
from starnav.model.units import CHOICES, Unit, in_unit, reworded
from starnav.rules import Book, book_of, house, with_book, with_house
from starnav.rules.declared import HouseNumber
from starnav.rules.house_numbers import FIELD_OPTIONS
from starnav.rules.library import books_on_offer
from starnav.ui.options import calendar_page
from starnav.ui.widgets import fields
from starnav.ui.widgets.basic import literal
from starnav.ui.widgets.fields import Entered, Field, Reader, each, number, section, tick
from starnav.ui.widgets.inputs import Among, Buttons, Choice
from starnav.ui.widgets.numbers import figure

_OWN_IN_PLAY = ""
_UNIT_TIP = "How distances are shown and typed. Nothing moves: a hex stays 3.26 light years across."


def _books(campaign: Campaign, records: Sequence[Settings]) -> tuple[dict[str, str], str]:
    settings = campaign.settings
    if not settings.own_rules:
        return books_on_offer(settings), settings.rules
    return {_OWN_IN_PLAY: book_of(settings).title} | books_on_offer(settings), _OWN_IN_PLAY


def _put_book(settings: Settings, entered: Entered) -> Settings | Change:
    return settings if entered.value == _OWN_IN_PLAY else with_book(entered.campaign, entered.value)


def _in_use(book: Book, rule: HouseNumber) -> Reader:
    return lambda campaign, records: book.in_use(campaign.settings, rule.ways)


def _way(book: Book, space: Space) -> Field:
    def put(settings: Settings, entered: Entered) -> Settings:
        before = book.campaign_ways(settings)
        ours = [key for key in book.ways if (entered.value if key == space else key in before)]
        if not ours:
            raise StarnavError("A campaign needs at least one way to travel.")
        of_other_books = [key for key in settings.spaces if key not in book.ways]
        return replace(settings, spaces=(*ours, *of_other_books))

    show = each(lambda settings: space in book.campaign_ways(settings))
    return tick(
        "spaces", literal(book.ways[space].name), Settings, show=show, put=put, noun="the ways to travel"
    )


def _option(book: Book, key: str) -> Field:
    rule = book.options[key]
    return tick(
        key if key in FIELD_OPTIONS else "house",
        literal(rule.label),
        Settings,
        show=each(lambda settings: house(settings, key)),
        put=lambda settings, entered: with_house(settings, key, entered.value),
        when=_in_use(book, rule),
        noun=f"the option “{rule.label}”",
        tip=rule.tip,
    )


def _house(book: Book, key: str, unit: Unit) -> Field:
    rule = book.house[key]
    title = f"{rule.label} ({rule.unit})" if rule.unit else rule.label
    default = figure(in_unit(rule.default, unit, rule.power) if rule.power else rule.default)
    return number(
        "house",
        reworded(title, unit) if rule.power else title,
        Settings,
        power=rule.power,
        unit=unit,
        low=rule.min,
        high=rule.max,
        whole=rule.whole,
        usual=rule.default,
        none=f"{default} (default)",
        put=lambda settings, value, campaign: with_house(settings, key, value),
        get=lambda settings: house(settings, key) if key in dict(settings.house) else None,
        when=_in_use(book, rule),
        tip=rule.tip or f"The default is {default}",
    )


def _campaign_page(book: Book) -> list[Field]:
    ways = [_way(book, key) for key, way in book.ways.items() if not way.fallback]
    rules = [_option(book, key) for key in book.options]
    if "penalty" in book.names_read:
        stacking = tick(
            "stack_hazards",
            "Hazards on one leg add up",
            Settings,
            noun="how hazards count",
            tip="Otherwise only the worst one counts",
        )
        rules.insert(0, stacking)
    about = fields.remark("rules", Settings, lambda *_: book.about)
    return [
        fields.text("name", "Name", Settings, noun="the campaign's name"),
        Field("rules", "Rulebook", Settings, Among, _books, _put_book, tip="Ships and logs are kept"),
        *([about] if book.about else []),
        Field(
            "unit",
            "Distances",
            Settings,
            partial(Choice, CHOICES),
            noun="the unit of distances",
            tip=_UNIT_TIP,
        ),
        *fields.notes(Settings),
        *(section("Ways to travel", *ways) if len(ways) > 1 else []),
        *section("Rules", *rules),
    ]


def _calendar_button() -> Buttons:
    buttons = Buttons({"Use the rulebook's calendar": ""})
    for button in buttons.widget.findChildren(QPushButton):
        button.setAutoDefault(False)  # or Enter in any box would press it
    return buttons


def _books_calendar(book: Book) -> Field:
    def with_calendar(settings: Settings) -> Settings:
        return replace(settings, **asdict(book.calendar))

    return Field(
        "date_format",
        "",
        Settings,
        _calendar_button,
        put=lambda settings, entered: with_calendar(settings),
        when=lambda campaign, records: with_calendar(campaign.settings) != campaign.settings,
        noun="the calendar",
        indented=True,
    )


def pages(book: Book, unit: Unit) -> dict[str, tuple[str, Sequence[Field]]]:
    """Each page's introduction and its fields, by its title."""
    found: dict[str, tuple[str, Sequence[Field]]] = {
        "Campaign": ("", _campaign_page(book)),
        "Calendar": (calendar_page.ABOUT, [*calendar_page.FIELDS, _books_calendar(book)]),
    }
    if book.house:
        about = "The rulebook leaves these figures to each campaign."
        found["House numbers"] = about, [_house(book, key, unit) for key in book.house]
    return found
