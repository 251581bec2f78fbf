"""All that a player's page can say to the server, with the limits on each part."""

import json
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from starnav.errors import StarnavError
from starnav.model.base import Coordinate, Count
from starnav.model.lines import one_line

MOST_BYTES = 8192  # of a question
MOST_STOPS = 10
MOST_AVOIDED = 20
LONGEST_NAME = 24

Key = Annotated[str, Meta(min_length=1, max_length=200)]
Name = Annotated[str, Meta(max_length=LONGEST_NAME)]


class Question(Struct, tag_field="ask", tag=str.lower, forbid_unknown_fields=True, kw_only=True):
    number: Count  # the page's own, which comes back with the answer


class Awake(Question):
    """Asked to learn whether the connection has outlived a sleep."""


class Tile(Question):
    level: int
    column: int
    row: int


class Legend(Question):
    pass


class Backdrops(Question):
    pass


class Search(Question):
    text: Annotated[str, Meta(max_length=100)]


class Pick(Question):
    x: Coordinate
    y: Coordinate
    reach: Annotated[float, Meta(ge=0, le=1e7)]


class Page(Question):
    id: Key


class Places(Question):
    """Those of a player's trip, as far as the crew still knows of them."""

    ids: Annotated[list[Key], Meta(max_length=MOST_STOPS + MOST_AVOIDED)]


class Log(Question):
    start: Count = 0


class Calendar(Question):
    pass


class Ways(Question):
    """The fastest and the safest, from the ship to a star."""

    id: Key


class Plan(Question):
    # Ids of stars. None is where the ship is.
    stops: Annotated[list[Key | None], Meta(min_length=2, max_length=MOST_STOPS)]
    avoid: Annotated[list[Key], Meta(max_length=MOST_AVOIDED)] = []
    lanes_only: bool = False
    round_trip: bool = False
    deep_space: bool = False


class Signed(Question, kw_only=True):
    """Something that the others will see."""

    name: Name = ""

    @property
    def player(self) -> str:
        return one_line(self.name) or "A player"


class Ping(Signed):
    x: Coordinate
    y: Coordinate


class Propose(Signed):
    key: Key  # of a route that the server has planned


class Vote(Signed):
    key: Key | None  # None takes the vote back


class _Numbered(Struct):
    number: Count


_read = msgspec.json.Decoder(
    Awake
    | Tile
    | Legend
    | Backdrops
    | Search
    | Pick
    | Page
    | Places
    | Log
    | Calendar
    | Ways
    | Plan
    | Ping
    | Propose
    | Vote
).decode


def number_of(text: str) -> int | None:
    """So that even a refusal finds its way to the part of the page that asked."""
    try:
        return msgspec.convert(json.loads(text), _Numbered).number  # msgspec would balk at half an emoji
    except (ValueError, msgspec.ValidationError, RecursionError):
        return None


def read_question(text: str) -> Question:
    try:
        return _read(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise StarnavError(f"The server does not take that: {error}.") from error
