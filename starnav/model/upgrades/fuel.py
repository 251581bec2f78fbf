"""Format 1 tagged a Traveller world "fuel", "refined fuel" and "gas giant". Now every source has a tag."""

from collections.abc import Iterable
from functools import cache

from starnav.model.world_codes import fuel_tags

Facts = tuple[tuple[str, str], ...]
Tags = tuple[str, ...]

_NEW = ("unrefined fuel", "water")


def with_fuel_tags(stars: Iterable[tuple[str, Facts, Tags]]) -> dict[str, Tags]:
    """By id, all the tags of each star that gains one. None is taken away, and none is moved.

    A tag that the import gave and the GM then took off stays off, and a world that has lost "fuel" gains
    nothing. If no world at all has "fuel", the map was never tagged: it gets every tag.
    """
    worlds = []
    for key, facts, tags in stars:
        codes = dict(facts)
        due = fuel_tags(codes["UWP"], codes.get("PBG", "")) if "UWP" in codes else ()
        # A UWP with no PBG was typed by the GM, unless the star has the tags that an import gave.
        if due and ("PBG" in codes or set(due) <= {*tags, *_NEW}):
            worlds.append((key, tags, due))
    was_tagged = any("fuel" in _folded(tags) for tags in {world[1] for world in worlds})

    @cache
    def gained(tags: Tags, due: Tags) -> Tags:
        held = _folded(tags)
        if was_tagged and "fuel" not in held:
            return ()
        return tuple(tag for tag in due if tag not in held and (tag in _NEW or not was_tagged))

    return {key: tags + more for key, tags, due in worlds if (more := gained(tags, due))}


def _folded(tags: Tags) -> set[str]:
    return {tag.casefold() for tag in tags}
