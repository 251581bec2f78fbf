"""A leg as a line on the sheet."""

from starnav.model import Leg

Segment = tuple[float, float, float, float]  # x and y of one end, then of the other


def segment(leg: Leg) -> Segment:
    return leg.start.x, leg.start.y, leg.end.x, leg.end.y
