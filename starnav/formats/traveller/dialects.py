"""A sector's metadata as MSEC text and as JSON, each turned into the elements of the XML."""

import re
from collections.abc import Iterator
from typing import Any

from starnav.errors import StarnavError
from starnav.formats import jsontext
from starnav.formats.spreadsheet import lines_of
from starnav.formats.traveller.metadata import Metadata, Node

_MSEC_LINE = re.compile(
    r"(?i)(sector|domain|alpha|beta|gamma|delta|ally|base|[a-p]|\d{4}) +\S"
    r"|(route|border|region|label) +[-+\d]"
)
_OFFSETS = r"(?:([-+]?[01]) )?(?:([-+]?[01]) )?"
_ROUTE = re.compile(rf"{_OFFSETS}(\d{{4}}) {_OFFSETS}(\d{{4}})(?: (\S+))?")
_ROUTE_KEYS = ("startoffsetx", "startoffsety", "start", "endoffsetx", "endoffsety", "end", "color")
# Each list of the JSON: the element that its items are, and the key that holds that element's text.
_JSON_LISTS = {
    "names": ("name", "text"),
    "subsectors": ("subsector", "name"),
    "allegiances": ("allegiance", "name"),
    "borders": ("border", "path"),
    "regions": ("region", "path"),
    "routes": ("route", ""),
    "labels": ("label", "text"),
}


def _statements(text: str) -> list[tuple[int, str]]:
    """A line that starts with a blank continues the one before it."""
    found: list[tuple[int, list[str]]] = []
    for number, line in enumerate(lines_of(text), 1):
        if not line.strip() or line.lstrip()[0] == "#":
            continue
        if line[0].isspace() and found:
            found[-1][1].extend(line.split())
        else:
            found.append((number, line.split()))
    return [(number, " ".join(words)) for number, words in found]


def is_msec(text: str) -> bool:
    lines = [line for _, line in _statements(text[:100_000])]
    known = [match for line in lines if (match := _MSEC_LINE.match(line))]
    telling = any(match[2] or match[1].lower() == "sector" for match in known)
    return telling and 3 * len(known) > 2 * len(lines)


def of_msec(file: str, text: str) -> Metadata:
    return Metadata.of_nodes(file, list(_msec_nodes(text)))


def _msec_nodes(text: str) -> Iterator[Node]:
    allegiance = ""  # of the borders and routes that follow
    for line, statement in _statements(text):
        key, _, value = statement.partition(" ")
        key, (first, _, rest) = key.lower(), value.partition(" ")
        if key == "sector":
            yield Node("name", {}, line, "sector", [value])
        elif re.fullmatch("[a-p]", key):
            yield Node("subsector", {"index": key}, line, "", [value])
        elif key == "ally":
            allegiance = first
            yield Node("allegiance", {"code": first}, line, "", [rest])
        elif key in ("border", "region"):
            path, _, last = value.rpartition(" ")
            path, color = (value, "") if last.isdecimal() else (path, last)
            owner = allegiance if key == "border" else ""
            yield Node(key, {"allegiance": owner, "color": color}, line, "", [path])
        elif key == "route" and (route := _ROUTE.fullmatch(value)):
            yield Node(key, dict(zip(_ROUTE_KEYS, route.groups(""), strict=True)), line, "")
        elif key == "label":
            yield Node(key, _label_options(first), line, "", [rest.replace("\\n", " ")])
        else:
            yield Node("unread", {}, line, "")


def _label_options(word: str) -> dict[str, str]:
    """Of "0303,red,large"."""
    attributes = {"hex": word[:4]}
    for option in re.findall(r"[^,/]+", word[4:].lower()):
        if option in ("small", "large"):
            attributes["size"] = option
        elif re.fullmatch(r"[-+]\d{1,4}", option):
            attributes["offsety"] = str(int(option) / 100)
        elif not option.startswith(("low", "left", "right", "subsec", "quad", "sect", "custom")):
            attributes["color"] = option
    return attributes


def is_json_metadata(keys: set[str]) -> bool:
    return "names" in keys or "subsectors" in keys or {"borders", "routes"} <= keys


def of_json(file: str, members: jsontext.Members) -> Metadata:
    top = {key.lower(): jsontext.decoded(raw) for key, raw in members.items()}
    jsontext.check_nesting(top)
    single = [key for key in ("name", "x", "y", "stylesheet") if top.get(key) is not None]
    nodes = [Node(key, {}, 0, "sector", [_text(top[key])]) for key in single]
    for key, (tag, text_key) in _JSON_LISTS.items():
        items = top.get(key) or []
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise StarnavError(f"its “{key.title()}” is not a list of objects")
        for item in items:
            attributes = {name.lower(): _text(value) for name, value in item.items() if value is not None}
            text = attributes.pop(text_key, "")
            nodes.append(Node(tag, attributes, 0, "sector", [text]))
    return Metadata.of_nodes(file, nodes, _text(top.get("abbreviation") or ""))


def _text(value: Any) -> str:
    return " ".join(map(str, value)) if isinstance(value, list) else str(value)
