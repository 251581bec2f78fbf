"""Finding stars from what a person typed."""

import difflib
import heapq
import re
from collections.abc import Mapping
from typing import Any

from starnav.errors import StarnavError
from starnav.model import hexes
from starnav.model.campaign import Campaign
from starnav.model.chart import Place, Star
from starnav.model.entries import Entry, home_of
from starnav.model.folding import folded
from starnav.model.places import address, place_of, point, title
from starnav.model.ship import Ship
from starnav.model.star_names import spelt_out
from starnav.model.table import Derived
from starnav.model.timeline import position
from starnav.model.units import in_parsecs, parted
from starnav.progress import paced

_NUMBER = r"\s*([-+]?\d+(?:\.\d+)?)\s*"


def _patch(old: dict[str, str], edits: Mapping[str, Any]) -> dict[str, str]:
    names = old.copy()
    for key, record in paced(edits.items()):
        if record:
            names[key] = folded(record.name)
        else:
            names.pop(key, None)
    return names


folded_names: Derived[Any, dict[str, str]] = Derived(lambda table: _patch({}, table), _patch)


def _aliases(star: Star) -> str:
    """A catalogue star's other names, folded, each between line breaks."""
    also = next((text for heading, text in star.facts if heading == "Also"), None)
    if also is None:
        return ""
    labels = [star.name, *also.split(", ")]
    spelt = [
        name for label in labels if not label.startswith(("HIP ", "HD ", "HR ")) for name in spelt_out(label)
    ]
    return "\n".join(["", *map(folded, labels[1:] + spelt), ""])


def _patch_aliases(old: dict[str, str], edits: Mapping[str, Star | None]) -> dict[str, str]:
    kept = {key: names for key, names in old.items() if key not in edits}
    return kept | {key: names for key, star in paced(edits.items()) if star and (names := _aliases(star))}


other_names: Derived[Star, dict[str, str]] = Derived(lambda stars: _patch_aliases({}, stars), _patch_aliases)


def also_called(campaign: Campaign, text: str, *, whole: bool) -> list[Star]:
    """The stars with another name that is the text, or else one that starts with it."""
    wanted = "\n" + folded(next(iter(spelt_out(text)), text))
    names = other_names(campaign.stars) if len(wanted) > 3 else {}
    keys = [key for key, known in names.items() if wanted in known]
    exact = [key for key in keys if f"{wanted}\n" in names[key]]
    return [campaign.stars[key] for key in sorted(exact if whole or exact else keys, key=names.__getitem__)]


def by_entry(campaign: Campaign, text: str, *, whole: bool) -> dict[str, Entry]:
    """By their stars' ids, the entries with this name, or unless `whole` with a word that starts so."""
    wanted, names = folded(text), folded_names(campaign.entries)
    keys = [key for key, name in names.items() if wanted in name] if wanted else []
    keys = [key for key in keys if (names[key] == wanted if whole else f" {wanted}" in f" {names[key]}")]
    keys.sort(key=lambda key: (names[key] == wanted, names[key], key))  # the last for a star is kept
    homes = {home_of(campaign.entries, key): campaign.entries[key] for key in keys}
    return {home: entry for home, entry in homes.items() if home in campaign.stars}


def stars_called(campaign: Campaign, text: str) -> list[Star]:
    """Those with this name. Failing that, those in this hex, with this other name, or with such an entry."""
    wanted, names = folded(text), folded_names(campaign.stars)
    found = [campaign.stars[key] for key, name in names.items() if name == wanted] if wanted else []
    found = found or stars_in_hex(campaign, wanted) or also_called(campaign, text, whole=True)
    return found or [campaign.stars[key] for key in by_entry(campaign, text, whole=True)]


def hexes_named(campaign: Campaign, text: str) -> list[hexes.Hex]:
    match = re.fullmatch(r"(.*?)\s*(?:(\d\d)(\d\d)|(-?\d{1,7}),(-?\d{1,7}))", text)
    if not match or not campaign.is_hex:
        return []
    column, row = int(match[2] or match[4]), int(match[3] or match[5])
    cells = [
        (s.column + column - s.first_label, s.row + row - s.first_label)
        for s in campaign.sectors.values()
        if folded(s.name).startswith(match[1])
        and 0 <= column - s.first_label < s.columns
        and 0 <= row - s.first_label < s.rows
    ]
    return cells if cells or match[1] else [(column, row)]


def stars_in_hex(campaign: Campaign, text: str) -> list[Star]:
    """The stars in the hex that folded text names. A bare number names one in every sector."""
    cells = set(hexes_named(campaign, text))
    columns, step = {column - 1 for column, _ in cells}, hexes.COLUMN_STEP
    near = [star for star in campaign.stars.values() if round(star.x / step) in columns] if cells else []
    return sorted((s for s in near if hexes.hex_at(s.x, s.y) in cells), key=lambda s: (s.name, s.id))


def search(campaign: Campaign, text: str, limit: int = 20) -> list[Star]:
    """Stars for a search box: those in the typed hex, then names that start with the text, then the rest."""
    wanted = folded(text)
    names = folded_names(campaign.stars)
    hits = [(not name.startswith(wanted), name, key) for key, name in paced(names.items()) if wanted in name]
    found = stars_in_hex(campaign, wanted)
    found += [campaign.stars[key] for *_, key in heapq.nsmallest(limit, hits)]
    if all(is_inside for is_inside, *_ in hits):  # no name starts with it
        found += also_called(campaign, text, whole=False)[:limit]
    return list({star.id: star for star in found}.values())[:limit]


def find_star(campaign: Campaign, text: str) -> Star:
    """The one star with this id, name or hex, or that a catalogue also calls so, or with such an entry."""
    if text in campaign.stars:
        return campaign.stars[text]
    found = stars_called(campaign, text)
    if len(found) == 1:
        return found[0]
    if found:
        found.sort(key=lambda star: star.id)
        listed = "; ".join(f"{title(campaign, s)} at {address(campaign, s)} (id {s.id})" for s in found[:10])
        more = f"; and {len(found) - 10} more" if len(found) > 10 else ""
        raise StarnavError(f"“{text}” could be {listed}{more}. Give the hex or the id.")
    wanted, names = folded(text), folded_names(campaign.stars)
    # difflib is slow, so on a large map it sees only names that share the first letter.
    alike = {n: key for key, n in names.items() if len(names) < 5000 or wanted[:1] == n[:1]}
    near = [campaign.stars[alike[name]] for name in difflib.get_close_matches(wanted, alike, 3)]
    hints = dict.fromkeys(star.name for star in near + search(campaign, text, 3) if star.name and wanted)
    advice = f" Did you mean {', '.join(hints)}?" if hints else ""
    raise StarnavError(f"No star is called “{text}”.{advice}")


def _ship_place(campaign: Campaign, ship: Ship) -> Place:
    if place := position(campaign, ship, campaign.settings.now):
        return place
    name = ship.name or "the ship"
    raise StarnavError(
        f"“@ship” is where {name} is, but it is not on the map, or the crew cannot tell where."
    )


def find_place(campaign: Campaign, text: str, ship: Ship | None = None) -> Place:
    """A star, or a point in empty space: "@x,y" or "@x,y,z", or "@0407" for a hex.

    Coordinates are in the campaign's unit, unless one follows them, as in "@3,4pc".
    "@ship" is where `ship` is today: by default, the active one.
    """
    if folded(text) == "@ship":
        return _ship_place(campaign, ship or campaign.ship)
    if text.startswith("@"):
        figures, unit = parted(text, campaign.settings.unit)
        if match := re.fullmatch(f"@{_NUMBER},{_NUMBER}(?:,{_NUMBER})?", figures):
            return point(campaign, *(in_parsecs(float(value), unit) for value in match.groups("0")))
        if len(cells := hexes_named(campaign, folded(text[1:]))) == 1:
            return point(campaign, *hexes.centre(*cells[0]))
    return place_of(campaign, find_star(campaign, text))
