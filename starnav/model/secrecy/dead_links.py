"""For players, a link to a secret reads like a link to nothing, and neither shows its name."""

import dataclasses
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from starnav.model import links
from starnav.model.campaign import TABLES, Campaign
from starnav.model.index import Index
from starnav.model.secrecy.sieve import Ids, Sieve
from starnav.model.table import Table
from starnav.progress import paced

UNKNOWN = "(unknown)"


def _without(record: Any, dead: Ids) -> Any:
    def shown(link: re.Match[str]) -> str:
        if link["target"] not in dead:
            return link[0]
        words, name = (link["words"] or "").strip(), links.split_target(link["target"])[0]
        return UNKNOWN if links.key_of(name) in links.key_of(words) or not words else words

    return replace(record, notes=links.LINK.sub(shown, record.notes)) if "[[" in record.notes else record


def linking(table: Table[Any], targets: Ids) -> Iterable[Any]:
    index = links.by_target(table)
    return [table[key] for target in targets for key in index.ids.get(target, ())]


_sieve: Sieve[Any] = Sieve(_without, linking)


@lru_cache(maxsize=32)
def _unnamed(targets: Index, *names: Index) -> Ids:
    """Cached by identity, so that only an edit to a name or a link has this worked out again."""
    keys = ((target, links.key_of(target)) for target in paced(targets.ids))
    return Ids(target for target, key in keys if not any(key in index.ids for index in names))


def without_dead_links(view: Campaign) -> Campaign:
    """`view` has no secrets, so a link is dead if it leads to nothing there."""
    tables, changed = view.tables(), dict[str, Any]()
    for kind, table in links.noted(tables):
        if (targets := links.by_target(table)).ids:
            unnamed = _unnamed(targets, *(links.by_name(tables[each]) for each in links.LINKABLE))
            dead = Ids(target for target in unnamed if "#" not in target or not links.resolve(tables, target))
            if kind in TABLES:
                changed[TABLES[kind]] = _sieve(table, dead)
            else:
                changed["settings"] = _without(view.settings, dead)
    return dataclasses.replace(view, **changed) if changed else view
