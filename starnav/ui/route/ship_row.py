"""The ship's row in the Route panel."""

from starnav.model.words import duration
from starnav.rules import DRIVES
from starnav.ui.core.session import Session
from starnav.ui.widgets.basic import tip
from starnav.ui.widgets.ship_stats import STATS, ShipForm


class ShipRow(ShipForm):
    """Each change is an edit of the active ship."""

    def __init__(self, session: Session) -> None:
        fields = [STATS[name] for name in ("drive", "save", "pilot", "range")]
        super().__init__(session, fields, one_row=True)

    def _follow(self) -> None:
        super()._follow()
        ship = self._session.shown.ship
        speed = f"{duration(DRIVES[ship.drive].hours)} a parsec"
        self.widget("drive").setToolTip(tip(f"{ship.name or 'The ship'}: {speed}"))
