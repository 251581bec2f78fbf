"""Small maps for the solver's tests: random ones that are full of awkward cases, and ones drawn to order."""

import random
from itertools import combinations

import shapely
from msgspec.structs import replace

from starnav.model import Campaign, Hazard, Lane, Settings, Ship, Star, Stop, Territory, Trip, hexes
from starnav.model.geometry import hex_area, polygons_of
from starnav.model.lookup import find_star
from starnav.model.places import distance, place_of, point
from starnav.rules import Stats, book_of, new_ship
from tests.routing.own_books import OWN

ALL_SPACES = ("t-space", "void", "charged")


def star(name, x, y=0.0, **fields):
    return Star(id=name.lower(), name=name, x=x, y=y, **fields)


def lane(a, b):
    return Lane(id=f"{a}-{b}".lower(), a=a.lower(), b=b.lower())


def box(name, *bounds, kind=Hazard, **fields):
    return kind(id=name.lower(), name=name, polygons=polygons_of(shapely.box(*bounds)), **fields)


def drawn(*records, **settings):
    return Campaign.of([Settings(**{"grid": "free", **settings}), *records])


def trip_of(campaign, *names, **constraints):
    return Trip(
        stops=tuple(Stop(place=place_of(campaign, find_star(campaign, n))) for n in names), **constraints
    )


class World(random.Random):
    """Stars and corners sit on a coarse lattice, so legs slide along edges and routes tie."""

    def __init__(self, seed, size=9, mixed=False):
        super().__init__(seed)
        self.shape, self.side, self.mixed = (
            ("hex", "free", "3d", "loose")[seed % 4],
            round(2 * size**0.5),
            mixed,
        )
        self.made = 0
        settings = Settings(
            grid="hex" if self.shape == "hex" else "free",
            spaces=ALL_SPACES if mixed else ("t-space",),
            stack_hazards=self.random() < 0.3,
            gm_d20=self.random() < 0.8,
        )
        stars = [self.star() for _ in range(size)]
        stars[-1] = replace(stars[-1], x=stars[0].x, y=stars[0].y, z=stars[0].z)
        flat = Campaign(settings)
        pairs = sorted(combinations(stars, 2), key=lambda pair: distance(flat, *pair) * self.uniform(1, 3))
        lanes = [lane(a.id, b.id) for a, b in pairs[: self.choice([0, size, 2 * size])]]
        regions = [self.hazard() for _ in range(self.randint(0, 3 + size // 8))]
        realm = Territory(id="realm", name="Realm", polygons=self.outline())
        self.campaign = Campaign.of([settings, *stars, *lanes, *regions, realm])

    def spot(self):
        if self.shape == "hex":
            return *hexes.centre(self.randint(1, self.side), self.randint(1, self.side)), 0.0
        draw = self.uniform if self.shape == "loose" else self.randint
        return float(draw(0, self.side)), float(draw(0, self.side)), float(draw(0, 2) * (self.shape == "3d"))

    def star(self):
        self.made += 1
        x, y, z = self.spot()
        return star(
            f"S{self.made}",
            x,
            y,
            z=z,
            zone=self.choice(["", "", "", "red"]),
            faction=self.choice(["", "", "Realm"]),
            tags=("fuel",) * (self.random() < 0.7 or self.made == 2),
            beacon=self.random() < 0.4,
            watch_ly=self.choice([None] * 6 + [3.26, 5]),
        )

    def outline(self):
        x, y, _ = self.spot()
        if self.shape == "hex":
            column, row = hexes.hex_at(x, y)
            cells = [(column + i, row + j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
            return polygons_of(hex_area(self.sample(cells, self.choice([1, 2, 4, 8]))))
        area = self.choice(
            [
                shapely.box(x, y, x + self.randint(1, 3), y + self.randint(1, 3)),
                shapely.box(x - 2, y - 2, x + 2, y + 2).difference(shapely.box(x - 1, y - 1, x + 1, y + 1)),
                shapely.Polygon([(x, y), (x + 3, y), (x, y + 3)]).union(shapely.box(x - 2, y - 2, x - 1, y)),
                shapely.Point(x, y).buffer(1.5, quad_segs=3),
            ]
        )
        return polygons_of(area)

    def hazard(self):
        self.made += 1
        return Hazard(
            id=f"h{self.made}",
            name=f"H{self.made}",
            polygons=self.outline(),
            impassable=self.random() < 0.2,
            penalty=self.choice([0, -2, -3, -5, -10]),
            spaces=tuple(self.sample(ALL_SPACES, self.randint(0, 3))) if self.mixed else ("t-space",),
            effect=self.choice(["", "", "nebula", "null_field"]),
        )

    def ship(self):
        spaces = [ALL_SPACES, ALL_SPACES, ("t-space", "void"), ("charged",), ("t-space", "charged", "fold")]
        return Ship(
            drive=self.choice([0, 3, 6]),
            save=self.choice([8, 15, 15, 19]),
            range=self.choice([None, None, 2, 3, 4.5]),
            spaces=self.choice(spaces) if self.mixed else ALL_SPACES,
            charts_dated=self.choice([None, -400.0]),
        )

    def trip(self, stops=2, **constraints):
        stars = sorted(self.campaign.stars.values(), key=lambda star: star.id)
        places = [place_of(self.campaign, self.choice(stars)) for _ in range(stops)]
        return Trip(stops=tuple(Stop(place=place) for place in places), **constraints)

    def hard_trip(self):
        names = [record.name for record in (*self.campaign.hazards.values(), self.campaign.stars["s3"])]
        trip = self.trip(
            self.randint(2, 4),
            round_trip=self.random() < 0.3,
            unseen=self.random() < 0.3,
            avoid=tuple(self.sample([*names, "red", "Realm"], self.choice([0, 0, 1, 2]))),
            stop_tag=self.choice(["", "", "fuel"]),
            lanes_only=self.random() < 0.1,
            max_mishap=self.choice([None, None, 0.6, 0.9]),
        )
        stops = list(trip.stops)
        if self.random() < 0.4:
            stops[self.randrange(len(stops))] = Stop(place=point(self.campaign, *self.spot()))
        if self.mixed and self.random() < 0.3:
            stops[-1] = replace(stops[-1], space=self.choice(ALL_SPACES))
        if stops[0].place != stops[1].place:
            stops[1] = replace(stops[1], layover_hours=self.choice([0.0, 48.0]))
        return replace(trip, stops=tuple(stops))

    def edit(self):
        """Any edit that leaves the first three stars on the map."""
        campaign = self.campaign
        stars = sorted(campaign.stars.values(), key=lambda star: int(star.id[1:]))
        some, hazards = self.choice(stars), sorted(campaign.hazards)
        put, delete = self.choice(
            [
                ([replace(self.star(), id=some.id, name=some.name, tags=some.tags)], []),
                ([self.star(), self.hazard()], []),
                ([], [star.id for star in self.sample(stars[3:], min(2, len(stars) - 3))]),
                ([replace(self.hazard(), id=key) for key in hazards[:1]], []),
                ([], hazards[-1:]),
                ([lane(*(star.id for star in self.sample(stars, 2)))], sorted(campaign.lanes)[:1]),
            ]
        )
        self.campaign = campaign.applied(campaign.edit("Edit", put, delete))

    def shuffled(self):
        """The same map with nothing cached, and its records in another order."""
        records = list(self.campaign.records())
        self.shuffle(records)
        return Campaign.of(records)


FUELLED = ("classic-jump", "cepheus", "spike-drive", "fuelled-dark-stars")
UNFUELLED = ("dark-stars", "plain", "by-tag", "by-steps", "curved", "thrust")
TAGS = ("refined fuel", "unrefined fuel", "gas giant", "water", "fuel", "reef")
STATS = {
    "jump": [1, 2, 2, 3, 4],
    "rating": [1, 2, 3, 4],
    "range": [None, None, 2, 3, 4.5],
    "tank": [1, 2, 3, 4, 5],
    "unrefined": [False, False, True],
    "scoops": [False, True],
    "purifier": [False, False, False, True],
    "overdue": [0, 0, 2],
    "navigator": [1, 1, -6],
    "skill": [1, 3, -1],
    "days_per_jump": [7, 0, 1],
    "days_per_parsec": [0, 2],
    "port_days": [0, 0, 3],
    "daily_cost": [0, 0, 130],
}


def settings_of(book, **fields):
    return Settings(own_rules=OWN[book], **fields) if book in OWN else Settings(rules=book, **fields)


def ship_with(settings, **stats):
    ship = new_ship(settings)
    for key, value in stats.items():
        ship = Stats(settings, ship).with_value(key, value)
    return ship


class BookWorld(World):
    """A world under any rulebook, with fuel tags, one-way lanes, tolls, modifiers and gates."""

    def __init__(self, seed, book, size=9):
        super().__init__(seed, size, mixed="dark" in book and seed % 3 == 0)
        old = self.campaign.settings
        settings = settings_of(book, grid=old.grid, spaces=old.spaces, stack_hazards=old.stack_hazards)
        stars = [
            replace(star, tags=(*star.tags[: star.id == "s2"], *self.sample(TAGS, self.choice([0, 1, 2, 3]))))
            for star in self.campaign.stars.values()
        ]
        lanes = [self.with_terms(each) for each in self.campaign.lanes.values()]
        gates = [
            self.with_terms(
                Lane(id=f"gate{a.id}{b.id}", a=a.id, b=b.id, hours=self.choice([0.0, 5.0, 400.0]))
            )
            for a, b in self.sample(list(combinations(stars, 2)), self.choice([0, 1, 3]))
        ]
        regions = [*self.campaign.hazards.values(), *self.campaign.territories.values()]
        self.campaign = Campaign.of([settings, *stars, *lanes, *gates, *regions])

    def with_terms(self, plain):
        return replace(
            plain,
            one_way=self.random() < 0.3,
            toll=self.choice([0.0, 0.0, 250.0, 9000.0]),
            modifier=self.choice([0, 0, 2, -3]),
        )

    def ship(self):
        settings = self.campaign.settings
        stats = {key: self.choice(STATS[key]) for key in book_of(settings).stats if key in STATS}
        if "tank" in stats:
            stats["fuel"] = self.randint(0, stats["tank"])
        return ship_with(settings, **stats)
