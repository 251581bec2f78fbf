import math
from contextlib import closing
from random import Random

import pytest
from msgspec.structs import replace

from starnav.document import Document, load
from starnav.model import Campaign, Entry, Lane, Place, Settings, Ship, Star, Stop, Trip, player_view
from starnav.model.editing import fog, surveys
from starnav.model.places import distance, place_of
from starnav.routing import NoRoute, Planner
from starnav.routing.report.crew_routes import SecretRoute, crew_plan
from starnav.routing.report.detours import refuse_if_swayed
from starnav.voyage import discoveries, log
from starnav.voyage.advance import advanced
from starnav.voyage.flight import Flight
from tests.voyage.books import BOOKS, under
from tests.voyage.maps import ON_TIME, edited, flown, halted, legs_of, line_map, region

RIVAL = Ship(id="rival", name="Rival", crew=False, place=Place(star="a"))


def fogged(campaign):
    return campaign.applied(fog.fogged(campaign))


def surveyed(campaign):
    return "".join(sorted(key for key, star in player_view(campaign).stars.items() if star.surveyed))


def lurker(key, x, y, within):
    return Star(id=key, name=key, x=x, y=y, secret=True, shows_within=within, surveyed=False)


def trip(campaign, stops, **limits):
    return Trip(stops=tuple(Stop(place=place_of(campaign, campaign.stars[key])) for key in stops), **limits)


def test_fog_spares_what_the_crew_has_visited_and_lifts_again():
    campaign = flown(line_map(RIVAL), ON_TIME * 2, stops="ab").campaign
    campaign = edited(flown(campaign, ON_TIME * 2, ship="rival").campaign, "c", gm_notes="[survey] Thin air")
    foggy = fogged(campaign)
    assert surveyed(foggy) == "ab"
    assert foggy.applied(fog.lifted(foggy)) == campaign
    told = foggy.applied(surveys.revealed(foggy, ["c"]))
    assert surveyed(told) == "abc" and player_view(told).stars["c"].notes == "Thin air"


@pytest.mark.parametrize("book", BOOKS)
def test_arriving_surveys_a_star_in_the_same_step(book, tmp_path):
    start = fogged(under(book, Entry(id="port", of="b", gm_notes="[survey] Busy\n\nPirates")))
    flights = (flown(start, stops="ab", seed=seed) for seed in range(50))
    flight = next(each for each in flights if each.ship.place.star == "b" and not each.under_way)
    with closing(Document.create(tmp_path / "a.starnav", start)) as document:
        document.apply(flight.change("Fly"))
        known = player_view(load(document.path))
        assert surveyed(known) == "ab" and known.stars["b"].tags and known.entries["port"].notes == "Busy"
        assert "Surveyed Brume" in log.told(flight.campaign, flight.flown[-1]).facts
        document.undo()
        assert document.campaign == start


def test_a_rival_finds_nothing_and_its_refuelling_tells_nothing():
    campaign = fogged(under("classic-jump", RIVAL, lurker("den", 3, 0, 1)))
    legs = Planner(campaign, campaign.ships["rival"]).route("a", "c").legs
    flight = Flight.begin(campaign, campaign.ships["rival"], legs, 1)
    flight.roll("end")
    assert flight.ship.place.star == "c" and any(entry.refuel for entry in flight.flown)
    view = player_view(flight.campaign.applied(advanced(flight.campaign, 9999)))
    assert surveyed(view) == "a" and "den" not in view.stars
    assert [entry.kind for entry in log.entries(view)] == ["leg", "leg"]


def test_an_interruption_finds_only_what_lies_behind_it_and_going_back_takes_the_rest_back():
    stars = lurker("early", 0.6, 0.2, 0.25), lurker("late", 1.6, 0.2, 0.25), lurker("far", 1, 1, 0.9)
    flight = halted(fogged(line_map(region(0.5, 1.5), *stars)), "stopped")

    def known():
        return set(player_view(flight.campaign).stars) - set("abc"), surveyed(flight.campaign)

    assert known() == ({"early"}, "a")
    flight.move_spot(0.1)
    assert known() == (set(), "a")
    flight.move_spot(0.5)
    flight.carry_on()
    assert known() == ({"early", "late"}, "ab")
    flight.rewind(flight.flown[0])
    assert known() == ({"early"}, "a")


def test_going_back_leaves_what_another_crew_has_found_since():
    tender = Ship(id="tender", place=Place(star="a"))
    flight = halted(fogged(line_map(region(0.5, 1.5), tender, lurker("late", 1.8, 0, 0.1))), "stopped")
    flight.carry_on()
    flight = Flight(
        flown(edited(flight.campaign, "maw", penalty=0), ON_TIME, stops="ab", ship="tender").campaign,
        flight.ship,
    )
    assert flight.campaign.ships["tender"].place.star == "b"
    flight.rewind(flight.flown[0])
    assert surveyed(flight.campaign) == "ab" and not flight.campaign.stars["late"].secret


@pytest.mark.parametrize("word", ["come out", "stop", "resume"])
def test_a_misjump_surveys_only_where_the_gm_leaves_the_ship(word):
    campaign = fogged(under("classic-jump", region(0.5, 1.5), lurker("on the way", 1, 0, 0.1)))
    flight = halted(campaign, "diverted")
    cinder = place_of(campaign, campaign.stars["c"])
    flight.rewrite(replace(flight.question.entry, end=cinder))  # as if the dice had offered it
    assert surveyed(flight.campaign) == surveyed(fogged(flight.campaign)) == "a"
    {"come out": lambda: flight.come_out(cinder), "stop": flight.stop, "resume": flight.carry_on}[word]()
    assert surveyed(flight.campaign) == ("ab" if word == "resume" else "ac")
    assert flight.campaign.stars["on the way"].secret == (word != "resume")


def test_a_gate_passes_nothing_on_the_way():
    stars = lurker("between", 1, 0, 0.5), lurker("beyond", 2, 0.3, 0.5)
    campaign = line_map(Lane(id="gate", a="a", b="b", hours=1.0), *stars)
    flight = Flight.begin(campaign, campaign.ship, Planner(campaign).route("a", "b").legs)
    flight.roll("end")
    assert flight.flown[0].sighted == ("beyond",)


@pytest.mark.parametrize("grid", ["hex", "free"])
def test_what_is_sighted_is_what_a_walk_along_the_leg_finds(grid):
    random = Random(grid)
    stars = [
        replace(
            lurker(f"s{n}", random.uniform(-5, 5), random.uniform(-5, 5), random.uniform(0.2, 3)), z=n % 2
        )
        for n in range(60)
    ]
    campaign, a, b = Campaign.of([Settings(grid=grid), *stars]), Place(x=-3, y=-1), Place(x=2, y=3, z=1)
    walk = [Place(x=-3 + n / 100, y=-1 + 4 * n / 500, z=n / 500) for n in range(501)]
    found = {star.id for star in discoveries.sighted(campaign, [(a, b)])}
    assert 10 < len(found) < 50
    for star in stars:
        nearest = min(distance(campaign, at, star) for at in walk)
        assert math.isclose(nearest, star.shows_within, abs_tol=0.02) or (star.id in found) == (
            nearest < star.shows_within
        )


@pytest.mark.parametrize("book", ["classic-jump", "cepheus", "spike-drive"])
def test_no_route_says_the_same_whether_or_not_there_is_truly_fuel(book):
    wet = fogged(under(book, stats={"scoops": False}))
    refusals = []
    for campaign in (wet, edited(wet, "b", tags=())):
        with pytest.raises(NoRoute) as refusal:
            Planner(player_view(campaign)).route("a", "c", via=["b"])
        refusals.append(str(refusal.value))
    assert refusals[0] == refusals[1]
    assert "The crew plans on finding no fuel at Brume, which is unsurveyed." in refusals[0]
    with pytest.raises(SecretRoute, match="fuel that the crew does not know of, at Brume"):
        crew_plan(wet, Planner(wet).plan(trip(wet, "abc")))


def test_no_route_says_so_too_where_the_ship_stops_only_at_a_tag():
    campaign = fogged(edited(edited(line_map(), "a", tags=("fuel",)), "b", tags=("fuel",)))
    with pytest.raises(NoRoute, match="finding no “fuel” at Brume, which is unsurveyed"):
        Planner(player_view(campaign)).route("a", "c", stop_tag="fuel")


def test_a_detour_round_an_unsurveyed_red_zone_is_not_for_the_players():
    campaign = fogged(edited(line_map(Star(id="d", name="Dune", x=2, y=1)), "b", zone="red"))
    asked = trip(campaign, "ac", avoid=("red",))
    with pytest.raises(SecretRoute, match="what is at Brume, which is not surveyed"):
        refuse_if_swayed(campaign, replace(Planner(campaign).plan(asked), true_map=True))
    refuse_if_swayed(campaign, Planner(player_view(campaign)).plan(asked))


def test_setting_out_from_an_unsurveyed_star_surveys_it():
    campaign = fogged(line_map())
    assert surveyed(Flight.begin(campaign, campaign.ship, legs_of(campaign, "cb")).campaign) == "ac"


def test_scoops_that_work_at_any_star_take_the_crew_through_the_fog_whatever_is_there():
    wet = fogged(under("spike-drive"))
    routes = []
    for campaign in (wet, edited(wet, "b", tags=())):
        route = Planner(player_view(campaign)).route("a", "c", "fastest", via=["b"])
        assert Planner(campaign).reassess(route) == route
        routes.append(route)
    refuel = routes[0].legs[1].refuel
    assert routes[0] == routes[1] and (refuel.hours, refuel.cost) == (4 * 24, 0)
