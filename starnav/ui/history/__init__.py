"""Undo, redo and the History panel."""
