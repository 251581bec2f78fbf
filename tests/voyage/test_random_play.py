"""Three ships played at random: two with crew, and a public rival."""

import random
from contextlib import closing
from itertools import pairwise

import pytest

from starnav.cli import calendar_report
from starnav.document import Document, load
from starnav.model import CalendarEvent, Campaign, Place, Ship, Stop, Trip, player_view, timeline
from starnav.model.places import place_of
from starnav.model.tracks import log_of, track
from starnav.render.scene import Scene
from starnav.routing import Planner
from starnav.rules.resolver import Ask
from starnav.voyage.advance import advanced, leaving
from starnav.voyage.flight import Flight, Halt
from tests.voyage.maps import line_map, region


def start():
    ships = [
        Ship(id=key, name=key, crew=key != "rival", place=Place(star="a"), hull=9999, full_hull=9999)
        for key in ("ship", "tender", "rival")
    ]
    events = [CalendarEvent(id=f"event{n}", at=400 * n, secret=n % 2 == 0) for n in range(1, 6)]
    return line_map(*ships, *events, region(0.5, 1.5, begins=300, ends=1500))


def set_out(flight, rng):
    campaign = flight.campaign
    stars = [star for star in "abc" if star != flight.ship.place.star]
    places = [flight.ship.place, *(place_of(campaign, campaign.stars[key]) for key in rng.sample(stars, 2))]
    legs = [Planner(campaign).leg(a, b, "t-space") for a, b in pairwise(places)]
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
    if luck < 0.35:
        flight.note("Shore leave", rng.uniform(0, 50))
    elif luck < 0.45 and not question and not flight.ship.crew:
        return leaving(campaign, flight.ship, flight.clock + rng.uniform(0, 100)), False
    elif not question:
        set_out(flight, rng)
    elif isinstance(question, Halt) and question.entry.fate == "diverted":
        flight.come_out(place_of(campaign, campaign.stars["b"]), rng.uniform(0, 50))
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
    for shown in (campaign, view, timeline.as_of(campaign, now)):
        assert {ship.name: [at.x, at.y, at.z] for ship, at in Scene(shown).ships} == printed


@pytest.mark.parametrize("seed", range(12))
def test_dates_keep_their_order_and_every_copy_agrees(seed, tmp_path):
    rng, path = random.Random(seed), tmp_path / "play.starnav"
    with closing(Document.create(path, start())) as document:
        for _ in range(80):
            before = document.campaign
            change, went_back = step(before, rng)
            document.apply(change)
            check_dates(before, document.campaign, went_back)
            check_agreement(document.campaign)
        assert load(path) == document.campaign and len(document.campaign.log) > 10
        while document.position:
            document.undo()
        assert load(path) == start()
