"""One calendar, which follows the crew, and ships that are rolled ahead of it."""

import pytest
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.export.gate import Copy
from starnav.export.handout import Facts
from starnav.export.logbook import logbook
from starnav.export.request import Request
from starnav.model import CalendarEvent, Campaign, Lane, Place, Ship, Star, player_view, timeline, upgrades
from starnav.model.codec import encode
from starnav.model.editing import ships
from starnav.model.lookup import find_place
from starnav.model.places import point
from starnav.model.secrecy import screens
from starnav.rules.dice import Roller
from starnav.voyage import log
from starnav.voyage.advance import advanced, leaving
from starnav.voyage.flight import Flight, Halt
from tests.voyage.maps import LEG, ON_TIME, SETBACK, flown, line_map, region

RIVAL = Ship(id="rival", name="Shrike", crew=False, place=Place(star="a"))
WORMHOLE = [1, 9, 3]


def later(campaign, hours):
    return campaign.applied(advanced(campaign, hours))


def x_at(campaign, hour, ship=RIVAL):
    return timeline.position(campaign, ship, hour).x


def test_a_rival_leaves_on_its_date_and_the_calendar_stays():
    campaign = line_map(RIVAL)
    campaign = flown(campaign.applied(leaving(campaign, RIVAL, 48)), ON_TIME * 2, ship="rival").campaign
    assert campaign.settings.now == 0
    hours = [0, 48, 48 + LEG / 2, 48 + LEG, 48 + 1.25 * LEG, 999]
    assert [x_at(campaign, hour) for hour in hours] == [0, 0, 1, 2, 2.5, 4]
    flying = [timeline.under_way(later(campaign, hour), RIVAL) for hour in hours]
    assert flying == [False, True, True, True, True, False]
    assert timeline.departure(campaign, RIVAL) == (find_place(campaign, "Cinder"), 48 + 2 * LEG)
    assert log.trail(campaign, 48 + 1.5 * LEG) == [[(0, 0, 0), (2, 0, 0), (3, 0, 0)]]
    with pytest.raises(StarnavError, match="cannot leave before 15 Jan"):
        leaving(campaign, RIVAL, 100)
    with pytest.raises(StarnavError, match="carries the crew"):
        leaving(campaign, campaign.ship, 100)


def test_the_players_see_nothing_of_a_public_rivals_future():
    start = line_map(RIVAL)
    campaign = flown(start, [*ON_TIME, 2, 2, 1, 10], ship="rival").campaign  # damage on the second leg
    assert campaign.ships["rival"].hull == 50
    assert player_view(campaign) == player_view(start)
    view = player_view(later(campaign, LEG + 96))
    assert (view.ships["rival"].place.x, view.ships["rival"].hull, len(view.log)) == (3, 60, 1)
    assert player_view(later(campaign, 999)).ships["rival"].hull == 50
    assert not player_view(campaign.applied(ships.removed(campaign, RIVAL))).log


def test_a_rivals_trip_is_not_for_the_players_screen():
    campaign = flown(line_map(RIVAL), ON_TIME * 2, ship="rival").campaign
    trip = campaign.voyage_of(RIVAL).trip
    assert screens.telling_stops(campaign, trip) == [False, False]
    assert screens.telling_stops(campaign.applied(ships.chosen(campaign, "rival")), trip) == [True, True]


def test_to_reveal_a_secret_ship_shows_it_where_it_is_today():
    campaign = flown(line_map(replace(RIVAL, crew=True, secret=True)), ON_TIME * 2, ship="rival").campaign
    campaign = campaign.applied(campaign.edit("Reveal", [replace(campaign.ships["rival"], secret=False)]))
    assert player_view(campaign).ships["rival"].place.star == "a"


def test_a_ship_stands_still_while_it_is_repaired_in_mid_leg():
    flight = flown(line_map(RIVAL), SETBACK, "leg", "ab", "rival")
    flight.note("Repairs", 48)
    flight.carry_on()
    assert [x_at(flight.campaign, hour) for hour in (77, 125, 125 + LEG / 4, 197)] == [1, 1, 1.5, 2]
    assert flight.clock == 197


def test_what_is_still_to_come_can_be_taken_back():
    campaign = later(flown(line_map(RIVAL), [*ON_TIME, 2, 2, 1, 10], ship="rival").campaign, LEG + 1)
    with pytest.raises(StarnavError, match="rolled past today"):
        ships.placed(campaign, RIVAL, None)
    flight = Flight(campaign, RIVAL)
    flight.recall()
    assert (flight.ship.place.star, flight.ship.hull, flight.clock, len(flight.flown)) == ("b", 60, LEG, 1)
    assert flight.campaign.settings.now == LEG + 1


def test_going_back_to_an_interruption_leaves_another_crews_arrival_in_the_past():
    first = flown(line_map(replace(RIVAL, crew=True)), SETBACK, "leg")
    second = flown(first.campaign, ON_TIME, stops="ab", ship="rival")
    first = Flight(second.campaign, first.ship)
    first.roll("end", Roller(typed=ON_TIME))
    assert first.campaign.settings.now == 2 * LEG + 5
    first.rewind(first.flown[0])
    assert (first.clock, first.campaign.settings.now) == (77, 77 + LEG)
    assert isinstance(first.question, Halt) and len(first.campaign.log) == 2


def test_rolling_stops_when_an_event_falls_due():
    campaign = line_map(RIVAL, CalendarEvent(id="e", at=100, secret=True))
    flight = flown(campaign, ON_TIME * 2)
    assert flight.ship.place.star == "b" and flight.under_way
    flight.roll("end", Roller(typed=ON_TIME))
    assert flight.ship.place.star == "c"
    assert flown(campaign, ON_TIME * 2, ship="rival").ship.place.star == "c"


def test_a_public_event_does_not_give_away_a_secret_star():
    den = Star(id="den", name="Den", x=7.25, y=0, secret=True)
    fair = CalendarEvent(id="fair", at=99, gm_notes="Den", place=Place(star="den", name="Den", x=7.25))
    campaign = line_map(den, fair, CalendarEvent(id="raid", secret=True))
    for each in (campaign, campaign.applied(campaign.edit("Delete", delete=["den"]))):
        assert player_view(each).events == {"fair": CalendarEvent(id="fair", at=99)}


def test_the_dice_roll_on_the_map_of_each_legs_date():
    campaign = line_map(region(0.5, 3.5, begins=100, ends=200))
    first, second = flown(campaign, [13, 18]).flown
    assert (first.hazards, second.hazards) == ((), ("maw",))
    assert [len(player_view(later(campaign, hours)).hazards) for hours in (99, 100, 200)] == [0, 1, 0]
    assert [(c.at, c.begins) for c in timeline.changes_between(campaign, 0, 200)] == [
        (100, True),
        (200, False),
    ]


def test_a_date_shares_its_tables_and_follows_edits():
    lane = Lane(id="l", a="a", b="b", ends=10)
    campaign = line_map(lane, Lane(id="m", a="b", b="c"))
    assert timeline.as_of(campaign, 0) is campaign
    then = timeline.as_of(campaign, 20)
    assert then.stars is campaign.stars and then.lanes is timeline.as_of(campaign, 30).lanes
    for put in (Lane(id="n", a="a", b="c"), replace(lane, color="#112233"), replace(lane, ends=None)):
        campaign = campaign.applied(campaign.edit("Edit", [put]))
        assert timeline.as_of(campaign, 20) == timeline.as_of(Campaign.of(campaign.records()), 20)


def test_where_a_wormhole_left_the_ship_does_not_show_until_the_crew_is_told():
    flight = flown(line_map(), WORMHOLE)
    flight.come_out(point(flight.campaign, 7.25, 3.75))
    flight.note("They take stock", 5)
    flight.set_out([flight._true_leg(flight.ship.place, point(flight.campaign, 7.25, 4.75), "t-space")])
    flight.roll("end", Roller(typed=ON_TIME))
    view = player_view(flight.campaign)
    assert b"7.2" not in encode(list(view.records())) and view.ship.place is None
    assert all(log.told(view, entry).title for entry in log.entries(view))
    with pytest.raises(StarnavError, match="cannot tell where"):
        find_place(view, "@ship")
    flight.tell_crew()
    assert find_place(player_view(flight.campaign), "@Ship").x == 7.25


def test_a_diversion_is_not_as_planned():
    flight = flown(line_map(), WORMHOLE)
    told = log.told(flight.campaign, flight.flown[0])
    assert (told.result, told.time) == ("Meltdown, diverted", "after 3 d")


def test_an_old_voyage_keeps_the_date_that_it_had_reached():
    voyages = [{"behind": 30.0, "clock": 20.0}, {"clock": 5.0, "over": True}]
    upgrades.to_format_2(
        {"now": 100.0}, {table: [] for table in upgrades.KINDS.values()} | {"voyages": voyages}
    )
    assert [(voyage["clock"], "behind" in voyage) for voyage in voyages] == [(70, False), (5, False)]


def test_the_logs_totals_are_for_each_ship(qapp):
    campaign = flown(flown(line_map(RIVAL), ON_TIME * 2, ship="rival").campaign, ON_TIME, stops="ab").campaign
    (blocks,) = logbook(Copy(campaign, Request("log", "html", gm=True))).sections
    totals = [block.facts[-1].value for block in blocks if isinstance(block, Facts)]
    assert totals == ["12 d", "6 d"]
