"""Two ships and a star: who gets there first, and where one could catch the other."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from starnav.model import Campaign, Change
from starnav.model.places import title
from starnav.ui.calendar.race_question import Question, answer, racers_of
from starnav.ui.core import jobs
from starnav.ui.core.session import Session
from starnav.ui.widgets.basic import column, label
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Field
from starnav.ui.widgets.inputs import Among, Line
from starnav.worker import remote


def _choices(side: int, campaign: Campaign, questions: Sequence[Question]) -> tuple[dict[str, str], str]:
    racers = racers_of(campaign, questions[0])
    names = {key: title(campaign, ship) for key, ship in campaign.ships.items() if ship not in racers[:side]}
    return names, racers[side].id if racers else ""


FIELDS = [
    Field("ship", "Ship", Question, Among, partial(_choices, 0)),
    Field("rival", "Against", Question, Among, partial(_choices, 1)),
    Field("star", "To", Question, partial(Line, "Where the rival is bound")),
]


class RacePage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.job = jobs.Latest(self)
        self.form = DraftForm(session, FIELDS, while_typing=False)
        self.headline = label(role="heading", wrap=True)
        self.detail = label(wrap=True)
        layout = column(self.form, self.headline, self.detail, None)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)
        self.form.present(Question())
        self.form.changed.connect(self._ask)
        session.changed.connect(self._changed)
        session.plan_changed.connect(self._ask)

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def _changed(self, change: Change | None) -> None:
        if change is None:
            self.form.present(Question(), afresh=True)  # it may name a secret, or another campaign's star
        else:
            self.form.present()
        self._ask()

    def _ask(self) -> None:
        session = self._session
        self.job.cancel()
        self._show([""])
        if session.as_players or len(session.campaign.ships) < 2 or not self.isVisible():
            return
        self._show(["", "Working out the odds…"])
        work = remote(partial(answer, session.campaign, self.form.draft(Question), session.plan))
        self.job.start(work, self._show, lambda error: self._show(["", str(error)]))

    def _show(self, lines: list[str]) -> None:
        self.headline.setText(lines[0])
        self.headline.setVisible(bool(lines[0]))
        self.detail.setText("\n\n".join(lines[1:]))
