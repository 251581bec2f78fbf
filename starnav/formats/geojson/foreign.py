"""GeoJSON from other tools: lines that stand for lanes, and properties under other names."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import dist
from typing import Any

from propcache.api import cached_property

from starnav.errors import StarnavError
from starnav.formats import secrets
from starnav.formats.bodies import body_of
from starnav.formats.source import plain, shown
from starnav.model import Star, hexes

_SAME_NAME = ("name", "zone", "faction", "tags", "notes", "gm_notes", "gm_tags", "beacon", "watch_ly", "hex")
_ROLES = (*_SAME_NAME, "kind", "secret", "known", "watch_secret", "fact", "gm_fact", "skip")
_REACH = 0.02  # of a line's length: how far from a star a hand-drawn vertex may fall
_MOST_REACH = 0.5  # parsecs


class Renamer:
    """Gives properties the roles that the user chose."""

    def __init__(self, columns: Mapping[str, str]) -> None:
        for role in columns.values():
            if role not in _ROLES:
                raise StarnavError(f"{shown(role)} is not a property's role. Roles: {', '.join(_ROLES)}")
        self.roles = {plain(key): role for key, role in columns.items()}
        self.unseen = {plain(key): key for key in columns}

    def renamed(self, members: dict[str, Any]) -> dict[str, Any]:
        result = {key: value for key, value in members.items() if plain(key) not in self.roles}
        asides, facts = [], []
        for key, value in members.items():
            role = self.roles.get(plain(key), "skip")
            self.unseen.pop(plain(key), None)
            if role in ("secret", "known"):
                sense = secrets.Sense.SHOWS if role == "known" else secrets.Sense.HIDES
                result["secret"] = secrets.hides(result.get("secret")) or secrets.hides(value, sense)
            elif role == "skip" or value in (None, ""):
                continue
            elif role == "kind" and (body := body_of(str(value))):
                result["body"] = body
            elif role == "fact":
                facts.append([key, str(value)])
            elif role in ("kind", "gm_fact", "gm_notes"):
                asides.append(str(value) if role == "gm_notes" else f"{key}: {value}")
            else:
                result[role] = value
        if facts:
            own = result.get("facts")
            result["facts"] = [*(own if isinstance(own, list) else []), *facts]
        if asides:
            result["gm_notes"] = "\n".join(filter(None, [str(result.get("gm_notes") or ""), *asides]))
        return result


class Stops:
    """Finds the stars that a line calls at."""

    def __init__(self, stars: list[Star], *, on_hexes: bool) -> None:
        # Of two at one spot, the public one is meant: the line must not depend on a secret.
        spots = {(s.x, s.y, s.z): s.id for s in sorted(stars, key=lambda s: (not s.secret, s.id))}
        self.spots, self.ids, self.on_hexes = list(spots), list(spots.values()), on_hexes

    @cached_property
    def _trees(self) -> dict[int, Any]:
        from scipy.spatial import KDTree

        return {axes: KDTree([spot[:axes] for spot in self.spots]) for axes in (2, 3)}

    def along(self, line: list[list[float]]) -> list[str | None]:
        """The star at each vertex, if there is one."""
        reach = min(_MOST_REACH, _REACH * sum(dist(a[:2], b[:2]) for a, b in pairwise(line))) + 1e-9
        return [self._at(point, reach) for point in line]

    def _at(self, point: list[float], reach: float) -> str | None:
        if not self.ids:
            return None
        if self.on_hexes:
            point = list(hexes.centre(*hexes.hex_at(*point[:2])))
        distance, index = self._trees[len(point)].query(point)
        return self.ids[index] if distance <= reach else None


def legs(stops: list[str | None]) -> Iterator[tuple[str, str]]:
    return ((a, b) for a, b in pairwise(filter(None, stops)) if a != b)
