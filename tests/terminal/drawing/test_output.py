"""Output that fails, is piped, is narrow, or goes to Windows' classic console."""

import io
import os
import subprocess
from pathlib import Path

import pytest
from rich.console import Console
from rich.text import Text

from referee.terminal.drawing import output, results
from tests.driving import PROGRAM, not_on_windows, run


def to_a_full_disk(line):
    with Path("/dev/full").open("wb") as full:
        return subprocess.run([*PROGRAM, *line.split()], stdout=full, stderr=subprocess.PIPE)


needs_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")


@not_on_windows("/dev/full")
@needs_full
@pytest.mark.parametrize("line", ["report", "status --json", "budget 5", "--help", "--version"])
def test_output_that_cannot_be_written_is_an_error(night, line):
    ran = to_a_full_disk(line)
    assert (ran.returncode, ran.stderr) == (
        2,
        b"Error: Cannot write the output: No space left on device.\n",
    )


@not_on_windows("/dev/full")
@needs_full
@pytest.mark.parametrize("line", ["note A", "new other.toml"])
def test_what_was_recorded_keeps_its_status(night, line):
    ran = to_a_full_disk(line)
    assert (ran.returncode, b"could not be shown" in ran.stderr) == (0, True)


def test_a_fault_in_drawing_does_not_hide_a_recorded_event(night, monkeypatch):
    monkeypatch.setattr(results, "Layout", None)
    ran = run("note A")
    assert (ran.status, "Recorded as event 1" in ran.err) == (0, True)


@pytest.mark.parametrize("columns", [0, 1, 6, 20, 21])
def test_any_width_will_do(night, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    for line in ("situation roll 8 14", "amend 1 situation roll 12 4", "log", "hex start skirmish"):
        ran = run(line)
        assert (ran.status, ran.err) == (0, ""), line


def test_a_pipe_gets_utf_8_whatever_the_code_page(night):
    night("situation start --attacker-name Защита")
    western = os.environ | {"PYTHONIOENCODING": "cp1252"}
    line = [*PROGRAM, "situation", "adjust", "attackers", "--by", "1"]
    shown = subprocess.run(line, env=western, capture_output=True).stdout.decode()
    assert "Защита (Attackers) 100 → 101" in shown
    refused = subprocess.run([*PROGRAM, "budget", "Щ"], env=western, capture_output=True)
    assert "Щ" in refused.stderr.decode()


def test_the_classic_console_is_given_no_escape_codes():
    classic = Console(file=io.StringIO(), force_terminal=True, legacy_windows=True)
    assert output.styled([Text("Hit", "bold red")], classic) == "Hit\n"
