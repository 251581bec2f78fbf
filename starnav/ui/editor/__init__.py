"""The map editor: its tools, its two panels and the Edit menu."""
