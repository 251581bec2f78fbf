"""The Voyage panel: the ship's state, the story so far, and whatever the voyage waits for."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QToolButton, QWidget

from starnav.model import Campaign
from starnav.model.calendar import date_text
from starnav.model.events import events_between
from starnav.model.places import title
from starnav.model.secrecy.ships import is_astray
from starnav.model.timeline import unnoticed_hours
from starnav.model.tracks import span
from starnav.model.voyage import LogEntry
from starnav.model.words import counted, duration
from starnav.ui.voyage import encounters
from starnav.ui.voyage.control import VoyageControl
from starnav.ui.voyage.log_view import Card, LogView, Offers
from starnav.ui.voyage.prompts import Prompts
from starnav.ui.voyage.schedule import Schedule
from starnav.ui.widgets.basic import boxed, button, column, label, put_text, row
from starnav.ui.widgets.controls import Picker
from starnav.voyage import log, offers, purse, status
from starnav.voyage.flight import Flight

MOST_CARDS = 40  # laying out more would stall the window; the Log panel has them all
_CARDS_AT_ONCE = 20


def _unknown_to_crew(flight: Flight) -> str:
    campaign, ship, truths = flight.campaign, flight.ship, []
    if unnoticed_hours(campaign, ship.id):
        truths.append(f"It is really {date_text(campaign.settings, flight.true_hour)}.")
    if is_astray(campaign, ship):
        truths.append(f"The ship is {status.whereabouts(campaign, ship)}.")
    return " ".join([*truths, "The crew will find out at the next star."]) if truths else ""


def _told(shown: Campaign, entry: LogEntry) -> log.Told:
    """With the events that fell due while it lasted."""
    told, (began, ended) = log.told(shown, entry), span(entry)
    due = events_between(shown.events, began, min(ended, shown.settings.now))
    return told._replace(facts=[*told.facts, *(f"Fell due: {status.event_text(shown, e)}" for e in due)])


class VoyagePanel(QWidget):
    def __init__(self, control: VoyageControl) -> None:
        super().__init__()
        self._control, self._session = control, control.session
        self.ships = Picker("Ship", {})
        self.ships.activated.connect(self._choose_ship)
        self.date, self.state = label(role="heading"), label(role="muted", wrap=True)
        self.date.setMinimumWidth(1)
        self.stranded = label(role="danger", wrap=True)
        self.unnoticed = label(role="secret", wrap=True)
        self.tell = button("Tell them", lambda: control.act("Tell the crew the date", Flight.tell_crew))
        self._slip = boxed(row(self.unnoticed, self.tell))
        self._slip.layout().setStretchFactor(self.unnoticed, 1)  # type: ignore[union-attr]
        self.tools = {key: QToolButton() for key in ("repair", "hop", "refuel", "money", "log_event")}
        for key, tool in self.tools.items():
            tool.setDefaultAction(control.window.commands[key])
        self.story, self.prompts = LogView(), Prompts(control)
        self.story.followed.connect(self._session.page_requested)
        self.schedule = Schedule(control)
        top = row(self.date, None, *self.tools.values())
        layout = column(
            self.ships,
            top,
            self.state,
            self.stranded,
            self._slip,
            self.schedule,
            self.story,
            self.prompts,
            margin=8,
        )
        layout.setStretchFactor(self.story, 1)
        self.setLayout(layout)
        self._seen: tuple[list[str], int, bool] = [], 0, False  # the entries and throws on show, and if done
        self._cards: tuple[Campaign | None, list[Card]] = None, []  # and the map that they were made from
        self._told_to_players = False
        self._dock = control.window.panels["voyage"]
        self._later = QTimer(self, singleShot=True, interval=1)
        for signal in (self._later.timeout, self._session.sharing_changed, self._dock.visibilityChanged):
            signal.connect(self._refresh_in_view)
        for signal in (self._session.changed, self._session.plan_changed):
            signal.connect(self._follow)
        self._refresh()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.prompts.focus()

    def _choose_ship(self) -> None:
        settings = replace(self._session.campaign.settings, active_ship=self.ships.currentData())
        self._session.edit("Choose the ship", [settings])

    def _refresh_in_view(self) -> None:
        if self._dock.in_view:
            self._refresh()

    def _follow(self) -> None:
        if self._dock.in_view:
            self._refresh(story_can_wait=True)

    def _refresh(self, *, story_can_wait: bool = False) -> None:
        shown, flight = self._session.shown, self._control.flight()
        ship = shown.ship
        listed = sorted(shown.ships.values(), key=lambda each: (each.name, each.id))
        self.ships.offer({each.id: title(shown, each) for each in listed}, ship.id)
        self.ships.setVisible(len(shown.ships) > 1)
        self.date.setText(date_text(shown.settings, shown.settings.now, time=True))
        in_use = {"money": purse.balance(shown, ship) is not None}
        for key, tool in self.tools.items():
            tool.setVisible(tool.defaultAction().isVisible() and in_use.get(key, True))
        put_text(self.stranded, status.stranded_text(shown, ship))
        state = (
            ship.name if len(shown.ships) == 1 else "",
            *status.condition(shown, ship),
            f"Crew's time {duration(ship.crew_hours)}",
        )
        self.state.setText(" · ".join(part.replace(" ", "\xa0", 5) for part in state if part))
        self.unnoticed.setText("" if self._session.as_players else _unknown_to_crew(flight))
        self._slip.setVisible(bool(self.unnoticed.text()))
        self.schedule.show_flight(flight)
        flown = [shown.log[entry.id] for entry in flight.flown if entry.id in shown.log]
        with self._session.reporting():
            self.prompts.ask(flight, flown)
        # A long story is slow to lay out, so it has a turn of its own. Players never see an old one.
        as_players = self._session.as_players
        if story_can_wait and len(flown) > _CARDS_AT_ONCE and not (as_players and self._told_to_players):
            if as_players:
                self.story.blank()
            self._later.start()
        else:
            self._told_to_players = as_players
            self._tell_story(flight, flown)

    def _tell_story(self, flight: Flight, flown: list[LogEntry]) -> None:
        shown, voyage, recent = self._session.shown, flight.voyage, flown[-MOST_CARDS:]
        if self._cards[0] is not shown:  # a new plan changes the prompts, and never the story
            self._cards = shown, [self._card(flight, entry) for entry in recent]
        cards = self._cards[1].copy()
        dice = voyage.resolution if voyage and not self._session.as_players else None
        if voyage and voyage.leg and dice:
            so_far = LogEntry(id="", kind="leg", start=voyage.leg.start, goal=voyage.leg.end)
            told = log.told(shown, replace(so_far, throws=dice.throws, events=dice.events))
            cards.append(Card(told._replace(date="", result="Under way", tone="", time="", facts=[]), {}))
        lead = "" if cards else "What happens on the way will show here."
        if earlier := len(flown) - len(recent):
            lead = f"The Log has {counted(earlier, 'earlier entry', 'earlier entries')} of this voyage."
        self.story.show_cards(cards, lead)
        before, over = self._seen, not flight.under_way
        throws = len(dice.throws) if dice else 0
        throws += sum(not each.waits for entry in recent[-2:] for each in entry.encounters)
        self._seen = [entry.id for entry in recent], throws, over
        new = [number for number, entry in enumerate(recent) if entry.id not in before[0]]
        if new and over:
            self.story.read_from(new[0])  # the first leg that is news
        elif before != self._seen:
            self.story.read_from(None)

    def _card(self, flight: Flight, entry: LogEntry) -> Card:
        session = self._session
        asides = [*encounters.asides(session, entry), *encounters.crew_notes(session, entry)]
        return Card(_told(session.shown, entry), self._offers(flight, entry), asides)

    def _offers(self, flight: Flight, entry: LogEntry) -> Offers:
        session = self._session
        if session.as_players:
            return {}
        found: Offers = {}
        for feature in offers.secrets_met(session.campaign, entry):
            reveal = offers.revealing(session.campaign, feature)
            found[f"Reveal {title(session.campaign, feature)}"] = partial(session.apply, reveal)
        if lane := offers.charting(session.campaign, entry):
            found[f"Chart as a {flight.book.words.lane}"] = partial(session.apply, lane)
        if flight.can_rewind(entry):
            back = partial(Flight.rewind, entry=entry)
            found["Go back to the interruption"] = partial(
                self._control.act, "Go back to an interruption", back
            )
        return found
