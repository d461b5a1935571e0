"""A season of 200 nights of 100 events, against parsing the same files and no more."""

import shlex
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measuring import in_turns, peak_megabytes, referee, row, running, write_session

NIGHTS, EVENTS, TURNS = 200, 100, 7
OPENING = (
    "situation start",
    "quiz start Ann Bo --difficulty junior --starter",
    "quiz unit Ann QA --hp 500",
    "quiz unit Bo Backend --hp 500",
    "quiz adjust Ann --bp 500",
    "strike start Ann Bo",
    "strike deploy Ann conscript --ready",
)
MIX = (
    "situation roll 14+3 9+2 --debrief 'Nobody checked the caller'",
    "situation roll 8 14",
    "quiz attack ann bo --answers right,right",
    "strike resolve 'Rat atk=1 hp=1 raider' reactor --blocker 'watchman + weston'",
    "strike adjust conscript --exhausted no",
    "strike resolve conscript reactor",
    "situation adjust defenders --to 100",
    "note 'Call back' --action --owner Sam",
)
_PARSING = (
    "import gc, pathlib, sys, tomli; gc.set_threshold(200_000)\n"
    "for file in pathlib.Path(sys.argv[1]).glob('*.toml'): tomli.loads(file.read_text('utf-8'))"
)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        many, one = Path(name, "many"), Path(name, "one.toml")
        many.mkdir()
        lines = [*OPENING, *islice(cycle(MIX), EVENTS - len(OPENING))]
        write_session(one, map(shlex.split, lines))
        text = one.read_text(encoding="utf-8")
        for number in range(NIGHTS):
            own = text.replace('id = "', f'id = "{number}-', 1)
            (many / f"{number}.toml").write_text(own, encoding="utf-8")
        season = referee(f"season {shlex.quote(str(many))}")
        programs = [
            season,
            referee(f"season {shlex.quote(str(one))}"),
            [sys.executable, "-c", _PARSING, str(many)],
            [sys.executable, "-c", _PARSING, str(many / "none")],
        ]
        whole, start_up, parsed, bare = in_turns([running(words) for words in programs], TURNS)
        ratio = (whole - start_up) / (parsed - bare)
        figure = f"{whole:.1f} s; less start-up, {ratio:.2f} × parsing"
        row("`season` on 200 nights of 100 events", figure, "≤ 2 ×", ratio <= 2)
        peak = peak_megabytes(season)
        row("Its peak memory", f"{peak:.0f} MB", "< 200 MB", peak < 200)
