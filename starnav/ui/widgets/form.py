"""Laying out fields. `RecordForm` stores what is entered in them, and `DraftForm` only gathers it."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain, groupby
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLabel, QSizePolicy, QWidget

from starnav.model import Campaign, Star
from starnav.model.secrecy.unsurveyed import SEEN_FROM_AFAR
from starnav.progress import paced
from starnav.ui.widgets.basic import boxed, column, label, literal, row, tip
from starnav.ui.widgets.fields import Field
from starnav.ui.widgets.inputs import Input

Values = dict[int, Any]  # by the field's index, for the fields that apply
_MOST_IN_A_ROW = 3


def _is_known(field: Field, records: Sequence[Any]) -> bool:
    """A box that is blank only in the players' view would write over what the map truly has."""
    return field.public and (
        field.name in SEEN_FROM_AFAR
        or not any(isinstance(each, Star) and not each.surveyed for each in paced(records))
    )


def values_of(
    fields: Sequence[Field], shown: Campaign, records: Sequence[Any], *, as_players: bool = False
) -> Values:
    runs = [(kind, list(run)) for kind, run in groupby(paced(records), type)]
    groups = {
        wanted: list(chain.from_iterable(run for kind, run in runs if issubclass(kind, wanted)))
        for wanted in {field.kind for field in fields}
    }
    return {
        index: field.shown(shown, group)
        for index, field in enumerate(fields)
        if (group := groups[field.kind])
        and (not as_players or _is_known(field, group))
        and field.when(shown, group)
    }


class Form(QWidget):
    """A line for each field. With `one_row` they stand side by side, in brief and without captions."""

    def __init__(self, fields: Sequence[Field], *, one_row: bool = False) -> None:
        super().__init__()
        self._one_row = one_row
        self.inputs: list[Input] = []
        self.grid = QFormLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._lay_out(fields)

    def set_fields(self, fields: Sequence[Field]) -> None:
        """Replace every field, as when the rulebook changes. Present the records again afterwards."""
        for source in self.inputs:
            source.blockSignals(True)  # noqa: FBT003 (losing the focus must not count as an edit)
            source.deleteLater()
        while self.grid.count():
            if (item := self.grid.takeAt(0)) and (widget := item.widget()):
                widget.hide()
                widget.deleteLater()  # later, since one of them may be what set this off
        while self.grid.rowCount():
            self.grid.removeRow(0)
        self._lay_out(fields)
        self._connect_inputs()
        self._mend_tab_order()

    def _connect_inputs(self) -> None:
        """For a subclass to listen to its inputs."""

    def _mend_tab_order(self) -> None:
        """New widgets join the end of their window's chain, which is not where the form is."""
        before: QWidget = self
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # Qt chains only widgets that take the focus
        for source in self.inputs:
            if source.widget.focusPolicy() != Qt.FocusPolicy.NoFocus:
                QWidget.setTabOrder(before, source.widget)
                before = source.widget
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def _lay_out(self, fields: Sequence[Field]) -> None:
        one_row = self._one_row
        self.fields = fields
        self.inputs = [field.brief() if one_row and field.brief else field.input() for field in fields]
        self._values: Values = {}
        self._sections: dict[str, QLabel] = {}
        self._lines: list[tuple[QWidget, list[int]]] = []  # each with the indexes of its fields
        lines: list[list[int]] = []
        for index, (field, source) in enumerate(zip(fields, self.inputs, strict=True)):
            source.setParent(self)
            widget = source.widget
            widget.setAccessibleName(field.title or widget.property("text") or field.subject)
            widget.setToolTip(tip(field.tip or (field.title if one_row else "")))
            if lines and (field.beside or (one_row and len(lines[-1]) < _MOST_IN_A_ROW)):
                lines[-1].append(index)
            else:
                lines.append([index])
        for indexes in lines:
            self._add_line(indexes, one_row=one_row)

    def widget(self, name: str) -> Any:
        """The widget of the first field with this name, or for this stat."""
        index = next(i for i, field in enumerate(self.fields) if name in (field.name, field.stat))
        return self.inputs[index].widget

    def _add_line(self, indexes: list[int], *, one_row: bool) -> None:
        field = self.fields[indexes[0]]
        first = self.inputs[indexes[0]].widget
        line = first if len(indexes) == 1 else self._side_by_side(indexes)
        if field.roomy:
            line = self._under_caption(field, first)
        self._lines.append((line, indexes))
        if field.section and field.section not in self._sections:
            self._sections[field.section] = heading = label(role="heading")
            heading.setContentsMargins(0, 6, 0, 0)
            self.grid.addRow(heading)
        if one_row or field.roomy or not (field.title or field.indented):
            self.grid.addRow(line)
            return
        caption = label(field.title, self._caption_role(field))
        if field.alt_key:
            caption.setText(literal(field.title).replace(field.alt_key, f"&{field.alt_key}", 1))
            caption.setBuddy(first)
        self.grid.addRow(caption, line)

    def _under_caption(self, field: Field, widget: QWidget) -> QWidget:
        widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        layout = column(label(field.title, self._caption_role(field)), widget)
        layout.setSpacing(2)
        return boxed(layout)

    def _side_by_side(self, indexes: list[int]) -> QWidget:
        layout = row()
        layout.setSpacing(4)
        for index in indexes:
            layout.addWidget(self.inputs[index].widget)
        if not any(self.inputs[index].stretches for index in indexes):
            layout.addStretch()
        return boxed(layout)

    def _caption_role(self, field: Field) -> str:
        return ""

    def _display(
        self, values: Values, settled: Collection[int], headings: Mapping[str, str] | None = None
    ) -> None:
        """Show the fields that have values, and hide the rest. The `settled` ones keep what they hold."""
        self._values = values
        for index, value in values.items():
            if index not in settled:
                self.inputs[index].show(value)
        for line, indexes in self._lines:
            self._show_line(line, wanted=any(index in values for index in indexes))
            if line is not self.inputs[indexes[0]].widget:
                for index in indexes:
                    self.inputs[index].widget.setVisible(index in values)
        if headings is None:
            headings = {self.fields[index].section: self.fields[index].section for index in values}
        for key, heading in self._sections.items():
            heading.setText(headings.get(key, ""))
            self._show_line(heading, wanted=key in headings)

    def _unchanged(self, values: Values) -> set[int]:
        return {index for index, old in self._values.items() if index in values and values[index] == old}

    def _show_line(self, widget: QWidget, *, wanted: bool) -> None:
        if self.grid.isRowVisible(widget) != wanted:
            self.grid.setRowVisible(widget, wanted)
