"""A cross-map trip under each rulebook, by the API, the command line and the window.

The baseline is the same work under Dark Stars, on a map of the same size. Classic Jump, Cepheus and
Spike Drive plan with fuel.
"""

from starnav import Planner
from starnav.generate import Recipe, generate
from starnav.model import player_view, timeline
from starnav.render import ensure_gui
from starnav.rules import BUILT_IN
from starnav.voyage.advance import advanced
from starnav.voyage.flight import Flight
from tests.bench.bench_chart import window_on
from tests.bench.bench_editor import watched
from tests.bench.bench_solver import crossings, trip, uncached
from tests.bench.harness import SEED, Row, command_ms, stored, timed


def by_api(campaign, pair):
    known, question = player_view(uncached(campaign)), trip(campaign, *pair)
    planner, cards = Planner(known), {}
    yield "The cards", timed(lambda: cards.update(planner.cards(question)))
    route = cards["fastest"]
    yield "A forecast", timed(lambda: planner.forecast(route).quantile(0.5))
    flight = Flight.begin(campaign, campaign.ship, route.legs[:10], seed=SEED)
    yield "Roll up to ten legs", timed(lambda: flight.roll("end"))
    later = flight.campaign
    player_view(later)
    yield "Move the calendar on", timed(lambda: player_view(later.applied(advanced(later, 24))), repeat=3)
    yield "The map on another date", timed(lambda: timeline.as_of(later, later.settings.now - 100), repeat=3)


def by_command(campaign, pair):
    with stored(campaign) as path:
        yield "`starnav route`", command_ms("route", path, *pair)


def by_window(campaign, pair):
    with window_on(uncached(campaign)) as window:
        session = window.session
        whole, _ = watched("", lambda: session.set_trip(trip(campaign, *pair)), lambda: session.plan)
        yield "The cards in the window", whole.ms


def rows():
    ensure_gui()
    list(measured(60))  # so that no row pays for loading a library
    yield from measured(440)
    yield from measured(10_000)


def measured(size):
    baselines = {}
    for book in BUILT_IN:
        campaign = generate(Recipe(stars=size, seed=SEED, rules=book))
        pair = next(crossings(player_view(campaign), 1, campaign.ship))
        for measure in (by_api, by_command, by_window):
            for work, ms in measure(campaign, pair):
                baseline = baselines.setdefault(work, ms)
                yield Row(work, f"{size:,}, {book}", ms, baseline_ms=baseline)
