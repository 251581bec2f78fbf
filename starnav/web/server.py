"""The two addresses that the server has: the page, and the socket that the page talks through."""

import asyncio
import errno
from collections.abc import Awaitable, Callable
from functools import lru_cache

from aiohttp import web
from msgspec.structs import replace

from starnav.web import guards, questions, shell
from starnav.web.messages import Listen, Listening, Refused, Report
from starnav.web.table import MOST_PLAYERS, Seat, Table

_IDLE_SECONDS = 10  # then a connection that is no player's socket is closed
_HEARTBEAT_SECONDS = 20
# Why a socket was closed. The page tries again after any other.
_WITHDRAWN, _FULL = 4001, 4002
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Server": "starnav",
    "Starnav": "1",  # so that the page can tell this server’s refusal from a tunnel’s
    "X-Content-Type-Options": "nosniff",
}
_REASONS = {errno.EADDRINUSE: "another program is using it", errno.EADDRNOTAVAIL: "it is not this computer’s"}

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Server:
    def __init__(self, report: Callable[[Report], None]) -> None:
        self._report = report
        self.table = Table(report)
        self._on: Listen | None = None
        self._listeners: dict[tuple[str, int], asyncio.Server] = {}
        self._seated: set[asyncio.BaseTransport | None] = set()
        self._allowance = lru_cache(256)(lambda remote: guards.Allowance(200, 20))
        self._page = shell.page("starnav")
        app = web.Application(middlewares=[self._guard], client_max_size=1)
        app.add_routes([web.get("/{token}/", self._send_page), web.get("/{token}/live", self._seat)])
        app.on_response_prepare.append(self._add_headers)
        self._runner = web.AppRunner(app, access_log=None)

    async def start(self) -> None:
        await self._runner.setup()

    async def close(self) -> None:
        for listener in self._listeners.values():
            listener.close()
        await self._runner.cleanup()

    async def close_idlers(self) -> None:
        """For ever. A connection needs no token, so none may be held open without one."""
        assert self._runner.server
        idle: set[web.RequestHandler] = set()
        while True:
            await asyncio.sleep(_IDLE_SECONDS)
            unseated = {
                each for each in self._runner.server.connections if each.transport not in self._seated
            }
            for connection in idle & unseated:
                connection.force_close()
            idle = unseated

    async def listen(self, wanted: Listen) -> None:
        """In place of wherever it listened before."""
        assert self._runner.server
        loop, port = asyncio.get_running_loop(), wanted.port
        listeners: dict[tuple[str, int], asyncio.Server] = {}
        for address in dict.fromkeys(filter(None, (guards.LOOPBACK, wanted.address))):
            try:
                listener = self._listeners.get((address, port))
                listener = listener or await loop.create_server(self._runner.server, address, port)
            except OSError as error:
                for key in listeners.keys() - self._listeners.keys():
                    listeners[key].close()
                reason = _REASONS.get(error.errno or 0) or error.strerror
                self._report(Refused(f"Cannot listen on {address}{f':{port}' * bool(port)}: {reason}."))
                return
            port = listener.sockets[0].getsockname()[1]
            listeners[address, port] = listener
        for key in self._listeners.keys() - listeners.keys():
            self._listeners[key].close()
        before, self._on, self._listeners = self._on, replace(wanted, port=port), listeners
        renewed = before is not None and before.token != wanted.token
        untunnelled = before is not None and before.host not in ("", wanted.host)
        for seat in list(self.table.seats):
            if renewed:
                self.table.turn_out(seat, _WITHDRAWN, "The GM has replaced this link. Ask for the new one.")
            elif untunnelled or seat.address not in listeners:
                self.table.turn_out(seat)
        if renewed:
            self.table.poll.start_afresh()
            self.table.publish()
        self._report(Listening(self._on))

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        token = request.path.partition("/")[2].partition("/")[0]
        if not self._on or not guards.has_token(self._on, token) or _way_in(request) not in self._listeners:
            return web.Response(status=404, text="This link is wrong, or the GM has replaced it.")
        if not guards.is_own_host(self._on, request.headers):
            return web.Response(status=403, text="The GM has not given starnav this address as the tunnel’s.")
        if not guards.is_own_page(self._on, request.headers):
            return web.Response(status=403, text="Other sites cannot use this link.")
        if not self._allowance(request.remote).take():
            return web.Response(status=429, text="Too many requests. Wait a moment, and try again.")
        if request.body_exists:
            return web.Response(status=413, text="A request here has no body.")
        if request.path == f"/{token}":  # a chat program took the last letter for punctuation
            return web.Response(status=307, headers={"Location": f"/{token}/"})
        return await handler(request)

    @staticmethod
    async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)
        response.headers["Content-Security-Policy"] = f"{shell.policy(live=True)}; frame-ancestors 'none'"

    async def _send_page(self, request: web.Request) -> web.Response:
        return web.Response(body=self._page, content_type="text/html", charset="utf-8")

    async def _seat(self, request: web.Request) -> web.StreamResponse:
        player = request.query.get("player", "")
        if not 0 < len(player) <= 64:
            return web.Response(status=400, text="A player’s id has 1 to 64 letters.")
        socket = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_SECONDS, compress=False, max_msg_size=questions.MOST_BYTES
        )
        transport, seat = request.transport, Seat(socket, player, _way_in(request))
        await socket.prepare(request)
        if len(self.table.seats) >= MOST_PLAYERS:
            await seat.close(_FULL, f"The link is full: the limit is {MOST_PLAYERS} pages.")
            return socket
        self._seated.add(transport)
        try:
            await self.table.serve(seat)
        finally:
            self._seated.discard(transport)
        return socket


def _way_in(request: web.Request) -> tuple[str, int]:
    """The address and port of this computer that a request came to."""
    return (request.get_extra_info("sockname") or ("", 0))[:2]
