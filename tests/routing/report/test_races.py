import json
from collections import Counter

import numpy as np
import pytest
from msgspec.structs import replace

from starnav.document import Document
from starnav.errors import StarnavError
from starnav.model import Campaign, Settings, Ship, Stop, Trip, timeline
from starnav.model.places import place_of
from starnav.routing import Planner
from starnav.routing.report.races import destination, interception, race
from starnav.routing.trip.ship_trips import ShipTrip, keeping
from starnav.rules import Rules
from starnav.rules.dice import Roller
from starnav.voyage.advance import advanced, leaving
from starnav.voyage.flight import Flight
from starnav.voyage.legs import quick_roll
from tests.model.drawn import box, lane, star

STARS = [star(name, 1 + 2 * index, 1) for index, name in enumerate("ABCDE")]
A, B, C, D, E = (place_of(Campaign(), each) for each in STARS)
CREW = Ship(id="crew", name="Kestrel", range=2, place=A)
RIVAL = Ship(id="rival", name="Vulture", range=2, place=E, crew=False, secret=True)


def world(*records, **settings):
    return Campaign.of([Settings(active_ship="crew", **settings), *STARS, CREW, RIVAL, *records])


def on_rails(*records):
    """Lanes with no d20, so that every jump takes its planned time."""
    return world(*map(lane, STARS, STARS[1:]), *records, gm_d20=False)


def given_trip(campaign, *stops):
    trip = Trip(stops=tuple(stop if isinstance(stop, Stop) else Stop(place=stop) for stop in stops))
    return campaign.applied(campaign.edit("", [keeping(campaign, RIVAL, ShipTrip(trip))]))


def rolled(campaign, end, seed=1):
    rival = campaign.ships["rival"]
    flight = Flight.begin(campaign, rival, Planner(campaign, rival).route(rival.place, end).legs, seed)
    flight.roll("end")
    return flight.campaign


def flown_hours(campaign, ship, goal, runs, seed):
    """By the resolver's own dice. Infinite where it never arrives."""
    legs = Planner(campaign, ship).route(ship.place, goal, "fastest").legs
    roller, rules, hours = Roller(seed), Rules(campaign.settings, ship), []
    for _ in range(runs):
        entries = [quick_roll(rules, leg, roller) for leg in legs]
        arrives = all(entry.fate == "arrives" for entry in entries)
        hours.append(sum(entry.outside_hours for entry in entries) if arrives else np.inf)
    return np.array(hours)


def every_arrival(campaign, ship, goal):
    rules, states = Rules(campaign.settings, ship), Counter({0.0: 1.0})
    for leg in Planner(campaign, ship).route(ship.place, goal, "fastest").legs:
        steps, after = Counter(), Counter()
        for each in rules.outcomes(leg):
            steps[leg.planned_hours * each.factor + each.delay if each.fate == "arrives" else np.inf] += (
                each.chance
            )
        for hours, p in states.items():
            for more, q in steps.items():
                after[round(hours + more, 6)] += p * q
        states = after
    return np.array(sorted(states.items())).T


STURDY = {"hull": 10**6, "full_hull": 10**6}  # so that the brute force need not follow the hull


@pytest.mark.parametrize(("drive", "late"), [(3, 0), (2, 100), (4, -150)])
def test_against_every_pair_of_voyages(drive, late):
    crew, rival = replace(CREW, **STURDY), replace(RIVAL, drive=drive, save=17, **STURDY)
    campaign = world(crew, rival)
    campaign = campaign.applied(leaving(campaign, rival, late))
    (ours, p), (theirs, q) = (every_arrival(campaign, ship, C) for ship in (crew, rival))
    before = np.r_[0, p.cumsum()]
    result = race(campaign, crew, rival, "C")
    assert result.wins == pytest.approx(before[np.searchsorted(ours, theirs + late - 1e-4)] @ q, abs=0.002)
    assert result.wins + result.loses + result.ties + result.neither == pytest.approx(1)


def test_against_simulation():
    crew, rival = replace(CREW, **STURDY), replace(RIVAL, drive=2, save=18, place=D, **STURDY)
    campaign, runs = world(crew, rival), 12_000
    ours, theirs = flown_hours(campaign, crew, B, runs, 1), flown_hours(campaign, rival, B, runs, 2)
    wins = np.searchsorted(np.sort(ours), theirs - 1e-4).mean() / runs
    assert race(campaign, crew, rival, B).wins == pytest.approx(wins, abs=0.01)  # the sample's own error


def test_a_rolled_rival_is_a_deadline():
    campaign = rolled(world(), C)
    arrives = timeline.logged_until(campaign, RIVAL)
    result, planner = race(campaign, CREW, RIVAL, C), Planner(campaign)
    assert (result.rival.basis, result.rival.hour, destination(campaign, RIVAL)) == ("rolled", arrives, C)
    in_time = planner.forecast(planner.route(A, C, "fastest")).deadline_chance(arrives - 0.01)
    assert result.wins == pytest.approx(in_time, abs=0.001)


def test_a_rival_that_has_passed_the_star_on_this_voyage_has_won():
    campaign = rolled(on_rails(), B)
    campaign = campaign.applied(advanced(campaign, timeline.logged_until(campaign, RIVAL) / 2))
    result = race(campaign, CREW, RIVAL, D)
    assert result.loses == 1 and "arrived" in result.rival.text


def test_a_dead_heat_and_a_layover():
    assert race(on_rails(), CREW, RIVAL, C).ties == 1
    result = race(given_trip(on_rails(), E, Stop(place=D, layover_hours=1), B), CREW, RIVAL, C)
    assert (result.wins, result.rival.basis, result.ship.basis) == (1, "planned", "supposed")


def test_a_secret_hazard_counts_against_the_crew():
    around_b = B.x - 0.5, B.y - 5, B.x + 0.5, B.y + 5
    slowed = race(world(box("Shoal", *around_b, penalty=-8, secret=True)), CREW, RIVAL, C)
    assert slowed.wins < race(world(), CREW, RIVAL, C).wins - 0.05
    barred = race(world(box("Wall", *around_b, impassable=True, secret=True)), CREW, RIVAL, C)
    assert barred.wins == 0 and "Wall" in barred.ship.text


def test_a_ship_that_is_there_already_wins():
    assert race(on_rails(), CREW, RIVAL, A).wins == 1
    assert race(on_rails(replace(RIVAL, place=A)), CREW, RIVAL, A).ties == 1


@pytest.mark.parametrize("roll", [False, True])
def test_the_first_star_that_the_crew_reaches_in_time(roll):
    campaign = rolled(on_rails(), A) if roll else given_trip(on_rails(), E, A)
    met = interception(campaign, CREW, RIVAL)
    assert (met.place, met.chance, met.hour) == (C, 1, pytest.approx(met.route.planned_hours))
    late = campaign.applied(leaving(campaign, RIVAL, 10_000))
    assert interception(late, CREW, RIVAL).place == (C if roll else E)


def test_refusals():
    with pytest.raises(StarnavError, match="two different ships"):
        race(world(), CREW, CREW, C)
    with pytest.raises(StarnavError, match="Vulture is not on the map"):
        race(world(replace(RIVAL, place=None)), CREW, RIVAL, C)


def test_the_command(cli, tmp_path):
    Document.create(tmp_path / "game.starnav", rolled(on_rails(), A)).close()
    words = "race", tmp_path / "game.starnav", "kestrel", "vulture", "B"
    assert cli(*words).output.startswith("100% that Kestrel reaches B before Vulture.")
    answer = json.loads(cli(*words, "--json").output)
    assert (answer["wins"], answer["rival"]["basis"], answer["interception"]["star"]) == (1, "rolled", "C")
