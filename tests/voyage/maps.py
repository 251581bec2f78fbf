"""A small map for voyages: Aster, Brume and Cinder in a row, two parsecs apart."""

from msgspec.structs import replace

from starnav.model import Campaign, Hazard, Settings, Ship, Star
from starnav.model.places import place_of
from starnav.routing import Planner
from starnav.rules.dice import Roller
from starnav.voyage.flight import Flight, Halt

LEG = 144  # planned hours
ON_TIME, SETBACK = [13], [9, 5, 99]  # the setback is minor: 5 hours, and no damage


def region(left, right, **fields):
    ring = ((left, -1), (right, -1), (right, 1), (left, 1), (left, -1))
    return Hazard(**{"id": "maw", "name": "The Maw", "penalty": -5, "polygons": ((ring,),)} | fields)


def line_map(*records, **settings):
    stars = [
        Star(id=name[0].lower(), name=name, x=2.0 * n, y=0)
        for n, name in enumerate(("Aster", "Brume", "Cinder"))
    ]
    ship = Ship(name="Petrel", range=2.5, place=place_of(Campaign(), stars[0]))
    return Campaign.of([Settings(grid="free", active_ship="ship", **settings), *stars, ship, *records])


def legs_of(campaign, stops="abc", spaces=("t-space",) * 9):
    places = [place_of(campaign, campaign.stars[key]) for key in stops]
    return [
        Planner(campaign).leg(a, b, space) for a, b, space in zip(places, places[1:], spaces, strict=False)
    ]


def flown(campaign, totals=(), reach="end", stops="abc", ship="ship", seed=1):
    flight = Flight.begin(campaign, campaign.ships[ship], legs_of(campaign, stops), seed)
    flight.roll(reach, Roller(typed=totals))
    return flight


def edited(campaign, key, **fields):
    return campaign.applied(campaign.edit("Edit", [replace(campaign.get(key), **fields)]))


def halted(campaign, fate, stops="ab"):
    """A flight that waits on its first leg with that fate, by the first seed that gives it."""
    for seed in range(5000):
        flight = flown(campaign, reach="leg", stops=stops, seed=seed)
        if isinstance(flight.question, Halt) and flight.question.entry.fate == fate:
            return flight
    raise AssertionError(f"no seed leaves the ship {fate}")
