"""What a gazetteer holds, before it is set in any form."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import shapely
from propcache.api import cached_property

from starnav.errors import StarnavError
from starnav.export.figure import scope_bounds, scope_cells, scope_stars, scope_title
from starnav.export.gate import Copy
from starnav.export.handout import joined, rules_text
from starnav.export.request import MAX_GAZETTEER_ENTRIES, MAX_GAZETTEER_PLACES
from starnav.model import Campaign, Entry, Feature, Region, Star
from starnav.model.calendar import date_text
from starnav.model.entries import home_of, ids_under
from starnav.model.folding import folded
from starnav.model.geometry import hex_area, shapes_of
from starnav.model.lines import one_line
from starnav.model.lookup import find_star
from starnav.model.places import address, distance, title
from starnav.model.words import counted
from starnav.pages.page import Page, Section, page_of
from starnav.progress import Progress, unwatched
from starnav.render import Bounds

_NOT_INDEXED = ("hook", "rumour", "secret")  # their titles are not names


class Line(NamedTuple):
    """Of the index."""

    name: str
    where: str  # an entry's system, a star's hex, or a region's kind
    feature: Feature


def sections_in(section: Section, depth: int = 0) -> Iterator[tuple[Section, int]]:
    """Itself and all under it, in reading order, each with how deep it lies."""
    yield section, depth
    for entry in section.entries:
        yield from sections_in(entry, depth + 1)


@dataclass(frozen=True)
class Book:
    copy: Copy
    regions: list[Page]
    systems: list[Page]

    @property
    def campaign(self) -> Campaign:
        return self.copy.campaign

    @property
    def chapters(self) -> list[tuple[str, list[Page]]]:
        both = ("Regions", self.regions), ("Systems", self.systems)
        return [(name, pages) for name, pages in both if pages]

    @cached_property
    def title(self) -> str:
        given = self.copy.request.title
        return one_line(scope_title(self.copy) if given is None else given) or "Gazetteer"

    @property
    def about(self) -> str:
        settings = self.campaign.settings
        regions = counted(len(self.regions), "region") if self.regions else ""
        date = date_text(settings, settings.now)
        return joined(counted(len(self.systems), "system"), regions, date, rules_text(settings))

    @cached_property
    def sections(self) -> dict[str, Section]:
        """All that a link can lead to, by id and in reading order."""
        pages = self.regions + self.systems
        return {each.feature.id: each for page in pages for each, _ in sections_in(page.body)}

    @cached_property
    def index(self) -> list[Line]:
        lines = []
        for page in self.regions + self.systems:
            body, feature = page.body, page.body.feature
            where = address(self.campaign, feature) if isinstance(feature, Star) else body.kind.lower()
            lines.append(Line(body.title, where if where != body.title else "", feature))
            lines += [
                Line(entry.name, body.title, entry)
                for entry in (section.feature for section, _ in sections_in(body))
                if isinstance(entry, Entry)
                and entry.name.strip()
                and not f"{entry.name} ".startswith(f"{body.title} ")  # it would stand next to its star
                and folded(entry.category) not in _NOT_INDEXED
            ]
        return sorted(lines, key=lambda line: (folded(line.name), folded(line.where), line.feature.id))

    @property
    def index_by_letter(self) -> dict[str, list[Line]]:
        groups: dict[str, list[Line]] = {}
        for line in self.index:
            first = folded(line.name).strip()[:1].upper()
            groups.setdefault(first if "A" <= first <= "Z" and len(first) == 1 else "Other", []).append(line)
        return dict(sorted(groups.items(), key=lambda group: (len(group[0]), group[0])))


def _in_order(campaign: Campaign, features: Iterable[Feature]) -> list[Feature]:
    return sorted(features, key=lambda each: (folded(title(campaign, each)), each.id))


def _regions_in(campaign: Campaign, area: shapely.Geometry) -> list[Region]:
    """Those of which there is something to say."""
    regions = [
        region
        for region in (*campaign.territories.values(), *campaign.hazards.values())
        if region.name or region.notes or region.gm_notes or ids_under(campaign.entries, region.id)
    ]
    shapes = shapes_of([region.polygons for region in regions]) if regions else []
    return [
        r for r, each in zip(regions, shapes, strict=True) if each.intersects(area) and not each.touches(area)
    ]


def _compact(section: Section) -> Section:
    """A world's type says more than "Planet" does, and takes its place."""
    kind, facts = section.kind, section.facts
    if isinstance(section.feature, Entry) and section.feature.name and facts and facts[0][0] == "Type":
        (_, kind), *facts = facts
    return replace(section, kind=kind, facts=facts, entries=list(map(_compact, section.entries)))


def _page(campaign: Campaign, feature: Feature, stars: list[Star], spots: np.ndarray) -> Page:
    """A book points back to whole pages, since a faction may be named by a hundred entries."""
    page, inside = page_of(campaign, feature), list[Star]()
    if isinstance(feature, Region) and stars:
        (area,) = shapes_of([feature.polygons])
        inside = [stars[row] for row in np.flatnonzero(shapely.contains_xy(area, spots))]
    told = {star.id for star in inside} | {each.star.id for each in page.neighbours}
    homes = {home_of(campaign.entries, each.id) for each in page.linked_from} - told
    others = (each for each in map(campaign.get, homes) if isinstance(each, Feature))
    return replace(page, body=_compact(page.body), stars=inside, linked_from=_in_order(campaign, others))


def book_of(
    copy: Copy, stars: Iterable[Star], regions: Iterable[Region], progress: Progress = unwatched
) -> Book:
    campaign = copy.campaign
    listed = [star for star in _in_order(campaign, stars) if isinstance(star, Star)]
    spots = np.array([(star.x, star.y) for star in listed])
    features, pages = [*_in_order(campaign, regions), *listed], []
    for number, feature in enumerate(features):
        progress(number / len(features))
        pages.append(_page(campaign, feature, listed, spots))
    first = len(features) - len(listed)
    return Book(copy, pages[:first], pages[first:])


def book_within(copy: Copy, bounds: Bounds, stars: Iterable[Star], progress: Progress) -> Book:
    return book_of(copy, stars, _regions_in(copy.campaign, shapely.box(*bounds)), progress)


def _chosen(copy: Copy) -> tuple[list[Star], shapely.Geometry]:
    """A picture of a part is a rectangle, but a book has just the stars that were asked for."""
    campaign, scope, stars = copy.campaign, copy.request.scope, scope_stars(copy)
    if cells := scope_cells(copy):
        return stars, hex_area(cells)
    if scope.around is not None:
        centre = find_star(campaign, scope.around)
        stars = [star for star in stars if distance(campaign, centre, star) <= scope.radius + 1e-9]
    elif scope.selection is not None:
        regions = [each for each in map(campaign.get, scope.selection) if isinstance(each, Region)]
        areas = shapely.union_all(shapes_of([each.polygons for each in regions]) if regions else [])
        stars = [s for s in stars if s.id in scope.selection or shapely.contains_xy(areas, s.x, s.y)] or stars
    return stars, shapely.box(*scope_bounds(copy))


def _check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise StarnavError(
            f"That gazetteer would have {count:,} {what}, and the limit is {limit:,}. Choose a smaller area."
        )


def gazetteer(copy: Copy, progress: Progress = unwatched) -> Book:
    """Of the part of the map that the request names."""
    stars, area = _chosen(copy)
    _check(len(stars), MAX_GAZETTEER_PLACES, "systems")
    regions = _regions_in(copy.campaign, area)
    _check(len(regions), MAX_GAZETTEER_PLACES, "regions")
    entries = sum(len(ids_under(copy.campaign.entries, each.id)) for each in (*stars, *regions))
    _check(entries, MAX_GAZETTEER_ENTRIES, "entries")
    if not stars and not regions:
        raise StarnavError("There are no stars or regions to write about in this copy of the map.")
    return book_of(copy, stars, regions, progress)
