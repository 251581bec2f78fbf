"""Binding fields to stored records, so that nothing typed is lost or lands on the wrong one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from starnav.document import Document
from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Feature
from starnav.model.editing.features import named
from starnav.ui.core.clashes import both_texts, set_aside
from starnav.ui.core.session import Session
from starnav.ui.widgets.fields import Entered, Field
from starnav.ui.widgets.form import Form, Values, values_of
from starnav.ui.widgets.inputs import Box

TYPING_PAUSE_MS = 600


class _Typing(NamedTuple):
    """An edit under way. It names its own records, so it cannot land on those shown next."""

    field: int
    ids: frozenset[str]
    document: Document


class _Start(NamedTuple):
    """How things stood when the typing began."""

    campaign: Campaign
    records: list[Any]
    times_changed_elsewhere: int


def _text_in(widget: QWidget) -> str | None:
    """None for an input that is not typed in."""
    if isinstance(widget, QPlainTextEdit):
        return widget.toPlainText()
    line = widget if isinstance(widget, QLineEdit) else widget.findChild(QLineEdit)
    return line.text() if line else None


def _whose(field: Field, campaign: Campaign, records: list[Any]) -> str:
    return f" of {named(campaign, records)}" if issubclass(field.kind, Feature) else ""


def _refuse_if_veiled(field: Field, records: list[Any], entered: Entered) -> None:
    """Players see notes without their links to secrets, and an unsurveyed star as blank."""
    seen = [entered.shown.get(record.id) for record in records]
    for true, known in zip(records, seen, strict=True):
        veiled = known and isinstance(getattr(true, field.name, None), str | tuple)
        if veiled and getattr(true, field.name) != getattr(known, field.name):
            raise StarnavError(f"Turn off See as players to edit the {field.subject} here.")


class RecordForm(Form):
    """`find` gives the true map's records for the ids on show."""

    stored = Signal(object)  # the Field

    def __init__(
        self,
        session: Session,
        fields: Sequence[Field],
        find: Callable[[Campaign, frozenset[str]], list[Any]],
        *,
        one_row: bool = False,
    ) -> None:
        super().__init__(fields, one_row=one_row)
        self._session = session
        self._find = find
        self.ids: frozenset[str] = frozenset()
        self._typing: _Typing | None = None  # not stored yet
        self._start = _Start(session.campaign, [], 0)
        self._kept: _Typing | None = None  # being stored in mid-sentence
        self._step: tuple[_Typing, str] | None = None  # the undo step that more of the same typing joins
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._paused)
        self._connect_inputs()
        session.changed.connect(self._changed)
        session.typing_ended.connect(self.finish)

    def _connect_inputs(self) -> None:
        for index, source in enumerate(self.inputs):
            source.touched.connect(partial(self._touched, index))
            source.stepped.connect(self._store)
            source.finished.connect(self.finish)

    def set_fields(self, fields: Sequence[Field]) -> None:
        self.finish()
        super().set_fields(fields)

    def _caption_role(self, field: Field) -> str:
        return "" if field.public else "secret"

    def _changed(self, change: Change | None) -> None:
        if change is None:
            self.finish()
            self.present(frozenset(), {})  # at once: it may hold what players must not see

    def present_records(self, records: Sequence[Any]) -> None:
        values = values_of(self.fields, self._session.shown, records, as_players=self._session.as_players)
        self.present(frozenset(record.id for record in records), values)

    def present(self, ids: frozenset[str], values: Values, headings: Mapping[str, str] | None = None) -> None:
        """`headings` gives the text of the sections that are to have one; by default, each its own name."""
        settled: set[int] = set()
        if ids is self.ids or ids == self.ids:
            settled = self._unchanged(values)
            if (typing := self._typing or self._kept) and typing.field in self._values:
                settled.add(typing.field)
        else:
            self.finish()
        self.ids = ids
        for index in values:
            self.inputs[index].know(self._session.shown, next(iter(ids)) if len(ids) == 1 else "")
        self._display(values, settled, headings)

    def hideEvent(self, event: QHideEvent) -> None:
        self.finish()

    def _touched(self, index: int) -> None:
        if self._typing and self._typing.field != index:
            self.finish()
        session = self._session
        typing = _Typing(index, self.ids, session.document)
        if not self._typing:
            records = self._records(session.campaign, typing)
            self._start = _Start(session.campaign, records, session.document.times_changed_elsewhere)
        self._typing = typing
        if self.fields[index].live and len(self.ids) == 1:
            self._pause.start()

    def finish(self) -> None:
        """Store what is being typed, and end its undo step."""
        self._store()
        self._step = None

    def _paused(self) -> None:
        typing = self._typing
        if typing and not isinstance(self.inputs[typing.field], Box):
            self._session.sync()
            if self._clashes(typing):
                return  # the GM finishes the line before it is set aside
        # Text under the cursor stays as it was typed, with its trailing comma or space.
        self._kept = self._typing
        self._store()
        self._kept = None

    def _store(self) -> None:
        typing = self._typing
        self._typing = None
        self._pause.stop()
        if not typing or typing.document is not self._session.document:
            return
        change = Change("", ())
        fields = self.fields  # the edit can change the rulebook, and so the fields
        with self._session.reporting():
            change = self._store_value(typing, self.inputs[typing.field].value())
        if fields is not self.fields:
            return
        if change.deltas:
            self._step = typing, change.label
            self.stored.emit(self.fields[typing.field])
        elif not self._kept and typing.field in self._values:
            self.inputs[typing.field].show(self._values[typing.field])

    def _records(self, campaign: Campaign, typing: _Typing) -> list[Any]:
        kind = self.fields[typing.field].kind
        return [record for record in self._find(campaign, typing.ids) if isinstance(record, kind)]

    def _clashes(self, typing: _Typing) -> bool:
        """Whether another program has edited this field, or deleted its record, since the typing began."""
        start = self._start
        if typing.document.times_changed_elsewhere == start.times_changed_elsewhere:
            return False
        field = self.fields[typing.field]
        campaign = self._session.campaign
        before = [field.shown(start.campaign, [record]) for record in start.records]
        return before != [field.shown(campaign, [record]) for record in self._records(campaign, typing)]

    def _store_value(self, typing: _Typing, value: Any) -> Change:
        typed = _text_in(self.inputs[typing.field].widget)
        if typed is None:
            return self._submit(typing, value)
        if not self._clashes(typing):
            change = self._submit(typing, value)  # this may be what brings the other edit to light
            if change.deltas or not self._clashes(typing):
                return change
        self._step = None
        return self._settle_clash(typing, value, typed)

    def _settle_clash(self, typing: _Typing, value: Any, typed: str) -> Change:
        """A box of text has room for both edits. Elsewhere the other stays, and this one is set aside."""
        session = self._session
        field = self.fields[typing.field]
        source = self.inputs[typing.field]
        records = self._records(session.campaign, typing)
        if records and field.shown(session.campaign, records) == value:
            return Change("", ())
        if isinstance(source, Box) and len(records) == len(self._start.records) == 1:
            first = field.shown(self._start.campaign, self._start.records)
            both = both_texts(first, field.shown(session.campaign, records), value)
            change = self._submit(typing, both)
            if (
                field.shown(session.campaign, self._records(session.campaign, typing)) == both
                or change.deltas
            ):
                if self.ids == typing.ids and typing.field in self._values:
                    source.show(both)
                    source.widget.moveCursor(QTextCursor.MoveOperation.End)
                session.notify(f"Another program also edited the {field.subject}. Both texts are kept there.")
                return change
        what = f"{field.subject}{_whose(field, self._start.campaign, self._start.records)}"
        use_mine = partial(self._submit, typing, value) if records else None
        set_aside(session, what, typed, use_mine)
        return Change("", ())

    def _submit(self, typing: _Typing, value: Any) -> Change:
        session = self._session
        field = self.fields[typing.field]
        entered = Entered(value, self._values.get(typing.field), session.campaign, session.shown)
        joined = self._step[1] if self._step and self._step[0] == typing else ""

        def edit(campaign: Campaign) -> Change:
            records = self._records(campaign, typing)
            if session.as_players and not joined and typing.field in self._values:
                _refuse_if_veiled(field, records, entered)
            whose = _whose(field, campaign, records)
            return field.change(joined or f"Edit {field.subject}{whose}", records, entered)

        size = len(session.campaign.stars) if field.wide else len(typing.ids)
        return session.submit(edit, size, merge=bool(joined))
