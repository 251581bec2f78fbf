"""Keeping what a generated port says of its class and its fuel true, when its star changes."""

from collections.abc import Iterator

from msgspec.structs import replace

from starnav.generate.systems.fingerprints import fingerprint
from starnav.generate.systems.ports import port_facts
from starnav.model import Campaign, Entry
from starnav.model.entries import home_of
from starnav.rules import book_of


def renewed_ports(before: Campaign, after: Campaign) -> Iterator[Entry]:
    """Their names and notes stay, since the crew may know them. So does a fact that the GM has rewritten."""
    tables, book = after.tables(), book_of(after.settings)
    for port in after.entries.values():
        if not port.rolled or port.category != "port":
            continue
        home = home_of(after.entries, port.id)
        old, new = before.stars.get(home), after.stars.get(home)
        if not old or not new or old == new:
            continue
        then, now, facts = port_facts(old, book), port_facts(new, book), dict(port.facts)
        facts |= {heading: now[heading] for heading in now if facts.get(heading, "") == then[heading]}
        fresh = replace(port, facts=tuple(fact for fact in facts.items() if fact[1] or fact in port.facts))
        if fresh != port:
            is_untouched = port.rolled == fingerprint(tables, port)
            yield replace(fresh, rolled=fingerprint(tables, fresh)) if is_untouched else fresh
