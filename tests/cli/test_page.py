import json
from contextlib import closing

import pytest

from starnav import Document
from tests.pages.places import LINE


@pytest.fixture
def path(tmp_path):
    with closing(Document.create(tmp_path / "line.starnav", LINE)) as document:
        return document.path


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_page_is_the_players_unless_the_gm_asks(cli, path, form):
    words = ("Highport", "Berths", "Fair", "Ghost ship", "Ambush", "port is bribed")
    players, gm = (cli("page", path, "dross", *form, *whose).output for whose in ([], ["--gm"]))
    assert [word for word in words if word in players] == list(words[:3])
    assert all(word in gm for word in words)


def test_a_secret_is_refused_like_a_name_that_nothing_has(cli, path):
    assert cli("page", path, "Ghost ship", "--gm").output.startswith("Dross ›\nGhost ship (Rumour) [secret]")
    secret, nothing = (cli("page", path, name) for name in ("Ghost ship", "Ghost shop"))
    assert secret.exit_code == 1
    assert secret.output.replace("ship", "shop") == nothing.output


def test_fly_prints_the_page_and_an_event_is_due_only_until_the_ship_has_been(cli, path):
    text = cli("fly", path, "Aster", "Dross", "--commit").output
    assert all(words in text for words in ("Due here: Ambush", "GM: The port is bribed.", "It is adrift."))
    assert "Due here: Fair" not in text
    cli("fly", path, "Dross", "Aster", "--commit")
    arrivals = json.loads(cli("fly", path, "Aster", "Dross", "--json").output)["arrivals"]
    assert [(each["page"]["name"], each["events_due"]) for each in arrivals] == [("Brill", []), ("Dross", [])]


@pytest.mark.parametrize(("suffix", "last"), [("html", "Last"), ("json", "**Last**"), ("csv", "**Last**")])
def test_an_itinerary_has_the_words_of_links_and_data_keeps_the_rest_as_typed(cli, path, suffix, last):
    for flags, name in (([], "(unknown)"), (["--gm"], "Ghost ship")):
        output = path.with_name(f"trip.{suffix}")
        cli("route", path, "Aster", "Dross", "-o", output, "--force", *flags)
        text = output.read_text("utf-8")
        assert f"{last} stop before Dross and {name}." in text
        assert "[[" not in text
