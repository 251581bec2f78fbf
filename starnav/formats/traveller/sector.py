"""One sector's worlds and metadata as a map, with its top left hex at 0101."""

import re
from functools import cache

from msgspec.structs import replace

from starnav.formats import limits, secrets
from starnav.formats.bodies import body_of
from starnav.formats.layout import COLUMNS, ROWS
from starnav.formats.numbers import hex_in, parsecs_in
from starnav.formats.report import Log, Report
from starnav.formats.source import Ids, shown
from starnav.formats.traveller.codes import SOME_GAS_GIANT
from starnav.formats.traveller.metadata import SUBSECTORS, Metadata, Node, whole_number
from starnav.formats.traveller.worlds import FACTS, World
from starnav.model import Campaign, Label, Lane, Record, Sector, Settings, Star, Territory, hexes, uwp
from starnav.model.chart import Body, Zone
from starnav.model.world_codes import fuel_tags

ZONES: dict[str, Zone] = {"A": "amber", "U": "amber", "AMBER": "amber", "R": "red", "F": "red", "RED": "red"}
LABEL_SIZES = {"small": 0.35, "": 0.5, "large": 0.9}
_BLOCKS = {letter: index for index, letter in enumerate(SUBSECTORS)}
_PLACED_BY = ("Hex", "Name", "Sector", "SS")
_KEPT = (*FACTS, "Gas giant")


def inside(cell: hexes.Hex) -> bool:
    return 1 <= cell[0] <= COLUMNS and 1 <= cell[1] <= ROWS


def subsector_of(cell: hexes.Hex) -> str:
    return SUBSECTORS[(cell[0] - 1) // 8 + 4 * ((cell[1] - 1) // 10)]


def sector_map(name: str, worlds: list[World], meta: Metadata, log: Log, report: Report) -> Campaign:
    builder = _Builder(name, meta, report.log(meta.file))
    builder.add_worlds(worlds, log)
    loose = builder.add_routes()
    builder.add_areas()
    builder.add_labels()
    for node in meta.all("unread"):
        builder.log.left_out("it is not a route, border, label or name that starnav reads", node.line)
    subsectors = tuple(meta.subsectors.get(letter, "") for letter in SUBSECTORS)
    sector = Sector(
        id=builder.make_id("sector"),
        name=name,
        position=meta.position,
        subsectors=subsectors if any(subsectors) else (),
        loose_lanes=loose,
    )
    return Campaign.of([Settings(name=name, grid="hex"), sector, *builder.records])


class _Builder:
    def __init__(self, name: str, meta: Metadata, log: Log) -> None:
        self.name, self.meta, self.log = name, meta, log
        self.ids = Ids()
        self.records: list[Record] = []
        self.stars: dict[hexes.Hex, Star] = {}  # the one that a route to each hex leads to
        self.faction = cache(meta.faction)

    def make_id(self, content: str, *, secret: bool = False) -> str:
        return self.ids.make(f"{self.name} {content}", secret=secret)

    def add_worlds(self, worlds: list[World], log: Log) -> None:
        cells = [cell for _, world in worlds if (cell := hex_in(world["Hex"]))]
        # Traveller Map can count each subsector's hexes from its own 0101.
        relative = all(inside(cell) and subsector_of(cell) == "A" for cell in cells)
        for (line, world), cell in zip(worlds, cells, strict=True):
            if relative and (block := _BLOCKS.get(world.get("SS", "").upper())):
                cell = cell[0] + 8 * (block % 4), cell[1] + 10 * (block // 4)
                log.note("hexes were counted within their subsectors, and now count within the sector")
            if not inside(cell):
                log.check("its hex lies outside 0101-3240", line)
            star = self._star(world, cell, line, log)
            if cell in self.stars:
                log.note("its hex already holds a world; both were kept", line)
            if cell not in self.stars or self.stars[cell].secret or not star.secret:
                self.stars[cell] = star
            self.records.append(star)

    def _star(self, world: dict[str, str], cell: hexes.Hex, line: int, log: Log) -> Star:
        # Files fill an empty cell with a dash, a dot or its brackets.
        cells = {key: " ".join(text.split()) for key, text in world.items() if text.strip("-.{}()[] ")}
        name, letter = cells.get("Name", ""), cells.pop("Zone code", "").upper()
        if letter in ("U", "F", "B"):
            cells["Zone code"] = letter
        elif letter not in (*ZONES, "", "G", "GREEN"):
            log.check(f"the zone {shown(letter)} is not known, and was taken as none", line)
        for code, digits in (("PBG", 3), ("Worlds", 1), ("Resource units", 1)):
            if not re.fullmatch(rf"[0-9A-Z?]{{{digits},}}", cells.get(code, "000")):
                number = parsecs_in(cells[code], ".", 1)  # as a spreadsheet has dressed it
                if number is not None and number.is_integer():
                    cells[code] = f"{number:0{digits}.0f}"
        for code, pattern in (("UWP", uwp.PATTERN.pattern), ("PBG", "[0-9A-Z?]{3}")):
            if code in cells:
                cells[code] = cells[code].upper()
                if not re.fullmatch(pattern, cells[code]):
                    log.check(f"its {code} is not in the usual form, and was kept as it is", line)
        extras = {key: text for key, text in world.items() if key not in _KEPT and key not in _PLACED_BY}
        hiding, notes = secrets.hidden_by(extras, f"line {line}"), []
        remarks = cells.get("Remarks", "")
        if secrets.marks(remarks) or secrets.marks(remarks.replace(" ", ",")):
            hiding.append("Remarks")
        if secrets.marks(name.partition("(")[2]):
            hiding.append("Name")
        secret = bool(hiding)
        if secret and hiding[0].strip() != "Secret":
            log.check(f"the column {shown(hiding[0])} made it secret", line)
        for heading, text in extras.items():
            is_flag = secrets.sense(heading) is not secrets.Sense.NONE and secrets.flag(text) is not None
            if heading in cells and not is_flag:
                log.note(f"the column {shown(heading)} went into the GM's notes")
                notes.append(f"{heading.strip()}: {text}")
        giants = cells.get("Gas giant", "")
        has_giant = bool(secrets.flag(giants) or re.fullmatch(r"(?i)gg?|[1-9]\d?", giants))
        if not has_giant and secrets.flag(giants) is None:
            log.check(f"the gas giant {shown(giants)} is not a yes or a no, and was taken as none", line)
        x, y = hexes.centre(*cell)
        starless: Body = "point" if "{Anomaly}" in cells.get("Remarks", "") else "unknown"
        return Star(
            id=self.make_id(f"{cell} {name}", secret=secret),
            name="" if name == f"{cell[0]:02}{cell[1]:02}" else name,
            x=x,
            y=y,
            body=body_of(cells.get("Stars", "")) or starless,
            zone=ZONES.get(letter, ""),
            faction=self.faction(cells.get("Allegiance", "")),
            tags=fuel_tags(cells.get("UWP", ""), cells.get("PBG", SOME_GAS_GIANT if has_giant else "")),
            facts=tuple((heading, cells[heading]) for heading in _KEPT if heading in cells),
            secret=secret,
            gm_notes="\n".join(notes),
        )

    def add_routes(self) -> tuple[tuple[int, int, int, int], ...]:
        """Returns the routes that leave the sector."""
        loose, lanes, astray = [], dict[frozenset[hexes.Hex], Lane](), 0
        for node in self.meta.all("route"):
            a, b = _end(node, "start"), _end(node, "end")
            if not a or not b:
                self.log.left_out("the route lacks a Start or End hex, or has a bad offset", node.line)
            elif a == b:
                self.log.left_out("the route joins a hex to itself", node.line)
            elif any(inside(cell) and cell not in self.stars for cell in (a, b)):
                self.log.left_out("the route ends in an empty hex", node.line)
                astray += 1
            elif a not in self.stars or b not in self.stars:
                if node.secret:
                    self.log.left_out("the route is secret, and leaves the sector", node.line)
                else:
                    self.log.note(
                        "the route leaves the sector; it is a lane once both ends are on the map", node.line
                    )
                    loose.append((*a, *b))
            elif (known := lanes.get(frozenset((a, b)))) is not None:
                self.log.note("the route repeats an earlier one; they make one lane", node.line)
                lanes[frozenset((a, b))] = replace(known, secret=known.secret or node.secret)
            else:
                lanes[frozenset((a, b))] = Lane(
                    id=self.make_id(f"lane {sorted((a, b))}", secret=node.secret),
                    a=self.stars[a].id,
                    b=self.stars[b].id,
                    color=self.meta.color(node),
                    notes=f"Type: {node['type']}" if node["type"] else "",
                    secret=node.secret,
                )
        if astray > max(3, len(lanes)):
            self.log.check(f"most of its routes miss these worlds. Are they really those of {self.name}?")
        self.records += lanes.values()
        return tuple(dict.fromkeys(loose))

    def add_areas(self) -> None:
        nodes = self.meta.all("border", "region")
        limits.check(len(nodes), limits.BORDERS, "borders and regions")
        for node in nodes:
            from starnav.formats.traveller.borders import enclosed
            from starnav.model.geometry import hex_area, polygons_of

            words = node.text.replace(",", " ").split()
            limits.check(len(words), limits.VERTICES, f"hexes in the {node.tag} on line {node.line}")
            path = [cell for word in words if (cell := hex_in(word.zfill(4)))]
            if not path or len(path) < len(words):
                self.log.left_out(f"the {node.tag} is not a list of hexes", node.line)
            elif not (cells := enclosed(path)):
                self.log.left_out(f"the {node.tag} lies wholly outside the sector", node.line)
            else:
                name = " ".join(node["label"].split()) or self.faction(node["allegiance"])
                self.records.append(
                    Territory(
                        id=self.make_id(f"area {name} {path}", secret=node.secret),
                        name=name,
                        polygons=polygons_of(hex_area(cells)),
                        color=self.meta.color(node),
                        secret=node.secret,
                    )
                )

    def add_labels(self) -> None:
        for node in self.meta.all("label"):
            cell = hex_in(node["hex"])
            if not cell or not node.text:
                self.log.left_out("the label lacks a hex or a text", node.line)
                continue
            x, y = hexes.centre(*cell)
            self.records.append(
                Label(
                    id=self.make_id(f"label {cell} {node.text}", secret=node.secret),
                    name=node.text,
                    x=x + _nudge(node["offsetx"]),
                    y=y - _nudge(node["offsety"]),
                    size=LABEL_SIZES.get(node["size"].lower(), LABEL_SIZES[""]),
                    color=self.meta.color(node),
                    secret=node.secret,
                )
            )


def _end(node: Node, which: str) -> hexes.Hex | None:
    """Counted from this sector's 0101, wherever it lies."""
    cell = hex_in(node[which].zfill(4)) if node[which] else None
    across, down = (whole_number(node[f"{which}offset{axis}"] or "0") for axis in "xy")
    if cell is None or across is None or down is None:
        return None
    return cell[0] + COLUMNS * across, cell[1] + ROWS * down


def _nudge(text: str) -> float:
    offset = parsecs_in(text, ".", 1) or 0.0
    return offset if abs(offset) < ROWS else 0.0
