"""A line of a form, as data: what it shows of some records, and how an entry changes them."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Change
from starnav.model.base import MAX_COORDINATE, PUBLIC, Value
from starnav.model.chart import SPACE_NAMES, Space
from starnav.model.editing.features import putting
from starnav.model.secrecy import field_marks
from starnav.ui.widgets.inputs import MIXED, Box, Input, Line, Tick

Reader = Callable[[Campaign, Sequence[Any]], Any]
_marks = cache(field_marks)


class Entry(NamedTuple):
    """What the GM entered."""

    value: Any
    was: Any  # what the input showed before
    campaign: Campaign  # the true map
    shown: Campaign  # names are looked up here, so that an error gives no secret away


class Field(NamedTuple):
    name: str  # of the record's field, whose mark says whether players may see it
    title: str
    kind: type[Value]
    input: Callable[[], Input]
    show: Reader | None = None  # by default, the field as it is
    put: Callable[[Any, Entry], Any] | None = None  # gives the new record, or a whole Change
    when: Reader = lambda campaign, records: True
    live: bool = False  # stored while it is being typed
    tip: str = ""
    section: str = ""
    noun: str = ""  # for the history, where neither the title nor the name will do
    wide: bool = False  # an entry may change much of the map

    @property
    def public(self) -> bool:
        return _marks(self.kind)[self.name] == PUBLIC

    @property
    def subject(self) -> str:
        text = self.noun or self.title.partition(" (")[0] or self.name.replace("_", " ")
        return text if text[1:2].isupper() or self.noun else text[0].lower() + text[1:]

    def shown(self, campaign: Campaign, records: Sequence[Any]) -> Any:
        return (self.show or each(attrgetter(self.name)))(campaign, records)

    def change(self, label: str, records: Sequence[Any], entry: Entry) -> Change:
        put = self.put or (lambda record, entry: replace(record, **{self.name: entry.value}))
        results = [put(record, entry) for record in records]
        if results and isinstance(results[0], Change):
            return results[0]
        return putting(entry.campaign, label, results)


def each(get: Callable[[Any], Any]) -> Reader:
    """The value that all the records have, or MIXED."""

    def show(campaign: Campaign, records: Sequence[Any]) -> Any:
        values = set(map(get, records))
        return values.pop() if len(values) == 1 else MIXED

    return show


def only_one(campaign: Campaign, records: Sequence[Any]) -> bool:
    return len(records) == 1


def with_spaces(*spaces: Space) -> Reader:
    return lambda campaign, records: any(space in campaign.settings.spaces for space in spaces)


def section(title: str, *fields: Field) -> list[Field]:
    return [field._replace(section=title) for field in fields]


def text(name: str, title: str, kind: type[Value], prompt: str = "", **more: Any) -> Field:
    def put(record: Any, entry: Entry) -> Any:
        return replace(record, **{name: entry.value.strip()})

    return Field(name, title, kind, partial(Line, prompt), put=put, live=True, **more)


def notes(kind: type[Value]) -> list[Field]:
    return [
        Field("notes", "Players' notes", kind, partial(Box, "Players may read these"), live=True),
        Field("gm_notes", "GM's notes", kind, partial(Box, "Players never see these"), live=True),
    ]


def tick(name: str, caption: str, kind: type[Value], **more: Any) -> Field:
    return Field(name, "", kind, partial(Tick, caption), **more)


def space_tick(space: Space, caption: str, kind: type[Value], **more: Any) -> Field:
    """Whether a record's `spaces` hold this one."""

    def put(record: Any, entry: Entry) -> Any:
        spaces = [key for key in SPACE_NAMES if (entry.value if key == space else key in record.spaces)]
        return replace(record, spaces=tuple(spaces))

    return tick("spaces", caption, kind, show=each(lambda record: space in record.spaces), put=put, **more)


def figure(value: float) -> str:
    return f"{round(value, 4) + 0:.12g}"


def number(
    name: str,
    title: str,
    kind: type[Value],
    low: float = -MAX_COORDINATE,
    high: float = MAX_COORDINATE,
    *,
    whole: bool = False,
    blank: str = "",
    get: Callable[[Any], float | None] | None = None,
    put: Callable[[Any, Any, Campaign], Any] | None = None,
    **more: Any,
) -> Field:
    """With `blank`, which says what that means, it may be left empty for None."""

    def parse(typed: str) -> float | None:
        if blank and not typed.strip():
            return None
        try:
            value = (int if whole else float)(typed.replace("−", "-"))
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            wanted = f"{'whole ' * whole}number from {low:,.12g} to {high:,.12g}"
            raise StarnavError(f"{title} takes a {wanted}, not “{typed}”.")
        return value

    def store(record: Any, entry: Entry) -> Any:
        value = parse(entry.value)
        return put(record, value, entry.campaign) if put else replace(record, **{name: value})

    def show(campaign: Campaign, records: Sequence[Any]) -> Any:
        value = each(get or attrgetter(name))(campaign, records)
        return value if value is MIXED else "" if value is None else figure(value)

    return Field(name, title, kind, partial(Line, blank, resets=bool(blank)), show, store)._replace(**more)
