"""Kinds of record that starnav has never heard of, which say nothing but what their fields refer to."""

from contextlib import closing
from dataclasses import dataclass, field
from typing import Annotated

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from sqlite_utils import Database

from starnav import Document, load
from starnav.errors import StarnavError
from starnav.model import Campaign, Hazard, Lane, Record, Settings, Ship, Star, Territory, codec, secrecy
from starnav.model.base import Id, Public, Value
from starnav.model.campaign import TABLES
from starnav.model.chart import Feature
from starnav.model.editing import copies, features, listing
from starnav.model.rebase import Conflict, rebased
from starnav.model.references import HangsOn, PointsTo, marks
from starnav.model.secrecy import player_view
from starnav.model.table import Table
from starnav.model.voyage import Voyage
from starnav.store import database

SQUARE = ((((0, 0), (1, 0), (1, 1), (0, 0)),),)


class Note(Feature, frozen=True, kw_only=True):
    on: Public[Annotated[Id, HangsOn("Star", "Region", "Lane", "Note")]]


class Omen(Feature, frozen=True, kw_only=True):
    about: Public[Annotated[Id, PointsTo("Star", "Note", "Voyage")] | None] = None
    at: Public[Annotated[Id | None, HangsOn("Star")]] = None


@dataclass(frozen=True, repr=False)
class Extended(Campaign):
    notes: Table[Note] = field(default_factory=Table)
    omens: Table[Omen] = field(default_factory=Table)


@pytest.fixture
def campaign(monkeypatch):
    monkeypatch.setitem(TABLES, Note, "notes")
    monkeypatch.setitem(TABLES, Omen, "omens")
    monkeypatch.setattr(secrecy, "SHOWN", (*secrecy.SHOWN, Note, Omen))
    monkeypatch.setattr(database, "Campaign", Extended)
    monkeypatch.setattr(codec, "_decoder", msgspec.json.Decoder(list[codec.AnyRecord | Note | Omen]))
    return Extended.of(
        [
            Settings(grid="free"),
            Star(id="a", name="Aster", x=0, y=0),
            Star(id="b", name="Brume", x=1, y=0),
            Lane(id="ab", a="a", b="b"),
            Territory(id="realm", polygons=SQUARE),
            Note(id="port", name="Port", on="world"),
            Note(id="world", on="a"),
            Note(id="toll", name="Toll", on="ab"),
            Note(id="law", name="Law", on="realm"),
            Omen(id="comet", about="port"),
            Omen(id="feast", at="a", about="b"),
        ]
    )


def ids(campaign):
    return {record.id for record in campaign.records()} - {Settings().id}


def edited(campaign, put=(), delete=()):
    return rebased(campaign.edit("Edit", put, delete), campaign)[1]


def test_deleting_takes_all_that_hangs_below_and_undo_brings_it_back(campaign):
    change = campaign.edit("Delete", delete=["a"])
    after = campaign.applied(change)
    assert ids(after) == {"b", "realm", "law", "comet"}
    assert after.omens["comet"].about is None
    assert after.applied(change.reversed()) == campaign


def test_what_is_moved_off_a_record_as_that_is_deleted_stays(campaign):
    after = edited(campaign, [replace(campaign.notes["world"], on="b")], ["a"])
    assert {"world", "port"} <= ids(after)


def test_a_region_keeps_its_notes_when_it_changes_kind(campaign):
    assert "law" in edited(campaign, [Hazard(id="realm", polygons=SQUARE)]).notes


def test_hiding_hides_all_that_hangs_below(campaign):
    assert ids(player_view(campaign)) == ids(campaign)
    view = player_view(edited(campaign, [replace(campaign.stars["a"], secret=True)]))
    assert ids(view) == {"b", "realm", "law", "comet"}
    assert view.omens["comet"].about is None


def test_a_kind_that_players_never_see_counts_as_a_secret(campaign):
    campaign = edited(campaign, [Voyage(id="trip"), Omen(id="comet", about="trip")])
    assert player_view(campaign).omens["comet"].about is None


def test_a_copy_brings_what_hangs_on_it_and_refers_to_itself(campaign):
    held = copies.copied(campaign, ["port"])
    assert {record.id for record in held} == {"a", "world", "port", "feast"}
    assert {"a", "b", "ab", "toll"} <= {record.id for record in copies.copied(campaign, ["toll"])}
    for target, about in ((campaign, "b"), (Extended(), None)):
        change, after = rebased(copies.pasted(target, held, (5, 5)), target)
        star, world, feast, port = sorted(
            (delta.after for delta in change.deltas),
            key=lambda each: (not isinstance(each, Star), each.name, type(each).__name__),
        )
        assert (port.on, world.on, feast.at, feast.about) == (world.id, star.id, star.id, about)
        assert len(ids(after)) == len(ids(target)) + 4


def test_a_stale_edit_leaves_nothing_hanging_on_nothing(campaign):
    add = campaign.edit("Add", [Note(id="inn", on="port")])
    delete = campaign.edit("Delete", delete=["a"])
    with pytest.raises(Conflict, match="“Port” has been edited elsewhere"):
        rebased(delete, campaign.applied(add))
    with pytest.raises(StarnavError, match="Note 'inn' leads to 'port', which is not a star or region"):
        rebased(add, campaign.applied(delete))


def test_the_file_is_checked_on_load_and_has_a_view_of_the_new_kind(campaign, tmp_path):
    path = tmp_path / "map.starnav"
    Document.create(path, campaign).close()
    assert load(path) == campaign
    with closing(Database(path)) as db:
        assert db.execute("SELECT name, secret FROM notes WHERE \"on\" = 'ab'").fetchall() == [("Toll", 0)]
        db.table("records").delete("world")
    with pytest.raises(StarnavError, match="Note 'port' leads to 'world'"):
        load(path)


def test_the_listing_follows_what_a_record_is_called_after(campaign, monkeypatch):
    monkeypatch.setitem(features.NOUNS, Note, ("note", "notes"))
    monkeypatch.setitem(listing._RANKS, Note, "9")
    rows = listing.Listing(campaign, listing.NAME)
    change = campaign.edit("Rename", [replace(campaign.stars["a"], name="Zenith")])
    after = campaign.applied(change)
    rows.follow(after, change)
    assert rows.rows == listing.Listing(after, listing.NAME).rows
    assert listing.cell(after, after.notes["world"], listing.NAME) == "Zenith"
    assert listing.position(after, after.notes["toll"]).x == 0.5


KEYS = st.sampled_from(["a", "b", "ab", "realm", "law", "port", "world", "toll"])
STEPS = st.lists(st.tuples(st.sampled_from(["flip", "move", "delete"]), KEYS, KEYS), max_size=12)


@settings(derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(steps=STEPS)
def test_the_patched_view_equals_a_walk_up_from_each_note(campaign, steps):
    def hidden(key, passed=()):
        record = campaign.get(key)
        above = [getattr(record, name) for name in ("on", "a", "b") if hasattr(record, name)]
        return record.secret or any(hidden(up, (*passed, key)) for up in above if up not in passed)

    for verb, key, other in steps:
        if not (record := campaign.get(key)):
            continue
        if verb == "flip":
            campaign = edited(campaign, [replace(record, secret=not record.secret)])
        elif verb == "delete":
            campaign = edited(campaign, delete=[key])
        elif isinstance(record, Note) and campaign.get(other):
            campaign = edited(campaign, [replace(record, on=other)])  # even into a circle
        campaign.check_references()
        view = player_view(campaign)
        assert set(view.notes) == {key for key in campaign.notes if not hidden(key)}
        assert view == player_view(Extended.of(campaign.records()))


def test_a_deleted_ship_takes_its_voyage_and_is_no_longer_active():
    campaign = Campaign.of([Settings(active_ship="s"), Ship(id="s"), Voyage(id="v", ship="s")])
    assert edited(campaign, delete=["s"]) == Campaign()


def test_a_stored_voyage_whose_ship_has_gone_still_opens(tmp_path):
    Document.create(tmp_path / "map.starnav", Campaign.of([Voyage(id="v", ship="gone")])).close()
    assert "v" in load(tmp_path / "map.starnav").voyages


def test_no_mark_is_put_where_it_would_do_nothing():
    def below(base):
        return [each for kind in base.__subclasses__() for each in (kind, *below(kind))]

    names = {kind.__name__ for kind in below(Record)}
    for kind in below(Value):
        if kind.__module__.startswith("starnav.model"):
            assert issubclass(kind, Record) or not marks(kind)
            assert all(names.issuperset(mark.targets) for mark in marks(kind).values())

    class Many(Record, frozen=True, kw_only=True):
        stars: tuple[Annotated[Id, HangsOn("Star")], ...]

    with pytest.raises(TypeError, match="one id"):
        marks(Many)
