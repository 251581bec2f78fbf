import json

import pytest
from msgspec.structs import replace

from starnav.document import load
from starnav.model import Route, Star, Stop, Trip
from starnav.routing import Planner
from starnav.routing.report.deadlines import standing
from starnav.routing.trip import ship_trips
from starnav.rules.dice import Roller
from starnav.voyage.flight import Flight
from tests.voyage.maps import LEG, ON_TIME, SETBACK, legs_of, line_map, region


def put(campaign, *records):
    return campaign.applied(campaign.edit("", records))


def trip_by(campaign, by):
    legs = legs_of(campaign)
    return Trip(stops=(Stop(place=legs[0].start), Stop(place=legs[-1].end)), by=by)


def sailing(campaign, by):
    flight = Flight(campaign, campaign.ship)
    flight.set_out(legs_of(campaign), trip=trip_by(campaign, by))
    return flight


def test_the_chance_is_from_where_the_ship_is_and_dawdling_costs():
    flight = sailing(line_map(), 2 * LEG + 24)
    flight.roll("leg", Roller(typed=ON_TIME))
    last = legs_of(flight.campaign, "bc")
    odds = Planner(flight.campaign).forecast(Route(start=last[0].start, legs=tuple(last)))
    before = standing(flight.campaign, flight.ship)
    assert before.chance == odds.deadline_chance(LEG + 24)
    assert before.text.endswith("to reach Cinder by 14 Jan 3200 00:00")
    flight.note("Shore leave", 48)
    after = standing(flight.campaign, flight.ship)
    assert after.by == before.by and after.chance == odds.deadline_chance(LEG - 24) < before.chance


@pytest.mark.parametrize(("spare", "words"), [(48, "2 d early"), (0, "just in time"), (-5, "5 h late")])
def test_arrival_says_early_or_late_however_long_the_ship_then_stays(spare, words):
    flight = sailing(line_map(), 2 * LEG + spare)
    flight.roll("end", Roller(typed=ON_TIME * 2))
    flight.note("Shore leave", 480)
    found = standing(flight.campaign, flight.ship)
    assert (found.margin, found.chance) == (spare, None) and words in found.text


def test_the_rest_of_an_interrupted_leg_takes_no_new_check():
    for spare, chance in ((0, 1), (-1, 0)):
        campaign = line_map()
        legs = legs_of(campaign, "ab")
        trip = Trip(stops=(Stop(place=legs[0].start), Stop(place=legs[0].end)), by=LEG + 5 + spare)
        flight = Flight(campaign, campaign.ship)
        flight.set_out(legs, trip=trip)
        flight.roll("leg", Roller(typed=SETBACK))
        assert flight.voyage.halted and standing(flight.campaign, flight.ship).chance == chance


def test_the_players_get_their_own_odds_and_no_secret():
    plain, secret = (sailing(line_map(*extra), 400).campaign for extra in ([], [region(1, 3, secret=True)]))
    assert standing(secret, secret.ship) == standing(plain, plain.ship)
    gms = standing(secret, secret.ship, gm=True)
    assert gms.true_chance < gms.chance and "true odds" in gms.text
    hidden = put(plain, replace(plain.stars["c"], secret=True))
    assert "Cinder" not in standing(hidden, hidden.ship).text
    rival = put(plain, replace(plain.ship, crew=False))
    assert standing(rival, rival.ship) is None and standing(rival, rival.ship, gm=True)


def test_the_players_odds_are_not_for_a_route_that_was_chosen_on_the_true_map():
    campaign = line_map(Star(id="far", name="Far", x=1, y=1.9))
    chances = []
    for via in ([], ["far"]):
        route = Planner(campaign).route("a", "c", via=via)
        own = ship_trips.ShipTrip(trip_by(campaign, 400), route, true_map=True)
        chosen = put(campaign, ship_trips.keeping(campaign, campaign.ship, own))
        chances.append([standing(chosen, chosen.ship, gm=gm).chance for gm in (False, True)])
    assert chances[0][0] == chances[1][0] and chances[0][1] > chances[1][1]


def test_a_trip_set_in_port_counts_until_the_ship_sets_out():
    campaign = line_map()
    assert standing(campaign, campaign.ship) is None
    campaign = put(
        campaign, ship_trips.keeping(campaign, campaign.ship, ship_trips.ShipTrip(trip_by(campaign, 400)))
    )
    assert standing(campaign, campaign.ship).by == 400
    assert standing(sailing(campaign, 500).campaign, campaign.ship).by == 500


def test_a_released_geojson_files_deadline_becomes_a_date(tmp_path):
    head = {"version": 1, "now": 100, "routes": [{"id": "r", "name": "Run", "trip": {"deadline_hours": 24}}]}
    path = tmp_path / "old.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "starnav": head, "features": []}))
    assert load(path).routes["r"].trip.by == 124
