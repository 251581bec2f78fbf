"""Messages relayed between beacons, in a book that has them."""

from starnav.errors import StarnavError
from starnav.model import Course, Settings, Ship
from starnav.model.units import LY_PER_PARSEC
from starnav.model.voyage import Throw
from starnav.model.words import HOURS_PER_YEAR
from starnav.rules.cases import Case, cases
from starnav.rules.declared import Relay
from starnav.rules.dice import Roller
from starnav.rules.house_numbers import campaign_values
from starnav.rules.library import book_of
from starnav.rules.resolver import Resolver
from starnav.rules.travel import Rules


def exists(settings: Settings) -> bool:
    book = book_of(settings)
    return bool(book.extras.relay and book.extras.relay.way in book.campaign_ways(settings))


def _relay(settings: Settings) -> Relay:
    book = book_of(settings)
    if not book.extras.relay:
        raise StarnavError(f"{book.title} has no relays.")
    return book.extras.relay


def hours(settings: Settings, parsecs: float) -> float:
    speed = _relay(settings).speed.within(campaign_values(settings), 1e-6, 1e15)
    return parsecs * LY_PER_PARSEC * HOURS_PER_YEAR / speed


def _losses(settings: Settings) -> list[Case]:
    relay, rules = _relay(settings), Rules(settings, Ship())
    values = rules.values(Course(distance=0, space=relay.way))
    return [case for case in cases(rules.book, relay.way, relay.step, values) if case.then]


def loss_chance(settings: Settings) -> float:
    return sum(case.chance for case in _losses(settings))


def roll_loss(settings: Settings, roller: Roller | None = None) -> tuple[bool, Throw]:
    """Whether the message is lost, and the throw that says so."""
    relay = _relay(settings)
    resolver = Resolver(Rules(settings, Ship()), Course(distance=0, space=relay.way))
    resolution = resolver.finish(resolver.start(relay.step), roller or Roller())
    throw = resolution.throws[0]
    return any(case.low <= throw.value <= case.high for case in _losses(settings)), throw
