"""The world rows of the three layouts, each as cells under the same headings."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from starnav.errors import StarnavError
from starnav.formats.report import Log
from starnav.formats.source import plain
from starnav.formats.spreadsheet import Spreadsheet, lines_of
from starnav.formats.traveller.rows import read_leftovers
from starnav.model import uwp

World = tuple[int, dict[str, str]]  # its line, and its cells by heading

# The facts that a star keeps, and the column of a T5 tab file that each is written back to.
FACTS = {
    "UWP": "UWP",
    "Bases": "Bases",
    "Remarks": "Remarks",
    "Zone code": "Zone",
    "PBG": "PBG",
    "Allegiance": "Allegiance",
    "Stars": "Stars",
    "Importance": "{Ix}",
    "Economy": "(Ex)",
    "Culture": "[Cx]",
    "Nobility": "Nobility",
    "Worlds": "W",
    "Resource units": "RU",
}
_HEADINGS = {plain(column): fact for fact, column in FACTS.items()} | {
    "hex": "Hex",
    "location": "Hex",
    "loc": "Hex",
    "name": "Name",
    "world": "Name",
    "worldname": "Name",
    "sector": "Sector",
    "ss": "SS",
    "upp": "UWP",
    "b": "Bases",
    "base": "Bases",
    "tradecodes": "Remarks",
    "comments": "Remarks",
    "z": "Zone code",
    "travelzone": "Zone code",
    "a": "Allegiance",
    "al": "Allegiance",
    "stellar": "Stars",
    "stellardata": "Stars",
    "n": "Nobility",
    "noblity": "Nobility",
    "worlds": "Worlds",
    "gg": "Gas giant",
    "gasgiant": "Gas giant",
    "gasgiants": "Gas giant",
}

_RULER = re.compile(r"\s*-+(?: +-+){2,}\s*")
_SEC_WORLD = re.compile(rf"(\d{{4}})[ \t]{{1,8}}({uwp.PATTERN.pattern})")
_HEX_FIRST = re.compile(rf"(?m)^ *(\d{{4}})([ \t]+[^\d\s].{{0,40}}?[ \t])({uwp.PATTERN.pattern})")
# After the base and the remarks: PBG and allegiance, which may run together, and then the stars.
_SEC_TAIL = re.compile(
    r"(?<=[\sGARBFU])([0-9X?][0-9A-FX?]{2})(?!\d) {0,3}(?:([A-Za-z0-9?-][\w?'!-]{1,3})(?=\s|$)|(?=\s{3}|$))"
)
# Remarks can end in a lone letter too. A zone is next to the PBG, or stands apart beyond their ten columns.
_SEC_ZONE = re.compile(r"\s[GARBFU-]\s{0,2}$|(?<=.{10})\s\s[GARBFU-]\s*$")
_SEC_LEGEND = re.compile(r"-18: HexNbr|(?i:#PlanetName +Loc)|@SUB-SECTOR:")
_LIKE_A_WORLD = re.compile(
    r"\d{3}\s+\w{5,8}-|[A-Z?][0-9A-Z?]{6}-[0-9A-Z]\b|^.{0,30}\b\d{4}\s+[A-EX]\w*\d\w\w"
)


def headings(cells: list[str]) -> list[str]:
    """Ours where a column is known. A later column with the same meaning keeps its own."""
    known: list[str] = []
    for cell in cells:
        heading = _HEADINGS.get(plain(cell))
        known.append(heading if heading and heading not in known else cell and f"{cell.strip()} ")
    return known


def is_header(cells: list[str]) -> bool:
    return len(cells) < 100 and {"Hex", "UWP"} <= set(headings(cells))


def sheet_worlds(sheet: Spreadsheet, log: Log) -> Iterator[World]:
    names = headings(sheet.header)
    for line, cells in sheet.rows(log):
        world = {name: cell.strip() for name, cell in zip(names, cells, strict=False) if name}
        yield line, world | {"Secret ": "yes"} if sheet.hides(line, log) else world


def ruler_line(lines: list[str]) -> int | None:
    """The index of the ruler under a column file's header."""
    filled = [(index, line) for index, line in enumerate(lines) if line.strip() and line[0] != "#"]
    for (_, header), (index, ruler) in pairwise(filled):
        if _RULER.fullmatch(ruler) and is_header(_cut(header, _starts(ruler))):
            return index
    return None


def _starts(ruler: str) -> list[int]:
    return [match.start() for match in re.finditer("-+", ruler)]


def _cut(line: str, starts: list[int]) -> list[str]:
    """A field runs on to the next one, and the last to the end of the line."""
    return [line[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True)]


def column_worlds(text: str, log: Log) -> Iterator[World]:
    lines = [line.expandtabs() for line in lines_of(text)]
    ruler = ruler_line(lines) or 0
    starts = _starts(lines[ruler])
    *above, header = [index for index in range(ruler) if lines[index].strip() and lines[index][0] != "#"]
    for index in above:
        log.note("text above the header was passed over", index + 1)
    names = headings(_cut(lines[header], starts))
    shortest = len(starts)
    for number, line in enumerate(lines[ruler + 1 :], ruler + 2):
        if not line.strip(" -\x1a") or line[0] == "#" or line == lines[header]:
            continue
        cells = _realigned(line, starts, names.index("UWP"), number, log)
        world = {name: cell for name, cell in zip(names, cells, strict=True) if name}
        filled = max(index for index, cell in enumerate(cells) if cell or not index)
        short = filled < min(shortest, len(starts) - 2) and shortest < len(starts)
        if number == len(lines) and short and re.fullmatch(r"\d*", world["Hex"]):
            raise _truncated(number)
        shortest = min(shortest, filled) if world["UWP"] else shortest
        yield number, world


def _realigned(line: str, starts: list[int], profile: int, number: int, log: Log) -> list[str]:
    """The cells of a row. A name that is too long or padded by bytes pushes all that follows out of line."""
    found = uwp.PATTERN.search(line, starts[max(profile - 1, 0)])
    shift = found.start() - starts[profile] if found and profile else 0
    starts = starts[:profile] + [start + shift for start in starts[profile:]]
    for index in range(profile + 1, len(starts)):
        # A cell that overflows its column ends at the next blank, and pushes the rest along.
        if spill := re.match(r"\S\S+\s?", line[starts[index] - 1 :]):
            starts[index:] = [start + spill.end() - 1 for start in starts[index:]]
            log.check("a cell overflows its column, so those after it may be misread", number)
    return _cut(line, starts)


def _truncated(number: int) -> StarnavError:
    return StarnavError(
        f"line {number} stops short, so the file looks truncated. If it is whole, end it with a line break"
    )


def is_sec(text: str) -> bool:
    """It has a world line, or at least the usual legend."""
    text = text.replace("\xa0", " ")
    return bool(_SEC_WORLD.search(text) or _HEX_FIRST.search(text) or _SEC_LEGEND.search(text))


def sec_worlds(text: str, log: Log) -> list[World]:
    # Lists are copied from web pages and from terminals, with their spaces and colours.
    lines = lines_of(re.sub(r"\x1b\[[\d;]*m", "", text).replace("\xa0", " "))
    worlds: list[World] = []
    middles: list[str] = []
    at = 0  # where the last world had its hex
    for number, line in enumerate(lines, 1):
        line = line[:1000].expandtabs().rstrip()
        if not line or line[0] in "#@":
            continue
        match = _SEC_WORLD.search(line)
        if not match:
            line = _HEX_FIRST.sub(r"\2 \1 \3", line)
            match = _SEC_WORLD.search(line)
        if line[0] == "$":
            log.left_out("an old route record; routes are read from the metadata XML", number)
        elif not match:
            follows = worlds and worlds[-1][0] == number - 1
            if number == len(lines) and follows and line[at : at + 4].isdigit():
                raise _truncated(number)
            if _LIKE_A_WORLD.search(line):
                log.left_out("it looks like a world, but has no hex followed by a UWP", number)
            else:
                log.note("text that is not a world was passed over", number)
        else:
            name, rest = line[: match.start()].strip().rstrip(".+ "), line[match.end() :]
            # Remarks take ten columns or more, and may hold three digits of their own.
            tails = [tail for start in (12, 0) for tail in _SEC_TAIL.finditer(rest, start)]
            tail = next((tail for tail in tails if tail[2]), tails[0] if tails else None)
            if not tail and number == len(lines) and worlds and all("PBG" in world for _, world in worlds):
                raise _truncated(number)
            world = {
                "Name": "" if re.fullmatch(r"[A-P]-\d\d?", name) else name,
                "Hex": match[1],
                "UWP": match[2],
            }
            if tail:
                world |= {"PBG": tail[1], "Allegiance": tail[2] or "", "Stars": rest[tail.end() :].strip()}
            at = match.start()
            worlds.append((number, world))
            middles.append(rest[: tail.start()] if tail else rest)
    _split_middles([world for _, world in worlds], middles)
    read_leftovers(worlds, log)
    return worlds


def _split_middles(worlds: list[dict[str, str]], middles: list[str]) -> None:
    """Between the UWP and the PBG come a base letter, remarks and a zone letter, each of them optional."""
    # With no PBG, a last G is a gas giant. `read_leftovers` takes it, and the zone before it.
    zoned = [
        bool(_SEC_ZONE.search(middle, 3)) and ("PBG" in world or middle[-1] != "G")
        for world, middle in zip(worlds, middles, strict=True)
    ]
    usual = Counter(len(middle.rstrip()) for middle, zone in zip(middles, zoned, strict=True) if zone)
    column = usual.most_common(1)[0][0] if usual else 0
    for world, middle, zone in zip(worlds, middles, zoned, strict=True):
        text = middle.rstrip()
        # A zone letter can touch the remarks. Its column then tells it from one of theirs.
        if zone or (text and len(text) == column and text[-1] in "ARFU" and len(middle) - column < 4):
            world["Zone code"], text = text[-1], text[:-1]
        base = re.match(r" {1,3}([A-Zr1-9*-]|[A-Z]{2})(?: |$)", text)
        world["Bases"], world["Remarks"] = (
            base[1] if base else "",
            " ".join(text[base.end() if base else 0 :].split()),
        )
