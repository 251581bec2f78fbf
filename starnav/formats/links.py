"""Lanes from a star list's column of links."""

import re
from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.formats import secrets
from starnav.formats.report import Log
from starnav.formats.source import Ids, shown
from starnav.model import Lane, Record, Star
from starnav.model.folding import folded


class Linked(NamedTuple):
    line: int
    star: Star
    keys: list[str]  # what other rows may call it, besides its name: its hex or its id
    links: str


def with_lanes(rows: list[Linked], heading: str, log: Log) -> list[Record]:
    """The stars, and one lane for each pair that either of them lists."""
    called: dict[str, dict[str, Star]] = defaultdict(dict)
    for row in rows:
        for key in filter(None, map(folded, [row.star.name, *row.keys])):
            called[key][row.star.id] = row.star
    stars, hidden = list[Record](), dict[tuple[str, ...], bool]()
    for line, star, _, links in rows:
        strays = []
        items = [links] if folded(links) in called else re.split(r"[,;|\n]", links)
        for item in filter(None, (item.strip(" []'\"-–") for item in items)):
            name, _, bracket = item.partition("(")
            secret = folded(item) not in called and secrets.marks(bracket)
            found = list(called.get(folded(name if secret else item), {}))
            if len(found) == 1 and found[0] != star.id:
                ends = tuple(sorted((star.id, found[0])))
                hidden[ends] = hidden.get(ends, False) or secret
            elif not secret and not found and (secrets.marks(item) or secrets.raises_doubt(item)):
                raise StarnavError(
                    f"line {line}: {secrets.question(heading, item)}. Write a secret link as “Name (secret)”"
                )
            else:
                strays.append(item)
        if strays:
            log.left_out(f"a link in {shown(heading)} names no one other star; it is in the GM's notes", line)
            star = replace(star, gm_notes=f"{star.gm_notes}\n{heading}: {', '.join(strays)}".strip())
        stars.append(star)
    ids = Ids()
    lanes = (
        Lane(id=ids.make(f"lane {a} {b}", secret=secret), a=a, b=b, secret=secret)
        for (a, b), secret in hidden.items()
    )
    return [*stars, *lanes]
