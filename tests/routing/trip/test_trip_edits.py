from starnav.routing import Planner
from starnav.routing.trip import trip_edits
from tests.routing.crossing import crossing
from tests.routing.worlds import trip_of

CAMPAIGN = crossing(secrets=False)
NOCK = trip_of(CAMPAIGN, "Nock").stops[0].place


def names(trip):
    return [stop.place.name for stop in trip.stops]


def test_a_waypoint_goes_where_it_adds_the_least():
    trip = trip_of(CAMPAIGN, "Aster", "Pike", "Brume")
    assert names(trip_edits.with_waypoint(trip, NOCK)) == ["Aster", "Nock", "Pike", "Brume"]


def test_a_fixed_space_lapses_with_its_leg():
    trip = trip_edits.with_stop(trip_of(CAMPAIGN, "Aster", "Mid", "Brume"), 2, space="void")
    assert trip_edits.with_start(trip, NOCK).stops[2].space == "void"
    assert trip_edits.with_stop(trip, 1, place=NOCK).stops[2].space is None


def test_a_leg_of_a_round_trip_knows_which_way_it_is_bound():
    trip = trip_of(CAMPAIGN, "Aster", "Brume", round_trip=True)
    route = Planner(CAMPAIGN).plan(trip, "fastest").route
    assert [trip_edits.stop_ahead(trip, route, leg) for leg in range(4)] == [1, 1, 2, 2]


def test_what_is_left_of_a_round_trip():
    trip = trip_of(CAMPAIGN, "Aster", "Nock", "Brume", round_trip=True, by=500.0)
    route = Planner(CAMPAIGN).plan(trip, "safest").route
    rest = trip_edits.onward(trip, route.places[2], route.legs[:2])
    assert (names(rest), rest.round_trip, rest.by) == (["Oriel", "Brume", "Aster"], False, 500.0)
    assert names(trip_edits.onward(trip, route.start, route.legs)) == ["Aster"]
