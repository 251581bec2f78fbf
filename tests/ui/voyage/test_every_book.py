"""The Voyage panel, its aids and the Ships panel under each rulebook."""

import re

import pytest
from PySide6.QtWidgets import QAbstractButton, QDialog, QLabel

from starnav.rules import built_in, with_book
from tests.ui.voyage.test_voyage import Table
from tests.ui.widgets.driver import type_in
from tests.voyage.books import BOOKS, under
from tests.voyage.maps import flown, region

DARK_STARS = re.compile(r"T-Drive|T-Space|foldspace|meltdown|hull|\bsave\b|d20", re.IGNORECASE)
OTHERS = [book for book in BOOKS if book != "dark-stars"]


@pytest.fixture
def table(open_window, qtbot):
    return lambda source: Table(open_window(source, features=("voyage", "history", "ships")), qtbot)


def words(widget):
    kinds = QLabel, QAbstractButton
    return "\n".join(w.text() for kind in kinds for w in widget.findChildren(kind) if w.isVisible())


@pytest.mark.parametrize("book", OTHERS)
def test_no_word_or_command_of_another_book_shows(table, book):
    t = table(under(book))
    t.session.fly_requested.emit(t.session.plan, [0])
    seen = [t.text, words(t.window.show_panel("ships"))]
    commands = t.window.commands
    assert not commands["repair"].isVisible() and not commands["hop"].isVisible()
    assert commands["quick_roll"].isVisible() == (book != "plain")
    if book != "plain":
        commands["quick_roll"].trigger()
        sheet = t.window.findChild(QDialog)
        sheet.roll.click()
        assert "Roll 1" in sheet.results.toPlainText()
        seen += [words(sheet), sheet.odds.toPlainText(), sheet.results.toPlainText()]
    assert t.session.campaign.log and not DARK_STARS.findall("\n".join(seen))


def test_typed_dice_into_a_misjump_offer_its_place(table):
    t = table(under("classic-jump", region(0.5, 1.5, penalty=-2, secret=True)))
    t.click("Throw by throw")
    assert "Jump 1 of 2" in t.text and "Referee rolls 2d6" in t.text and "Needs 10 or less" in t.text
    t.type(11, 1, 5, 4)
    assert "The dice leave the ship 5 pc from Aster, at Deep space (0, -5)" in t.text
    t.click("Come out there")
    assert t.session.campaign.ship.place.y == -5 and "Diverted to Deep space (0, -5)" in t.text


def test_the_book_changes_under_an_open_prompt_and_comes_back(table):
    t = table(under("cepheus"))
    t.click("Throw by throw")
    t.type(3)
    t.window.commands["quick_roll"].trigger()
    t.window.show_panel("ships")
    t.window.show_panel("voyage")
    for book in BOOKS.values():
        before = t.session.campaign
        t.session.apply(with_book(before, book))
        if t.session.campaign != before:
            assert "Jump plot: Navigator" not in t.text
            t.session.undo()
        assert "Jump plot: Navigator rolls 2d6" in t.text


def test_a_dry_tank_bars_the_leg_and_offers_fuel(table):
    t = table(under("classic-jump"))
    t.click("Roll it all")
    assert "The jump takes 2 parsecs of fuel, and the ship has none." in t.text
    assert "Gas giant: free, 3 h 30 min" in t.text and "Spent" not in t.text
    t.click("Refined fuel: 20,000 cr")
    t.click("Fly the jump")
    assert "Arrived at Cinder" in t.text and "Spent 20,000 cr" in t.text
    for _ in range(2):
        t.session.undo()
    assert "Fuel 0 of 2 parsecs" in t.text and "Spent" not in t.text


def test_the_gm_enters_money_and_fuel_by_hand(table):
    t = table(under("classic-jump", stats={"fuel": 0}, tags=["desert"]))
    assert "Stranded" in t.text and not t.panel.tools["money"].isVisible()
    for command, field, typed in (("money", "amount", "9000"), ("refuel", "cost", "1500")):
        t.window.commands[command].trigger()
        (dialog,) = [each for each in t.window.findChildren(QDialog) if each.isVisible()]
        type_in(dialog.form.widget(field), f"{typed}\r")
        assert not dialog.isVisible()
    assert "Fuel 2 of 2 parsecs · Purse 7,500 cr" in t.text and "Stranded" not in t.text
    assert t.panel.tools["money"].isVisible()


def test_a_drive_is_bought_from_the_price_list(table):
    t = table(under("dark-stars"))
    ships = t.window.show_panel("ships")
    assert "Purse" not in words(ships) and not ships.prices.fit["3"].isEnabled()
    ships.prices.fit["1"].click()
    assert t.session.campaign.ship.drive == 1 and "−5,000 cr" in words(ships)
    t.session.undo()
    assert t.session.campaign.ship.drive == 3 and not t.session.campaign.log


@pytest.mark.parametrize(("mark", "direction"), [("earlier = true\n", "earlier"), ("", "later")])
def test_a_diversion_starts_in_the_past_only_where_the_book_marks_it(table, mark, direction):
    text = built_in("dark-stars").text.replace("earlier = true\n", mark)
    key = "yore" if mark else "past"
    text = text.replace('"past"', f'"{key}"').replace("steps.past]", f"steps.{key}]")
    t = table(flown(under(text), [1, 9, 1]).campaign)
    assert "Into the past" in t.text or "earlier age" in t.text
    assert t.prompts.diversion.form.widget("direction").currentText() == direction


@pytest.mark.parametrize("book", ["classic-jump", "plain", "spike-drive"])
def test_charting_is_offered_only_where_a_lane_helps(table, book):
    t = table(flown(under(book), [12] * 3, reach="leg").campaign)
    assert "Aster → Brume" in t.text and ("Chart as" in t.text) == (book == "spike-drive")
