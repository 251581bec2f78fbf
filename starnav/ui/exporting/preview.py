"""What an export will look like."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFontDatabase, QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QStackedWidget

from starnav.export import outputs
from starnav.export.drawing import Drawing, image
from starnav.export.gate import Copy
from starnav.model.words import counted
from starnav.progress import Progress
from starnav.ui.widgets.basic import boxed, column, label, row, scrolling

_TEXT_BYTES = 12_000  # more would stall the window as it is laid out
_LISTED_STARS = 5000
_NOT_AS_SHOWN = {
    "html": "the web page fits itself to the screen",
    "md": "the Markdown has the same text and maps",
}


class Proof(NamedTuple):
    copy: Copy
    about: str
    drawing: Drawing | None = None
    text: str = ""
    warning: str = ""


def proof(copy: Copy, progress: Progress) -> Proof:
    """Slow, so for a job."""
    request, campaign = copy.request, copy.campaign
    if request.format == "web":
        about = "One file, in which players pan, search, read each star’s page and see the ways there"
        return Proof(copy, about, outputs.drawing(copy, progress), warning=outputs.format_warning(copy))
    if "style" in request.kind.uses:
        drawing = outputs.drawing(copy, progress)
        if difference := _NOT_AS_SHOWN.get(request.format):
            about = f"Shown as it prints from here; {difference}"
            return Proof(copy, about, drawing, warning=outputs.font_warning(copy, drawing))
        paged = "paper" in request.kind.uses
        about = (
            counted(len(drawing.pages), "page") if paged else f"{drawing.width:,} × {drawing.height:,} pixels"
        )
        return Proof(copy, about, drawing, warning=outputs.font_warning(copy, drawing))
    counts = [counted(len(getattr(campaign, f"{kind}s")), kind) for kind in ("star", "lane", "hazard")]
    about = ", ".join(counts) if request.subject == "map" else ""
    warning = outputs.format_warning(copy)
    if about and (request.format == "starnav" or len(campaign.stars) > _LISTED_STARS):
        return Proof(copy, about, text=f"{campaign.settings.name}\n\n" + "\n".join(counts), warning=warning)
    data = next(iter(outputs.files(copy, Path(outputs.file_name(copy)), progress).values()))
    assert isinstance(data, bytes)
    text = data[:_TEXT_BYTES].decode("utf-8-sig", "ignore")
    if len(data) > _TEXT_BYTES:
        text += "\n…"
    return Proof(copy, about, text=text, warning=warning)


def page_image(shown: Proof, page: int, room: QSize, ratio: float) -> QImage | None:
    """A document fills the width, so that it can be read. A map is shown whole."""
    if not (drawing := shown.drawing):
        return None
    zoom = room.width() / drawing.width
    if shown.copy.request.subject == "map":
        zoom = min(zoom, room.height() / drawing.height)
    picture = image(drawing, zoom * ratio, min(page, len(drawing.pages) - 1))
    picture.setDevicePixelRatio(ratio)
    return picture


class Preview(QStackedWidget):
    """A page, some text, or why there is neither."""

    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.page = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.problem = label(role="warning", wrap=True)
        self.problem.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.offers = row()
        self._trouble = boxed(column(None, self.problem, row(None, self.offers, None), None, margin=60))
        self._scroller = scrolling(self.page)
        for widget in (self._scroller, self.text, self._trouble):
            self.addWidget(widget)

    @property
    def room(self) -> QSize:
        return (self.size() - QSize(20, 4)).expandedTo(QSize(100, 100))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def show_proof(self, text: str, picture: QImage | None) -> None:
        self.page.setPixmap(QPixmap.fromImage(picture or QImage()))
        self.text.setPlainText(text)
        self.setCurrentWidget(self._scroller if picture else self.text)

    def show_problem(self, text: str) -> None:
        self.show_proof("", None)
        self.problem.setText(text)
        self.setCurrentWidget(self._trouble)
