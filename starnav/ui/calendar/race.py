"""Two ships and a star: who gets there first, and where one could catch the other."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from starnav.model import Campaign, Change, Plan, Ship
from starnav.model.base import Value
from starnav.model.places import title
from starnav.model.timeline import carries_crew
from starnav.progress import Progress
from starnav.ui.core import jobs
from starnav.ui.core.session import Session
from starnav.ui.widgets.basic import column, label
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Field
from starnav.ui.widgets.inputs import Among, Line


class Question(Value, frozen=True, kw_only=True):
    """What is left empty takes its likeliest value."""

    ship: str = ""
    rival: str = ""
    star: str = ""


def _racers(campaign: Campaign, question: Question) -> list[Ship]:
    """The crew against the first ship that is not theirs, until the GM chooses."""
    ships = sorted(campaign.ships.values(), key=lambda ship: (not carries_crew(ship), ship.name, ship.id))
    if len(ships) < 2:
        return []
    ours = campaign.ships.get(question.ship, ships[0])
    others = sorted((ship for ship in ships if ship is not ours), key=carries_crew)
    return [ours, next((ship for ship in others if ship.id == question.rival), others[0])]


def _choices(side: int, campaign: Campaign, questions: Sequence[Question]) -> tuple[dict[str, str], str]:
    racers = _racers(campaign, questions[0])
    names = {key: title(campaign, ship) for key, ship in campaign.ships.items() if ship not in racers[:side]}
    return names, racers[side].id if racers else ""


FIELDS = [
    Field("ship", "Ship", Question, Among, partial(_choices, 0)),
    Field("rival", "Against", Question, Among, partial(_choices, 1)),
    Field("star", "To", Question, partial(Line, "Where the rival is bound")),
]


def _answer(campaign: Campaign, question: Question, plan: Plan | None, progress: Progress) -> list[str]:
    """A headline, and then the detail."""
    from starnav.routing.report import races

    ship, rival = _racers(campaign, question)
    plans = [plan] if plan else []
    goal = question.star.strip() or races.destination(campaign, rival, plans=plans, progress=progress)
    met = races.interception(campaign, ship, rival, goal, plans=plans, progress=progress)
    meeting = met.text if met else races.no_interception(campaign, ship, rival)
    if not goal:
        return ["", f"{title(campaign, rival)} is not bound anywhere. Name a star to race to.", meeting]
    race = races.race(campaign, ship, rival, goal, plans=plans, progress=progress)
    return [race.text, race.ship.text, race.rival.text, meeting]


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
        work = partial(_answer, session.campaign, self.form.draft(Question), session.plan)
        self.job.start(work, self._show, lambda error: self._show(["", str(error)]))

    def _show(self, lines: list[str]) -> None:
        self.headline.setText(lines[0])
        self.headline.setVisible(bool(lines[0]))
        self.detail.setText("\n\n".join(lines[1:]))
