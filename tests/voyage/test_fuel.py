"""The tank and the purse in flight."""

import pytest
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.export import write_log
from starnav.model import CalendarEvent, Lane, Ship, Star, player_view
from starnav.routing import Planner
from starnav.routing.trip.ship_trips import rest_of_voyage
from starnav.rules import Rules
from starnav.rules.dice import Roller
from starnav.rules.resolver import Ask
from starnav.voyage import fuel, log, purse, status
from starnav.voyage.advance import advanced
from starnav.voyage.flight import Barred, Clear, Flight
from starnav.voyage.refit import refit
from tests.voyage.books import FUELLED_DARK_STARS, under
from tests.voyage.maps import ON_TIME, SETBACK, flown, line_map, region
from tests.voyage.test_crew_log import crew


def begun(campaign, ship="ship", goal="Cinder"):
    ship = campaign.ships[ship]
    route = Planner(campaign, ship).route("Aster", goal, "fastest")
    return Flight.begin(campaign, ship, route.legs, 1), route


def test_a_voyage_costs_and_takes_what_was_planned():
    campaign = under(
        "classic-jump", Lane(id="l", a="b", b="c", toll=300), stats={"port_days": 2, "daily_cost": 10}
    )
    flight, route = begun(campaign)
    flight.roll("end")
    assert purse.totals(flight.flown) == {"fuel": -20_000, "tolls": -300, "running": -160}
    assert purse.balance(flight.campaign, flight.ship) == -route.cost
    assert flight.campaign.settings.now == route.expected_hours == 16 * 24
    assert [entry.fuel_left for entry in flight.flown] == [0, 2, 0]
    assert status.condition(flight.campaign, flight.ship) == ["Fuel 0 of 2 parsecs", "Spent 20,460 cr"]


def test_skimming_throws_its_die_and_taints_the_tank():
    flight, _ = begun(under("classic-jump", tags=["gas giant"]))
    flight.roll("leg")
    ask = flight.question
    assert (ask.reason, str(ask.dice), ask.options[4].name) == ("Time to refuel", "d6", "takes 5 h")
    with pytest.raises(StarnavError, match="gives 1 to 6"):
        flight.answer(7)
    flight.answer(5)
    assert flight.campaign.settings.now == 168 + 5 and flight.tank.unrefined
    assert flight.question.modifiers == (("Unrefined fuel", 1),)
    flight.answer(7)
    assert not flight.tank.unrefined and purse.balance(flight.campaign, flight.ship) is None


def test_nothing_is_bought_until_the_leg_begins():
    flight, _ = begun(under("classic-jump", tags=["unrefined fuel"]))
    flight.roll("leg")
    assert flight.question.modifiers == (("Unrefined fuel", 1),) and flight.call_due.amount == 2
    flight.stop()
    assert flight.tank.aboard == 0 and not purse.totals(flight.flown)


def test_a_misjump_burns_its_fuel_and_can_strand_the_ship():
    flight, _ = begun(under("classic-jump", stats={"overdue": 1, "tank": 3}))
    flight.roll("end", Roller(typed=[12, 2, 3, 1]))
    assert flight.tank.aboard == 1 and "Stranded" in status.stranded_text(flight.campaign, flight.ship)
    flight.receive_fuel(1, 5000, 48, unrefined=True)
    assert fuel.is_stranded(flight.campaign, flight.ship)
    flight.put(Star(id="near", x=0, y=8))
    assert not fuel.is_stranded(flight.campaign, flight.ship)
    with pytest.raises(StarnavError, match="room for 1 parsec"):
        flight.receive_fuel(2, 0, 0, unrefined=False)


def test_a_leg_that_lacks_fuel_on_the_day_is_barred_until_it_has_some():
    flight, _ = begun(under("classic-jump", stats={"port_days": 1}))
    flight.put(replace(flight.campaign.stars["b"], tags=("unrefined fuel",)))
    flight.roll("end")
    barred = flight.question
    assert isinstance(barred, Barred) and barred.fuel_short == 2 and flight.campaign.settings.now == 168
    assert barred.reasons == ["The jump takes 2 parsecs of fuel, and the ship has none."]
    with pytest.raises(StarnavError, match="cannot take on"):
        flight.refuel("refined", 2, Roller())
    flight.refuel("unrefined", 2, Roller())
    flight.roll("end", Roller(typed=[7]))
    assert flight.ship.place.star == "c" and purse.totals(flight.flown) == {"fuel": -4000}


def test_a_gate_takes_its_hours_and_no_throw_or_fuel():
    gate = Lane(id="g", a="a", b="c", hours=5, toll=50, one_way=True)
    flight, _ = begun(under("cepheus", gate, region(0.5, 1.5, impassable=True)))
    assert isinstance(flight.question, Clear)
    closed = Flight(flight.campaign, flight.ship)
    closed.put(delete=("g",))
    assert "No gate leads" in closed.question.reasons[0]
    flight.roll("end")
    (entry,) = flight.flown
    assert (entry.outside_hours, entry.throws, entry.fuel_left) == (5, (), 2)
    assert log.told(flight.campaign, entry).facts == ["4 pc by gate", "Fuel left: 2 parsecs", "Tolls 50 cr"]


def test_a_secret_lanes_toll_does_not_give_it_away():
    plan, _ = begun(under("plain"), goal="Brume")
    flights = []
    for records in ([], [Lane(id="l", a="a", b="b", secret=True, toll=99)]):
        campaign = under("plain", *records)
        flights.append(Flight.begin(campaign, campaign.ship, plan.voyage.legs))
        flights[-1].roll("end")
    assert crew(flights[0]) == crew(flights[1])


def test_going_back_to_an_interruption_gives_back_fuel_and_money():
    flight, _ = begun(under(FUELLED_DARK_STARS, stats={"daily_cost": 24, "port_days": 1}))
    flight.roll("leg", Roller(typed=SETBACK))
    waiting = flight.campaign
    flight.roll("end", Roller(typed=ON_TIME))
    assert purse.balance(flight.campaign, flight.ship) == -70 - flight.campaign.settings.now
    flight.rewind(flight.flown[0])
    assert flight.ship == waiting.ship
    assert purse.balance(flight.campaign, flight.ship) == purse.balance(waiting, flight.ship) == -77
    flight.roll("end", Roller(typed=ON_TIME))
    assert purse.totals(flight.flown)["fuel"] == -70 and flight.ship.place.star == "c"


def test_a_rival_shows_only_the_fuel_and_money_that_it_has_today():
    campaign = under("classic-jump", Ship(id="rival", crew=False), stats={"fuel": 0, "port_days": 1})
    flight, _ = begun(campaign, "rival")
    flight.roll("end")
    campaign = flight.campaign
    seen = []
    for hours in (0, 168, 24, 168):
        campaign = campaign.applied(advanced(campaign, hours))
        view = player_view(campaign)
        rival = view.ships["rival"]
        seen.append((Rules(view.settings, rival).tank.aboard, purse.balance(view, rival)))
    assert seen == [(2, -20_000), (0, -20_000), (2, -40_000), (0, -40_000)]


def test_an_event_that_falls_due_in_port_stops_the_rolling_before_the_ship_leaves():
    flight, _ = begun(under("cepheus", CalendarEvent(id="e", at=1), stats={"fuel": 0}, tags=["gas giant"]))
    flight.roll("end", Roller(typed=[6, 1, 12, 12, 12, 20]))
    assert flight.ship.place.star == "a" and isinstance(flight.question, Ask)
    assert [event.id for event in status.just_due(flight.campaign, flight.ship)] == ["e"]


@pytest.mark.parametrize("book", ["classic-jump", "plain", "dark-stars"])
def test_days_in_port_stop_for_an_event_and_are_spent_once(book):
    flight, _ = begun(under(book, stats={"port_days": 3}))
    flight.roll("leg", Roller(typed=ON_TIME if book == "dark-stars" else []))
    arrived = flight.campaign.settings.now
    flight.put(CalendarEvent(id="flown", at=1), CalendarEvent(id="fair", at=arrived + 24))
    flight.roll("end")
    assert (flight.ship.place.star, flight.campaign.settings.now) == ("b", arrived + 72)
    assert [event.id for event in status.just_due(flight.campaign, flight.ship)] == ["fair"]
    assert log.summary(flight.campaign, flight.flown)[0] == log.summary(flight.campaign, flight.flown[:1])[0]
    (ahead,) = rest_of_voyage(flight.campaign, flight.ship).route.legs
    alone = Planner(flight.campaign).route("Brume", "Cinder", "fastest").legs[0]
    assert not ahead.waiting_hours and not ahead.refuel
    assert ahead.expected_hours == pytest.approx(alone.expected_hours)
    flight.roll("end", Roller(typed=ON_TIME if book == "dark-stars" else []))
    assert [entry.kind for entry in flight.flown] == ["leg", "event", "leg"]


def test_the_exported_log_names_its_book_and_keeps_the_account(qapp, tmp_path):
    flight, _ = begun(under("classic-jump"))
    flight.pay("Opening funds", 50_000)
    flight.roll("end")
    write_log(tmp_path / "log.md", flight.campaign)
    text = (tmp_path / "log.md").read_text(encoding="utf-8")
    assert all(part in text for part in ("Classic jump", "Purse 30,000 cr", "Fuel 20,000 cr", "0 misjumps"))


def test_a_drive_is_paid_for_once_and_one_with_no_price_is_free():
    campaign = line_map()
    for _ in range(2):
        campaign = campaign.applied(refit(campaign, campaign.ship, "Type 1"))
    assert (campaign.ship.drive, purse.balance(campaign, campaign.ship)) == (1, -5000)
    trader = under("classic-jump")
    trader = trader.applied(refit(trader, trader.ship, "Jump 3"))
    assert Rules(trader.settings, trader.ship).range == 3 and not trader.log


def test_a_campaign_with_no_money_or_fuel_shows_none():
    flight = flown(line_map(), ON_TIME, stops="ab")
    assert status.condition(flight.campaign, flight.ship) == ["Hull 60 of 60"]
    assert log.told(flight.campaign, flight.flown[0]).facts == ["2 pc"]
    flight.pay("Freight", 1500)
    flight.pay("", -200.5)
    assert status.condition(flight.campaign, flight.ship)[-1] == "Purse 1,300 cr"


def test_a_ship_that_can_carry_on_from_an_interruption_is_not_stranded():
    flight = flown(under(FUELLED_DARK_STARS), SETBACK, reach="leg")
    assert flight.tank.aboard == 0 and not fuel.is_stranded(flight.campaign, flight.ship)
    flight.stop()
    assert fuel.is_stranded(flight.campaign, flight.ship)


def test_a_ship_that_is_lost_is_not_called_stranded():
    flight, _ = begun(under("classic-jump", stats={"overdue": 4}))
    flight.roll("end", Roller(typed=[12]))
    assert flight.flown[-1].fate == "lost" and not fuel.is_stranded(flight.campaign, flight.ship)
