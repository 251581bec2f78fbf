"""Maps that format 1 imported gain the newer fuel tags, in a campaign file and in GeoJSON alike."""

import json
import sqlite3
from contextlib import closing

import pytest

from starnav import Document, load
from starnav.formats import geojson
from starnav.model import Campaign, Star

RICH = (("UWP", "A788899-C"), ("PBG", "703"))
OLD = ("fuel", "refined fuel", "gas giant")


def stored(folder, campaign, version):
    Document.create(path := folder / "old.starnav", campaign).close()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {version}")
    return path


def as_geojson(folder, campaign, version):
    document = json.loads(geojson.dumps(campaign))
    document["starnav"]["version"] = version
    (path := folder / "old.geojson").write_text(json.dumps(document))
    return path


@pytest.fixture(params=[stored, as_geojson])
def upgraded(request, tmp_path):
    def tags_after(*worlds, version=1):
        stars = [
            Star(id=f"s{i}", x=0, y=-i, facts=facts, tags=tags) for i, (facts, tags) in enumerate(worlds)
        ]
        found = load(request.param(tmp_path, Campaign.of(stars), version)).stars
        return [found[star.id].tags for star in stars]

    return tags_after


def test_the_gms_own_changes_stand(upgraded):
    assert upgraded(
        (RICH, OLD),
        (RICH, ("naïve", "fuel", "Water")),
        (RICH, ("blockaded",)),
        (RICH[:1], OLD[:2]),
        (RICH[:1], ("fuel",)),
        ((), ("fuel",)),
    ) == [
        (*OLD, "unrefined fuel", "water"),
        ("naïve", "fuel", "Water", "unrefined fuel"),
        ("blockaded",),
        (*OLD[:2], "unrefined fuel", "water"),
        ("fuel",),
        ("fuel",),
    ]


def test_a_map_that_was_never_tagged_gets_every_tag(upgraded):
    every = ("yard", "fuel", "refined fuel", "unrefined fuel", "gas giant", "water")
    assert upgraded((RICH, ("yard",)), (RICH[:1], ())) == [every, ()]


def test_it_happens_only_once(upgraded):
    assert upgraded((RICH, OLD), version=2) == [OLD]
