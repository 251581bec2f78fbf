import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from starnav.errors import StarnavError
from starnav.generate import Recipe
from starnav.model import Ship
from starnav.model.battle import Warship
from starnav.ui.widgets.controls import MIXED
from starnav.ui.widgets.numbers import LoneNumber, Quantity, declared_limits
from tests.ui.widgets.driver import type_in

RANGE = Quantity(0.01, 100, wording="Range {} pc", none="Any range")
COUNT = Quantity(0, 2**63 - 1, whole=True, none="To suit")
HOUSE = Quantity(1, 10, whole=True, none="4 (default)", usual=4)


@pytest.mark.parametrize(
    ("quantity", "typed", "value"),
    [
        (RANGE, "2,5", 2.5),
        (RANGE, " range 2.5PC", 2.5),
        (RANGE, "", None),
        (RANGE, "0", None),
        (COUNT, "0", 0),
        (COUNT, "20,000", 20_000),
        (COUNT, str(2**63 - 1), 2**63 - 1),
        (Quantity(), "−3", -3),
    ],
)
def test_a_number_is_read_and_reads_back(quantity, typed, value):
    assert quantity.read("It", typed) == value
    assert quantity.read("It", quantity.text(value)) == value


@pytest.mark.parametrize("typed", ["0", "11", "2,5", "2.5", "nan", "inf", "x", "9" * 5000])
def test_a_refusal_names_the_limits(typed):
    with pytest.raises(StarnavError, match="Die takes a whole number from 1 to 10, not"):
        HOUSE.read("Die", typed)


@pytest.mark.parametrize(
    ("quantity", "start", "steps", "end"),
    [
        (RANGE, None, 1, 1),
        (RANGE, 1, -1, None),
        (RANGE, None, -1, None),
        (RANGE, 95, 10, 100),
        (COUNT, None, 1, 0),
        (COUNT, 0, -1, None),
        (HOUSE, None, -1, 3),
        (HOUSE, 1, -1, 1),
        (Quantity(step=0.1), 0.2, 1, 0.3),
    ],
)
def test_steps(quantity, start, steps, end):
    assert quantity.stepped(start, steps) == end


def test_limits_come_from_the_model():
    assert declared_limits(Ship, "save") == {"whole": True, "low": 1, "high": 30}
    assert declared_limits(Ship, "range") == {"whole": False, "low": 0.0001, "high": 1e12}
    assert declared_limits(Warship, "facing")["high"] == 359
    assert declared_limits(Recipe, "factions") == {"whole": True, "low": 0, "high": 40}


def test_a_box_steps_refuses_and_ignores_the_wheel(qtbot):
    heard = []
    box = LoneNumber("Range", RANGE, heard.append, heard.append)
    qtbot.addWidget(box)
    box.show()
    type_in(box, "2,5\r")
    qtbot.keyClick(box, Qt.Key.Key_Up)
    type_in(box, "101\r")
    spot, turn = QPointF(5, 5), QPoint(0, 120)
    plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(box, QWheelEvent(spot, spot, QPoint(), turn, *plain, False))
    assert heard == [2.5, 3.5, "Range takes a number from 0.01 to 100, not “101”."]
    assert box.text() == "Range 3.5 pc"
    qtbot.mouseClick(box, Qt.MouseButton.LeftButton, pos=QPoint(box.width() - 6, 5))
    assert heard[-1] == 4.5
    box.show_value(MIXED)
    qtbot.keyClick(box, Qt.Key.Key_Up)
    assert (box.text(), box.line.placeholderText()) == ("", "(several)")
