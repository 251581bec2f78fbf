"""The keys that differ from one system to another."""

import sys

PLATFORM = sys.platform

# By command. These replace the keys that its feature declares, and menus show the first.
# On macOS, Qt's Ctrl is the Command key.
KEYS = {
    "darwin": {
        "panel_history": "Ctrl+Shift+H",  # Cmd+H hides the app
        # A Mac's keyboard has no Home and no forward Delete, and its F-keys work the screen and the sound.
        "delete": "Backspace Ctrl+Backspace Delete",
        "zoom_ship": "Ctrl+8 Ctrl+Home",
        "manual": "Ctrl+U F1",
        "rename": "Ctrl+Return F2",
        "set_out": "Ctrl+Shift+J F5",
        "roll_throw": "Ctrl+J F6",
        "roll_leg": "Ctrl+K F7",
        "roll_end": "Ctrl+Shift+K F8",
        "map_only": "Ctrl+Shift+F F10",
        "player_window": "Ctrl+Shift+T F12",
    },
    "win32": {
        "map_only": "Ctrl+Shift+F",  # F10 belongs to the menu bar
    },
}


def for_command(key: str, declared: str) -> list[str]:
    return KEYS.get(PLATFORM, {}).get(key, declared).split()


def in_local_words(hint: str) -> str:
    """A hint of our own, with the modifier that this keyboard shows."""
    return hint.replace("Ctrl", "Cmd") if PLATFORM == "darwin" else hint
