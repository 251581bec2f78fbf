"""What the workbook library does not tell: hidden rows and columns, and the merged cells of an .ods."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from defusedxml.ElementTree import iterparse

Cell = tuple[int, int]  # its row and column, from 0

# Most workbooks have none of these, and are spared a second reading.
_XLSX_MARKS = re.compile(rb"""hidden=["'](?:1|true)""")
_ODS_MARKS = re.compile(rb"""number-rows-spanned=["'](?!1["'])|visibility=["'](?:collapse|filter)""")


@dataclass
class Layout:
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merges: list[tuple[Cell, Cell]] = field(default_factory=list)  # each one's first and last cell


def _elements(xml: bytes) -> Iterator[tuple[str, dict[str, str]]]:
    """Each one's name and attributes, without their namespaces."""
    for event, element in iterparse(io.BytesIO(xml), ("start", "end")):
        if event == "start":
            attributes = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
            yield element.tag.rpartition("}")[2], attributes
        else:
            element.clear()


def _of_ods(xml: bytes) -> dict[str, Layout]:
    layouts: dict[str, Layout] = defaultdict(Layout)
    layout, row, rows, column, columns = Layout(), 0, 0, 0, 0
    for tag, given in _elements(xml) if _ODS_MARKS.search(xml) else ():
        hidden = given.get("visibility", "visible") != "visible"
        across = int(given.get("number-columns-repeated", 1))
        if tag == "table":
            layout, rows, columns = layouts[given.get("name", "")], 0, 0
        elif tag == "table-column":
            layout.hidden_columns += [range(columns, columns + across)] * hidden
            columns += across
        elif tag == "table-row":
            row, rows, column = rows, rows + int(given.get("number-rows-repeated", 1)), 0
            layout.hidden_rows += [range(row, rows)] * hidden
        elif tag in ("table-cell", "covered-table-cell"):
            if (down := int(given.get("number-rows-spanned", 1))) > 1:
                layout.merges.append(((row, column), (row + down - 1, column)))
            column += across
    return layouts


def _of_worksheet(xml: bytes) -> Layout:
    layout, number = Layout(), 0
    for tag, given in _elements(xml) if _XLSX_MARKS.search(xml) else ():
        hidden = given.get("hidden") in ("1", "true")
        if tag == "row":
            number = int(given.get("r", number + 1))
            layout.hidden_rows += [range(number - 1, number)] * hidden
        elif tag == "col" and hidden:
            layout.hidden_columns.append(range(int(given["min"]) - 1, int(given["max"])))
    return layout


def layouts(archive: zipfile.ZipFile) -> dict[str, Layout]:
    """By the sheet's name. A sheet with nothing to tell may be left out."""
    names = archive.namelist()
    if "content.xml" in names:
        return _of_ods(archive.read("content.xml"))
    if "xl/workbook.xml" not in names:
        return {}
    relations = _elements(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {given["Id"]: given["Target"] for tag, given in relations if tag == "Relationship"}
    sheets = (given for tag, given in _elements(archive.read("xl/workbook.xml")) if tag == "sheet")
    # The names of the parts ignore letter case, and a sheet of macros may have no part.
    parts, found = {name.lower(): name for name in names}, {}
    for sheet in sheets:
        path = posixpath.normpath(posixpath.join("xl", targets.get(sheet.get("id", ""), ""))).lstrip("/")
        if part := parts.get(path.lower()):
            found[sheet["name"]] = _of_worksheet(archive.read(part))
    return found
