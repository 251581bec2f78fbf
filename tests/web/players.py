"""Players without a browser: reading an exported file, and talking to the live link."""

import asyncio
import gzip
import json
import re
import time
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection
from random import Random
from urllib.parse import urlsplit

import aiohttp

from starnav.model.places import place_of
from tests.export.charts import changing

PATIENCE = 60  # seconds, on a computer that is busy with other tests


class Refusal(Exception):
    pass


def at(campaign, star):
    return changing(campaign, "ship", place=place_of(campaign, campaign.stars[star]))


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.01)
    return result


def parts_of(page):
    return dict(re.findall(r'data-part="([^"]*)">([^<]*)', page.decode()))


def part(page, name):
    return json.loads(gzip.decompress(b64decode(parts_of(page)[name])))


def svg_of(address):
    return gzip.decompress(b64decode(address.removeprefix("data:application/gzip;base64,"))).decode()


def chart_text(page):
    return "".join(svg_of(tile) for tile in parts_of(page).values() if tile.startswith("data:application"))


def fetched(url, method="GET", body=None, **headers):
    """The status, the headers and the body. Underscores in a header's name stand for hyphens."""
    address = urlsplit(url)
    connection = HTTPConnection(address.hostname, address.port, timeout=PATIENCE)
    try:
        connection.request(method, address.path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        response = connection.getresponse()
        return response.status, dict(response.getheaders()), response.read()
    finally:
        connection.close()


class Player:
    """It reads only when it is asked to, as a page does that has gone to sleep."""

    def __init__(self, url, name="Ann", player=None, **headers):
        self.name, self.state, self.pings, self.heard = name, {}, [], []
        self._count = 0
        # A thread of its own, since the browser's driver keeps a loop running on the main one.
        self._thread, self._loop = ThreadPoolExecutor(1), asyncio.new_event_loop()
        self.socket = None

        async def connect():
            self._session = aiohttp.ClientSession()
            address = f"{url}live?player={player or name}"
            self.socket = await self._session.ws_connect(address, headers=headers, max_msg_size=0)

        try:
            self._run(connect())
        except BaseException:
            self.close()
            raise

    def _run(self, work):
        return self._thread.submit(self._loop.run_until_complete, work).result()

    def send(self, text):
        self._run(self.socket.send_str(text))

    def receive(self):
        """Raises ConnectionError, with the code and the reason, once the server has closed the socket."""
        message = self._run(self.socket.receive(timeout=PATIENCE))
        if message.type is not aiohttp.WSMsgType.TEXT:
            raise ConnectionError(f"{message.data} {message.extra}")
        self.heard.append(message.data)
        said = json.loads(message.data)
        self.state |= said.get("state", {})
        self.pings += [said["ping"]] if "ping" in said else []
        return said

    def sees(self, condition=bool):
        while not (self.state and condition(self.state)):
            self.receive()
        return self.state

    def ask(self, question, **given):
        self._count += 1
        self.send(json.dumps({"ask": question, "number": self._count, **given}))
        while (said := self.receive()).get("number") != self._count:
            pass
        if "refusal" in said:
            raise Refusal(said["refusal"])
        return said["answer"]

    def act(self, action, **given):
        return self.ask(action, name=self.name, **given)

    def tile_at(self, x, y, level=-1):
        chart = self.sees()["chart"]
        size = chart["side"] / chart["scales"][level]
        return self.ask(
            "tile", level=level % len(chart["scales"]), column=int(x // size), row=int(-y // size)
        )

    def close(self):
        if not self._loop.is_closed():
            if self.socket is not None:
                self._run(self.socket.close())
            self._run(self._session.close())
            self._loop.close()
            self._thread.shutdown()


def play_until(over, url, count, stars):
    """So many players, who each look at one of the stars, and read it or plan to it, about once a second."""

    def play(number):
        random = Random(number)
        with closing(Player(url, f"P{number}")) as player:
            while not over.wait(random.uniform(0.5, 1.5)):
                star = random.choice(stars)
                with suppress(Refusal):
                    player.tile_at(star.x, star.y, random.choice([-2, -3]))
                    player.ask(random.choice(["page", "ways"]), id=star.id)

    with ThreadPoolExecutor(count) as threads:
        list(threads.map(play, range(count)))
