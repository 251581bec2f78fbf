"""Choosing what the map is coloured by."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit

from starnav.errors import StarnavError
from starnav.model import Campaign, Change
from starnav.model.finding.groups import check_colouring, groups_by, headings_to_colour_by
from starnav.ui.core import jobs, memory
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import tip

_NOTHING = "Nothing"
_TIP = "Pick a fact, or type what to look for, with a comma before each new colour: naval base, scout base"


def _prepared(campaign: Campaign, text: str) -> str:
    check_colouring(campaign, text)
    groups_by(campaign, text)
    return text


class ColourBox(QComboBox):
    """It lists the facts of the map on show, and takes any words that a search does."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._session, self._canvas = window.session, window.canvas
        self.job = jobs.Latest(self)
        self._chosen_as_players = ""  # any other words may name a secret
        self.line = QLineEdit()
        self.setLineEdit(self.line)
        self.setCompleter(None)  # type: ignore[arg-type]
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(24)
        self.setAccessibleName("Colour by")
        self.setToolTip(tip(_TIP))
        self.activated.connect(lambda index: self._choose(self.itemText(index) if index else ""))
        self.line.returnPressed.connect(lambda: self._choose(self.currentText()))
        self._canvas.look_changed.connect(self._show)
        self._session.changed.connect(self._campaign_changed)
        self._show()

    def showPopup(self) -> None:
        shown = self._session.shown
        self.job.start(lambda _: headings_to_colour_by(shown), self._offer)

    def _offer(self, headings: list[str]) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.addItems([_NOTHING, *headings])
            self.setCurrentIndex(
                max(self.findText(self._canvas.layers.colour_by, Qt.MatchFlag.MatchFixedString), 0)
            )
        self._show()
        super().showPopup()

    def _choose(self, text: str) -> None:
        shown, text = self._session.shown, text.strip()
        self.job.start(lambda _: _prepared(shown, "" if text == _NOTHING else text), self._use, self._refuse)

    def _use(self, text: str) -> None:
        self._chosen_as_players = text if self._session.as_players else ""
        self._canvas.layers = replace(self._canvas.layers, colour_by=text)
        memory.note(self._session.document.path, "colour_by", text)

    def _refuse(self, error: StarnavError) -> None:
        self._session.notify(str(error), error=True)
        self._show()

    def _campaign_changed(self, change: Change | None) -> None:
        if change is None:  # the list and the words may hold what the players must not see
            self.job.cancel()
            self.hidePopup()
            self.clear()
            self._show()

    def _show(self) -> None:
        text = self._canvas.layers.colour_by
        is_withheld = self._session.as_players and text != self._chosen_as_players
        self.setEditText("" if is_withheld else text)
        self.line.setPlaceholderText("As in the legend" if text else _NOTHING)
        self.line.setCursorPosition(0)
