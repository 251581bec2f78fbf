"""Binding fields to stored records, so that nothing typed is lost or lands on the wrong one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent

from starnav.document import Document
from starnav.model import Campaign, Change, Feature
from starnav.model.editing.features import named
from starnav.ui.core.session import Session
from starnav.ui.widgets.fields import Entered, Field
from starnav.ui.widgets.form import Form, Values, values_of

TYPING_PAUSE_MS = 600


class _Typing(NamedTuple):
    """An edit under way. It names its own records, so it cannot land on those shown next."""

    field: int
    ids: frozenset[str]
    document: Document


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
        self._kept: _Typing | None = None  # being stored in mid-sentence
        self._step: tuple[_Typing, str] | None = None  # the undo step that more of the same typing joins
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._paused)
        for index, source in enumerate(self.inputs):
            source.touched.connect(partial(self._touched, index))
            source.stepped.connect(self._store)
            source.finished.connect(self.finish)
        session.changed.connect(self._changed)
        session.typing_ended.connect(self.finish)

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
        self._display(values, settled, headings)

    def hideEvent(self, event: QHideEvent) -> None:
        self.finish()

    def _touched(self, index: int) -> None:
        if self._typing and self._typing.field != index:
            self.finish()
        self._typing = _Typing(index, self.ids, self._session.document)
        if self.fields[index].live and len(self.ids) == 1:
            self._pause.start()

    def finish(self) -> None:
        """Store what is being typed, and end its undo step."""
        self._store()
        self._step = None

    def _paused(self) -> None:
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
        with self._session.reporting():
            change = self._submit(typing, self.inputs[typing.field].value())
        if change.deltas:
            self._step = typing, change.label
            self.stored.emit(self.fields[typing.field])
        elif not self._kept and typing.field in self._values:
            self.inputs[typing.field].show(self._values[typing.field])

    def _submit(self, typing: _Typing, value: Any) -> Change:
        session = self._session
        field = self.fields[typing.field]
        entered = Entered(value, self._values.get(typing.field), session.campaign, session.shown)
        joined = self._step[1] if self._step and self._step[0] == typing else ""

        def edit(campaign: Campaign) -> Change:
            found = self._find(campaign, typing.ids)
            records: list[Any] = [record for record in found if isinstance(record, field.kind)]
            whose = f" of {named(campaign, records)}" if issubclass(field.kind, Feature) else ""
            return field.change(joined or f"Edit {field.subject}{whose}", records, entered)

        size = len(session.campaign.stars) if field.wide else len(typing.ids)
        return session.submit(edit, size, merge=bool(joined))
