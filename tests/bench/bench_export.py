"""Handouts, from the true campaign to the file on disk."""

import tempfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

from msgspec.structs import replace

from starnav.export import write_itinerary, write_log, write_map
from starnav.export.request import FORMATS
from starnav.model import Ship, Stop, Trip, player_view
from starnav.model.places import place_of
from starnav.render import ensure_gui
from starnav.routing import Planner
from starnav.ui.exporting.dialog import ExportDialog
from starnav.voyage.flight import Flight
from tests.bench.bench_chart import window_on
from tests.bench.bench_editor import watched
from tests.bench.harness import Row, sector, timed

SHIP = Ship(name="Kestrel", range=4, hull=900)


def _plan(campaign):
    """The first ten legs of a way from the middle of the map."""
    stars = sorted((s for s in campaign.stars.values() if not s.secret), key=lambda star: (star.x, star.id))
    middle = stars[len(stars) // 2]
    far = min(stars, key=lambda star: abs(abs(star.x - middle.x) + abs(star.y - middle.y) - 45))
    trip = Trip(stops=tuple(Stop(place=place_of(campaign, star)) for star in (middle, far)))
    plan = Planner(player_view(campaign), SHIP).plan(trip, "fastest")
    return replace(plan, route=replace(plan.route, legs=plan.route.legs[:10]))


def _logged(campaign, count):
    flight = Flight.begin(campaign, SHIP, _plan(campaign).route.legs, seed=1)
    flight.roll("end")
    flown = list(flight.campaign.log.values())
    entries = [replace(flown[n % len(flown)], id=f"entry{n}", number=n) for n in range(count)]
    return campaign.applied(campaign.edit("Log", entries))


def in_the_window(campaign, where, formats):
    with window_on(campaign) as window, tempfile.TemporaryDirectory() as folder:
        dialog = partial(window.findChild, ExportDialog)
        yield from watched(
            "Open the export dialog", window.commands["export_map"].trigger, lambda: dialog().proof, where
        )
        for key in formats:
            kind, choose = FORMATS["map"][key], partial(dialog().form.choose, "map", key)
            yield from watched(f"Preview: {kind.label}", choose, lambda: dialog().proof, where)
            with patch("starnav.ui.exporting.dialog.ask_save", return_value=Path(folder, key + kind.suffix)):
                yield from watched(f"Save: {kind.label}", dialog().save_button.click, lambda: True, where)


def rows():
    ensure_gui()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for stars in (500, 10_000, 100_000):
            campaign = sector(stars)
            plan, where = _plan(campaign), f"{stars:,} hex"
            ms = timed(lambda c=campaign, p=plan: write_itinerary(folder / "trip.pdf", c, p), 3)
            yield Row(f"Itinerary PDF, {len(plan.route.legs)} legs", where, ms, 500)
            yield Row("Map PNG", where, timed(lambda c=campaign: write_map(folder / "map.png", c)))
            if stars <= 10_000:
                ms = timed(lambda c=campaign: write_map(folder / "atlas.pdf", c, format="atlas"))
                yield Row("Atlas PDF", where, ms, 4000)
        for count in (500, 5000):
            campaign = _logged(sector(500), count)
            for suffix in ("pdf", "html", "md"):
                ms = timed(lambda c=campaign, s=suffix: write_log(folder / f"log.{s}", c, gm=True))
                yield Row(f"Voyage log as {suffix}, {count:,} entries", "500 hex", ms)
    yield from in_the_window(sector(100_000), "100,000 hex", ("png", "svg", "pdf", "poster", "web", "csv"))
