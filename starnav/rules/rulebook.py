"""A rulebook that has been read, and what follows from it with no ship in mind."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from starnav.errors import StarnavError
from starnav.model import Hazard, Settings, Ship
from starnav.model.chart import USUAL_SPACE, Space
from starnav.rules.declared import Declared, Way
from starnav.rules.faults import unknown
from starnav.rules.formula import TAG_FUNCTIONS, Formula
from starnav.rules.steps import Amount, Result, Roll, Step, formulas_in

T = TypeVar("T")

# What a formula can know of a leg, besides the tags of its ends.
LEG_NAMES = ("distance", "steps", "penalty", "in_region", "lane", "lane_modifier", "beacon", "on_unrefined")
NO_ROLL = "no_roll"  # the band of a leg on which no result gives one
_MOST_REMEMBERED = 20_000


def is_tag(name: str) -> bool:
    return name.partition(":")[0] in TAG_FUNCTIONS


def is_of_leg(name: str) -> bool:
    return name in LEG_NAMES or is_tag(name)


def following(step: Step) -> list[str]:
    return list(dict.fromkeys(key for run in step.runs() for key in run))


class Book:
    """Get one from `book_of`. It never changes, and the same text gives the very same Book.

    Its parts are described in `declared.py` and `steps.py`. Tables keep the order of the file.
    """

    def __init__(self, parts: Declared, text: str, title: str) -> None:
        self.text, self.title = text, title  # the title is what a plan or a handout calls it
        self.name, self.about = parts.name, parts.about
        self.stats, self.range, self.drive = parts.stats, parts.range, parts.drive
        self.options, self.house, self.figures = parts.options, parts.house, parts.figures
        self.ways, self.barred, self.steps = parts.ways, parts.barred, parts.steps
        self.fuel, self.extras, self.hazards = parts.fuel, parts.extras, parts.hazards
        self.calendar, self.words = parts.calendar, parts.words

        self.main_way: Space = next(iter(self.ways))
        self.fallback_way = next((key for key, way in self.ways.items() if way.fallback), None)
        self.has_hull = any(stat.field == "hull" for stat in self.stats.values())
        results = {key: step for key, step in self.steps.items() if isinstance(step, Result)}
        self.bands = tuple(key for key, step in results.items() if step.band)
        self.has_disasters = any(step.disaster for step in results.values())
        throws = [step for step in self.steps.values() if isinstance(step, Roll | Amount)]
        self.repeated = frozenset(step.each for step in throws if isinstance(step, Amount) and step.each)
        self.kept = frozenset(step.keep for step in throws if step.keep)
        self.names_read = frozenset(name for each in formulas_in(parts) for name in each.names)
        self.tag_names = frozenset(filter(is_tag, self.names_read))
        self._remembered: dict[Hashable, Any] = {}

    def __repr__(self) -> str:
        return f"<Book {self.title!r}>"

    def remembered(self, key: Hashable, make: Callable[[], T]) -> T:
        """Work that depends only on the book and on `key`."""
        if (value := self.recall(key)) is None:
            value = make()
            self.remember(key, value)
        return value

    def recall(self, key: Hashable) -> Any:
        return self._remembered.get(key)

    def remember(self, key: Hashable, value: object) -> None:
        if len(self._remembered) > _MOST_REMEMBERED:
            self._remembered.clear()
        self._remembered[key] = value

    def way_key(self, space: Space) -> Space:
        """The model's default space stands for the main way of a book that has none of that name."""
        if space in self.ways:
            return space
        if space == USUAL_SPACE:
            return self.main_way
        raise StarnavError(f"{unknown(space, f'a way to travel in {self.title}', self.ways)}.")

    def way(self, space: Space) -> Way:
        return self.ways[self.way_key(space)]

    # A record keeps the keys of other books' ways, so that changing back loses nothing. Read its `spaces`
    # through these three, which give this book's defaults where it names none of this book's ways.

    def campaign_ways(self, settings: Settings) -> tuple[Space, ...]:
        return self._named(settings.spaces, [key for key, way in self.ways.items() if way.on])

    def ship_ways(self, ship: Ship) -> tuple[Space, ...]:
        return self._named(ship.spaces, [key for key, way in self.ways.items() if way.fitted])

    def hazard_ways(self, hazard: Hazard) -> tuple[Space, ...]:
        named = self._named(hazard.spaces, [self.main_way] if USUAL_SPACE in hazard.spaces else [])
        return tuple(key for key in named if self.ways[key].regions)

    def _named(self, spaces: tuple[Space, ...], usual: list[Space]) -> tuple[Space, ...]:
        return tuple([key for key in self.ways if key in spaces] or usual) if spaces else ()

    def in_use(self, settings: Settings, ways: tuple[Space, ...]) -> bool:
        """Whether to show a stat, an option or a House number that lists these `ways`."""
        return not ways or not set(ways).isdisjoint(self.campaign_ways(settings))

    def reached(self, keys: Iterable[str], after: Callable[[Step], Iterable[str]] = following) -> list[str]:
        """Those steps and all that they can lead to, depth first."""
        found: dict[str, None] = {}
        todo = list(keys)[::-1]
        while todo:
            if (key := todo.pop()) not in found:
                found[key] = None
                todo += list(after(self.steps[key]))[::-1]
        return list(found)

    def modifiers_of(self, step: Roll | Amount, way: Space) -> Mapping[Any, Formula]:
        return self.ways[way].modifiers | step.modifiers if step.modified else step.modifiers

    def deciding(self, step: Step, way: Space) -> Iterator[Formula]:
        """The formulas that a step's odds depend on."""
        for name in step.__struct_fields__:
            if name not in ("place", "modifiers"):
                yield from formulas_in(getattr(step, name))
        if isinstance(step, Roll | Amount):
            yield from self.modifiers_of(step, way).values()

    def reads(self, keys: tuple[str, ...], way: Space) -> tuple[str, ...]:
        """The names whose present values those steps, or any after them, can read."""

        def gathered() -> tuple[str, ...]:
            by_step = self.remembered(("reads", way), lambda: self._reads_by_step(way))
            return tuple(sorted({name for key in set(keys) for name in by_step[key]}))

        return self.remembered(("reads", way, keys), gathered)

    def _reads_by_step(self, way: Space) -> dict[str, set[str]]:
        reads: dict[str, set[str]] = {}
        before: dict[str, list[str]] = {key: [] for key in self.steps}
        for key, step in self.steps.items():
            reads[key] = {name for formula in self.deciding(step, way) for name in formula.names} - {"roll"}
            for later in following(step):
                before[later].append(key)
        todo = [(key, name) for key, names in reads.items() for name in names]
        while todo:
            key, name = todo.pop()
            for earlier in before[key]:
                if name not in reads[earlier] and name != getattr(self.steps[earlier], "keep", ""):
                    reads[earlier].add(name)
                    todo.append((earlier, name))
        return reads
