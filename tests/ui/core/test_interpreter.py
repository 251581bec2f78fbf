"""Every window in the tests collects garbage as users' windows do. These check how."""

import threading
import time
import weakref

from starnav.ui.core import jobs
from starnav.ui.core.interpreter import Collector
from tests.ui.small import SMALL


class Cycle:
    def __init__(self):
        self.itself = self


def test_a_job_never_collects_and_the_window_does(open_window):
    window, freed_on = open_window(SMALL), []
    collector = window.findChild(Collector)

    def litter(_):
        weakref.finalize(Cycle(), lambda: freed_on.append(threading.current_thread()))
        for _ in range(20_000):
            Cycle()

    jobs.wait(window, "", litter)
    for _ in range(12):
        collector.tick()
    assert freed_on == [threading.main_thread()]


def test_a_cycle_that_was_alive_at_launch_or_at_a_pass_is_freed_once_the_gm_is_idle(open_window):
    cycles = [Cycle()]
    collector = open_window(SMALL, features=()).findChild(Collector)
    cycles += [Cycle() for _ in range(5000)]
    collector.tick()
    watched = [weakref.ref(cycles[0]), weakref.ref(cycles[-1])]
    del cycles
    collector.tick()
    assert all(ref() for ref in watched)  # a full pass would drop frames
    for _ in range(12):
        collector.tick()
    assert not any(ref() for ref in watched)


def test_no_full_pass_holds_up_a_job_that_the_gm_waits_for(open_window):
    cycle, ended = Cycle(), threading.Event()
    window = open_window(SMALL, features=())
    watched = weakref.ref(cycle)
    del cycle
    jobs.Latest(window).start(lambda _: ended.wait(30), lambda _: None)
    for _ in range(15):
        window.findChild(Collector).tick()
    ended.set()
    assert watched()


def test_what_a_long_job_leaves_is_freed_only_once_the_gm_is_idle(open_window):
    collector = open_window(SMALL, features=()).findChild(Collector)
    watched = [weakref.ref(Cycle()) for _ in range(5000)]

    def labour():
        while time.thread_time() < 0.1:
            pass

    job = threading.Thread(target=labour)
    job.start()
    job.join()
    collector.tick()
    assert watched[0]()
    for _ in range(12):
        collector.tick()
    assert not watched[0]()
