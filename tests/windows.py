"""The tests that can mean nothing on Windows, each with the reason."""

import sys
from fnmatch import fnmatchcase
from types import ModuleType

import pytest

# Each reason has patterns for the ends of test ids.
SKIPS = {
    "Windows has no limit on file size with which to fill the disk": ["test_a_full_disk_*"],
    "Windows has no seteuid": [
        "test_a_read_only_file_opens_and_keeps_edits_in_memory",
        "test_a_write_protected_older_file_opens_whole",
    ],
    "Windows lets nobody delete an open file, or rename another over it": [
        "test_a_replaced_file_is_noticed_before_any_write*-replace-*",
        "test_a_vanished_folder_is_noticed_without_an_edit",
        "test_when_the_folder_vanishes_the_gm_is_told_and_saves_a_copy",
    ],
    "Python 3.12, which the Windows check uses, freezes some objects of its own": [
        "test_a_cycle_that_was_alive_at_launch_*"
    ],
}


def allow_unix_imports():
    """A file that imports `resource` for one test has others that should run."""
    sys.modules["resource"] = ModuleType("resource")


def allow_file_name(fixturedef):
    """The store's tests put "?" in a file name, which Windows forbids. "%" is as hard on a URI."""
    if (fixturedef.func.__module__, fixturedef.argname) == ("tests.store.test_document", "path"):
        fixturedef.func = _campaign_with_an_awkward_name


def _campaign_with_an_awkward_name(tmp_path):
    from starnav.store.database import write_campaign
    from tests.store.test_document import START

    path = tmp_path / "game" / "a #1%20.starnav"
    path.parent.mkdir()
    write_campaign(path, START)
    return path


def mark_skips(items):
    for reason, patterns in SKIPS.items():
        for item in items:
            if any(fnmatchcase(item.nodeid, f"*{pattern}") for pattern in patterns):
                item.add_marker(pytest.mark.skip(reason=reason))
