"""The lines of the Ships panel: what every ship has, and the stats that the rulebook declares."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from starnav.model import Campaign, Change, Ship
from starnav.model.chart import Space
from starnav.model.editing import ships
from starnav.model.editing.features import named
from starnav.model.lookup import find_place
from starnav.model.places import current
from starnav.model.secrecy.ships import future_entries
from starnav.model.timeline import position
from starnav.model.units import Unit
from starnav.rules import Book, Stats, book_of
from starnav.rules.traits import capital, has_engine_damage, money
from starnav.ui.widgets.fields import Entered, Field, action, notes, number, section, space_tick, text, tick
from starnav.ui.widgets.inputs import Line, Reading
from starnav.ui.widgets.ship_stats import MOST_DAYS, stat_fields
from starnav.voyage import purse
from starnav.voyage.discoveries import on_placing

_CONDITION = "Condition"


def _where(campaign: Campaign, found: Sequence[Ship]) -> str:
    return current(campaign, found[0].place).name if found[0].place else ""


def _rolled_ahead(campaign: Campaign, found: Sequence[Ship]) -> bool:
    return bool(future_entries(campaign, found[0]))


def _today(campaign: Campaign, found: Sequence[Ship]) -> str:
    place = position(campaign, found[0], campaign.settings.now)
    return place.name if place else ""


def _has_purse(campaign: Campaign, found: Sequence[Ship]) -> bool:
    return purse.balance(campaign, found[0]) is not None


def _purse(campaign: Campaign, found: Sequence[Ship]) -> str:
    return money(book_of(campaign.settings), purse.balance(campaign, found[0]) or 0)


def _crew_matters(campaign: Campaign, found: Sequence[Ship]) -> bool:
    return not found[0].secret and (len(campaign.ships) > 1 or not found[0].crew)


def _put_place(ship: Ship, entered: Entered) -> Ship | Change:
    campaign, typed = entered.campaign, entered.value.strip()
    ship = ships.placed(campaign, ship, find_place(entered.shown, typed) if typed else None)
    found = on_placing(campaign, ship)
    return campaign.edit(f"Move {named(campaign, [ship])}", [ship, *found]) if found else ship


def _put_full_hull(ship: Ship, full: int, campaign: Campaign) -> Ship:
    """An undamaged ship stays undamaged."""
    return replace(ship, full_hull=full, hull=full if ship.hull >= ship.full_hull else min(ship.hull, full))


_IDENTITY = [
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
    Field(
        "stats",
        "Purse",
        Ship,
        partial(Reading, "muted"),
        _purse,
        when=_has_purse,
        tip="The sum of its log. Voyage > Income or spending adds to it.",
    ),
]
_ROLE = [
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
]
_CREWS_TIME = number(
    "crew_hours",
    "Crew's time (d)",
    Ship,
    low=0,
    high=MOST_DAYS,
    get=lambda ship: round(ship.crew_hours / 24, 2),
    put=lambda ship, days, campaign: replace(ship, crew_hours=24 * days),
)


def _fitted(book: Book, space: Space) -> Field:
    """It shows where the campaign has a choice of ways, or the ship lacks the only one."""
    way = book.ways[space]
    if way.fallback:
        return space_tick(space, f"Can always use {way.name}", Ship, tip="Otherwise it only limps on by it")

    def when(campaign: Campaign, found: Sequence[Ship]) -> bool:
        ways = book.campaign_ways(campaign.settings)
        return space in ways and (ways != (book.main_way,) or space not in book.ship_ways(found[0]))

    return space_tick(space, f"Can enter {way.name}", Ship, when=when)


def _refreshing(key: str, age: Field) -> Field:
    def put(ship: Ship, entered: Entered) -> Ship:
        return Stats(entered.campaign.settings, ship).with_value(key, 0)

    return action(age.name, "Bring it up to date", Ship, put=put, when=age.when, noun=age.subject)


def _way_group(book: Book, space: Space) -> str:
    """With the stats that go with the book's other ways, or with its way of last resort."""
    if space == book.fallback_way:
        read = book.ways[space].hours.names
        stats = (stat for key, stat in book.stats.items() if key in read)
    else:
        stats = (stat for stat in book.stats.values() if stat.ways)
    return next((stat.group for stat in stats if stat.group), "Ways to travel")


def ship_fields(book: Book, unit: Unit) -> list[Field]:
    groups: dict[str, list[Field]] = defaultdict(list)
    for key, field in stat_fields(book, unit).items():
        stat = book.stats[key]
        groups[stat.group].append(field)
        if stat.field == "hull":
            groups[stat.group].append(number("full_hull", "Full hull", Ship, put=_put_full_hull))
        if stat.kind == "age":
            groups[stat.group].append(_refreshing(key, field))
    if has_engine_damage(book):
        groups[_CONDITION].append(number("engine_damage", "Engine damage", Ship))
    groups[_CONDITION].append(_CREWS_TIME)
    for space in reversed(book.ways):
        groups[_way_group(book, space)].insert(0, _fitted(book, space))
    if any(getattr(step, "who", "") == "pilot" for step in book.steps.values()):
        pilot = capital(book.words.pilot)
        group = next((name for name in (pilot, capital(book.words.crew)) if name in groups), "")
        groups[group].insert(0, text("pilot_name", f"{pilot}'s name", Ship))
    ungrouped = groups.pop("", [])
    grouped = (field for name, fields in groups.items() for field in section(name, *fields))
    return [*_IDENTITY, *ungrouped, *_ROLE, *grouped, *section("Notes", *notes(Ship))]
