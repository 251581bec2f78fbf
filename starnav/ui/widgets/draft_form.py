"""A form that only gathers values. Its fields edit drafts: values that no campaign stores."""

from collections.abc import Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import Signal

from starnav.errors import StarnavError
from starnav.ui.core.session import Session
from starnav.ui.widgets.basic import label
from starnav.ui.widgets.fields import Entered, Field
from starnav.ui.widgets.form import Form, values_of

D = TypeVar("D")


class DraftForm(Form):
    """Input that is refused stays in its box, with the reason below. Ask `complete` before acting."""

    changed = Signal()  # the GM changed a draft, or `problem` is new

    def __init__(self, session: Session, fields: Sequence[Field], *, while_typing: bool = True) -> None:
        """Without `while_typing`, text counts only once the GM presses Enter or leaves its box."""
        super().__init__(fields)
        self._session = session
        self._while_typing = while_typing
        self._drafts: dict[type, Any] = {}
        self._untaken: set[int] = set()  # the fields that hold something which is not in a draft
        self._refusals: dict[int, str] = {}
        self._connect_inputs()

    def _connect_inputs(self) -> None:
        self._untaken.clear()
        self._refusals.clear()
        self._message = label(role="danger", wrap=True)
        self.grid.addRow(self._message)
        self._show_line(self._message, wanted=False)
        for index, source in enumerate(self.inputs):
            source.touched.connect(partial(self._touched, index))
            source.stepped.connect(partial(self._take, index))
            source.finished.connect(partial(self._take, index))

    def draft(self, kind: type[D]) -> D:
        return self._drafts[kind]

    def present(self, *drafts: Any, afresh: bool = False) -> None:
        """Each replaces the draft of its kind. `afresh` also drops whatever is half typed or refused."""
        self._drafts |= {type(draft): draft for draft in drafts}
        if afresh:
            self._values = {}
        self._refresh()

    @property
    def problem(self) -> str:
        return "\n".join(self._refusals.values())

    def complete(self) -> bool:
        """Take in what is still being typed, and say whether the drafts hold all that is on show."""
        for index in sorted(self._untaken):
            self._take(index)
        return not self._refusals

    def _draft_for(self, field: Field) -> Any:
        return next(draft for draft in self._drafts.values() if isinstance(draft, field.kind))

    def _touched(self, index: int) -> None:
        self._untaken.add(index)
        if self._while_typing:
            self._take(index, unfinished=True)

    def _take(self, index: int, *, unfinished: bool = False) -> None:
        if index not in self._untaken:
            return
        field = self.fields[index]
        shown = self._session.shown
        try:
            entered = Entered(self.inputs[index].value(), self._values.get(index), shown, shown)
            draft = field.applied(self._draft_for(field), entered)
        except StarnavError as error:
            if unfinished or self._refusals.get(index) == str(error):
                return  # "-" may yet become "-3"
            self._refusals[index] = str(error)
        else:
            self._drafts[type(draft)] = draft
            self._forget(index)
        self._refresh(keep=index)
        self.changed.emit()

    def _forget(self, index: int) -> None:
        self._untaken.discard(index)
        self._refusals.pop(index, None)

    def _refresh(self, keep: int | None = None) -> None:
        shown = self._session.shown
        values = values_of(self.fields, shown, list(self._drafts.values()))
        settled = self._unchanged(values)
        for index in values:
            field = self.fields[index]
            enabled = bool(field.enabled(shown, [self._draft_for(field)]))
            self.inputs[index].widget.setEnabled(enabled)
            if not enabled:
                settled.discard(index)
            elif index == keep:
                settled.add(index)
        for index in self._untaken - settled:
            self._forget(index)
        self._display(values, settled)
        self._message.setText(self.problem)
        self._show_line(self._message, wanted=bool(self._refusals))
