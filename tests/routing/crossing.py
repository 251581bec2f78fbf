"""A map on which the quick way from Aster to Brume crosses the Maw, and the lanes go round it."""

from msgspec.structs import replace

from starnav.model import Campaign, Ship
from starnav.model.places import place_of
from tests.routing.worlds import box, drawn, lane, star

SECRETS = (
    star("Haven", 3, -1.7, secret=True),
    lane("Aster", "Haven"),
    lane("Haven", "Brume"),
    box("Undertow", 2.5, 3, 3.5, 4, penalty=-4, secret=True),
)


def crossing(*more, secrets=True, **settings):
    stars = [
        star("Aster", 0),
        star("Mid", 3, zone="red"),
        star("Brume", 6),
        star("Nock", 0.5, 3.4, tags=("fuel",)),
        star("Oriel", 3.9, 3.4, tags=("fuel",)),
        star("Pike", 6.5, 3, tags=("fuel",), faction="Combine"),
    ]
    lanes = [lane("Aster", "Nock"), lane("Nock", "Oriel"), lane("Oriel", "Pike"), lane("Pike", "Brume")]
    chart = drawn(*stars, *lanes, box("Maw", 4, -0.3, 5, 0.5, penalty=-5), **settings)
    ship = Ship(name="Wren", range=3.5, place=place_of(chart, stars[0]))
    return Campaign.of([*chart.records(), ship, *SECRETS * secrets, *more])


def edited(campaign, key, **fields):
    return campaign.applied(campaign.edit("Edit", [replace(campaign.get(key), **fields)]))
