import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from starnav import player_view
from starnav.battle import aids
from starnav.battle.arrival import arrive
from starnav.battle.table import find, put, removed
from starnav.battle.turns import declare, muster, next_turn, problems, reserve
from starnav.errors import StarnavError
from starnav.formats.geojson import dumps
from starnav.model.battle import Order
from tests.battle.builders import battle, campaign, ship, terrain


def held(key, turn=2, section=1, **fields):
    return ship(key, state="reserve", order=Order(turn=turn, section=section), **fields)


def seen(table):
    return dumps(player_view(campaign(table)))


@pytest.mark.parametrize(
    ("on_table", "in_reserve", "share", "short"),
    [(10, 10, None, False), (10, 11, None, True), (0, 0, None, False), (1, 2, 33, False), (1, 2, 34, True)],
)
def test_the_share_that_starts_on_the_table(on_table, in_reserve, share, short):
    table = battle(ship("A", points=on_table), held("B", points=in_reserve), share=share)
    assert muster(table, table.fleets[0])[:2] == (on_table, on_table + in_reserve)
    if short:
        with pytest.raises(StarnavError, match="blue needs"):
            next_turn(table)
    else:
        assert next_turn(table).turn == 1


def test_a_reserve_needs_a_ship_that_can_cross_and_a_real_section():
    table = battle(held("Small", size=0.5), held("Lost", section=6), layout="quadrants", share=0)
    small, lost = problems(table)
    assert "under size 1" in small and "quadrant 6" in lost
    with pytest.raises(StarnavError, match="no quadrant 5"):
        reserve(table, table.ships[0], Order(turn=1, section=5))
    with pytest.raises(StarnavError, match="before the battle"):
        reserve(replace(table, turn=1), table.ships[0], None)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"size": 0.9}, "under size 1"),
        ({"drive_damage": 50}, "half damaged"),
        ({"archaic": True}, "archaic"),
        ({"helpless": True}, "helpless"),
        ({"arrived": 1}, "arrived this turn"),
        ({"state": "leaving"}, "declared already"),
    ],
)
def test_who_cannot_declare(fields, said):
    with pytest.raises(StarnavError, match=said):
        declare(battle(turn=1), ship("A", **fields))


@pytest.mark.parametrize(
    ("meanwhile", "said"),
    [
        ({"drive_damage": 49}, "A leaves, and will return."),
        ({"x": 60}, "A leaves, and will return."),  # a nebula does not hold it
        ({"drive_damage": 50}, "A fails to leave: its drives are half damaged or worse."),
        ({"x": 30}, "A fails to leave: it is in a null field."),
    ],
)
def test_leaving_is_settled_as_the_next_turn_starts(meanwhile, said):
    table = battle(ship("A"), terrain("null_field", 30, 10, 4), terrain("nebula", 60, 10, 4), turn=1)
    table = declare(table, table.ships[0], (1, 2))
    table = next_turn(put(table, replace(table.ships[0], **meanwhile)))
    assert table.reports[-1].text == said
    assert next_turn(table).ships[0].state == ("table" if "fails" in said else "due")


def test_a_ship_must_come_back_on_its_turn():
    table = next_turn(battle(ship("A"), ship("B", y=20)))
    table = declare(declare(table, table.ships[0], (2, 6)), table.ships[1])
    states = []
    for _ in range(3):
        table = next_turn(table)
        states.append([each.state for each in table.ships])
    assert states == [["away", "away"], ["away", "away"], ["due", "away"]]
    with pytest.raises(StarnavError, match="A must arrive this turn, in section 6"):
        next_turn(table)
    assert next_turn(arrive(table, table.ships[0], 10)).turn == 5


@given(st.integers(1, 5), st.integers(1, 6), st.sampled_from(["blue", "ambush"]))
def test_the_players_see_nothing_of_a_reserve_until_it_is_due(turn, section, fleet):
    plain, hidden = (
        battle(ship("A"), share=0),
        battle(held("Knife", turn, section, fleet=fleet), ship("A"), share=0),
    )
    assert not player_view(campaign(hidden)).battles
    plain, hidden = replace(plain, shown=True), replace(hidden, shown=True)
    for _ in range(turn):
        assert seen(hidden) == seen(plain)
        plain, hidden = next_turn(plain), next_turn(hidden)
    known = player_view(campaign(hidden)).battles["battle"]
    assert find(known, "Knife").section == section and f"in section {section}" in known.reports[-1].text


@given(st.integers(1, 4), st.integers(1, 6))
def test_the_players_see_nothing_of_a_return_order_until_it_is_due(away, section):
    start = next_turn(battle(ship("A")))
    one, other = declare(start, start.ships[0], (away, section)), declare(start, start.ships[0], (9, 1))
    for _ in range(away + 1):
        assert seen(one) == seen(other)
        one, other = next_turn(one), next_turn(other)
    assert seen(one) != seen(other)


def test_a_fleet_takes_its_ships_with_it():
    table = removed(battle(ship("A"), ship("B", fleet="red"), terrain("planet", 5, 5, 2)), "blue")
    assert [item.name for item in (*table.fleets, *table.ships)] == ["red", "B"] and table.terrain


@pytest.mark.parametrize(
    ("speed", "degrees", "cost"), [(12, 180, 24), (12, 90, 12), (5, 45, 3), (7, 0, 0), (1, 1, 1)]
)
def test_an_archaic_ship_pays_to_turn(speed, degrees, cost):
    assert aids.turning_cost(speed, degrees) == cost


def test_attack_modifiers():
    table, old, new, late = battle(turn=2), ship("Old", archaic=True), ship("New"), ship("Late", arrived=2)

    def total(*attack, **flags):
        return sum(amount for _, amount in aids.attack_modifiers(table, *attack, **flags))

    assert [total(old, new), total(old, new, surprise=True), total(old, old), total(new, old)] == [
        -2,
        0,
        0,
        0,
    ]
    assert [total(new, late), total(old, late), total(new, replace(late, arrived=1))] == [-2, -4, 0]
    with pytest.raises(StarnavError, match="cannot fire"):
        total(late, new)


def test_only_a_second_twenty_that_does_damage_knocks_out_the_drive():
    table = battle(ship("A"), turn=1)
    throws = [(20, True), (19, True), (20, False)]
    assert [
        aids.knock_out(table, ship("A"), second, damaged=damaged).ships[0].helpless
        for second, damaged in throws
    ] == [
        True,
        False,
        False,
    ]
    with pytest.raises(StarnavError, match="1 to 20"):
        aids.knock_out(table, ship("A"), 21)
    with pytest.raises(StarnavError, match="archaic"):
        aids.knock_out(table, ship("A", archaic=True), 20)
