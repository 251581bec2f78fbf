import pytest

from starnav.errors import StarnavError
from starnav.model import Campaign, Sector, hexes
from starnav.model.subsectors import find_subsector, subsector_at, subsector_keys, subsector_title

MAP = Campaign.of(
    [
        Sector(id="m", name="Marches", subsectors=("Cronor", "Jewell", "Régina", "", "Rift")),
        Sector(id="d", name="Deneb", column=33, subsectors=("Pretoria", "Rift")),
        Sector(id="twin", name="Deneb", column=65),
        Sector(id="small", name="Pocket", row=41, columns=8, rows=10),
    ]
)


@pytest.mark.parametrize(
    ("text", "corner"),
    [("regina", (17, 1)), ("Marches/d", (25, 1)), ("Deneb/Rift", (41, 1)), ("Pocket", (1, 41))],
)
def test_a_subsector_is_found_by_name_or_letter(text, corner):
    assert find_subsector(MAP, text)[:2] == corner


@pytest.mark.parametrize(
    ("text", "advice"),
    [("Rift", "could be Deneb/Rift, Marches/Rift"), ("Jewel", "Did you mean Jewell"), ("", "The map has")],
)
def test_a_doubtful_name_gets_the_choices(text, advice):
    with pytest.raises(StarnavError, match=advice):
        find_subsector(MAP, text)


def test_every_subsector_has_a_key_that_finds_it_and_holds_its_own_hexes():
    keys = subsector_keys(MAP)
    assert len(keys) == 49
    for key, subsector in keys.items():
        assert find_subsector(MAP, key) == subsector
        assert {subsector_at(MAP, *cell) for cell in subsector.cells} == {subsector}
    assert subsector_title(MAP, keys["Régina"]) == "Régina · Subsector C · Marches"


@pytest.mark.parametrize("cell", [(1, 1), (4, -7)])
def test_the_hexes_in_range_make_a_hexagon(cell):
    assert [len(hexes.within(cell, reach)) for reach in (0, 1, 2, 6)] == [1, 7, 19, 127]
