"""Where the rows of a star list lie: by x and y, by one cell of coordinates, or by their place in the sky."""

import math
import re
from collections.abc import Iterator, Sequence

from starnav.formats.numbers import PARSECS_PER, UNIT_NAMES, decimal_mark, parsecs_in, split_unit
from starnav.formats.report import Log
from starnav.formats.source import Options
from starnav.model.units import Unit

XYZ = tuple[float, float, float]
Row = tuple[int, Sequence[str]]

GALACTIC_NOTE = "the map lies in the galactic plane, with Sol at 0, 0 and the galaxy's centre to the right"
# Rows are the galactic axes (to the centre, along the rotation, north) in J2000 equatorial coordinates.
_GALACTIC = (
    (-0.0548755604, -0.8734370902, -0.4838350155),
    (0.4941094279, -0.4448296300, 0.7469822445),
    (-0.8676661490, -0.1980763734, 0.4559837762),
)
_SIXTIETHS = re.compile(
    r"([-+]?)(\d{1,3})\s*[hd°º:\s]\s*(?:(\d\d?(?:\.\d+)?)\s*[m'′’:\s]?\s*(?:(\d\d?(?:\.\d*)?)\s*(?:[s\"″”]|'')?)?)"
)


def galactic(x: float, y: float, z: float) -> XYZ:
    """From equatorial coordinates."""
    x, y, z = (round(a * x + b * y + c * z, 4) + 0.0 for a, b, c in _GALACTIC)
    return x, y, z


def points(
    rows: Sequence[Row], at: dict[str, int], headings: list[str], options: Options, log: Log
) -> list[XYZ | None]:
    """`at` is the column of each role. The list is empty where no columns give a point."""
    if "x" in at and "y" in at:
        axes = [at[axis] for axis in "xyz" if axis in at]
        return list(_by_axes(rows, axes, _scales([headings[index] for index in axes], options, log), options))
    if "point" in at:
        parted = [(line, _parted(cells[at["point"]])) for line, cells in rows]
        return list(_by_axes(parted, [0, 1, 2], 3 * _scales([headings[at["point"]]], options, log), options))
    if {"ra", "dec", "distance"} <= at.keys():
        return list(_by_sky(rows, at, headings, options, log))
    return []


def unit_of(at: dict[str, int], headings: list[str], options: Options) -> Unit:
    """The unit that a campaign would work in, to give the list's own figures back."""
    given = (split_unit(headings[at[role]])[1] for role in ("x", "y", "point", "distance") if role in at)
    return "ly" if (options.units or next(filter(None, given), "")) == "ly" else "pc"


def _scales(headings: list[str], options: Options, log: Log) -> list[float]:
    """The parsecs in one unit of each column."""
    given = [options.units or split_unit(heading)[1] for heading in headings]
    units = [unit or next(filter(None, given), "pc") for unit in given]
    for unit in units:
        if unit != "pc" and not (unit == "ly" and options.distances in ("ly", "source")):
            log.note(f"{UNIT_NAMES[unit].lower()} were turned into parsecs")
    return [PARSECS_PER[unit] * (options.scale or 1) for unit in units]


def _decimal(rows: Sequence[Row], columns: list[int], options: Options) -> str:
    samples = ((line, cells[index]) for line, cells in rows for index in columns)
    commas = any("," in cells[index] for _, cells in rows for index in columns)
    return options.decimal or (decimal_mark(samples) if commas else ".")


def _by_axes(
    rows: Sequence[Row], axes: list[int], scales: list[float], options: Options
) -> Iterator[XYZ | None]:
    decimal = _decimal(rows, axes, options)
    for _, cells in rows:
        height = cells[axes[2]] if len(axes) > 2 else ""
        x = parsecs_in(cells[axes[0]], decimal, scales[0])
        y = parsecs_in(cells[axes[1]], decimal, scales[1])
        z = parsecs_in(height, decimal, scales[2]) if height.strip(" -–—\xa0") else 0.0
        yield None if x is None or y is None or z is None else (x + 0.0, y + 0.0, z + 0.0)


def _parted(cell: str) -> list[str]:
    """The x, y and z of "(4, 2)", "-12.5:27.2" or "x=1 y=2 z=3". Blank where it is not two or three parts."""
    text = re.sub(r"(?i)\b[xyz]\s*[=:]\s*", "", cell[:200]).strip(" ()[]{}<>")
    for separator in (r"[;:|/]", r",\s", r"\s+(?=[-+−.\d])", ","):
        parts = re.split(separator, text)
        if len(parts) > 1:
            break
    return [*parts, ""][:3] if 2 <= len(parts) <= 3 else ["", "", ""]


def _angle(cell: str) -> float | None:
    """Of "6.75", "06 45 08.9", "6h 45m 9s" or "-16° 42′ 58″", in the unit of its first part."""
    text = cell[:60].strip().replace("−", "-").replace("–", "-").replace(",", ".")
    if match := _SIXTIETHS.fullmatch(text):
        size = sum(float(part or 0) / 60**place for place, part in enumerate(match.groups()[1:]))
        return -size if match[1] == "-" else size
    return parsecs_in(text.rstrip("hd°º"), ".", 1)


def _degrees_per_unit(cells: list[str], heading: str, log: Log) -> int:
    """Right ascension is given in hours or in degrees."""
    if re.search(r"(?i)deg|°", heading) or any("°" in cell or (_angle(cell) or 0) > 24 for cell in cells):
        return 1
    says_hours = re.search(r"(?i)hour|(?<![a-z])h(rs?|ms)?\b", heading)
    if not says_hours and not any("h" in cell or _SIXTIETHS.fullmatch(cell.strip()) for cell in cells):
        log.check("right ascension was read as hours. If it is in degrees, head its column “RA (deg)”")
    return 15


def _by_sky(
    rows: Sequence[Row], at: dict[str, int], headings: list[str], options: Options, log: Log
) -> Iterator[XYZ | None]:
    [scale] = _scales([headings[at["distance"]]], options, log)
    decimal = _decimal(rows, [at["distance"]], options)
    degrees = _degrees_per_unit([cells[at["ra"]] for _, cells in rows], headings[at["ra"]], log)
    log.note(GALACTIC_NOTE)
    for _, cells in rows:
        ra, dec = _angle(cells[at["ra"]]), _angle(cells[at["dec"]])
        distance = parsecs_in(cells[at["distance"]], decimal, scale)
        if distance == 0:
            yield 0.0, 0.0, 0.0  # Sol has no place in the sky
        elif ra is None or dec is None or distance is None:
            yield None
        elif 0 <= ra * degrees <= 360 and abs(dec) <= 90 and distance > 0:
            around, up = math.radians(ra * degrees), math.radians(dec)
            flat = distance * math.cos(up)
            yield galactic(flat * math.cos(around), flat * math.sin(around), distance * math.sin(up))
        else:
            yield None
