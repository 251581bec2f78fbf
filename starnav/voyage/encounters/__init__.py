"""Encounter tables: reading one, when it is due, and its results in the log."""
