"""See `transitional.py`. The rulebook itself is in `rulebook.py`."""

from starnav.rules.transitional import STEPS, Terms, hull_left

__all__ = ["STEPS", "Terms", "hull_left"]
