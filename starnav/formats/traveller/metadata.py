"""What a sector's XML, and the comments of its data file, say about it."""

import re
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import ParseError
from xml.parsers import expat

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from starnav.errors import StarnavError
from starnav.formats import limits, secrets
from starnav.formats.source import Position, plain, shown

SUBSECTORS = "ABCDEFGHIJKLMNOP"
_PRINTED = (
    "label",
    "showlabel",
    "allegiance",
    "author",
    "publisher",
    "source",
)  # attributes that hide nothing
# The colour names that sector files use most. Any other is drawn in the style's own colour.
_COLORS = {
    "red": "#ff0000",
    "darkred": "#8b0000",
    "crimson": "#dc143c",
    "maroon": "#800000",
    "salmon": "#fa8072",
    "pink": "#ffc0cb",
    "hotpink": "#ff69b4",
    "orange": "#ffa500",
    "darkorange": "#ff8c00",
    "gold": "#ffd700",
    "yellow": "#ffff00",
    "khaki": "#f0e68c",
    "tan": "#d2b48c",
    "brown": "#a52a2a",
    "olive": "#808000",
    "olivedrab": "#6b8e23",
    "green": "#008000",
    "darkgreen": "#006400",
    "lightgreen": "#90ee90",
    "lime": "#00ff00",
    "teal": "#008080",
    "cyan": "#00ffff",
    "aqua": "#00ffff",
    "aquamarine": "#7fffd4",
    "turquoise": "#40e0d0",
    "lightblue": "#add8e6",
    "skyblue": "#87ceeb",
    "steelblue": "#4682b4",
    "blue": "#0000ff",
    "darkblue": "#00008b",
    "navy": "#000080",
    "purple": "#800080",
    "violet": "#ee82ee",
    "magenta": "#ff00ff",
    "fuchsia": "#ff00ff",
    "gray": "#808080",
    "grey": "#808080",
    "silver": "#c0c0c0",
}


class OtherXml(StarnavError):
    """Sound XML that describes no sector."""


@dataclass
class Node:
    """An element. Its tag and the names of its attributes are in lower case."""

    tag: str
    attributes: dict[str, str]
    line: int
    parent: str
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join("".join(self.pieces).split())

    def __getitem__(self, name: str) -> str:
        return self.attributes.get(name, "").strip()

    @property
    def secret(self) -> bool:
        unshown = {name: value for name, value in self.attributes.items() if name not in _PRINTED}
        return bool(secrets.hidden_by(unshown, f"line {self.line} of the XML"))


class _Collector:
    """A parser target. ElementTree's own keeps no line numbers."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.open: list[Node] = []
        self.parser = XMLParser(target=self)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        limits.check(len(self.open) + 1, limits.NESTING, "levels of nesting")
        names = {name.rpartition("}")[2].lower(): value for name, value in attributes.items()}
        parent, line = self.open[-1].tag if self.open else "", self.parser.parser.CurrentLineNumber
        self.open.append(Node(tag.rpartition("}")[2].lower(), names, line, parent))
        self.nodes.append(self.open[-1])

    def end(self, tag: str) -> None:
        self.open.pop()

    def data(self, text: str) -> None:
        self.open[-1].pieces.append(text)


_STOPS_SHORT = {
    expat.errors.codes[expat.errors.XML_ERROR_NO_ELEMENTS],
    expat.errors.codes[expat.errors.XML_ERROR_UNCLOSED_TOKEN],
}


def xml_nodes(text: str) -> list[Node]:
    limits.check(len(text), limits.XML_BYTES, "bytes of XML")
    collector, body = _Collector(), text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(body))
    try:
        collector.parser.feed(body)
        collector.parser.close()
    except DefusedXmlException as error:
        raise StarnavError("it declares XML entities, which starnav does not expand") from error
    except ParseError as error:
        if error.code in _STOPS_SHORT:
            raise StarnavError(
                "its XML stops short, so the file is truncated or lacks a closing tag"
            ) from error
        reason = expat.ErrorString(error.code)
        raise StarnavError(f"line {error.position[0] + skipped}: not valid XML ({reason})") from error
    for node in collector.nodes:
        node.line += skipped
    return collector.nodes


def whole_number(text: str) -> int | None:
    match = re.fullmatch(r"([-+]?\d{1,9})(?:[.,]0+)?", text.replace("−", "-"))
    return int(match[1]) if match else None


@dataclass
class Metadata:
    file: str = ""
    name: str = ""
    abbreviation: str = ""
    position: Position | None = None
    subsectors: dict[str, str] = field(default_factory=dict)
    allegiances: dict[str, str] = field(default_factory=dict)
    nodes: list[Node] = field(default_factory=list)
    styles: dict[str, str] = field(default_factory=dict)  # "border" or "border.ImDd" -> its colour
    stock: dict[str, str] = field(default_factory=dict)  # allegiances that a whole universe shares

    @staticmethod
    def of_xml(file: str, text: str) -> "Metadata":
        return Metadata.of_root(file, xml_nodes(text))

    @staticmethod
    def of_root(file: str, elements: list[Node]) -> "Metadata":
        root, *nodes = elements
        if root.tag != "sector":
            what = "an index of many sectors" if root.tag == "sectors" else f"XML of a {shown(root.tag)}"
            raise OtherXml(f"it is {what}, not the metadata of one Traveller sector")
        return Metadata.of_nodes(file, nodes, root["abbreviation"])

    @staticmethod
    def of_nodes(file: str, nodes: list[Node], abbreviation: str = "") -> "Metadata":
        meta = Metadata(file, abbreviation=abbreviation, nodes=nodes)
        own = {node.tag: node for node in reversed(nodes) if node.parent == "sector" and node.text}
        meta.name = own["name"].text if "name" in own else ""
        if "x" in own and "y" in own:
            x, y = (whole_number(own[axis].text) for axis in "xy")
            if x is None or y is None or max(abs(x), abs(y)) > limits.SECTOR_POSITION:
                limit = f"{limits.SECTOR_POSITION:,}"
                raise StarnavError(f"line {own['x'].line}: X and Y must be whole numbers within {limit} of 0")
            meta.position = x, y
        meta.subsectors = {n["index"].upper(): n.text for n in meta.all("subsector") if n.text.strip("?")}
        meta.allegiances = {node["code"]: node.text for node in meta.all("allegiance") if node.text}
        for styles in meta.all("stylesheet"):
            for rule in re.sub(r"/\*[^*]*\*/", "", styles.text).split("}"):
                selectors, _, body = rule.partition("{")
                if color := re.search(r"(?i)color\s*:\s*([#\w]+)", body):
                    meta.styles |= {s.strip().replace("\\", ""): color[1] for s in selectors.split(",")}
        return meta

    @staticmethod
    def of_comments(text: str) -> "Metadata":
        """Traveller Map's exports and Galactic's SEC files name the sector and its parts above the rows."""
        head, meta = text[:100_000].replace("\r", "\n"), Metadata()
        if name := re.search(r"(?mi)^(?:# Name|[@#]SUB-SECTOR:.{0,80} SECTOR): *(.*)", head):
            meta.name = name[1].strip()
        if at := re.search(r"(?m)^# (-?\d{1,4}), ?(-?\d{1,4}) *$", head):
            meta.position = int(at[1]), -int(at[2])
        for pattern in (r"(?mi)^([A-P]): (.{1,40}?) +\S+\.dat *$", r"(?m)^# Subsector ([A-P]): *(.*)"):
            meta.subsectors |= {letter: text.strip() for letter, text in re.findall(pattern, head)}
        meta.allegiances = dict(re.findall(r'(?m)^# ?Alleg: *(?:\d+: )?(\S+): *"([^"\n]+)"', head))
        return meta

    def over(self, comments: "Metadata") -> "Metadata":
        """This, with its gaps filled from the comments of the data file."""
        return replace(
            self,
            name=self.name or comments.name,
            position=self.position or comments.position,
            subsectors=comments.subsectors | self.subsectors,
            allegiances=comments.allegiances | self.allegiances,
        )

    def all(self, *tags: str) -> list[Node]:
        return [node for node in self.nodes if node.tag in tags]

    def is_called(self, name: str) -> bool:
        """By any of its names, or by the first four letters, which is how T5 files abbreviate them."""
        known = [self.abbreviation, self.name[:4], *(node.text for node in self.all("name"))]
        return bool(plain(name)) and plain(name) in map(plain, known)

    def color(self, node: Node) -> str:
        selectors = (f"{node.tag}.{node['allegiance']}", f"{node.tag}.{node['type']}", node.tag)
        name = (node["color"] or next((self.styles[s] for s in selectors if s in self.styles), "")).lower()
        if re.fullmatch("#[0-9a-f]{3}", name):
            return "#" + "".join(digit * 2 for digit in name[1:])
        return name if re.fullmatch("#[0-9a-f]{6}", name) else _COLORS.get(name, "")

    def faction(self, code: str) -> str:
        """An allegiance code in words, where any are known. Non-aligned is no faction."""
        if re.fullmatch(r"[Nn]a(Hu|XX|As|Va|Dr)?|[-?X]*", code):
            return ""
        if code in self.allegiances:
            return self.allegiances[code]
        standard = (name for pattern, name in _STANDARD.items() if re.fullmatch(pattern, code))
        labels = (
            node["label"] for node in self.all("border") if node["allegiance"] == code and node["label"]
        )
        return next(standard, None) or self.stock.get(code) or next(labels, code)


_STANDARD = {
    "Im(..)?": "Third Imperium",
    "Zh(..)?": "Zhodani Consulate",
    "So|SoCf": "Solomani Confederation",
    r"As|As(Mw|Sc|T[0-9vz]|Vc|Wc|XX)": "Aslan Hierate",
    "Hv|HvFd": "Hive Federation",
    "Kk|KkTw": "Two Thousand Worlds",
    "Da|DaCf": "Darrian Confederation",
    "Sw|SwCf": "Sword Worlds Confederation",
    "FlLe": "Florian League",
    "Cs|CsIm": "Imperial client state",
    "Cz|CsZh": "Zhodani client state",
}
