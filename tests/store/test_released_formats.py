"""A campaign in each released format opens whole. Neither the files nor their records may be made afresh."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from starnav import Document, load
from starnav.model import Settings
from starnav.model.campaign import TABLES
from starnav.store import migrations
from starnav.voyage.flight import Flight

FIXTURES = sorted(Path(__file__).parent.glob("format-*.starnav"))


def in_full(value):
    """With the defaults, which the file leaves out and so depends on."""
    if isinstance(value, msgspec.Struct):
        fields = {name: in_full(getattr(value, name)) for name in value.__struct_fields__}
        return {"class": type(value).__name__} | fields
    return [in_full(each) for each in value] if isinstance(value, tuple) else msgspec.to_builtins(value)


def holds(found, stored):
    """A later format may add fields."""
    if isinstance(stored, dict):
        return all(key in found and holds(found[key], stored[key]) for key in stored)
    if isinstance(stored, list):
        return len(found) == len(stored) and all(map(holds, found, stored))
    return found == stored


def records_of(fixture):
    records = [json.loads(line) for line in fixture.with_suffix(".jsonl").read_text("utf-8").splitlines()]
    (now,) = [record["now"] for record in records if record["class"] == "Settings"]
    for record in records:
        # Format 1 counted a deadline from departure. It is the same moment, as a date.
        if "deadline_hours" in (trip := record.get("trip", {})):
            hours = trip.pop("deadline_hours")
            trip["by"] = None if hours is None else record.get("began", now) + hours
    return records


def structs(value):
    if isinstance(value, msgspec.Struct):
        yield value
        value = msgspec.structs.astuple(value)
    if isinstance(value, tuple):
        for each in value:
            yield from structs(each)


@pytest.fixture(params=FIXTURES, ids=lambda path: path.stem)
def released(request, tmp_path):
    return Path(shutil.copy(request.param, tmp_path)), records_of(request.param)


def test_it_opens_whole_and_its_voyage_goes_on(released):
    path, stored = released
    with closing(Document.open(path)) as document:
        found = {record.id: in_full(record) for record in document.campaign.records()}
        for voyage in document.campaign.voyages.values():  # format 1 also stored what follows from the clock
            behind = 0 if voyage.over else document.campaign.settings.now - voyage.clock
            found[voyage.id]["behind"] = pytest.approx(behind)
        assert found.keys() == {record["id"] for record in stored}
        assert [record["id"] for record in stored if not holds(found[record["id"]], record)] == []
        flight = Flight(document.campaign, document.campaign.ship)
        assert flight.under_way.resolution.throws
        flight.roll("leg")
        document.apply(flight.change("Roll"))
        assert len(load(path).log) > sum(record["class"] == "LogEntry" for record in stored)


def test_it_shows_in_the_window(released, open_window, qtbot):
    window = open_window(released[0])
    for key in window.panels:
        window.show_panel(key)
    qtbot.waitUntil(lambda: window.canvas.settled)
    assert window.session.document.trouble is None


def test_the_newest_uses_every_field_and_the_model_has_gained_none_since():
    """When this fails, add a step to store/migrations.py and a fixture for it."""
    assert len(FIXTURES) == len(migrations.STEPS)
    campaign = load(FIXTURES[-1])
    assert {record.id: in_full(record) for record in campaign.records()} == {
        record["id"]: record for record in records_of(FIXTURES[-1])
    }
    values = list(structs(tuple(campaign.records())))
    assert {Settings, *TABLES} <= set(map(type, values))
    written = {(type(value), name) for value in values for name in msgspec.to_builtins(value)}
    fields = {(type(value), name) for value in values for name in value.__struct_fields__}
    assert fields - written == {(Settings, "id")}
