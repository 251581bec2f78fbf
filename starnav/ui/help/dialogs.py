"""The manual, the list of shortcuts, and the credits."""

import re
from collections.abc import Iterator

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QKeySequence,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QListWidget, QTextBrowser, QTreeWidget, QTreeWidgetItem

from starnav import __version__
from starnav.paths import DOCS
from starnav.ui.core import theme
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import Dialog, column, label, row

_PICTURE_WIDTH = 700


def pages() -> dict[str, str]:
    """File names by title, in the order of the manual's own index."""
    return dict(re.findall(r"\[([^]]+)]\(([\w-]+\.md)\)", (DOCS / "README.md").read_text(encoding="utf-8")))


def anchor_of(heading: str) -> str:
    """What follows the # in a link to a heading, as GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Screenshots are scaled to fit, which Qt's Markdown has no way to ask for."""
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        image, ratio = QImage(str(DOCS / QUrl(name).path())), self.devicePixelRatio()
        width = round(min(image.width(), _PICTURE_WIDTH) * ratio)
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image

    def open_page(self, name: str) -> None:
        self.setMarkdown((DOCS / name).read_text(encoding="utf-8"))
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setCellPadding(4)
                style.setBorderBrush(QColor(theme.BORDER))
                style.setBottomMargin(8)
                table.setFormat(style)
        for block in self._headings():
            spacing = block.blockFormat()
            spacing.setTopMargin(16)
            spacing.setBottomMargin(6)
            QTextCursor(block).setBlockFormat(spacing)

    def scroll_to(self, anchor: str) -> None:
        """Qt's Markdown gives headings no anchors of their own."""
        for block in self._headings():
            if anchor_of(block.text()) == anchor:
                layout = self.document().documentLayout()
                self.document().pageCount()  # finishes the layout, so that the scroll bar has its full range
                self.verticalScrollBar().setValue(round(layout.blockBoundingRect(block).top()))
                return

    def _headings(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            if block.blockFormat().headingLevel():
                yield block
            block = block.next()


class Manual(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "starnav manual", 1000, 660)
        self._files = list(pages().values())
        self.contents = QListWidget()
        self.contents.addItems(list(pages()))
        self.contents.setFixedWidth(210)
        self.page = _Page(openLinks=False)
        self.page.document().setDocumentMargin(16)
        self.page.anchorClicked.connect(self._follow)
        self.contents.currentRowChanged.connect(lambda line: self.page.open_page(self._files[line]))
        self.contents.setCurrentRow(0)
        self.setLayout(row(self.contents, self.page, margin=8))

    def _follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
            return
        if link.path() in self._files:
            self.contents.setCurrentRow(self._files.index(link.path()))
        self.page.scroll_to(link.fragment())


class Shortcuts(Dialog):
    """Read from the window's own commands, so it cannot go out of date."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Keyboard shortcuts", 520, 640)
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        for name, menu in window.menus.items():
            lines = [
                (
                    action.iconText(),
                    QKeySequence.listToString(action.shortcuts(), QKeySequence.SequenceFormat.NativeText),
                )
                for action in menu.actions()
                if action.shortcuts() and action.isVisible()
            ]
            if lines:
                group = QTreeWidgetItem(self.tree, [name.replace("/", " › ")])
                group.setForeground(0, QColor(theme.ACCENT))
                group.addChildren([QTreeWidgetItem(list(line)) for line in lines])
        self.tree.expandAll()
        self.tree.resizeColumnToContents(0)
        note = "The status bar shows the current tool’s keys. The manual’s “Reading the map” has the rest."
        self.setLayout(column(self.tree, label(note, "muted", wrap=True), margin=8))


class About(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "About starnav", 760, 560)
        self.page = _Page(openExternalLinks=True)
        self.page.open_page("notices.md")
        heading = label(f"starnav {__version__}, under the MIT licence", "heading")
        self.setLayout(column(heading, self.page, margin=12))
