"""Fogging the map, and lifting the fog."""
