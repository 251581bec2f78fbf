"""The whole book as text, with a search and a mark on the line at fault."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QColor, QFontDatabase, QTextCursor, QTextFormat
from PySide6.QtWidgets import QLineEdit, QTextEdit, QWidget

from starnav.rules import BookError
from starnav.rules.locating import offset_of
from starnav.ui.core import theme
from starnav.ui.rulebook.draft import Draft
from starnav.ui.widgets.basic import column, label, row
from starnav.ui.widgets.controls import TextBox


class FullText(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.box = TextBox()
        self.box.setAccessibleName("Full text")
        self.box.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.box.textChanged.connect(lambda: draft.type_text(self.box.toPlainText()))
        self.search = QLineEdit(placeholderText="Find (Enter for the next)", clearButtonEnabled=True)
        self.search.returnPressed.connect(self._find)
        hint = label("The manual's “Writing a rulebook” explains every key.", "muted")
        self.setLayout(column(row(self.search, hint), self.box, margin=6))

    def rebuild(self) -> None:
        if (text := self._draft.text()) == self.box.toPlainText():
            return
        position, scrolled = self.box.textCursor().position(), self.box.verticalScrollBar().value()
        with QSignalBlocker(self.box):
            self.box.setPlainText(text)
        self.box.setTextCursor(self._cursor(position))
        self.box.verticalScrollBar().setValue(scrolled)
        self.mark(self._draft.verdict.fault)

    def _cursor(self, position: int) -> QTextCursor:
        cursor = QTextCursor(self.box.document())
        cursor.setPosition(min(position, self.box.document().characterCount() - 1))
        return cursor

    def _cursor_at(self, fault: BookError) -> QTextCursor:
        text = self.box.toPlainText()
        before = text[: offset_of(fault, text)]
        return self._cursor(len(before.encode("utf-16-le", "surrogatepass")) // 2)  # as Qt counts letters

    def mark(self, fault: BookError | None) -> None:
        marks = []
        if fault:
            color = QColor(theme.DANGER)
            color.setAlpha(70)
            mark = QTextEdit.ExtraSelection()
            mark.cursor = self._cursor_at(fault)
            mark.format.setBackground(color)
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)  # noqa: FBT003
            marks.append(mark)
        self.box.setExtraSelections(marks)

    def focus_on(self, fault: BookError) -> None:
        self.box.setTextCursor(self._cursor_at(fault))
        self.box.centerCursor()
        self.box.setFocus()

    def _find(self) -> None:
        document, wanted = self.box.document(), self.search.text()
        for start in (self.box.textCursor().selectionEnd(), 0):
            if not (found := document.find(wanted, start)).isNull():
                self.box.setTextCursor(found)
                self.box.centerCursor()
                return
