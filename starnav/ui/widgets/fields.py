"""A line of a form, as data: what it shows of some records, and how an edit changes them."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec.structs import replace

from starnav.model import Campaign, Change, Hazard, Settings, Ship
from starnav.model.base import PUBLIC, Value
from starnav.model.chart import Space
from starnav.model.editing.features import putting
from starnav.model.secrecy import field_marks
from starnav.progress import paced
from starnav.rules import Book, book_of
from starnav.ui.widgets.controls import MIXED
from starnav.ui.widgets.inputs import Buttons, Input, Line, Measure, Number, Reading, Tick
from starnav.ui.widgets.linking import Notes
from starnav.ui.widgets.numbers import Quantity, declared_limits, takes_none

Reader = Callable[[Campaign, Sequence[Any]], Any]
_NOTES_TIP = "Markdown works here: **bold**, - lists, # headings. Type [[ to link to anything by name."
_marks = cache(field_marks)


class Entered(NamedTuple):
    """What the GM entered."""

    value: Any
    was: Any  # what the input showed before
    campaign: Campaign  # the true map
    shown: Campaign  # names are looked up here, so that an error gives no secret away


def _always(campaign: Campaign, records: Sequence[Any]) -> bool:
    return True


class Field(NamedTuple):
    name: str  # of the record's field, whose mark says whether players may see it
    title: str
    kind: type[Value]  # of the records, or the draft, that it edits
    input: Callable[[], Input]
    show: Reader | None = None  # by default, the field as it is
    put: Callable[[Any, Entered], Any] | None = None  # gives the new record, or a whole Change
    when: Reader = _always
    enabled: Reader = _always  # in a DraftForm: otherwise it is greyed out
    live: bool = False  # stored while it is being typed
    tip: str = ""
    section: str = ""
    noun: str = ""  # for the history, where neither the title nor the name will do
    wide: bool = False  # an edit may change much of the map
    beside: bool = False  # it shares the line of the field before it, and shows no caption
    indented: bool = False  # with no caption, it still lines up with the inputs that have one
    roomy: bool = False  # it lies under its caption, and takes a share of the form's spare height
    alt_key: str = ""  # the letter of its title that, with Alt, goes to it
    stat: str = ""  # the key of the rulebook's stat that it edits, if it does
    brief: Callable[[], Input] | None = None  # an input that says what it is, for a row with no captions

    @property
    def public(self) -> bool:
        return _marks(self.kind)[self.name] == PUBLIC

    @property
    def subject(self) -> str:
        text = self.noun or self.title.partition(" (")[0] or self.name.replace("_", " ")
        return text if text[1:2].isupper() or self.noun else text[0].lower() + text[1:]

    def shown(self, campaign: Campaign, records: Sequence[Any]) -> Any:
        return (self.show or each(attrgetter(self.name)))(campaign, records)

    def applied(self, record: Any, entered: Entered) -> Any:
        return self.put(record, entered) if self.put else replace(record, **{self.name: entered.value})

    def change(self, label: str, records: Sequence[Any], entered: Entered) -> Change:
        results = [self.applied(record, entered) for record in records]
        if results and isinstance(results[0], Change):
            return results[0]
        return putting(entered.campaign, label, results)


def each(get: Callable[[Any], Any]) -> Reader:
    """The value that all the records have, or MIXED."""

    def show(campaign: Campaign, records: Sequence[Any]) -> Any:
        values = set(map(get, paced(records)))
        return values.pop() if len(values) == 1 else MIXED

    return show


def only_one(campaign: Campaign, records: Sequence[Any]) -> bool:
    return len(records) == 1


def section(title: str, *fields: Field) -> list[Field]:
    return [field._replace(section=title) for field in fields]


def text(name: str, title: str, kind: type[Value], prompt: str = "", **more: Any) -> Field:
    def put(record: Any, entered: Entered) -> Any:
        return replace(record, **{name: entered.value.strip()})

    return Field(name, title, kind, partial(Line, prompt), put=put, live=True, **more)


def notes(kind: type[Value], lines: int = 4, *, roomy: bool = False) -> list[Field]:
    def field(name: str, title: str, prompt: str) -> Field:
        box = partial(Notes, prompt, lines, grows=roomy)
        return Field(name, title, kind, box, live=True, roomy=roomy, tip=_NOTES_TIP)

    return [
        field("notes", "Players' notes", "Players may read these"),
        field("gm_notes", "GM's notes", "Players never see these"),
    ]


def tick(name: str, caption: str, kind: type[Value], **more: Any) -> Field:
    return Field(name, "", kind, partial(Tick, caption), **more)


def action(name: str, caption: str, kind: type[Value], **more: Any) -> Field:
    """A button, whose `put` does the work."""
    return Field(name, "", kind, partial(Buttons, {caption: ""}), **more)


def remark(name: str, kind: type[Value], show: Reader, **more: Any) -> Field:
    """A muted line under the input for `name`."""
    return Field(name, "", kind, partial(Reading, "muted"), show, indented=True, **more)


def _ways_of(book: Book, record: Any) -> Sequence[Space]:
    if isinstance(record, Settings):
        return book.campaign_ways(record)
    if isinstance(record, Ship):
        return book.ship_ways(record)
    return book.hazard_ways(record) if isinstance(record, Hazard) else record.spaces


def space_tick(space: Space, caption: str, kind: type[Value], **more: Any) -> Field:
    """Whether a record's `spaces` hold this way. Those of other books stay, for a change back."""

    def show(campaign: Campaign, records: Sequence[Any]) -> Any:
        book = book_of(campaign.settings)
        return each(lambda record: space in _ways_of(book, record))(campaign, records)

    def put(record: Any, entered: Entered) -> Any:
        book = book_of(entered.campaign.settings)
        spaces = {*record.spaces, *_ways_of(book, record)} - {space}
        if entered.value:
            spaces.add(space)
        if spaces.isdisjoint(book.ways) and space in _ways_of(book, replace(record, spaces=tuple(spaces))):
            spaces = set()  # naming only other books' ways would bring this book's usual ones back
        ordered = dict.fromkeys([*book.ways, *record.spaces, space])
        return replace(record, spaces=tuple(key for key in ordered if key in spaces))

    return tick("spaces", caption, kind, show=show, put=put, **more)


def number(
    name: str,
    title: str,
    kind: type[Value],
    *,
    get: Callable[[Any], float | None] | None = None,
    put: Callable[[Any, Any, Campaign], Any] | None = None,
    brief: str = "",
    brief_none: str = "",
    widget: type[Number] = Number,
    **more: Any,
) -> Field:
    """`more` holds arguments of Quantity and of Field. Limits that it leaves out are the model's own.

    `brief` and `brief_none` are the Quantity's `wording` and `none` in a row with no captions.
    """
    given = {part.name: more.pop(part.name) for part in dataclasses.fields(Quantity) if part.name in more}
    quantity = Quantity(**declared_limits(kind, name) | given)

    def store(record: Any, entered: Entered) -> Any:
        if put:
            return put(record, entered.value, entered.campaign)
        as_zero = entered.value is None and not takes_none(kind, name)
        return replace(record, **{name: 0 if as_zero else entered.value})

    box = partial(widget, quantity, resets=bool(quantity.none))
    field = Field(name, title, kind, box, each(get or attrgetter(name)), store)
    if brief:
        in_brief = dataclasses.replace(quantity, wording=brief, none=brief_none)
        field = field._replace(brief=partial(Number, in_brief))
    return field._replace(**more)


def measure(name: str, title: str, kind: type[Value], *, unit: Reader | None = None, **more: Any) -> Field:
    """A `number` that is a distance. It is stored in parsecs, and shown in `unit`, or the campaign's."""
    more = {"power": 1, "wording": "{} pc", **more}
    field = number(name, title, kind, widget=Measure, **more)

    def show(campaign: Campaign, records: Sequence[Any]) -> Any:
        return field.shown(campaign, records), unit(campaign, records) if unit else campaign.settings.unit

    return field._replace(show=show)
