"""Cells in and out, as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, takewhile

from starnav.errors import StarnavError
from starnav.formats import limits
from starnav.formats.report import Log

Row = tuple[int, list[str]]  # the line that it starts on, and its cells

_SEPARATORS = "\t,;| "
_LOOK_AHEAD = 200  # rows that may come before the header
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_RULE = " \x1a-=_:+|`"  # a row of only these is blank, or a drawn line
_TOTAL = re.compile(r"(?i)\W*(grand |sub)?(totals?|sum|summe|average|mean)\W*")


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """CSV that no spreadsheet runs as a formula, with the mark by which Excel knows UTF-8."""
    return csv_text([_guarded(cell) for cell in row] for row in rows).encode("utf-8-sig")


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _guarded(cell: object) -> object:
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell


def unguarded(cell: str) -> str:
    """The text that `csv_bytes` was given."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def lines_of(text: str) -> list[str]:
    """Split only where an editor counts a new line. `splitlines` also splits at form feeds and the like."""
    return re.split(r"\r\n|\r|\n", text)


def _rows(text: str, separator: str, quoted: bool) -> Iterator[Row]:
    raw: list[str] = []  # the lines of the latest row

    def lines() -> Iterator[str]:
        # One at a time, which spares a copy of a large file.
        for match in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text):
            raw.append(match[0])
            yield match[0]

    parse = partial(csv.reader, delimiter=separator, quotechar='"' if quoted else None, skipinitialspace=True)
    line = 1
    try:
        for cells in parse(lines()):
            if len(raw) > 1 or raw[0].count('"') % 2:
                # A quote that is never closed would swallow the rows below it. Strict parsing tells.
                next(parse(raw, strict=True))
            if cells:
                yield line, cells if quoted else [_unquoted(cell) for cell in cells]
            line += len(raw)
            raw.clear()
    except csv.Error as error:
        too_long = len(raw) == 1 and len(raw[0]) > csv.field_size_limit()
        cause = "a cell is too long" if too_long else "a quote is not closed"
        raise StarnavError(f"line {line}: {cause}") from error


def _is_blank(cells: list[str]) -> bool:
    return not (cells[0].strip().strip(_RULE) or "".join("".join(cells).split()).strip(_RULE))


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


@dataclass(frozen=True)
class Spreadsheet:
    text: str
    separator: str
    header: list[str]
    header_line: int  # 0 where the first row is already data
    quoted: bool = True
    hidden_lines: frozenset[int] = frozenset()  # those of a workbook's hidden rows

    def hides(self, line: int, log: Log) -> bool:
        """Whether the row is hidden in its workbook, and so is not for the players."""
        if line in self.hidden_lines:
            log.check("its row is hidden in the workbook, which made it secret", line)
        return line in self.hidden_lines

    @staticmethod
    def find(
        text: str, is_header: Callable[[list[str]], bool], *, quoted: bool = True
    ) -> "Spreadsheet | None":
        """The sheet under the first row that `is_header` takes, whichever separator that needs."""
        found: Spreadsheet | None = None
        for separator in _SEPARATORS:
            if found and separator == " ":  # spaces part the words of a title too
                break
            # An earlier header wins, unless it is a comment that describes the columns.
            end = found.header_line if found and found.header[0][:1] != "#" else 0
            for line, cells in _head(text, separator, quoted, end):
                if is_header(cells) and not (found and cells[0][:1] == "#"):
                    limits.check(len(cells), limits.COLUMNS, "columns")
                    found = Spreadsheet(text, separator, [cell.strip() for cell in cells], line, quoted)
                    break
        return found

    @staticmethod
    def guess(text: str) -> "Spreadsheet | None":
        """A sheet whose headings say nothing known, or that has none."""
        for separator in _SEPARATORS[:1] + _SEPARATORS[2:-1] + ",":  # a comma may be a decimal mark
            rows = [row for row in _head(text, separator, quoted=True) if not row[1][0].startswith("#")]
            widths = Counter(len(cells) for _, cells in rows)
            width = max(widths, key=lambda each: (each > 1, widths[each]), default=0)
            # Rows may stop at their last filled cell, so the header can be wider than most.
            ragged = sum(count for each, count in widths.items() if each > 2) if width > 2 else 0
            if width > 1 and 2 * max(widths[width], ragged) >= len(rows):
                width = max(width, next(len(cells) for _, cells in rows if len(cells) > 1))
                limits.check(width, limits.COLUMNS, "columns")
                full = [row for row in rows if len(row[1]) == width]
                line, cells = next((row for row in full if sum(map(bool, row[1])) > 1), full[0])
                if any(re.fullmatch(r"[-+−]?[\d.,]+", cell.strip()) for cell in cells):
                    return Spreadsheet(text, separator, [""] * width, 0)
                return Spreadsheet(text, separator, [cell.strip() for cell in cells], line)
        return None

    def preview(self, count: int) -> list[list[str]]:
        rows = _head(self.text, self.separator, self.quoted)
        return [cells for line, cells in rows if line > self.header_line][:count]

    def rows(self, log: Log) -> Iterator[Row]:
        """The rows below the header, each as wide as it. What is not such a row is reported."""
        width, sizes, last = len(self.header), Counter[int](), None
        for row in self._data(log):
            if last:
                sizes[len(last[1])] += 1
                yield last[0], last[1] + [""] * (width - len(last[1]))
            last = row
        if not last:
            return
        line, cells = last
        if sizes and _TOTAL.fullmatch(next(filter(str.strip, cells))):
            log.left_out("it is a total, not a star", line)
            return
        named = max((index + 1 for index, heading in enumerate(self.header) if heading), default=width)
        if sizes and len(cells) < min(named, *sizes) and self.text[-1] not in "\r\n":
            cut = f"line {line} stops after {len(cells)} of {named} cells, so the file looks truncated"
            if sizes.total() > 2:
                raise StarnavError(f"{cut}. If the row is whole, end it with a line break")
            log.check(cut)
        yield line, cells + [""] * (width - len(cells))

    def _data(self, log: Log) -> Iterator[Row]:
        width = len(self.header)
        for line, cells in _rows(self.text, self.separator, self.quoted):
            if _is_blank(cells) or line == self.header_line:
                if line != self.header_line and "".join(cells).strip():
                    log.note("a ruled line was passed over", line)
            elif cells[0][:1] == "#" and (not self.quoted or len(cells) < width or not any(cells[1:])):
                if line > self.header_line:
                    log.note("a comment was passed over", line)
            elif line < self.header_line:
                log.note("text above the header was passed over", line)
            elif cells[0].strip() == self.header[0] and [cell.strip() for cell in cells] == self.header:
                log.note("the header is repeated", line)
            elif len(cells) > width and "".join(cells[width:]).strip():
                log.left_out(f"it has more cells than the header's {width}. {self._advice}", line)
            else:
                yield line, cells

    @property
    def _advice(self) -> str:
        what = {",": "a comma, a decimal comma too,", " ": "a space", "\t": "a tab"}.get(self.separator)
        return f"Put a cell that holds {what or f'a “{self.separator}”'} in quotes"


def _head(text: str, separator: str, quoted: bool, end: int = 0) -> list[Row]:
    """The first rows that hold anything, up to the line `end` if that is given."""
    rows: list[Row] = []
    with suppress(StarnavError):  # it may be the wrong separator; reading the whole file tells
        filled = (row for row in _rows(text[:200_000], separator, quoted) if not _is_blank(row[1]))
        rows.extend(takewhile(lambda row: not end or row[0] < end, islice(filled, _LOOK_AHEAD)))
    return rows
