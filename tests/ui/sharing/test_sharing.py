"""Share in the window, with a real server and players on the loopback."""

import sys
from contextlib import ExitStack, closing

import pytest
import segno
from msgspec.structs import replace
from PySide6.QtCore import Qt

from starnav.document import Document
from starnav.model import Lane, Ship, Star, Stop, Trip, hexes
from starnav.model.places import place_of
from starnav.ui.core import jobs
from starnav.ui.exporting.dialog import ExportDialog
from starnav.ui.sharing.bar import ShareBar
from starnav.ui.sharing.control import ShareControl
from starnav.ui.sharing.dialog import ShareDialog, qr_code
from starnav.ui.sharing.pings import Pings
from starnav.web import messages, network, one_file
from starnav.web.ways import route_key
from tests.export.charts import adding, chain, changing
from tests.web.players import PATIENCE, Player, at, fetched, part


class Table:
    def __init__(self, window, qtbot, players):
        self.window, self.session, self._qtbot, self._players = window, window.session, qtbot, players
        window.commands["share"].trigger()
        self.dialog, self.bar, self.control = map(window.findChild, (ShareDialog, ShareBar, ShareControl))

    def click(self, button):
        self._qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * PATIENCE)

    def settle(self):
        for _ in range(3):
            self.until(lambda: not any(job.busy for job in self.window.findChildren(jobs.Latest)))
            self._qtbot.wait(20)

    def start(self):
        self.click(self.dialog.switch)
        self.until(self.dialog.link.text)

    def join(self, name="Ann"):
        return self._players.enter_context(closing(Player(self.dialog.link.text(), name)))

    def plan(self, *stars):
        chart = self.session.campaign
        self.session.set_trip(
            Trip(stops=tuple(Stop(place=place_of(chart, chart.stars[key])) for key in stars))
        )
        self.settle()


@pytest.fixture
def table(open_window, qtbot):
    x, y = hexes.centre(4, 1)
    stars = (
        Star(id="way", name="Roundabout", x=x, y=y),
        Star(id="hush", name="Hush", x=0.0, y=-9.0, secret=True),
    )
    window = open_window(at(adding(chain(), *stars), "s0"))
    assert not window.findChild(ShareBar)
    with ExitStack() as players:
        yield Table(window, qtbot, players)
        window.findChild(ShareControl).stop()


def test_it_is_off_until_it_is_started_and_then_the_window_says_so(table, qapp, monkeypatch):
    dialog, bar = table.dialog, table.bar
    assert (table.control.sharing, bar.isVisible(), dialog.where.currentText()) == (
        None,
        False,
        "This computer only",
    )
    table.start()
    url = dialog.link.text()
    assert url.startswith("http://127.0.0.1:")
    assert dialog.code.pixmap().toImage().convertedTo(qr_code(url, 250).format()) == qr_code(url, 250)
    table.click(dialog.copy)
    assert qapp.clipboard().text() == url
    table.join().sees()
    table.until(lambda: "Sharing on this computer only  ·  1 player" in bar.text.text() and bar.isVisible())

    table.click(dialog.renew)
    table.until(lambda: dialog.link.text() != url)
    old, url = url, dialog.link.text()
    assert (fetched(old)[0], fetched(url)[0]) == (404, 200)
    process = table.control.sharing.link.process
    table.click(bar.stop)
    assert (process.returncode is None, bar.isVisible(), dialog.link.text()) == (False, False, "")
    assert table.control.wanted.token not in url


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only 127.0.0.1")
def test_the_local_network_is_the_gms_choice(open_window, qtbot, monkeypatch):
    monkeypatch.setattr(network, "local_networks", lambda: [network.Network("127.0.0.2", "wifi")])
    table = Table(open_window(chain()), qtbot, None)
    table.start()
    qtbot.keyClick(table.dialog.where, Qt.Key.Key_Down)
    table.until(lambda: table.dialog.link.text().startswith("http://127.0.0.2:"))
    assert "Sharing on the local network" in table.bar.text.text()
    process = table.control.sharing.link.process
    table.window.close()
    assert process.returncode is not None


def test_the_qr_code_is_the_links_module_for_module():
    url = f"http://192.168.1.20:8000/{'ab' * 16}/"
    image, rows = qr_code(url, 250), list(segno.make_qr(url).matrix_iter())
    step = image.width() // len(rows)
    drawn = [
        [image.pixelColor(x * step, y * step).value() == 0 for x in range(len(rows))]
        for y in range(len(rows))
    ]
    assert drawn == [[bool(dark) for dark in line] for line in rows]


def test_the_gm_sees_the_tally_and_pings_and_takes_a_proposal_with_one_click(table):
    table.start()
    table.plan("s0", "s3")
    ann, bo = table.join("Ann"), table.join("<b>Bo")
    option = ann.sees(lambda state: state["options"])["options"][-1]
    ann.act("vote", key=option["key"])
    [detour] = bo.ask("plan", stops=[None, "s1", "way"])
    bo.act("propose", key=detour["key"])
    bo.act("ping", x=3.0, y=-2.0)
    table.until(lambda: len(table.bar.choices.rows) == 2 and table.window.findChild(Pings).showing)
    voted, proposed = table.bar.choices.rows.values()
    assert voted.text.text().startswith(f"{option['letter']}: 1 vote (Ann).")
    assert proposed.text.text().startswith("<b>Bo’s route: 1 vote (<b>Bo). Port00 → Roundabout")
    assert proposed.text.textFormat() == Qt.TextFormat.PlainText
    table.window.canvas.grab()

    table.click(voted.take)
    table.settle()
    assert table.session.plan.route.stops[1:] == [leg["to"] for leg in option["legs"]]
    campaign = table.session.campaign
    rival = Ship(id="rival", name="Shrike", crew=False, place=place_of(campaign, campaign.stars["s2"]))
    table.session.edit("Rival", [rival, replace(campaign.settings, active_ship="rival")])
    table.settle()
    table.click(proposed.take)
    table.settle()
    assert (table.session.plan.ship.id, table.session.plan.route.stops) == (
        "ship",
        ["Port00", "Port01", "Roundabout"],
    )
    bo.sees(lambda state: [each["key"] for each in state["options"]] == [detour["key"]])
    assert (bo.state["proposals"], bo.state["votes"]) == ([], {detour["key"]: ["<b>Bo"]})


@pytest.mark.parametrize("true_map", [False, True])
def test_edits_to_secrets_send_nothing_and_undo_is_followed(table, true_map):
    table.start()
    if true_map:
        table.window.commands["true_map"].trigger()
    table.plan("s0", "s3")
    ann, session, link, sent = table.join(), table.session, table.control.sharing.link, []
    ann.sees(lambda state: state["options"])
    send = link.send
    link.send = lambda order: (sent.append(order), send(order))
    hush = session.campaign.stars["hush"]
    session.edit("Move", [replace(hush, x=hexes.centre(9, 9)[0])])
    session.set_plan(None)  # as when planning again is slow
    table.window.canvas.steady._take()
    table.settle()
    session.edit("Note", [replace(session.campaign.stars["s1"], gm_notes="A trap")])
    session.edit("Delete", delete=["hush"])
    table.settle()
    session.edit("Rename", [replace(session.campaign.ships["ship"], name="Swift")])
    ann.sees(lambda state: state["ship"].startswith("Swift"))
    assert isinstance(sent[0], messages.Records)
    assert b"Swift" in bytes(sent[0].put)
    session.undo()
    ann.sees(lambda state: state["ship"].startswith("Kestrel"))


def test_the_voyage_panel_sends_a_throw_only_while_sharing(table):
    table.plan("s1", "s3")
    table.window.commands["set_out"].trigger()
    prompts = table.window.show_panel("voyage").prompts
    assert prompts.die.isVisible() and not prompts.send.isVisible()
    table.start()
    ann = table.join()
    assert ann.sees()["throw"] == ""
    table.click(prompts.send)
    assert ann.sees(lambda state: state["throw"])["throw"] == prompts.heading.text()
    table.click(prompts.roll_throw)
    ann.sees(lambda state: not state["throw"])


def test_the_window_survives_the_server_and_shares_again_on_the_same_link(table):
    table.start()
    url = table.dialog.link.text()
    table.control.sharing.link.process.kill()
    table.until(lambda: "The players’ server has stopped" in table.window.toast.text.text())
    assert "Not sharing" in table.bar.text.text()
    assert table.session.edit("Rename", [replace(table.session.campaign.ships["ship"], name="Swift")])
    table.click(table.bar.again)
    table.until(lambda: table.dialog.link.text() == url)
    assert table.join().sees()["ship"].startswith("Swift")

    table.session.open(Document(changing(chain(), "s0", name="Another campaign")))
    assert table.control.sharing is None
    with pytest.raises(ConnectionRefusedError):
        fetched(url)


def test_the_export_dialog_saves_the_page_and_says_what_it_leaves_out(
    table, choose_files, tmp_path, monkeypatch
):
    monkeypatch.setattr(one_file, "MOST_STARS", 3)
    table.window.commands["export_map"].trigger()
    dialog = table.window.findChild(ExportDialog)
    dialog.form.choose("map", "web")
    table.until(lambda: dialog.proof)
    assert "the part round the ship: 3 of the 5 stars" in dialog.status.text()
    choose_files(tmp_path / "players.html")
    table.click(dialog.save_button)
    assert part((tmp_path / "players.html").read_bytes(), "state")["ship"] == "Kestrel at Port00"
    monkeypatch.setattr(one_file, "_BYTES", 1000)
    choose_files(tmp_path / "large.html")
    table.click(dialog.save_button)
    assert "make the file 0.1 MB" in dialog.status.text()


def keys_of(state):
    return [card["key"] for card in state["options"]]


def test_the_true_map_takes_no_option_or_vote_from_the_players(table):
    """They must not see the route through a secret gate, nor learn that there is one."""
    table.session.edit("Gate", [Lane(id="gate", a="s0", b="s3", hours=1.0, secret=True)])
    table.start()
    table.window.commands["player_window"].trigger()
    table.plan("s0", "s3")
    ann, keys = table.join(), [route_key(option.route) for option in table.session.ballot.options]
    ann.sees(lambda state: keys_of(state) == keys)
    ann.act("vote", key=keys[0])
    ann.heard.clear()
    table.window.commands["true_map"].trigger()
    table.settle()
    assert table.session.plan.route.legs[0].is_gate
    assert not any(option.chosen for option in table.session.ballot.options)
    ann.sees(lambda state: not any(card["chosen"] for card in state["options"]))
    assert (keys_of(ann.state), ann.state["mine"]) == (keys, keys[0])


def test_the_players_keep_their_options_while_the_gm_sees_to_a_rival(table):
    session = table.session
    place = place_of(session.campaign, session.campaign.stars["s2"])
    session.edit(
        "Rival",
        [
            Ship(id="rival", crew=False, secret=True, place=place),
            replace(session.campaign.settings, active_ship="ship"),
        ],
    )
    table.start()
    table.plan("s0", "s3")
    ann, ballot = table.join(), session.ballot
    last = route_key(ballot.options[-1].route)
    ann.sees(lambda state: last in keys_of(state))
    ann.act("vote", key=last)
    changes = []
    session.ballot_changed.connect(lambda: changes.append(session.ballot))
    session.turn_to(session.campaign.ships["rival"])
    table.plan("s2", "s1")
    assert (session.plan.ship.id, changes, table.window.canvas.scene.letters) == ("rival", [], ())
    table.window.commands[
        "as_players"
    ].trigger()  # the rival is gone from the screen, and this trip is the crew's
    table.plan("s0", "s1")
    ann.sees(lambda state: [card["trip"] for card in state["options"][:1]] == ["Port00 → Port01"])
    table.plan("s0", "s3")
    table.window.commands["as_players"].trigger()
    table.settle()
    table.until(lambda: (last, True) in table.bar.choices.rows)
    table.click(table.bar.choices.rows[last, True].take)
    table.settle()
    assert (session.plan.ship.id, route_key(session.plan.route)) == ("ship", last)


def test_a_deadline_stays_with_its_own_destination(table):
    table.start()
    table.plan("s0", "s3")
    table.session.set_trip(replace(table.session.trip, by=900.0))
    ann = table.join()
    for star, by in (("s1", None), ("s3", 900.0)):
        key = ann.ask("ways", id=star)[0]["key"]
        ann.act("propose", key=key)
        table.until(lambda key=key: (key, False) in table.bar.choices.rows)
        table.click(table.bar.choices.rows[key, False].take)
        table.settle()
        assert (table.session.trip.stops[-1].place.star, table.session.trip.by) == (star, by)
        ann.sees(lambda state, key=key: key in keys_of(state))
