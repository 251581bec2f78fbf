"""A route that only a secret explains has no players' copy."""

import pytest
from msgspec.structs import replace

from starnav.model import Hazard, Lane, Territory, player_view
from starnav.routing import NoRoute, Planner
from starnav.routing.report.ballot import table_ballot
from starnav.routing.report.crew_routes import SecretRoute, crew_plan
from starnav.routing.report.detours import refuse_if_swayed, swaying
from starnav.rules import with_book, with_stat
from tests.export.charts import adding, square
from tests.routing.voyages import rank, sums_of
from tests.routing.worlds import FUELLED, BookWorld, drawn, star, trip_of


def by_book(book, campaign, **stats):
    campaign = campaign.applied(with_book(campaign, book))
    ship = campaign.ship
    for name, value in stats.items():
        ship = with_stat(campaign.settings, ship, name, str(value))
    return adding(campaign, ship)


def fork(*records, book="plain", **stats):
    """From Aster to Brume by Near, or a little further by Far."""
    stars = star("Aster", 0), star("Near", 2), star("Far", 2, 1), star("Brume", 4)
    return by_book(book, drawn(*stars, *records), **(stats or {"range": 3, "days_per_parsec": 1}))


def planned(chart, prefer, departs=None, **limits):
    plan = Planner(chart, departs=departs).plan(
        trip_of(chart, "Aster", "Brume", **limits), prefer, options=True
    )
    return replace(plan, true_map=True)


WALL = Hazard(id="it", name="Wall", impassable=True, polygons=square(1, 0, 0.2))
ROAD = Lane(id="it", a="aster", b="near")


@pytest.mark.parametrize(
    ("record", "prefer", "limits"),
    [
        (replace(ROAD, toll=50.0, secret=True), "cheapest", {}),
        (replace(ROAD, toll=50.0, begins=10.0), "cheapest", {}),
        (replace(WALL, secret=True), "fewest-jumps", {}),
        (replace(WALL, begins=10.0), "fastest", {}),
        (Territory(id="it", name="Hush", secret=True, polygons=WALL.polygons), "fastest", {"avoid": ("it",)}),
    ],
)
def test_a_detour_is_refused_whatever_it_goes_round(record, prefer, limits):
    campaign = fork(record)
    plan = planned(campaign, prefer, departs=20.0, **limits)
    assert plan.route.stops == ["Aster", "Far", "Brume"]
    with pytest.raises(SecretRoute) as refusal:
        refuse_if_swayed(campaign, plan)
    assert refusal.value.features == [record]
    assert bool(refusal.value.revealable) == record.secret
    crews = planned(player_view(campaign), prefer)
    assert swaying(campaign, replace(crews, departs=20.0)) == []


def test_a_route_through_a_wall_that_will_be_gone_is_refused():
    campaign = fork(replace(WALL, ends=10.0))
    with pytest.raises(SecretRoute, match="that the hazard Wall will be gone"):
        refuse_if_swayed(campaign, planned(campaign, "fastest", departs=20.0))


def test_a_gate_that_is_yet_to_open_is_a_secret():
    campaign = fork(Lane(id="it", name="Arch", a="aster", b="brume", hours=1.0, begins=10.0))
    with pytest.raises(SecretRoute, match="that the gate Arch will appear"):
        crew_plan(campaign, planned(campaign, "fastest", departs=20.0))


def test_a_detour_round_a_gate_that_will_have_closed_is_refused():
    gate = Lane(id="it", a="aster", b="brume", hours=1.0, ends=10.0)
    campaign = fork(gate)
    assert swaying(campaign, planned(campaign, "fastest", departs=20.0)) == [gate]


@pytest.mark.parametrize(("x", "sources"), [(1, ["refined", "gas_giant"]), (3, ["gas_giant", "refined"])])
def test_fuel_that_is_chosen_for_a_secret_hazard_is_refused(x, sources):
    pumps = ("refined fuel", "gas giant")
    stars = [star(name, 2 * n, tags=pumps) for n, name in enumerate(("Aster", "Mid", "Brume"))]
    storm = Hazard(id="it", penalty=-3, secret=True, polygons=square(x, 0, 0.2))
    campaign = by_book("classic-jump", drawn(*stars, storm), fuel=0)
    plan = planned(campaign, "cheapest", max_mishap=0.2)
    assert [leg.refuel.source for leg in plan.route.legs] == sources
    assert swaying(campaign, plan) == [storm]
    assert table_ballot(campaign, plan) == table_ballot(player_view(campaign), plan)
    crews = planned(player_view(campaign), "cheapest", max_mishap=0.2)
    for route in crews.options + crews.others:
        assert swaying(campaign, replace(plan, route=route)) == []


def is_refused(campaign, plan):
    try:
        crew_plan(campaign, plan, options=False)
        refuse_if_swayed(campaign, plan)
    except SecretRoute:
        return True
    return False


def routes_on(chart, ship, trip):
    try:
        plan = Planner(chart, ship, departs=20.0).plan(trip, options=True)
    except NoRoute:
        return []
    return [replace(plan, route=route) for route in plan.options + plan.others]


@pytest.mark.parametrize("book", [*FUELLED, "dark-stars", "plain", "by-tag"])
@pytest.mark.parametrize("seed", [*range(8), 28, 81, 98, 257])
def test_a_route_is_handed_out_only_if_the_crew_could_have_found_it(book, seed):
    world = BookWorld(seed, book)
    ship = world.ship()
    trip = world.trip(unseen=world.random() < 0.2, max_mishap=world.choice([None, None, 0.5]))
    hidings = [{}, {}, {"secret": True}, {"begins": 10.0}, {"ends": 10.0}]
    dated = [*world.campaign.lanes.values(), *world.campaign.hazards.values()]
    hidden = [replace(feature, **world.choice(hidings)) for feature in dated]
    for each in world.sample(list(world.campaign.stars.values()), 3):
        hidden.append(replace(each, tags=each.tags[1:], gm_tags=each.tags[:1], watch_secret=True))
    campaign = adding(world.campaign, ship, *hidden)
    view = player_view(campaign)
    crews = routes_on(view, ship, trip)
    assert not any(is_refused(campaign, plan) for plan in crews)
    for plan in routes_on(campaign, ship, trip):
        if crews and not is_refused(campaign, replace(plan, true_map=True)):
            seen = rank(sums_of(Planner(view, ship).reassess(plan.route)), "fastest")
            assert seen in [rank(sums_of(each.route), "fastest") for each in crews]
