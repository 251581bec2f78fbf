"""Telling an entry that is just as it was rolled from one that the GM has edited."""

import re
from hashlib import blake2b

from starnav.model import Entry, links
from starnav.model.codec import encode
from starnav.model.references import Tables


def fingerprint(tables: Tables, entry: Entry) -> str:
    """Of all that the GM could edit. A link counts as what it leads to, since a rename rewrites it."""

    def pinned(link: re.Match[str]) -> str:
        found = links.resolve(tables, link["target"], entry.id)
        return f"[[{found.id}|{link['words']}]]" if found else link[0]

    notes = [links.LINK.sub(pinned, text) for text in (entry.notes, entry.gm_notes)]
    content = [entry.of, entry.category, entry.name, entry.facts, entry.secret, entry.picture, notes]
    return blake2b(encode(content), digest_size=4).hexdigest()
