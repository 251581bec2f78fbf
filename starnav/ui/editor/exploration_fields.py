"""The inspector's fields for what the crew has yet to find."""

from msgspec.structs import replace

from starnav.model import Star
from starnav.model.base import MAX_COORDINATE
from starnav.model.secrecy.unsurveyed import unsurveyed_ids
from starnav.ui.widgets.fields import each, measure, tick

EXPLORATION_FIELDS = [
    tick(
        "surveyed",
        "Unsurveyed, until the crew arrives",
        Star,
        show=each(lambda star: not star.surveyed),
        put=lambda star, entered: replace(star, surveyed=not entered.value),
        when=lambda campaign, stars: bool(unsurveyed_ids(campaign.stars)),
        tip="Players have its name, place and kind, and nothing else",
        noun="survey",
    ),
    measure(
        "shows_within",
        "Shows within",
        Star,
        low=0.01,
        high=MAX_COORDINATE,
        none="Never by itself",
        when=lambda campaign, stars: all(star.secret for star in stars),
        tip="It is revealed when a ship with the crew comes this near, even in passing",
        noun="distance at which it shows",
    ),
]
