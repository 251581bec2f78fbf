import gzip

import pytest

from starnav import StarnavError
from starnav.formats import Options, limits, read_map, traveller
from tests.formats.samples import CSV, REPORTS, TAB, named


def test_zones_and_gas_giants_without_a_pbg(tmp_path):
    imported = read_map([REPORTS / "sec-zone-then-gas-giant.txt"])
    for path, data in traveller.files(tmp_path / "out.tab", imported.campaign).items():
        path.write_bytes(data)
    for each in (imported, read_map([tmp_path / "out.tab"])):
        assert {name: (s.zone, "gas giant" in s.tags) for name, s in named(each).items()} == {
            "Orrin": ("amber", True),
            "Pell": ("red", True),
            "Quill": ("amber", False),
            "Rusk": ("", True),
        }


@pytest.mark.parametrize(
    "row",
    [
        "0101 Orrin        B564777-9  N Ag Ri           R G",
        "0101 B564777-9  N Ag Ri  R G  Orrin",
        "Orrin 0101 B564777-9  N Ag Ri  G  Red",
        "Orrin 0101 B564777-9  N Ag Ri  G R",
        "Orrin 0101 B564777-9  N Ag Ri            123 Im R",
        "0101 B564777-9  N Ag Ri         R  123 Im Orrin",
        "Orrin\xa00101\xa0B564777-9  N Ag Ri  R\xa0G",
        "\x1b[31mOrrin 0101 B564777-9  N Ag Ri  R G\x1b[0m",
        "Hex,Name,UWP,Zone,Gas giant\n0101,Orrin,B564777-9,Red,Y",
    ],
)
def test_other_generators_rows(read, row):
    star = named(read(row + "\n"))["Orrin"]
    assert (star.zone, "gas giant" in star.tags, star.body) == ("red", True, "unknown")


@pytest.mark.parametrize(
    "end", ["Ag Ri           123 Im Red dwarf", "(Big Red) Ag    123 Im", "Ag Ri           123 Im A"]
)
def test_no_zone_is_invented(read, end):
    imported = read(f"Orrin 0101 B564777-9  N {end}\nPell  0102 B564777-9  N Ag Ri           123 Im K\n")
    assert named(imported)["Orrin"].zone == ""


def test_what_is_not_understood_in_a_row_is_reported(read):
    assert "not understood" in read("Orrin 0101 B564777-9  N Ag Q Ri\n").report.warnings[0]


def test_a_guessed_encoding_is_named_and_can_be_put_right(write):
    path = REPORTS / "cp1251.csv"
    assert "Windows-1252" in read_map([path]).report.warnings[0]
    mended = read_map([path, write("b.csv", "Name,x,y\nЯa,9,9\n")], Options(encoding="Windows-1251"))
    assert set(named(mended)) == {"Сириус", "Вега", "Альтаир", "Яa"}
    assert not mended.report.warnings
    with pytest.raises(StarnavError, match="not an encoding"):
        read_map([path], Options(encoding="rot13"))


def test_a_unit_in_a_heading():
    assert named(read_map([REPORTS / "watch-in-parsecs.csv"]))["A"].watch_ly == pytest.approx(32.6, abs=0.05)


def test_an_option_that_does_not_apply_is_reported(read):
    assert "--radius does not apply" in read(TAB, radius=2).report.warnings[0]
    assert not read(CSV, radius=2e4).report.warnings


def test_a_column_with_no_heading_goes_by_the_name_that_messages_give_it():
    roles = {"Column 3": "name", "Column 4": "x", "Column 5": "y", "Column 6": "z"}
    assert set(named(read_map([REPORTS / "no-header.csv"], Options(columns=roles)))) == {
        "Orrin",
        "Pell",
        "Quill",
    }


@pytest.mark.parametrize("name", ["known-to-the-crew.csv", "not-secret.csv"])
def test_secrets_stay_secret_and_no_kind_is_invented(name):
    stars = named(read_map([REPORTS / name]))
    assert {name: (s.secret, s.body) for name, s in stars.items()} == {
        "Open": (False, "unknown"),
        "Pirate base": (True, "unknown"),
    }


def test_gzip_is_unpacked_up_to_the_limit(read, monkeypatch):
    packed = gzip.compress(CSV.encode() + b"\n" * 5000)
    assert named(read(packed)) == named(read(CSV))
    with pytest.raises(StarnavError, match="damaged or truncated"):
        read(packed[:-12])
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    with pytest.raises(StarnavError, match="when unpacked"):
        read(packed)
