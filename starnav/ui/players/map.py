"""The players' map, on which a click asks for a page."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from starnav.pages.page import PAGED
from starnav.ui.map.picking import features_at
from starnav.ui.map.view import MapView


class PlayersMap(MapView):
    picked = Signal(str)  # the id of a star or a region, or "" for empty space

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self.panning and event.button() == Qt.MouseButton.LeftButton:
            # Marks are drawn larger here, so they are picked as if the map were further off.
            under = features_at(
                self.scene, *self.view.to_map(event.position()), self.view.scale / self.magnify
            )
            self.picked.emit(next((feature.id for feature in under if isinstance(feature, PAGED)), ""))
        super().mouseReleaseEvent(event)
