"""The samples make the claims that their notes and the manual make for them."""

from functools import cache

import pytest
from msgspec.structs import replace

from starnav import Planner, load, player_view
from starnav.formats import geojson
from starnav.model import links
from starnav.model.entries import ids_under
from starnav.model.places import distance
from starnav.paths import MAPS
from starnav.render import DARK
from starnav.routing.forecast import Forecast
from starnav.routing.report.saved import outdated

# A star that marks each of the fastest, balanced and safest routes.
LANDMARKS = {
    "lantern-reach": ("Cinder", "Gannet", "High Lantern"),
    "ashen-marches": ("Urn", "Barefoot", "Ledger"),
    "veil-cluster": ("Lace", "Undercroft", "Garret"),
    "watchers-gap": ("Snuffed", "Argus", "Snuffed"),
}
every_sample = pytest.mark.parametrize("name", LANDMARKS)


@cache
def sample(name):
    campaign = load(MAPS / f"{name}.geojson")
    (saved,) = campaign.routes.values()
    return campaign, saved


def cards(name, **constraints):
    campaign, saved = sample(name)
    found = Planner(player_view(campaign)).cards(replace(saved.trip, **constraints))
    return [found[prefer] for prefer in ("fastest", "balanced", "safest")]


@every_sample
def test_its_notes_suit_a_campaign_in_light_years_too(name):
    assert "parsec" not in (MAPS / f"{name}.geojson").read_text(encoding="utf-8")


@every_sample
def test_it_is_whole_and_ready_to_play(name):
    campaign, saved = sample(name)
    assert geojson.dumps(campaign) == (MAPS / f"{name}.geojson").read_bytes()
    assert campaign.settings.notes and campaign.settings.gm_notes and campaign.territories and campaign.labels
    assert campaign.ship.name and campaign.ship.place == saved.trip.stops[0].place
    assert saved.route and not outdated(campaign, saved)
    assert len({star.name for star in campaign.stars.values()}) == len(campaign.stars)
    assert len(player_view(campaign).stars) < len(campaign.stars)
    for lane in campaign.lanes.values():
        assert distance(campaign, campaign.stars[lane.a], campaign.stars[lane.b]) <= campaign.ship.range


@every_sample
def test_the_players_notes_name_no_secret(name):
    campaign, _ = sample(name)
    public = geojson.dumps(player_view(campaign)).decode()
    hidden = [f.name for f in (*campaign.stars.values(), *campaign.hazards.values()) if f.secret]
    assert hidden and not [secret for secret in hidden if secret in public]


@every_sample
def test_the_three_routes_are_worth_an_argument(name):
    fastest, balanced, safest = routes = cards(name)
    assert all(star in route.stops for star, route in zip(LANDMARKS[name], routes, strict=True))
    assert fastest.expected_hours * 1.1 < balanced.expected_hours < safest.expected_hours / 1.1
    assert fastest.mishap - 0.2 > balanced.mishap > safest.mishap


@pytest.mark.parametrize("name", list(LANDMARKS)[:3])
def test_the_deadline_rules_out_the_safe_road_and_a_secret_spoils_the_middle_one(name):
    campaign, saved = sample(name)
    routes = cards(name)
    fastest, balanced, safest = (
        Forecast(campaign.settings, campaign.ship, route).deadline_chance(saved.trip.by) for route in routes
    )
    assert safest < 0.4 and min(fastest, balanced) > 0.5
    assert Planner(campaign).reassess(routes[1]).mishap > routes[1].mishap + 0.05


def test_in_watchers_gap_the_quick_way_is_seen_and_the_hidden_way_is_dangerous():
    campaign, saved = sample("watchers-gap")
    assert all(any(leg.exposed for leg in route.legs) for route in cards("watchers-gap"))
    for hidden in cards("watchers-gap", unseen=True):
        assert not any(leg.exposed for leg in hidden.legs)
        assert hidden.mishap > 0.5 and hidden.expected_hours > 5 * saved.route.expected_hours
        seen_by = {key for leg in Planner(campaign).reassess(hidden).legs for key in leg.seen_by}
        assert [campaign.stars[key].name for key in seen_by] == ["Mole"]


@every_sample
def test_every_system_is_filled_in_and_its_links_lead_somewhere(name):
    campaign, _ = sample(name)
    for star in campaign.stars.values():
        entries = [campaign.entries[key] for key in ids_under(campaign.entries, star.id)]
        assert len(entries) > 1 and any(entry.category == "hook" for entry in entries)
        assert any(dict(entry.facts).get("Fuel") == "for sale" for entry in entries) == ("fuel" in star.tags)
    tables = campaign.tables()
    assert all(links.resolve(tables, target) for target in links.by_target(campaign.entries).ids)
    assert b"(unknown)" not in geojson.dumps(player_view(campaign))


@every_sample
def test_its_territories_take_the_colours_that_keep_clear_of_hazards(name):
    assert {territory.color for territory in sample(name)[0].territories.values()} <= {"", *DARK.factions[:4]}
