"""The foot of the Voyage panel: one small form for each thing that a voyage can wait for."""

from collections.abc import Callable, Iterable
from functools import partial
from textwrap import shorten

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QPushButton, QSlider, QWidget

from starnav.errors import StarnavError
from starnav.model.secrecy import screens
from starnav.model.voyage import How, LogEntry
from starnav.model.words import counted, distance, duration
from starnav.pages.notes import as_text
from starnav.routing.legs.refuelling import taking
from starnav.routing.trip.ship_trips import is_lost
from starnav.rules import Book
from starnav.rules.dice import Roller
from starnav.rules.resolver import Ask, Option
from starnav.rules.traits import capital, drive_name, money, traits
from starnav.ui.voyage.control import VoyageControl
from starnav.ui.voyage.diversion import Diversion
from starnav.ui.voyage.log_view import Offers
from starnav.ui.widgets.basic import boxed, button, column, icon_button, label, literal, put_text, row, tip
from starnav.ui.widgets.die_box import DieBox, Span
from starnav.voyage import fuel, log, offers, status
from starnav.voyage.encounters.results import TableThrow
from starnav.voyage.encounters.scopes import scope_text
from starnav.voyage.flight import Barred, Clear, Flight, Halt, Question, Stay

_MOST_SOURCES = 4
_MOST_PICKS = 200  # rows of a table; any other can still be typed
_MOST_OFFERS = _MOST_SOURCES + 5


def _needs(book: Book, ask: Ask) -> str:
    needs = f"Needs {ask.needed} or {'less' if ask.under else 'more'}"
    return f"{needs}, for a {book.words.target} of {ask.target}."


def _call_text(book: Book, call: fuel.Call) -> str:
    parts = [f"spends {duration(call.port_hours)} in port"] if call.port_hours else []
    if call.source:
        refuel = taking(call.source, call.amount)
        price = f" for {money(book, refuel.cost)}" if refuel.cost else ""
        parts.append(f"takes on {log.refuel_text(book, refuel)}{price}")
    return f"First the ship {' and '.join(parts)}."


def _offered(flight: Flight, entry: LogEntry) -> str:
    """Where the book leaves a diverted ship. Empty if that is all up to the GM."""
    if not (offer := flight.offer) or not entry.start or not entry.end:
        return ""
    start, end = (log.place_name(flight.campaign, place) for place in (entry.start, entry.end))
    if not offer.distance:
        return f"The rules leave the ship at {start}."
    away = distance(offer.distance, flight.campaign.settings)
    if offer.at_star:
        return f"The dice allow any star within {away} of {start}, such as {end}."
    return f"The dice leave the ship {away} from {start}, at {end}."


class Prompts(QWidget):
    def __init__(self, control: VoyageControl) -> None:
        super().__init__()
        self._control, self._session = control, control.session
        self.leg, self.heading = label(role="muted", wrap=True), label(role="heading", wrap=True)
        self.detail, self.problem = label(wrap=True), label(role="danger", wrap=True)

        self.die = DieBox(self._typed, partial(control.roll, "throw"))
        self.pick, self.results = QPushButton("Pick"), QMenu(self)
        self.pick.setMenu(self.results)
        self.pick.setToolTip(tip("Choose the result yourself"))
        self.roll_throw = button("Roll", partial(control.roll, "throw"), primary=True)
        self.roll_leg = button("Roll the leg", partial(control.roll, "leg"))
        self.roll_end = button("Roll to the end", partial(control.roll, "end"))
        self.stop = button("Stop", control.stop)
        for widget, text, command in (
            (self.roll_throw, "Roll this throw", "roll_throw"),
            (self.roll_leg, "Roll what is left of it", "roll_leg"),
            (self.roll_end, "Roll until something needs your word", "roll_end"),
            (self.stop, "End the voyage here", "stop_voyage"),
        ):
            keys = control.window.keys_for(command)
            widget.setToolTip(tip(f"{text} ({keys})" if keys else text))
        self._going_on = boxed(row(self.roll_leg, self.roll_end, self.stop))
        self.send = icon_button(
            "send", "Ask the players for it, with no target", self._session.throw_shared.emit
        )
        self._throwing = boxed(column(row(self.die, self.pick, self.send, self.roll_throw), self._going_on))

        self.spot = QSlider(Qt.Orientation.Horizontal)
        self.spot.setRange(1, 99)
        self.spot.setAccessibleName("Where it happened")
        self._percent = label(role="muted")
        self.spot.setTracking(False)
        self.spot.valueChanged.connect(self._move_spot)
        self.spot.sliderMoved.connect(lambda percent: self._percent.setText(f"{percent}% of the way"))
        self._spot = boxed(row(self.spot, self._percent))
        self.diversion = Diversion(control)

        # What they say and do depends on the question.
        self.buttons = [button("", partial(self._press, i), primary=i == 0) for i in range(_MOST_OFFERS)]
        self._actions: list[Callable[[], object]] = []
        self._forms = self._throwing, self._spot, self.diversion
        texts = self.leg, self.heading, self.detail
        choices = column(row(*self.buttons[:2]), *self.buttons[2:])
        self.setLayout(column(*texts, self._spot, self.diversion, self._throwing, self.problem, choices))
        self._wanted: list[QWidget] = []

    def focus(self) -> None:
        """Never on a button that sets out, since a stray key would fly the route again."""
        if self._throwing.isVisible():
            self.die.setFocus()
        elif self._control.window.commands["roll_end"].isEnabled():
            self.buttons[0].setFocus()

    def ask(self, flight: Flight, flown: list[LogEntry]) -> None:
        """`flown` is the voyage's log, as the screen may show it."""
        panel, focused = self.parentWidget() or self, self.window().focusWidget() or self.window()
        had_focus = focused is panel or self.isAncestorOf(focused)
        question, voyage = self._question(flight), flight.voyage
        self._wanted = []
        self.problem.hide()
        self.send.hide()
        where, word = "", flight.book.words.leg
        self.roll_leg.setText(literal(f"Roll the {word}"))
        self._going_on.setVisible(bool(flight.under_way))
        if isinstance(question, TableThrow):
            where = log.heading(flight.campaign, question.entry)
            self._table(flight, question)
        elif not question or not voyage:
            self._between_voyages(flight, flown)
        elif self._session.as_players:
            has_dice = isinstance(question, Ask) and bool(question.dice)
            self._in_public(throwing=has_dice or isinstance(question, Clear | Stay))
        else:
            leg = voyage.legs[voyage.at]
            ends = " → ".join(log.place_name(flight.campaign, place) for place in (leg.start, leg.end))
            where = f"{capital(word)} {voyage.at + 1} of {len(voyage.legs)}: {ends}"
            if isinstance(question, Ask):
                self._throw(flight, question)
            elif isinstance(question, Halt):
                self._halt(flight, question.entry)
            elif isinstance(question, Barred):
                self._barred(flight, question)
            elif isinstance(question, Stay):
                self._stay(flight, question)
            else:
                self._say(f"No dice on this {word}", f"It takes {duration(question.leg.planned_hours)}.")
                fly = partial(self._control.act, "Roll a leg", partial(Flight.roll, reach="throw"))
                self._offer({f"Fly the {word}": fly, "Stop": self._control.stop})
            if not isinstance(question, Barred) and (call := flight.call_due):
                where += f"\n{_call_text(flight.book, call)}"
        put_text(self.leg, where)
        for form in self._forms:
            form.setVisible(form in self._wanted)
        adjusting = focused.isVisible() and (focused is self.spot or self.diversion.isAncestorOf(focused))
        if had_focus and not adjusting:
            panel.setFocus()  # or it would slip to whichever button comes next
            self.focus()

    def _question(self, flight: Flight) -> Question | None:
        return flight.leg_question if self._session.as_players else flight.question

    def _say(self, heading: str, detail: str = "", *forms: QWidget) -> None:
        put_text(self.heading, heading)
        put_text(self.detail, detail)
        self._wanted += forms

    def _offer(self, actions: Offers) -> None:
        self.buttons[0].setProperty("primary", self._throwing not in self._wanted)
        self.buttons[0].style().polish(self.buttons[0])
        self._actions, texts = list(actions.values()), list(actions)
        for number, widget in enumerate(self.buttons):
            widget.setVisible(number < len(texts))
            widget.setText(literal(texts[number]) if number < len(texts) else "")

    def _press(self, number: int) -> None:
        self._actions[number]()

    def _between_voyages(self, flight: Flight, flown: list[LogEntry]) -> None:
        session, voyage = self._session, flight.voyage
        plan = session.plan
        if plan and (
            not plan.route.legs
            or is_lost(flight.campaign, flight.ship)
            or (session.as_players and not screens.may_show_plan(session.known, plan))
        ):
            plan = None
        heading, *details = log.summary(session.shown, flown) or ["No voyage under way"]
        actions: Offers = {}
        cut_short = voyage and flown and voyage.at < len(voyage.legs) and flown[-1].fate != "lost"
        if cut_short and not session.as_players and not (plan and plan.route.start == flight.ship.place):
            actions["Plan the rest of the way"] = self._control.replan
        elif plan:
            route = plan.route
            again = voyage and flown and voyage.legs == route.legs
            if not again:
                length = distance(route.distance, flight.campaign.settings)
                size = f"{counted(len(route.legs), flight.book.words.leg)}, {length}"
                details.append(f"Next: {route.stops[0]} → {route.stops[-1]}, {size}")
            dice = traits(flight.book).dice or bool(session.shown.encounters)
            verb = "Roll" if dice else "Fly"
            actions[f"{verb} it again" if again else f"{verb} it all"] = partial(
                self._control.fly, plan, at_once=True
            )
            if dice:
                actions["Throw by throw"] = partial(self._control.fly, plan, at_once=False)
        elif not flown:
            details = ["Plan a route, then roll it here or from the Route panel."]
        self._say(heading, "\n".join(details))
        self._offer(actions)

    def _in_public(self, throwing: bool) -> None:
        """Even who throws, and which die, can tell of a secret lane or a time slip."""
        self.die.expect(None)
        self.pick.hide()
        if throwing:
            self._say("Under way", "", self._throwing)
        else:
            self._say("Under way", "The GM has something to decide. Turn off “See as players” to go on.")
        self._offer({})

    def _throw(self, flight: Flight, ask: Ask) -> None:
        book = flight.book
        if not ask.dice:
            self._say(f"{ask.reason}?", f"The {getattr(book.words, ask.who)} decides.")
            self._offer({option.name: partial(self._answer, option.low, "picked") for option in ask.options})
            return
        if ask.needed is not None:
            lines = [_needs(book, ask)]
        else:
            lines = [" · ".join(f"{o.totals} {o.name}".replace(" ", "\xa0") for o in ask.options if o.name)]
        lines.append(log.modifiers_text(ask.modifiers))
        self._say(log.ask_text(book, flight.ship, ask), "\n".join(filter(None, lines)), self._throwing)
        self._offer({})
        self._expect(ask.dice, ask.options)
        self.send.setVisible(self._session.sharing and log.is_for_players(flight.ship, ask))

    def _expect(self, dice: Span, options: Iterable[Option]) -> None:
        self.die.expect(dice)
        self.pick.show()
        self.results.clear()
        for option in options:
            text = f"{literal(option.name)}\t{option.totals}" if option.name else option.totals
            self.results.addAction(text, partial(self._answer, option.low, "picked"))

    def _table(self, flight: Flight, due: TableThrow) -> None:
        campaign, table, throwable = flight.campaign, due.table, due.throwable
        heading = f"{table.title}: you roll {throwable.dice_name}"
        self._say(heading, f"{scope_text(campaign, table)}. The crew is not told.", self._throwing)
        self._offer({"Skip this table": partial(self._control.act, "Skip a table", Flight.skip_table)})
        rows = throwable.rows[:_MOST_PICKS]
        words = (shorten(as_text(campaign, row.name, table.id), 70, placeholder="…") for row in rows)
        self._expect(throwable, (row._replace(name=text) for row, text in zip(rows, words, strict=True)))

    def _stay(self, flight: Flight, stay: Stay) -> None:
        first = status.event_text(flight.campaign, stay.events[0])
        more = f", and {len(stay.events) - 1:,} more" if len(stay.events) > 1 else ""
        self._say("An event falls due before they leave", first + more)
        spend = partial(self._control.act, "Spend the time in port", partial(Flight.roll, reach="throw"))
        self._offer({"Spend the time in port": spend, "Stop": self._control.stop})

    def _halt(self, flight: Flight, entry: LogEntry) -> None:
        act = self._control.act
        carry_on = partial(act, "Carry on", Flight.carry_on)
        offered = _offered(flight, entry) if entry.fate == "diverted" else ""
        if entry.fate == "diverted":
            self._say("Diverted: where and when do they come out?", offered, self.diversion)
            self.diversion.show_entry(entry, offered=bool(offered))
            come_out = partial(act, "Come out of a diversion", self.diversion.come_out)
            self._offer({"Come out there": come_out, "Resume the course": carry_on})
        else:
            limp, detail = (
                self._limp(flight),
                f"They can finish the {flight.book.words.leg} with no new check.",
            )
            if limp:
                detail += f" To limp on is to give the {drive_name(flight.book)} up for dead."
            self._say("Interrupted between the stars", detail)
            self._offer({"Carry on": carry_on, "Replan from here": self._control.replan, **limp})
        if entry.spot and not offered:
            self._wanted.append(self._spot)
            with QSignalBlocker(self.spot):
                self.spot.setValue(round(100 * entry.share))
            self.spot.sliderMoved.emit(self.spot.value())

    def _barred(self, flight: Flight, barred: Barred) -> None:
        self._say("The way is barred", "\n".join(barred.reasons))
        anyway = partial(self._control.act, "Fly a barred leg", Flight.depart)
        actions: Offers = {"Replan from here": self._control.replan}
        if not barred.flyable:
            self._offer(actions | {"Stop": self._control.stop})
            return
        actions["Fly it anyway"] = anyway
        actions |= self._limp(flight) | self._refuelling(flight, barred.fuel_short)
        if secrets := offers.secret_bars(flight.chart, flight.ship, barred.leg):
            actions["Reveal what bars it, and replan"] = partial(self._control.replan, *secrets)
        self._offer(actions)

    def _refuelling(self, flight: Flight, amount: int) -> Offers:
        if not amount:
            return {}
        found: Offers = {}
        for source in flight.sources[:_MOST_SOURCES]:
            take = partial(Flight.refuel, source=source.key, amount=amount, roller=Roller())
            terms = log.terms_text(flight.book, taking(source, amount))
            found[f"{source.name}: {terms}"] = partial(self._control.act, "Refuel", take)
        return found | {"Refuel by hand…": self._control.window.commands["refuel"].trigger}

    def _limp(self, flight: Flight) -> Offers:
        way = flight.book.ways.get(flight.book.fallback_way or "")
        if (hours := flight.limp_hours) is None or not way or not way.fallback:
            return {}
        offer = way.fallback.offer
        return {f"{offer} ({duration(hours)})": partial(self._control.act, offer, Flight.limp_on)}

    def _move_spot(self, percent: int) -> None:
        self._control.act("Move the interruption", lambda flight: flight.move_spot(percent / 100), merge=True)

    def _answer(self, total: int, how: How) -> bool:
        return self._control.act(
            "Throw" if how == "typed" else "Pick a result", lambda flight: flight.answer(total, how)
        )

    def _typed(self, total: int) -> bool:
        question = self._question(self._control.flight())
        try:
            if isinstance(question, TableThrow):
                question.throwable.result(total)
            elif isinstance(question, Ask) and question.dice:
                question.dice.checked(total)
            else:
                return False
        except StarnavError as error:
            put_text(self.problem, "That total does not fit." if self._session.as_players else str(error))
            return False
        return self._answer(total, "typed")
