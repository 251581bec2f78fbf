"""A survey is the marked lines of the GM's notes: what the crew may learn once the GM says so."""

from collections.abc import Collection
from itertools import groupby
from typing import TypeVar

from msgspec.structs import replace

from starnav.model import Settings
from starnav.model.campaign import Campaign
from starnav.model.change import Change
from starnav.model.chart import Star
from starnav.model.editing.features import picked

MARK = "[survey] "

Noted = TypeVar("Noted", Star, Settings)


def marked(text: str) -> str:
    return "\n".join(MARK + line for line in text.split("\n"))


def unmarked(text: str) -> str:
    """Text from elsewhere, indented where a line of it would pass for a survey."""
    return "\n".join(f" {line}" if line.startswith(MARK) else line for line in text.split("\n"))


def has_survey(record: Star | Settings) -> bool:
    return f"\n{MARK}" in f"\n{record.gm_notes}"


def _told(record: Noted) -> Noted:
    paragraphs = record.notes.split("\n\n") if record.notes else []
    kept = []
    for is_survey, run in groupby(record.gm_notes.split("\n"), lambda line: line.startswith(MARK)):
        lines = list(run)
        if not is_survey:
            kept.append("\n".join(lines).strip("\n"))
            continue
        lines = [line.removeprefix(MARK) for line in lines]
        if lines[0] in paragraphs:  # a planet that the players know by name
            paragraphs[paragraphs.index(lines[0])] = "\n".join(lines)
        else:
            paragraphs.append("\n".join(lines))
    return replace(record, notes="\n\n".join(paragraphs), gm_notes="\n\n".join(filter(None, kept)))


def revealed(campaign: Campaign, ids: Collection[str] | None = None) -> Change:
    """Move the surveys of these stars, or else of the whole map, to the players' notes."""
    stars = campaign.stars.values() if ids is None else picked(campaign, ids, Star)
    told: list[Star | Settings] = [_told(star) for star in stars if has_survey(star)]
    if ids is None and has_survey(campaign.settings):
        told.append(_told(campaign.settings))
    return campaign.edit("Reveal the survey" if len(told) == 1 else "Reveal the surveys", told)
