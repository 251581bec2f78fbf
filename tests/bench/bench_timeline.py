"""A calendar with many events, and hazards and lanes that come and go, by all three ways in."""

import random
from functools import partial

from msgspec.structs import replace

from starnav.model import CalendarEvent, player_view, timeline
from starnav.model.places import place_of
from starnav.render import ensure_gui
from starnav.voyage.advance import advanced
from tests.bench.bench_chart import settle, window_on
from tests.bench.bench_editor import watched
from tests.bench.bench_table import at_rest
from tests.bench.harness import SEED, Row, command_ms, sector, stored, timed

YEAR = 365 * 24


def busy(stars, count):
    """So many events in the coming year, and as many lanes that end in it. So does every hazard."""
    rng, campaign = random.Random(SEED), sector(stars)

    def date():
        return campaign.settings.now + rng.uniform(1, YEAR)

    events = [
        CalendarEvent(id=f"event {star.id}", name="Market day", at=date(), place=place_of(campaign, star))
        for star in rng.sample(list(campaign.stars.values()), count)
    ]
    dated = [*campaign.hazards.values(), *list(campaign.lanes.values())[:count]]
    return campaign.applied(campaign.edit("", [*events, *(replace(each, ends=date()) for each in dated)]))


def measured(stars, count):
    campaign, where = busy(stars, count), f"{stars:,} hex, {count:,} events"
    player_view(campaign)
    ms = timed(lambda: player_view(campaign.applied(advanced(campaign, 7 * 24))))
    yield Row("Move the calendar on a week", where, ms, 100)
    later = campaign.settings.now + YEAR / 2
    yield Row("The map half a year on", where, timed(partial(timeline.as_of, campaign, later)), 100)
    with stored(campaign) as path:
        yield Row("`starnav advance`", where, command_ms("advance", path, 7))
    with window_on(campaign) as window:
        yield from watched("Open the Calendar panel", partial(window.show_panel, "calendar"), at_rest, where)
        panel = window.show_panel("calendar")

        def slide():
            panel.slider.bar.setValue(panel.slider.bar.value() + panel.slider.bar.pageStep())
            settle(window.canvas)

        yield Row("Slide the date by a week, redrawn", where, timed(slide, 5), 100)
        ms = timed(lambda: (panel.week.click(), settle(window.canvas)), 5)
        yield Row("Press +1 week, redrawn", where, ms, 100)


def rows():
    ensure_gui()
    yield from measured(1000, 100)
    yield from measured(10_000, 1000)
