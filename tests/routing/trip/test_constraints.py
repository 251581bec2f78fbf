import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from starnav.errors import Cancelled, StarnavError
from starnav.formats import read_map
from starnav.generate import Recipe, generate
from starnav.model import Campaign, Place, Ship, Stop, Territory, Trip
from starnav.routing import NoRoute, Planner, can_avoid, fix_space
from starnav.routing.trip import trip_edits
from tests.routing.worlds import ALL_SPACES, World, box, drawn, lane, star, trip_of

# Aster to Brume is two jumps by Cinder, or three by Dross and Ember.
STARS = (
    star("Aster", 0),
    star("Brume", 6),
    star("Cinder", 3, zone="red", faction="Void Lords", tags=("pirates",)),
    star("Dross", 2, 2, tags=("fuel",)),
    star("Ember", 4, 2, tags=("Fuel",)),
)
SHIP = Ship(range=3)
ROUND = ["Aster", "Dross", "Ember", "Brume"]


def refusal(campaign, ship=SHIP, **constraints):
    with pytest.raises(NoRoute) as error:
        Planner(campaign, ship).route("Aster", "Brume", **constraints)
    return str(error.value).removeprefix("No route from Aster to Brume: ")


def test_regina_to_mora(shared, tmp_path):
    path = tmp_path / "marches.tab"
    path.write_bytes((shared / "traveller" / "M1105" / "Spinward Marches.tab").read_bytes())
    campaign = read_map([path]).campaign
    dark_stars = campaign.applied(campaign.edit("Rules", [replace(campaign.settings, rules="dark-stars")]))
    route = Planner(dark_stars, Ship(range=2)).route("Regina", "Mora", "safest")
    assert (len(route.legs), route.distance) == (11, 21)


@pytest.mark.parametrize(
    "name", ["CINDER", "cinder", "red", "void lords", "Pirates", "The Maw", "the maw", "Realm"]
)
def test_avoid(name):
    regions = box("The Maw", 1, -1, 2, 0.5, penalty=0), box("Realm", 4, -1, 5, 0.5, kind=Territory)
    planner = Planner(drawn(*STARS, *regions[name == "Realm" :]), SHIP)
    assert planner.route("Aster", "Brume").stops == ["Aster", "Cinder", "Brume"]
    assert planner.route("Aster", "Brume", avoid=name).stops == ROUND


def test_an_unknown_name_gets_near_matches():
    planner = Planner(campaign := drawn(*STARS), SHIP)
    with pytest.raises(StarnavError, match=r"Cannot avoid “Void Lrods”.* Did you mean Void Lords\?"):
        planner.route("Aster", "Brume", avoid=["Void Lrods"])
    with pytest.raises(StarnavError, match=r"No star has the tag “pirate”. Did you mean pirates\?"):
        planner.route("Aster", "Brume", stop_tag="pirate")
    assert [can_avoid(campaign, text) for text in ("amber", "Ember", "", "0101")] == [
        True,
        True,
        False,
        False,
    ]


def test_the_trips_own_stops_are_exempt_from_zones_and_tags():
    planner = Planner(drawn(*STARS), SHIP)
    assert planner.route("Aster", "Cinder", avoid=["red"], stop_tag="fuel").stops == ["Aster", "Cinder"]
    assert planner.route("Aster", "Brume", stop_tag="FUEL").stops == ROUND


def test_a_point_in_empty_space_makes_a_dog_leg():
    planner = Planner(drawn(*STARS[:2], box("Wall", 2, -1, 4, 1, impassable=True)))
    assert planner.route("Aster", "Brume", via=["@3,2"]).stops == ["Aster", "Deep space (3, 2)", "Brume"]
    assert Planner(drawn()).route(Place(x=0), Place(x=3, y=4)).distance == 5


def test_layovers_count_where_the_trip_goes_on():
    campaign = drawn(*STARS)
    trip = trip_of(campaign, "Aster", "Dross", "Brume", round_trip=True)
    stops = tuple(
        replace(stop, layover_hours=hours) for stop, hours in zip(trip.stops, (0, 20, 300), strict=True)
    )
    route = Planner(campaign, SHIP).plan(replace(trip, stops=stops)).route
    assert {leg.end.name: leg.layover_hours for leg in route.legs if leg.layover_hours} == {
        "Dross": 20,
        "Brume": 300,
    }
    assert Planner(campaign, SHIP).reassess(route) == route


@pytest.mark.parametrize(
    ("names", "waiting"),
    [(("Aster", "Brume"), 0), (("Aster", "Aster", "Brume"), 1)],
    ids=["start", "waypoint"],
)
def test_a_layover_before_the_first_leg_is_refused(names, waiting):
    campaign = drawn(*STARS)
    trip = trip_edits.with_stop(trip_of(campaign, *names), waiting, layover_hours=48)
    with pytest.raises(StarnavError, match="cannot begin with a layover, as this one does at Aster"):
        Planner(campaign, SHIP).plan(trip)


@pytest.mark.parametrize("reach", [None, 9])
@pytest.mark.parametrize("grid", ["hex", "free"])
def test_of_equal_routes_the_one_with_fewer_legs_wins(grid, reach):
    line = drawn(*(star(f"S{i}", 0, i * (1 if grid == "hex" else 0.7)) for i in range(9)), grid=grid)
    for prefer in ("fastest", "safest"):
        assert Planner(line, Ship(spaces=("fold",), range=reach)).route("S0", "S8", prefer).stops == [
            "S0",
            "S8",
        ]


@pytest.mark.parametrize("round_trip", [False, True])
def test_the_gm_can_fix_any_legs_space_and_free_it_again(round_trip):
    planner = Planner(campaign := drawn(*STARS, spaces=ALL_SPACES), SHIP)
    trip = trip_of(campaign, "Aster", "Brume", avoid=("red",), round_trip=round_trip)
    route = planner.plan(trip, "safest").route
    for i in range(len(route.legs)):
        fixed = fix_space(trip, route, i, "t-space")
        held = planner.plan(fixed, "safest").route
        assert held.stops == route.stops
        assert [leg.space == "t-space" for leg in held.legs] == [i == n for n in range(len(route.legs))]
        assert planner.plan(fix_space(fixed, held, i, None), "safest").route == route


def test_no_route_says_what_range_would_do():
    campaign = drawn(star("Aster", 0), star("Cinder", 1), star("Dross", 3.5), star("Brume", 5))
    assert (
        refusal(campaign, Ship(range=2))
        == "the ship needs range 2.5 to cross from Cinder to Dross. Its range is 2."
    )


def test_no_route_names_the_constraint_in_the_way():
    campaign = drawn(*STARS[:3], lane("Aster", "Cinder"))
    assert refusal(campaign, avoid=["red"]) == (
        "it is blocked by avoiding red zones."
        " Drop that, or else the ship needs range 6 to cross from Aster to Brume."
    )
    assert refusal(campaign, lanes_only=True) == "it is blocked by keeping to lanes. Drop that."
    assert "avoiding red zones and by keeping to lanes" in refusal(campaign, avoid=["red"], lanes_only=True)
    assert "both a stop and a star to avoid" in refusal(campaign, avoid=["Brume"])
    assert "The safest has 55%" in refusal(campaign, max_mishap=0.3)
    watched = drawn(*STARS[:2], star("Post", 3, 1, watch_ly=30), spaces=("void", "charged"))
    assert "blocked by staying unseen" in refusal(watched, Ship(), unseen=True)


@pytest.mark.parametrize(
    ("ship", "region", "reason"),
    [
        (Ship(archaic=True), {}, "an archaic ship"),
        (Ship(size=0.5), {}, "under size 1"),
        (Ship(drive_damage=50), {}, "50% drive damage"),
        (Ship(), {"effect": "nebula"}, "Brume is inside Murk, a nebula"),
        (
            Ship(range=3),
            {"impassable": True, "spaces": ("void",)},
            "Brume is inside Murk, which is impassable",
        ),
    ],
)
def test_no_route_explains_a_barred_crossover(ship, region, reason):
    assert reason in refusal(drawn(*STARS, box("Murk", 5, -1, 7, 1, **region), spaces=("void",)), ship)


def test_a_ship_can_leave_a_nebula_and_arrive_in_a_null_field_but_not_the_reverse():
    regions = box("Murk", 5, -1, 7, 1, effect="nebula"), box("Hush", -1, -1, 1, 1, effect="null_field")
    campaign = drawn(*STARS[:2], *regions, spaces=("void",))
    assert Planner(campaign).route("Brume", "Aster").legs[0].space == "void"
    assert "Aster is inside Hush, a null field" in refusal(campaign, Ship())


def test_a_route_that_an_edit_has_barred_is_reassessed_and_not_refused():
    route = Planner(drawn(*STARS), SHIP).route("Aster", "Brume")
    planner = Planner(drawn(*STARS[:2], box("Wall", 1, -1, 2, 1, impassable=True)), SHIP)
    assert planner.reassess(route).stops == ["Aster", "Deep space (3, 0)", "Brume"]
    assert planner.obstacles(route) == [
        "Aster to Deep space (3, 0) runs through Wall, which is impassable in T-Space."
    ]


@pytest.mark.parametrize(
    "ask",
    [
        lambda planner: planner.plan(Trip()),
        lambda planner: planner.reach(Trip()),
        lambda planner: planner.route("Aster", "Brume", "quickest"),
        lambda planner: planner.route("Aster", "Brume", max_mishap=float("nan")),
        lambda planner: planner.route("Aster", Place(x=float("inf"))),
        lambda planner: planner.route("Aster", "Brume", via=[Stop(place=Place(), layover_hours=-1)]),
        lambda planner: planner.best_order(trip_of(planner.campaign, *["Aster", "Brume"] * 9)),
        lambda planner: Planner(planner.campaign, Ship(range=0)),
    ],
)
def test_bad_input_is_refused(ask):
    with pytest.raises(StarnavError):
        ask(Planner(drawn(*STARS)))


@pytest.mark.parametrize("reach", [4, None])
def test_progress_rises_and_a_cancelled_search_spoils_no_cache(reach):
    campaign = generate(Recipe(stars=150, seed=1))
    stars = sorted(campaign.stars.values(), key=lambda star: star.x + star.y)
    trip, ship, shares = trip_of(campaign, stars[0].id, stars[-1].id), Ship(range=reach), []
    expected = Planner(Campaign.of(campaign.records()), ship).plan(trip, options=True, progress=shares.append)
    assert shares == sorted(shares) and 0 < shares[-1] < 1
    for patience in (1, 3, len(shares) // 3):
        calls = iter(range(patience))

        def cancel(_, calls=calls):
            if next(calls, None) is None:
                raise Cancelled

        with pytest.raises(Cancelled):
            Planner(campaign, ship).plan(trip, options=True, progress=cancel)
    assert Planner(campaign, ship).plan(trip, options=True) == expected


def test_threads_can_plan_on_one_campaign_at_once():
    world = World(7, size=60)
    questions = [(Ship(range=world.choice([5, 6, 7, None])), world.trip()) for _ in range(16)]

    def ask(campaign, ship, trip):
        try:
            return Planner(campaign, ship).plan(trip)
        except NoRoute as error:
            return str(error)

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda question: ask(world.campaign, *question), questions))
    assert answers == [ask(world.shuffled(), *question) for question in questions]


def test_measuring_a_leg_loads_neither_scipy_nor_networkx():
    code = (
        "import sys; from starnav.model import *; from starnav.routing import Planner;"
        "Planner(Campaign()).leg(Place(), Place(x=1));"
        "sys.exit('scipy' in sys.modules or 'networkx' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
