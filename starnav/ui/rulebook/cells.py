"""Inputs that each edit one value of the book's text."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from starnav.rules.reading import common_parts, toml_data
from starnav.rules.rewriting import Data, Edit, Keys, put, rename, table_at, tables_in, value_at
from starnav.ui.rulebook.draft import Draft
from starnav.ui.widgets.basic import button, icon_button, literal
from starnav.ui.widgets.controls import Picker, TextBox, TextLine

Where = Keys | Callable[[], Keys]  # a row's place changes as its key is typed


def _keys(where: Where) -> Keys:
    return where() if callable(where) else where


def as_words(typed: str) -> str | None:
    return typed or None


def as_figure(typed: str) -> float | str | None:
    """A number, or else a formula."""
    for kind in (int, float):
        with suppress(ValueError, OverflowError):
            if math.isfinite(number := kind(typed.replace("−", "-"))):
                return number
    return typed.strip() or None


def as_list(typed: str) -> list[str] | None:
    return [word.strip() for word in typed.split(",") if word.strip()] or None


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


class Cells:
    """Makes the inputs of one page. `rebuild` makes the page afresh, and `go` opens another."""

    def __init__(
        self, draft: Draft, data: Data, rebuild: Callable[[], None], go: Callable[[Keys], None]
    ) -> None:
        self.data = data
        self.go = go
        self.by_place: dict[str, QWidget] = {}
        self._draft = draft
        self._rebuild = rebuild

    def _note(self, where: Where, widget: QWidget) -> Any:
        """Gives the value that it starts with."""
        self.by_place.setdefault(".".join(_keys(where)), widget)
        return value_at(self.data, _keys(where))

    def line(self, where: Where, read: Callable[[str], Any] = as_words, prompt: str = "") -> TextLine:
        line = TextLine(placeholderText=prompt)
        line.setText(_shown(self._note(where, line)))
        line.setCursorPosition(0)
        line.textEdited.connect(lambda typed: self._draft.edit(where, put(_keys(where), read(typed))))
        return line

    def figure(self, where: Where, prompt: str = "") -> TextLine:
        return self.line(where, as_figure, prompt)

    def box(self, keys: Keys) -> TextBox:
        box = TextBox(tabChangesFocus=True)
        box.setPlainText(_shown(self._note(keys, box)))
        box.setFixedHeight(4 * box.fontMetrics().lineSpacing() + 12)
        box.textChanged.connect(lambda: self._draft.edit(keys, put(keys, as_words(box.toPlainText()))))
        return box

    def key_line(self, keys: Keys, siblings: set[str]) -> tuple[TextLine, Where]:
        """The line that holds a row's key, and that row's place. `siblings` is shared by the table's rows."""
        line = TextLine(keys[-1].strip())
        self._note(keys, line)
        self._note(keys[:-1], line)
        key = keys[-1]

        def where() -> Keys:
            return (*keys[:-1], key)

        def typed(text: str) -> None:
            nonlocal key
            siblings.discard(key)
            while text in siblings:  # two rows must not become one
                text += " "
            siblings.add(text)
            if text != key:
                self._draft.edit(where, rename(where(), text))
                key = text

        line.textEdited.connect(typed)
        return line, where

    def tick(self, keys: Keys, caption: str, *, usual: bool = False) -> QCheckBox:
        box = QCheckBox(literal(caption))
        value = self._note(keys, box)
        box.setChecked(usual if value is None else bool(value))
        box.clicked.connect(lambda on: self._draft.edit(object(), put(keys, None if on == usual else on)))
        return box

    def picker(self, where: Where, choices: Mapping[Any, str], usual: str | None = None) -> Picker:
        picker = Picker("", {})
        value = self._note(where, picker)
        picker.offer(choices, usual if value is None else value)
        picker.setMinimumContentsLength(14)
        picker.activated.connect(lambda: self.change([put(_keys(where), picker.currentData())]))
        return picker

    def step_names(self) -> dict[Any, str]:
        steps = tables_in(common_parts(), ("steps",)) | tables_in(self.data, ("steps",))
        names = {key: name_of(key, step) for key, step in steps.items()}
        every = list(names.values())
        apart = {key: f"{name} ({key})" if every.count(name) > 1 else name for key, name in names.items()}
        return dict(sorted(apart.items(), key=lambda pair: pair[1].casefold()))

    def opener(self, step: Any) -> QWidget:
        opener = icon_button("pencil-outline", "Edit what it does", lambda: self.go(("steps", step)))
        opener.setEnabled(bool(table_at(self.data, ("steps", str(step)))))
        return opener

    def change(self, edits: list[Edit]) -> None:
        """One step that alters what the page holds."""
        self._draft.edit(object(), *edits)
        self._rebuild()

    def adder(self, caption: str, edits: Callable[[Data], list[Edit]]) -> QWidget:
        def add() -> None:
            self.change(edits(toml_data(self._draft.text())))

        adder = button(caption, add, "plus")
        adder.setAutoDefault(False)
        return adder

    def remover(self, where: Where) -> QWidget:
        return icon_button("delete-outline", "Remove it", lambda: self.change([put(_keys(where), None)]))


def name_of(key: str, part: Data) -> str:
    return str(
        part.get("title") or part.get("name") or part.get("label") or key.replace("_", " ").capitalize()
    )
