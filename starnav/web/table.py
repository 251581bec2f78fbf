"""The players who are connected: what each is told, and what each may ask. It runs on the event loop."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from starnav.errors import Cancelled, StarnavError
from starnav.progress import unwatched
from starnav.web import planning, questions, replica
from starnav.web.easel import Easel
from starnav.web.guards import Allowance
from starnav.web.messages import Pinged, Report, Tally
from starnav.web.poll import Poll
from starnav.web.replica import Snapshot
from starnav.worker import remote

MOST_PLAYERS = 50
PLAN_SECONDS = 10
_WARM_SECONDS = 40
_MOST_WAITING = 16  # questions of one player's
_ROUTES_KEPT = 50  # for each player, to propose
_PINGS_KEPT = 10  # for a page that is slow to take them
_TOO_FAST = "That was too much at once. Wait a moment, and try again."

T = TypeVar("T")
encode = msgspec.json.encode


class Seat:
    """One open page."""

    def __init__(self, socket: web.WebSocketResponse, player: str, address: tuple[str, int]) -> None:
        self.socket, self.player = socket, player
        self.address = address  # of this computer, by which it came in
        self.told: dict[str, bytes] = {}
        self.pings: list[Pinged] = []
        self.behind = asyncio.Event()
        self.waiting: set[asyncio.Task[None]] = set()
        self.questions, self.plans, self.actions = Allowance(200, 100), Allowance(12, 3), Allowance(8, 1)
        self.latest_plan: dict[type, object] = {}  # by the kind of question

    async def send(self, message: dict[str, Any]) -> None:
        with suppress(ConnectionError):
            await self.socket.send_str(encode(message).decode())

    async def close(self, code: int, why: str) -> None:
        await self.socket.close(code=code, message=why.encode())


class Table:
    def __init__(self, report: Callable[[Report], None]) -> None:
        self._report = report
        self.seats: set[Seat] = set()
        self.poll = Poll()
        self._now: Snapshot | None = None
        self._easel = Easel()
        self._ready, self._warm = asyncio.Event(), asyncio.Event()
        self._state: dict[str, bytes] = {}
        self._tally = Tally()
        self._routes: dict[str, planning.Planned] = {}  # those lately planned, by key
        self._tasks: set[asyncio.Task[None]] = set()
        # Apart, so that no one's long trip holds up the map, a page or another's short trip.
        self._drawing, self._reading, self._reviewing = (ThreadPoolExecutor(1) for _ in range(3))
        self._planning = ThreadPoolExecutor(4)  # these only wait for the worker process

    @property
    def now(self) -> Snapshot:
        assert self._now, "no question is read until there is a view"
        return self._now

    @staticmethod
    def _start(work: Coroutine[Any, Any, None], among: set[asyncio.Task[None]]) -> None:
        among.add(task := asyncio.create_task(work))
        task.add_done_callback(among.discard)

    @staticmethod
    async def _off_loop(threads: ThreadPoolExecutor, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(threads, work)

    def show(self, snapshot: Snapshot) -> None:
        last, self._now = self._now, snapshot
        self._state |= {key: encode(value) for key, value in snapshot.state.items()}
        self.poll.options = snapshot.shown.options
        if last and last.state["spot"] != snapshot.state["spot"]:
            self.poll.move_on(*((each.state["spot"], each.state["date"]) for each in (last, snapshot)))
            # Those that have come back stay out of sight until they are known to be fit for today's map.
            self.poll.unchecked = set(self.poll.proposals)
        if last and (last.chart, last.shown.terms) != (snapshot.chart, snapshot.shown.terms):
            self._start(self._review_proposals(snapshot), self._tasks)
        if not last:
            self._start(self._warm_up(snapshot), self._tasks)
        self._ready.set()
        self.publish()

    async def _warm_up(self, now: Snapshot) -> None:
        until = time.monotonic() + _WARM_SECONDS

        def watch(done: float) -> None:
            if time.monotonic() > until:
                raise Cancelled

        work = partial(remote(partial(planning.warm_up, now.view)), watch)
        try:
            with suppress(Cancelled, StarnavError, TimeoutError):
                await asyncio.wait_for(self._off_loop(self._reviewing, work), _WARM_SECONDS)
        finally:
            self._warm.set()

    async def _renewed(self, now: Snapshot, old: planning.Planned) -> planning.Planned | None:
        work = remote(partial(planning.as_it_is_now, now.view, now.shown.terms, old))
        return await self._off_loop(self._reviewing, partial(work, unwatched))

    async def _review_proposals(self, now: Snapshot) -> None:
        for key, proposal in list(self.poll.proposals.items()):
            fresh = await self._renewed(now, proposal.planned)
            if now.chart is not self.now.chart or now.shown.terms != self.now.shown.terms:
                return  # a later review has begun
            if not fresh:
                self.poll.dismiss(key)
            elif key in self.poll.proposals:
                self.poll.proposals[key] = proposal._replace(planned=fresh)
                self.poll.unchecked.discard(key)
        self.publish()

    def publish(self) -> None:
        choices = self.poll.choices()
        self._state["proposals"] = encode(self.poll.cards())
        self._state["votes"] = encode({each.key: each.voters for each in choices if each.voters})
        for seat in self.seats:
            seat.behind.set()
        if (tally := Tally(len(self.seats), choices)) != self._tally:
            self._tally = tally
            self._report(tally)

    async def _keep_told(self, seat: Seat) -> None:
        """Of what differs from the last that it heard, so nothing piles up for a page that is asleep."""
        while True:
            await seat.behind.wait()
            seat.behind.clear()
            state = self._state | {"mine": encode(self.poll.vote_of(seat.player))}
            news = {key: msgspec.Raw(value) for key, value in state.items() if seat.told.get(key) != value}
            pings, seat.pings, seat.told = seat.pings, [], state
            if news:
                await seat.send({"state": news})
            for ping in pings:
                await seat.send({"ping": {"name": ping.name, "x": ping.x, "y": ping.y}})

    async def serve(self, seat: Seat) -> None:
        """Until the page goes away."""
        self.seats.add(seat)
        telling: set[asyncio.Task[None]] = set()
        try:
            await self._ready.wait()
            self._start(self._keep_told(seat), telling)
            self.publish()
            async for message in seat.socket:
                if message.type is not WSMsgType.TEXT or seat not in self.seats:
                    break
                if len(seat.waiting) < _MOST_WAITING and seat.questions.take():
                    self._start(self._reply(seat, message.data), seat.waiting)
                else:
                    await seat.send({"number": questions.number_of(message.data), "refusal": _TOO_FAST})
                await asyncio.sleep(0)  # a flood from one page must leave the others their turn
        finally:
            self.seats.discard(seat)
            seat.latest_plan.clear()
            for task in (*telling, *seat.waiting):
                task.cancel()
            self.publish()

    def turn_out(self, seat: Seat, code: int = WSCloseCode.GOING_AWAY, why: str = "") -> None:
        """It hears and is heard no more from this moment, however long its socket takes to close."""
        self.seats.discard(seat)
        self._start(seat.close(code, why), self._tasks)
        self.publish()

    async def _reply(self, seat: Seat, text: str) -> None:
        try:
            reply = {"answer": await self._answer(seat, questions.read_question(text))}
        except StarnavError as error:
            reply = {"refusal": str(error)}
        except Exception:
            logging.getLogger("starnav").exception("A player's question failed")
            reply = {"refusal": "starnav hit a fault of its own."}
        await seat.send({"number": questions.number_of(text), **reply})

    async def _answer(self, seat: Seat, question: questions.Question) -> Any:
        match question:
            case questions.Awake():
                return None
            case questions.Tile() | questions.Legend() | questions.Backdrops():
                return await self._off_loop(
                    self._drawing, lambda: replica.drawn(self._easel, self.now.chart, question)
                )
            case questions.Ways() | questions.Plan():
                return await self._plan(seat, question)
            case questions.Signed():
                return await self._act(seat, question)
        return await self._off_loop(self._reading, lambda: replica.looked_up(self.now.view, question))

    async def _plan(self, seat: Seat, question: questions.Ways | questions.Plan) -> Any:
        if not seat.plans.take():
            raise StarnavError(_TOO_FAST)
        seat.latest_plan[type(question)] = question
        await self._warm.wait()  # the time that the planner takes to load is not the trip's
        now, until = self.now, time.monotonic() + PLAN_SECONDS
        work = remote(partial(planning.planned, now.view, now.shown.terms, question))

        def watch(done: float) -> None:
            if seat.latest_plan.get(type(question)) is not question or time.monotonic() > until:
                raise Cancelled

        def plan() -> list[planning.Planned]:
            watch(0)  # it may have waited for its turn
            return work(watch)

        try:
            found = await asyncio.wait_for(self._off_loop(self._planning, plan), PLAN_SECONDS)
        except (Cancelled, TimeoutError):
            if seat.latest_plan.get(type(question)) is not question:
                raise StarnavError("A later trip took its place.") from None
            raise StarnavError(
                f"That trip takes over {PLAN_SECONDS} seconds to plan. Try a shorter one."
            ) from None
        for each in found:
            self._routes.pop(each.card["key"], None)
            self._routes[each.card["key"]] = each
        for key in list(self._routes)[: -_ROUTES_KEPT * len(self.seats)]:
            del self._routes[key]
        return [each.card for each in found]

    async def _act(self, seat: Seat, action: questions.Signed) -> None:
        if not seat.actions.take():
            raise StarnavError(_TOO_FAST)
        match action:
            case questions.Ping(x=x, y=y):
                self._report(ping := Pinged(action.player, x, y))
                for each in self.seats:
                    each.pings = [*each.pings, ping][-_PINGS_KEPT:]
            case questions.Vote(key=key):
                self.poll.vote(seat.player, action.player, key)
            case questions.Propose(key=key):
                if not (planned := key in self._routes and await self._renewed(self.now, self._routes[key])):
                    raise StarnavError("That route is out of date. Plan it again.")
                self.poll.propose(seat.player, action.player, planned)
        self.publish()
