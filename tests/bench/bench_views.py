"""What Traveller's marks cost a frame, and turning a map that has heights."""

import random

from msgspec.structs import replace
from PySide6.QtCore import QPointF

from starnav.generate import Recipe, generate
from starnav.model.sight import Sight
from starnav.render import ensure_gui
from tests.bench.bench_chart import frames, p95, settle, window_on
from tests.bench.harness import SEED, Row, sector, timed


def with_stars(campaign, change):
    return campaign.applied(campaign.edit("Change", map(change, campaign.stars.values())))


def worst_pan(campaign):
    with window_on(campaign) as window:
        canvas, worst = window.canvas, 0
        whole = canvas.view
        for room in (9, 20, 32, 64, 100):
            canvas.centre_on(whole.x, whole.y, room)
            settle(canvas)
            worst = max(worst, p95(frames(canvas, lambda: canvas.pan(QPointF(-14, 8)), 60)))
    return worst


def turning(campaign, sight):
    """A frame for each step of the drag, then the time until the last picture is whole."""
    with window_on(campaign) as window:
        canvas = window.canvas
        canvas.sight = sight

        def step():
            canvas.sight = canvas.sight.swung(2, 0)
            canvas.repaint()

        return timed(step, 30), timed(lambda: (step(), settle(canvas)), 3)


def rows():
    ensure_gui()
    rng = random.Random(SEED)

    def as_world(star):
        uwp = f"{rng.choice('ABCDEX')}{rng.randrange(10**6):06}-{rng.randrange(10)}"
        bases = rng.choice(["", "", "", "N", "S", "NS", "KM"])
        return replace(star, facts=(("UWP", uwp), ("Bases", bases), ("PBG", f"10{rng.randrange(3)}")))

    plain = with_stars(sector(100_000), lambda star: replace(star, facts=()))
    work = "Pan among Traveller worlds at the worst of 5 zooms, against plain stars"
    yield Row(work, "100,000 hex, even", worst_pan(with_stars(plain, as_world)), 16, worst_pan(plain))
    for stars in (200, 2000):
        generated = generate(Recipe(stars=stars, grid="free", depth=20, seed=SEED))
        yield Row("Turn a generated map: a frame", f"{stars:,} free", turning(generated, Sight(0, 55))[0], 50)
    for stars in (2000, 20_000, 100_000):
        reach = stars**0.5 / 2
        deep = with_stars(sector(stars, "free"), lambda s, r=reach: replace(s, z=rng.uniform(-r, r)))
        for what, sight in (("whole map", Sight(0, 55)), ("slice", Sight(0, 55, (-reach / 8, reach / 8)))):
            frame, whole = turning(deep, sight)
            yield Row(f"Turn the {what}: a frame", f"{stars:,} free", frame)
            yield Row(f"Turn the {what}: until all is drawn", f"{stars:,} free", whole)
