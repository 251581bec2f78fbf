"""Filling in a form with the keyboard."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def type_in(widget, text):
    widget.selectAll()
    QTest.keyClick(widget, Qt.Key.Key_Delete)
    QTest.keyClicks(widget, text)


def pick(picker, text):
    distance = picker.findText(text) - picker.currentIndex()
    for _ in range(abs(distance)):
        QTest.keyClick(picker, Qt.Key.Key_Down if distance > 0 else Qt.Key.Key_Up)
    assert picker.currentText() == text


def titled(form, title):
    return next(source.widget for source in form.inputs if source.widget.accessibleName() == title)
