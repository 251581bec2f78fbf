import json

import pytest

from starnav.document import Document, load
from starnav.model import Ship
from starnav.store.database import Store, StoreError, write_campaign
from starnav.voyage import log
from starnav.voyage.flight import Flight, Halt
from tests.voyage.books import under
from tests.voyage.maps import LEG, flown, halted, line_map, region


@pytest.fixture
def stored(tmp_path):
    def store(campaign):
        write_campaign(tmp_path / "c.starnav", campaign)
        return tmp_path / "c.starnav"

    return store


@pytest.fixture
def fly(cli):
    return lambda path, *more: json.loads(cli("fly", path, "Aster", "Cinder", "--json", *more).stdout)


def test_typed_dice_on_the_true_map_change_no_file(fly, stored):
    path = stored(line_map(region(2.5, 3.5, secret=True)))
    before = path.read_bytes()
    result = fly(path, "--dice", "1,7,13,2,20,9")
    legs = result.pop("legs")
    assert result == {
        "rules": "dark-stars",
        "fate": "arrives",
        "outside_hours": 11 * LEG + 48,
        "ship_hours": 2 * LEG + 48,
        "hull": 51,
        "engine_damage": 0,
        "fuel_left": None,
        "cost": 0,
        "purse": None,
    }
    assert [(leg["band"], len(leg["rolls"])) for leg in legs] == [("meltdown", 2), ("major_setback", 4)]
    assert path.read_bytes() == before


def test_it_takes_every_option_of_route(cli, fly, stored, tmp_path):
    path, asked = stored(line_map()), ("--options", "--deadline", 14)
    routed = json.loads(cli("route", path, "Aster", "Cinder", "--json", *asked).stdout)
    result = fly(path, *asked, "-o", tmp_path / "trip.md")
    assert result["options"] == routed["options"] and "Brume" in (tmp_path / "trip.md").read_text(
        encoding="utf-8"
    )
    assert result["deadline_chance"] == routed["options"][0]["deadline_chance"]
    assert "Arrives within 14 d" in cli("fly", path, "Aster", "Cinder", "--deadline", 14).stdout
    again = cli("fly", path, "Aster", "Cinder", "--commit", "-o", tmp_path / "trip.md")
    assert again.exit_code == 1 and "--force" in again.stderr and not load(path).log


def test_a_seed_repeats_and_commit_writes_the_same_log_as_the_window(fly, stored):
    path = stored(line_map())
    assert fly(path, "--seed", 5) == fly(path, "--seed", 5, "--commit") != fly(path, "--seed", 6)
    ours, theirs = load(path), flown(line_map(), seed=5).campaign
    assert [log.told(ours, e) for e in log.entries(ours)] == [
        log.told(theirs, e) for e in log.entries(theirs)
    ]
    assert (ours.ship, ours.settings) == (theirs.ship, theirs.settings)


def test_commit_keeps_the_ships_own_figures_and_notes(fly, stored):
    path = stored(line_map(Ship(range=2.5, gm_notes="Bugged")))
    assert fly(path, "--drive", 1, "--dice", "9,1,1,4,13", "--commit")["outside_hours"] == 97
    ship = load(path).ship
    assert (ship.drive, ship.hull, ship.gm_notes, ship.place.star) == (3, 56, "Bugged", "c")


def test_a_campaign_with_no_ship_that_the_crew_knows_gets_one(fly, stored):
    path = stored(line_map(Ship(secret=True)))
    fly(path, "--dice", 13, "--commit")
    assert sorted((s.secret, bool(s.place)) for s in load(path).ships.values()) == [
        (False, True),
        (True, False),
    ]


def test_a_diversion_stops_the_voyage_and_waits_in_the_file(fly, stored):
    path = stored(line_map())
    assert fly(path, "--dice", "1,3,20,13")["fate"] == "arrives"
    result = fly(path, "--dice", "1,3", "--fight", "--commit")
    assert (result["fate"], len(result["legs"])) == ("diverted", 1)
    assert isinstance(Flight(load(path), Ship()).question, Halt)


def test_a_secret_wall_stops_it(fly, stored):
    result = fly(stored(line_map(region(2.5, 3.5, secret=True, impassable=True))), "--dice", 13)
    assert result["fate"] == "diverted" and "The Maw" in result["barred"][0]


def test_the_readable_form(cli, stored):
    result = cli("fly", stored(line_map()), "Aster", "Brume", "--dice", "13,5")
    assert (
        "Trained pilot +2 = 15 against 15 → On time" in result.stdout and "Arrived at Brume" in result.stdout
    )
    assert "not needed: 5" in result.stderr
    assert "stays where it is" in cli("fly", stored(line_map()), "Aster", "Aster").stdout


@pytest.mark.parametrize(("dice", "code"), [("13,21", 1), ("0", 1), ("1,x", 2)])
def test_bad_dice_store_nothing(cli, stored, dice, code):
    path = stored(line_map())
    assert cli("fly", path, "Aster", "Cinder", "--dice", dice, "--commit").exit_code == code
    assert load(path) == line_map()


def test_a_commit_that_cannot_be_stored_fails(cli, stored, monkeypatch):
    def full(self):
        raise StoreError("The disk is full.")

    monkeypatch.setattr(Store, "transaction", full)
    result = cli("fly", stored(line_map()), "Aster", "Brume", "--commit")
    assert (result.exit_code, result.stdout) == (1, "") and "not stored" in result.stderr


def test_commit_needs_a_campaign(cli, tmp_path):
    from starnav.formats.geojson import dumps

    (tmp_path / "m.geojson").write_bytes(dumps(line_map()))
    result = cli("fly", tmp_path / "m.geojson", "Aster", "Brume", "--commit")
    assert result.exit_code == 1 and "starnav import" in result.stderr


def test_another_book_and_its_stats_hold_for_one_voyage(cli, fly, stored):
    path = stored(line_map())
    result = fly(path, "--rules", "plain", "--stat", "days_per_jump=3", "--commit")
    assert (result["rules"], result["outside_hours"], result["hull"]) == ("plain", 144, None)
    after = load(path)
    assert (after.settings.rules, after.settings.now, after.ship.stats) == ("dark-stars", 144, ())
    assert after.ship.place.star == "c" and len(after.log) == 2
    assert json.loads(cli("info", path, "--json").stdout)["rules"] == "dark-stars"
    assert "Hull" not in cli("fly", path, "Aster", "Brume", "--rules", "plain").stdout


def test_a_misjump_by_another_book_is_stored_as_over(fly, stored):
    path = stored(line_map())
    more = "--rules", "classic-jump", "--stat", "jump=4", "--stat", "overdue=1", "--dice", "12,1,3,1"
    result = fly(path, *more, "--commit")
    assert result["fate"] == "diverted" and result["legs"][0]["ends_at"]["position"] == pytest.approx(
        [0, 3, 0]
    )
    after = load(path)
    assert after.voyage_of(after.ship).over and "overdue" not in dict(after.ship.stats)


def test_fuel_and_cost_are_reported_as_route_has_them(cli, fly, stored):
    path = stored(under("classic-jump", stats={"port_days": 1, "daily_cost": 100}))
    routed = json.loads(cli("route", path, "Aster", "Cinder", "--json").stdout)
    result = fly(path, "--commit")
    for key in ("cost", "refuel", "fuel_left", "planned_hours"):
        assert [leg[key] for leg in result["legs"]] == [leg[key] for leg in routed["legs"]]
    assert (result["cost"], result["purse"], result["fuel_left"]) == (21_500, -21_500, 0)
    assert dict(load(path).ship.stats)["fuel"] == 0


def test_a_rival_goes_on_with_the_fuel_at_the_end_of_its_log(cli, fly, stored):
    path = stored(under("classic-jump", Ship(id="rival", name="Rival", crew=False)))
    fly(path, "--ship", "Rival", "--commit")
    back = json.loads(cli("fly", path, "@ship", "Brume", "--ship", "Rival", "--json").stdout)
    assert back["fate"] == "arrives" and back["legs"][0]["refuel"]["amount"] == 2


def test_a_route_from_an_interruption_counts_no_new_check(cli, tmp_path):
    flight, path = halted(line_map(region(0.5, 1.5)), "stopped", stops="abc"), tmp_path / "halt.starnav"
    Document.create(path, flight.campaign).close()
    going_on, afresh = (
        json.loads(cli("route", path, "@ship", "Cinder", "--json", *more).stdout)["legs"]
        for more in ([], ["--prefer", "fastest"])
    )
    assert [leg["to"] for leg in going_on] == ["Brume", "Cinder"]
    assert going_on[0]["mishap"] == 0 < afresh[0]["mishap"]
