"""Adding up what the results on a leg do."""

from typing import TypeVar

from starnav.model.voyage import Damage, Fate, Tally

H = TypeVar("H")

FATES: tuple[Fate, ...] = ("arrives", "diverted", "lost")  # each outranks those before it
NOTHING = Tally()


def added(a: Tally, b: Tally) -> Tally:
    return Tally(
        fate=max(a.fate, b.fate, key=FATES.index),
        mishap=a.mishap or b.mishap,
        meltdown=a.meltdown or b.meltdown,
        factor=a.factor * b.factor,
        delay=a.delay + b.delay,
        slip=a.slip * b.slip,
        jump=a.jump + b.jump,
        hull=a.hull + b.hull,
        engine=a.engine + b.engine,
        interrupted=a.interrupted or b.interrupted,
    )


def hull_left(hull: H, damage: tuple[Damage, ...]) -> H:
    """What remains of a hull, never below 0. It takes an int or a numpy array of them."""
    left: int = hull  # type: ignore[assignment]
    for points, percent in damage:
        left = left - points - left * percent // 100
        left = left * (left > 0)
    return left  # type: ignore[return-value]
