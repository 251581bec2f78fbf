import pytest
from msgspec.structs import replace

from starnav.model import Campaign, player_view
from starnav.routing import Planner
from starnav.routing.report.crew_routes import (
    SecretRoute,
    crew_plan,
    secret_hazards,
    secrets_used,
    true_route,
)
from tests.routing.crossing import crossing, edited
from tests.routing.worlds import World, lane, trip_of


def true_plan(campaign, prefer="safest", **constraints):
    trip = trip_of(campaign, "Aster", "Brume", **constraints)
    return replace(Planner(campaign).plan(trip, prefer, options=True), true_map=True)


def test_a_route_by_a_secret_star_is_refused_with_what_it_uses():
    campaign = crossing()
    with pytest.raises(SecretRoute, match="the star Haven, the lane Aster – Haven") as refusal:
        crew_plan(campaign, true_plan(campaign))
    assert [feature.id for feature in refusal.value.features] == ["haven", "aster-haven", "haven-brume"]


def test_a_secret_lane_counts_only_if_the_route_relies_on_it():
    secret = replace(lane("Aster", "Mid"), secret=True)
    campaign = crossing(secret, secrets=False)
    route = true_plan(campaign, "fastest").route
    assert secrets_used(campaign, route) == [secret]
    assert secrets_used(campaign, Planner(player_view(campaign)).reassess(route)) == []
    assert secrets_used(crossing(secret, lane("Mid", "Aster"), secrets=False), route) == []


def test_a_secret_ship_is_refused():
    campaign = edited(crossing(secrets=False), "ship", secret=True)
    with pytest.raises(SecretRoute, match="the ship Wren"):
        crew_plan(campaign, true_plan(campaign))


def test_the_gms_constraints_and_options_do_not_survive():
    campaign = edited(crossing(), "ship", gm_notes="bugged")
    plan = true_plan(campaign, avoid=("haven", "Maw"), lanes_only=True, max_mishap=0.9, by=900.0)
    clean = crossing(secrets=False)
    expected = Planner(clean).plan(trip_of(clean, "Aster", "Brume", by=900.0), "safest", options=True)
    assert plan.route.mishap > expected.route.mishap
    assert crew_plan(campaign, plan) == expected


def test_the_crews_own_options_stay_as_they_were_on_screen():
    campaign = crossing()
    plan = Planner(player_view(campaign)).plan(
        trip_of(campaign, "Aster", "Brume", avoid=("red",)), options=True
    )
    copy = crew_plan(campaign, plan)
    assert (copy.options, copy.trip.avoid) == (plan.options, ())
    true = true_route(campaign, plan)
    assert true.stops == plan.route.stops
    assert true.mishap > plan.route.mishap
    assert [hazard.name for hazard in secret_hazards(campaign, true)] == ["Undertow"]


@pytest.mark.parametrize("seed", range(12))
def test_the_crews_plan_is_that_of_a_map_that_never_had_the_secrets(seed):
    world = World(seed, mixed=True)
    clean, trip = world.campaign, world.trip()
    ship = replace(world.ship(), range=None, spaces=("t-space", "void", "charged"))
    secrets = [replace(world.hazard(), impassable=False, effect=""), world.star(), lane("s1", "s2")]
    secrets = [replace(record, id=f"x{n}", secret=True) for n, record in enumerate(secrets)]
    clean = Campaign.of(r for r in clean.records() if not getattr(r, "impassable", False))
    campaign = Campaign.of([*clean.records(), *secrets])
    plan = replace(Planner(campaign, ship).plan(trip, options=True), true_map=True)
    for route in plan.options:
        if not secrets_used(campaign, route):
            same = replace(plan, route=Planner(clean, ship).reassess(route), options=())
            assert crew_plan(campaign, replace(plan, route=route)) == crew_plan(clean, same)
        else:
            with pytest.raises(SecretRoute):
                crew_plan(campaign, replace(plan, route=route))
