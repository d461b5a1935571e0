"""Timing whole programs in turns, and building the sessions they run on."""

import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from referee.commands.catalog import CATALOG
from referee.core.form import Given, SessionInfo
from referee.engine.running import Runner
from referee.session.format import event_text, header_text
from referee.session.history import History
from referee.session.store import now
from referee.terminal.grammar import parse

FLOOR = [sys.executable, str(Path(__file__).with_name("floor.py")), "double", "21"]
# A child's peak memory starts from its parent's, so a small parent stands between.
_PEAK = (
    "import resource, subprocess, sys;"
    "status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode;"
    "print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)
MIX = (
    "situation roll 14+3 9+2 --debrief 'Nobody checked the caller'",
    "situation roll 8 14",
    "strike resolve conscript reactor --blocker 'watchman + weston'",
    "situation roll 20 11",
    "quiz attack --difficulty junior --answers y,n,y",
    "situation adjust defenders --to 100",
)


def referee(line: str) -> list[str]:
    return [str(Path(sys.executable).with_name("referee")), *shlex.split(line)]


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def running(words: list[str]) -> Callable[[], object]:
    return lambda: subprocess.run(words, check=True, stdin=subprocess.DEVNULL, capture_output=True)


def in_turns(works: list[Callable[[], object]], turns: int) -> list[float]:
    """The median time of each, after one turn that warms the bytecode and file caches."""
    times = [[seconds(work) for work in works] for _ in range(turns + 1)][1:]
    return [median(column) for column in zip(*times, strict=True)]


def peak_megabytes(words: list[str], status: int = 0) -> float:
    found = subprocess.run(
        [sys.executable, "-S", "-c", _PEAK, *words], check=True, capture_output=True
    )
    ended, peak = map(int, found.stdout.split())
    assert ended == status, found.stderr
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def write_session(path: Path, commands: Iterable[list[str]]) -> None:
    """The file these commands would make, without writing it out after each."""
    history, parts = History({"format": 1}), [header_text("", {}, now())]
    for n, words in enumerate(commands, 1):
        request = parse(CATALOG, words)
        run = Runner(request.command, history.state, history.in_force, {})
        given = Given(request.given, {}, {}, can_prompt=False)
        ruling = run.ask_and_rule(given, SessionInfo(records=True, past=history.past))
        history.add(event := {"n": n, "at": now(), **ruling.entry})
        parts.append(event_text(event))
    path.write_text("".join(parts), encoding="utf-8")


def long_night(events: int) -> Path:
    path = Path(f"night-{events}.toml")
    if not path.exists():
        write_session(path, map(shlex.split, islice(cycle(MIX), events)))
    return path


def row(what: str, figure: str, target: str = "", met: bool | None = None) -> None:
    print(f"| {what} | {figure} | {target} |", flush=True)
    if met is False:
        print(f"MISSED: {what}", file=sys.stderr)


def against_floor(what: str, taken: float, floor: float, most: float | None = None) -> None:
    figure = f"{taken * 1000:.0f} ms, {taken / floor:.2f} × floor"
    row(what, figure, *((f"≤ {most} ×", taken / floor <= most) if most else ()))
