"""The bar that greets a first run, and offers the other samples."""

from PySide6.QtWidgets import QFrame, QWidget

from starnav.ui.core import theme
from starnav.ui.files import opening
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import button, icon_button, label, row, tip


class Welcome(QFrame):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.setStyleSheet(f"Welcome {{ background: {theme.SELECTED} }}")

        def offer(text: str, command: str, hint: str = "") -> QWidget:
            widget = button(text, window.commands[command].trigger)
            widget.setToolTip(tip(hint.capitalize()))
            return widget

        self.setLayout(
            row(
                label(" More samples:"),
                *(
                    offer(sample.name, f"sample_{sample.file}", sample.about)
                    for sample in opening.SAMPLES[1:]
                ),
                None,
                label("Your own map:"),
                offer("Draw", "new_hex", "an empty hex map"),
                offer("Generate…", "new_sector"),
                offer("Import…", "import"),
                icon_button("close", "Close", self.close),
                margin=4,
            )
        )
        # It must not set the least width of the map below it.
        self.setMinimumWidth(1)
        window.above_map.addWidget(self)
        window.session.opened.connect(self.close)
