"""All that a picture of the map shows, apart from where it looks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from starnav.model import Campaign, Hazard, Lane, Leg, Place, Route, Ship, Star
from starnav.model.chart import Space
from starnav.model.finding.groups import Groups, groups_by
from starnav.model.timeline import not_in_force, position
from starnav.render import index, ways
from starnav.render.signposts import Letters, Signpost, signposts
from starnav.render.styles import DARK, Style
from starnav.rules import Book, book_of

Trail = Sequence[Sequence[tuple[float, float]]]
Segment = tuple[float, float, float, float]  # x and y of one end, then of the other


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
    labels: bool = True
    routes: bool = True
    ships: bool = True
    trail: bool = True
    colour_by: str = ""  # a fact's heading, or searches with commas between them


EVERY_LAYER = Layers()


class Shading(NamedTuple):
    """A figure for each of some stars, as one of the style's `shades`."""

    x: index.Floats
    y: index.Floats
    bands: index.Rows
    caption: str
    ends: tuple[str, str]  # the least and the most, in words


def segment(leg: Leg) -> Segment:
    return leg.start.x, leg.start.y, leg.end.x, leg.end.y


class Lines:
    """Segments, to find those in view."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self.ends = np.reshape(segments, (-1, 4)).T
        self.boxes = index.line_boxes(self.ends)


_MADE_FROM = {
    "selected": attrgetter("campaign.stars", "selection"),
    "watch_posts": attrgetter("campaign.stars", "campaign.settings", "layers"),
    "leg_lines": attrgetter("route", "layers"),
    "other_lines": attrgetter("others", "letters", "route", "layers"),
    "signposts": attrgetter("letters", "layers"),
    "trail_lines": attrgetter("trail", "layers"),
}


@dataclass(frozen=True, eq=False)
class Scene:
    campaign: Campaign
    style: Style = DARK
    layers: Layers = EVERY_LAYER
    route: Route | None = None
    others: Sequence[Route] = ()
    trail: Trail = ()
    selection: frozenset[str] = frozenset()
    shading: Shading | None = None
    letters: Letters = ()

    def but(self, **parts: Any) -> "Scene":
        """A copy with these parts, which keeps whatever was worked out from the others."""
        new = replace(self, **parts)
        for name, sources in _MADE_FROM.items():
            if name in vars(self) and all(a is b for a, b in zip(sources(self), sources(new), strict=True)):
                vars(new)[name] = vars(self)[name]
        return new

    @cached_property
    def stars(self) -> index.Columns:
        return index.star_columns(self.campaign.stars)

    @cached_property
    def lanes(self) -> index.Lanes:
        return index.lane_lines(self.campaign)

    @cached_property
    def spacing(self) -> float:
        """The parsecs that a star has to itself. Detail follows it, so sparse maps read like dense ones."""
        return 1.0 if self.campaign.is_hex else index.spacing(self.campaign.stars)

    @cached_property
    def selected(self) -> NDArray[np.bool_]:
        """For each row of `stars`."""
        return self.stars.among(index.keys_of(self.selection))

    @cached_property
    def watch_posts(self) -> index.Rows:
        return np.flatnonzero(
            index.WATCHING[index.looks(self.stars, slice(None))] if self.shows_watch_posts else []
        )

    @cached_property
    def legs(self) -> tuple[Leg, ...]:
        return self.route.legs if self.route and self.layers.routes else ()

    @cached_property
    def leg_lines(self) -> Lines:
        return Lines([segment(leg) for leg in self.legs])

    @cached_property
    def stops(self) -> list[Place]:
        return self.route.places if self.route and self.layers.routes else []

    @cached_property
    def stop_ids(self) -> set[str | None]:
        return {stop.star for stop in self.stops}

    @cached_property
    def other_lines(self) -> Lines:
        """Each stretch once, however many routes share it."""
        routes = (*self.others, *(route for _, route in self.letters))
        every = {segment(leg) for route in routes if self.layers.routes for leg in route.legs}
        return Lines(sorted(every.difference(self.leg_lines.segments)))

    @cached_property
    def signposts(self) -> list[Signpost]:
        return signposts(self.letters) if self.layers.routes else []

    @cached_property
    def trail_lines(self) -> Lines:
        runs = self.trail if self.layers.trail else ()
        return Lines(sorted({(*run[i], *run[i + 1]) for run in runs for i in range(len(run) - 1)}))

    @cached_property
    def ships(self) -> list[tuple[Ship, Place]]:
        """Those that are on the map, each where it is today, the active one first."""
        ships = self.campaign.ships.values() if self.layers.ships else ()
        active = self.campaign.ship.id
        ranked = sorted(ships, key=lambda ship: (ship.id != active, ship.name, ship.id))
        now = self.campaign.settings.now
        return [(ship, place) for ship in ranked if (place := position(self.campaign, ship, now))]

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
        return index.Look(look.body, zone, look.secret, beacon, watch, watch and look.watch_secret)
