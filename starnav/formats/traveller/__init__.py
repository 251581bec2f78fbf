"""Traveller's sector files: T5 tab, T5 column and legacy SEC, with their metadata XML."""

from starnav.formats.traveller.writer import files, lost_from_lanes

__all__ = ["files", "lost_from_lanes"]
