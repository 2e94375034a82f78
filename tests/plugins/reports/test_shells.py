"""The repeat command, read back by the shells themselves where they are installed."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bakeoff.plugins.reports.shells import posix_lines, windows_lines

PLAIN = ["--drop", "a,b", "my data.csv", r"C:\data\a.csv", "svm:C=1", "it's", "a&b|c", "@x", "-1.5"]
LIVE = ["$HOME", "a`b", 'say "hi"', "%PATH%", "it’s", "folder\\"]
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


def echoing(words):
    Path("echo.py").write_text(ECHO)
    return [shlex.quote(word) for word in (Path(sys.executable).name, "echo.py", *words)]


def heard(*shell):
    return json.loads(subprocess.check_output(shell))


@pytest.fixture(autouse=True)
def python_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
def test_a_wrapped_command_pastes_and_finds_the_home_folder():
    long = "it's a " + "very/long $path " * 12
    lines = posix_lines(echoing([*PLAIN, *LIVE, long, "~/a b", f"~/{long}"]), 50)
    assert max(map(len, lines)) <= 50
    homes = [f"{Path.home()}/a b", f"{Path.home()}/{long}"]
    assert heard("sh", "-c", "\n".join(lines)) == [*PLAIN, *LIVE, long, *homes]


@given(st.lists(st.text("ab/,' $-", max_size=90), min_size=1, max_size=4))
def test_wrapping_changes_no_word(words):
    lines = posix_lines([shlex.join(words)], 40)
    assert shlex.split("\n".join(lines).replace("\\\n", "")) == words


def test_a_long_path_breaks_between_folders():
    lines = posix_lines(["bakeoff compare", "/measurements" * 8], 50)
    assert "\n".join(lines).count("measurements") == 8 and len(lines) > 2


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell")
@pytest.mark.parametrize(("words", "line"), [(PLAIN, 0), (PLAIN + LIVE, 1)])
def test_it_pastes_into_powershell(words, line):
    assert heard("pwsh", "-NoProfile", "-Command", windows_lines(echoing(words))[line]) == words


def test_windows_gets_one_line_in_double_quotes_and_the_home_folder_spelt_out():
    (line,) = windows_lines(["bakeoff compare", "'my data.csv'", "--drop a,b", "--test '~/t.csv'"])
    assert line.startswith('bakeoff compare "my data.csv" --drop "a,b" --test ')
    assert str(Path.home() / "t.csv") in line


def test_cmd_gets_its_own_line_where_the_shells_differ():
    lines = windows_lines(["bakeoff", "'%PATH%'", "'a\"b'", "'a b\\'"])
    assert lines[2:] == ["In cmd:", 'bakeoff ""^%"PATH"^%"" "a""b" "a b\\\\"']
