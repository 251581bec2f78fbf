import re

import pytest
from PySide6.QtGui import QKeySequence

from starnav.model import Star
from starnav.ui.shell import keys
from tests.ui.small import SMALL

# As Qt writes them: on macOS Ctrl is Command, Meta is Control and Alt is Option.
RESERVED = {
    "darwin": r"Ctrl\+(Alt\+)?(H|M|Space|Esc)|Ctrl\+(Shift\+)?(Tab|`)|Ctrl\+Shift\+[3456Q/]|Ctrl\+\?"
    r"|Ctrl\+Alt\+[D8]|Meta\+.*|Alt\+.*|F11",
    # Ctrl+Alt is AltGr, which types letters.
    "win32": r"Meta\+.*|Alt\+.*|Ctrl\+Alt\+.*|Ctrl\+(Shift\+)?Esc|Ctrl\+Shift\+0|(Shift\+)?F10|.*Print",
    "linux": r"Meta\+.*|Alt\+.*|Ctrl\+Alt\+.*|Ctrl\+Shift\+U",
}


@pytest.fixture(params=RESERVED)
def platform(request, monkeypatch):
    monkeypatch.setattr(keys, "PLATFORM", request.param)
    return request.param


@pytest.fixture
def mac(monkeypatch):
    monkeypatch.setattr(keys, "PLATFORM", "darwin")


def test_each_key_is_valid_has_one_use_and_is_not_the_systems(platform, open_window):
    commands = open_window(SMALL).commands
    used = [each.toString() for action in commands.values() for each in action.shortcuts()]
    assert all(used)
    assert [each for each in used if used.count(each) > 1] == []
    assert [each for each in used if re.fullmatch(RESERVED[platform], each)] == []
    assert set(keys.KEYS.get(platform, {})) <= set(commands)


def test_a_mac_needs_no_key_that_its_laptops_lack(mac, open_window):
    first = {key: action.shortcut().toString() for key, action in open_window(SMALL).commands.items()}
    lacking = r"(.*\+)?(F\d+|Home|End|PgUp|PgDown|Del|Ins|Menu)"
    assert [key for key, shortcut in first.items() if re.fullmatch(lacking, shortcut)] == []


def test_hints_name_this_systems_keys(mac, open_window):
    window = open_window(SMALL)
    assert QKeySequence(window.keys_for("roll_throw")) == QKeySequence("Ctrl+J")
    assert window.keys_for("about") == ""
    window.use_tool("route")
    assert "Cmd+click" in window.hint.text()


@pytest.mark.parametrize(
    ("place", "left"), [("select", 0), ("ruler", 0), ("star", 0), ("list", 0), ("hazard", 1), ("lane", 1)]
)
def test_backspace_deletes_unless_a_tool_is_drawing_point_by_point(platform, editing, place, left):
    gm = editing(Star(id="a", name="Aster", x=0, y=0))
    if place == "list":
        gm.window.show_panel("objects").table.setFocus()
    else:
        gm.window.use_tool(place)
    gm.window.session.select(["a"])
    gm.keys("Backspace")
    assert len(gm.window.session.campaign.stars) == left
