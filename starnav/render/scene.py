"""All that a picture of the map shows, apart from where it looks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs
from numpy.typing import NDArray
from propcache.api import cached_property

from starnav.model import (
    Backdrop,
    Campaign,
    Hazard,
    Label,
    Lane,
    Leg,
    Place,
    Route,
    Sector,
    Ship,
    Star,
    Territory,
)
from starnav.model.chart import Space
from starnav.model.finding.groups import Groups, groups_by
from starnav.model.places import place_of
from starnav.model.sight import FROM_ABOVE, Sight
from starnav.model.table import Table
from starnav.model.timeline import not_in_force, position
from starnav.progress import paced
from starnav.render import index, seen, ways
from starnav.render.fame import LANDMARK
from starnav.render.segments import Segment, segment
from starnav.render.signposts import Letters, Signpost, signposts
from starnav.render.styles import DARK, Style
from starnav.render.viewport import Bounds, corners
from starnav.rules import Book, book_of

Trail = Sequence[Sequence[Sequence[float]]]  # runs of points: x, y and perhaps z


@dataclass(frozen=True)
class Layers:
    grid: bool = True
    hex_numbers: bool = True
    sectors: bool = True
    backdrop: bool = True
    territories: bool = True
    hazards: bool = True  # those of the rulebook's first way to travel
    ways_off: frozenset[int] = frozenset()  # by place in the book: their regions, beacons and watch posts
    lanes: bool = True
    names: bool = True
    zones: bool = True
    worlds: bool = True  # in place of their stars, where they have Traveller's codes
    labels: bool = True
    routes: bool = True
    ships: bool = True
    trail: bool = True
    colour_by: str = ""  # a fact's heading, or searches with commas between them


EVERY_LAYER = Layers()
_MOST_LANDMARKS = 30
_MOST_MARKED = 200  # of a selection, that a slice spares and that get stalks


class Shading(NamedTuple):
    """A figure for each of some stars, as one of the style's `shades`."""

    x: index.Floats
    y: index.Floats
    bands: index.Rows
    caption: str
    ends: tuple[str, str]  # the least and the most, in words
    z: index.Floats | None = None


class Lines:
    """Segments, to find those in view."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self.ends = np.reshape(segments, (-1, 4)).T
        self.boxes = index.line_boxes(self.ends)


_OF_STARS = "campaign.stars", "layers", "sight", "cells"
_MADE_FROM = {
    "selected": attrgetter("campaign.stars", "selection"),
    "watch_posts": attrgetter("campaign.settings", *_OF_STARS),
    "landmarks": attrgetter(*_OF_STARS),
    "holds_worlds": attrgetter(*_OF_STARS),
    "star_count": attrgetter(*_OF_STARS),
    "lanes": attrgetter("campaign.stars", "campaign.lanes", "sight"),
    "leg_lines": attrgetter("route", "layers", "sight"),
    "other_segments": attrgetter("others", "layers", "sight"),
    "other_lines": attrgetter("others", "letters", "route", "layers", "sight"),
    "signposts": attrgetter("letters", "layers", "sight"),
    "shades": attrgetter("shading", "sight"),
    "trail_lines": attrgetter("trail", "layers", "sight"),
}


@dataclass(frozen=True, eq=False)
class Scene:
    """What it works out has its place on the sheet of its `sight`. What it is given has the map's own."""

    campaign: Campaign
    style: Style = DARK
    layers: Layers = EVERY_LAYER
    route: Route | None = None
    others: Sequence[Route] = ()
    trail: Trail = ()
    selection: frozenset[str] = frozenset()
    shading: Shading | None = None
    letters: Letters = ()

    sight: Sight = FROM_ABOVE
    cells: seen.Cells | None = None  # the hexes that the picture is cut down to

    def but(self, **parts: Any) -> "Scene":
        """A copy with these parts, which keeps whatever was worked out from the others."""
        new = replace(self, **parts)
        if self.sight.heights:  # which stars it spares depends on nearly everything
            return new
        for name, sources in _MADE_FROM.items():
            if name in vars(self) and all(a is b for a, b in zip(sources(self), sources(new), strict=True)):
                vars(new)[name] = vars(self)[name]
        return new

    @cached_property
    def stars(self) -> index.Columns:
        return seen.stars(self.campaign, self.sight, self.spared, self.cells)

    @cached_property
    def star_count(self) -> int:
        """Of those that are shown."""
        return int(np.count_nonzero(~np.isnan(self.stars.data[0])))

    @cached_property
    def marked_places(self) -> list[Place]:
        """Those that the GM has an eye on: the stops, the ships, and a small selection."""
        few = sorted(self.selection) if len(self.selection) <= _MOST_MARKED else []
        stars = [place_of(self.campaign, star) for star in map(self.campaign.stars.get, few) if star]
        return [*self.stops, *(at for _, at in self.ships), *(seen.place(self.sight, at) for at in stars)]

    @cached_property
    def spared(self) -> frozenset[str]:
        """The stars outside the slice that show all the same."""
        marked = self.marked_places if self.sight.heights else ()
        return frozenset(at.star for at in marked if at.star and not self.sight.holds(at.z))

    @cached_property
    def labels(self) -> Table[Label]:
        return seen.labels(self.campaign.labels, self.sight)

    @property
    def sectors(self) -> Table[Sector]:
        return Table() if self.sight.turned else self.campaign.sectors

    @property
    def backdrops(self) -> Table[Backdrop]:
        """Those that lie square on the sheet."""
        return Table() if self.sight.turned else self.campaign.backdrops

    def _regions_in(self, table: Table[Any], bounds: Bounds, least: float) -> list[Any]:
        return index.boxed_by(seen.region_boxes(table, self.sight), table, bounds, least) if table else []

    def hazards_in(self, bounds: Bounds, least: float = 0.0) -> list[Hazard]:
        """As by `index.boxed_in`, of those whose layer is on. They are the campaign's own records."""
        return list(filter(self.shows, self._regions_in(self.campaign.hazards, bounds, least)))

    def territories_in(self, bounds: Bounds, least: float = 0.0) -> list[Territory]:
        return self._regions_in(self.campaign.territories, bounds, least) if self.layers.territories else []

    @cached_property
    def extent(self) -> Bounds:
        """All that is shown."""
        if self.cells:
            return seen.cell_bounds(self.cells)
        sight, campaign = self.sight, self.campaign
        spots = [sight.project(at.x, at.y, at.z) for ship in campaign.ships.values() if (at := ship.place)]
        for backdrop in campaign.backdrops.values() if sight.turned else ():
            spots += [sight.project(*corner) for corner in corners(index.feature_bounds(backdrop))]
        boxed = [
            seen.region_boxes(table, sight) for table in (campaign.hazards, campaign.territories) if table
        ]
        boxed += [index.box_columns(table) for table in (self.labels, self.sectors, self.backdrops) if table]
        return index.extent_of(boxed, self.stars, spots)

    @cached_property
    def landmarks(self) -> index.Rows:
        """The best known stars, in that order."""
        x, y, fame = self.stars.data[0], self.stars.data[1], self.stars.data[index.FAME]
        rows = np.flatnonzero(fame >= LANDMARK)
        return rows[np.lexsort((y[rows], x[rows], -fame[rows]))][:_MOST_LANDMARKS]

    @property
    def has_worlds(self) -> bool:
        return self.layers.worlds and self.holds_worlds

    @cached_property
    def holds_worlds(self) -> bool:
        """Whether or not their layer is on."""
        return bool(np.fmax.reduce(self.stars.data[index.WORLD], initial=0))

    def worlds_at(self, rows: index.Rows | slice) -> index.Rows:
        """The marks of each star's world, or zero where it is drawn as a star."""
        return (np.fmax(self.stars.data[index.WORLD][rows], 0) * self.layers.worlds).astype(np.intp)

    @cached_property
    def lanes(self) -> index.Lanes:
        return seen.lanes(self.campaign, self.sight)

    @cached_property
    def spacing(self) -> float:
        """The parsecs that a star has to itself. Detail follows it, so sparse maps read like dense ones."""
        return seen.spacing(self.campaign, self.sight.heights)

    @cached_property
    def shades(self) -> Shading | None:
        """The shading, where its stars are shown."""
        if not (shading := self.shading) or self.sight == FROM_ABOVE:
            return shading
        x, y = self.sight.project(shading.x, shading.y, shading.z)
        return shading._replace(
            x=np.where(self.sight.holds(0 if shading.z is None else shading.z), x, np.nan), y=y
        )

    @cached_property
    def selected(self) -> NDArray[np.bool_]:
        """For each row of `stars`."""
        if len(self.selection) > len(ids := self.stars.ids) / 5:  # a third of the time, with all selected
            return np.fromiter(map(self.selection.__contains__, paced(ids)), bool, len(ids))
        return self.stars.among(index.keys_of(self.selection))

    @cached_property
    def watch_posts(self) -> index.Rows:
        return np.flatnonzero(
            index.WATCHING[index.looks(self.stars, slice(None))] if self.shows_watch_posts else []
        )

    @cached_property
    def legs(self) -> tuple[Leg, ...]:
        return self._on_sheet(self.route.legs) if self.route and self.layers.routes else ()

    def _on_sheet(self, legs: tuple[Leg, ...]) -> tuple[Leg, ...]:
        if not self.sight.turned:
            return legs
        return tuple(
            structs.replace(leg, start=seen.place(self.sight, leg.start), end=seen.place(self.sight, leg.end))
            for leg in legs
        )

    @cached_property
    def leg_lines(self) -> Lines:
        return Lines([segment(leg) for leg in self.legs])

    @cached_property
    def stops(self) -> list[Place]:
        places = self.route.places if self.route and self.layers.routes else []
        return [seen.place(self.sight, place) for place in places]

    @cached_property
    def stop_ids(self) -> set[str | None]:
        return {stop.star for stop in self.stops}

    def _segments_of(self, routes: Iterable[Route]) -> set[Segment]:
        """Each stretch once. Hundreds of options can be made of the very same few legs."""
        legs = {id(leg): leg for route in routes if self.layers.routes for leg in route.legs}
        return set(map(segment, self._on_sheet(tuple(legs.values()))))

    @cached_property
    def other_segments(self) -> set[Segment]:
        return self._segments_of(self.others)

    @cached_property
    def other_lines(self) -> Lines:
        every = self.other_segments | self._segments_of(route for _, route in self.letters)
        return Lines(sorted(every.difference(self.leg_lines.segments)))

    @cached_property
    def signposts(self) -> list[Signpost]:
        letters = [(letter, structs.replace(r, legs=self._on_sheet(r.legs))) for letter, r in self.letters]
        return signposts(letters) if self.layers.routes else []

    @cached_property
    def trail_lines(self) -> Lines:
        runs = [[self.sight.project(*point) for point in run] for run in self.trail if self.layers.trail]
        return Lines(sorted({(*run[i], *run[i + 1]) for run in runs for i in range(len(run) - 1)}))

    @cached_property
    def ships(self) -> list[tuple[Ship, Place]]:
        """Those that are on the map, each where it is today, the active one first."""
        ships = self.campaign.ships.values() if self.layers.ships else ()
        active = self.campaign.ship.id
        ranked = sorted(ships, key=lambda ship: (ship.id != active, ship.name, ship.id))
        now = self.campaign.settings.now
        places = [(ship, position(self.campaign, ship, now)) for ship in ranked]
        return [(ship, seen.place(self.sight, place)) for ship, place in places if place]

    @cached_property
    def dormant(self) -> dict[str, str]:
        """The hazards and lanes that are not in force today, by id, each with a word for why."""
        campaign, now = self.campaign, self.campaign.settings.now
        features: list[Hazard | Lane] = [campaign.hazards[key] for key in not_in_force(campaign.hazards, now)]
        features += [campaign.lanes[key] for key in not_in_force(campaign.lanes, now)]
        return {f.id: "ended" if f.ends is not None and f.ends <= now else "not yet" for f in features}

    def stars_at(self, rows: index.Rows) -> list[Star]:
        return list(map(self.campaign.stars.__getitem__, self.stars.ids[rows]))

    def lanes_at(self, rows: index.Rows) -> list[Lane]:
        return list(map(self.campaign.lanes.__getitem__, self.lanes.ids[rows]))

    @cached_property
    def book(self) -> Book:
        return book_of(self.campaign.settings)

    @cached_property
    def groups(self) -> Groups:
        return groups_by(self.campaign, self.layers.colour_by)

    @cached_property
    def _way_layers(self) -> dict[Space, bool]:
        """For each way with a layer of its own, whether that is on."""
        layered = ways.layered_ways(self.campaign.settings)
        return {space: place not in self.layers.ways_off for space, place in layered.items()}

    @cached_property
    def shows_beacons(self) -> bool:
        return any(self._way_layers.get(space, True) for space in ways.beacon_ways(self.campaign.settings))

    @cached_property
    def shows_watch_posts(self) -> bool:
        return any(self._way_layers.get(space, True) for space in ways.watched_ways(self.campaign.settings))

    def shows(self, hazard: Hazard) -> bool:
        # A nebula or a null field need list no way. A way with no switch goes with the main one.
        spaces = self.book.hazard_ways(hazard) or hazard.spaces or self._way_layers or (self.book.main_way,)
        return any(self._way_layers.get(space, self.layers.hazards) for space in spaces)

    def drawn(self, look: index.Look) -> index.Look:
        """The look without the marks whose layers are off."""
        watch, beacon = look.watch and self.shows_watch_posts, look.beacon and self.shows_beacons
        zone = look.zone if self.layers.zones else ""
        return look._replace(zone=zone, beacon=beacon, watch=watch, watch_secret=watch and look.watch_secret)
