"""Adding entries, and moving or copying them to another place."""

from collections.abc import Collection, Sequence
from typing import Any

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import links, references
from starnav.model.base import new_id
from starnav.model.campaign import Campaign
from starnav.model.change import Change
from starnav.model.chart import Feature, Region, Star
from starnav.model.editing.features import named, picked
from starnav.model.entries import CATEGORIES, MAX_DEPTH, Entry, ancestors, home_of, ids_under
from starnav.model.folding import folded
from starnav.model.index import index_by

HOLDERS = (Star, Region, Entry)  # the kinds that an entry can be under
_FOUND_OUT = ("rumour", "hook")  # categories that start out secret
_by_category = index_by(lambda entry: (entry.category,) if entry.category else ())


def categories(campaign: Campaign) -> list[str]:
    """The usual ones, and then those of the GM's own that are in use."""
    own = {folded(name): name for name in sorted(_by_category(campaign.entries).ids)}
    return [*CATEGORIES, *(own[key] for key in sorted(own) if key not in CATEGORIES)]


def _holder(campaign: Campaign, key: str) -> Feature:
    if not isinstance(parent := campaign.get(key), HOLDERS):
        raise StarnavError("An entry goes under a star, a region or another entry. Select one first.")
    return parent


def _storing(campaign: Campaign, label: str, entries: Sequence[Entry]) -> Change:
    change = campaign.edit(label, entries)
    after = campaign.applied(change).entries
    for key in {key for entry in entries for key in (entry.id, *ids_under(after, entry.id))}:
        try:
            home_of(after, key)
        except StarnavError as error:
            raise StarnavError(f"Entries go at most {MAX_DEPTH} levels deep.") from error
    return change


def added(campaign: Campaign, parent: str, category: str = "", **fields: Any) -> Change:
    """Its first delta is the new entry. `fields` are any others of an `Entry`."""
    holder = _holder(campaign, parent)
    fields.setdefault("secret", category in _FOUND_OUT)
    entry = Entry(id=new_id(), of=parent, category=category, **fields)
    return _storing(campaign, f"Add {category or 'an entry'} to {named(campaign, [holder])}", [entry])


def _topmost(campaign: Campaign, ids: Collection[str]) -> list[Entry]:
    """Those of the entries that are not under another of them."""
    found = picked(campaign, ids, Entry)
    keys = {entry.id for entry in found}
    return [entry for entry in found if keys.isdisjoint(ancestors(campaign.entries, entry))]


def _is_unknown(campaign: Campaign, feature: Feature) -> bool:
    """Whether the crew knows nothing of what is under it."""
    home = campaign.stars.get(home_of(campaign.entries, feature.id))
    return links.is_hidden(campaign.tables(), feature) or bool(home and not home.surveyed)


def rehomed(campaign: Campaign, entry: Entry, parent: Feature) -> Entry:
    """One that only its old place kept from the crew becomes a secret itself, so a move reveals nothing."""
    comes_to_light = _is_unknown(campaign, entry) and not _is_unknown(campaign, parent)
    return replace(entry, of=parent.id, secret=entry.secret or comes_to_light)


def moved(campaign: Campaign, ids: Collection[str], parent: str) -> Change:
    """The entries among `ids` go under another parent, with all that is under them."""
    holder, entries = _holder(campaign, parent), _topmost(campaign, ids)
    for entry in entries:
        if parent in (entry.id, *ids_under(campaign.entries, entry.id)):
            raise StarnavError(f"{named(campaign, [entry])} cannot go under itself.")
    label = f"Move {named(campaign, entries)} to {named(campaign, [holder])}"
    return _storing(campaign, label, [rehomed(campaign, entry, holder) for entry in entries])


def copied(campaign: Campaign, ids: Collection[str]) -> list[Entry]:
    """With all that is under them. One that the crew does not know is a secret wherever it is pasted."""
    tops = _topmost(campaign, ids)
    below = [campaign.entries[key] for top in tops for key in ids_under(campaign.entries, top.id)]
    return [*(replace(top, secret=_is_unknown(campaign, top)) for top in tops), *below]


def pasted(campaign: Campaign, entries: Sequence[Entry], parent: str | None, verb: str = "Paste") -> Change:
    """New copies of what `copied` gave, under a parent, or with None beside the originals."""
    ids = {entry.id: new_id() for entry in entries}
    tops = [entry for entry in entries if entry.of not in ids]
    homes = {top.of: _holder(campaign, top.of if parent is None else parent).id for top in tops}
    fresh = [references.retargeted(replace(entry, id=ids[entry.id]), ids | homes) for entry in entries]
    return _storing(campaign, f"{verb} {named(campaign, tops)}", fresh)
