"""The map of `maps.py` under each built-in book, and under the manual's worked example."""

import re
from pathlib import Path

from msgspec.structs import replace

from starnav.rules import BUILT_IN, Stats, built_in, with_book
from tests.voyage.maps import line_map

_PAGE = (Path(__file__).parents[2] / "docs" / "writing-a-rulebook.md").read_text(encoding="utf-8")
DRIFT, _LAUNCH = re.findall(r"```toml\n(.*?)```", _PAGE, re.DOTALL)[:2]
STORMY = DRIFT.replace('start = ["trip"]', 'start = ["launch", "trip"]') + _LAUNCH
FUELLED_DARK_STARS = (
    built_in("dark-stars").text
    + """
[stats.tank]
label = "Tank"
kind = "whole"
default = 1
[stats.fuel]
label = "Fuel"
kind = "whole"
default = "tank"
max = "tank"
[fuel]
unit = "rod"
tank = "tank"
aboard = "fuel"
burn = 1
sources.port = { name = "Port", price = 70 }
"""
)
BOOKS = {name: name for name in BUILT_IN} | {"drift": DRIFT, "stormy": STORMY}


def under(book, *records, tags=("refined fuel", "gas giant"), stats=None, **settings):
    """Every ship can make a leg of two parsecs, and every star has those tags."""
    campaign = line_map(*records, **settings)
    campaign = campaign.applied(with_book(campaign, BOOKS.get(book, book)))
    records = [replace(star, tags=star.tags or tuple(tags)) for star in campaign.stars.values()]
    for ship in campaign.ships.values():
        for key, value in (({"rating": 2} if book == "spike-drive" else {}) | (stats or {})).items():
            ship = Stats(campaign.settings, ship).with_value(key, value)
        records.append(ship)
    return campaign.applied(campaign.edit("Fit out", records))
