"""Searching, avoiding and colouring by facts, among stars that each have a world's codes."""

import dataclasses
import random

from msgspec.structs import replace

from starnav.model import Campaign, Trip
from starnav.model.editing.listing import Listing
from starnav.model.finding.groups import groups_by
from starnav.model.finding.results import find, prepare
from starnav.render import ensure_gui
from starnav.routing.trip.limits import limits_of
from tests.bench.bench_chart import window_on
from tests.bench.bench_editor import watched
from tests.bench.bench_solver import uncached
from tests.bench.harness import SEED, Row, command_ms, sector, stored, timed

SEARCHES = (
    "a",
    "Ag",
    "A788",
    "naval base",
    "starport A, tech level 12+",
    "no naval base",
    "A?8",
    "nothing like it",
)


def worlds(count):
    rng, campaign = random.Random(SEED), sector(count)

    def facts():
        digits = "".join(rng.choices("0123456789A", k=6))
        return (
            ("UWP", f"{rng.choice('ABCDEX')}{digits}-{rng.choice('56789ABCDEF')}"),
            ("Bases", rng.choice(["", "", "N", "S", "NS"])),
            ("Remarks", " ".join(rng.sample(["Ag", "Ni", "Ri", "Lo", "Hi", "In", "Po", "De"], 2))),
            ("PBG", f"{rng.randint(1, 9)}{rng.randint(0, 3)}{rng.randint(0, 4)}"),
        )

    stars = [replace(star, facts=facts()) for star in campaign.stars.values()]
    return Campaign.of([*(each for each in campaign.records() if each.id not in campaign.stars), *stars])


def _rows(count):
    campaign, where = worlds(count), f"{count:,} worlds"
    yield Row("Index the facts, once", where, timed(lambda: prepare(campaign)))
    listing = Listing(campaign)
    for work, search in (("a box", lambda text: find(campaign, text, 12)), ("the list", listing.find)):
        slowest = max(timed(lambda search=search, text=text: search(text), 3) for text in SEARCHES)
        yield Row(f"Search by facts in {work}, slowest", where, slowest, 100)
    trip = Trip(avoid=("naval base",))
    yield Row("Find the stars to avoid", where, timed(lambda: limits_of(campaign, trip), 3), 100)
    yield Row("Group the stars by starport", where, timed(lambda: groups_by(campaign, "starport")))
    star = replace(next(iter(campaign.stars.values())), tags=("ice",))
    edited = campaign.applied(campaign.edit("", [star]))
    yield Row("Search by facts after an edit", where, timed(lambda: find(edited, "ice", 12)), 100)
    with stored(campaign) as path:
        yield Row("`starnav find`", where, command_ms("find", path, "naval base"))
    yield from _in_the_window(uncached(campaign), where)


def _in_the_window(campaign, where):
    ensure_gui()
    with window_on(campaign) as window:
        panel, canvas = window.show_panel("objects"), window.canvas

        def listed():
            return not panel.busy

        yield from watched("First search by a fact", lambda: panel.search.setText("naval"), listed, where)

        def colour():
            canvas.layers = dataclasses.replace(canvas.layers, colour_by="starport")

        yield from watched("Colour by starport", colour, lambda: canvas.settled, where)


def rows():
    for count in (10_000, 100_000):
        yield from _rows(count)
