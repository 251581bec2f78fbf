import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from starnav.document import Document, load
from starnav.model import Campaign, Settings, Ship
from starnav.model.voyage import Voyage
from starnav.rules import BUILT_IN, book_of, built_in, with_book
from starnav.store.backups import keep_text
from starnav.ui.files.ending import Ending
from starnav.ui.rulebook.dialog import RulebookDialog
from starnav.ui.shell.campaigns import start_campaign
from tests.voyage.maps import legs_of, line_map

LEFT = Qt.MouseButton.LeftButton
PLAIN = built_in("plain").text


class Author:
    """A GM at the House rules window."""

    def __init__(self, window, qtbot):
        self.window, self.session, self.qtbot = window, window.session, qtbot
        self.open()

    def open(self):
        self.window.commands["house_rules"].trigger()
        self.dialog = next(each for each in self.window.findChildren(RulebookDialog) if each.isVisible())
        self.qtbot.waitUntil(self.dialog.isActiveWindow)
        self.settle()

    def settle(self):
        self.qtbot.waitUntil(lambda: not self.dialog.draft.busy and not self.dialog.sample.busy)

    @property
    def stored(self):
        return load(self.session.document.path).settings

    @property
    def book(self):
        return book_of(self.stored)

    @property
    def odds(self):
        table = self.dialog.sample.table
        items = map(table.topLevelItem, range(table.topLevelItemCount()))
        return {item.text(0): (item.text(1), item.text(2)) for item in items}

    def click(self, widget, at=None):
        QApplication.processEvents()
        spot = widget.mapTo(self.dialog, at or widget.rect().center())
        QTest.mouseClick(self.dialog.windowHandle(), LEFT, Qt.KeyboardModifier.NoModifier, spot)
        QApplication.processEvents()

    def keys(self, *sequences):
        for sequence in sequences:
            QTest.keySequence(QApplication.focusWindow(), QKeySequence(sequence))

    def part(self, *keys):
        parts = self.dialog.parts
        parts.tree.scrollToItem(parts.items[keys])
        self.click(parts.tree.viewport(), parts.tree.visualItemRect(parts.items[keys]).center())
        self.qtbot.waitUntil(lambda: parts.page.keys == keys)

    def input(self, name):
        QApplication.processEvents()
        return next(
            w for w in self.dialog.findChildren(QWidget) if w.accessibleName() == name and w.isVisible()
        )

    def type(self, name, text):
        self.click(self.input(name))
        QApplication.focusWidget().selectAll()
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.settle()

    def press(self, caption):
        QApplication.processEvents()
        buttons = self.dialog.findChildren(QAbstractButton)
        button = next(each for each in buttons if each.text() == caption and each.isVisible())
        self.click(button, QPoint(8, button.height() // 2))
        self.settle()

    def choose(self, name, text):
        picker = self.input(name)
        picker.setCurrentIndex(picker.findText(text))
        picker.activated.emit(picker.currentIndex())
        self.settle()

    def append(self, text):
        tabs = self.dialog.tabs.tabBar()
        self.click(tabs, tabs.tabRect(1).center())
        self.click(self.dialog.full_text.box)
        box = self.dialog.full_text.box
        box.moveCursor(box.textCursor().MoveOperation.End)
        QTest.keyClicks(box, text)


@pytest.fixture
def author(open_window, qtbot):
    def start(name="dark-stars", campaign=None):
        campaign = campaign or Campaign(Settings(rules=name))
        return Author(open_window(campaign, features=("history", "options", "rulebook")), qtbot)

    return start


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_part_of_every_book_opens_and_looking_changes_nothing(author, name):
    gm = author(name)
    for keys in list(gm.dialog.parts.items):
        gm.dialog.parts.go(keys)
        assert gm.dialog.parts.page.keys == keys
    size = gm.dialog.minimumSizeHint()
    assert size.width() <= 1200 and size.height() <= 640
    assert not gm.session.document.history
    assert gm.odds and all(before == now for before, now in gm.odds.values())


def test_a_drive_is_added_and_tried(author):
    gm = author()
    gm.part("stats", "drive")
    gm.press("Add a drive")
    gm.type("Called 8", "Comet")
    gm.type("Time per parsec (hours) 8", "12")
    gm.choose("Drive", "Comet")
    assert gm.odds["Planned"] == ("3 d", "12 h")
    assert gm.book.stats["drive"].options["new1"].figures == {"hours": 12}
    assert (gm.book.title, len(gm.session.document.history)) == ("Dark Stars (house rules)", 3)
    assert "# ---- The ship" in gm.book.text


def test_a_gap_is_refused_until_the_next_band_is_moved(author):
    gm = author("spike-drive")
    gm.part("steps", "mishap_table")
    gm.type("Total 2", "4")
    assert "steps.mishap_table.rows: there is a gap: no row for 5" in gm.dialog.status.text()
    assert gm.book is built_in("spike-drive") and gm.odds["Diverted"][1] == "–"
    gm.type("Total 3", "5-8")
    assert len(set(gm.odds["Diverted"])) == 2 and not gm.stored.rules_draft
    gm.type("Total 3", "4")
    assert "overlap" in gm.dialog.status.text()
    gm.type("Total 3", "5-8")
    assert len(gm.book.steps["mishap_table"].rows) == 7


def test_a_row_is_added_narrated_and_undone(author):
    gm = author()
    gm.part("steps", "wormhole_table")
    gm.press("Add a row")
    gm.type("Narration 7", 'It "sings" #1')
    assert gm.book.steps["wormhole_table"].dice.text == "d7"
    assert gm.book.steps["new_result_1"].text.text == 'It "sings" #1'
    gm.click(gm.input("Undo"))
    gm.keys("Ctrl+Z")
    gm.settle()
    assert gm.stored == Settings() and gm.input("Dice").text() == "d6"


@pytest.mark.parametrize("name", BUILT_IN[:4])
def test_checks_are_turned_off(author, name):
    gm = author(name)
    gm.choose("Hazards", "−3")
    gm.part("ways", built_in(name).main_way)
    gm.press("Make its checks")
    assert gm.odds["To roll"][0] != gm.odds["To roll"][1] == "No check"
    assert gm.odds["Expected"][1] == gm.odds["Planned"][1]


def test_one_throw_is_turned_off_and_a_die_is_changed(author):
    gm = author("spike-drive")
    gm.part("steps", "drill_check")
    gm.type("Dice", "3d6")
    assert gm.odds["To roll"] == ("6+ on 2d6", "6+ on 3d6")
    gm.choose("This throw is", "Off: always Course held")
    assert gm.odds["Mishap"] == ("28%", "0%")


def test_fuel_is_added_to_dark_stars(author):
    gm = author()
    gm.part("fuel")
    gm.press("Add fuel")
    gm.type("Burnt on a leg", "2 * steps")
    assert gm.odds["Fuel"] == ("–", "2")


def test_the_cursor_goes_to_the_fault(author):
    gm = author("plain")
    gm.append("colour = 3")
    gm.settle()
    gm.dialog.full_text.box.moveCursor(gm.dialog.full_text.box.textCursor().MoveOperation.Start)
    gm.press("Go there")
    assert gm.dialog.full_text.box.textCursor().block().text() == "colour = 3"
    gm.press("Back to the book in play")
    assert gm.dialog.full_text.box.toPlainText() == PLAIN


LEAVING = {
    "closing": lambda gm: gm.keys("Esc"),
    "a signal": lambda gm: Ending(gm.window).keep_everything(),
    "another campaign": lambda gm: start_campaign(gm.window, Campaign()),
    "see as players": lambda gm: gm.session.see_as_players(True),
}


@pytest.mark.parametrize("how", LEAVING)
@pytest.mark.parametrize(("typed", "field"), [("# good", "own_rules_as_written"), ("[bad", "rules_draft")])
def test_nothing_typed_is_lost(author, how, typed, field):
    gm = author("plain")
    path = gm.session.document.path
    gm.append(typed)
    LEAVING[how](gm)
    assert getattr(load(path).settings, field) == PLAIN + typed
    assert any(each.isVisible() for each in gm.window.findChildren(RulebookDialog)) == (how == "a signal")
    assert gm.window.commands["house_rules"].isEnabled() == (how != "see as players")
    assert typed not in repr(gm.session.known.settings)


def test_typing_is_set_aside_when_another_program_changes_the_book(author):
    gm = author("plain")
    gm.append("# mine")
    other = Document.open(gm.session.document.path)
    other.apply(with_book(other.campaign, "cepheus"))
    other.close()
    gm.settle()
    assert gm.book.name == "cepheus"
    assert "# mine" in keep_text(gm.session.document.path, "", "").read_text("utf-8")


def test_a_book_is_shared_and_opened(author, choose_files, tmp_path):
    gm = author("plain")
    gm.append("# mine")
    choose_files(tmp_path / "book.toml")
    gm.press("Save to share…")
    assert (tmp_path / "book.toml").read_text("utf-8") == PLAIN + "# mine"
    (tmp_path / "book.toml").write_text(PLAIN.replace("* distance", "* far"), "utf-8")
    gm.press("Open…")
    assert gm.dialog.full_text.box.textCursor().block().text().startswith("hours =")
    assert gm.book.text == PLAIN + "# mine"
    (tmp_path / "book.toml").write_bytes(b"\xff")
    gm.press("Open…")
    assert "not UTF-8" in gm.dialog.status.text()
    (tmp_path / "book.toml").write_text(built_in("cepheus").text, "utf-8")
    gm.press("Open…")
    assert (gm.book.name, gm.stored.shelved_rules) == ("cepheus", (PLAIN + "# mine",))


def test_an_edit_that_would_end_a_voyage_waits_for_the_gms_word(author):
    campaign = line_map()
    ship = Ship(id="k")
    voyage = Voyage(id="v", ship="k", legs=legs_of(campaign))
    gm = author(campaign=campaign.applied(campaign.edit("Set out", [ship, voyage])))
    gm.dialog.draft.type_text(PLAIN)
    gm.settle()
    assert gm.book.name == "dark-stars" and not gm.session.campaign.voyages["v"].over
    gm.press("Play by it anyway")
    assert gm.book.name == "plain" and gm.session.campaign.voyages["v"].over


def test_a_throw_that_waits_on_another_says_so(author):
    odds = author("cepheus").odds
    assert (odds["To roll"][1], odds["Adding"][1]) == ("8+ on 2d6", "Effect")
