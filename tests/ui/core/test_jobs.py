"""Work off the window's thread."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
import shiboken6
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QProgressDialog, QPushButton

from starnav.errors import Cancelled
from starnav.model import Campaign
from starnav.progress import paced, this_thread
from starnav.render.scene import Scene
from starnav.ui.core import jobs
from tests.ui.small import SMALL


def until_cancelled(progress):
    while True:
        progress(0.5)
        time.sleep(0.005)


def test_a_newer_job_cancels_the_last(open_window, qtbot):
    answers = []
    latest = jobs.Latest(open_window(SMALL, features=()))
    latest.start(until_cancelled, answers.append)
    latest.start(lambda _: "stale", answers.append)
    latest.start(lambda _: "newest", answers.append)
    qtbot.waitUntil(lambda: not latest.busy)
    assert answers == ["newest"]


def test_long_work_shows_progress_and_can_be_cancelled(open_window):
    window = open_window(SMALL, features=())

    def cancel():
        if (dialog := window.findChild(QProgressDialog)) and dialog.value() == 50:
            dialog.findChild(QPushButton).click()

    watcher = QTimer(window, interval=20)
    watcher.timeout.connect(cancel)
    watcher.start()
    with pytest.raises(Cancelled):
        jobs.wait(window, "Working…", until_cancelled)


def counting(passed, count):
    """Work that reports no progress."""

    def work(_):
        for number in paced(range(count)):
            passed.append(number)
            if number % 250 == 0:
                time.sleep(0.001)

    return work


def test_a_pass_pauses_while_the_window_is_busy_and_then_goes_on(qapp, qtbot, monkeypatch):
    monkeypatch.setattr(jobs, "_LONGEST_PAUSE", 60)
    passed, latest = [], jobs.Latest(qapp)
    latest.start(counting(passed, 10_000), lambda _: None)
    time.sleep(0.2)
    assert len(passed) < 5000
    qtbot.waitUntil(lambda: not latest.busy)
    assert passed == list(range(10_000))


def test_a_job_goes_on_when_the_window_is_stuck_waiting_for_it(qapp):
    passed = []
    jobs.Latest(qapp).start(counting(passed, 10_000), lambda _: None)
    until = time.monotonic() + 10
    while jobs.any_running() and time.monotonic() < until:
        time.sleep(0.01)
    assert len(passed) == 10_000


def test_a_paused_job_does_not_keep_the_window_from_another_map():
    paused, go_on, unindexed = Event(), Event(), Scene(Campaign.of(SMALL.records()))

    def index():
        this_thread.give_way = lambda: (paused.set(), go_on.wait())
        return unindexed.stars

    with ThreadPoolExecutor() as threads:
        threads.submit(index)
        try:
            assert paused.wait(10)
            stars = threads.submit(lambda: Scene(SMALL).stars).result(10)
        finally:
            go_on.set()
    assert set(stars.ids) == set(SMALL.stars)


def test_awaited_work_is_not_held_up_by_the_waiting(qapp, monkeypatch):
    monkeypatch.setattr(jobs, "_LONGEST_PAUSE", 60)
    passed = []
    jobs.wait(None, "", counting(passed, 10_000))
    assert len(passed) == 10_000


def test_an_owner_that_is_deleted_as_its_job_ends_hears_nothing(qapp, qtbot):
    answers = []
    for _ in range(300):
        owner = QObject()
        jobs.Latest(owner).start(lambda _: "late", answers.append)
        shiboken6.delete(owner)
    jobs.stop_all()
    qapp.processEvents()
    assert answers == []
