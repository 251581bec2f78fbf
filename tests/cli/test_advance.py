import json

import pytest

from starnav.document import load
from starnav.model import CalendarEvent, Place, Ship
from starnav.store.database import write_campaign
from starnav.voyage import log
from tests.voyage.maps import LEG, line_map, region


@pytest.fixture
def path(tmp_path):
    rival = Ship(id="rival", name="Shrike", crew=False, range=2.5, place=Place(star="a"))
    fair = CalendarEvent(id="fair", name="The fair", at=48, place=Place(star="b"))
    write_campaign(tmp_path / "c.starnav", line_map(rival, fair, region(8, 9, begins=24)))
    return tmp_path / "c.starnav"


def test_a_rival_is_rolled_ahead_and_the_calendar_catches_up(cli, path):
    cli(
        "fly", path, "@ship", "Cinder", "--ship", "Shrike", "--leaves", "2 Jan", "--dice", "13,13", "--commit"
    )
    said = cli("advance", path, 4).stdout
    assert "Fell due: The fair at Brume, 3 Jan 3200" in said and "Began: The Maw" in said
    info = json.loads(cli("info", path, "--json").stdout)
    assert (info["now"], info["date"]) == (96, "5 Jan 3200")
    assert info["ships"] == [
        {"name": "Petrel", "crew": True, "position": [0, 0, 0], "under_way": False},
        {"name": "Shrike", "crew": False, "position": [1, 0, 0], "under_way": True},
    ]


def test_fly_stops_for_an_event_and_goes_on_from_the_ship(cli, path):
    fly = "fly", path, "@ship", "Cinder", "--dice", "13", "--commit", "--json"
    first, second = (json.loads(cli(*fly).stdout) for _ in range(2))
    assert (first["fate"], first["events_due"][0]["name"], len(first["legs"])) == ("stopped", "The fair", 1)
    assert (second["fate"], second["legs"][0]["from"]) == ("arrives", "Brume")


@pytest.mark.parametrize("days", ["-1", "nan", "inf", "soon", "1e300"])
def test_bad_days_change_nothing(cli, path, days):
    result = cli("advance", path, days)
    assert result.exit_code == 2 and "DAYS" in result.stderr and load(path).settings.now == 0


def test_a_second_voyage_starts_where_and_when_the_first_ends(cli, path):
    for goal in ("Brume", "Cinder"):
        cli("fly", path, "@ship", goal, "--ship", "Shrike", "--dice", "13", "--commit")
    legs = [(entry.start.star, entry.began) for entry in log.entries(load(path))]
    assert legs == [("a", 0), ("b", LEG)]
