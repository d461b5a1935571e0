"""Running the command line in this process, off a terminal."""

import io
import json
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import pytest
import tomli

from referee.commands.catalog import CATALOG
from referee.core.fields import Missing
from referee.core.form import Given, SessionInfo
from referee.core.result import Key
from referee.core.table import Timeline
from referee.engine.running import Runner
from referee.terminal import cli

ROOT = Path(__file__).parent.parent
PROGRAM = [sys.executable, "-m", "referee"]
WINDOWS = sys.platform == "win32"


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=f"Windows has no {reason}")


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def run(line):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = cli.run(shlex.split(line) if isinstance(line, str) else line)
    return Ran(status, out.getvalue(), err.getvalue())


class Referee:
    """Commands against session.toml in the current folder, if there is one."""

    file = Path("session.toml")

    def __call__(self, *lines):
        """Run commands that must succeed, and give the last one's JSON."""
        for line in lines:
            words = shlex.split(line) if isinstance(line, str) else line
            ran = run([*words, "--json"])
            assert ran.status == 0, f"{line}: {ran.err or ran.out}"
        return json.loads(ran.out)

    def text(self, line):
        ran = run(line)
        assert ran.status == 0, f"{line}: {ran.err or ran.out}"
        return ran.out

    def fails(self, line, status=2):
        """The one line a failing command prints, having left the session alone."""
        before = self.content()
        ran = run(line)
        assert (ran.status, ran.out) == (status, ""), f"{line}: {ran}"
        assert len(ran.err.splitlines()) == 1, ran.err
        assert self.content() == before
        return ran.err

    def forbids(self, line, rule):
        message = self.fails(line, 1)
        assert f"({rule}" in message, message
        return message

    def content(self):
        return self.file.read_bytes() if self.file.exists() else None

    def events(self):
        return tomli.loads(self.file.read_text(encoding="utf-8"))["event"]

    def edit(self, old, new):
        text = self.file.read_text(encoding="utf-8")
        assert old in text
        self.file.write_text(text.replace(old, new, 1), encoding="utf-8")

    def status(self, game):
        return self("status")[game]


def pick(found, *keys):
    return tuple(found[key] for key in keys)


def standings(found):
    return {(step["rule"], step["standing"]) for step in found["steps"]}


def stopped_at(kind, state, flags, drawn=None, **session):
    """Run a command as a terminal would, and give the `Missing` with which it stops to ask."""
    run = Runner(CATALOG[kind], state, lambda: Timeline({}, ()), {})
    given = Given(flags, {}, {} if drawn is None else drawn, can_prompt=True)
    with pytest.raises(Missing) as stop:
        run.ask_and_rule(given, SessionInfo(records=True, **session))
    return stop.value


def keys_in(held):
    """Every house-rule key that a game's `keys` module declares, alone or in a table."""
    if isinstance(held, Key):
        return [held]
    if isinstance(held, ModuleType):
        held = {name: value for name, value in vars(held).items() if name.isupper()}
    inner = held.values() if isinstance(held, dict) else held if isinstance(held, tuple) else ()
    return list(dict.fromkeys(key for each in inner for key in keys_in(each)))
