"""The tests that can mean nothing on Windows, each with the reason."""

import sys
from ctypes.util import find_library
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
        "test_a_logout_keeps_typing_even_when_the_file_is_gone",
        "test_a_vanished_folder_is_noticed_without_an_edit",
        "test_when_the_folder_vanishes_the_gm_is_told_and_saves_a_copy",
    ],
}
if sys.platform == "win32" and not find_library("bcryptprimitives"):
    SKIPS["Wine 8 has no bcryptprimitives.dll, which the workbook reader loads"] = [
        "test_a_workbook_*",
        "test_a_sector_in_a_workbook_*",
        "test_an_ods_*",
        "test_bad_files_are_refused_with_the_cause*not a whole .xlsx*",
    ]


def allow_unix_imports():
    """A file that imports `resource` for one test has others that should run."""
    sys.modules["resource"] = ModuleType("resource")


def mark_skips(items):
    for reason, patterns in SKIPS.items():
        for item in items:
            if any(fnmatchcase(item.nodeid, f"*{pattern}") for pattern in patterns):
                item.add_marker(pytest.mark.skip(reason=reason))
