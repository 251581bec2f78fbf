"""Reading a page as a user does."""

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QColor, QImage, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def picture(width, height, color="teal"):
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(QColor(color))
    buffer = QBuffer()
    image.save(buffer, "PNG")
    return bytes(buffer.data().data())


def click_words(view, words, after=""):
    """Click the first place where a page has these words, or the first past the words `after`."""
    QApplication.processEvents()
    exactly = QTextDocument.FindFlag.FindCaseSensitively
    start = view.document().find(after, 0, exactly).position() if after else 0
    cursor = view.document().find(words, start, exactly)
    assert not cursor.isNull(), view.toPlainText()
    cursor.setPosition(cursor.selectionStart() + 1)
    view.setTextCursor(cursor)
    view.ensureCursorVisible()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.cursorRect(cursor).center())
