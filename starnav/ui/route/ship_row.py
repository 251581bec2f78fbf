"""The ship's row in the Route panel."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from starnav.model.words import duration
from starnav.rules import DRIVES
from starnav.ui.route.navigator import Navigator
from starnav.ui.widgets.basic import row, tip
from starnav.ui.widgets.numbers import Amount


class ShipRow(QWidget):
    """Each change is an edit of the active ship."""

    def __init__(self, navigator: Navigator) -> None:
        super().__init__()
        self._navigator, edit = navigator, navigator.edit_ship
        self.drive = QComboBox()
        self.drive.setAccessibleName("Drive")
        for drive in reversed(DRIVES):
            self.drive.addItem(f"Type {drive.type}", drive.type)
        self.drive.activated.connect(lambda: edit("Change the drive", drive=self.drive.currentData()))
        self.save = Amount(
            "The pilot's target save",
            lambda n: edit("Change the save", save=int(n or 1)),
            30,
            "Save {}",
            least=1,
            decimals=0,
        )
        self.pilot = QCheckBox("Trained")
        self.pilot.setToolTip("The pilot has a piloting class, ability or skill")
        self.pilot.clicked.connect(lambda on: edit("Change the pilot", pilot=on))
        self.range = Amount(
            "Range: the longest jump",
            lambda pc: edit("Set the range", range=pc),
            1e12,
            "Range {} pc",
            "Any range",
        )
        layout = row(self.drive, self.save, self.pilot, self.range)
        layout.setSpacing(4)
        self.setLayout(layout)

    def refresh(self) -> None:
        ship, session = self._navigator.ship, self._navigator.session
        self.drive.setCurrentIndex(self.drive.findData(ship.drive))
        self.drive.setToolTip(
            tip(f"{ship.name or 'The ship'}: {duration(DRIVES[ship.drive].hours)} a parsec")
        )
        self.save.settle(ship.save)
        self.pilot.setChecked(ship.pilot)
        self.range.settle(ship.range)
        # With every ship hidden, the players are shown the default one, which is not the GM's to edit.
        self.setEnabled(bool(session.shown.ships) or not session.campaign.ships)
