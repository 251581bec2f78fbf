"""Reserves, leaving, and what the start of a turn brings."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from starnav.battle.figures import BATTLE
from starnav.battle.table import area_of, moved, name_of, overlaps, put, section_name, sections
from starnav.errors import StarnavError
from starnav.model.battle import Battle, Fleet, Order, Report, Warship


class Muster(NamedTuple):
    """A fleet's victory points."""

    on_table: int
    total: int
    needed: int  # on the table at the start


def turn_name(battle: Battle) -> str:
    return f"Turn {battle.turn}" if battle.turn else "Setting up"


def share(battle: Battle) -> int:
    return BATTLE.share if battle.share is None else battle.share


def muster(battle: Battle, fleet: Fleet) -> Muster:
    ships = [ship for ship in battle.ships if ship.fleet == fleet.id]
    total = sum(ship.points for ship in ships)
    return Muster(
        sum(ship.points for ship in ships if ship.on_table), total, -(-total * share(battle) // 100)
    )


def unfit_to_cross(ship: Warship) -> str | None:
    if ship.archaic:
        return "it is archaic"
    if ship.size < BATTLE.crossing_size:
        return f"it is under size {BATTLE.crossing_size:g}"
    return "its drives are half damaged or worse" if ship.drive_damage >= BATTLE.crossing_damage else None


def just_arrived(battle: Battle, ship: Warship) -> bool:
    return ship.arrived == battle.turn


def cannot_declare(battle: Battle, ship: Warship) -> str | None:
    """Why the ship cannot declare that it leaves. It declares as it moves, so it must be able to move."""
    if not battle.turn:
        return "the battle has not begun"
    if ship.state != "table":
        return "it has declared already" if ship.on_table else "it is not on the table"
    if just_arrived(battle, ship):
        return "it arrived this turn, and cannot move"
    return "it is helpless, and cannot move" if ship.helpless else unfit_to_cross(ship)


def held_back(battle: Battle, ship: Warship) -> str | None:
    """Why a ship that has declared would fail to leave, if the next turn began now."""
    nulled = any(piece.kind == "null_field" and overlaps(ship, piece) for piece in battle.terrain)
    return unfit_to_cross(ship) or ("it is in a null field" if nulled else None)


def reported(battle: Battle, text: str) -> Battle:
    return replace(battle, reports=(*battle.reports, Report(turn=battle.turn, text=text)))


def _order(battle: Battle, turn: int, section: int) -> Order:
    if section not in sections(battle):
        raise StarnavError(f"This table has no {section_name(battle, section)}.")
    return Order(turn=turn, section=section)


def reserve(battle: Battle, ship: Warship, order: Order | None) -> Battle:
    """Hold the ship in reserve under a secret order, or with None start it on the table."""
    if battle.turn:
        raise StarnavError("Reserves are fixed before the battle begins.")
    order = order and _order(battle, order.turn, order.section)
    return put(battle, replace(ship, state="reserve" if order else "table", order=order))


def declare(battle: Battle, ship: Warship, back: tuple[int, int] | None = None) -> Battle:
    """The ship will leave as the next turn starts. `back` is its secret note: turns away, and section."""
    if reason := cannot_declare(battle, ship):
        raise StarnavError(f"{name_of(ship)} cannot leave: {reason}.")
    if back and back[0] < 1:
        raise StarnavError("A ship stays away for at least one turn.")
    order = _order(battle, battle.turn + 1 + back[0], back[1]) if back else None
    battle = put(battle, replace(ship, state="leaving", returning=bool(back), order=order))
    return reported(battle, f"{name_of(ship)} declares that it will leave{', and return' * bool(back)}.")


def problems(battle: Battle) -> Iterator[str]:
    """What must be settled before the next turn can start."""
    for ship in battle.ships:
        if ship.state == "due":
            yield f"{name_of(ship)} must arrive this turn, in {section_name(battle, ship.section)}."
    if battle.turn:
        return
    for fleet in battle.fleets:
        on_table, total, needed = muster(battle, fleet)
        if on_table < needed:
            yield f"{name_of(fleet)} needs {needed:,} of its {total:,} points on the table, not {on_table:,}."
    for ship in battle.ships:
        if ship.order and (reason := unfit_to_cross(ship)):
            yield f"{name_of(ship)} cannot be a reserve: {reason}."
        elif ship.order and ship.order.section not in sections(battle):
            yield f"{name_of(ship)} is ordered to {section_name(battle, ship.order.section)}, which has gone."


def coming(battle: Battle) -> Iterator[tuple[Warship, str]]:
    """Each ship that the start of the next turn changes, and what is said of it."""
    queue = Counter[int | None]()
    for ship in battle.ships:
        name = name_of(ship)
        if ship.state == "leaving" and (reason := held_back(battle, ship)):
            yield (
                replace(ship, state="table", returning=False, order=None),
                f"{name} fails to leave: {reason}.",
            )
        elif ship.state == "leaving":
            yield replace(ship, state="away"), f"{name} leaves{', and will return' * ship.returning}."
        elif not ship.on_table and ship.order and ship.order.turn <= battle.turn + 1:
            due = replace(ship, state="due", section=ship.order.section, returning=False, order=None)
            # Its spot starts in the middle of its section, beside any other ship that is due there.
            left, top, right, bottom = area_of(battle, due.section)
            due = moved(
                battle, due, (left + right) / 2, min((top + bottom) / 2 + 4 * queue[due.section], bottom)
            )
            queue[due.section] += 1
            verb = "returns" if ship.returning else "arrives from reserve"
            yield due, f"{name} {verb}, in {section_name(battle, due.section)}."


def next_turn(battle: Battle) -> Battle:
    """The players see the table from the first turn, when the reserves are safely off it."""
    if unsettled := list(problems(battle)):
        raise StarnavError(" ".join(unsettled))
    after = replace(battle, turn=battle.turn + 1, shown=battle.shown or not battle.turn)
    for ship, text in coming(battle):
        after = reported(put(after, ship), text)
    return after
