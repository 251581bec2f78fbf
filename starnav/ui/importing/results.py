"""What an import gives to look at: its picture and its report."""

import re

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from starnav.formats import Report
from starnav.render import DARK
from starnav.ui.widgets.basic import Dialog, button, column, label, row

_MOST_RUNS = 20  # of line numbers to a remark


def without_flags(text: str) -> str:
    """The command line's option is no help in the window."""
    return re.sub(r" \(--\w+\)", "", text)


def report_text(report: Report) -> str:
    return without_flags("\n".join(report.text(_MOST_RUNS)))


class MapPicture(QWidget):
    picture = QImage()

    def show_picture(self, picture: QImage) -> None:
        self.picture = picture
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), DARK.background)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            size = self.picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
            corner = (self.size() - size) / 2
            painter.drawImage(QRect(QPoint(corner.width(), corner.height()), size), self.picture)


class ReportDialog(Dialog):
    def __init__(self, parent: QWidget, done: str, report: Report, text: str) -> None:
        super().__init__(parent, "Import report", 620, 340)
        self.text = QPlainTextEdit(text.partition("\n\n")[2], readOnly=True)  # the heading has the counts
        copy = button("Copy it all", lambda: QApplication.clipboard().setText("\n".join(report.text())))
        close = button("Close", self.close, primary=True)
        heading = label(done, "heading", wrap=True)
        self.setLayout(column(heading, self.text, row(copy, None, close), margin=12))
        close.setDefault(True)
        close.setFocus()
