"""The sheets of an .xlsx or .ods file, as the text of tables."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from starnav.errors import StarnavError
from starnav.formats import limits
from starnav.formats.report import Log
from starnav.formats.source import shown
from starnav.formats.spreadsheet import csv_text

_CELL = re.compile(rb'\br=["\']([A-Z]{1,3})(\d{1,9})["\']')
_ODS_MERGE = re.compile(rb'number-rows-spanned=["\'](?!1["\'])')


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def sheets(data: bytes, log: Log) -> Iterator[tuple[str, str]]:
    """The name and the CSV of each sheet that holds anything."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_size(archive)
        has_merges = "content.xml" not in archive.namelist()  # the library cannot tell those of an .ods
        if not has_merges and _ODS_MERGE.search(archive.read("content.xml")):
            raise StarnavError(
                "it has cells that are merged down several rows, and in an .ods only the first row would "
                "get the value, even under Secret. Unmerge them, or save the workbook as .xlsx"
            )
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                log.left_out(f"the sheet {shown(about.name)} is hidden, so it may hold secrets")
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
            rows = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
            for (top, column), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
                # One "yes" under Secret, merged down several rows, holds for them all.
                for row in rows[top + 1 : bottom + 1]:
                    row[column : column + 1] = rows[top][column : column + 1]
            if rows:
                yield about.name, csv_text(rows)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise StarnavError("it is a zip file, but not a whole .xlsx or .ods workbook") from error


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
