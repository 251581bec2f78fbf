from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from starnav.document import Document, load
from starnav.errors import StarnavError
from starnav.model import Campaign, Lane, Ship, Stop, Trip, player_view
from starnav.model.codec import decode_records, encode
from starnav.model.places import point
from starnav.rules.dice import Roller
from starnav.rules.resolver import Ask
from starnav.voyage import log, offers
from starnav.voyage.advance import advanced
from starnav.voyage.flight import Barred, Clear, Flight, Halt
from starnav.voyage.logbook import unnoticed_hours
from tests.voyage.maps import LEG, ON_TIME, SETBACK, flown, legs_of, line_map, region

YEAR = 8760


def state(flight):
    ship = flight.ship
    return ship.place.star or ship.place.x, flight.campaign.settings.now, ship.crew_hours, ship.hull


def story(campaign):
    return [log.told(campaign, entry) for entry in log.entries(campaign)]


def test_a_voyage_moves_the_ship_and_both_clocks():
    flight = flown(line_map(), [2, 2, 1, 10, 1, 7])  # a major setback with damage, then a time slip
    assert state(flight) == ("c", LEG + 48 + 10 * LEG, LEG + 48 + LEG, 50)
    assert flight.question is None
    first, second = story(flight.campaign)
    assert (first.title, first.result, first.time) == ("Aster → Brume", "Major setback", "8 d (planned 6 d)")
    assert (second.date, second.time) == ("9 Jan 3200 00:00", "60 d outside, 6 d aboard (planned 6 d)")
    assert log.trail(flight.campaign) == [[(0, 0, 0), (2, 0, 0), (4, 0, 0)]]


def test_the_dice_roll_on_the_true_map():
    campaign = line_map(region(0.5, 1.5, secret=True), Lane(id="l", a="b", b="c", secret=True))
    flight = Flight.begin(campaign, campaign.ship, legs_of(player_view(campaign)))
    assert flight.question.needed == 18 and ("The Maw (secret)", -5) in flight.question.modifiers
    flight.answer(18)
    assert flight.question.who == "gm"


def test_a_leg_waits_where_it_is_interrupted():
    flight = flown(line_map(), SETBACK, "leg")
    assert isinstance(flight.question, Halt) and state(flight) == (1.0, LEG / 2 + 5, LEG / 2 + 5, 60)
    flight.move_spot(0.25)
    assert state(flight) == (0.5, LEG / 4 + 5, LEG / 4 + 5, 60)
    flight.roll("leg")
    assert state(flight) == ("b", LEG + 5, LEG + 5, 60) and isinstance(flight.question, Ask)
    assert [entry.fate for entry in flight.flown] == ["arrives"]


def test_replanning_from_mid_leg_keeps_the_log_and_the_rest_of_the_trip():
    campaign = line_map()
    legs = legs_of(campaign, "abcba")
    stops = Stop(place=legs[0].start), Stop(place=legs[1].end, layover_hours=9)
    flight = Flight(campaign, campaign.ship)
    flight.set_out(legs, trip=Trip(stops=stops, round_trip=True, by=1000, avoid=("red",)))
    flight.roll("leg", Roller(typed=SETBACK))
    trip = flight.onward()
    assert [(s.place.x, s.layover_hours) for s in trip.stops] == [(1, 0), (4, 9), (0, 0)]
    assert (trip.by, trip.avoid, trip.round_trip) == (1000, ("red",), False)
    flight.set_out([replace(legs[0], start=flight.ship.place)])
    flight.roll("end", Roller(typed=ON_TIME))
    assert [(e.fate, e.distance) for e in log.entries(flight.campaign)] == [("stopped", 1), ("arrives", 1)]
    assert state(flight) == ("b", LEG + 5, LEG + 5, 60) and len(flight.campaign.voyages) == 1


def test_going_back_to_an_interruption_takes_back_what_came_after():
    flight = flown(line_map(), [*SETBACK, 1, 12, 7, 11, 20, 1])
    flight.rewind(flight.flown[0])
    waited = flown(line_map(), SETBACK, "leg")
    assert state(flight) == state(waited) and story(flight.campaign) == story(waited.campaign)
    flight.carry_on()
    flight.note("Shore leave")
    assert not flight.can_rewind(flight.flown[0])


@pytest.mark.parametrize(("later", "year"), [(-5000 * YEAR, "-1800"), (1e6 * YEAR, "1003200")])
def test_a_diversion_comes_out_where_and_when_the_gm_says(later, year):
    flight = flown(line_map(), [1, 9, 1])
    assert flight.question.entry.fate == "diverted"
    flight.come_out(legs_of(flight.campaign)[1].end, later)
    assert state(flight) == ("c", LEG / 2 + later, LEG / 2, 60) and flight.question is None
    flight.note("Landfall")
    assert [told.date.split()[2] for told in story(flight.campaign)] == ["3200", year]
    assert log.trail(flight.campaign) == [[(0, 0, 0), (1, 0, 0)]]


def test_the_calendar_leaps_when_the_crew_finds_out():
    flight = flown(line_map(), [1, 9, 2, 3])
    flight.come_out(point(flight.campaign, 1, 1))
    flight.note("Adrift", 10)
    assert flight.campaign.settings.now == 82 and unnoticed_hours(flight.campaign, "ship") == 3000 * YEAR
    flight.set_out(
        [replace(legs_of(flight.campaign)[0], start=flight.ship.place, end=point(flight.campaign, 2, 1))]
    )
    flight.roll("end", Roller(typed=[1, 7]))
    assert flight.campaign.settings.now == 82 + 72
    flight.tell_crew()
    assert flight.campaign.settings.now == 82 + 720 + 3000 * YEAR == log.entries(flight.campaign)[-1].ended


@pytest.mark.parametrize("told", [False, True])
def test_an_event_logged_during_a_diversion_loses_no_time(told):
    flight = flown(line_map(), [1, 9, 2, 3])
    if told:
        flight.tell_crew()
    flight.note("They take stock", 10)
    flight.come_out(legs_of(flight.campaign)[1].end, -200 * YEAR)
    assert state(flight) == ("c", 82 + 2800 * YEAR, 82, 60)
    assert log.summary(flight.campaign, flight.flown)[0] == "Diverted to Cinder, 4 Jan 6000"


def test_repairs_on_the_way_count_in_the_voyages_summary():
    flight = flown(line_map(), [1, 12, 7, 1, 10], "leg", "ab")  # a time slip, and 10 hours of repair
    flight.repair(0, 10, hours=48)
    flight.carry_on()
    assert state(flight) == ("b", 10 * LEG + 58, LEG + 58, 60)
    assert log.summary(flight.campaign, flight.flown)[:2] == [
        "Arrived at Brume, 4 Mar 3200",
        "62 d 10 h outside, 8 d 10 h aboard (planned 6 d)",
    ]


def test_going_back_to_before_the_ship_limped_on_revives_its_drive():
    flight = flown(line_map(), SETBACK, "leg")
    waited = flight.ship
    flight.limp_on()
    flight.rewind(flight.flown[0])
    assert flight.ship == waited


def test_rolling_stops_for_the_crews_choice():
    flight = flown(line_map(), [1, 3])
    assert flight.question.dice is None
    flight.answer(2, "picked")
    flight.carry_on()
    assert flight.ship.place.star == "b" and flight.flown[0].fate == "diverted"


def test_a_lost_ship_flies_no_further():
    flight = flown(line_map(Ship(hull=3)), [9, 1, 1, 6])
    assert flight.question is None and state(flight) == (1.0, 73, 73, 0)
    with pytest.raises(StarnavError, match="no hull"):
        flight.set_out(legs_of(flight.campaign))


def test_limping_on_and_repairs():
    flight = flown(line_map(), [1, 1, 10], "leg")
    assert flight.limp_hours == 3 * YEAR
    flight.limp_on()
    assert state(flight) == ("b", 82 + 3 * YEAR, 82 + 3 * YEAR, 60) and flight.flown[-1].space == "fold"
    assert isinstance(flight.question, Barred) and flight.limp_hours == 6 * YEAR
    flight.repair(99, 4, hours=24, drive=True)
    assert (flight.ship.engine_damage, flight.ship.hull) == (6, 60) and isinstance(flight.question, Ask)
    assert story(flight.campaign)[-1].facts == ["4 engine damage repaired"]


def test_a_secret_wall_waits_for_the_gm():
    flight = flown(line_map(region(2.5, 3.5, secret=True, impassable=True)), ON_TIME)
    assert "The Maw" in flight.question.reasons[0] and flight.ship.place.star == "b"
    flight.depart()
    assert isinstance(flight.question, Ask)


def test_mixed_spaces_and_layovers():
    campaign = line_map(spaces=("t-space", "void", "charged"))
    legs = legs_of(campaign, "abcb", ("void", "charged", "charged"))
    flight = Flight.begin(campaign, campaign.ship, [replace(legs[0], layover_hours=240), *legs[1:]])
    flight.roll("leg", Roller(typed=[2, 5000]))
    assert isinstance(flight.question, Clear)  # the charts are as old as they were at the start
    flight.roll("end")
    assert [e.band for e in flight.flown] == ["off_course", "", "no_roll", "no_roll"]
    assert flight.campaign.settings.now == pytest.approx(2 * 6.52 / 30 + 240 + 2 * 6.52 / 4)
    flight.set_out(legs[1:2])
    assert ("Old charts", -1) in flight.question.modifiers


def test_hops():
    flight = Flight(line_map(), Ship())
    flight.hop("the moon", Roller(typed=[4]))
    assert (
        state(flight) == ("a", 4, 4, 60)
        and story(flight.campaign)[0].title == "In-system hop at Aster: the moon"
    )
    with pytest.raises(StarnavError, match="archaic"):
        Flight(line_map(Ship(archaic=True)), Ship()).hop("", Roller())


def test_two_ships_fly_side_by_side():
    campaign = line_map(Ship(id="fast", drive=1))
    campaign = flown(campaign, [1, 3], ship="fast").campaign  # it waits at a choice
    campaign = flown(campaign, ON_TIME, "leg").campaign
    fast = Flight(campaign, campaign.ships["fast"])
    fast.answer(1, "picked")
    fast.roll("end", Roller(typed=[20, *ON_TIME]))
    assert [entry.began for entry in fast.flown] == [0, 48] and fast.campaign.settings.now == LEG
    slow = Flight(fast.campaign.applied(advanced(fast.campaign, 1000 - LEG)), campaign.ship)
    slow.answer(13)
    assert slow.campaign.settings.now == 1000 + LEG


def test_a_voyage_keeps_its_own_date_whatever_other_ships_do():
    campaign = flown(line_map(Ship(id="slow")), ON_TIME, "leg", ship="slow").campaign
    other = flown(campaign, ON_TIME * 2)
    other.hop("the moon", Roller(typed=[4]))
    other.set_out(legs_of(campaign, "cb"))
    slow = Flight(other.campaign, campaign.ships["slow"])
    slow.answer(13)
    assert [entry.began for entry in slow.flown] == [0, LEG] and slow.campaign.settings.now == 3 * LEG + 4


def test_offers():
    campaign = flown(
        line_map(region(0.5, 1.5, secret=True), Lane(id="l", a="c", b="b", secret=True)), [18, 1]
    ).campaign
    first, second = log.entries(campaign)
    (maw,) = offers.secrets_met(campaign, first)
    for change in (
        offers.revealing(campaign, maw),
        offers.charting(campaign, first),
        offers.charting(campaign, second),
    ):
        campaign = campaign.applied(change)
    assert len(player_view(campaign).lanes) == len(campaign.lanes) == 2
    assert not any(offers.charting(campaign, e) or offers.secrets_met(campaign, e) for e in (first, second))


def one_step(campaign):
    flight = Flight(campaign, campaign.ship)
    match flight.question:
        case Ask(dice=None):
            flight.answer(1, "picked")
        case Halt():
            flight.carry_on()
        case _:
            flight.roll("throw")
    return flight.change("Step")


def set_out(campaign, seed, totals):
    flight = Flight.begin(campaign, campaign.ship, legs_of(campaign, "abcba"), seed)
    for total in totals:
        flight.answer(total)
    return flight.change("Set out")


def under_way(campaign):
    return Flight(campaign, campaign.ship).question


@given(st.integers(0, 10**6), st.sampled_from([[], [1], [1, 5], [1, 12], [1, 12, 12]]))
def test_a_voyage_stopped_at_every_throw_goes_on_the_same(seed, totals):
    start = line_map(region(0.5, 1.5), Lane(id="l", a="b", b="c"))
    stepped = start.applied(set_out(start, seed, totals))
    whole = Flight(stepped, start.ship)
    while whole.question:
        whole.roll("end")
        if whole.question:
            whole = Flight(whole.campaign.applied(one_step(whole.campaign)), start.ship)
    while under_way(stepped):
        stepped = stepped.applied(one_step(stepped))
        stepped = Campaign.of(decode_records(encode(list(stepped.records()))))
    assert story(stepped) == story(whole.campaign)
    assert (stepped.ship, stepped.settings) == (whole.ship, whole.campaign.settings)


def test_undoing_a_voyage_restores_everything_in_memory_and_on_disk(tmp_path):
    start, path = line_map(region(0.5, 1.5)), tmp_path / "c.starnav"
    with closing(Document.create(path, start)) as document:
        document.apply(set_out(start, 3, [1, 12, 7, 11, 20]))
        while under_way(document.campaign):
            assert under_way(load(path)) == under_way(document.campaign)
            document.apply(one_step(document.campaign))
        assert document.campaign.ship.hull < 60 and load(path) == document.campaign
        while document.position:
            document.undo()
        assert document.campaign == start == load(path)
