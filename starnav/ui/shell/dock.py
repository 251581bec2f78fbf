from collections.abc import Callable

from PySide6.QtWidgets import QDockWidget, QWidget


class Panel(QDockWidget):
    """A dock whose content is built when it first comes into view, to keep start-up quick."""

    def __init__(self, key: str, title: str, build: Callable[[], QWidget], parent: QWidget) -> None:
        super().__init__(title, parent)
        self.setObjectName(key)
        self._build = build
        self._content: QWidget | None = None
        self.in_view = False  # unlike isVisible(), false behind another tab
        self.visibilityChanged.connect(self._seen)

    @property
    def content(self) -> QWidget:
        if self._content is None:
            self._content = self._build()
            self.setWidget(self._content)
        return self._content

    def _seen(self, visible: bool) -> None:
        self.in_view = visible
        if visible:
            self.content.show()
