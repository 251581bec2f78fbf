"""The inspector's fields for an entry."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QApplication, QComboBox

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Entry, Hazard, Star, Territory, links
from starnav.model.editing import entries
from starnav.model.entries import CATEGORIES
from starnav.model.folding import folded
from starnav.ui.core import jobs
from starnav.ui.widgets import pictures
from starnav.ui.widgets.basic import boxed, button, icon_button, label, row
from starnav.ui.widgets.controls import MIXED, SEVERAL, Picker, TextLine
from starnav.ui.widgets.fields import Entered, Field, only_one
from starnav.ui.widgets.inputs import Input
from starnav.ui.widgets.linking import Target

# What is stored of a picture. A campaign may have hundreds, and each goes into its web page.
MAX_SIDE, MAX_STORED = 1600, 400_000


class Category(Input):
    """One of those in use, or any other that is typed."""

    widget: Picker

    def __init__(self) -> None:
        super().__init__()
        self.widget = Picker("", {})
        line = TextLine()
        self.widget.setLineEdit(line)
        self.widget.setCompleter(None)  # type: ignore[arg-type]
        self.widget.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._offered: list[str] = []
        line.textEdited.connect(self.touched)
        line.editingFinished.connect(self.finished)
        self.widget.activated.connect(self._picked)

    def know(self, shown: Campaign, source: str) -> None:
        if (offered := entries.categories(shown)) != self._offered:
            self._offered, text = offered, self.value()
            self.widget.offer({name: name for name in offered}, text)
            self.widget.setEditText(text)

    def show(self, value: Any) -> None:
        self.widget.choose(value)
        self.widget.setEditText("" if value is MIXED else value)
        if line := self.widget.lineEdit():
            line.setPlaceholderText(SEVERAL if value is MIXED else "Choose one, or type your own")

    def value(self) -> str:
        text = self.widget.currentText().strip()
        return folded(text) if folded(text) in CATEGORIES else text


class Picture(Input):
    """The file is read when the value is asked for, so that the form reports what is wrong with it."""

    def __init__(self) -> None:
        super().__init__()
        self._read: Callable[[], QImage] | None = None
        self.thumbnail = label(role="muted")
        self.choose = button("Choose…", self._choose)
        self.paste = icon_button("content-paste", "Paste a picture", self._paste)
        self.remove = icon_button("close", "Remove the picture", partial(self._take, None))
        self.widget = boxed(row(self.thumbnail, self.choose, self.paste, self.remove, None))

    def _choose(self) -> None:
        for path in pictures.ask_picture(self.widget, "Picture"):
            self._take(partial(pictures.read_image, path))

    def _paste(self) -> None:
        image = QImage(QApplication.clipboard().image())

        def read() -> QImage:
            if image.isNull():
                raise StarnavError("There is no picture to paste. Copy one in another program first.")
            return image

        self._take(read)

    def _take(self, read: Callable[[], QImage] | None) -> None:
        self._read = read
        self._picked()

    def show(self, value: Any) -> None:
        image = pictures.shown_within(value, 72, 48)
        self.thumbnail.setPixmap(QPixmap.fromImage(image))
        if value and image.isNull():
            self.thumbnail.setText("Unreadable")
        self.thumbnail.setVisible(bool(value))
        self.remove.setVisible(bool(value))

    def value(self) -> bytes:
        if not (read := self._read):
            return b""

        def work(_: object) -> bytes:
            return pictures.stored(read(), MAX_SIDE, MAX_STORED)[0]

        return jobs.wait(self.widget.window(), "Reading the picture…", work, cancellable=False)


def _parent_name(campaign: Campaign, found: Sequence[Entry]) -> str:
    parent = campaign.parents(found[0])[0]
    return links.target_for(campaign.tables(), parent, found[0].id)


def _put_parent(entry: Entry, entered: Entered) -> Change | Entry:
    if entered.value.strip() == entered.was:
        return entry
    if not (parent := links.resolve(entered.shown.tables(), entered.value, entry.id)):
        raise StarnavError(f"No star, region or entry is called “{entered.value.strip()}”.")
    return entries.moved(entered.campaign, [entry.id], parent.id)


ENTRY_FIELDS = [
    Field("category", "Category", Entry, Category),
    Field(
        "of",
        "Under",
        Entry,
        partial(Target, "A star, a region or an entry", (Star, Territory, Hazard, Entry)),
        _parent_name,
        _put_parent,
        only_one,
        tip="Type another name to move it there, with all that is under it",
    ),
    Field("picture", "Picture", Entry, Picture, when=only_one),
]
