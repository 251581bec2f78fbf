"""One star's entries."""

import re
from collections import ChainMap
from collections.abc import Container
from random import Random
from typing import Any, NamedTuple

from starnav.generate.systems import worlds
from starnav.generate.systems.ports import fuel_at, port_facts, port_grade, profile, tag_keys
from starnav.generate.systems.surroundings import Surroundings
from starnav.generate.systems.tables import UNKNOWN, Dice, Topic
from starnav.generate.systems.worlds import KINDS, WORLD_TRAITS, traits_of
from starnav.model import Entry, Star, links
from starnav.model.folding import folded
from starnav.model.world_codes import digit_at
from starnav.rules import Book

WORLDS = ("planet", "belt", "station")  # the categories that can be a main world
_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII")
_KIND_BY_LABEL = {kind.label: key for key, kind in KINDS.items()}
_SPACEFARING = 7  # the tech level


class Throws(NamedTuple):
    """Nothing that is thrown for the GM's eyes moves the dice of what players read."""

    public: Dice
    private: Dice
    names: ChainMap[str, None]  # those that are given already, as links compare them


class Standing(NamedTuple):
    """What a star has already, and keeps."""

    open: list[Entry]  # those that are not secret, nor under a secret entry; in the order of its page
    secret: list[Entry]
    more_worlds: bool  # whether lesser worlds are wanted beside those that it has


def _sentences(*texts: str) -> str:
    return " ".join(filter(None, texts))


class System:
    def __init__(
        self,
        star: Star,
        standing: Standing,
        around: Surroundings,
        book: Book,
        throws: Throws,
        ids: Container[str],
    ) -> None:
        self.star, self.standing, self.around, self.ids = star, standing, around, ids
        self.dice, self.private, self.names = throws
        self.book, self.fuel, self.code = book, fuel_at(star, book), profile(star)
        self.topic = around.topic(star, self.dice)
        self.made: list[Entry] = []

    def entries(self) -> list[Entry]:
        """The ones that it lacks."""
        world = self._main_world()
        self._port(world)
        if "peopled" in self.topic.traits:
            self._person(world)
        if not self._has("hook"):
            self._hook()
            self._rumour()
        if self.star.secret and not any(entry.category == "secret" for entry in self.standing.secret):
            title, text = self.private.row("secret", self.topic)
            self._add("secret", title, secret=True, gm_notes=self.private.worded(text, self.topic))
        return self.made

    def _has(self, *categories: str) -> Entry | None:
        return next((entry for entry in self.standing.open if folded(entry.category) in categories), None)

    def _add(self, category: str, name: str, of: Entry | None = None, **fields: Any) -> Entry:
        key = (self.private if category == "secret" else self.dice).randbytes(6).hex()
        while key in self.ids:  # the same seed has been used here before
            key = Random(key).randbytes(6).hex()
        self.made.append(Entry(id=key, of=(of or self.star).id, category=category, name=name, **fields))
        return self.made[-1]

    def _text(self, table: str, chance: float = 1, topic: Topic | None = None) -> str:
        return self.dice.text(table, topic or self.topic) if self.dice.chance(chance) else ""

    def _fresh(self, table: str, chance: float = 1, topic: Topic | None = None) -> str:
        """A name that leads to one thing only: from a table while that lasts, or else a new word."""
        known = self.around.known
        names = [self._text(table, chance, topic) for _ in range(3 if chance == 1 else 1)]
        while True:
            name = names.pop() if names else self.dice.word()
            key = links.key_of(name)
            taken = (links.by_name(each).ids for each in (known.stars, known.entries))
            if name and key not in self.names and not any(key in each for each in taken):
                self.names[key] = None
                return name

    def _link(self, entry: Entry) -> str:
        return f"[[{links.writable(entry.name)}]]"

    def _settle(self, kind: str, power: int) -> None:
        size = "few" if power < 3 else "town" if power < 6 else "many"
        self.topic.traits |= traits_of(kind) | ({"peopled", size} if power else set())
        if self.code:
            tech = digit_at(self.code, 8)
            self.topic.traits |= {"uwp", "lowtech"} if tech is not None and tech < _SPACEFARING else {"uwp"}
        self.topic.call(export=self._text("export"), want=self._text("want"))

    def _main_world(self) -> Entry:
        kind = worlds.main_kind(self.star, self.fuel, self.dice)
        power = worlds.population_power(self.star, kind, self.fuel, self.dice)
        world = next(filter(self._could_be_main, self.standing.open), None)
        is_new = world is None
        if world:
            kind, power = self._adopted(world, power)
        else:
            self._settle(kind, power)
            world = self._new_world(kind, power)
        if links.writable(world.name):
            self.topic.call(world=self._link(world))
        else:
            self.topic.call(world="the main world")
        if (is_new and not self._has(*WORLDS)) or self.standing.more_worlds:
            self._lesser_worlds(kind)
        return world

    def _could_be_main(self, entry: Entry) -> bool:
        """A lesser world from these tables has its type for its only fact."""
        is_lesser = bool(entry.rolled) and [heading for heading, _ in entry.facts] == ["Type"]
        is_world = folded(entry.category) in WORLDS or ("Type", KINDS["marker"].label) in entry.facts
        return entry.of == self.star.id and is_world and not is_lesser

    def _adopted(self, world: Entry, power: int) -> tuple[str, int]:
        """Go by what its facts say. Where they say nothing, write nothing that depends on its kind."""
        facts = dict(world.facts)
        kind, people = _KIND_BY_LABEL.get(facts.get("Type", "")), facts.get("Population", "").lower()
        if people:
            digits = len(re.sub(r"\D", "", people))
            power = 0 if people in ("none", "0") else 6 if "illion" in people else max(digits - 1, 1)
        elif not self.code:
            power = max(power, 3)
        self._settle(kind or "marker", power)
        if not kind:
            self.topic.traits.add(UNKNOWN)
        if exports := facts.get("Exports"):
            self.topic.call(export=exports)
        return kind or "marker", power

    def _new_world(self, kind: str, power: int) -> Entry:
        dice, topic = self.dice, self.topic
        is_seat = power and "capital" in tag_keys(self.star) and "faction" in topic.traits
        scene = _sentences(self._text("look"), self._text("feature", 0.45))
        if power:
            life = _sentences(
                self._text("seat" if is_seat else "home", 1 if is_seat else 0.7), self._text("custom")
            )
        else:
            life = self._text("abandoned")
        notes = _sentences(scene, life, self._text("warning") if self.star.zone else "")
        facts = [("Type", KINDS[kind].label)]
        if not self.code:  # or else the star's own facts give these
            if airs := KINDS[kind].airs:
                gravity = dice.uniform(0.7, 1.35) if "air" in topic.traits else dice.uniform(0.2, 1.2)
                facts += [("Air", dice.choice(airs)), ("Gravity", f"{gravity:.1f} g")]
            if power:
                facts += [
                    ("Population", worlds.population_text(power, dice)),
                    ("Ruled by", self._text("government")),
                ]
        facts.append(("Exports", topic.words["export"]) if power else ("Population", "none"))
        # Traveller calls a system after its main world, and a station is all that its system has.
        is_namesake = links.writable(self.star.name) and (self.code or kind == "station")
        name = self.star.name if is_namesake else self._fresh("world_name", 0.4)
        world = self._add(KINDS[kind].category, name, notes=notes, facts=tuple(facts))
        if "ground" in topic.traits and dice.chance(0.2):
            self._add("moon", self._fresh("world_name", 0.2), world, notes=self._text("moon"))
        if dice.chance(0.15):
            title, text, truth = dice.row("place", topic)
            notes, gm_notes = dice.worded(text, topic), self.private.worded(truth, topic)
            self._add("place", dice.worded(title, topic), world, notes=notes, gm_notes=gm_notes)
        return world

    def _lesser_worlds(self, main: str) -> None:
        kinds = worlds.lesser_kinds(self.star, main, self.fuel, self.dice)
        for entry in self.standing.open:
            if (kind := _KIND_BY_LABEL.get(dict(entry.facts).get("Type", ""))) in kinds:
                kinds.remove(kind)
        # The hot ones lie nearest the star, and the cold ones furthest out.
        kinds.sort(key=("furnace", "acid", "rock", "haze", "belt", "giant", "ice").index)
        numerals = sorted(self.dice.sample(_NUMERALS, min(len(kinds), len(_NUMERALS))), key=_NUMERALS.index)
        is_numbered = self.star.name.isalpha() and self.dice.chance(0.6)
        taken = {entry.name for entry in self.standing.open}
        for kind in kinds:
            name = f"{self.star.name} {numerals.pop(0)}" if is_numbered and numerals else ""
            if kind == "belt":
                name = f"{self.dice.word()} Belt"
            elif not name or name in taken:
                name = self._fresh("world_name", 0.1)
            topic = self.topic.about(traits_of(kind), without=WORLD_TRAITS)
            table = "giant" if kind == "giant" else "glimpse"
            notes = _sentences(
                self._text(table, topic=topic), self._text("aside", 0.3 * (kind != "giant"), topic)
            )
            self._add(KINDS[kind].category, name, notes=notes, facts=(("Type", KINDS[kind].label),))

    def _port(self, world: Entry) -> None:
        sold, is_peopled = self.fuel.sold, "peopled" in self.topic.traits
        grade: str = port_grade(self.star)
        if sold and grade != "major":
            grade = "minor"
        if grade == "none" or self._has("port"):
            return
        if not is_peopled:
            grade = "unmanned" if sold else "mooring"
        topic = self.topic.about([grade or "field", *(["sells"] if sold else [])])
        name = self._fresh("port_name", topic=topic.about(["minor"]) if grade == "unmanned" else topic)
        life = self._text("port_life" if is_peopled else "empty_port", 0.85, topic)
        facts = port_facts(self.star, self.book) | {"Services": self._text("services", is_peopled, topic)}
        notes = _sentences(self._text("port_look", topic=topic), life)
        self._add("port", name, world, notes=notes, facts=tuple(fact for fact in facts.items() if fact[1]))

    def _person(self, world: Entry) -> None:
        person = self._has("person")
        if not person and not self._has("hook"):
            notes = self._text("person_sketch")
            gm_notes = self.private.text("private", self.topic) if self.private.chance(0.5) else ""
            person = self._add("person", self._fresh("name"), world, notes=notes, gm_notes=gm_notes)
        self.topic.call(person=self._link(person) if person and links.writable(person.name) else "a local")

    def _hook(self) -> None:
        dice, topic = self.dice, self.topic
        is_peopled = "peopled" in topic.traits
        if "hazard" in topic.traits:
            table = "hazard_job" if is_peopled else "hazard_find"
        elif is_peopled:
            table = "faction_job" if "faction" in topic.traits and dice.chance(0.45) else "job"
        else:
            table = "find"
        title, text, *truths = dice.row(table, topic)
        if "faction" in topic.traits and "{faction}" not in text:
            text += " {interest}"
        elif is_peopled and dice.chance(0.4):
            text += " {pay}"
        truth = self.private.worded(self.private.choice(truths), topic)
        if (near := self.around.secret_near(self.star)) and self.private.chance(0.6):
            topic.call(hidden=near[1])
            truth += f"\n\n{self.private.text(near[0], topic)}"
        self._add("hook", title, notes=dice.worded(text, topic), gm_notes=truth)

    def _rumour(self) -> None:
        """It is secret until the GM lets the crew hear it, so it too comes from the public dice."""
        if "peopled" in self.topic.traits and self.dice.chance(0.35):
            text, *truths = self.dice.row("rumour", self.topic)
            truth = self.private.worded(self.private.choice(truths), self.topic)
            self._add("rumour", "", secret=True, notes=self.dice.worded(text, self.topic), gm_notes=truth)
