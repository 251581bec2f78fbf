"""The dates at the top of the Voyage panel: a ship's departure, its deadline, and what has fallen due."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from starnav.model import Campaign, Change, Ship, timeline
from starnav.model.secrecy.ships import future_entries
from starnav.routing.report.deadlines import Standing, standing
from starnav.ui.core import jobs
from starnav.ui.voyage.control import VoyageControl
from starnav.ui.widgets.basic import button, column, label, put_text
from starnav.ui.widgets.dates import Dated, date
from starnav.ui.widgets.record_form import RecordForm
from starnav.voyage import status
from starnav.voyage.advance import leaving
from starnav.voyage.flight import Flight
from starnav.worker import remote

MOST_EVENTS = 4  # more would crowd out the story, whose cards list them all


def _leaves(campaign: Campaign, ships: Sequence[Ship]) -> Dated:
    voyage = campaign.voyage_of(ships[0])
    return Dated(campaign.settings, voyage.leaves if voyage else None)


def _put_leaves(ship: Ship, hour: float | None, campaign: Campaign) -> Change:
    return leaving(campaign, ship, hour)


def _true_ships(campaign: Campaign, ids: frozenset[str]) -> list[Ship]:
    return [campaign.ships[key] for key in ids if key in campaign.ships]


_LEAVES = date(
    "place", "Leaves", Ship, none="As soon as it is free", put=_put_leaves, show=_leaves, noun="departure"
)


class Schedule(QWidget):
    def __init__(self, control: VoyageControl) -> None:
        super().__init__()
        self._session, self._job = control.session, jobs.Latest(self)
        self._asked: tuple[Campaign, str, bool] | None = None
        self.own_date = label(role="muted", wrap=True)
        self.recall = button(
            "Take back what is still to come", partial(control.act, "Take back legs", Flight.recall)
        )
        self.departure = RecordForm(self._session, [_LEAVES], _true_ships)
        self.deadline, self.due = label(wrap=True), label(role="warning", wrap=True)
        self.deadline.hide()
        self.setLayout(column(self.own_date, self.recall, self.departure, self.deadline, self.due))

    def show_flight(self, flight: Flight) -> None:
        session, ship = self._session, flight.ship
        shown, for_gm = session.shown, not session.as_players
        put_text(self.own_date, status.own_date(shown, ship) if for_gm else "")
        self.recall.setVisible(for_gm and bool(future_entries(shown, ship)))
        dated = for_gm and not timeline.carries_crew(ship) and not flight.under_way
        self.departure.present_records([ship] if dated else [])
        self.departure.setVisible(dated)
        due = [shown.events[e.id] for e in status.just_due(session.campaign, ship) if e.id in shown.events]
        lines = [f"Fell due: {status.event_text(shown, event)}" for event in due[:MOST_EVENTS]]
        if len(due) > MOST_EVENTS:
            lines.append(f"And {len(due) - MOST_EVENTS:,} more")
        put_text(self.due, "\n".join(lines))
        self._ask_standing(ship, for_gm=for_gm)

    def _ask_standing(self, ship: Ship, *, for_gm: bool) -> None:
        campaign, asked = self._session.campaign, self._asked
        if not asked or asked[1:] != (ship.id, for_gm):
            self._show_standing(None)  # the GM's odds must not linger on the players' screen
        elif asked[0] is campaign:
            return
        self._asked = campaign, ship.id, for_gm
        work = remote(partial(standing, campaign, ship, gm=for_gm))
        self._job.start(work, self._show_standing, lambda error: self._show_standing(None))

    def _show_standing(self, found: Standing | None) -> None:
        put_text(self.deadline, found.text if found else "")
