"""All that passes between the GM's program and the server's process, as lines of JSON."""

from typing import Any

import msgspec
from msgspec import Struct

from starnav.model import Route, Trip
from starnav.model.words import counted
from starnav.routing.report.under_way import UnderWay


class Listen(Struct, frozen=True, tag=True):
    token: str
    address: str = ""  # one of this computer's, to listen on as well as the loopback. Empty: only that
    port: int = 0  # 0: any that is free
    host: str = ""  # the name by which a tunnel of the GM's reaches it


class Records(Struct, frozen=True, tag=True):
    """Changes to the players' view. They take effect at the next Show."""

    put: msgspec.Raw  # an array of records
    gone: list[str]


class Terms(Struct, frozen=True):
    """What the figures of a player's own trip turn on, beside the view."""

    deadline: tuple[str, float] | None = None  # the id of the star, and the calendar hour
    under_way: UnderWay = UnderWay()


class Show(Struct, frozen=True, tag=True):
    """What the GM puts before the players, beside their view."""

    options: list[dict[str, Any]] = []  # cards
    due: str = ""
    terms: Terms = Terms()
    throw: str = ""


class Dismiss(Struct, frozen=True, tag=True):
    key: str | None = None  # of a proposal. None: every proposal, and every vote


Order = Listen | Records | Show | Dismiss


class Listening(Struct, frozen=True, tag=True):
    on: Listen  # with the port that it got


class Refused(Struct, frozen=True, tag=True):
    """It could not listen as it was asked to, and goes on as before."""

    reason: str


class Choice(Struct, frozen=True):
    """An option of the GM's, or a player's proposal."""

    key: str
    letter: str  # empty for a proposal
    voters: list[str]
    words: str
    by: str = ""  # the rest is for a proposal
    trip: Trip | None = None
    route: Route | None = None

    @property
    def text(self) -> str:
        votes = (
            f"{counted(len(self.voters), 'vote')} ({', '.join(self.voters)})" if self.voters else "no votes"
        )
        return f"{self.letter or f'{self.by}’s route'}: {votes}. {self.words}"


class Tally(Struct, frozen=True, tag=True):
    players: int = 0  # pages that are open
    choices: list[Choice] = []


class Pinged(Struct, frozen=True, tag=True):
    name: str
    x: float
    y: float


class Ended(Struct, frozen=True, tag=True):
    """The server's process has stopped by itself."""

    reason: str


Report = Listening | Refused | Tally | Pinged | Ended

read_order = msgspec.json.Decoder(Order).decode
read_report = msgspec.json.Decoder(Report).decode


def line(message: Order | Report) -> bytes:
    return msgspec.json.encode(message) + b"\n"
