"""A star's survey is all that the crew learns by going there, or once the GM says so.

Of an unsurveyed star, that is everything but its name, place and kind. Marked lines of the GM's notes are
part of it too: an import keeps there what it cannot tell to be public.
"""

import re
from collections.abc import Collection
from itertools import groupby
from typing import Any, TypeVar

from msgspec.structs import replace

from starnav.model import Entry, Settings
from starnav.model.campaign import Campaign
from starnav.model.change import Change
from starnav.model.chart import Star
from starnav.model.editing.features import picked
from starnav.model.references import dependents

MARK = "[survey] "

_FACT = re.compile(r"(Atmosphere|Temperature|Biosphere|Population|Tech level): (.+)")

Noted = TypeVar("Noted", bound=Star | Entry | Settings)


def marked(text: str) -> str:
    return "\n".join(MARK + line for line in text.split("\n"))


def unmarked(text: str) -> str:
    """Text from elsewhere, indented where a line of it would pass for a survey."""
    return "\n".join(f" {line}" if line.startswith(MARK) else line for line in text.split("\n"))


def has_survey(record: Star | Entry | Settings) -> bool:
    return f"\n{MARK}" in f"\n{record.gm_notes}"


def _is_untold(record: Star | Entry | Settings) -> bool:
    return (isinstance(record, Star) and not record.surveyed) or has_survey(record)


def untold(campaign: Campaign, ids: Collection[str] | None = None) -> list[Star | Entry | Settings]:
    """All that a survey would change: at these stars, or else on the whole map."""
    records: list[Any]
    if ids is None:
        records = [*campaign.stars.values(), *campaign.entries.values(), campaign.settings]
    else:
        stars = picked(campaign, ids, Star)
        records = [*stars, *dependents({Entry: campaign.entries}, stars)]
    return list(filter(_is_untold, records))


def _told(record: Noted) -> Noted:
    record = _with_lines_moved(record) if has_survey(record) else record
    return replace(record, surveyed=True) if isinstance(record, Star) else record


def _with_lines_moved(record: Noted) -> Noted:
    paragraphs = record.notes.split("\n\n") if record.notes else []
    kept = []
    for is_survey, run in groupby(record.gm_notes.split("\n"), lambda line: line.startswith(MARK)):
        lines = list(run)
        if not is_survey:
            kept.append("\n".join(lines).strip("\n"))
            continue
        lines = [line.removeprefix(MARK) for line in lines]
        if isinstance(record, Entry):
            facts = [(fact[1], fact[2]) for fact in map(_FACT.fullmatch, lines) if fact]
            record = replace(record, facts=tuple(dict([*record.facts, *facts]).items()))
            lines = [line for line in lines if not _FACT.fullmatch(line)]
        if not lines:
            continue
        if lines[0] in paragraphs:  # a planet that the players know by name
            paragraphs[paragraphs.index(lines[0])] = "\n".join(lines)
        else:
            paragraphs.append("\n".join(lines))
    return replace(record, notes="\n\n".join(paragraphs), gm_notes="\n\n".join(filter(None, kept)))


def revealed(campaign: Campaign, ids: Collection[str] | None = None) -> Change:
    """Give the crew the surveys of these stars, or else of the whole map."""
    told = [_told(record) for record in untold(campaign, ids)]
    return campaign.edit("Reveal the survey" if len(told) == 1 else "Reveal the surveys", told)
