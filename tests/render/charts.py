"""Maps with some of everything, and pictures of them."""

import math
import random

import numpy as np
from PySide6.QtGui import QImage, QPainter

from starnav.model import (
    Campaign,
    Hazard,
    Label,
    Lane,
    Leg,
    Route,
    Sector,
    Settings,
    Ship,
    Star,
    Territory,
    hexes,
)
from starnav.model.chart import BODY_NAMES, HAZARD_NAMES
from starnav.model.geometry import hex_area, polygons_of
from starnav.model.places import place_of
from starnav.render import DARK, Viewport, ensure_gui, extent, paint_chart

SYLLABLES = [
    "al",
    "be",
    "cor",
    "da",
    "el",
    "fen",
    "gar",
    "hy",
    "is",
    "jor",
    "ka",
    "lum",
    "mir",
    "no",
    "os",
    "pel",
    "qua",
    "ris",
    "sol",
    "tur",
]


def ring(x, y, radius, sides=24):
    turns = [i * math.tau / sides for i in range(sides)]
    points = [(x + radius * math.cos(turn), y + radius * math.sin(turn)) for turn in turns]
    return (((*points, points[0]),),)


def busy_map(seed=1, grid="hex", columns=16, rows=20, secrets=True):
    rng = random.Random(seed)
    cells = [(c, r) for c in range(1, columns + 1) for r in range(1, rows + 1)]
    stars = []
    for number, cell in enumerate(sorted(rng.sample(cells, len(cells) * 2 // 5))):
        x, y = hexes.centre(*cell)
        if grid == "free":
            x, y = x + rng.uniform(-0.5, 0.5), y + rng.uniform(-0.5, 0.5)
        stars.append(
            Star(
                id=f"s{number}",
                name="".join(rng.choices(SYLLABLES, k=rng.randint(2, 4))).title(),
                x=x,
                y=y,
                z=rng.uniform(-4, 4) * (grid == "free"),
                body=rng.choice([*BODY_NAMES, *"GKKMMM"]),
                zone=rng.choice([""] * 10 + ["amber", "red"]),
                beacon=rng.random() < 0.1,
                secret=secrets and number % 17 == 5,
                watch_ly=13.0 if number == 30 else None,
            )
        )
    stars.append(Star(id="twin", name="Twin", x=stars[9].x, y=stars[9].y, body="M"))
    lanes = [
        Lane(id=f"{a.id}-{b.id}", a=a.id, b=b.id, secret=secrets and rng.random() < 0.1)
        for at, a in enumerate(stars)
        for b in stars[:at]
        if 0 < math.dist((a.x, a.y), (b.x, b.y)) < 2.1 and rng.random() < 0.2
    ]
    kinds = [{"preset": preset} for preset in HAZARD_NAMES]
    kinds += [
        {"impassable": True},
        {"effect": "nebula", "penalty": 0},
        {"effect": "null_field", "penalty": 0},
    ]
    kinds += [{"spaces": ("charged",), "name": "Ion jet"}, {"secret": secrets, "name": "The Maw"}]
    hazards = [
        Hazard(id=f"h{at}", polygons=ring(*hexes.centre(*rng.choice(cells)), rng.uniform(0.9, 1.8)), **kind)
        for at, kind in enumerate(kinds)
    ]
    realm = polygons_of(hex_area(cell for cell in cells if math.dist(cell, (5, 6)) < 4.5))
    settings = Settings(name="Test Reach", grid=grid, spaces=("t-space", "void", "charged"))
    ship = Ship(name="Kestrel", place=place_of(Campaign(settings), stars[20]))
    names = ("Anvil", "Bellows", "Cinder", "Dross")
    return Campaign.of(
        [
            settings,
            ship,
            *stars,
            *lanes,
            *hazards,
            Territory(id="realm", name="Free League", polygons=realm),
            Label(id="label", name="The Long Dark", x=9.0, y=-16.0),
            *[Sector(id="sector", name="Test", columns=columns, rows=rows, subsectors=names)]
            * (grid == "hex"),
        ]
    )


def route_through(campaign, ids, spaces=("t-space",)):
    places = [place_of(campaign, campaign.stars[key]) for key in ids]
    legs = [
        Leg(
            start=places[at],
            end=end,
            distance=1,
            planned_hours=72,
            expected_hours=80,
            mishap=(0.1, 0.5, 0.3, 0.65, 0.8)[at % 5],
            space=spaces[at % len(spaces)],
        )
        for at, end in enumerate(places[1:])
    ]
    return Route(start=places[0], legs=tuple(legs))


def pixels(image):
    """As rows of (blue, green, red)."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def drawn(campaign, view=None, style=DARK, **options):
    ensure_gui()
    view = view or Viewport.fitting(extent(campaign), 640, 720, 10)
    image = QImage(view.width, view.height, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        paint_chart(painter, campaign, view, style, **options)
    return image


LANE_KINDS = {
    "plain": {},
    "one way": {"one_way": True},
    "toll": {"toll": 500.0},
    "helps": {"modifier": 2},
    "hinders": {"modifier": -1},
    "all three": {"one_way": True, "toll": 50.0, "modifier": 1},
    "gate": {"hours": 6.0},
    "one-way gate with a toll": {"hours": 0.0, "one_way": True, "toll": 9.0},
}


def one_lane(length=3, **fields):
    a, b = (Star(id=key, name=key, x=x, y=0.0) for key, x in (("Aster", 0.0), ("Brume", float(length))))
    return Campaign.of([Settings(grid="free"), a, b, Lane(id="lane", a="Aster", b="Brume", **fields)])
