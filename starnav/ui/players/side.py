"""What stands beside the players' map: a page if one is open, and otherwise the options."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from starnav.model import Campaign
from starnav.routing.report.ballot import Ballot
from starnav.ui.players.cards import OptionCards
from starnav.ui.widgets.basic import boxed, column, icon_button, row, scrolling
from starnav.ui.widgets.page_view import PageView


class Side(QStackedWidget):
    turned = Signal()  # a page has been opened, or closed

    def __init__(self) -> None:
        super().__init__()
        self.options, self.page = OptionCards(), PageView()
        self._known = Campaign()
        self._has_options = False
        back = icon_button("arrow-left", "Back", self.page.backward)
        self.close_button = icon_button("close", "Close the page", lambda: self.read(""))
        self.addWidget(scrolling(self.options))
        self.addWidget(boxed(column(row(back, None, self.close_button), self.page)))
        self.page.turned.connect(lambda: back.setEnabled(self.page.can_go_back))
        self.page.followed.connect(lambda: self.turned.emit())

    @property
    def page_id(self) -> str:
        """Empty while no page is open."""
        return self.page.feature_id

    @property
    def is_empty(self) -> bool:
        return not (self.page_id or self._has_options)

    def read(self, feature_id: str) -> None:
        """Open a page. With the id of nothing, close it."""
        self.page.show_page(self._known, feature_id if self._known.get(feature_id) else "")
        self.setCurrentIndex(1 if self.page_id else 0)
        self.turned.emit()

    def show_campaign(self, known: Campaign) -> None:
        self._known = known
        self.read(self.page_id)

    def show_ballot(self, ballot: Ballot | None) -> None:
        self._has_options = bool(ballot and ballot.letters)
        self.options.show_ballot(ballot)

    def magnify(self, factor: float) -> None:
        self.page.set_text_size(round(14 * factor))
        for card in self.options.cards:
            card.magnify(factor)
