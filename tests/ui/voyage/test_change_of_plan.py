"""Changing the plan at a star on the way."""

import json

import pytest

from starnav.document import Document
from starnav.model import CalendarEvent
from starnav.ui.route.navigator import Navigator
from starnav.voyage import purse
from tests.voyage.books import under
from tests.voyage.test_fuel import begun


def at_brume(*records):
    flight, _ = begun(under("classic-jump", *records, stats={"port_days": 2}))
    flight.roll("leg")
    return flight


@pytest.mark.parametrize("command", ["roll_route", "roll_leg", "roll_end"])
def test_other_fuel_on_the_same_stops_is_what_gets_flown(open_window, qtbot, command):
    flight = at_brume()
    window = open_window(flight.campaign)
    session, panel = window.session, window.show_panel("voyage")
    qtbot.waitUntil(lambda: session.plan is not None, timeout=20_000)
    window.findChild(Navigator).choose("cheapest")
    assert session.plan.route.expected_hours == pytest.approx(9 * 24 + 3.5)
    assert "Gas giant" in panel.prompts.leg.text()
    window.commands[command].trigger()
    campaign = session.campaign
    (call,) = (entry for entry in campaign.log.values() if entry.refuel)
    assert call.refuel.name == "Gas giant" and call.planned_hours == pytest.approx(51.5)
    assert purse.balance(campaign, campaign.ship) is None
    assert campaign.voyage_of(campaign.ship).id == flight.voyage.id
    session.undo()
    assert session.campaign == flight.campaign


def test_going_on_by_the_command_line_spends_the_days_in_port(cli, tmp_path):
    path = tmp_path / "game.starnav"
    Document.create(
        path, under("classic-jump", CalendarEvent(id="e", at=100), stats={"port_days": 3})
    ).close()
    runs = [cli("fly", path, start, "Cinder", "--commit", "--json") for start in ("Aster", "@ship")]
    first, second = (json.loads(run.stdout) for run in runs)
    assert (first["fate"], second["fate"]) == ("stopped", "arrives")
    assert first["outside_hours"] + second["outside_hours"] == 17 * 24
