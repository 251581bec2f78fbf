"""What a rulebook declares besides its steps. docs/writing-a-rulebook.md explains each key."""

from typing import Literal

import msgspec

from starnav.model.settings import Month
from starnav.model.units import Unit, reworded
from starnav.rules.formula import Formula, Text
from starnav.rules.steps import Data, DiceFormula, Modifiers, Step

StatValue = bool | int | float | str | None  # a choice's value is its option's key


def _power(label: str, unit: str = "") -> int:
    """1 for a distance in parsecs, -1 for a figure per parsec, and 0 for any other."""
    if unit in ("pc", "parsecs"):
        return 1
    return -1 if (unit or label).endswith((" per parsec", " a parsec", "/pc")) else 0


class StatOption(Data, frozen=True, kw_only=True):
    """One option of a choice, such as a drive. Formulas read its figures as `stat.figure`."""

    name: str
    price: float | None = None  # None: not for sale
    note: str = ""  # in place of a price
    figures: dict[str, float] = msgspec.field(default_factory=dict)


class Column(Data, frozen=True, kw_only=True):
    """How one figure of a choice's options is printed."""

    heading: str
    shown_as: Literal["number", "hours", "modifier"] = "number"

    @property
    def power(self) -> int:
        return 0 if self.shown_as == "modifier" else _power(self.heading)

    def heading_in(self, unit: Unit) -> str:
        return reworded(self.heading, unit) if self.power else self.heading


class Stat(Data, frozen=True, kw_only=True):
    """A figure that each ship has. `stats.py` reads and sets its value."""

    label: str
    kind: Literal["number", "whole", "yes-no", "choice", "age"] = "number"  # an age is days, and grows
    default: Formula | None = None  # of the stats before it; with none, a number may be left empty
    min: Formula = Formula("0")
    max: Formula = Formula("1000000000")
    unit: str = ""
    tip: str = ""
    group: str = ""  # the heading that it comes under in the ship's form
    none: str = "None"  # how it reads when it is empty
    brief: Text = Text("")  # how it reads in a one-line description
    brief_none: str = ""  # the same when it is empty, or no
    route_row: bool = False
    ways: tuple[str, ...] = ()  # it shows only in a campaign with one of these
    when: Formula | None = None  # and only while this holds
    field: str = ""  # the field of `Ship` that holds it; with none, `Ship.stats` does
    options: dict[str, StatOption] = msgspec.field(default_factory=dict)
    default_option: str = ""
    title: str = ""  # of the printed table of its options
    heading: str = ""  # over their names there
    columns: dict[str, Column] = msgspec.field(default_factory=dict)

    @property
    def power(self) -> int:
        """How it follows the campaign's unit. A whole number counts the book's own units, and does not."""
        return _power(self.label, self.unit) if self.kind == "number" else 0


class HouseNumber(Data, frozen=True, kw_only=True):
    """A number, or a yes-or-no option, that a campaign can set."""

    label: str
    default: bool | int | float
    min: float = 0
    max: float = 1_000_000_000
    unit: str = ""
    tip: str = ""
    ways: tuple[str, ...] = ()  # it shows only in a campaign with one of these

    @property
    def whole(self) -> bool:
        return isinstance(self.default, int)

    @property
    def power(self) -> int:
        return 0 if self.whole else _power(self.label, self.unit)


class Bar(Data, frozen=True, kw_only=True):
    when: Formula
    reason: Text  # a clause with no capital and no full stop


class Fallback(Data, frozen=True, kw_only=True):
    """It makes a way the one that a ship limps on by. No campaign can turn that way off."""

    stat: str  # the yes-or-no stat that opens it, and that limping on sets
    otherwise: str  # why any other ship that is not fitted for it is barred
    offer: str = "Limp on"


class Way(Data, frozen=True, kw_only=True):
    """A way to travel. The model calls its key a `Space`."""

    name: str
    hours: Formula  # a leg's planned time
    start: tuple[str, ...] = ()  # the steps that a leg starts with
    checks: bool = True  # with none, a leg skips its steps and takes the planned time
    modifiers: Modifiers = msgspec.field(default_factory=dict)  # for the throws that are `modified`
    on: bool = True  # in a new campaign
    fitted: bool = True  # to a new ship
    barred: tuple[Bar, ...] = ()
    lanes: bool = True  # a leg along a lane is charted
    regions: bool = True  # hazards can apply in it
    exposed: Literal["never", "watched", "always"] = "never"  # watched: within sight of a watch post
    crossing: bool = False  # a null field bars its start, and a nebula its end
    line: Literal["solid", "dashed", "dotted", "dash-dot"] = "solid"
    color: str = ""  # "#rrggbb"; empty: the style's own
    fallback: Fallback | None = None
    tables: tuple[str, ...] = ()  # those to print, with all that they lead to; by default, all


class FuelSource(Data, frozen=True, kw_only=True):
    name: str
    tags: tuple[str, ...] = ()  # a star needs one of these; with none, any star will do
    unless: tuple[str, ...] = ()  # and none of these
    when: Formula | None = None
    price: Formula = Formula("0")  # for each unit
    hours: Formula = Formula("0")  # for each unit; with `dice`, it can read `roll`
    dice: DiceFormula | None = None
    unrefined: bool = False


class Fuel(Data, frozen=True, kw_only=True):
    unit: str
    tank: str  # these three name stats
    aboard: str
    unrefined: str = ""
    purified: Formula | None = None  # while it holds, no fuel is unrefined
    burn: Formula  # whole units for a leg
    sources: dict[str, FuelSource]


class Hop(Data, frozen=True, kw_only=True):
    """A trip inside a system."""

    step: str
    way: str


class Relay(Data, frozen=True, kw_only=True):
    """Messages between beacons, in a campaign with that way."""

    step: str  # a chance that the message is lost
    way: str
    speed: Formula  # times that of light


class Extras(Data, frozen=True, kw_only=True):
    hop: Hop | None = None
    relay: Relay | None = None
    battles: tuple[str, ...] = ()  # a campaign with one of these ways has the battle window
    watch_ly: Formula = Formula("1000")  # the sight of a new watch post


class Presets(Data, frozen=True, kw_only=True):
    """The penalty that each kind of new hazard starts with."""

    cluster: Formula = Formula("-2")
    distortion: Formula = Formula("-3")
    wormhole: Formula = Formula("-4")
    black_hole: Formula = Formula("-5")


class Calendar(Data, frozen=True, kw_only=True):
    """The fields of `Settings` that a new campaign takes from the book."""

    start_year: int = 3200
    start_day: int = 1
    date_format: str = "{day} {mon} {year}"
    months: tuple[Month, ...] = ()


class Words(Data, frozen=True, kw_only=True):
    """The book's own words, as they read in the middle of a sentence."""

    gm: str = "GM"
    pilot: str = "pilot"
    crew: str = "crew"
    leg: str = "leg"
    lane: str = "lane"
    mishap: str = "mishap"
    disaster: str = "disaster"
    target: str = "target"
    money: str = "credits"
    ship: str = "Ship"  # a new ship's name
    called: str = "if it is called for"  # of a check that an earlier throw may skip
    repeats_left: str = "the number of throws to come"  # what a printed table has for {repeats_left}


class Declared(Data, frozen=True, kw_only=True):
    """A whole file."""

    name: str  # as commands take it, and as JSON reports it
    title: str = ""
    about: str = ""
    range: str = ""  # the key of the stat that is the longest leg
    drive: str = ""  # the key of the stat that "Which drive?" varies
    barred: tuple[Bar, ...] = ()  # from every way
    stats: dict[str, Stat] = msgspec.field(default_factory=dict)
    options: dict[str, HouseNumber] = msgspec.field(default_factory=dict)
    house: dict[str, HouseNumber] = msgspec.field(default_factory=dict)
    figures: dict[str, Formula] = msgspec.field(default_factory=dict)
    ways: dict[str, Way]
    steps: dict[str, Step] = msgspec.field(default_factory=dict)
    fuel: Fuel | None = None
    extras: Extras = Extras()
    hazards: Presets = Presets()
    calendar: Calendar = Calendar()
    words: Words = Words()
