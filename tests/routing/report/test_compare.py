from starnav.model.words import duration
from starnav.routing import Planner
from starnav.routing.report import compare
from tests.routing.crossing import crossing, edited
from tests.routing.worlds import ALL_SPACES, trip_of


def test_each_option_says_why_it_differs():
    campaign = crossing(secrets=False)
    options = Planner(campaign).plan(trip_of(campaign, "Aster", "Brume"), options=True).options
    gap = duration(options[-1].expected_hours - options[0].expected_hours)
    assert (
        compare.why(campaign, options[-1], options)
        == f"{gap} longer than the fastest; avoids Maw; 4 legs on lanes"
    )
    assert (
        compare.why(campaign, options[0], options) == f"{gap} sooner than the safest; crosses Maw; no lanes"
    )
    assert compare.why(campaign, options[0], options[:1]) == "no route is faster or safer"


def test_a_leg_says_its_space_and_who_sees_it():
    campaign = edited(crossing(spaces=ALL_SPACES), "pike", watch_ly=10.0)
    planner, (a, b) = Planner(campaign), (stop.place for stop in trip_of(campaign, "Mid", "Brume").stops)
    assert compare.remarks(campaign, planner.leg(a, b, "charged")) == ["Charged Space", "seen from Pike"]
    assert compare.remarks(campaign, planner.leg(b, a, "void")) == [
        "Void Space",
        "seen by any strong sensor",
        "red zone",
    ]


def test_each_drive_gets_its_own_plan():
    campaign = crossing(secrets=False)
    trip = trip_of(campaign, "Aster", "Brume")
    choices = compare.compare_drives(campaign, campaign.ship, trip, "fastest")
    assert [(c.ship.drive, c.price) for c in choices[::6]] == [(6, 100), (0, None)]
    # With a relic drive the setbacks cost more than the miles, so the lanes win.
    assert choices[0].route.stops == ["Aster", "Mid", "Brume"] != choices[-1].route.stops
    assert compare.drive_table(campaign, choices, None)[-1][-1] == "−2 on every check"


def test_a_small_deadline_chance_claims_no_false_precision():
    assert [compare.rough(p) for p in (0, 0.00004, 0.012, 0.37)] == ["0%", "<1%", "1%", "37%"]


def test_reasons_give_way_from_the_last_and_then_lose_the_route_compared_with():
    assert list(compare.shorter("2 d longer than the fastest; avoids the Maw; no lanes")) == [
        "2 d longer than the fastest; avoids the Maw; no lanes",
        "2 d longer than the fastest; avoids the Maw",
        "2 d longer; avoids the Maw",
    ]
    assert set(compare.shorter("2 d sooner than the safest")) == {"2 d sooner than the safest"}
