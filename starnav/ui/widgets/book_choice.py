"""Choosing the rulebook of a campaign that is about to be made."""

from collections.abc import Mapping
from typing import Any

from starnav.errors import StarnavError
from starnav.model import Settings
from starnav.rules import BUILT_IN, book_of, built_in, open_book
from starnav.ui.widgets import basic
from starnav.ui.widgets.inputs import Choice

_FROM_A_FILE = "?"


class BookChoice(Choice):
    """Its value is a built-in book's name, the text of a GM's own, or one of the keys of `first`."""

    def __init__(self, open_now: Settings, first: Mapping[str, str] | None = None) -> None:
        choices = {**(first or {}), **{name: built_in(name).title for name in BUILT_IN}}
        if open_now.own_rules:
            own = book_of(open_now)
            choices[own.text] = own.title
        super().__init__({})
        self.widget.offer(choices | {_FROM_A_FILE: "From a file…"}, None)
        self._shown: Any = None
        self._refusal: StarnavError | None = None

    def show(self, value: Any) -> None:
        self._shown = value
        self.widget.choose(value)

    def value(self) -> Any:
        if self._refusal:
            raise self._refusal
        return super().value()

    def _picked(self) -> None:
        self._refusal = None
        if self.widget.currentData() == _FROM_A_FILE:
            self._take_file()
        else:
            self._shown = self.widget.currentData()
        super()._picked()

    def _take_file(self) -> None:
        paths = basic.ask_open(self.widget, "Choose a rulebook", "Rulebooks (*.toml);;All files (*)")
        if not paths:
            self.show(self._shown)
            return
        try:
            book = open_book(paths[0])
        except StarnavError as error:
            self._refusal = error
            return
        if self.widget.findData(book.text) < 0:
            self.widget.insertItem(self.widget.count() - 1, book.title, book.text)
        self.show(book.text)
