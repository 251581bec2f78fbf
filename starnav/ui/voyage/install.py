"""Flying the route on screen, and the ship's log."""

from functools import cache, partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from starnav.model import Change, EncounterTable, Settings
from starnav.rules import book_of
from starnav.rules.traits import has_repairs, has_tables, traits
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import LEFT, RIGHT, MainWindow
from starnav.ui.widgets.basic import literal, preferences, show_once

if TYPE_CHECKING:
    from starnav.ui.voyage.control import VoyageControl

_BY_THROW = "throw_by_throw"


def install(window: MainWindow) -> None:
    session = window.session

    @cache
    def control() -> "VoyageControl":
        from starnav.ui.voyage.control import VoyageControl

        return VoyageControl(window)

    def voyage_panel() -> QWidget:
        from starnav.ui.voyage.panel import VoyagePanel

        return VoyagePanel(control())

    def log_panel() -> QWidget:
        from starnav.ui.voyage.log_panel import LogPanel

        return LogPanel(window)

    def ask(dialog: str) -> None:
        from starnav.ui.voyage import log_dialogs

        with session.reporting():
            getattr(log_dialogs, dialog)(control()).show()

    window.add_panel("voyage", "Voyage", "rocket-launch", voyage_panel, RIGHT, "Ctrl+2")
    window.add_panel("log", "Log", "book-open-page-variant", log_panel, LEFT, "Ctrl+L")
    remember = partial(preferences().setValue, _BY_THROW)
    by_throw = window.add_command(
        Command(_BY_THROW, "Roll asks for my dice", "Voyage", remember, group=10, checkable=True)
    )
    by_throw.setChecked(bool(preferences().value(_BY_THROW, defaultValue=False, type=bool)))
    session.fly_requested.connect(
        lambda plan, legs: control().fly(
            plan, legs, at_once=not (by_throw.isChecked() and by_throw.isVisible())
        )
    )

    def set_out() -> None:
        control().fly(session.plan, at_once=False)

    window.add_command(Command("set_out", "Fly the route throw by throw", "Voyage", set_out, "F5", group=10))
    steps = {
        "roll_throw": ("Roll the next throw", "F6", lambda: control().roll("throw")),
        "roll_leg": ("Roll the leg", "F7", lambda: control().roll("leg")),
        "roll_end": ("Roll to the end", "F8", lambda: control().roll("end")),
        "stop_voyage": ("Stop the voyage here", "", lambda: control().stop()),
    }
    for key, (text, keys, run) in steps.items():
        window.add_command(Command(key, text, "Voyage", run, keys, group=20))
    for key, text, icon, dialog in (
        ("repair", "Repair the ship…", "wrench", "RepairDialog"),
        ("hop", "In-system hop…", "orbit", "HopDialog"),
        ("refuel", "Refuel…", "gas-station", "RefuelDialog"),
        ("money", "Income or spending…", "cash", "MoneyDialog"),
        ("log_event", "Log an event…", "pencil-plus", "EventDialog"),
    ):
        window.add_command(Command(key, text, "Voyage", partial(ask, dialog), icon=icon, group=30))

    def quick_roll() -> None:
        from starnav.ui.voyage.quick_roll import QuickRoll

        QuickRoll(window).show()

    def rule_tables() -> None:
        from starnav.ui.voyage.rule_tables import RuleTables

        show_once(window, RuleTables, window)

    window.add_command(
        Command(
            "quick_roll", "Quick roll…", "Voyage", quick_roll, "Ctrl+Shift+R", "dice-d20", 40, toolbar=True
        )
    )
    window.add_command(Command("rule_tables", "Rule tables", "Voyage", rule_tables, "", "table", 40))

    def follow_book(change: Change | None = None) -> None:
        if change and not change.touches(Settings, EncounterTable):
            return
        book = book_of(session.shown.settings)
        dice = traits(book).dice
        wanted = dict.fromkeys(
            (_BY_THROW, "set_out", "roll_throw"), dice or bool(session.shown.encounters)
        ) | {
            "quick_roll": dice,
            "rule_tables": has_tables(book),
            "repair": has_repairs(book),
            "refuel": bool(book.fuel),
            "hop": bool(book.extras.hop),
        }
        for key, shown in wanted.items():
            window.commands[key].setVisible(shown)
        window.commands["roll_leg"].setText(literal(f"Roll the {book.words.leg}"))

    def enable() -> None:
        voyage = session.campaign.voyage_of(session.shown.ship)
        under_way, table_due = bool(voyage and not voyage.over), False
        if session.shown.encounters:
            from starnav.voyage.encounters.results import next_throw

            table_due = bool(next_throw(session.shown, session.shown.ship))
        for key in steps:
            window.commands[key].setEnabled(under_way or (table_due and key != "stop_voyage"))

    session.changed.connect(follow_book)
    session.changed.connect(enable)
    follow_book()
    enable()
