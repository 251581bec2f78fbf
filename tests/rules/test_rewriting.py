import re
import tomllib
from pathlib import Path

import pytest

from starnav.rules import BUILT_IN, BookError, built_in, read_book
from starnav.rules.locating import offset_of
from starnav.rules.rewriting import new_row, put, rename, rewritten, tables_in, value_at


def leaves(data, keys=()):
    for key, value in data.items():
        yield from leaves(value, (*keys, key)) if isinstance(value, dict) else [(*keys, key)]


TEXTS = {name: built_in(name).text for name in BUILT_IN} | {
    "dotted keys": (Path(__file__).parent / "books" / "hyperlanes.toml").read_text("utf-8"),
    "scattered": "[a.x]\nb.c = 1\nb.d = 2\nb.e = 3\n[z]\ny = 1\n[a.w]\nk = 1\n[a.x.f]\ng = 1\nh = 2\ni = 3",
}


@pytest.mark.parametrize("name", TEXTS)
def test_edits_do_to_the_text_what_they_do_to_plain_data(name):
    text = TEXTS[name]
    expected = tomllib.loads(text)
    edits = []
    for number, keys in enumerate(leaves(expected)):
        renamed = (*keys[:-1], f"{number} to x")
        edits += [
            [put(keys, 'a "b"\n# c\\')],
            [put(keys, None), put((*keys[:-1], "new", "deep"), 1.5)],
            [rename(keys, ""), rename((*keys[:-1], ""), renamed[-1])],
        ][number % 3]
    for edit in edits:
        edit(expected)
    result = rewritten(text, edits)
    assert tomllib.loads(result) == expected
    assert set(re.findall(r"^#.*", text, re.M)) <= set(result.splitlines())


@pytest.mark.parametrize("name", BUILT_IN[:4])
def test_a_row_can_be_added_to_any_table(name):
    text = built_in(name).text
    data = tomllib.loads(text)
    tables = [key for key, step in tables_in(data, ("steps",)).items() if "rows" in step]
    assert tables
    for key in tables:
        book = read_book(rewritten(text, new_row(data, key)))
        assert "new_result_1" in book.steps[key].rows.values()
        assert set(value_at(data, ("steps", key, "rows")).values()) < set(book.steps[key].rows.values())


def test_a_new_row_fills_the_gap_that_a_larger_die_leaves():
    text = rewritten(built_in("dark-stars").text, [put(("steps", "meltdown_chart", "dice"), "d20")])
    rows = tomllib.loads(rewritten(text, new_row(tomllib.loads(text), "meltdown_chart")))
    assert rows["steps"]["meltdown_chart"]["rows"]["13 to 20"] == "new_result_1"


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ('dice = "3d8"', 'dice = "3x8"', 'dice = "3x8"'),
        ('"0" = "on_time"\n', "", "steps.navigation.rows]"),
        ("hours = 96", 'hours = "x"', 'hours = "x"'),
        ('"Old charts" = "max', '"Old charts" = "mox', '"Old charts"'),
        ('when = "archaic"', 'when = "old"', "barred = ["),
        ("slip = 10", "slip = = 10", "= 10"),
    ],
)
def test_a_fault_is_found_in_the_text(old, new, found):
    text = built_in("dark-stars").text.replace(old, new)
    with pytest.raises(BookError) as refusal:
        read_book(text)
    assert text[offset_of(refusal.value, text) :].startswith(found)
