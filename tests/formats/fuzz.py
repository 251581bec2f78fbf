"""Mangles the sample files. `python -m tests.formats.fuzz ROUNDS` prints any fault that is not a refusal."""

import json
import random
import re
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from starnav.errors import StarnavError
from starnav.formats import Options, geojson, read_map, source_of, starlist, traveller
from starnav.model import uwp
from tests.formats import samples as s

_GEOJSON = s.collection(
    s.feature("a", [0, 0], name="A", hex=[1, 1], tags=["t"], secret=True),
    s.feature(2, [4, 0, 1], facts=[["UWP", "A788899-C"]]),
    s.lane("a", 2),
    s.hazard([1, 0], [2, 0], [2, 1], penalty=-5, spaces=["void"]),
    s.feature("t", [1, 1], kind="label", name="Here"),
    s.feature("s", kind="sector", column=1, columns=8, position=[1, 2], loose_lanes=[[1, 1, 0, 1]]),
    grid="hex",
    ships=[{"id": "ship", "place": {"star": "a", "x": 0}}],
)
SEEDS = (
    s.TAB,
    s.COLUMN,
    s.SEC,
    s.XML,
    s.CSV,
    s.HYG,
    json.dumps(s.swn()),
    json.dumps(_GEOJSON),
    "Hex;Name;Sector;Kind;Watch;x;y\n0101;A;One;G2V;9;1,5;2\n0000;B;Two;;;3;4\n",
    "A\t1\t2\nB\t3\t4\n",
)
_REPORTED = (
    "athyg.csv",
    "coords-pair-and-links.csv",
    "header-lost.tsv",
    "homebrew.msec",
    "linestring-lanes.geojson",
    "sec-zone-then-gas-giant.txt",
    "star-list.json",
)
SEEDS = (
    *SEEDS,
    *((s.REPORTS / name).read_text(encoding="utf-8") for name in _REPORTED),
    "Name,RA,Dec,Dist\nA,6h 45m,-16 42,2.6\n",
)
_PIECES = (
    "",
    "null",
    "true",
    "[]",
    "{}",
    "[[]]",
    '""',
    '"x"',
    "-1",
    "0",
    "0000",
    "9999",
    "1e999",
    "1e308",
    "nan",
    "9" * 30,
    "9" * 5000,
    "999999",
    "-999999",
    "1.5",
    "1,234",
    "²",
    "٣",
    "\t",
    "\n",
    "\r",
    " ",
    '"',
    ",",
    ";",
    "-",
    "#",
    "<",
    "&#1;",
    '"\\ud800"',
    "\\u0000",
    "\ufeff",
    "Hex",
    "UWP",
    "x",
    "secret",
    "?",
    "AB",
)


def mangled(chance):
    tokens = re.findall(r'"\w*"|[\w.]+|\[[^][]*\]|\{[^{}]{0,40}\}|\W', chance.choice(SEEDS))
    words = [index for index, token in enumerate(tokens) if len(token) > 1 or token.isalnum()]
    for _ in range(chance.randint(1, 3)):
        at = chance.choice(words) if chance.random() < 0.8 else chance.randrange(len(tokens))
        tokens[at] = chance.choice(_PIECES if chance.random() < 0.7 else tokens)
    text = "".join(tokens)
    return text[: chance.randrange(len(text))] if chance.random() < 0.1 else text


def try_out(text):
    """Whether the text is read. If so, its campaign can be stored, joined to another and written out."""
    try:
        sources = [source_of(text)] + [source_of(s.TAB)] * text.startswith(("<", "sector"))
        campaign = read_map(sources).campaign
    except StarnavError:
        return False
    assert read_map([source_of(geojson.dumps(campaign).decode())]).campaign == campaign
    starlist.dumps(campaign)
    for star in campaign.stars.values():
        uwp.described(star)
    joined = campaign
    with suppress(StarnavError):
        joined = read_map(sources, into=read_map([source_of(s.TAB)]).campaign).campaign
        traveller.files(Path("out.tab"), campaign)
    with suppress(StarnavError):
        joined = read_map(sources, Options(update=True), into=read_map([source_of(s.TAB)]).campaign).campaign
        joined.check_references()
    return bool(geojson.dumps(joined))


if __name__ == "__main__":
    faults = set()
    for _ in range(int(sys.argv[1])):
        text = mangled(random)
        try:
            try_out(text)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            if (fault := (type(error), place.filename, place.lineno)) not in faults:
                faults.add(fault)
                print(*fault, error, repr(text[:2000]), sep="\n", end="\n\n")
