"""The generator's stories lead only to ports, so to name an unsurveyed star would tell that it has one."""

import re
from functools import lru_cache

from msgspec.structs import replace

from starnav.model import links
from starnav.model.chart import Star
from starnav.model.entries import Entry
from starnav.model.index import Index
from starnav.model.secrecy.dead_links import linking
from starnav.model.secrecy.sieve import Ids, Sieve
from starnav.model.secrecy.unsurveyed import unsurveyed_ids
from starnav.model.table import Table

ELSEWHERE = "another system"


def _vague(entry: Entry, targets: Ids) -> Entry:
    def shown(link: re.Match[str]) -> str:
        return ELSEWHERE if link["target"] in targets and not link["words"] else link[0]

    if not (entry.rolled and targets and "[[" in entry.notes):
        return entry
    return replace(entry, notes=links.LINK.sub(shown, entry.notes))


_sieve: Sieve[Entry] = Sieve(_vague, linking)


@lru_cache(maxsize=4)
def _leading_to(unsurveyed: Ids, targets: Index, names: Index) -> Ids:
    def leads_there(target: str) -> bool:
        return unsurveyed.issuperset(names.ids.get(links.key_of(target)) or [links.split_target(target)[1]])

    return Ids(filter(leads_there, targets.ids))


def without_hearsay(entries: Table[Entry], known_stars: Table[Star]) -> Table[Entry]:
    """The true entries, where those that were generated name no star that the crew has yet to survey."""
    if not entries or not (unsurveyed := unsurveyed_ids(known_stars)):
        return entries
    return _sieve(entries, _leading_to(unsurveyed, links.by_target(entries), links.by_name(known_stars)))
