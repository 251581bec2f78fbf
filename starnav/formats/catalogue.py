"""The HYG, AT-HYG and HabHYG catalogues of real stars, laid flat on the galactic plane."""

import re
from dataclasses import dataclass
from math import hypot
from operator import itemgetter

from starnav.formats import secrets
from starnav.formats.bodies import body_of
from starnav.formats.numbers import parsecs_in
from starnav.formats.positions import GALACTIC_NOTE, galactic
from starnav.formats.report import Report
from starnav.formats.source import PROGRESS_EVERY, Ids, Options, Part, Source, plain, shown
from starnav.formats.spreadsheet import Spreadsheet
from starnav.formats.starlist import check_position
from starnav.model import Campaign, Settings, Star
from starnav.model.star_names import spelt_out
from starnav.progress import Progress

UNKNOWN_DISTANCE = 100_000
# The columns that are read, each with its headings in the various editions.
_COLUMNS = (
    "xg x x0",
    "yg y y0",
    "zg z z0",
    "dist distance",
    "spect spectrum spectralclass",
    "absmag",
    "displayname",
    "proper propername",
    "bf bayerflamsteed",
    "gl gliese",
    "hip",
    "hd",
    "hr",
    "tyc",
    "gaia",
    "id starid habhyg",
)
_ADDED_BY_HAND = ("status", "notes", "tags", "comments", "access")
_NUMBERED = ("HI", "HD", "HR", "HY", "Gl", "GJ", "TY")  # how names start that are said as they are written
_PREFIXES = ("", "", "", "", "HIP ", "HD ", "HR ", "TYC ", "Gaia DR3 ", "HYG ")  # of the names above


def is_header(cells: list[str]) -> bool:
    words = set(map(plain, cells[:100]))
    axes = {"x", "y", "z"} <= words or {"x0", "y0", "z0"} <= words
    hyg = axes and {"ra", "dec", "hip"} <= words and not words.isdisjoint(("proper", "propername"))
    return hyg or ({"xg", "yg", "zg"} <= words and not words.isdisjoint(("habhyg", "displayname")))


@dataclass
class Catalogue(Source):
    name: str
    title: str
    sheet: Spreadsheet
    honours = frozenset({"decimal", "radius"})

    def __post_init__(self) -> None:
        self.words = [plain(heading) for heading in self.sheet.header]
        edition = "HabHYG" if "xg" in self.words else "AT-HYG" if "x0" in self.words else "HYG"
        self.kind = f"{edition} catalogue"

    def read(self, options: Options, report: Report, progress: Progress) -> list[Part]:
        log, ids, stars = report.log(self.name), Ids(), list[Star]()
        # A column that this edition lacks is read from an empty cell at the row's end.
        found = [
            next((self.words.index(w) for w in words.split() if w in self.words), -1) for words in _COLUMNS
        ]
        pick, equatorial, total = itemgetter(*found), "xg" not in self.words, self.sheet.text.count("\n") + 1
        samples = ("".join(cells[found[0] : found[0] + 1]) for cells in self.sheet.preview(200))
        decimal = options.decimal or ("," if any(re.search(r",\d*$", x) for x in samples) else ".")
        # AT-HYG has a designation's three parts in columns of their own, and numbers its rows anew.
        is_augmented = "x0" in self.words
        parts = [
            self.words.index(word) for word in ("flam", "bayer", "con") if is_augmented and word in self.words
        ]
        beyond = f"farther than {options.radius_text} from Sol"
        added = {
            heading: index
            for index, heading in enumerate(self.sheet.header)
            if secrets.sense(heading) is not secrets.Sense.NONE or plain(heading) in _ADDED_BY_HAND
        }
        for line, cells in self.sheet.rows(log):
            if not line % PROGRESS_EVERY:
                progress(min(1, line / total))
            cells.append("")
            picked = pick(cells)
            x, y, z, distance = [parsecs_in(cell, decimal, 1) for cell in picked[:4]]
            if x is None or y is None or z is None or (distance is None and found[3] >= 0):
                log.left_out("its position or distance is missing, or is not a number", line)
                continue
            distance = distance or hypot(x, y, z)
            if distance >= UNKNOWN_DISTANCE:
                log.left_out("its distance is not known", line)
                continue
            check_position(line, x, y, z)
            if options.radius is not None and distance > options.radius:
                log.left_out(beyond, line)
                continue
            if equatorial:
                x, y, z = galactic(x, y, z)
            spectrum, magnitude, *labels = [
                cell if cell != "-" else "" for cell in map(str.strip, picked[4:])
            ]
            if parts and spelt_out(designation := " ".join(cells[index] for index in parts)):
                labels[2] = designation
            names = [_name(prefix, text) for prefix, text in zip(_PREFIXES, labels, strict=True) if text]
            names = list(filter(None, names))
            if is_augmented and names and names[0].startswith("HYG "):
                names[0] = f"AT-{names[0]}"
            if names and names[0][:2] not in _NUMBERED:
                names[:0] = spelt_out(names[0])[:1]
            name, others = (
                names[0] if names else "",
                [n for n in dict.fromkeys(names[1:]) if n != names[0] and n[:4] != "HYG "],
            )
            facts = (
                ("Spectrum", spectrum),
                ("Absolute magnitude", _rounded(magnitude)),
                ("Also", ", ".join(others)),
            )
            hiding = added and secrets.hidden_by(
                {key: cells[at] for key, at in added.items()}, f"line {line}"
            )
            if hiding:
                log.check(f"the column {shown(hiding[0])} made it secret", line)
            secret = self.sheet.hides(line, log) or bool(hiding)
            stars.append(
                Star(
                    id=ids.make(f"{name} {x} {y} {z}", secret=secret),
                    secret=secret,
                    name=name,
                    x=x,
                    y=y,
                    z=z,
                    body=body_of(spectrum) or "unknown",
                    facts=tuple(fact for fact in facts if fact[1]),
                )
            )
        log.note(GALACTIC_NOTE)
        return [Part(self.name, Campaign.of([Settings(name=self.title, grid="free"), *stars]))]


def _name(prefix: str, text: str) -> str:
    """A name, or a catalogue's number however a spreadsheet has dressed it. There is no number 0."""
    if not prefix:
        return " ".join(text.split())
    number = text if text.isdigit() else re.sub(r"[.,]0{1,2}$|[.,\s]", "", text)
    return "" if number == "0" else prefix + number


def _rounded(magnitude: str) -> str:
    try:
        return f"{float(magnitude.replace(',', '.')):.1f}"
    except ValueError:
        return magnitude
