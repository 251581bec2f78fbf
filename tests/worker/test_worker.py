import os
import random
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from msgspec.structs import replace

from starnav import worker
from starnav.errors import Cancelled, StarnavError
from starnav.model import Campaign, Star
from starnav.progress import unwatched
from starnav.routing.report.crew_routes import SecretRoute
from starnav.worker.replica import Replica, Sender
from tests.worker import errands

pytestmark = pytest.mark.usefixtures("searching")


def stars(count):
    return Campaign.of(Star(id=f"s{n}", name=f"Star {n}", x=n, y=0, secret=True) for n in range(count))


def ask(work, *arguments):
    return worker.remote(partial(work, *arguments))(unwatched)


def edited(campaign, put=(), delete=()):
    return campaign.applied(campaign.edit("", put, delete))


def test_work_runs_in_one_other_process():
    assert ask(errands.pid) == ask(errands.pid) != os.getpid()


def test_the_workers_caches_are_patched_by_edits_and_an_old_campaign_stays_as_it_was():
    first = stars(5)
    assert ask(errands.contents, first) == (list(first.records()), ("built",))
    second = edited(edited(first, [replace(first.stars["s1"], x=9)]), delete=["s3"])
    assert ask(errands.contents, second) == (list(second.records()), ("built", ["s1", "s3"]))
    assert ask(errands.contents, first) == (list(first.records()), ("built",))


def test_a_replica_matches_through_any_edits_and_holds_no_more_than_the_original():
    replica, dice, campaign = Replica(), random.Random(1), stars(12_000)
    sender = Sender(replica.receive)
    for step in range(25):
        keys = dice.sample(sorted(campaign.stars), dice.choice([2, 2, 40, 2500]))
        moved = [replace(campaign.stars[key], y=step) for key in keys[1:]]
        campaign = edited(campaign, [*moved, Star(id=f"new{step}", name="New", x=0, y=0)], keys[:1])
        if dice.random() < 0.6:
            assert replica.unpickled(sender.pickled(campaign)) == campaign
            assert len(replica.tables) == len(campaign.tables()) - 1  # the settings go with the work


def test_progress_arrives_and_cancelling_stops_the_work():
    def progress(share):
        if share == 0.4:
            raise Cancelled

    with pytest.raises(Cancelled):
        worker.remote(errands.endless)(progress)


def test_errors_arrive_whole_and_a_fault_with_its_traceback():
    campaign = stars(1)
    with pytest.raises(SecretRoute) as refusal:
        ask(errands.refuse, campaign)
    assert str(refusal.value) == str(SecretRoute(campaign, [campaign.stars["s0"]]))
    assert refusal.value.revealable == [campaign.stars["s0"]]
    with pytest.raises(ZeroDivisionError) as fault:
        ask(errands.divide)
    assert "return 1 / 0" in fault.value.__notes__[0]
    with pytest.raises(Exception, match="local object"):
        ask(errands.unpicklable)


def test_work_is_tried_again_in_a_new_worker_but_not_for_ever(tmp_path):
    campaign = stars(3)
    ask(errands.contents, campaign)
    assert ask(errands.die_once, tmp_path / "died") == "answered"
    with pytest.raises(StarnavError, match="stopped twice"):
        ask(errands.die)
    assert ask(errands.contents, campaign)[0] == list(campaign.records())


def test_work_is_done_in_place_where_a_worker_cannot_start():
    worker.stop()
    worker.start(["starnav.no_such_module"], (reports := []).append)
    assert ask(errands.pid) == ask(errands.pid) == os.getpid()
    assert ["did not start" in str(error) for error in reports] == [True]


def test_a_script_in_the_current_folder_is_not_taken_for_a_library(tmp_path, monkeypatch):
    (tmp_path / "signal.py").write_text("raise SystemExit")
    worker.stop()
    monkeypatch.chdir(tmp_path)
    worker.start()
    assert ask(errands.pid) != os.getpid()
    worker.stop()


_PARENT = """
import os, sys
sys.path.insert(0, sys.argv[1])
from starnav import worker
from tests.worker import errands
worker.start()
assert worker.remote(errands.pid)(float) != os.getpid()
worker.remote(errands.endless)(lambda share: share and print("searching", flush=True))
"""


def test_the_worker_ends_when_its_program_is_killed(tmp_path):
    (script := tmp_path / "unguarded.py").write_text(_PARENT)
    with subprocess.Popen(
        [sys.executable, script, Path(__file__).parents[2]], stdout=subprocess.PIPE
    ) as parent:
        assert parent.stdout.readline().strip() == b"searching"
        parent.kill()
        parent.communicate(timeout=20)  # the worker shares that output, which ends only when both have


def test_a_worker_that_is_stopped_as_it_starts_holds_nothing_up():
    worker.stop()
    worker.start()
    worker.stop()
    assert ask(errands.pid) == os.getpid()
