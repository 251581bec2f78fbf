"""What the server refuses. Every request here goes to the test's own server, on the loopback."""

import asyncio
import json
import socket
import sys
import time
from threading import Event
from types import SimpleNamespace

import aiohttp
import pytest

from starnav import StarnavError, share
from starnav.sharing import tunnel_address
from starnav.web import guards, network, questions, server, table
from starnav.web.changes import changes
from starnav.web.messages import Listen, Show
from starnav.web.replica import Replica
from tests.export.charts import chain
from tests.web.players import PATIENCE, Refusal, at, fetched, until

OTHER_LOOPBACK = "127.0.0.2"  # it stands in for the computer's address on a network
needs_other_loopback = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only 127.0.0.1")


@pytest.fixture
def link(serving):
    return serving(at(chain(), "s0"))


def refused_with(join, *given, **headers):
    with pytest.raises(aiohttp.WSServerHandshakeError) as refusal:
        join(*given, **headers)
    return refusal.value.status


def test_every_request_needs_the_token(link, join):
    root = f"http://127.0.0.1:{link.on.port}/"
    assert len(link.on.token) == 32
    assert fetched(link.url)[0] == 200
    for path in ("", "live", "favicon.ico", f"{link.on.token[:-1]}/", f"{link.on.token}0/", "%C3%A9/"):
        assert fetched(root + path)[0] == 404
    assert fetched(link.url + "other")[0] == 404
    assert refused_with(join, f"{root}{'0' * 32}/") == 404
    assert fetched(link.url[:-1])[1]["Location"] == f"/{link.on.token}/"


def test_replacing_the_token_shuts_out_those_who_have_the_old_one(link, join):
    old, ann = link.url, join(link.url)
    ann.act("propose", key=ann.ask("ways", id="s1")[0]["key"])
    link.replace_token()
    link.wait()
    with pytest.raises(ConnectionError, match="4001 The GM has replaced"):
        ann.sees(lambda state: False)
    assert (fetched(old)[0], refused_with(join, old)) == (404, 404)
    assert join(link.url).sees()["proposals"] == []


def test_other_sites_cannot_use_a_players_browser(link, join):
    own = f"http://127.0.0.1:{link.on.port}"
    assert join(link.url, Origin=own).sees()
    for origin in ("https://elsewhere.example", "null", "http://127.0.0.1:1", f"{own}.elsewhere.example"):
        assert refused_with(join, link.url, Origin=origin) == 403
        assert fetched(link.url, Origin=origin)[0] == 403
    rebound = f"elsewhere.example:{link.on.port}"
    assert fetched(link.url, Host=rebound)[0] == 403
    assert refused_with(join, link.url, Host=rebound, Origin=f"http://{rebound}") == 403
    for use, status in (("document", 200), ("iframe", 403), ("script", 403)):
        assert fetched(link.url, Sec_Fetch_Site="cross-site", Sec_Fetch_Dest=use)[0] == status
    headers = fetched(link.url)[1]
    assert headers["Referrer-Policy"] == "no-referrer"
    assert all(
        rule in headers["Content-Security-Policy"]
        for rule in ("default-src 'none'", "frame-ancestors 'none'")
    )
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert not any(name.startswith("Access-Control") for name in headers)


def test_a_tunnel_is_let_in_only_by_the_name_that_the_gm_gave(link, join):
    local, tunnel = link.url, {"Host": "table.example", "Origin": "https://table.example"}
    assert refused_with(join, local, **tunnel) == 403
    link.listen(host=tunnel_address("Table.example/"))
    link.wait()
    assert link.url == f"https://table.example/{link.on.token}/"
    assert join(local, **tunnel).sees()
    assert join(local, Origin=tunnel["Origin"]).sees()
    assert refused_with(join, local, Host="table.example", Origin="https://elsewhere.example") == 403
    with pytest.raises(StarnavError, match="not a tunnel’s address"):
        tunnel_address("https://table.example/path?x")


@needs_other_loopback
def test_it_listens_on_a_network_only_while_the_gm_chooses_to(link, join):
    there = link.url.replace("127.0.0.1", OTHER_LOOPBACK)
    assert link.on.address == ""
    with pytest.raises(ConnectionRefusedError):
        fetched(there)
    link.listen(address=OTHER_LOOPBACK)
    link.wait()
    assert link.url == there
    phone, own = join(there), join(there.replace(OTHER_LOOPBACK, "127.0.0.1"))
    assert phone.sees()
    link.listen(address="")
    link.wait()
    with pytest.raises(ConnectionError):
        phone.sees(lambda state: False)
    with pytest.raises(ConnectionRefusedError):
        fetched(there)
    assert own.ask("search", text="Port01")


def test_the_local_network_is_one_of_the_computers_own_addresses(monkeypatch):
    assert not any(each.address.startswith("127.") for each in network.local_networks())
    monkeypatch.setattr(network, "local_networks", lambda: [network.Network(OTHER_LOOPBACK, "wifi")])
    assert network.local_address() == OTHER_LOOPBACK
    with pytest.raises(StarnavError, match="not one of this computer’s local addresses"):
        share(chain(), lan="0.0.0.0")
    monkeypatch.setattr(network, "local_networks", list)
    with pytest.raises(StarnavError, match="on no local network"):
        share(chain(), lan=True)


def test_a_port_in_use_is_refused_and_the_link_goes_on(link):
    url = link.url
    with socket.create_server(("127.0.0.1", 0)) as taken:
        link.listen(port=taken.getsockname()[1])
        with pytest.raises(StarnavError, match=r"Cannot listen on 127\.0\.0\.1:\d+"):
            link.wait()
    assert (link.url, fetched(url)[0]) == (url, 200)


@pytest.mark.parametrize(
    ("question", "given", "cause"),
    [
        ("edit", {}, "Invalid value 'edit'"),
        ("page", {"id": "s0", "gm": True}, "unknown field `gm`"),
        ("vote", {"key": None, "name": "x" * 25}, "length <= 24"),
        ("vote", {"key": None, "name": "\ud83d"}, "does not take that"),
        ("search", {"text": "x" * 101}, "length <= 100"),
        ("plan", {"stops": ["s0", "s1"] * 6}, "length <= 10"),
        ("ping", {"x": 1e300, "y": 0}, "<= 1000000"),
        ("tile", {"level": -1, "column": 0, "row": 0}, "no such zoom"),
        ("tile", {"level": 0, "column": 10**15, "row": 0}, "off the chart"),
        ("places", {"ids": ["s0"] * 31}, "length <= 30"),
        ("page", {"id": "ship"}, "not on the crew’s map"),
    ],
)
def test_a_bad_question_gets_a_refusal_that_names_the_cause(link, join, question, given, cause):
    ann = join(link.url)
    with pytest.raises(Refusal, match=cause):
        ann.ask(question, **given)
    assert ann.ask("search", text="Port01")


def test_sizes_have_limits(link, join):
    assert fetched(link.url, "POST", b"x")[0] == 413
    assert fetched(link.url, "DELETE")[0] == 405
    ann = join(link.url)
    ann.sees()
    for text in ("not JSON", "[" * 5000):
        ann.send(text)
        assert "does not take that" in ann.receive()["refusal"]
    ann.send("x" * (questions.MOST_BYTES + 1))
    with pytest.raises(ConnectionError):
        ann.receive()
    assert refused_with(join, link.url, player="x" * 65) == 400


def test_one_players_flood_is_refused_and_the_others_go_on(link, join):
    ann, bo = join(link.url, "Ann"), join(link.url, "Bo")
    began = time.monotonic()
    for number in range(40):
        ann.send(json.dumps({"ask": "ping", "number": 1000 + number, "x": 0, "y": 0}))
    replies = []
    while len(replies) < 40:
        replies += [said] if "number" in (said := ann.receive()) else []
    assert 8 <= sum("answer" in said for said in replies) <= 8 + time.monotonic() - began
    assert all("too much at once" in said["refusal"] for said in replies if "answer" not in said)
    bo.act("ping", x=0, y=0)


def test_an_allowance_fills_again_but_never_past_its_burst(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(guards, "time", SimpleNamespace(monotonic=lambda: clock.now))
    allowance = guards.Allowance(3, 2)
    for clock.now, allowed in ((0, 3), (0.5, 1), (100, 3)):
        assert sum(allowance.take() for _ in range(10)) == allowed


def test_the_number_of_pages_has_a_limit(link, join):
    players = [join(link.url, f"P{number}") for number in range(table.MOST_PLAYERS)]
    with pytest.raises(ConnectionError, match="4002 The link is full"):
        join(link.url).sees()
    players[0].close()
    until(lambda: link.tally.players == table.MOST_PLAYERS - 1)
    assert join(link.url).sees()


def test_what_a_player_types_is_one_line(link, join):
    ann = join(link.url)
    ann.ask("ping", name="<b>\n\x1b[2J\u202eAnn", x=0, y=0)
    ann.sees(lambda state: ann.pings)
    assert ann.pings[0]["name"] == "<b> [2J Ann"


def in_this_process(scene):
    """Runs scene(server, port, session) against a server whose limits a test can change."""

    async def run():
        reports, replica = [], Replica()
        own = server.Server(reports.append)
        await own.start()
        await own.listen(Listen("token"))
        for records in changes(None, at(chain(), "s0")):
            replica.take(records)
        own.table.show(replica.snapshot(Show()))
        try:
            async with aiohttp.ClientSession(f"http://127.0.0.1:{reports[0].on.port}") as session:
                await asyncio.wait_for(scene(own, reports[0].on.port, session), PATIENCE)
        finally:
            await own.close()

    asyncio.run(run())


def test_a_trip_that_takes_too_long_is_stopped_and_holds_up_nothing(monkeypatch):
    stopped, begun, clock = [], Event(), SimpleNamespace(now=0.0)

    def endless(view, deadline, question, progress):
        try:
            begun.set()
            while True:
                progress(0)
                time.sleep(0.001)
        finally:
            stopped.append(question.id)

    async def scene(own, port, session):
        async with session.ws_connect("/token/live?player=a") as page:
            await page.receive()
            await page.send_json({"ask": "ways", "number": 1, "id": "s1"})
            await asyncio.to_thread(begun.wait)
            await page.send_json({"ask": "awake", "number": 2})
            assert (await page.receive_json())["number"] == 2
            clock.now += table.PLAN_SECONDS + 1
            assert "seconds to plan" in (await page.receive_json())["refusal"]

    monkeypatch.setattr(table, "PLAN_SECONDS", PATIENCE)
    monkeypatch.setattr(table, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(table, "remote", lambda work: work)
    monkeypatch.setattr(table.planning, "planned", endless)
    monkeypatch.setattr(table.planning, "warm_up", lambda view, progress: None)
    in_this_process(scene)
    until(lambda: stopped == ["s1"])


def test_a_silent_connection_is_closed_and_a_players_is_not(monkeypatch):
    async def scene(own, port, session):
        async with session.ws_connect("/token/live?player=a") as page:
            await page.receive()
            sweeping = asyncio.create_task(own.close_idlers())
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            assert await reader.read() == b""
            writer.close()
            await page.send_json({"ask": "awake", "number": 1})
            assert await page.receive_json() == {"number": 1, "answer": None}
            sweeping.cancel()

    monkeypatch.setattr(server, "_IDLE_SECONDS", 0.05)
    in_this_process(scene)


def test_requests_for_the_page_have_a_rate(monkeypatch):
    monkeypatch.setattr(guards, "time", SimpleNamespace(monotonic=lambda: 0.0))

    async def scene(own, port, session):
        for _ in range(5000):
            async with session.head("/token/") as response:
                if response.status != 200:
                    break
        assert response.status == 429

    in_this_process(scene)
