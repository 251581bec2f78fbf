"""Every field of every record either counts towards a plan, or is shown not to change one."""

import pytest
from msgspec import inspect
from msgspec.structs import replace

from starnav import Planner, Trip, load
from starnav.model import CalendarEvent, Campaign, EncounterTable, Entry, Settings, Ship, Stop
from starnav.model.campaign import TABLES
from starnav.model.lookup import find_place
from starnav.paths import MAPS
from starnav.routing.trip.dependencies import (
    UNREAD_FIELDS,
    UNREAD_KINDS,
    fields_read,
    moves_routes,
    ship_terms,
)
from starnav.rules import built_in
from tests.conftest import ROOT

RELEASED = load(ROOT / "tests" / "store" / "format-1.starnav")
EVERY_KIND = Campaign.of(
    [
        *RELEASED.records(),
        CalendarEvent(id="event"),
        EncounterTable(id="table"),
        Entry(id="entry", of=next(iter(RELEASED.stars))),
    ]
)
FIELDS = [(kind, name) for kind in (Settings, *TABLES) for name in kind.__struct_fields__ if name != "id"]
READ = [(kind, name) for kind, name in FIELDS if kind not in UNREAD_KINDS and name in fields_read(kind)]


def examples(hint):
    """Values of a type: at least two different ones."""
    match hint:
        case inspect.Metadata():
            return examples(hint.type)
        case inspect.UnionType():
            return [value for each in hint.types for value in examples(each)]
        case inspect.NoneType():
            return [None]
        case inspect.BoolType():
            return [True, False]
        case inspect.LiteralType():
            return list(hint.values)
        case inspect.IntType() | inspect.FloatType():
            return [-1, -2] if hint.le == 0 else [1, 2]
        case inspect.StrType():
            return ["#123456", "#654321"]
        case inspect.BytesType():
            return [b"1", b"2"]
        case inspect.VarTupleType():
            return [(value,) for value in examples(hint.item_type)]
        case inspect.TupleType():
            return list(zip(*map(examples, hint.item_types), strict=False))
        case inspect.StructType():
            columns = {field.name: examples(field.type) for field in hint.fields}
            return [hint.cls(**{name: values[end] for name, values in columns.items()}) for end in (0, -1)]
    raise AssertionError(f"Add examples of {hint}")


def altered(record, name):
    [field] = [field for field in inspect.type_info(type(record)).fields if field.name == name]
    return replace(record, **{name: next(v for v in examples(field.type) if v != getattr(record, name))})


def noticed(campaign, before, after, true_map=True):
    if isinstance(before, Settings):
        return ship_terms(before, Ship()) != ship_terms(after, Ship())
    if isinstance(before, Ship):
        return ship_terms(campaign.settings, before) != ship_terms(campaign.settings, after)
    return moves_routes(campaign.edit("", [after]), true_map=true_map)


def ids(value):
    return getattr(value, "__name__", value)


@pytest.mark.parametrize(("kind", "name"), FIELDS, ids=ids)
def test_an_edit_replans_unless_its_field_is_listed_as_unread(kind, name):
    record = next(record for record in EVERY_KIND.records() if type(record) is kind)
    assert noticed(EVERY_KIND, record, altered(record, name)) == ((kind, name) in READ)


@pytest.mark.parametrize("sample", ["lantern-reach", "watchers-gap"])
def test_no_unread_field_or_kind_changes_a_plan(sample):
    campaign = load(MAPS / f"{sample}.geojson")
    campaign = campaign.applied(campaign.edit("", [replace(campaign.ship, charts_dated=None)]))
    names = sorted(star.name for star in campaign.stars.values())
    trip = Trip(stops=tuple(Stop(place=find_place(campaign, name)) for name in (names[0], names[-1])))

    def options(records):
        return Planner(Campaign.of(records), None).plan(trip, options=True).options

    records = [r for r in campaign.records() if not isinstance(r, Ship) or r == campaign.ship]
    expected = options(records)
    assert options([r for r in records if not isinstance(r, UNREAD_KINDS)]) == expected
    for kind, unread in UNREAD_FIELDS.items():
        for name in unread:
            edited = [altered(r, name) if isinstance(r, kind) else r for r in records]
            assert options(edited) == expected, (kind, name)


def test_the_date_counts_only_for_a_ship_whose_charts_age():
    today, later = Settings(), Settings(now=500)
    assert ship_terms(today, Ship()) == ship_terms(later, Ship())
    assert ship_terms(today, Ship(charts_dated=0)) != ship_terms(later, Ship(charts_dated=0))


def test_the_hull_counts_under_a_book_that_may_read_it():
    own = Settings(
        own_rules=built_in("dark-stars").text.replace('"extra"\n"{drive}', '"hull / 60"\n"{drive}')
    )
    assert ship_terms(own, Ship(hull=60)) != ship_terms(own, Ship(hull=0))


def test_an_edit_to_a_secret_replans_only_the_true_map():
    secret = next(star for star in EVERY_KIND.stars.values() if star.secret)
    assert noticed(EVERY_KIND, secret, altered(secret, "x"))
    assert not noticed(EVERY_KIND, secret, altered(secret, "x"), true_map=False)
    assert noticed(EVERY_KIND, secret, altered(secret, "secret"), true_map=False)
