"""What an import took in, what it left out, and why."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from starnav.model import Campaign
from starnav.model.words import counted

Level = Literal["left_out", "check", "changed", "note"]
HEADINGS: dict[Level, str] = {"left_out": "Left out", "check": "Check", "changed": "Changes", "note": "Notes"}
_MOST_FILES = 3  # that a shortened report names for one remark
_MOST_READ = 12
_MOST_REMARKS = 80  # under one heading
_COUNTED = {
    "stars": "star",
    "lanes": "lane",
    "hazards": "hazard",
    "territories": "territory",
    "labels": "label",
    "backdrops": "backdrop",
    "entries": "entry",
    "sectors": "sector",
    "ships": "ship",
    "routes": "saved route",
}


class Remark(NamedTuple):
    level: Level
    source: str
    text: str
    unit: str  # what its numbers count: lines, or features


class Log(NamedTuple):
    """The part of a report that one file writes to. One remark collects every place that it holds for."""

    remarks: dict[Remark, list[int]]
    source: str = ""
    unit: str = "line"

    def add(self, level: Level, text: str, number: int = 0) -> None:
        numbers = self.remarks.setdefault(Remark(level, self.source, text, self.unit), [])
        if number:
            numbers.append(number)

    def left_out(self, text: str, number: int = 0) -> None:
        self.add("left_out", text, number)

    def check(self, text: str, number: int = 0) -> None:
        """It came in, on a guess that could be wrong."""
        self.add("check", text, number)

    def note(self, text: str, number: int = 0) -> None:
        self.add("note", text, number)


def _runs(numbers: list[int]) -> list[str]:
    present = set(numbers)
    firsts = sorted(n for n in present if n - 1 not in present)
    lasts = sorted(n for n in present if n + 1 not in present)
    return [f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True)]


class Report:
    def __init__(self) -> None:
        self.sources: list[tuple[str, str]] = []  # (file, format)
        self.counts: dict[str, int] = {}
        self.remarks: dict[Remark, list[int]] = {}
        self.differences: dict[str, int] = {}  # of an update: how many features are changed, new and gone

    def log(self, source: str = "", unit: str = "line") -> Log:
        return Log(self.remarks, source, unit)

    def count(self, campaign: Campaign) -> None:
        self.counts = {table: len(getattr(campaign, table)) for table in _COUNTED}

    @property
    def summary(self) -> str:
        """ "439 stars, 121 lanes"."""
        parts = [
            counted(count, _COUNTED[table], table if table.endswith("ies") else "")
            for table, count in self.counts.items()
            if count or table == "stars"
        ]
        if not self.differences:
            return ", ".join(parts)
        told = ", ".join(f"{count:,} {word}" for word, count in self.differences.items() if count)
        added = f"; also added {', '.join(parts)}" if any(self.counts.values()) else ""
        return (told or "no differences") + added

    def lines(self, level: Level, most: int | None = None) -> Iterator[str]:
        """Each remark with its place. `most` caps how many runs of line numbers one of them lists."""
        alike: dict[str, list[Remark]] = defaultdict(list)
        for remark in self.remarks:
            if remark.level == level:
                alike[remark.text].append(remark)
        # What holds for a whole file or sector matters more than a row.
        for text, remarks in sorted(alike.items(), key=lambda item: bool(self.remarks[item[1][0]])):
            if most and len(remarks) > _MOST_FILES:
                rows = sum(len(self.remarks[remark]) for remark in remarks)
                files = ", ".join(remark.source for remark in remarks[:_MOST_FILES])
                count = f"{counted(rows, remarks[0].unit)} in " if rows else ""
                yield f"{count}{files} and {len(remarks) - _MOST_FILES:,} more: {text}"
            else:
                yield from (self._line(remark, most) for remark in remarks)

    def _line(self, remark: Remark, most: int | None) -> str:
        numbers = self.remarks[remark]
        runs = _runs(numbers)
        listed = ", ".join(runs[:most]) + (
            f", … ({len(numbers):,} in all)" if runs[most or len(runs) :] else ""
        )
        unit = f"{remark.unit}s" if len(set(numbers)) > 1 else remark.unit
        place = ", ".join(filter(None, [remark.source, listed and f"{unit} {listed}"]))
        return f"{place}: {remark.text}" if place else remark.text

    @property
    def warnings(self) -> list[str]:
        """What someone who reads no report still needs to hear."""
        return [*self.lines("left_out", 5), *self.lines("check", 5)]

    def text(self, most: int | None = None) -> list[str]:
        """The whole report, line by line."""
        lines = [f"{'Update' if self.differences else 'Came in'}: {self.summary}"]
        for level, heading in HEADINGS.items():
            if remarks := [f"  {line}" for line in self.lines(level, most)]:
                if most and (more := len(remarks) - _MOST_REMARKS) > 0:
                    remarks[_MOST_REMARKS:] = [f"  … and {more:,} more"]
                lines += ["", f"{heading}:", *remarks]
        if most and len(self.sources) > _MOST_READ:
            return [*lines, "", f"Read: {len(self.sources):,} files"]
        return [*lines, "", "Read:", *(f"  {name} ({kind})" for name, kind in self.sources)]

    def as_json(self) -> dict[str, Any]:
        return {
            "sources": [{"file": name, "format": kind} for name, kind in self.sources],
            **self.counts,
            **({"update": self.differences} if self.differences else {}),
            "remarks": [
                {"level": level, "file": source, f"{unit}s": sorted(set(numbers)), "text": text}
                for (level, source, text, unit), numbers in self.remarks.items()
            ],
        }
