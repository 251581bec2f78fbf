"""What holds for every command, and for the commands that the README and the manual show."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from starnav import __version__, document
from starnav.cli import command_names, main
from starnav.ui.core import system_libraries

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def shown_commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("starnav ")]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if shown_commands(p) or blocks(p, "python")], ids=lambda page: page.name
)
def test_what_a_page_shows_runs(page, cli, qapp, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "maps", tmp_path / "maps")
    monkeypatch.chdir(tmp_path)
    for arguments in shown_commands(page):
        result = cli(*arguments)
        assert result.exit_code == 0, (arguments, result.output)
    names = {}
    for code in blocks(page, "python"):
        exec(code, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_exist(page):
    targets = re.findall(r"]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_index_lists_every_page():
    index = (ROOT / "docs" / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES if page.name != "README.md" and f"({page.name})" not in index] == []


@pytest.mark.parametrize("name", command_names())
def test_each_command_has_an_example_and_each_option_is_in_the_manual(cli, name):
    text = cli(name, "--help").output
    assert re.search(r"Examples?:\n +starnav ", text)
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [
        option for option in re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.M) if option not in manual
    ] == []


def test_version_and_a_mistyped_command(cli):
    assert __version__ in cli("--version").output
    assert cli("rout").exit_code == 2


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("from starnav import Planner, Ship, load", "PySide6"),
        ("from starnav.cli import main; main(['--help'], standalone_mode=False)", "numpy"),
        ("from starnav.cli import main; main(['odds', '--distance', '2'], standalone_mode=False)", "numpy"),
    ],
)
def test_heavy_libraries_stay_unloaded(code, absent):
    check = f"{code}; import sys; sys.exit({absent!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT, capture_output=True).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="about Linux's displays and libraries")
def test_the_window_says_what_it_lacks(cli, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert "needs a display" in cli().stderr
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(system_libraries, "_loads", lambda library: "cursor" not in library)
    monkeypatch.setattr(shutil, "which", lambda program: program == "apt-get")
    result = cli()
    assert (result.exit_code, result.stderr.splitlines()[-1]) == (1, "  sudo apt-get install libxcb-cursor0")


@pytest.mark.parametrize(
    ("error", "said"), [(ZeroDivisionError, "fault of its own"), (ImportError, "missing: libEGL.so.1")]
)
def test_the_program_never_ends_in_a_traceback(monkeypatch, error, said):
    monkeypatch.setattr(document, "load", Mock(side_effect=error))
    monkeypatch.setattr(system_libraries, "missing", lambda x11: {"libEGL.so.1": "libegl1"})
    with pytest.raises(SystemExit, match=said):
        main(["info", "any.starnav"])
