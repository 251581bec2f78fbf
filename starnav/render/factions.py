"""Colours for the territories whose GM has chosen none."""

import math
import zlib
from collections import Counter, defaultdict

from starnav.model import Territory
from starnav.model.table import Derived, Table
from starnav.render import index
from starnav.render.styles import DARK
from starnav.render.viewport import padded

_PLACES = range(len(DARK.factions))
_BOLD = 4  # the first so many colours differ the most, from each other and from hazards and secrets


def _nearest(color: str) -> int:
    return min(_PLACES, key=lambda at: math.dist(*(bytes.fromhex(c[1:]) for c in (color, DARK.factions[at]))))


def _color_places(territories: Table[Territory]) -> dict[str, int]:
    """A faction takes the colour least used beside it, then on the whole map. Its name breaks ties."""
    places = {key: _nearest(each.color) for key, each in territories.items() if each.color}
    factions: dict[str, list[Territory]] = defaultdict(list)
    for each in territories.values():
        if not each.color:
            factions[each.name or each.id].append(each)
    columns = index.box_columns(territories)
    # The secret ones choose last, so that the GM sees the same colours as the players do.
    for secret in (False, True):
        placed = {key: place for key, place in places.items() if secret or not territories[key].secret}
        used = Counter(placed.values())
        for name, parts in sorted(factions.items()):
            parts = [part for part in parts if secret or not part.secret]
            if not parts:
                continue
            place = next((placed[part.id] for part in parts if part.id in placed), None)
            if place is None:
                boxes = [padded(index.feature_bounds(part), 1) for part in parts]
                near = {key for box in boxes for key in columns.ids[index.touching(columns.data, box)]}
                beside, own = Counter(placed.get(key) for key in near), zlib.crc32(name.encode())
                place = min(
                    _PLACES, key=lambda at: (beside[at], used[at], at >= _BOLD, (at - own) % len(_PLACES))
                )
                used[place] += 1
            placed |= {part.id: place for part in parts}
        places |= placed
    return places


# For each territory, by id: its place in a style's `factions`.
color_places: Derived[Territory, dict[str, int]] = Derived(_color_places)
