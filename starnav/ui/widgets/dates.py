"""The one way to enter a date: a box that says what it understood, and a form's field for it."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Settings
from starnav.model.base import Value
from starnav.model.calendar import moment_text, parse_date, understood
from starnav.ui.widgets.basic import boxed, column, label
from starnav.ui.widgets.controls import MIXED, SEVERAL, TextLine
from starnav.ui.widgets.fields import Entered, Field, each
from starnav.ui.widgets.inputs import Input

DATE_TIP = "A date, with a time if you like. “30 Mar”, “+27 d” and “tomorrow” will do too."


class Dated(NamedTuple):
    """What a date input is shown."""

    settings: Settings
    hours: Any  # a calendar hour, None or MIXED


class DateInput(Input):
    """Its value is a calendar hour. With `none`, the words for an empty box, it may also be None.

    Outside a form: call `show(Dated(...))`, and read `value()` when it emits `finished`.
    """

    def __init__(self, none: str = "", *, end_of_day: bool = False) -> None:
        super().__init__()
        self._none = none
        self._end_of_day = end_of_day
        self._shown = Dated(Settings(), None)
        self.line = TextLine()
        self.reading = label(role="muted", wrap=True)
        self.reading.hide()
        layout = column(self.line, self.reading)
        layout.setSpacing(2)
        self.widget = boxed(layout)
        self.widget.setFocusProxy(self.line)
        self.line.textEdited.connect(self._explain)
        self.line.textEdited.connect(self.touched)
        self.line.returnPressed.connect(self.finished)
        self.line.installEventFilter(self)

    def show(self, value: Dated) -> None:
        self._shown = value
        self.line.setText(self._shown_text())
        self.line.setCursorPosition(0)
        self.line.setPlaceholderText(SEVERAL if value.hours is MIXED else self._none)
        self.line.setAccessibleName(self.widget.accessibleName())
        self.reading.hide()

    def value(self) -> float | None:
        text = self.line.text().strip()
        if text and text == self._shown_text():
            return self._shown.hours  # the text may leave out the seconds, or the year
        if not text and self._none:
            return None
        if not text:
            raise StarnavError(f"{self.widget.accessibleName() or 'This'} needs a date.")
        return parse_date(self._shown.settings, text, end_of_day=self._end_of_day)

    def _shown_text(self) -> str:
        settings, hours = self._shown
        if hours is None or hours is MIXED:
            return ""
        return moment_text(settings, hours, end_of_day=self._end_of_day)

    def _explain(self) -> None:
        try:
            hours = self.value()
        except StarnavError:
            text = "Not a date yet"  # whoever reads the value gives the reason
        else:
            settings = self._shown.settings
            text = "" if hours is None else f"= {understood(settings, hours, end_of_day=self._end_of_day)}"
        self.reading.setText(text)
        self.reading.setVisible(bool(text))


def date(
    name: str,
    title: str,
    kind: type[Value],
    *,
    none: str = "",
    end_of_day: bool = False,
    get: Callable[[Any], float | None] | None = None,
    put: Callable[[Any, Any, Campaign], Any] | None = None,
    **more: Any,
) -> Field:
    """A field that holds a calendar hour. `get` and `put` are as for `number`; `more` is for the Field."""
    hours = each(get or attrgetter(name))

    def show(campaign: Campaign, records: Sequence[Any]) -> Dated:
        return Dated(campaign.settings, hours(campaign, records))

    def store(record: Any, entered: Entered) -> Any:
        if put:
            return put(record, entered.value, entered.campaign)
        return replace(record, **{name: entered.value})

    box = partial(DateInput, none, end_of_day=end_of_day)
    return Field(name, title, kind, box, show, store, tip=DATE_TIP)._replace(**more)
