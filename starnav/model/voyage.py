"""What the dice did, a voyage under way, and the log that it leaves."""

from typing import Annotated, Literal

from msgspec import Meta

from starnav.model.base import Count, GmOnly, Hours, Public, Record, Value
from starnav.model.chart import Feature, Place, Space
from starnav.model.plan import Leg, Refuel, Trip
from starnav.model.references import HangsOn
from starnav.model.ship import Held

Fate = Literal["arrives", "diverted", "lost"]
Who = Literal["gm", "pilot", "crew"]
How = Literal["rolled", "typed", "picked"]
Known = Literal["now", "arrival", "never"]  # when the crew learns of something
Damage = tuple[int, int]  # hull points, or percent of the hull that is left
Item = Literal["income", "fuel", "tolls", "running", "drive", "spending"]


class Throw(Value, frozen=True, kw_only=True):
    """One throw, or with no dice, one choice."""

    reason: Public[str]
    who: Public[Who] = "gm"
    dice: Public[str] = ""
    value: Public[int] = 0
    result: Public[str] = ""
    modifiers: GmOnly[tuple[tuple[str, int], ...]] = ()
    target: GmOnly[int | None] = None
    how: GmOnly[How] = "rolled"
    known: GmOnly[Known] = "now"


class Event(Value, frozen=True, kw_only=True):
    """A result from the tables, with its narration."""

    key: Public[str]
    name: Public[str]
    text: Public[str]
    known: GmOnly[Known] = "now"


class Encounter(Value, frozen=True, kw_only=True):
    """A throw on one of the GM's tables. It keeps its own words, so it outlives the table."""

    table: GmOnly[str] = ""  # its id
    name: GmOnly[str] = ""
    dice: GmOnly[str] = ""
    value: GmOnly[int | None] = None
    how: GmOnly[How] = "rolled"
    text: GmOnly[str] = ""
    fault: GmOnly[str] = ""  # why the table could not be thrown
    told: GmOnly[bool] = False  # its text has been added to the entry's notes

    @property
    def waits(self) -> bool:
        return self.value is None and not self.fault


class Payment(Value, frozen=True, kw_only=True):
    """A line of a ship's account."""

    item: Public[Item]
    amount: Public[Annotated[float, Meta(ge=-1e30, le=1e30)]]  # below zero: paid out


class Tally(Value, frozen=True, kw_only=True):
    """What the results on a leg add up to."""

    fate: GmOnly[Fate] = "arrives"
    mishap: GmOnly[bool] = False
    meltdown: GmOnly[bool] = False
    factor: GmOnly[float] = 1.0
    delay: GmOnly[Hours] = 0.0
    # A further factor and further hours, which the crew does not live through.
    slip: GmOnly[float] = 1.0
    jump: GmOnly[Hours] = 0.0
    hull: GmOnly[tuple[Damage, ...]] = ()
    engine: GmOnly[int] = 0
    interrupted: GmOnly[bool] = False


class Resolution(Value, frozen=True, kw_only=True):
    """A leg's dice so far. It holds all that is needed to go on."""

    todo: GmOnly[tuple[str, ...]] = ()  # keys of the steps still to come
    band: GmOnly[str] = "no_roll"
    tally: GmOnly[Tally] = Tally()
    throws: GmOnly[tuple[Throw, ...]] = ()
    events: GmOnly[tuple[Event, ...]] = ()


class Voyage(Record, frozen=True, kw_only=True):
    """A ship's latest voyage. It stays when it is over, until that ship sets out again."""

    ship: GmOnly[Annotated[str, HangsOn("Ship", may_dangle=True)]] = ""
    trip: GmOnly[Trip] = Trip()
    legs: GmOnly[tuple[Leg, ...]] = ()  # as planned
    at: GmOnly[Count] = 0  # the index of the leg being flown
    over: GmOnly[bool] = False
    began: GmOnly[Hours] = 0.0
    clock: GmOnly[Hours] = 0.0  # the calendar hour that this ship has reached
    leaves: GmOnly[Hours | None] = None  # once it is over: when a ship without the crew is to set out next
    seed: GmOnly[str] = ""
    thrown: GmOnly[Count] = 0
    called: GmOnly[bool] = False  # the time in port and the refuelling of that leg are in the log
    # From the first throw of a leg: the leg on the true map, and its dice.
    leg: GmOnly[Leg | None] = None
    resolution: GmOnly[Resolution | None] = None
    halted: GmOnly[str | None] = None  # the log entry of a leg that waits for the GM's word


class LogEntry(Feature, frozen=True, kw_only=True):
    """A leg, an in-system hop, or an event such as a repair, which `name` describes."""

    number: Public[Count] = 0  # its place in the log; dates can run backwards
    kind: Public[Literal["leg", "hop", "event"]] = "event"
    ship: Public[str] = ""
    ship_name: Public[str] = ""
    voyage: GmOnly[str] = ""
    leg: GmOnly[Count] = 0  # its index in that voyage
    began: Public[Hours] = 0.0  # a calendar hour
    planned_hours: Public[Hours] = 0.0  # for the distance covered
    outside_hours: Public[Hours] = 0.0
    ship_hours: Public[Hours] = 0.0
    start: Public[Place | None] = None
    goal: Public[Place | None] = None  # where it was bound
    spot: Public[Place | None] = None  # where it was interrupted
    end: Public[Place | None] = None  # where it left the ship
    space: Public[Space] = "t-space"
    distance: Public[float] = 0.0  # covered
    hazards: Public[tuple[str, ...]] = ()  # ids
    charted: GmOnly[bool] = False
    exposed: GmOnly[bool] = False
    seen_by: GmOnly[tuple[str, ...]] = ()
    band: Public[str] = ""
    fate: Public[Fate | Literal["stopped"]] = "arrives"  # stopped: short of its goal, and no worse
    mishap: Public[bool] = False
    hull_damage: Public[int] = 0  # below zero for a repair
    engine_damage: Public[int] = 0
    throws: Public[tuple[Throw, ...]] = ()
    events: Public[tuple[Event, ...]] = ()
    tally: GmOnly[Tally | None] = None  # kept where the leg was interrupted, so that the spot can be moved
    share: GmOnly[Annotated[float, Meta(gt=0, le=1)]] = 1.0  # of the leg, covered
    # Until its ship next reaches a star, a crew has only its own clock to go by, and the campaign's
    # calendar keeps to that. Till then, this is the hour at which they believe that the entry began.
    reckoned: GmOnly[Hours | None] = None
    gate: Public[bool] = False
    refuel: Public[Refuel | None] = None
    fuel_left: Public[int | None] = None  # after a leg or a refuelling, in a book with fuel
    payments: Public[tuple[Payment, ...]] = ()
    daily_cost: Public[float] = 0.0  # paid for each of its days aboard
    overwrote: GmOnly[Held] = ()  # the stats that it changed, such as the fuel aboard, as they were before
    sighted: GmOnly[tuple[str, ...]] = ()  # the ids of the secret stars that it revealed
    surveyed: GmOnly[tuple[str, ...]] = ()  # and of the star that it surveyed, if it did
    encounters: GmOnly[tuple[Encounter, ...]] = ()

    @property
    def ended(self) -> float:
        return self.began + self.outside_hours

    @property
    def account(self) -> tuple[Payment, ...]:
        """Its payments and its running costs, which follow its time if that is changed."""
        running = self.daily_cost * self.ship_hours / 24
        return (*self.payments, Payment(item="running", amount=-running)) if running else self.payments
