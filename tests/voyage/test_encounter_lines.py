from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from starnav.errors import StarnavError
from starnav.voyage.encounters.reading import fault_in, read


@pytest.mark.parametrize(
    ("lines", "dice", "total", "result"),
    [
        ("2-4 Pirates\n5-9 Nothing\n10-12 A patrol", "2d6", 4, "Pirates"),
        ("4–6: Patrol\r\n\r\n1 to 2 - Pirates\r\n3.\t2 traders", "d6", 3, "2 traders"),
        ("01-50 Nothing\n51-00 Pirates", "d100", 100, "Pirates"),
        ("3-10 Low\n11-18 High", "3d6", 11, "High"),
        ("2d6 Encounter\n2-9 Nothing\n10+ Pirates", "2d6", 12, "Pirates"),
        ("| d4 | Result |\n|---|---|\n| 1-3 | Nothing |\n| 4 | [[Aster|home]] |", "d4", 4, "[[Aster|home]]"),
        ("11-36 Low\n41-66 High", "d66", 41, "High"),
        ("2d6 pirates\nA patrol\n3 traders\nNothing", "d4", 1, "2d6 pirates"),
        ("2d2\nLow\nMiddle\nHigh", "2d2", 3, "Middle"),
    ],
)
def test_tables_as_people_paste_them(lines, dice, total, result):
    assert (read(lines).dice_name, read(lines).result(total)) == (dice, result)


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        (" \n", "There are no results yet"),
        ("2-4 A\n7 B\n9-12 C", "No line has 5–6, 8, which 2d6 can give."),
        ("1-4 A\n\n3-6 B", "Lines 1 and 3 both have 3–4."),
        ("d6\n1-4 A\n5-8 B", "Line 3 has 8, which d6 cannot give."),
        ("d8\n1-6 A", "No line has 7–8"),
        ("2-4 A\n5-11 B", "No dice give 2 to 11."),
        ("0-9 A", "No dice give 0 to 9."),
        ("1-3 A\nPirates\n4-6 B", "Line 2 does not start with a number"),
        ("6-1 A", "Line 1 runs backwards"),
        ("1-3 A\n4-6", "Line 2 has no result"),
        ("1-3 A\n4+ B", "Line 2 has no end"),
        ("11-17 A\n21-66 B", "Line 1 has 17, which d66 cannot give."),
        ("d6\nA\nB", "d6 needs 6 lines, and there are 2."),
        ("1-999999999 A", "up to 20 dice of up to 10,000 sides"),
        ("d0\n1 A", "is not a throw"),
    ],
)
def test_a_fault_is_named_with_its_line(lines, fault):
    assert fault in fault_in(lines)


def test_rolls_follow_the_dice():
    two = Counter(read("2-12 A").roll(str(seed)) for seed in range(3600))
    assert set(two) == set(range(2, 13)) and 500 < two[7] < 700 and 60 < two[12] < 140
    d66 = read("11-66 A")
    assert {d66.roll(str(seed)) for seed in range(600)} == set(d66.totals)
    with pytest.raises(StarnavError, match="two digits from 1 to 6, so it cannot be 17"):
        d66.result(17)


@given(st.lists(st.text("0126d-+ .|%a٣", max_size=8), max_size=5))
def test_any_text_is_a_whole_table_or_a_fault(lines):
    text = "\n".join(lines)
    if not fault_in(text):
        table = read(text)
        assert all(sum(row.low <= total <= row.high for row in table.rows) == 1 for total in table.totals)
