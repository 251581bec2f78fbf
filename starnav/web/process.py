"""The server's own process. It takes orders on its standard input, and ends when that does."""

import asyncio
import gc
import os
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO, NoReturn

from starnav import worker
from starnav.render import ensure_gui
from starnav.web import messages
from starnav.web.replica import Replica
from starnav.web.server import Server

_SWITCH_SECONDS = 0.001  # the event loop waits this long for a thread that is drawing
_NICE = 5


def _obey(orders: BinaryIO, loop: asyncio.AbstractEventLoop, server: Server) -> NoReturn:
    """A large view is taken in here, off the event loop."""
    replica, table = Replica(), server.table
    try:
        for text in orders:
            match order := messages.read_order(text):
                case messages.Listen():
                    asyncio.run_coroutine_threadsafe(server.listen(order), loop).result()
                case messages.Records():
                    replica.take(order)
                case messages.Show():
                    loop.call_soon_threadsafe(table.show, replica.snapshot(order))
                case messages.Dismiss():
                    loop.call_soon_threadsafe(table.poll.dismiss, order.key)
                    loop.call_soon_threadsafe(table.publish)
    except Exception:
        # To go on would be to show players a view that the GM has since changed.
        traceback.print_exc()
        os._exit(1)
    os._exit(0)  # at once, even in the midst of a plan


def _pass_on(reports: SimpleQueue[messages.Report], out: BinaryIO) -> None:
    with suppress(OSError):
        while True:
            out.write(messages.line(reports.get()))
            out.flush()


async def _serve(orders: BinaryIO, out: BinaryIO) -> None:
    reports: SimpleQueue[messages.Report] = SimpleQueue()
    server = Server(reports.put)
    await server.start()
    gc.freeze()
    threading.Thread(target=_pass_on, args=(reports, out), daemon=True).start()
    threading.Thread(target=_obey, args=(orders, asyncio.get_running_loop(), server), daemon=True).start()
    await server.close_idlers()


def main() -> None:
    # By number, since a bundled program with no console has no sys.stdin. Stray output must not join in.
    orders, out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    if sys.platform != "win32":
        os.nice(_NICE)  # on a busy computer the GM's window comes first
    sys.setswitchinterval(_SWITCH_SECONDS)
    # A search can hold its interpreter for a long while, so it is kept out of the event loop's.
    worker.start(["starnav.web.planning", "starnav.routing.search.solver"])
    ensure_gui()
    asyncio.run(_serve(orders, out))
