"""The manual's page on the rules keeps in step with the data."""

from starnav.model import Settings
from starnav.paths import DOCS
from starnav.rules import built_in, printed_tables

HOUSE = built_in("dark-stars").house
PAGE = (DOCS / "rules.md").read_text(encoding="utf-8")


def test_it_lists_every_house_number_and_no_other():
    rows = [line.strip("| ").split(" | ") for line in PAGE.partition("## House numbers")[2].splitlines()[6:]]
    listed = {name: [float(n.replace(",", "").replace("−", "-")) for n in figures] for name, *figures in rows}
    assert listed == {
        h.label + f" ({h.unit})" * bool(h.unit): [h.default, h.min, h.max] for h in HOUSE.values()
    }


def test_it_has_every_row_of_the_tables():
    in_prose = ("Charted course", "Meltdown chart, each of two at once")
    rows = [row for table in printed_tables(Settings()) if table.title not in in_prose for row in table.rows]
    assert [row for row in rows if f"| {row[0]} | {row[1]} |" not in PAGE] == []
