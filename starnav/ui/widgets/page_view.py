"""The page of a star, a region or an entry, to read."""

from typing import Any

from PySide6.QtCore import Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QImage, QMouseEvent, QResizeEvent, QTextDocument, QWheelEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from starnav.model import Campaign, Entry, Feature
from starnav.pages.markup import page_html
from starnav.pages.notes import is_web_link
from starnav.pages.page import page_of
from starnav.ui.core import theme
from starnav.ui.widgets.pictures import shown_within

_PAGE = "page:"  # and a feature's id, in hex, since an address would not keep every character
_PICTURE_LINES = 18  # the most height that a picture takes, in letter heights


def _style(size: int) -> str:
    def px(share: float) -> str:
        return f"{round(size * share)}px"

    # Qt sizes <h2> and the like by a scale of its own, whatever is asked, so headings are paragraphs here.
    return f"""
    a {{ color: {theme.ACCENT}; text-decoration: none }}
    p, ul, ol, pre {{ margin-top: {px(0.35)}; margin-bottom: {px(0.35)} }}
    pre {{ white-space: pre-wrap }}
    blockquote {{ margin-left: {px(1)}; margin-right: 0; font-style: italic }}
    p.h2 {{ font-size: {px(1.6)}; font-weight: bold; margin-top: 0 }}
    p.h3 {{ font-size: {px(1.15)}; font-weight: bold; margin-top: {px(1.1)}; margin-bottom: {px(0.2)} }}
    p.h4, p.h5, p.h6 {{ font-weight: bold; margin-top: {px(0.7)} }}
    p.aside {{ font-size: {px(0.9)}; color: {theme.MUTED}; text-transform: uppercase; margin-top: {px(1.5)} }}
    .kind, .within {{ font-size: {px(0.92)}; font-weight: normal; color: {theme.MUTED} }}
    .neighbours .kind {{ white-space: nowrap }}
    .tool {{ font-size: {px(0.92)}; font-weight: normal }}
    a.quiet {{ color: {theme.DISABLED} }}
    .entry .entry {{ margin-left: {px(1.2)} }}
    th, td {{ padding-right: {px(0.8)}; vertical-align: top }}
    th {{ color: {theme.MUTED}; font-weight: normal }}
    tr.secret th, tr.secret td {{ color: {theme.SECRET} }}
    span.secret {{ font-size: {px(0.92)}; font-weight: normal; font-style: italic; color: {theme.SECRET} }}
    .gm-notes, .withheld {{ color: {theme.SECRET} }}
    p.gm-mark {{ font-size: {px(0.8)}; font-weight: bold; text-transform: uppercase; margin-bottom: 0 }}
    .dead-link {{ color: {theme.DANGER}; text-decoration: underline }}
    """


def _with_plain_headings(html: str) -> str:
    """Users' text is escaped by now, so each of these is a tag."""
    html = html.replace('<h3 class="aside"', '<p class="aside"')
    for level in range(2, 7):
        html = html.replace(f"<h{level}", f'<p class="h{level}"').replace(f"</h{level}>", "</p>")
    return html


def address_of(feature: Feature) -> str:
    return _PAGE + feature.id.encode().hex()


def follow_link(url: QUrl) -> str:
    """Open a link to the web. For a link to a page, give the id of its feature."""
    if is_web_link(url.toString()):
        QDesktopServices.openUrl(url)
    return bytes.fromhex(url.path()).decode() if url.toString().startswith(_PAGE) else ""


class PageView(QTextBrowser):
    """It shows all of the campaign that it is given, so for players give it their view."""

    followed = Signal(str)  # the id of the feature that a link, Back or Forward has led to
    turned = Signal()  # another page is on show, by whatever means

    def __init__(self) -> None:
        super().__init__()
        self.feature_id = ""  # of the page on show
        self._campaign = Campaign()
        self._earlier: list[str] = []
        self._later: list[str] = []
        self._html = ""
        self._pictures: dict[str, QImage] = {}
        self._has_pictures = False
        self._refit = QTimer(self, singleShot=True, interval=60)
        self._refit.timeout.connect(self._render)
        self.setOpenLinks(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Page")
        self.anchorClicked.connect(self._follow)
        self.set_text_size(self.fontInfo().pixelSize() + 1)

    def set_text_size(self, pixels: int) -> None:
        """Headings, margins and pictures keep in proportion."""
        self.text_size = pixels
        font = self.font()
        font.setPixelSize(pixels)
        self.setFont(font)
        self.document().setDocumentMargin(pixels * 0.8)
        self.document().setIndentWidth(pixels * 1.5)
        self.document().setDefaultStyleSheet(_style(pixels))
        self._html = ""
        self._render()

    def show_page(self, campaign: Campaign, feature_id: str) -> None:
        """Call it again after an edit: the same page keeps its place. What is gone shows nothing."""
        self._campaign = campaign
        if feature_id == self.feature_id:
            self._render()
            return
        if self.feature_id:
            self._earlier.append(self.feature_id)
        self._later.clear()
        self._turn(feature_id)

    def blank(self) -> None:
        """Show nothing, and hold nothing, until the next `show_page`."""
        self._campaign, self._html = Campaign(), ""
        self._refit.stop()
        self._has_pictures = False
        self.clear()

    def _turn(self, feature_id: str) -> None:
        self.feature_id = feature_id
        self._render()
        self.verticalScrollBar().setValue(0)
        self.turned.emit()

    def _can_show(self, key: str) -> bool:
        return key != self.feature_id and self._campaign.get(key) is not None

    @property
    def can_go_back(self) -> bool:
        return any(map(self._can_show, reversed(self._earlier)))

    @property
    def can_go_forward(self) -> bool:
        return any(map(self._can_show, self._later))

    def backward(self) -> None:
        if self.can_go_back:
            self._step(self._earlier, self._later)

    def forward(self) -> None:
        if self.can_go_forward:
            self._step(self._later, self._earlier)

    def _step(self, ahead: list[str], behind: list[str]) -> None:
        while not self._can_show(key := ahead.pop()):
            pass  # it has been deleted, or hidden from this reader
        behind.append(self.feature_id)
        self._turn(key)
        self.followed.emit(key)

    def forget_history(self) -> None:
        self._earlier.clear()
        self._later.clear()
        self.turned.emit()

    def _follow(self, url: QUrl) -> None:
        if key := follow_link(url):
            self.show_page(self._campaign, key)
            self.followed.emit(key)

    def html_of(self, campaign: Campaign, key: str) -> str:
        """A subclass may add to it."""
        if not isinstance(feature := campaign.get(key), Feature):
            return ""
        page = page_of(campaign, feature)
        return page_html(campaign, page, address_of, self.image, anchors=True, narrow=True)

    def _render(self) -> None:
        self._pictures, self._has_pictures = {}, False
        html = self.html_of(self._campaign, self.feature_id)
        if html != self._html:
            self._html = html
            place = self.verticalScrollBar().value()
            self.document().clear()  # or it would keep every picture that it has ever shown
            self.setHtml(_with_plain_headings(html))
            if place:
                self.document().size()  # lays out the whole page, so that the bar has its range
                self.verticalScrollBar().setValue(place)

    def image(self, entry: Entry) -> dict[str, str]:
        # The scroll bar's room is left whether or not it shows, or the two could chase each other.
        width = self.width() - self.verticalScrollBar().sizeHint().width() - 4 * self.text_size
        ratio, self._has_pictures = self.devicePixelRatioF(), True
        box = round(max(width, 40) * ratio), round(_PICTURE_LINES * self.text_size * ratio)
        image = shown_within(entry.picture, *box)
        if image.isNull():
            return {}
        name = f"picture:{image.cacheKey()}"
        self._pictures[name] = image
        return {
            "src": name,
            "width": f"{image.width() / ratio:.0f}",
            "height": f"{image.height() / ratio:.0f}",
        }

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Never nothing, since Qt would then look on the disk."""
        if kind == QTextDocument.ResourceType.ImageResource.value:
            return self._pictures.get(QUrl(name).toString(), QImage())
        return ""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._has_pictures:
            self._refit.start()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier and (turn := event.angleDelta().y()):
            self.set_text_size(min(max(self.text_size + (1 if turn > 0 else -1), 9), 72))
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.BackButton:
            self.backward()
        elif event.button() == Qt.MouseButton.ForwardButton:
            self.forward()
        else:
            super().mousePressEvent(event)
