"""Binding fields to records, so that nothing typed is lost or lands on the wrong one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain, groupby
from typing import Any, NamedTuple

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFormLayout, QLabel, QWidget

from starnav.document import Document
from starnav.model import Campaign, Change, Feature
from starnav.model.editing.features import named
from starnav.ui.core.session import Session
from starnav.ui.widgets.basic import label, tip
from starnav.ui.widgets.fields import Entry, Field

TYPING_PAUSE_MS = 600

Values = dict[int, Any]  # by the field's index, for the fields that apply


def values_of(fields: Sequence[Field], shown: Campaign, records: Sequence[Any], as_players: bool) -> Values:
    runs = [(kind, list(run)) for kind, run in groupby(records, type)]
    groups = {
        wanted: list(chain.from_iterable(run for kind, run in runs if issubclass(kind, wanted)))
        for wanted in {field.kind for field in fields}
    }
    return {
        index: field.shown(shown, group)
        for index, field in enumerate(fields)
        if (group := groups[field.kind]) and (field.public or not as_players) and field.when(shown, group)
    }


class _Typing(NamedTuple):
    """An entry under way. It names its own records, so it cannot land on those shown next."""

    field: int
    ids: frozenset[str]
    document: Document


class Form(QWidget):
    """`find` gives the true map's records for the ids on show."""

    stored = Signal(object)  # the Field

    def __init__(
        self,
        session: Session,
        fields: Sequence[Field],
        find: Callable[[Campaign, frozenset[str]], list[Any]],
    ) -> None:
        super().__init__()
        self._session, self._find, self.fields = session, find, fields
        self.ids: frozenset[str] = frozenset()
        self._values: Values = {}
        self._typing: _Typing | None = None  # not stored yet
        self._kept: _Typing | None = None  # being stored in mid-sentence
        self._step: tuple[_Typing, str] | None = None  # the undo step that more of the same typing joins
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._paused)
        self._lines = QFormLayout(self)
        self._lines.setContentsMargins(0, 0, 0, 0)
        self._lines.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._sections: dict[str, QLabel] = {}
        self.inputs = [field.input() for field in fields]
        for index, (field, entry) in enumerate(zip(fields, self.inputs, strict=True)):
            if field.section and field.section not in self._sections:
                self._sections[field.section] = heading = label(role="heading")
                heading.setContentsMargins(0, 6, 0, 0)
                self._lines.addRow(heading)
            entry.setParent(self)
            entry.widget.setAccessibleName(field.title or entry.widget.property("text") or field.subject)
            entry.widget.setToolTip(tip(field.tip))
            entry.touched.connect(partial(self._touched, index))
            entry.finished.connect(self.finish)
            if field.title:
                self._lines.addRow(label(field.title, "" if field.public else "secret"), entry.widget)
            else:
                self._lines.addRow(entry.widget)
        self._session.changed.connect(self._changed)
        session.typing_ended.connect(self.finish)

    def _changed(self, change: Change | None) -> None:
        if change is None:
            self.finish()
            self.present(frozenset(), {})  # at once: it may hold what players must not see

    def present_records(self, records: Sequence[Any]) -> None:
        values = values_of(self.fields, self._session.shown, records, self._session.as_players)
        self.present(frozenset(record.id for record in records), values)

    def present(self, ids: frozenset[str], values: Values, headings: Mapping[str, str] | None = None) -> None:
        """`headings` gives the text of the sections that are to have one; by default, each its own name."""
        same, typing = ids is self.ids or ids == self.ids, self._typing or self._kept
        if not same:
            self.finish()
        old, self.ids, self._values = self._values, ids, values
        for index, entry in enumerate(self.inputs):
            settled = (
                same
                and index in old
                and (old[index] == values.get(index) or (typing and typing.field == index))
            )
            if index in values and not settled:
                entry.show(values[index])
            self._show_line(entry.widget, index in values)
        if headings is None:
            headings = {self.fields[index].section: self.fields[index].section for index in values}
        for key, heading in self._sections.items():
            heading.setText(headings.get(key, ""))
            self._show_line(heading, key in headings)

    def _show_line(self, widget: QWidget, wanted: bool) -> None:
        if self._lines.isRowVisible(widget) != wanted:
            self._lines.setRowVisible(widget, wanted)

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
        typing, self._typing, session = self._typing, None, self._session
        self._pause.stop()
        if not typing or typing.document is not session.document:
            return
        field, source = self.fields[typing.field], self.inputs[typing.field]
        entry = Entry(source.value(), self._values.get(typing.field), session.campaign, session.shown)
        joined = self._step[1] if self._step and self._step[0] == typing else ""

        def edit(campaign: Campaign) -> Change:
            found = self._find(campaign, typing.ids)
            records: list[Any] = [record for record in found if isinstance(record, field.kind)]
            whose = f" of {named(campaign, records)}" if issubclass(field.kind, Feature) else ""
            return field.change(joined or f"Edit {field.subject}{whose}", records, entry)

        size = len(session.campaign.stars) if field.wide else len(typing.ids)
        change = self._session.submit(edit, size, merge=bool(joined))
        if change.deltas:
            self._step = typing, change.label
            self.stored.emit(field)
        elif not self._kept and typing.field in self._values:
            source.show(self._values[typing.field])
