"""What each column of a star list holds."""

import re
from collections.abc import Mapping

from starnav.errors import StarnavError
from starnav.formats import secrets
from starnav.formats.numbers import hex_in, parsecs_in, split_unit
from starnav.formats.source import GM_COPY, plain, shown
from starnav.formats.spreadsheet import Spreadsheet

ROLES = {
    "name": "Name",
    "x": "x",
    "y": "y",
    "z": "z",
    "point": "x, y, z in one",
    "ra": "Right ascension",
    "dec": "Declination",
    "distance": "Distance",
    "hex": "Hex",
    "column": "Hex column",
    "row": "Hex row",
    "sector": "Sector",
    "links": "Lanes to",
    "kind": "Kind of star",
    "zone": "Zone",
    "faction": "Faction",
    "tags": "Tags",
    "notes": "Players' notes",
    "fact": "Players' fact",
    "beacon": "Beacon",
    "watch_ly": "Watch range (ly)",
    "secret": "Secret",
    "known": "Known to the crew",
    "watch_secret": "Watch is secret",
    "gm_tags": "GM's tags",
    "gm_notes": "GM's notes",
    "gm_fact": "GM's fact",
    "skip": "Leave out",
}
_SKY = {"ra", "dec", "distance"}
_WAYS_TO_PLACE = ({"x", "y"}, {"hex"}, {"column", "row"}, {"point"}, _SKY)
_REPEATABLE = ("fact", "gm_fact", "secret", "known", "skip")
_SENSE_ROLES = {secrets.Sense.HIDES: "secret", secrets.Sense.SHOWS: "known"}
# Each role's headings, the likeliest first.
_HEADINGS = {
    "name": "name starname systemname solarsystemname planetname worldname displayname propername proper "
    "star system starsystem world label title",
    "point": "coordinates coords coord xyz xy position pos",
    "ra": "ra rightascension radeg radegrees rah rahours rahms raj2000 raicrs rightascensiondeg",
    "dec": "dec declination decdeg decdegrees decdms decj2000 dej2000 deicrs declinationdeg",
    "distance": "distance dist",
    "links": "links lanes connections linksto linkedto connectedto connectsto neighbours neighbors routes",
    "hex": "hex hexnumber hexno hexid hexcode hexlocation location loc",
    "column": "hexcolumn hexcol column col",
    "row": "hexrow row",
    "sector": "sector",
    "kind": "kind spectralclass spectraltype spectrum spect spectral startype starclass class type body",
    "zone": "zone travelzone",
    "faction": "faction allegiance affiliation polity owner",
    "tags": "tags tag",
    "gm_tags": "gmtags gmstags",
    "notes": "playersnotes playernotes publicnotes",
    "gm_notes": "gmnotes gmsnotes gmnote dmnotes secretnotes privatenotes notes note description",
    "beacon": "beacon",
    "watch_ly": "watch watchrange",
    "watch_secret": "watchissecret watchsecret",
} | {
    axis: " ".join(f"{axis}{w} {w}{axis}" for w in ("", "coord", "coordinate", "pos", "position", "axis"))
    for axis in "xyz"
}
_RANKS = {word: (role, rank) for role, words in _HEADINGS.items() for rank, word in enumerate(words.split())}
FACT_MARK = "Fact: "  # how a star list that starnav wrote heads a players' fact


def _word(heading: str) -> str:
    return plain(split_unit(heading[:100])[0])


def _by_heading(header: list[str]) -> list[str]:
    roles = ["fact" if h.startswith(FACT_MARK) else "gm_fact" if h else "" for h in header]
    ranked = sorted((*_RANKS[word], index) for index, word in enumerate(map(_word, header)) if word in _RANKS)
    for role, _, index in ranked:
        # Plain "Notes" are the players' only where the GM's have a column of their own.
        role = "notes" if role == "gm_notes" and role in roles and _word(header[index]) == "notes" else role
        if role not in roles:
            roles[index] = role
    return roles


def places_stars(roles: list[str]) -> bool:
    return any(way <= set(roles) for way in _WAYS_TO_PLACE)


def is_header(cells: list[str]) -> bool:
    return sum(map(bool, cells)) > 1 and places_stars(_by_heading(cells))


def guessed(sheet: Spreadsheet) -> list[str]:
    """A role for each column. One that is not understood goes to the GM, never to the players."""
    rows = [row for row in sheet.preview(30) if len(row) >= len(sheet.header)]
    shapes = "".join(_shape([row[index] for row in rows]) for index in range(len(sheet.header)))
    if not sheet.header_line:
        layouts = {"tnn": "name x y", "tnnn": "name x y z", "th": "name hex", "ht": "hex name"}
        known = layouts.get(shapes.rstrip("-"), "").split()
        return known + ["gm_fact"] * (len(shapes) - len(known))
    roles = [role or "gm_fact" for role in _by_heading(sheet.header)]
    for index, heading in enumerate(sheet.header):
        if heading == GM_COPY:
            roles[index] = "skip"
        elif roles[index] == "gm_fact" and (sense := secrets.sense(heading)) in _SENSE_ROLES:
            roles[index] = _SENSE_ROLES[sense]
        elif roles[index] == "hex" and shapes[index] == "t" and "x" in roles:
            roles[index] = "gm_fact"  # a "Location" in words
    if "x" in roles and "y" in roles:
        roles = ["gm_fact" if role in ("column", "row") else role for role in roles]
    if "point" in roles and "hex" not in roles and shapes[roles.index("point")] == "h":
        roles[roles.index("point")] = "hex"
    roles = _without_idle_places(roles)
    spare = [index for index, role in enumerate(roles) if role == "gm_fact" and shapes[index] == "t"]
    if (
        "name" not in roles
        and spare
        and not any(shape == "t" for shape in shapes[: spare[0]])
        and spare[0] < 2
    ):
        roles[spare[0]] = "name"
    return roles


def _without_idle_places(roles: list[str]) -> list[str]:
    """Columns of coordinates, or of the sky, that place nothing are kept for the GM like any other."""
    way = next((way for way in _WAYS_TO_PLACE if way <= set(roles)), _SKY)
    idle = {"point", *_SKY} - way
    return ["gm_fact" if role in idle else role for role in roles]


def _shape(cells: list[str]) -> str:
    """Hexes, numbers, text, or nothing."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if not filled:
        return "-"
    if all(re.fullmatch(r"\d{4}", cell) for cell in filled):
        return "h"
    numbers = sum(parsecs_in(cell, ".", 1) is not None or hex_in(cell) is not None for cell in filled)
    return "n" if 2 * numbers > len(filled) else "t"


def heading_of(sheet: Spreadsheet, index: int) -> str:
    return sheet.header[index] or f"Column {index + 1}"


def assigned(roles: list[str], index: int, role: str) -> list[str]:
    """Most roles fit one column only, so the column that had this one gives it up."""
    rest = ["gm_fact" if other == role and role not in _REPEATABLE else other for other in roles]
    return [*rest[:index], role, *rest[index + 1 :]]


def index_of(sheet: Spreadsheet, key: str) -> int:
    """The column that a heading or a number names."""
    headings = [plain(heading_of(sheet, index)) for index in range(len(sheet.header))]
    if key.isdecimal() and 0 < int(key[:9]) <= len(headings):
        return int(key) - 1
    if plain(key) and plain(key) in headings:
        return headings.index(plain(key))
    raise StarnavError(f"it has no column {shown(key)}. Columns: {_listed(sheet)}")


def names_its_reader(heading: str) -> bool:
    """Whether the heading says whose eyes its text is for, as "GM's notes" does."""
    return heading.startswith(FACT_MARK) or (
        _word(heading) in _RANKS and _word(heading).startswith(("gm", "dm", "player", "public"))
    )


def chosen(sheet: Spreadsheet, roles: list[str], wishes: Mapping[str, str]) -> list[str]:
    """The guessed roles with the user's own put in, by heading or by a column's number."""
    for key, role in wishes.items():
        if role not in ROLES:
            raise StarnavError(f"{shown(role)} is not a column's role. Roles: {', '.join(ROLES)}")
        roles = assigned(roles, index_of(sheet, key), role)
    # A way to place the stars that the user chose wins over one that was guessed.
    if chose := set(wishes.values()) & {"point", *_SKY}:
        rivals = {"x", "y", "z", "hex", "column", "row", "point"} - set(wishes.values())
        if "point" in chose or set(roles) >= _SKY:
            roles = ["gm_fact" if role in rivals else role for role in roles]
    if not places_stars(roles):
        raise StarnavError(
            f"no columns were recognised as x and y, or as a hex. Its columns are {_listed(sheet)}. "
            "Say which is which (--column)"
        )
    return _without_idle_places(roles)


def _listed(sheet: Spreadsheet) -> str:
    return ", ".join(shown(heading_of(sheet, index)) for index in range(min(len(sheet.header), 40)))
