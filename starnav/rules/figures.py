"""See `transitional.py`."""

from starnav.rules.transitional import FIGURES, Data

__all__ = ["FIGURES", "Data"]
