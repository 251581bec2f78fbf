"""The form for whatever is selected, one feature or many."""

from collections import Counter
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFormLayout, QWidget

from starnav.model import Campaign, Star
from starnav.model.editing.features import NOUNS, picked
from starnav.model.words import counted
from starnav.ui.core import jobs
from starnav.ui.core.session import MANY
from starnav.ui.editor.fields import ASK_FOR_DATES, FIELDS
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import boxed, column, label, scrolling
from starnav.ui.widgets.form import Values, values_of
from starnav.ui.widgets.record_form import RecordForm

_NOTHING = (
    "Select something on the map to edit it here.\n\n"
    "To draw, take a tool from the bar on the left, or press its key: "
    "S for stars, L for lanes, H for hazards, T for territories, X for labels. V selects."
)

_DATE_BUTTONS = {index for index, field in enumerate(FIELDS) if field.noun == ASK_FOR_DATES}
_DATE_BOXES = {
    index for index, field in enumerate(FIELDS) if field.name in ("begins", "ends")
} - _DATE_BUTTONS


class Summary(NamedTuple):
    ids: frozenset[str]
    counts: dict[str, str]  # "Star": "3 stars"
    values: Values
    only: Any  # the feature, if there is just one


def summarise(shown: Campaign, ids: frozenset[str], *, as_players: bool) -> Summary:
    selected = picked(shown, ids)
    counts = {kind.__name__: counted(n, *NOUNS[kind]) for kind, n in Counter(map(type, selected)).items()}
    values = values_of(FIELDS, shown, selected, as_players=as_players)
    return Summary(ids, counts, values, selected[0] if len(selected) == 1 else None)


class Inspector(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._session, self._job = window, window.session, jobs.Latest(self)
        # The map draws a large selection first, rather than share the interpreter with the summing up.
        self._later = QTimer(self, singleShot=True, interval=150)
        self._later.timeout.connect(self._summarise)
        self.form = RecordForm(window.session, FIELDS, picked)
        self.heading, self._help = label(role="heading", wrap=True), label(_NOTHING, "muted", wrap=True)
        self._decoded, self._facts = QFormLayout(), ()
        page = boxed(column(self.heading, self._help, self.form, self._decoded, None, margin=8))
        self.setLayout(column(scrolling(page)))
        self.setFocusProxy(self.form.inputs[0].widget)
        self.form.stored.connect(lambda field: window.canvas.fit() if field.wide else None)
        self._dating: frozenset[str] = frozenset()  # the selection whose date boxes the GM has asked for
        for index in _DATE_BUTTONS:
            self.form.inputs[index].finished.connect(partial(self._ask_for_dates, index))
        self._session.selection_changed.connect(self._reselect)
        self._session.changed.connect(self._refresh)
        window.panels["inspector"].visibilityChanged.connect(self._reselect)
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._window.canvas.setFocus()
        else:
            super().keyPressEvent(event)

    def _ask_for_dates(self, button: int) -> None:
        self._dating = self._session.selection
        self._refresh()
        self.form.inputs[button + 1].widget.setFocus()

    def _in_use(self, ids: frozenset[str], values: Values) -> Values:
        """Most hazards and lanes have no dates, so one button stands in for their boxes."""
        dated = any(values[index].hours is not None for index in _DATE_BOXES & values.keys())
        hidden = _DATE_BUTTONS if dated or ids == self._dating else _DATE_BOXES
        return {index: value for index, value in values.items() if index not in hidden}

    def _reselect(self) -> None:
        self.form.finish()
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        self._job.cancel()
        self._later.stop()
        if len(session.selection) <= MANY:
            self._show(summarise(session.shown, session.selection, as_players=session.as_players))
            return
        if session.selection is not self.form.ids:
            self._show(Summary(session.selection, {"": counted(len(session.selection), "object")}, {}, None))
        if self._window.panels["inspector"].in_view:
            self._later.start()

    def _summarise(self) -> None:
        work = partial(
            summarise, self._session.shown, self._session.selection, as_players=self._session.as_players
        )
        self._job.start(lambda _: work(), self._show)

    def _show(self, summary: Summary) -> None:
        ids, counts, values, only = summary
        self.form.present(ids, self._in_use(ids, values), counts if len(counts) > 1 else {})
        self.heading.setText(NOUNS[type(only)][0].capitalize() if only else ", ".join(counts.values()))
        self.heading.setVisible(bool(counts))
        self._help.setVisible(not counts)
        if (facts := only.facts if isinstance(only, Star) else ()) != self._facts:
            self._facts = facts  # type: ignore[assignment]
            self._decode(only if facts else None)

    def _decode(self, star: Star | None) -> None:
        while self._decoded.rowCount():
            self._decoded.removeRow(0)
        if star:
            from starnav.formats.uwp import described

            for heading, text in described(star):
                value = label(text, wrap=True)
                value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                self._decoded.addRow(label(heading, "muted"), value)
