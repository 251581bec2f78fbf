"""Campaigns to export."""

import io
import re
from pathlib import Path

from msgspec.structs import replace
from pypdf import PdfReader

from starnav.export.gate import admit
from starnav.export.outputs import files
from starnav.export.request import FORMATS, Request
from starnav.model import Campaign, Hazard, Lane, Settings, Ship, Star, Stop, Trip, hexes, player_view
from starnav.model.places import place_of
from starnav.routing import Planner
from starnav.rules import book_of, with_book, with_stat
from starnav.voyage.flight import Flight

STAMPS = re.compile(rb"D:\d{14}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")  # a PDF's two forms of the time
EVERY_FORMAT = [(subject, key) for subject, formats in FORMATS.items() for key in formats]


def square(x, y, half):
    corners = [(x + half * dx, y + half * dy) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))]
    return ((tuple(corners),),)


def adding(campaign, *records):
    return campaign.applied(campaign.edit("Add", records))


def changing(campaign, key, **fields):
    return adding(campaign, replace(campaign.get(key), **fields))


def chain(legs=3, names=(), grid="hex", notes="", **settings):
    """Stars s0, s1, ... two parsecs apart in a row, for a ship that must call at each.

    The first leg is a lane, and the second crosses the Maw.
    """
    names = [*names, *(f"Port{number:02}" for number in range(len(names), legs + 1))]
    spots = [hexes.centre(1 + 2 * number, 2) for number in range(legs + 1)]
    stars = [Star(id=f"s{n}", name=names[n], x=x, y=y, notes=notes) for n, (x, y) in enumerate(spots)]
    return Campaign.of(
        [
            Settings(name="Test Reach", grid=grid, **settings),
            Ship(name="Kestrel", pilot_name="Ione", range=2, hull=900, full_hull=900),
            *stars,
            Lane(id="lane", a="s0", b="s1"),
            Hazard(id="maw", name="The Maw", penalty=-3, polygons=square(2.6, -1, 0.4)),
        ]
    )


def under(book, campaign):
    """With fuel at every star, and a ship that can fly the chain."""
    if book == "dark-stars":
        return campaign
    campaign = campaign.applied(with_book(campaign, book))
    ship = with_stat(campaign.settings, campaign.ship, book_of(campaign.settings).range, "2")
    ports = [replace(star, tags=("refined fuel",)) for star in campaign.stars.values()]
    return adding(campaign, ship, *ports)


def plan_of(campaign, true_map=False, end=None, **trip):
    chart = campaign if true_map else player_view(campaign)
    last = end or max((key for key in chart.stars if re.fullmatch(r"s\d+", key)), key=lambda k: int(k[1:]))
    stops = tuple(Stop(place=place_of(chart, chart.stars[key])) for key in ("s0", last))
    plan = Planner(chart, chart.ship).plan(Trip(stops=stops, **trip), "fastest", options=True)
    return replace(plan, true_map=true_map)


def flown(campaign, seed=1):
    flight = Flight.begin(campaign, campaign.ship, plan_of(campaign).route.legs, seed=seed)
    flight.roll("end")
    return flight.campaign


def exported(campaign, subject, format_, plan=None, **choices):
    """The bytes of the main file."""
    request = Request(subject, format_, **choices)
    path = Path(f"out{request.kind.suffix}")
    return files(admit(campaign, request, plan or (plan_of(campaign) if request.needs_plan else None)), path)[
        path
    ]


def pdf_pages(data):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(data)).pages]
