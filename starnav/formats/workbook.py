"""The sheets of an .xlsx or .ods file, as the text of tables."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from starnav.errors import StarnavError
from starnav.formats import limits
from starnav.formats.report import Log
from starnav.formats.sheet_layout import Layout, layouts
from starnav.formats.source import shown
from starnav.formats.spreadsheet import csv_text

_CELL = re.compile(rb'\br=["\']([A-Z]{1,3})(\d{1,9})["\']')
_BREAK = re.compile(r"\r\n?|\n")


class Sheet(NamedTuple):
    name: str
    text: str  # as CSV
    hidden_lines: frozenset[int]  # of the text, at which a hidden row starts
    hidden_columns: frozenset[int]  # from 0, if they hold anything


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def sheets(data: bytes, log: Log) -> Iterator[Sheet]:
    """Each sheet that holds anything."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_size(archive)
        is_xlsx = "content.xml" not in archive.namelist()  # the library cannot tell the merges of an .ods
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        known = layouts(archive)
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                log.left_out(f"the sheet {shown(about.name)} is hidden, so it may hold secrets")
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=is_xlsx)
            rows = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
            layout = known.get(about.name, Layout())
            for (top, column), (bottom, _) in sheet.merged_cell_ranges if is_xlsx else layout.merges:
                # One "yes" under Secret, merged down several rows, holds for them all.
                for row in rows[top + 1 : bottom + 1]:
                    row[column : column + 1] = rows[top][column : column + 1]
            if rows:
                yield _sheet(about.name, rows, layout)
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        KeyError,
        SyntaxError,
    ) as error:
        raise StarnavError("it is a zip file, but not a whole .xlsx or .ods workbook") from error


def _within(spans: list[range], count: int) -> set[int]:
    return {index for span in spans for index in range(max(span.start, 0), min(span.stop, count))}


def _sheet(name: str, rows: list[list[str]], layout: Layout) -> Sheet:
    hidden = _within(layout.hidden_rows, len(rows))
    # A cell with line breaks makes its row take several lines.
    heights = (1 + len(_BREAK.findall(",".join(row))) for row in rows) if hidden else ()
    starts = list(accumulate(heights, initial=1))
    columns = (at for at in _within(layout.hidden_columns, len(rows[0])) if any(row[at] for row in rows))
    return Sheet(name, csv_text(rows), frozenset(starts[row] for row in hidden), frozenset(columns))


def _check_size(archive: zipfile.ZipFile) -> None:
    limits.check(sum(item.file_size for item in archive.infolist()), limits.FILE_BYTES, "bytes when unpacked")
    for name in archive.namelist():
        # The library makes room for every cell up to the farthest one.
        if "worksheets/" in name and (cells := _CELL.findall(archive.read(name))):
            letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
            width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
            limits.check(width * max(int(row) for _, row in cells), limits.CELLS, "cells in a sheet")


def _text(cell: object) -> str:
    # Every number is stored as a float, the hex 0304 too.
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
