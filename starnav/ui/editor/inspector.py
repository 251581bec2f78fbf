"""The form for whatever is selected, one feature or many."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import msgspec
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFormLayout, QWidget

from starnav.model import Campaign, Star
from starnav.model.editing.features import NOUNS, picked
from starnav.model.links import LINKABLE
from starnav.model.words import counted
from starnav.progress import paced
from starnav.rules import book_of
from starnav.ui.core import jobs
from starnav.ui.core.session import MANY
from starnav.ui.editor.fields import UNFOLDS, fields_for
from starnav.ui.editor.outline import Outline
from starnav.ui.shell import entries
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import boxed, column, icon_button, label, row, scrolling
from starnav.ui.widgets.fields import Field
from starnav.ui.widgets.form import Values, values_of
from starnav.ui.widgets.record_form import RecordForm

_NOTHING = (
    "Select something on the map to edit it here.\n\n"
    "To draw, take a tool from the bar on the left, or press its key: "
    "S for stars, L for lanes, H for hazards, T for territories, X for labels. V selects."
)


class Summary(NamedTuple):
    ids: frozenset[str]
    counts: dict[str, str]  # "Star": "3 stars"
    values: Values
    only: Any  # the feature, if there is just one
    unusual: frozenset[tuple[type, str]] = frozenset()  # the folded fields that some feature has set


@cache
def _default(kind: type[Any], name: str) -> object:
    return next(field.default for field in msgspec.structs.fields(kind) if field.name == name)


def _any_sets(features: Sequence[Any], kind: Any, name: str) -> bool:
    usual = _default(kind, name)
    return any(type(feature) is kind and getattr(feature, name) != usual for feature in paced(features))


def summarise(fields: Sequence[Field], shown: Campaign, ids: frozenset[str], *, as_players: bool) -> Summary:
    selected = picked(shown, ids)
    counts = {
        kind.__name__: counted(n, *NOUNS[kind]) for kind, n in Counter(map(type, paced(selected))).items()
    }
    values = values_of(fields, shown, selected, as_players=as_players)
    folded = [(f.kind, name) for f in fields for name in UNFOLDS.get(f.noun, ())]
    unusual = frozenset((kind, name) for kind, name in folded if _any_sets(selected, kind, name))
    return Summary(ids, counts, values, selected[0] if len(selected) == 1 else None, unusual)


class Inspector(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._session, self._job = window, window.session, jobs.Latest(self)
        # The map draws a large selection first, rather than share the interpreter with the summing up.
        self._later = QTimer(self, singleShot=True, interval=150)
        self._later.timeout.connect(self._summarise)
        self._make_form()
        self.heading, self._help = label(role="heading", wrap=True), label(_NOTHING, "muted", wrap=True)
        self._decoded, self._facts = QFormLayout(), ()
        self.outline = Outline(window)
        self.add_button = entries.add_button(window, lambda: self._only)
        self.read_button = icon_button(
            "text-box-outline", "Read its page", lambda: self._session.page_requested.emit(self._only)
        )
        self._only = ""  # the id of what is selected, if that is one thing
        top = row(self.heading, self.add_button, self.read_button)
        top.setStretch(0, 1)
        self._page = column(top, self._help, self.outline, self.form, self._decoded, None, margin=8)
        self.setLayout(column(scrolling(boxed(self._page))))
        self.setFocusProxy(self.form.inputs[0].widget)
        self._session.selection_changed.connect(self._reselect)
        self._session.changed.connect(self._refresh)
        window.panels["inspector"].visibilityChanged.connect(self._reselect)
        self._refresh()

    def _make_form(self) -> None:
        self._book = book_of(self._session.campaign.settings)
        self.form = RecordForm(self._session, fields_for(self._book), picked)
        self.form.stored.connect(lambda field: self._window.canvas.fit() if field.wide else None)
        self._unfolded: dict[int, frozenset[str]] = {}  # by button: the selection that it was pressed for
        self._folds: dict[int, list[int]] = {}  # each button, and the fields that it stands in for
        for button, field in enumerate(self.form.fields):
            if fold := UNFOLDS.get(field.noun):
                later = enumerate(self.form.fields[button + 1 :], button + 1)
                self._folds[button] = [i for i, f in later if f.kind is field.kind and f.name in fold]
                self.form.inputs[button].finished.connect(partial(self._unfold, button))

    def _replace_form(self) -> None:
        old = self.form
        self._make_form()
        self._page.replaceWidget(old, self.form)
        self.setFocusProxy(self.form.inputs[0].widget)
        old.hide()
        old.deleteLater()
        # A form empties itself when the view changes, so it must hear of that before it is filled again.
        self._session.changed.disconnect(self._refresh)
        self._session.changed.connect(self._refresh)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._window.canvas.setFocus()
        else:
            super().keyPressEvent(event)

    def _unfold(self, button: int) -> None:
        self._unfolded[button] = self._session.selection
        self._refresh()
        self.form.inputs[button + 1].widget.setFocus()

    def _in_use(self, summary: Summary) -> Values:
        """Most hazards and lanes have no dates or tolls, so one button stands in for a group of boxes."""
        hidden: set[int] = set()
        for button, folded in self._folds.items():
            fields = [self.form.fields[index] for index in folded]
            if any((field.kind, field.name) in summary.unusual for field in fields):
                self._unfolded[button] = summary.ids  # so that emptying a box does not take it away
            hidden.update([button] if self._unfolded.get(button) == summary.ids else folded)
        return {index: value for index, value in summary.values.items() if index not in hidden}

    def _reselect(self) -> None:
        self.form.finish()
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        self._job.cancel()
        self._later.stop()
        if book_of(session.campaign.settings) is not self._book:
            self._replace_form()
        if len(session.selection) <= MANY:
            self._show(
                summarise(self.form.fields, session.shown, session.selection, as_players=session.as_players)
            )
            return
        if session.selection is not self.form.ids:
            self._show(Summary(session.selection, {"": counted(len(session.selection), "object")}, {}, None))
        if self._window.panels["inspector"].in_view:
            self._later.start()

    def _summarise(self) -> None:
        work = partial(
            summarise,
            self.form.fields,
            self._session.shown,
            self._session.selection,
            as_players=self._session.as_players,
        )
        self._job.start(lambda _: work(), self._show)

    def _show(self, summary: Summary) -> None:
        ids, counts, _, only, _ = summary
        self.form.present(ids, self._in_use(summary), counts if len(counts) > 1 else {})
        self.heading.setText(NOUNS[type(only)][0].capitalize() if only else ", ".join(counts.values()))
        self.heading.setVisible(bool(counts))
        self._only = only.id if only else ""
        self.add_button.setVisible(entries.may_add_to(self._session, self._only))
        self.read_button.setVisible(isinstance(only, LINKABLE) and "page" in self._window.panels)
        self.outline.refresh()
        self._page.setStretchFactor(self.form, int(bool(summary.values)))
        self._help.setVisible(not counts)
        if (facts := only.facts if isinstance(only, Star) else ()) != self._facts:
            self._facts = facts  # type: ignore[assignment]
            self._decode(only if facts else None)

    def _decode(self, star: Star | None) -> None:
        while self._decoded.rowCount():
            self._decoded.removeRow(0)
        if star:
            from starnav.model.uwp import described

            for heading, text in described(star):
                value = label(text, wrap=True)
                value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                self._decoded.addRow(label(heading, "muted"), value)
