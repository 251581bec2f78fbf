"""What a crew finds by flying: the survey of the star that it comes to, and secret stars on the way."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from starnav.model import Campaign, Place, Record, Ship, Star
from starnav.model.editing import surveys
from starnav.model.places import distance
from starnav.model.secrecy.hiding import secret_ids
from starnav.model.table import Derived
from starnav.model.timeline import carries_crew
from starnav.model.tracks import log_of
from starnav.model.voyage import LogEntry
from starnav.rules.travel import TOLERANCE

Run = tuple[Place, Place]  # a straight line, or with both ends alike, a point


def _patch(old: dict[str, Star], edits: Mapping[str, Star | None]) -> dict[str, Star]:
    kept = {key: star for key, star in old.items() if key not in edits}
    return kept | {key: star for key, star in edits.items() if star and star.secret and star.shows_within}


_lurking: Derived[Star, dict[str, Star]] = Derived(
    lambda stars: _patch({}, {key: stars[key] for key in secret_ids(stars)}), _patch
)


def runs_of(entry: LogEntry, *, settled: bool = True) -> list[Run]:
    """Where a leg took the ship. Until a diversion is `settled`, the GM can still say that it ends elsewhere.

    A gate, and a diversion from where it strikes, pass nothing on the way.
    """
    start, end = entry.start, entry.end
    if not start or not end:
        return []
    on_course = entry.fate in ("arrives", "stopped") or (
        entry.fate == "diverted" and settled and end == entry.goal
    )
    if on_course and not entry.gate:
        return [(start, end)]
    runs = [(start, start if entry.gate else entry.spot or start)]
    return [*runs, (end, end)] if on_course or (settled and entry.fate != "lost") else runs


def _nearest(campaign: Campaign, star: Star, run: Run) -> float:
    """The least distance from a run to a star. Along a line it falls and then rises, in hexes too."""
    a, b = run

    def at(share: float) -> float:
        x, y, z = (p + share * (q - p) for p, q in ((a.x, b.x), (a.y, b.y), (a.z, b.z)))
        return distance(campaign, Place(x=x, y=y, z=z), star)

    low, high = 0.0, 1.0
    for _ in range(60):
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        low, high = (low, right) if at(left) <= at(right) else (left, high)
    return min(at(0), at(low), at(1))


def _in_sight(campaign: Campaign, star: Star, run: Run) -> bool:
    a, b = run
    reach = (star.shows_within or 0) + 2 * TOLERANCE
    boxed_in = (
        min(a.x, b.x) - reach <= star.x <= max(a.x, b.x) + reach
        and min(a.y, b.y) - reach <= star.y <= max(a.y, b.y) + reach
    )
    return boxed_in and _nearest(campaign, star, run) <= reach


def sighted(campaign: Campaign, runs: list[Run]) -> list[Star]:
    """The secret stars that show to a ship on any of these runs, as they then are."""
    near = (
        star for star in _lurking(campaign.stars).values() for run in runs if _in_sight(campaign, star, run)
    )
    return [replace(star, secret=False) for star in sorted(set(near), key=lambda star: star.id)]


def surveyed(campaign: Campaign, place: Place | None) -> list[Record]:
    """The records that change when a crew arrives there. There are none unless it is an unsurveyed star."""
    star = campaign.stars.get(place.star or "") if place else None
    if not star or star.surveyed:
        return []
    return [after for _, _, after in surveys.revealed(campaign, [star.id]).deltas if after]


def on_placing(campaign: Campaign, ship: Ship) -> list[Record]:
    """What changes when a ship is put where it is without flying there."""
    if not ship.place or not carries_crew(ship):
        return []
    shown = campaign.edit("", sighted(campaign, [(ship.place, ship.place)]))
    found = {key: after for key, _, after in shown.deltas if after}
    return list((found | {each.id: each for each in surveyed(campaign.applied(shown), ship.place)}).values())


def forgotten(campaign: Campaign, entry: LogEntry) -> Iterator[Star]:
    """The stars that a leg found, as they were before it. What another leg has come to since stays found.

    `campaign` is without that leg.
    """
    if not entry.sighted and not entry.surveyed:
        return
    crews = filter(carries_crew, campaign.ships.values())
    since = (each for ship in crews for each in log_of(campaign, ship.id) if each.number > entry.number)
    later = [each for each in since if each.kind == "leg"]
    runs = [run for each in later for run in runs_of(each)]
    for key in dict.fromkeys((*entry.sighted, *entry.surveyed)):
        if star := campaign.stars.get(key):
            if key in entry.sighted and not any(_in_sight(campaign, star, run) for run in runs):
                star = replace(star, secret=True)
            if key in entry.surveyed and not any(each.end and each.end.star == key for each in later):
                star = replace(star, surveyed=False)
            yield star
