"""Inputs that know the names on the map: notes with their `[[links]]`, and a line that holds one name."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from PySide6.QtCore import QEvent, QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QStandardItem, QStandardItemModel, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QAbstractItemView, QCompleter, QTextEdit, QWidget

from starnav.model import Campaign, Entry, Feature, Star, links
from starnav.model.entries import home_of
from starnav.model.lines import one_line
from starnav.model.link_search import suggestions
from starnav.model.places import address, title
from starnav.pages.page import kind_of
from starnav.ui.core import theme
from starnav.ui.widgets.controls import TextBox, TextLine
from starnav.ui.widgets.inputs import Box, Line

_OPEN_LINK = re.compile(r"\[\[([^\[\]|]{0,80})$")
_REST_OF_LINK = re.compile(r"[^\[\]|]*(?=\||\]\])")
_POPUP_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab, Qt.Key.Key_Escape)
_ID = Qt.ItemDataRole.UserRole


def _length(text: str) -> int:
    """As Qt counts it, where an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _described(campaign: Campaign, feature: Feature) -> str:
    home = campaign.get(home_of(campaign.entries, feature.id))
    where = address(campaign, feature) if isinstance(feature, Star) else ""
    if isinstance(feature, Entry) and isinstance(home, Feature):
        where = title(campaign, home)
    return one_line(" · ".join(filter(None, [feature.name[:60], kind_of(feature), where[:40]])))


class Names(QCompleter):
    """A list of the features whose names hold what has been typed."""

    chosen = Signal(object)  # a Feature

    def __init__(self, widget: QWidget, kinds: Sequence[type[Feature]] = links.LINKABLE) -> None:
        super().__init__(widget)
        self.campaign = Campaign()
        self.source = ""  # the id of the record that is being written in
        self._widget, self._kinds = widget, kinds
        self._rows = QStandardItemModel(self)
        self.setModel(self._rows)
        self.setWidget(widget)
        self.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.setMaxVisibleItems(12)
        self.activated[QModelIndex].connect(self._take)  # type: ignore[index]
        self._list: QAbstractItemView | None = None  # built when it is first wanted

    @property
    def is_open(self) -> bool:
        return bool(self._list and self._list.isVisible())

    def know(self, campaign: Campaign, source: str) -> None:
        if source != self.source:
            self.close()
        self.campaign, self.source = campaign, source

    def close(self) -> None:
        if self._list:
            self._list.hide()

    def offer(self, typed: str, under: QRect) -> None:
        self._rows.clear()
        for feature in suggestions(self.campaign, typed, self.source, self._kinds):
            item = QStandardItem(_described(self.campaign, feature))
            item.setData(feature.id, _ID)
            if links.is_hidden(self.campaign.tables(), feature):
                item.setForeground(QColor(theme.SECRET))
            self._rows.appendRow(item)
        if not self._rows.rowCount():
            self.close()
            return
        self._list = self.popup()
        assert self._list
        # First in line, so that the form does not take the list's opening for the end of the typing.
        self._widget.installEventFilter(self)
        under.setWidth(min(self._list.sizeHintForColumn(0) + 24, 480))
        self.complete(under)
        self._list.setCurrentIndex(self.completionModel().index(0, 0))

    def keeps(self, event: QKeyEvent) -> bool:
        """Whether a key is for the list. Qt gives it to the widget first, which must pass it over."""
        if wanted := self.is_open and event.type() == QEvent.Type.KeyPress and event.key() in _POPUP_KEYS:
            event.ignore()
        return wanted

    def _take(self, index: QModelIndex) -> None:
        if feature := self.campaign.get(index.data(_ID) or ""):
            self.chosen.emit(feature)

    def target(self, feature: Feature) -> str:
        return links.target_for(self.campaign.tables(), feature, self.source)


class NotesBox(TextBox):
    """It completes a link as it is typed, and colours each by where it leads."""

    def __init__(self) -> None:
        super().__init__()
        self.names = Names(self)
        self.names.chosen.connect(self._insert)
        self.textChanged.connect(self.mark_links)

    def _typed_target(self) -> str | None:
        cursor = self.textCursor()
        cursor.clearSelection()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        link = _OPEN_LINK.search(cursor.selectedText()[-82:])
        return link[1] if link else None

    def event(self, event: QEvent) -> bool:
        return not (isinstance(event, QKeyEvent) and self.names.keeps(event)) and super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        length, before = self.document().characterCount(), self._typed_target()
        super().keyPressEvent(event)
        if (typed := self._typed_target()) is None:
            self.names.close()
        elif self.document().characterCount() != length or (self.names.is_open and typed != before):
            self.names.offer(typed, self.cursorRect())

    def _insert(self, feature: Feature) -> None:
        if (typed := self._typed_target()) is None:
            return
        cursor = self.textCursor()
        at = cursor.position()
        cursor.clearSelection()
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        after = cursor.selectedText()
        rest = _REST_OF_LINK.match(after)  # the cursor may be in a link that is already closed
        has_words = bool(rest and after.startswith("|", rest.end()) and "]]" in after)
        end = _length(rest[0]) if rest and has_words else 0
        if rest and after.startswith("]]", rest.end()):
            end = _length(rest[0]) + 2
        cursor.setPosition(at - _length(typed))
        cursor.setPosition(at + end, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(self.names.target(feature) + ("" if has_words else "]]"))
        self.setTextCursor(cursor)

    def mark_links(self) -> None:
        text, tables = self.toPlainText(), self.names.campaign.tables()

        @cache
        def color_of(target: str) -> str:
            feature = links.resolve(tables, target, self.names.source)
            if not feature:
                return theme.DANGER
            return theme.SECRET if links.is_hidden(tables, feature) else theme.ACCENT

        marks, read, position = [], 0, 0
        for link in links.LINK.finditer(text):
            position, read = position + _length(text[read : link.start()]), link.start()
            span, look = QTextCursor(self.document()), QTextCharFormat()
            span.setPosition(position)
            span.setPosition(position + _length(link[0]), QTextCursor.MoveMode.KeepAnchor)
            look.setForeground(QColor(color_of(link["target"])))
            look.setFontUnderline(color_of(link["target"]) == theme.DANGER)
            mark: Any = QTextEdit.ExtraSelection()
            mark.cursor, mark.format = span, look
            marks.append(mark)
        self.setExtraSelections(marks)


class Notes(Box):
    widget: NotesBox
    make: Callable[[], TextBox] = NotesBox

    def know(self, shown: Campaign, source: str) -> None:
        self.widget.names.know(shown, source)
        self.widget.mark_links()

    def show(self, value: Any) -> None:
        super().show(value)
        self.widget.mark_links()


class NameLine(TextLine):
    def __init__(self, kinds: Sequence[type[Feature]] = links.LINKABLE) -> None:
        super().__init__()
        self.names = Names(self, kinds)
        self.textEdited.connect(self._offer)

    def _offer(self, text: str) -> None:
        if text.strip():
            self.names.offer(text, self.rect())
        else:
            self.names.close()

    def event(self, event: QEvent) -> bool:
        return not (isinstance(event, QKeyEvent) and self.names.keeps(event)) and super().event(event)


class Target(Line):
    """The name of one feature, as a link would have it."""

    widget: NameLine

    def __init__(self, prompt: str, kinds: Sequence[type[Feature]]) -> None:
        super().__init__(prompt, NameLine(kinds))
        self.widget.names.chosen.connect(self._take)

    def know(self, shown: Campaign, source: str) -> None:
        self.widget.names.know(shown, source)

    def _take(self, feature: Feature) -> None:
        self.widget.setText(self.widget.names.target(feature))
        self._picked()
