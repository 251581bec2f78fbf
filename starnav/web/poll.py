"""The players' proposals and votes."""

from collections.abc import Sequence
from typing import NamedTuple

from starnav.errors import StarnavError
from starnav.web.messages import Choice
from starnav.web.planning import Planned
from starnav.web.ways import Card

MOST_PROPOSALS = 12
MOST_VOTERS = 100
_MOVES_KEPT = 20


class Proposal(NamedTuple):
    player: str  # the id that their browser made up. No one else is told it
    name: str
    planned: Planned


class Vote(NamedTuple):
    name: str
    key: str


class Poll:
    def __init__(self) -> None:
        self.options: Sequence[Card] = ()
        self.proposals: dict[str, Proposal] = {}  # by the route's key
        self.unchecked: set[str] = set()  # the keys of those that are not shown
        self._votes: dict[str, Vote] = {}  # by player
        self._earlier: list[tuple[object, dict[str, Proposal], dict[str, Vote]]] = []  # by place and date

    def _is_open(self, key: str) -> bool:
        return key in self.proposals or any(card["key"] == key for card in self.options)

    def vote(self, player: str, name: str, key: str | None) -> None:
        if key is None:
            self._votes.pop(player, None)
        elif not self._is_open(key):
            raise StarnavError("That route is no longer on offer.")
        elif player not in self._votes and len(self._votes) >= MOST_VOTERS:
            raise StarnavError(f"There are {MOST_VOTERS} votes already, which is the limit.")
        else:
            self._votes[player] = Vote(name, key)

    def propose(self, player: str, name: str, planned: Planned) -> None:
        """It replaces their last, and has their vote. A route already on offer only gets the vote."""
        key = planned.card["key"]
        if not self._is_open(key):
            others = {k: each for k, each in self.proposals.items() if each.player != player}
            if len(others) >= MOST_PROPOSALS:
                raise StarnavError(f"There are {MOST_PROPOSALS} proposals already. Vote for one of them.")
            self.proposals = others | {key: Proposal(player, name, planned)}
        self.unchecked.discard(key)
        self.vote(player, name, key)

    def dismiss(self, key: str | None) -> None:
        """With None, every proposal and every vote."""
        if key is None:
            self.proposals, self._votes = {}, {}
        else:
            self.proposals.pop(key, None)

    def move_on(self, old: object, new: object) -> None:
        """The ship has moved, so the choice is made. Should the GM undo that, the votes come back."""
        left = old, self.proposals, self._votes
        self.dismiss(None)
        for moment, proposals, votes in self._earlier:
            if moment == new:
                self.proposals, self._votes = proposals, votes
        self._earlier = [*(each for each in self._earlier[-_MOVES_KEPT:] if each[0] != new), left]

    def start_afresh(self) -> None:
        self.dismiss(None)
        self._earlier = []

    def vote_of(self, player: str) -> str | None:
        vote = self._votes.get(player)
        return vote.key if vote and self._is_open(vote.key) else None

    def _unlettered(self) -> dict[str, Proposal]:
        """A proposal that the GM has taken is among the options."""
        lettered = {card["key"] for card in self.options}
        return {key: each for key, each in self.proposals.items() if key not in lettered | self.unchecked}

    def cards(self) -> list[Card]:
        return [each.planned.card | {"by": each.name} for each in self._unlettered().values()]

    def choices(self) -> list[Choice]:
        def voters(key: str) -> list[str]:
            return sorted(vote.name for vote in self._votes.values() if vote.key == key)

        def words(card: Card) -> str:
            return ", ".join([card["trip"], card["time"], *card["figures"]])

        found = [
            Choice(card["key"], card["letter"], voters(card["key"]), words(card)) for card in self.options
        ]
        for key, (_, name, (trip, route, card)) in self._unlettered().items():
            found.append(Choice(key, "", voters(key), words(card), name, trip, route))
        return found
