"""Looking for what a link might lead to, and for links that lead nowhere."""

import heapq
from collections.abc import Sequence
from functools import cache
from typing import Any

from starnav.model import links
from starnav.model.campaign import Campaign
from starnav.model.chart import Feature
from starnav.model.entries import home_of, ids_under

SUGGESTIONS = 12


def suggestions(
    campaign: Campaign, typed: str, source: str = "", kinds: Sequence[type[Feature]] = links.LINKABLE
) -> list[Feature]:
    """Whatever has `typed` in its name: first what starts with it, and among those, what is near `source`."""
    wanted, tables = links.key_of(typed), campaign.tables()
    home = home_of(campaign.entries, source)
    near = {home, *ids_under(campaign.entries, home)}
    found: dict[str, tuple[Any, ...]] = {}
    for rank, kind in enumerate(kinds):
        index = links.by_name(tables[kind])
        names = [name for name in index.ids if name.startswith(wanted)]
        if len(names) <= SUGGESTIONS:
            names = heapq.nsmallest(SUGGESTIONS, (name for name in index.ids if wanted in name)) + names
        else:
            names = heapq.nsmallest(SUGGESTIONS + 1, names)
        keys = [key for name in names for key in index.ids[name][:SUGGESTIONS]]
        for key in [*keys, *(key for key in near if key in index.keys)]:
            if key != source and wanted in (name := index.keys[key][0]):
                order = name != wanted, not name.startswith(wanted), key not in near, name, rank, key
                found[key] = (*order, tables[kind][key])
    return [each[-1] for each in sorted(found.values())[:SUGGESTIONS]]


def broken_in(campaign: Campaign, record: Any) -> list[str]:
    """The targets in a record's notes that lead nowhere."""
    tables = campaign.tables()
    return [target for target in links.targets_in(record) if not links.resolve(tables, target)]


def broken_links(campaign: Campaign) -> dict[str, list[Any]]:
    """Each target in the campaign that leads nowhere, with the records that hold it."""
    tables, found = campaign.tables(), dict[str, list[Any]]()
    leads_nowhere = cache(lambda target: not links.resolve(tables, target))
    for record in links.doubtful(tables):
        for target in filter(leads_nowhere, links.targets_in(record)):
            found.setdefault(target, []).append(record)
    return found
