"""The GM's own encounter tables. The crew's copy of a campaign has none of them."""

from typing import Annotated, Literal

from msgspec import Meta

from starnav.model.base import GmOnly, Record
from starnav.model.references import PointsTo

Scope = Literal["nowhere", "region", "faction", "lane", "tag", "everywhere"]
Moment = Literal["leg", "arrival"]
MAX_TABLE_LETTERS = 200_000


class EncounterTable(Record, frozen=True, kw_only=True):
    """One that applies nowhere, or whose region or lane has gone, is thrown only by hand."""

    name: GmOnly[str] = ""
    # As they were typed, such as "2-4 Pirates", so that a table is kept even while it is half written.
    lines: GmOnly[Annotated[str, Meta(max_length=MAX_TABLE_LETTERS)]] = ""
    when: GmOnly[Moment] = "leg"
    scope: GmOnly[Scope] = "nowhere"
    of: GmOnly[Annotated[str | None, PointsTo("Region", "Lane")]] = None  # the region or the lane
    word: GmOnly[str] = ""  # the faction or the tag

    @property
    def title(self) -> str:
        return " ".join(self.name.split()) or "Encounters"
