"""Voyages under every rulebook."""

import math
import random
import statistics

import pytest
from msgspec.structs import replace

from starnav.model import Campaign, Lane, Place, Settings, Star, Stop, Trip, hexes, player_view
from starnav.model.places import distance
from starnav.routing import Planner
from starnav.routing.report.deadlines import standing
from starnav.rules import built_in, with_book
from starnav.rules.dice import Roller
from starnav.rules.resolver import Ask, Offer
from starnav.voyage import log
from starnav.voyage.diversions import offered_place
from starnav.voyage.flight import Barred, Flight, Halt
from tests.voyage.books import BOOKS, DRIFT, STORMY, under
from tests.voyage.maps import flown, legs_of, line_map, region
from tests.voyage.test_crew_log import crew

MAW = region(0.5, 1.5, secret=True, penalty=-2)
SECRET_LANE = Lane(id="l", a="a", b="b", secret=True)


@pytest.mark.parametrize("book", BOOKS)
def test_whole_voyages_agree_with_the_planners_odds(book):
    campaign = under(book, region(0.5, 1.5, penalty=-2), stats={"port_days": 1})
    route, runs = Planner(campaign).route("Aster", "Cinder", "fastest", via=["Brume"]), 300
    troubled, hours = 0, []
    for seed in range(runs):
        flight = Flight.begin(campaign, campaign.ship, route.legs, seed)
        flight.roll("end")
        troubled += any(entry.mishap for entry in flight.flown)
        if all(entry.fate == "arrives" for entry in flight.flown) and not flight.under_way:
            hours.append(sum(entry.outside_hours for entry in flight.flown))
    assert abs(troubled / runs - route.mishap) <= 4 * math.sqrt(route.mishap * (1 - route.mishap) / runs)
    error = 4 * statistics.stdev(hours) / math.sqrt(len(hours))
    assert statistics.fmean(hours) == pytest.approx(route.expected_hours, abs=error + 1e-6)


@pytest.mark.parametrize(
    ("book", "secret", "with_it", "without"),
    [
        ("classic-jump", MAW, [7], []),
        ("cepheus", MAW, [3, 9, 7, 11, 20], [3, 9, 7, 9, 20]),
        ("spike-drive", MAW, [10], [8]),
        ("spike-drive", MAW, [8, 13, 10], [6, 13, 8]),
        ("spike-drive", SECRET_LANE, [], [8]),
        ("stormy", MAW, [6, 8, 17], [4, 6, 17]),
    ],
)
def test_no_throw_gives_a_secret_away(book, secret, with_it, without):
    hidden, plain = flown(under(book, secret), with_it, stops="ab"), flown(under(book), without, stops="ab")
    assert hidden.flown[0].throws != plain.flown[0].throws
    assert crew(hidden)[1:] == crew(plain)[1:]


def test_a_gms_own_book_keeps_secrets_without_being_told_to():
    book = STORMY.replace('start = ["launch", "trip"]', 'start = ["off_lane", "trip"]') + (
        '[steps.off_lane]\nkind = "branch"\nwhen = "lane"\nthen = "no_roll"\notherwise = "launch"\n'
        '[steps.on_time]\nname = "Away"\ntext = "A clean launch."\nband = true\n'
    )
    book = book.replace("A storm drives", "A storm of force {-penalty} drives")
    on_lane = flown(under(book, SECRET_LANE), [17], stops="ab")
    assert crew(on_lane) == crew(flown(under(book), [9, 17], stops="ab"))
    stormy = flown(under(book, MAW), [2, 12, 17], stops="ab")
    assert "force 2" in log.last_event(stormy.campaign)
    assert "force" not in log.last_event(player_view(stormy.campaign))


def test_a_way_with_no_check_is_not_said_to_be_on_time():
    flight = flown(under("drift"), [30], stops="ab")
    for campaign in (flight.campaign, player_view(flight.campaign)):
        told = log.told(campaign, log.entries(campaign)[0])
        assert (told.result, told.story, told.time) == ("Arrived", [], "30 d (planned 17 d 12 h)")
    assert log.summary(flight.campaign, flight.flown)[-1] == "1 leg"


def test_a_misjump_leaves_the_ship_where_the_dice_say():
    flight = flown(under("classic-jump", MAW), [12, 2, 3, 4], stops="ab")
    assert isinstance(flight.question, Halt) and flight.offer == Offer(6, 180, at_star=False)
    assert (flight.ship.place.x, flight.ship.place.y) == pytest.approx((0, -6))
    view = player_view(flight.campaign)
    (entry,) = view.log.values()
    assert (view.ship.place, entry.end, entry.throws, view.settings.now) == (None, None, (), 168)


@pytest.mark.parametrize("direction", [*range(0, 360, 60), 30, None])
def test_an_offered_hex_is_that_many_steps_away(direction):
    campaign, start = (
        Campaign.of([Settings(grid="hex")]),
        Place(x=hexes.centre(4, 7)[0], y=hexes.centre(4, 7)[1]),
    )
    place = offered_place(campaign, start, Offer(12, direction, at_star=False), "seed")
    assert distance(campaign, start, place) == 12
    there = campaign.applied(campaign.edit("Add", [Star(id="s", x=place.x, y=place.y)]))
    assert offered_place(there, start, Offer(12, direction, at_star=False), "seed").star == "s"


@pytest.mark.parametrize(("totals", "star"), [([2, 3, 2], "b"), ([2, 3, 1], "a"), ([2, 4], "a")])
def test_a_failed_drill_ends_at_a_star(totals, star):
    assert flown(under("spike-drive"), totals, stops="ab").ship.place.star == star


def test_a_drill_that_fails_again_and_again_tells_each_sentence_once():
    flight = flown(under("spike-drive"), [2, 10, 2, 10, 2, 18], stops="ab")
    told = log.told(flight.campaign, flight.flown[-1])
    assert len(told.throws) == 6 and len(told.story) == len(set(told.story)) == 3


@pytest.mark.parametrize("first", BOOKS)
@pytest.mark.parametrize("second", BOOKS)
def test_changing_the_book_between_any_two_dice_loses_no_throw(first, second):
    rng = random.Random(first + second)
    for _ in range(4):
        campaign = under(first, MAW)
        flight = Flight.begin(campaign, campaign.ship, legs_of(campaign), rng.randrange(999))
        for _ in range(rng.randrange(5)):
            if isinstance(ask := flight.question, Ask) and ask.dice:
                flight.answer(rng.choice([ask.dice.low, ask.dice.high]))
        before = flight.campaign
        after = before.applied(with_book(before, BOOKS[second]))
        assert all_throws(after) == all_throws(before)
        flight = Flight(after, after.ship)
        if flight.under_way:
            flight.roll("end")
        for entry in flight.flown:
            assert log.told(flight.campaign, entry).title
            if flight.can_rewind(entry):
                flight.rewind(entry)
                assert isinstance(flight.question, Halt)
                break


def all_throws(campaign):
    waiting = [voyage.resolution for voyage in campaign.voyages.values() if voyage.resolution]
    return [throw for each in (*log.entries(campaign), *waiting) for throw in each.throws]


def test_an_edit_to_the_book_counts_from_the_next_die():
    campaign = under("cepheus")
    flight = Flight.begin(campaign, campaign.ship, legs_of(campaign, "ab"))
    flight.answer(3)
    text = built_in("cepheus").text.replace('"Easy" = 4', '"Easy" = 1')
    flight = Flight(flight.campaign.applied(with_book(flight.campaign, text)), campaign.ship)
    assert flight.question.needed == 8 and len(flight.voyage.resolution.throws) == 1


def test_a_formula_that_fails_on_the_day_bars_the_leg():
    campaign = under("drift")
    flight = Flight.begin(campaign, campaign.ship, legs_of(campaign, "ab"))
    broken = DRIFT.replace("roll / engine", "roll / abs(port_days - 77)")
    campaign = flight.campaign.applied(with_book(flight.campaign, broken))
    flight = Flight(campaign, campaign.ship)
    flight.put(replace(flight.ship, stats=(("port_days", 77),)))
    assert isinstance(flight.question, Barred) and not flight.question.flyable
    assert "steps.trip" in flight.question.reasons[0]


def test_the_true_odds_of_a_deadline_count_an_unnoticed_slip():
    campaign = line_map()
    legs = legs_of(campaign, "ab")
    for by, truth in ((500, 0), (1000, 0), (1500, 1)):  # it truly arrives at 1,450
        flight = Flight(campaign, campaign.ship)
        flight.set_out(legs, 1, Trip(stops=(Stop(place=legs[0].start), Stop(place=legs[0].end)), by=by))
        flight.roll("leg", Roller(typed=[1, 12, 7, 1, 10]))
        found = standing(flight.campaign, flight.ship, gm=True)
        assert (found.chance, found.true_chance) == (1, truth)
        assert standing(flight.campaign, flight.ship).true_chance is None
