import itertools
import random
from functools import partial

import pytest
from msgspec.structs import replace

from starnav import Document
from starnav.errors import StarnavError
from starnav.model import Campaign, Entry, Settings, Ship, Star, links, player_view
from starnav.model.codec import encode
from starnav.model.entries import MAX_DEPTH, entries_of, home_of
from starnav.model.link_search import broken_in, broken_links
from starnav.model.voyage import LogEntry
from tests.model.drawn import ASTER, BRUME, CINDER


def edited(campaign, *put, delete=()):
    return campaign.applied(campaign.edit("Edit", put, delete))


def leads_to(campaign, record_id):
    found = links.LINK.finditer(campaign.get(record_id).notes)
    return [
        getattr(links.resolve(campaign.tables(), link["target"], record_id), "id", None) for link in found
    ]


def test_a_link_follows_a_rename_in_one_undoable_step():
    noted = replace(ASTER, notes="See [[brume]] and [[Brume|the mist]].", gm_notes="[[Brume]]!")
    document = Document(Campaign.of([Settings(notes="[[Brume]]"), noted, BRUME]))
    document.apply(document.campaign.edit("Rename", [replace(BRUME, name="Haze")]))
    aster = document.campaign.stars["aster"]
    assert (aster.notes, aster.gm_notes) == ("See [[Haze]] and [[Haze|the mist]].", "[[Haze]]!")
    assert document.campaign.settings.notes == "[[Haze]]"
    document.undo()
    assert document.campaign.stars["aster"] == noted


@pytest.mark.parametrize("name", ["Cinder", "", "A [b] | c", "Dock #4"])
def test_a_link_survives_an_awkward_name(name):
    campaign = Campaign.of([replace(ASTER, notes="[[Cinder]] [[Brume]]"), BRUME, CINDER])
    for step in (replace(BRUME, name=name), replace(BRUME, name="Fog")):
        campaign = edited(campaign, step)
        assert leads_to(campaign, "aster") == ["cinder", "brume"]
    assert campaign.stars["aster"].notes == "[[Cinder]] [[Fog]]"


def test_a_namesake_on_the_same_page_comes_first():
    ports = [Entry(id=f"{star.id} port", of=star.id, name="Port") for star in (ASTER, BRUME)]
    campaign = Campaign.of([ASTER, replace(BRUME, notes="[[Port]]"), *ports])
    assert leads_to(campaign, "brume") == ["brume port"]
    assert [each.id for each in links.linking_to(campaign.tables(), ports[1])] == ["brume"]
    assert links.linking_to(campaign.tables(), ports[0]) == []


def test_for_players_a_link_to_a_secret_reads_like_one_to_nothing():
    notes = "[[Lair]], [[Lair|a place]], [[Lair|the lair]], [[Boss]], [[Aster]]"
    public = [
        Settings(notes=notes),
        replace(ASTER, notes=notes),
        Ship(id="ship", notes=notes),
        LogEntry(id="note", number=1, notes=notes),
    ]
    secrets = [Star(id="x", name="Lair", x=9, y=9, secret=True), Entry(id="y", of="x", name="Boss")]
    view = player_view(Campaign.of(public + secrets))
    assert view == player_view(Campaign.of(public))
    assert view.stars["aster"].notes == "(unknown), a place, (unknown), (unknown), [[Aster]]"
    assert b"lair" not in encode(list(view.records())).lower()


def test_hiding_a_star_does_not_hand_its_links_to_a_namesake():
    twin = replace(CINDER, name="Brume")
    campaign = edited(
        Campaign.of([replace(ASTER, notes="[[Brume]]"), BRUME, twin]), replace(BRUME, secret=True)
    )
    assert leads_to(campaign, "aster") == ["brume"]
    assert player_view(campaign).stars["aster"].notes == "(unknown)"


@pytest.mark.parametrize("seed", range(20))
def test_links_keep_their_meaning_and_their_secrets_through_any_edits(seed):
    dice, names = random.Random(seed), ["Ash", "Bay", "Cove", "Dun"]
    stars = [Star(id=f"s{n}", name=name, x=n, y=0) for n, name in enumerate(names)]
    entries = [Entry(id=f"e{n}", of=dice.choice(["s0", "s1", *(["e0"] * n)]), name=f"E{n}") for n in range(4)]
    records = [replace(r, notes=f"[[{dice.choice(stars + entries).name}]]") for r in stars + entries]
    campaign = Campaign.of(records)
    meant = {record.id: leads_to(campaign, record.id) for record in records}
    for _ in range(15):
        change = dice.choice([{"name": dice.choice(names)}, {"secret": dice.random() < 0.5}])
        campaign = edited(campaign, replace(campaign.get(dice.choice(records).id), **change))
        assert {key: leads_to(campaign, key) for key in meant} == meant
        view = player_view(campaign)
        assert view == player_view(Campaign.of(campaign.records()))
        for key in meant.keys() & {*view.stars, *view.entries}:
            assert leads_to(view, key) == [each for each in meant[key] if view.get(each)]


def test_entries_are_listed_by_category_and_then_by_name():
    rows = [("rumour", "A"), ("planet", "Rock 10"), ("cult", "A"), ("Planet", "Rock 2")]
    entries = [Entry(id=str(n), of="aster", category=c, name=name) for n, (c, name) in enumerate(rows)]
    assert [each.id for each in entries_of(Campaign.of([ASTER, *entries]).entries, "aster")] == list("3102")


def test_entries_in_a_circle_or_too_deep_are_refused():
    chain = [Entry(id=f"e{n}", name=f"E{n}", of=f"e{n - 1}" if n else "aster") for n in range(MAX_DEPTH)]
    document = Document(Campaign.of([ASTER, *chain, Entry(id="top", of="aster")]))
    document.campaign.check_references()
    for parent in ("e3", "top"):
        with pytest.raises(StarnavError, match="under itself, or more than 20"):
            document.apply(document.campaign.edit("Move", [replace(chain[0], of=parent)]))


def test_among_namesakes_a_link_leads_to_what_is_known_and_then_to_what_is_near():
    dice = random.Random(2)
    for _ in range(100):
        records = [Star(id=f"s{n}", name=dice.choice("AB"), x=n, y=0) for n in range(3)]
        for n in range(6):
            records.append(Entry(id=f"e{n}", of=dice.choice(records).id, name=dice.choice("AB")))
        records = [replace(each, secret=dice.random() < 0.4) for each in records]
        campaign, source = Campaign.of(records), dice.choice(records).id
        tables, home = campaign.tables(), partial(home_of, campaign.entries)
        ranks = {
            each: (links.is_hidden(tables, each), home(each.id) != home(source))
            for each in records
            if each.name == "A"
        }
        assert links.resolve(tables, "a", source) == min(ranks, key=ranks.get, default=None)


def test_the_broken_links_are_those_that_resolve_to_nothing():
    targets = [
        "Aster",
        " ASTER ",
        "Nowhere",
        "nowhere",
        "Old#a",
        "Aster#gone",
        "#a",
        "#",
        " ",
        "No#1",
        "Port",
    ]
    stars = [Star(id="a", name="Aster", x=0, y=0), Star(id="b", name="No#1", x=1, y=0)]
    entries = [
        Entry(id=f"e{n}", of="a", name="Port", notes=f"[[{one}]]", gm_notes=f"[[{other}|words]]")
        for n, (one, other) in enumerate(itertools.combinations(targets, 2))
    ]
    campaign, expected = Campaign.of([*stars, *entries]), {}
    for entry in entries:
        for target in broken_in(campaign, entry):
            expected.setdefault(target, set()).add(entry)
    assert {"Nowhere", "nowhere", "#", " "} <= expected.keys()
    assert {target: set(holders) for target, holders in broken_links(campaign).items()} == expected
