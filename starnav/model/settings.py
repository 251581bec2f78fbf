from typing import Annotated, Literal

from msgspec import Meta

from starnav.model.base import GmOnly, Id, Public, Record, Value
from starnav.model.chart import Space
from starnav.model.references import PointsTo
from starnav.model.units import Unit

Grid = Literal["hex", "free"]
MAX_BOOK_LETTERS = 200_000
BookText = Annotated[str, Meta(max_length=MAX_BOOK_LETTERS)]


class Month(Value, frozen=True, kw_only=True):
    name: Public[str]
    days: Public[Annotated[int, Meta(ge=1, le=100_000)]]


class Settings(Record, frozen=True, kw_only=True):
    """What holds for a whole campaign. There is exactly one."""

    id: Public[Id] = "starnav:settings"
    name: Public[str] = "Untitled"
    grid: Public[Grid] = "hex"
    unit: Public[Unit] = "pc"  # of distances as people see and type them; those stored are parsecs
    notes: Public[str] = ""
    gm_notes: GmOnly[str] = ""
    spaces: Public[tuple[Space, ...]] = ("t-space",)
    stack_hazards: Public[bool] = False
    gm_d20: Public[bool] = True
    hard_gm: Public[bool] = False
    house: Public[tuple[tuple[str, float], ...]] = ()  # overridden House numbers, by key
    active_ship: Public[Annotated[str | None, PointsTo("Ship")]] = None
    # The calendar. Hours count from midnight at the start of (start_year, start_day).
    now: Public[float] = 0.0
    start_year: Public[int] = 3200
    start_day: Public[int] = 1
    months: Public[tuple[Month, ...]] = ()  # they add up to the year; with none, it is the usual twelve
    date_format: Public[str] = "{day} {mon} {year}"
    rules: Public[str] = "dark-stars"  # the rulebook's name: a built-in one, unless there are `own_rules`
    # The GM's own book. The crew's routes need its rules, but its comments can hold the GM's secrets.
    own_rules: Public[BookText] = ""
    own_rules_as_written: GmOnly[BookText] = ""  # whole, where it has comments
    rules_draft: GmOnly[str] = ""  # the text of a book that is being edited, while it cannot be played
    shelved_rules: GmOnly[tuple[BookText, ...]] = ()  # the GM's own books that are not in play
