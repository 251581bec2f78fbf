"""Three ships played at random: two with crew, and a public rival, under every rulebook."""

import math
import random
from contextlib import closing
from itertools import pairwise

import pytest
from msgspec.structs import replace

from starnav.cli import calendar_report
from starnav.document import Document, load
from starnav.model import (
    CalendarEvent,
    Campaign,
    Course,
    EncounterTable,
    Lane,
    Place,
    Ship,
    Star,
    Stop,
    Trip,
    player_view,
    timeline,
)
from starnav.model.codec import encode
from starnav.model.editing import fog
from starnav.model.places import place_of
from starnav.model.secrecy.ships import is_astray
from starnav.model.tracks import log_of, track
from starnav.render.scene import Scene
from starnav.routing import NoRoute, Planner
from starnav.rules import Rules
from starnav.rules.dice import Roller
from starnav.rules.resolver import Ask
from starnav.voyage import purse
from starnav.voyage.advance import advanced, leaving
from starnav.voyage.encounters.results import TableThrow
from starnav.voyage.flight import Barred, Flight, Halt
from tests.voyage.books import BOOKS, FUELLED_DARK_STARS, under
from tests.voyage.maps import region

DAILY_COST, TOLL = 12, 250


def start(book):
    ships = [
        Ship(id=key, name=key, crew=key != "rival", place=Place(star="a"), hull=9999, full_hull=9999)
        for key in ("ship", "tender", "rival")
    ]
    events = [CalendarEvent(id=f"event{n}", at=400 * n, secret=n % 2 == 0) for n in range(1, 6)]
    hazard, lane = region(0.5, 1.5, begins=300, ends=1500), Lane(id="l", a="b", b="c", toll=TOLL)
    den = Star(id="den", x=3, y=9, secret=True, shows_within=9.01)
    tables = [
        EncounterTable(id="leg", lines="2-6 Hush\n7-12 Hush", scope="region", of="maw"),
        EncounterTable(id="port", lines="Hush\nHush", scope="everywhere", when="arrival"),
    ]
    stats = {"daily_cost": DAILY_COST, "port_days": 0.5}
    campaign = under(book, *ships, *events, hazard, lane, den, *tables, stats=stats)
    return campaign.applied(fog.fogged(campaign))


def set_out(flight, rng):
    campaign = flight.campaign
    stars = [star for star in "abc" if star != flight.ship.place.star]
    places = [flight.ship.place, *(place_of(campaign, campaign.stars[key]) for key in rng.sample(stars, 2))]
    planner = Planner(campaign, flight.ship)
    try:
        legs = planner.route(places[0], places[-1], rng.choice(["fastest", "cheapest"]), places[1:-1]).legs
    except NoRoute:
        legs = [planner.leg(a, b) for a, b in pairwise(places)]
    trip = Trip(stops=(Stop(place=places[0]), Stop(place=places[-1])), by=flight.clock + 400)
    flight.set_out(legs, rng.randrange(10**6), trip)


def step(campaign, rng):
    """A change, and whether the GM has asked for time to run backwards in it."""
    flight = Flight(campaign, campaign.ships[rng.choice(sorted(campaign.ships))])
    question, luck = flight.question, rng.random()
    backs = [entry for entry in flight.flown if flight.can_rewind(entry)]
    if luck < 0.1:
        return advanced(campaign, rng.uniform(0, 100)), False
    if luck < 0.3 and backs:
        flight.rewind(rng.choice(backs))
        return flight.change("Go back"), True
    if 0.9 < luck < 0.92:
        return fog.fogged(campaign), False
    if 0.92 < luck < 0.95 and flight.ship.crew:
        flight.throw_by_hand(campaign.encounters["leg"], seed=rng.randrange(99))
    elif isinstance(question, TableThrow) and luck > 0.7:
        flight.answer(rng.choice(question.throwable.totals))
    elif luck > 0.95:
        flight.pay("Trade", rng.uniform(-900, 900))
    elif luck < 0.35:
        flight.note("Shore leave", rng.uniform(0, 50))
    elif luck < 0.45 and not question and not flight.ship.crew:
        return leaving(campaign, flight.ship, flight.clock + rng.uniform(0, 100)), False
    elif not question:
        set_out(flight, rng)
    elif isinstance(question, Halt) and question.entry.fate == "diverted":
        flight.come_out(place_of(campaign, campaign.stars["b"]), rng.uniform(0, 50))
    elif isinstance(question, Barred) and question.fuel_short and flight.sources:
        flight.refuel(rng.choice(flight.sources).key, question.fuel_short, Roller(rng.randrange(99)))
    elif isinstance(question, Barred):
        flight.stop()
        flight.put(replace(flight.ship, place=place_of(campaign, campaign.stars["a"])))
    elif isinstance(question, Ask) and not question.dice:
        flight.answer(1, "picked")
    else:
        flight.roll(rng.choice(["throw", "leg", "end"]))
    return flight.change("Play"), False


def check_dates(before, after, went_back):
    now = after.settings.now
    assert went_back or now >= before.settings.now - 1e-6
    for key, voyage in after.voyages.items():
        assert key not in before.voyages or voyage.trip.by == before.voyages[key].trip.by
    for ship in after.ships.values():
        stretches = track(after, ship.id)
        assert all(a.ended <= b.began + 1e-6 for a, b in pairwise(stretches))
        assert not ship.crew or all(stretch.ended <= now + 1e-6 for stretch in stretches)
    if log_of(before, "rival") != log_of(after, "rival"):
        assert now == before.settings.now


def check_agreement(campaign):
    view, now = player_view(campaign), campaign.settings.now
    assert view == player_view(Campaign.of(campaign.records()))
    assert all(entry.ended <= now + 1e-6 for entry in view.log.values())
    printed = {ship["name"]: ship["position"] for ship in calendar_report.today(campaign)["ships"]}
    astray = {ship.name for ship in campaign.ships.values() if is_astray(campaign, ship)}
    for shown in (campaign, view, timeline.as_of(campaign, now)):
        drawn = {ship.name: [at.x, at.y, at.z] for ship, at in Scene(shown).ships}
        assert drawn == {name: at for name, at in printed.items() if shown is not view or name not in astray}


def check_findings(before, after):
    """Only a crew finds anything, it finds all that it has come to, and it reads no table."""
    view = player_view(after)
    assert b"Hush" not in encode(list(view.records()))
    assert all(after.stars[key].surveyed for key in fog.visited(after))
    assert not any(entry.encounters or entry.sighted or entry.surveyed for entry in log_of(after, "rival"))
    if log_of(before, "rival") != log_of(after, "rival"):
        assert after.stars == before.stars
    crossings = [
        entry
        for entry in after.log.values()
        if entry.ship != "rival" and entry.kind == "leg" and entry.fate == "arrives"
        if min(entry.start.x, entry.end.x) < 3 < max(entry.start.x, entry.end.x)
    ]
    assert "den" in view.stars or not crossings


def check_accounts(campaign):
    """The tank and the purse, worked out afresh from what each log says was done."""
    view = player_view(campaign)
    for chart in (campaign, view):
        for ship in chart.ships.values():
            if chart is view and ship.id == "rival" and not all(view.stars[key].surveyed for key in "abc"):
                continue  # the crew's log leaves out its refuelling at unsurveyed stars
            rules, entries = Rules(chart.settings, ship), log_of(chart, ship.id)
            if tank := rules.tank:
                aboard = tank.size
                for entry in entries:
                    aboard += entry.refuel.amount if entry.refuel else 0
                    if entry.kind == "leg":
                        aboard -= rules.burn(Course(distance=distance_of(campaign.log[entry.id])))
                    assert 0 <= aboard <= tank.size and entry.fuel_left in (None, aboard)
                assert tank.aboard == aboard
            true = [campaign.log[entry.id] for entry in entries]
            traded = sum(entry.payments[0].amount for entry in true if entry.name == "Trade")
            bought = sum(entry.refuel.cost for entry in true if entry.refuel)
            days = sum(entry.ship_hours for entry in true if entry.voyage) / 24
            tolls = TOLL * sum(entry.charted for entry in true)
            balance = purse.balance(chart, ship) or 0
            assert math.isclose(balance, traded - bought - tolls - DAILY_COST * days, abs_tol=1e-6)


def distance_of(entry):
    return entry.distance / entry.share


PLAYS = [
    *(pytest.param("dark-stars", seed, id=f"dark-stars-{seed}") for seed in range(2, 12)),
    *(pytest.param(book, seed, id=f"{book}-{seed}") for book in BOOKS for seed in range(2)),
    *(pytest.param(FUELLED_DARK_STARS, seed, id=f"fuelled-{seed}") for seed in range(3)),
]


@pytest.mark.parametrize(("book", "seed"), PLAYS)
def test_dates_keep_their_order_and_every_copy_agrees(book, seed, tmp_path):
    rng, path = random.Random(seed), tmp_path / "play.starnav"
    with closing(Document.create(path, start(book))) as document:
        for _ in range(80):
            before = document.campaign
            change, went_back = step(before, rng)
            document.apply(change)
            check_dates(before, document.campaign, went_back)
            check_agreement(document.campaign)
            check_accounts(document.campaign)
            check_findings(before, document.campaign)
        assert load(path) == document.campaign and len(document.campaign.log) > 10
        while document.position:
            document.undo()
        assert load(path) == start(book)
