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
from starnav.rules import with_book
from tests.routing.crossing import crossing, edited
from tests.routing.worlds import World, drawn, lane, star, trip_of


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


def by_classic_jump(campaign):
    return campaign.applied(with_book(campaign, "classic-jump"))


def test_fuel_from_a_gms_tag_is_refused_and_public_fuel_is_not():
    def chart(**tags):
        return by_classic_jump(drawn(star("Aster", 0), star("Mid", 2, **tags), star("Brume", 4)))

    hidden = chart(tags=("gas giant",), gm_tags=("refined fuel",))
    with pytest.raises(SecretRoute, match="fuel that the crew does not know of, at Mid"):
        crew_plan(hidden, true_plan(hidden))
    copy = crew_plan(hidden, true_plan(hidden, "cheapest"))
    routes = (copy.route, *copy.options)
    assert {leg.refuel.source for route in routes for leg in route.legs if leg.refuel} == {"gas_giant"}


@pytest.mark.parametrize(
    ("known", "secret"),
    [({}, {"hours": 1.0}), ({"hours": 1.0, "one_way": True}, {"hours": 1.0}), ({"one_way": True}, {})],
)
def test_a_known_lane_of_another_kind_or_direction_does_not_cover_a_secret_one(known, secret):
    hidden = replace(lane("Aster", "Mid"), secret=True, **secret)
    campaign = crossing(hidden, replace(lane("Mid", "Aster"), **known), secrets=False)
    assert secrets_used(campaign, true_plan(campaign, "fastest").route) == [hidden]


def test_the_crews_copy_has_the_toll_that_the_crew_knows():
    cheap = replace(lane("Aster", "Brume"), secret=True, hours=1.0, toll=7.0)
    dear = replace(lane("Brume", "Aster"), hours=5.0, toll=900.0)
    campaign = crossing(cheap, dear, secrets=False)
    plan = true_plan(campaign, "fastest")
    known = crew_plan(campaign, plan).route
    assert [(route.cost, route.expected_hours) for route in (plan.route, known)] == [(7, 1), (900, 5)]
