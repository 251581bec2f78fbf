"""Filling systems in: what they get, what it agrees with, and what a reroll keeps."""

import re
from collections import Counter
from functools import cache

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from starnav import StarnavError, load, player_view
from starnav.formats import geojson
from starnav.generate import Recipe, fill, generate, reroll
from starnav.generate import recipe as limits
from starnav.generate.systems.surroundings import NEAR_HAZARD
from starnav.generate.systems.tables import OWN_WORDS, tables
from starnav.model import Campaign, Entry, Settings, Star, links
from starnav.model.chart import BODY_NAMES
from starnav.model.editing import fog
from starnav.model.entries import entries_of, ids_under
from starnav.model.geometry import shape
from starnav.model.world_codes import fuel_tags
from starnav.rules import Rules, with_book


@cache
def sector(stars=400, **options):
    return generate(Recipe(stars=stars, seed=5, secrets=True, **options))


def at(campaign, star, category=None):
    found = (campaign.entries[key] for key in ids_under(campaign.entries, star.id))
    return [entry for entry in found if category in (None, entry.category)]


def types(campaign, star):
    return [dict(entry.facts).get("Type") for entry in at(campaign, star)]


def edited(campaign, *records, delete=()):
    return campaign.applied(campaign.edit("", records, delete))


def test_every_slot_in_the_tables_stands_for_something():
    slots = {
        slot.lower()
        for rows in tables().values()
        for row in rows
        for slot in re.findall(r"\{([^{}|]+)\}", " ".join(row.texts))
    }
    assert slots <= {*tables(), *OWN_WORDS, "word"}


@pytest.mark.parametrize("rules", ["dark-stars", "classic-jump", "spike-drive"])
def test_each_system_has_worlds_a_port_that_fits_the_fuel_and_a_hook(rules):
    campaign = sector(rules=rules)
    campaign.check_references()
    tank = Rules(campaign.settings, campaign.ship).tank
    for star in campaign.stars.values():
        (port,), (_,) = at(campaign, star, "port"), at(campaign, star, "hook")
        assert any(types(campaign, star))
        sold = (
            [source for source in tank.sources_at(star.tags) if source.price] if tank else "fuel" in star.tags
        )
        assert (dict(port.facts)["Fuel"] != "none for sale") == bool(sold)
        assert any(entry.secret and entry.gm_notes for entry in at(campaign, star, "secret")) == star.secret
        if rules == "classic-jump":
            assert dict(port.facts)["Fuel"].startswith("refined") == ("refined fuel" in star.tags)
            assert ("Gas giant" in types(campaign, star)) == ("gas giant" in star.tags)
            wet = {"Ocean world", "Ice world", "Temperate world", "Jungle world", "Dry world"}
            assert bool(wet & {*types(campaign, star)}) == ("water" in star.tags)


def test_a_hook_names_the_faction_and_a_known_hazard_near_by():
    campaign, near = sector(), 0
    known = [hazard for hazard in campaign.hazards.values() if not hazard.secret]
    for star in campaign.stars.values():
        (hook,) = at(campaign, star, "hook")
        assert star.faction in hook.notes
        names = [
            h.name for h in known if shape(h.polygons).distance(shapely.Point(star.x, star.y)) < NEAR_HAZARD
        ]
        assert not names or any(name in hook.notes for name in names)
        near += bool(names)
    assert near > 40


def test_all_text_is_whole_and_every_link_leads_somewhere_that_players_know():
    campaign = sector()
    assert b"(unknown)" not in geojson.dumps(player_view(campaign))
    for entry in campaign.entries.values():
        text = f"{entry.name} {entry.notes} {entry.gm_notes} {entry.facts}"
        assert not re.search(r"[{}~|]|\bthe the\b|\ba [aeio]", text, re.IGNORECASE), text
        for link in links.LINK.finditer(text):
            found = links.resolve(campaign.tables(), link["target"], entry.id)
            assert found, text


def test_a_sector_does_not_read_as_one_template():
    entries = sector().entries.values()
    hooks = Counter(entry.name for entry in entries if entry.category == "hook")
    assert len(hooks) > 120 and max(hooks.values()) <= 8
    for category in ("hook", "person", "port"):
        notes = [entry.notes for entry in entries if entry.category == category]
        assert len(set(notes)) > 0.75 * len(notes)
    main = [entry.notes for entry in entries if len(entry.facts) > 1 and entry.facts[0][0] == "Type"]
    assert len(set(main)) > 0.98 * len(main)


@settings(max_examples=12, deadline=None)
@given(st.integers(0, 10**6), st.randoms(use_true_random=False))
def test_no_public_text_or_field_depends_on_a_secret(seed, random):
    bare = sector(60, fill=False, hazards_per_100=15)
    features = [*bare.stars.values(), *bare.hazards.values(), *bare.territories.values()]
    secrets = [replace(each, secret=True) for each in features if each.secret or random.random() < 0.3]
    stars = [star for star in bare.stars.values() if star.id not in {each.id for each in secrets}]
    hushed = [replace(star, gm_notes="Pirates", gm_tags=("water", "starport")) for star in stars]
    private = [
        Entry(id=f"own {s.id}", of=s.id, category="port", name="Anvil", secret=True) for s in stars[::3]
    ]
    true = edited(bare, *secrets, *hushed, *private)
    without = edited(bare, delete=[each.id for each in secrets])

    def public(campaign, ids):
        filled = campaign.applied(fill(campaign, seed=seed))
        # Even of secret entries, which one click reveals.
        found = (entry for key in ids for entry in at(filled, filled.stars[key]) if entry.rolled)
        return {replace(entry, gm_notes="", rolled="") for entry in found}

    assert public(true, without.stars) == public(without, without.stars)
    # Nor does what a secret star will show depend on the other secrets.
    one = next(each for each in secrets if isinstance(each, Star))
    alone = edited(without, one)
    ours, theirs = ({e for e in public(each, [one.id]) if e.category != "secret"} for each in (true, alone))
    assert ours == theirs


def test_filling_changes_nothing_else_and_a_second_time_adds_nothing():
    filled, bare = sector(), sector(fill=False)
    assert not bare.entries and edited(filled, delete=filled.entries) == bare
    assert not fill(filled).deltas


@pytest.mark.parametrize(
    ("code", "pbg", "main", "giants", "port"),
    [
        ("A788899-C", "703", ("Temperate world", "Jungle world"), 3, "refined fuel, unrefined fuel"),
        ("C000421-9", "110", ("Asteroid belt",), 0, "unrefined fuel"),
        ("E8B4000-0", "001", ("Corrosive world",), 1, "none for sale"),
        ("X560675-2", "500", ("Desert world",), 0, None),
    ],
)
def test_a_system_agrees_with_its_uwp(code, pbg, main, giants, port):
    star = Star(
        id="a", name="Aster", x=0, y=0, facts=(("UWP", code), ("PBG", pbg)), tags=fuel_tags(code, pbg)
    )
    campaign = Campaign.of([star])
    campaign = campaign.applied(with_book(campaign, "classic-jump"))
    for seed in range(20):
        filled = campaign.applied(fill(campaign, seed=seed))
        (world,) = (entry for entry in at(filled, star) if entry.name == "Aster")
        assert dict(world.facts)["Type"] in main and "Air" not in dict(world.facts)
        assert types(filled, star).count("Gas giant") == giants
        assert [dict(each.facts)["Fuel"] for each in at(filled, star, "port")] == [port] * bool(port)
        assert bool(at(filled, star, "person")) == (code[4] != "0")


def test_any_lone_star_can_be_filled():

    for seed, body in enumerate(list(BODY_NAMES) * 12):
        star = Star(
            id="a", x=0, y=0, body=body, name=("", "[x]", "A")[seed % 3], zone=("", "red", "amber")[seed % 3]
        )
        star = replace(
            star, tags=((), ("fuel",), ("capital",), ("water",))[seed % 4], faction="<b>*" * (seed % 5 == 0)
        )
        own = [Entry(id="w", of="a", category="Planet")] * (seed % 7 == 0)
        campaign = Campaign.of([Settings(grid="free"), star, *own])
        filled = campaign.applied(fill(campaign, seed=seed))
        assert at(filled, star, "hook") and at(filled, star, "port")


@pytest.fixture
def system():
    campaign = sector(60)
    star = next(
        s for s in campaign.stars.values() if "starport" in s.tags and s.faction and s.body != "station"
    )
    return campaign, star


def test_a_reroll_replaces_only_that_star_even_after_renames(system):
    campaign, star = system
    border = next(each for each in campaign.territories.values() if each.name == star.faction)
    renamed = edited(
        campaign, *(replace(each, name=f"New {each.name}") for each in (*campaign.stars.values(), border))
    )
    assert renamed.entries != campaign.entries
    after = renamed.applied(reroll(renamed, [star.id], seed=99))
    assert renamed.entries.keys() - after.entries.keys() == {entry.id for entry in at(campaign, star)}
    assert len(at(after, star, "port")) == len(at(after, star, "hook")) == 1


@pytest.mark.parametrize("category", ["planet", "port", "person", "hook"])
@pytest.mark.parametrize(
    "edit",
    [
        {"name": "Mine"},
        {"gm_notes": "Mine"},
        {"secret": True},
        {"picture": b"x"},
        {"facts": (("Mine", "yes"),)},
    ],
)
def test_a_reroll_keeps_what_the_gm_edited_with_all_that_it_needs(system, category, edit):
    campaign, star = system
    mine = replace(at(campaign, star, category)[0], **edit)
    campaign = edited(campaign, mine)
    for seed in (1, 2):
        campaign = campaign.applied(reroll(campaign, [star.id], seed))
        campaign.check_references()
        assert campaign.entries[mine.id] == mine
        assert all(
            links.resolve(campaign.tables(), link["target"], mine.id)
            for link in links.LINK.finditer(mine.notes)
        )
        assert len(at(player_view(campaign), star, "port")) == 1


def test_a_reroll_keeps_the_gms_entries_and_what_any_note_links_to(system):
    campaign, star = system
    (person,), lesser = at(campaign, star, "person"), entries_of(campaign.entries, star.id)[1]
    own = Entry(id="own", of=lesser.id, name="Cave")
    campaign = edited(campaign, own, replace(campaign.settings, gm_notes=f"Ask [[{person.name}]]."))
    after = campaign.applied(reroll(campaign, [star.id]))
    assert {own, lesser, person} <= set(at(after, star))

    assert at(after, star, "hook") != at(campaign, star, "hook")


def test_a_large_map_is_filled_only_near_the_ship():
    campaign = generate(Recipe(stars=limits.FILLED_WHOLE + 1, seed=1))
    filled = {entry.of for entry in campaign.entries.values()} & campaign.stars.keys()
    assert limits.FILLED_NEAR_SHIP <= len(filled) < 1.2 * limits.FILLED_NEAR_SHIP
    assert campaign.ship.place.star in filled
    with pytest.raises(StarnavError, match="the limit is 20,000"):
        generate(Recipe(stars=100_000, fill=True))


def test_the_command_fills_rerolls_and_writes_elsewhere(cli, tmp_path):
    path, text = tmp_path / "a.starnav", tmp_path / "a.geojson"
    cli("generate", "--stars", 110, "--seed", 1, "--no-fill", "-o", path)
    name = next(iter(load(path).stars.values())).name
    assert f"Fill in {name}: " in cli("fill", path, name).output
    first = load(path).entries
    assert "nothing is missing" in cli("fill", path, name).output
    assert f"in place of {len(first)}" in cli("fill", path, name, "--reroll").output
    assert first.keys().isdisjoint(load(path).entries)
    (frame,) = load(path).sectors.values()
    cli("fill", path, "--subsector", frame.subsectors[0], "-o", text)
    assert 15 < sum(entry.category == "hook" for entry in load(text).entries.values()) < 45
    assert "Give -o" in cli("fill", text).output


def test_a_territory_that_is_hidden_later_is_named_nowhere():
    campaign = generate(Recipe(stars=60, seed=2))
    hidden = [replace(each, secret=True) for each in campaign.territories.values()]
    known = geojson.dumps(player_view(campaign.applied(campaign.edit("", hidden)))).decode()
    assert hidden and not [each.name for each in hidden if each.name in known]


def test_text_from_before_the_fog_names_no_unsurveyed_star_until_it_is_surveyed():
    clear = sector(60)
    kept = list(player_view(clear).stars)[::2]
    foggy = clear.applied(fog.fogged(clear, clear.stars.keys() - set(kept)))
    far = next(star for star in player_view(foggy).stars.values() if not star.surveyed)
    own = Entry(id="own", of=kept[0], notes=f"They all talk of [[{far.name}]].")
    foggy = edited(foggy, own)

    def named(campaign):
        view = player_view(campaign)
        found = (
            links.resolve(view.tables(), target, entry.id)
            for entry in view.entries.values()
            if entry.of in kept and entry.id != "own"
            for target in links.targets_in(entry)
        )
        return {each.id for each in found if isinstance(each, Star)}

    assert named(foggy) == named(clear) & set(kept) != named(clear)
    assert player_view(foggy).entries["own"] == own
    port = min(named(clear) - set(kept))
    assert named(foggy.applied(fog.lifted(foggy, [port]))) == named(foggy) | {port}
