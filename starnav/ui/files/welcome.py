"""The bar that greets a first run, and offers the other samples."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from starnav.ui.core import theme
from starnav.ui.files import opening
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import boxed, button, icon_button, label, row, tip


class Welcome(QFrame):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.setStyleSheet(f"Welcome {{ background: {theme.SELECTED} }}")

        def offer(text: str, command: str, hint: str = "") -> QWidget:
            widget = button(text, window.commands[command].trigger)
            widget.setToolTip(tip(hint.capitalize()))
            return widget

        samples = [offer(each.name, f"sample_{each.file}", each.about) for each in opening.SAMPLES[1:]]
        self._samples = boxed(row(label(" More samples:"), *samples))
        own = boxed(
            row(
                label("Your own map:"),
                offer("Draw", "new_hex", "an empty hex map"),
                offer("Generate…", "new_sector"),
                offer("Import…", "import"),
                icon_button("close", "Close", self.close),
            )
        )
        self.setLayout(row(self._samples, None, own, margin=4))
        self._full_width = self.sizeHint().width()
        # It must not set the least width of the map below it.
        self.setMinimumWidth(1)
        window.above_map.addWidget(self)
        window.session.opened.connect(self.close)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._samples.setVisible(self.width() >= self._full_width)  # the File menu has them too
