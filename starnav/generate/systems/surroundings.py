"""What lies round each star: its faction, a rival, a hazard and a neighbour, as words for the tables."""

import re
import zlib
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
import shapely
from scipy.spatial import KDTree

from starnav.generate.systems.ports import port_grade
from starnav.generate.systems.tables import Dice, Topic
from starnav.model import Campaign, Feature, Region, Star, links, player_view
from starnav.model.arrays import star_arrays
from starnav.model.geometry import shapes_of
from starnav.model.index import index_by

NEAR_HAZARD = 1.0  # parsecs from its outline
_NEAR_BORDER = 4.0
_NEAR_SECRET = 1.8
_NEIGHBOURS = 3  # a story leads to one of the nearest few ports

# A faction's temper follows from its name, so that it is the same in all its systems.
_TEMPERS = {
    "crown": "house|throne|crown|kingdom|empire|imperium|duchy|dominion|regency",
    "trade": "syndicate|combine|company|guild|corporation|compact|cartel|toll",
    "army": "hegemony|protectorate|ascendancy|legion|command|junta",
    "faith": "abbey|friars|church|order|temple|concord|covenant",
    "free": "league|union|commonwealth|free|republic|federation|alliance|worlds",
}

R = TypeVar("R", bound=Region)


def _temper(faction: str) -> str:
    named = (temper for temper, words in _TEMPERS.items() if re.search(rf"(?i)\b(?:{words})", faction))
    return next(named, list(_TEMPERS)[zlib.crc32(faction.encode(errors="replace")) % len(_TEMPERS)])


def _with_article(name: str, words: str) -> str:
    return words if " " not in name or re.match(r"(?i)(the|house) ", name) else f"the {words}"


def link(campaign: Campaign, feature: Feature, source: str) -> str:
    """A link follows a rename, and stops naming what the GM later hides."""
    words = f"[[{links.target_for(campaign.tables(), feature, source)}]]"
    return _with_article(feature.name, words) if isinstance(feature, Region) else words


def _regions_near(regions: Sequence[R], stars: Sequence[Star], reach: float) -> list[list[R]]:
    """For each star, those with a name that are in reach, nearest first."""
    regions = sorted((region for region in regions if links.writable(region.name)), key=lambda r: r.id)
    found: list[list[R]] = [[] for _ in stars]
    if regions:
        points = shapely.points([(star.x, star.y) for star in stars])
        tree = shapely.STRtree(shapes_of([region.polygons for region in regions]))
        at, near = tree.query(points, "dwithin", reach)
        for pair in np.lexsort((near, shapely.distance(points[at], tree.geometries[near]))):
            found[at[pair]].append(regions[near[pair]])
    return found


_by_grade = index_by(lambda star: (port_grade(star),) if links.writable(star.name) else ())


def _stars_near(
    campaign: Campaign, ids: Iterable[str], stars: Sequence[Star], reach: float = np.inf
) -> list[list[Star]]:
    if not (others := sorted(ids)):
        return [[] for _ in stars]
    arrays, axes = star_arrays(campaign.stars), 2 if campaign.is_hex else 3
    tree = KDTree(arrays.xyz[[arrays.row[key] for key in others], :axes])
    spots = [(star.x, star.y, star.z)[:axes] for star in stars]
    rows = tree.query(spots, range(1, _NEIGHBOURS + 2), distance_upper_bound=reach)[1].tolist()
    return [
        [campaign.stars[others[i]] for i in row if i < len(others) and others[i] != star.id][:_NEIGHBOURS]
        for star, row in zip(stars, rows, strict=True)
    ]


class Surroundings:
    """`topic` reads only the players' view, so no public text can be made from a secret."""

    def __init__(self, campaign: Campaign, stars: Sequence[Star]) -> None:
        self._campaign, self._rows = campaign, {star.id: row for row, star in enumerate(stars)}
        self.known = known = player_view(campaign)
        graded = _by_grade(known.stars).ids
        self._ports = _stars_near(known, graded.get("major", ()) + graded.get("minor", ()), stars)
        self._hazards = _regions_near(list(known.hazards.values()), stars, NEAR_HAZARD)
        self._territories = _regions_near(list(known.territories.values()), stars, _NEAR_BORDER)
        self._borders = {each.name: each for each in sorted(known.territories.values(), key=lambda t: t.id)}
        secret_stars = [
            star.id for star in campaign.stars.values() if star.secret and links.writable(star.name)
        ]
        self._secret_stars = _stars_near(campaign, secret_stars, stars, _NEAR_SECRET)
        secret_hazards = [hazard for hazard in campaign.hazards.values() if hazard.secret]
        self._secret_hazards = _regions_near(secret_hazards, stars, NEAR_HAZARD)

    def topic(self, star: Star, dice: Dice) -> Topic:
        topic, row = Topic({star.zone}), self._rows[star.id]
        if ports := self._ports[row]:
            topic.call(neighbour=link(self.known, dice.choice(ports), star.id))
        for hazard in self._hazards[row][:1]:
            topic.call(hazard=link(self.known, hazard, star.id))
            topic.traits |= {hazard.preset, hazard.effect}
        if name := " ".join(star.faction.split()):
            border = self._borders.get(star.faction)
            plain = _with_article(name, re.sub(r"[\\*_`\[\]<&~|]", r"\\\g<0>", name))
            topic.call(faction=link(self.known, border, star.id) if border else plain)
            topic.traits.add(_temper(name))
            for rival in [each for each in self._territories[row] if each.name != star.faction][:1]:
                topic.call(rival=link(self.known, rival, star.id))
        return topic

    def secret_near(self, star: Star) -> tuple[str, str] | None:
        """For the GM's notes alone: the table of leads to it, and a link."""
        row = self._rows[star.id]
        for table, found in (("lead_to_hazard", self._secret_hazards), ("lead_to_star", self._secret_stars)):
            if found[row]:
                return table, link(self._campaign, found[row][0], star.id)
        return None
