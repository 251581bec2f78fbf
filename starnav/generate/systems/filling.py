"""Filling stars in, and rolling them again without touching the GM's own work."""

from collections import ChainMap
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from starnav.generate.systems.fingerprints import fingerprint
from starnav.generate.systems.surroundings import Surroundings
from starnav.generate.systems.system import WORLDS, Standing, System, Throws
from starnav.generate.systems.tables import Dice
from starnav.model import Campaign, Change, Entry, Star, links
from starnav.model.change import Delta, merged
from starnav.model.entries import ancestors, entries_of
from starnav.progress import Progress
from starnav.rules import book_of


def _under(campaign: Campaign, parent: str) -> Iterator[Entry]:
    for entry in entries_of(campaign.entries, parent):
        yield entry
        yield from _under(campaign, entry.id)


def _untouched(campaign: Campaign, stars: Collection[Star], progress: Progress) -> dict[str, Entry]:
    """The entries that are just as they were rolled, and that nothing which stays is under or links to."""
    tables, loose = campaign.tables(), dict[str, Entry]()
    staying: list[Entry] = []
    for index, star in enumerate(stars):
        progress(0.2 * index / len(stars))
        for entry in _under(campaign, star.id):
            if entry.rolled and entry.rolled == fingerprint(tables, entry):
                loose[entry.id] = entry
            else:
                staying.append(entry)
    staying += [
        entry
        for entry in loose.values()
        if any(record.id not in loose for record in links.linking_to(tables, entry))
    ]
    while staying:
        entry = staying.pop()
        loose.pop(entry.id, None)
        found = links.LINK.finditer(f"{entry.notes}\n{entry.gm_notes}")
        linked = filter(None, (links.resolve(tables, link["target"], entry.id) for link in found))
        staying += [loose.pop(key) for key in (entry.of, *(each.id for each in linked)) if key in loose]
    return loose


def _standing(campaign: Campaign, star: Star, *, more_worlds: bool) -> Standing:
    standing = Standing([], [], more_worlds)
    for entry in _under(campaign, star.id):
        above = (campaign.entries.get(key) for key in ancestors(campaign.entries, entry))
        is_secret = entry.secret or any(each and each.secret for each in above)
        (standing.secret if is_secret else standing.open).append(entry)
    return standing


def _rolled(
    campaign: Campaign, stars: Collection[Star], seed: int, thinned: Collection[str], progress: Progress
) -> Iterator[Entry]:
    # In order across the map, so that the rows which are drawn again come up far apart.
    ordered = sorted(stars, key=lambda s: (s.secret or not s.surveyed, s.x // 8, s.y, s.x, s.id))
    around, book = Surroundings(campaign, ordered), book_of(campaign.settings)
    # What is drawn for one star bears on the next, so those that the crew cannot see have dice apart.
    charted = Throws(Dice(f"{seed}"), Dice(f"{seed} for the GM"), ChainMap())
    unsurveyed = Throws(Dice(f"{seed} unsurveyed"), charted.private, charted.names.new_child())
    for index, star in enumerate(ordered):
        progress(0.2 + 0.6 * index / len(ordered))
        throws = charted if star.surveyed else unsurveyed
        if star.secret:
            throws = Throws(Dice(f"{seed} {star.id}"), charted.private, charted.names.new_child())
        standing = _standing(campaign, star, more_worlds=star.id in thinned)
        yield from System(star, standing, around, book, throws, campaign.entries).entries()


def filling(
    campaign: Campaign, stars: Collection[Star], seed: int, label: str, progress: Progress, *, afresh: bool
) -> Change:
    """Give each star what it lacks. With `afresh`, first take away what was rolled and never touched."""
    gone = _untouched(campaign, stars, progress) if afresh else {}
    thinned = {entry.of for entry in gone.values() if entry.category in WORLDS}
    bare = campaign.applied(campaign.edit("", delete=gone)) if gone else campaign
    made = list(_rolled(bare, stars, seed, thinned, progress)) if stars else []
    # A new name may be one that a link elsewhere holds, and `edit` keeps that link as it leads.
    change = bare.edit(label, made)
    progress(0.9)
    tables = bare.applied(change).tables()
    stamped = {entry.id: replace(entry, rolled=fingerprint(tables, entry)) for entry in made}
    removals = (Delta(key, entry, None) for key, entry in gone.items())
    additions = (delta._replace(after=stamped.get(delta.id, delta.after)) for delta in change.deltas)
    return merged(label, [*removals, *additions])
