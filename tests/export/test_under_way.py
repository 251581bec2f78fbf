"""Itineraries and the calendar: legs already flown, changes to come, and detours round secrets."""

import json

import pytest
from msgspec.structs import replace

from starnav.export import write_itinerary
from starnav.model import player_view
from starnav.routing import Planner
from starnav.routing.report.crew_routes import SecretRoute
from starnav.routing.trip import ship_trips
from starnav.rules.dice import Roller
from starnav.store.database import write_campaign
from starnav.voyage.flight import Flight
from tests.routing.crossing import crossing, edited
from tests.routing.worlds import trip_of
from tests.voyage.maps import ON_TIME, line_map, region


@pytest.fixture
def written(tmp_path):
    def write(campaign, plan, suffix="json", **options):
        write_itinerary(path := tmp_path / f"trip.{suffix}", campaign, plan, **options)
        text = path.read_text("utf-8")
        return json.loads(text) if suffix == "json" else text

    return write


def planned(campaign, *stops, **fields):
    return ship_trips.situated(campaign, Planner(campaign).plan(trip_of(campaign, *stops, **fields)))


def after_a_leg(campaign, plan):
    flight = Flight(campaign, campaign.ship)
    flight.set_out(plan.route.legs, trip=plan.trip)
    flight.roll("leg", Roller(typed=ON_TIME))
    return flight.campaign


@pytest.mark.parametrize("gm", [False, True])
def test_the_flown_legs_and_the_departure_outlast_planning_again(written, gm):
    campaign = after_a_leg(line_map(), planned(line_map(), "Aster", "Cinder", round_trip=True))
    campaign = after_a_leg(campaign, planned(campaign, "Brume", "Cinder", "Aster"))
    plan = planned(campaign, "Cinder", "Aster", by=600.0)
    document = written(campaign, plan, gm=gm)
    assert [(leg["to"], leg["arrives"]) for leg in document["flown"]] == [
        ("Brume", "7 Jan 3200"),
        ("Cinder", "13 Jan 3200"),
    ]
    assert (document["departure"], document["legs"][0]["departs"]) == ("1 Jan 3200", "13 Jan 3200")
    assert document["deadline_chance"] == Planner(campaign).forecast(plan.route).deadline_chance(600 - 288)
    for suffix in ("md", "csv", "txt", "html"):
        assert "flown" in written(campaign, plan, suffix, gm=gm).lower()


def test_a_plan_uses_the_map_as_of_its_departure_and_only_the_gm_hears_of_changes(written):
    campaign = line_map(region(2.5, 3.5, begins=48.0, ends=24_000.0))
    penalties = [
        Planner(campaign, departs=hour).route("Brume", "Cinder").legs[0].penalty for hour in (0, 48, 24_000)
    ]
    assert penalties == [0, -5, 0]
    plan = planned(campaign, "Aster", "Cinder")
    assert written(campaign, plan, gm=True)["changes"] == ["The Maw, on leg 2, appears on 3 Jan 3200."]
    assert written(campaign, plan, "md") == written(line_map(), plan, "md")


@pytest.mark.parametrize(("fields", "avoid"), [({"impassable": True}, ()), ({}, ("Maw",))])
@pytest.mark.parametrize("true_map", [False, True])
def test_a_detour_round_a_secret_hazard_is_not_for_players(written, fields, avoid, true_map):
    campaign = edited(crossing(secrets=False), "maw", secret=True, **fields)
    if not avoid:
        # By the lanes, the way round is one that the crew might choose for its safety.
        campaign = campaign.applied(campaign.edit("", delete=list(campaign.lanes)))
    trip = trip_of(campaign, "Aster", "Brume", avoid=avoid)
    plan = replace(Planner(campaign).plan(trip, "fastest"), true_map=true_map)
    with pytest.raises(
        SecretRoute, match="goes round what the crew does not know: the hazard Maw"
    ) as refusal:
        written(campaign, plan)
    assert [feature.id for feature in refusal.value.features] == ["maw"]
    assert written(edited(campaign, "maw", secret=False), plan)["stops"] == plan.route.stops
    crews = Planner(player_view(campaign)).plan(replace(trip, avoid=()), options=True)
    for option in crews.options:
        assert written(campaign, replace(crews, route=option))["stops"] == option.stops


def test_the_command_line_takes_a_date_and_knows_the_ships_own(cli, tmp_path):
    campaign = after_a_leg(line_map(), planned(line_map(), "Aster", "Cinder", by=300.0))
    write_campaign(path := tmp_path / "c.starnav", campaign)

    def chance(*options):
        return json.loads(cli("route", path, "Brume", "Cinder", "--json", *options).stdout)["deadline_chance"]

    assert chance() == chance("--deadline", 6.5) == chance("--by", "13 Jan 12:00")
    assert chance("--by", "13 Jan") > chance("--by", "12 Jan 23:00")
    assert "Flown since 1 Jan 3200: Aster → Brume" in cli("route", path, "Brume", "Cinder").stdout
