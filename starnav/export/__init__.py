"""Handouts. Each function takes the true campaign, and writes the players' copy unless `gm` is given.

Each also takes `progress`, which is called with the share done. If it raises, nothing is written.
"""

from os import PathLike
from pathlib import Path
from typing import Any

from starnav.export.gate import admit
from starnav.export.outputs import files, save
from starnav.export.request import Request, Scope, Subject, format_for
from starnav.model import Campaign, Plan
from starnav.progress import unwatched

__all__ = [
    "Request",
    "Scope",
    "itinerary_format",
    "write_gazetteer",
    "write_itinerary",
    "write_log",
    "write_map",
]

File = str | PathLike[str]


def _write(subject: Subject, file: File, campaign: Campaign, plan: Plan | None, **choices: Any) -> list[Path]:
    path = Path(file)
    progress = choices.pop("progress", unwatched)
    request = Request(subject, choices.pop("format", None) or format_for(subject, path), **choices)
    contents = files(admit(campaign, request, plan), path, progress)
    save(contents)
    return list(contents)


def itinerary_format(path: File) -> str:
    """The format that this file would get. Raises StarnavError for a suffix that stands for none."""
    return format_for("itinerary", Path(path))


def write_itinerary(
    path: File, campaign: Campaign, plan: Plan, *, gm: bool = False, **choices: Any
) -> list[Path]:
    """The format comes from the suffix. `choices` are fields of Request. Gives the files written."""
    return _write("itinerary", path, campaign, plan, gm=gm, **choices)


def write_map(
    path: File, campaign: Campaign, plan: Plan | None = None, *, gm: bool = False, **choices: Any
) -> list[Path]:
    if choices.get("format") == "gazetteer":  # as on the command line
        return write_gazetteer(path, campaign, gm=gm, **choices | {"format": None})
    return _write("map", path, campaign, plan, gm=gm, route=plan is not None, **choices)


def write_gazetteer(path: File, campaign: Campaign, *, gm: bool = False, **choices: Any) -> list[Path]:
    """A PDF, a web page or Markdown, by the suffix."""
    return _write("gazetteer", path, campaign, None, gm=gm, **choices)


def write_log(path: File, campaign: Campaign, *, gm: bool = False, **choices: Any) -> list[Path]:
    return _write("log", path, campaign, None, gm=gm, **choices)
