"""What a trip asks for, in the map's own terms."""

import difflib
from collections.abc import Iterable

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Place, Region, Route, Stop, Trip, checked
from starnav.model.chart import Space
from starnav.model.finding.query import matching
from starnav.model.folding import folded
from starnav.model.lookup import find_star, folded_names, stars_called
from starnav.model.places import current, title
from starnav.routing.legs.limits import Avoided, Limits
from starnav.routing.legs.marks import groups_of, stars_with, tags_of
from starnav.routing.trip.trip_edits import waits_at_start
from starnav.rules import book_of

ZONES = ("red", "amber")


class NoRoute(StarnavError):
    """Its text says why, and what would help."""

    range: float | None = None  # the least range that would give a route, where that is all it takes
    deep_space = False  # whether stops in empty hexes would give one
    stats: tuple[tuple[str, bool | int], ...] = ()  # other stats, any one of which would, with its value

    def add(self, sentence: str) -> None:
        self.args = (f"{self} {sentence}".strip(),)


def _regions(campaign: Campaign) -> list[Region]:
    return [*campaign.hazards.values(), *campaign.territories.values()]


def _hint(text: str, words: Iterable[str]) -> str:
    wanted, known = folded(text), {folded(word): word for word in sorted(set(words)) if word}
    # difflib is slow, so on a large map it sees only words that share the first letter.
    alike = [word for word in known if len(known) < 5000 or word[:1] == wanted[:1]]
    close = difflib.get_close_matches(wanted, alike, 3) + [word for word in known if wanted in word][:3]
    return (
        f" Did you mean {', '.join(known[word] for word in dict.fromkeys(close))}?"
        if close and wanted
        else ""
    )


def _avoided(campaign: Campaign, text: str) -> Avoided | None:
    none: frozenset[str] = frozenset()
    if star := campaign.stars.get(text):
        return Avoided(title(campaign, star), frozenset([text]), none, none)
    if region := campaign.hazards.get(text) or campaign.territories.get(text):
        return Avoided(title(campaign, region), none, none, frozenset([text]))
    if wanted := folded(text):
        names = folded_names(campaign.stars)
        named = [key for key, name in names.items() if name == wanted] if wanted in names.values() else []
        stars = stars_with(groups_of, wanted)(campaign.stars)
        regions = frozenset(r.id for r in _regions(campaign) if folded(title(campaign, r)) == wanted)
        if named or stars or regions or wanted in ZONES:
            return Avoided(f"{wanted} zones" if wanted in ZONES else text, frozenset(named), stars, regions)
    if called := stars_called(campaign, text):
        return _avoided(campaign, called[0].id) if len(called) == 1 else None
    match = matching(campaign, text, "whole")
    return Avoided(text, none, match.stars, none) if match.stars else None


def can_avoid(campaign: Campaign, text: str) -> bool:
    """Whether an entry of `Trip.avoid` names anything on this map."""
    return _avoided(campaign, text) is not None


def stars_avoided(campaign: Campaign, trip: Trip) -> frozenset[str]:
    """Those that a trip avoids by zone, faction or tag."""
    found = (_avoided(campaign, text) for text in trip.avoid)
    return frozenset().union(*(each.stars for each in found if each))


def regions_avoided(campaign: Campaign, trip: Trip) -> set[str]:
    """The ids of the hazards and territories that a trip keeps clear of."""
    named = (_avoided(campaign, text) for text in trip.avoid)
    return {key for avoided in named if avoided for key in avoided.regions}


def _known(campaign: Campaign, text: str) -> Avoided:
    if avoided := _avoided(campaign, text):
        return avoided
    if stars_called(campaign, text):
        find_star(campaign, text)  # which says which stars it could be
    if matching(campaign, text, "whole").terms:
        raise StarnavError(f"Cannot avoid “{text}”: no star fits all of that.")
    words = [word for star in campaign.stars.values() for word in (star.name, *groups_of(star))]
    hint = _hint(text, [*words, *ZONES, *(title(campaign, region) for region in _regions(campaign))])
    raise StarnavError(
        f"Cannot avoid “{text}”: no star, region, faction, tag, zone or fact is called that.{hint}"
    )


def limits_of(campaign: Campaign, trip: Trip) -> Limits:
    tags = trip.tags_to_stop_at
    stop_at = frozenset().union(*(stars_with(tags_of, folded(tag))(campaign.stars) for tag in tags))
    # One tag that no star has does no harm beside others, such as "water" on a dry map.
    if tags and not stop_at:
        hint = _hint(tags[0], (word for star in campaign.stars.values() for word in tags_of(star)))
        raise StarnavError(f"No star has the tag {' or '.join(f'“{tag}”' for tag in tags)}.{hint}")
    return Limits(
        avoid=tuple(_known(campaign, text) for text in trip.avoid),
        stop_at=stop_at if tags else None,
        lanes_only=trip.lanes_only,
        unseen=trip.unseen,
        deep_space=trip.deep_space,
        fuel_sources=fuel_sources(campaign, trip),
    )


def fuel_sources(campaign: Campaign, trip: Trip) -> frozenset[str] | None:
    """The keys of the sources that a trip allows. It can name them by key or by name."""
    book = book_of(campaign.settings)
    if trip.fuel_sources is None or not book.fuel:
        return None
    sources = book.fuel.sources
    keys = {folded(source.name): key for key, source in sources.items()} | {
        folded(key): key for key in sources
    }
    for text in trip.fuel_sources:
        if folded(text) not in keys:
            raise StarnavError(
                f"{book.title} has no source of fuel called “{text}”. It has: {', '.join(sources)}."
            )
    return frozenset(keys[folded(text)] for text in trip.fuel_sources)


def no_wait_at_start(start: Place) -> str:
    return (
        f"A trip cannot begin with a layover, as this one does at {start.name}."
        " To leave later, remove it and move the calendar on."
    )


def stops_flown(campaign: Campaign, trip: Trip) -> list[Stop]:
    """The stops in the order flown, on today's map, with no layover at the end."""
    if len(trip.stops) < 2:
        raise StarnavError("A trip needs a start and a destination.")
    if not all(0 <= stop.layover_hours < 1e12 for stop in trip.stops):
        raise StarnavError("A layover must be 0 hours or more.")
    if waits_at_start(trip):
        raise StarnavError(no_wait_at_start(current(campaign, trip.stops[0].place)))
    stops = [replace(stop, place=current(campaign, checked(stop.place))) for stop in trip.stops]
    if trip.round_trip:
        stops.append(stops[0])
    return [Stop(place=stops[0].place), *stops[1:-1], replace(stops[-1], layover_hours=0.0)]


def _same(a: Place, b: Place) -> bool:
    return a.star == b.star if a.star or b.star else (a.x, a.y, a.z) == (b.x, b.y, b.z)


def fix_space(trip: Trip, route: Route, leg: int, space: Space | None) -> Trip:
    """The trip with both ends of a leg as stops, and that leg held to one space. None frees it again."""
    stops = [*trip.stops, trip.stops[0]] if trip.round_trip else list(trip.stops)
    ahead = 0  # the first stop that the route has not reached when the leg begins
    for place in route.places[: leg + 1]:
        while ahead < len(stops) - 1 and _same(stops[ahead].place, place):
            ahead += 1
    start, end = route.legs[leg].start, route.legs[leg].end
    if not _same(stops[ahead].place, end):
        stops.insert(ahead, Stop(place=end))
    stops[ahead] = replace(stops[ahead], space=space)
    if not _same(stops[ahead - 1].place, start):
        stops.insert(ahead, Stop(place=start))
    if trip.round_trip:
        stops[0] = stops.pop()
    return replace(trip, stops=tuple(stops))
