"""With See as players on, nothing that the window shows holds a word of a secret."""

import re

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QBuffer, QEvent, QModelIndex, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLineEdit,
    QMenu,
    QTabBar,
    QToolTip,
    QWidget,
)

from starnav.model import EncounterTable, Entry, Label, Place, SavedRoute, Ship, Territory
from starnav.model.battle import Battle, Fleet, Order, Warship
from starnav.model.codec import encode
from starnav.model.voyage import LogEntry
from starnav.ui.core import jobs
from starnav.ui.map.view import MapView
from starnav.ui.route.search import SearchField
from starnav.ui.route.state import RouteState
from starnav.ui.shell.dock import Panel
from starnav.voyage.encounters.results import next_throw
from tests.routing.crossing import crossing, edited
from tests.routing.worlds import box, lane, star, trip_of

MARKER = re.compile(r".{0,40}(?:hush|(?<![\d.])-?17\.7(?!\d)).{0,40}", re.IGNORECASE)
DIALOGS = (
    "export_itinerary",
    "compare_drives",
    "saved_routes",
    "quick_roll",
    "repair",
    "hop",
    "log_event",
    "options",
    "encounters",
    "panel_battle",
    "player_window",
)


def haunted():
    den = star("Hush Den", 3, -1.7, secret=True, watch_ly=30.0)
    reserve = Warship(id="w", name="Hush", fleet="f", state="reserve", order=Order(turn=2, section=1))
    secrets = [
        replace(den, id="den", faction="Hush League", tags=("hush",)),
        replace(lane("Aster", "Brume"), id="in", b="den", name="Hush Run"),
        replace(lane("Aster", "Brume"), id="out", a="den"),
        box("Hush Reef", 1, -0.5, 2, 4, penalty=-4, secret=True),
        box("Hush Wall", 5, 1, 8, 2, impassable=True, secret=True),
        Territory(id="land", name="Hush League", polygons=box("x", -1, -1, 2, 2).polygons, secret=True),
        Label(id="sign", name="Hush", x=1, y=1, secret=True),
        Ship(id="ghost", name="Hush Runner", pilot_name="Hush", secret=True, place=Place(x=17.7, y=-17.7)),
        LogEntry(id="aside", name="Hush", ship="ship", secret=True),
        star("Farthing", 1, 3, surveyed=False, faction="Hush", tags=("hush",), notes="Hush", watch_ly=17.7),
        Entry(id="moon", of="farthing", name="Hush Moon", facts=(("Hush", "Hush"),)),
        Entry(id="spy", of="mid", name="Hush Spy", secret=True),
        Entry(id="talk", of="mid", name="Talk", notes="Of [[Hush Moon]], [[Hush Spy]] and [[Hush Den]]."),
        EncounterTable(id="leg table", name="Hush", lines="Hush at [[Mid]]", scope="everywhere"),
        EncounterTable(
            id="port table", name="Hush", lines="1 Hush\n3 Hush", scope="everywhere", when="arrival"
        ),
        Battle(id="battle", shown=True, turn=1, fleets=(Fleet(id="f", name="Hush"),), ships=(reserve,)),
    ]
    campaign = crossing(*secrets, secrets=False, spaces=("t-space", "charged"), active_ship="ship")
    for record in campaign.records():
        if hasattr(record, "gm_notes"):
            campaign = edited(campaign, record.id, gm_notes="Hush")
    campaign = edited(campaign, "ship", spaces=("t-space",))
    return edited(campaign, "mid", gm_tags=("hush",), watch_ly=17.7, watch_secret=True)


def cells(model, parent=None):
    parent = parent or QModelIndex()
    for line in range(model.rowCount(parent)):
        for column in range(9):
            index = model.index(line, column, parent)
            roles = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
            yield from (str(index.data(role)) for role in roles if index.isValid())


def entries(menu):
    menu.aboutToShow.emit()
    for action in menu.actions():
        yield from (action.text(), action.toolTip(), *(entries(action.menu()) if action.menu() else ()))


def painted(widget):
    """The words that a window draws, whether or not a widget holds them."""
    buffer, svg = QBuffer(), QSvgGenerator()
    svg.setOutputDevice(buffer)
    widget.render(svg)
    return re.findall(r">([^<]+)</text>", bytes(buffer.data().data()).decode())


def on_screen():
    every = QApplication.allWidgets()
    behind = [widget for widget in every if isinstance(widget, Panel) and not widget.in_view]
    for widget in every:
        if not widget.isVisible() or any(panel.isAncestorOf(widget) for panel in behind):
            continue
        meta = widget.metaObject()
        names = [
            p.name() for p in map(meta.property, range(meta.propertyCount())) if p.typeName() == "QString"
        ]
        texts = [widget.property(name) for name in names]
        if isinstance(widget, QAbstractItemView | QComboBox) and widget.model():
            texts += cells(widget.model())
        if isinstance(widget, QLineEdit) and widget.completer():
            texts += cells(widget.completer().model())
        if isinstance(widget, MapView):
            scene = widget.scene
            texts.append(encode([*scene.campaign.records(), scene.route, scene.others, scene.trail]).decode())
        if widget.isWindow():
            texts += painted(widget)
        menus = [widget.menu()] if hasattr(widget, "menu") else [action.menu() for action in widget.actions()]
        texts += (text for menu in [widget, *menus] if isinstance(menu, QMenu) for text in entries(menu))
        yield from ((type(widget).__name__, text) for text in texts)


class Table:
    def __init__(self, window, qtbot):
        self.window, self.qtbot, self.session = window, qtbot, window.session
        self.navigator = window.findChild(RouteState).navigator
        self.leaks = set()

    def run(self, *keys):
        for key in keys:
            self.window.commands[key].trigger()

    def settle(self):
        self.qtbot.wait(1)
        while any(job.busy for job in self.window.findChildren(jobs.Latest)):
            self.qtbot.wait(5)

    def look(self):
        self.leaks |= {(where, found[0]) for where, text in on_screen() if (found := MARKER.search(text))}

    def plan(self, *stops, **limits):
        self.navigator.use_true_map(True)
        self.session.set_trip(trip_of(self.session.campaign, *stops, **limits))
        self.settle()

    def turn_every_tab(self, look):
        for key in self.window.panels:
            panel = self.window.show_panel(key)
            self.settle()
            look()
            for bar in panel.findChildren(QTabBar):
                for index in range(bar.count()):
                    bar.setCurrentIndex(index)
                    look()

    def point_at_everything(self):
        canvas = self.window.canvas
        for x, y in ((3, -1.7), (3, 0), (1.5, 2), (1.5, -0.85), (1, 3), (0, 0)):
            at = canvas.to_pixel(x, y).toPoint()
            self.qtbot.mouseMove(canvas, at)
            QApplication.sendEvent(canvas, QHelpEvent(QEvent.Type.ToolTip, at, canvas.mapToGlobal(at)))
            canvas.context_requested.emit(canvas.pointer._replace(x=x, y=y), QPoint())
            self.look()
            QToolTip.hideText()
            QApplication.activePopupWidget().close()

    def search(self):
        self.window.show_panel("route")
        for field in filter(QWidget.isVisible, self.window.findChildren(SearchField)):
            for keys in ("hus", "\r"):
                self.qtbot.keyClicks(field, keys)
                self.settle()
                self.look()


def by_the_secret_star(table):
    table.plan("Aster", "den", "Brume")
    table.session.edit("Save Hush", [SavedRoute(id="r", name="Hush", trip=table.session.trip, true_map=True)])
    table.run("shade_time")


def barred_by_a_secret(table):
    table.plan("Aster", "Brume", avoid=("hush reef", "den"), stop_tag="hush")


def in_the_secret_hazard(table):
    table.plan("Aster", "Mid", "den")
    table.run("set_out")


def after_the_voyage(table):
    table.plan("Aster", "Mid", "den", "Brume")
    table.run("set_out")
    table.session.edit("Load the dice", [replace(*table.session.campaign.voyages.values(), seed="1")])
    table.run("roll_end")


def at_a_table(table):
    table.plan("Aster", "Mid", "Brume")
    table.run("set_out")
    table.session.edit("Load the dice", [replace(*table.session.campaign.voyages.values(), seed="1")])
    while not next_throw(table.session.campaign, table.session.campaign.ship):
        before = table.session.campaign
        table.run("roll_throw")
        assert table.session.campaign is not before


def aboard_the_secret_ship(table):
    table.session.edit("Choose Hush", [replace(table.session.campaign.settings, active_ship="ghost")])
    trip = trip_of(table.session.campaign, "Aster", "Brume")
    start = replace(trip.stops[0], place=table.session.campaign.ship.place)
    table.session.set_trip(replace(trip, stops=(start, trip.stops[1])))


@pytest.mark.parametrize(
    "work",
    [
        by_the_secret_star,
        barred_by_a_secret,
        in_the_secret_hazard,
        after_the_voyage,
        at_a_table,
        aboard_the_secret_ship,
    ],
)
def test_no_secret_shows_anywhere_in_the_window(open_window, qtbot, work):
    table = Table(open_window(haunted()), qtbot)
    work(table)
    table.session.select(["den", "mid", "in", "hush reef", "farthing"])
    table.turn_every_tab(lambda: None)
    table.run(*DIALOGS)
    table.session.notify("Moved Hush Den.", {"Reveal Hush Den": print})
    table.settle()
    table.look()
    assert len({where for where, _ in table.leaks}) > 5  # the search does find them
    table.leaks.clear()

    table.run("as_players")
    table.look()  # before any job has had time to answer
    table.turn_every_tab(table.look)
    table.point_at_everything()
    table.search()
    table.run("select_all", "roll_throw", "roll_route", "undo", *DIALOGS)
    table.settle()
    table.look()
    assert not table.leaks, "\n".join(map(str, sorted(table.leaks)))
