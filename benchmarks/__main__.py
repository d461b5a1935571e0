"""Print every figure, or only the parts that are named: `python -m benchmarks odds`."""

import os
import platform
import shlex
import sys
import tempfile
from collections import Counter
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path
from statistics import median

from benchmarks import (
    balance,
    banks,
    cards,
    every_command,
    hex_computer,
    keys,
    maps,
    playtest,
    season,
    serving,
)
from benchmarks.measuring import (
    FLOOR,
    against_floor,
    in_turns,
    long_night,
    peak_megabytes,
    referee,
    row,
    running,
    seconds,
    write_session,
)
from referee import api
from referee.engine.rulebook import house_rules
from referee.games.situation.odds import forecast
from tests.driving import run
from tests.games.hex.positions import random_game, scenario
from tests.games.situation.test_odds import icepool_defenders
from tests.screen import Screen

TURNS = 21
CALCULATIONS = {
    "budget": "budget 37",
    "situation roll": "situation roll 14+3 9+2",
    "strike resolve": "strike resolve conscript reactor --blocker 'watchman + weston'",
    "quiz attack": "quiz attack --difficulty junior --answers y,n,y",
    "hex fight": "hex fight tank infantry",
}


def calculator() -> None:
    d20 = [sys.executable, "-c", "import d20; print(d20.roll('1d20+3'))"]
    programs = [FLOOR, d20, *map(referee, CALCULATIONS.values())]
    floor, rolled, *times = in_turns([running(words) for words in programs], TURNS)
    row("The floor", f"{floor * 1000:.0f} ms")
    against_floor("The `d20` package's one-line roll", rolled, floor)
    for name, taken in zip(CALCULATIONS, times, strict=True):
        against_floor(f"`{name}`, no session", taken, floor, 1.1)


def recording() -> None:
    counts, limits = (500, 5000, 20_000), (1.25, 2.0, None)
    lines = [referee(f"situation roll 14+3 9+2 --session {long_night(n)}") for n in counts]
    sizes = [long_night(n).stat().st_size / 1e6 for n in counts]
    floor, *times = in_turns([running(words) for words in (FLOOR, *lines)], TURNS)
    for events, most, taken, size in zip(counts, limits, times, sizes, strict=True):
        against_floor(f"Recording after {events:,} events ({size:.1f} MB)", taken, floor, most)
    peak = peak_megabytes(lines[1])
    row("Its peak memory at 5,000", f"{peak:.0f} MB", "< 150 MB", peak < 150)
    growth, grew = times[1] / times[0], sizes[1] / sizes[0]
    row("Its time at 5,000 against 500", f"{growth:.1f} ×", f"≤ {grew:.1f} ×", growth <= grew)
    early, late = ((times[i + 1] - times[i]) / (sizes[i + 1] - sizes[i]) * 1000 for i in (0, 1))
    row("Each further MB, up to 5,000 events and beyond", f"{early:.0f} and {late:.0f} ms")


def play() -> None:
    floors, times = [], []
    with Screen("play", "--session", str(long_night(5000)), rows=30) as screen:
        screen.answer("quit", "g", "Which game?", "1").see("quit")
        for _ in range(TURNS):
            screen.answer("", "r", "Attackers' die", "14+3\r", "Defenders' die", "9+2").see("9+2")
            floors.append(seconds(running(FLOOR)))
            times.append(seconds(lambda: screen.press("\r").see("debrief")))
    against_floor("Last key to verdict in `play`, 5,000 events", median(times), median(floors), 0.2)


def hexes() -> None:
    orders, final = next(
        game for seed in range(99) if (game := random_game(seed, "frontier"))[1]["turn"] == 30
    )
    late = len(orders) - 1 - orders[-2::-1].index(("end-turn",))
    write_session(
        Path("hex.toml"), (["hex", *words] for words in (("start", "frontier"), *orders[:late]))
    )
    saved, command = Path("hex.toml").read_bytes(), referee("hex end-turn --session hex.toml")
    works = [running(FLOOR), lambda: Path("hex.toml").write_bytes(saved), running(command)]
    floor, _, taken = in_turns(works, TURNS)
    against_floor(f"`hex end-turn` in turn {final['turn']}, after {late} events", taken, floor, 2.5)

    def half_owned(side: int) -> api.HexGame:
        terrain = ["B" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "B"]
        scenario(terrain=terrain, owners=["r" * (side // 2) + "b" * (side - side // 2)] * side)
        return api.HexGame("map.toml")

    small, large = in_turns([partial(half_owned(n).after, "end-turn") for n in (13, 52)], 201)
    figure = f"{small * 1000:.2f} and {large * 1000:.1f} ms, {large / small:.1f} ×"
    row("Ending a turn on 13 × 13 and 52 × 52 tiles", figure, "≤ 16 ×", large / small <= 16)


def games() -> None:
    endings, events = Counter(), 0
    for seed, name in zip(range(200), cycle(("skirmish", "passes", "frontier"))):
        orders, final = random_game(seed, name)
        write_session(Path("game.toml"), (["hex", *words] for words in (("start", name), *orders)))
        if run("verify --session game.toml").status == 0:
            endings["H23" if final["turn"] == 30 else "H22"] += 1
        events += len(orders) + 1
    figure = f"{endings.total()} ({endings['H22']} ended early; {events:,} events)"
    row(
        "Random hex games that keep the invariants and verify",
        figure,
        "200",
        endings.total() == 200,
    )


def odds() -> None:
    rules = house_rules("situation", {}, {})
    works = [
        lambda: forecast(api.Budgets(100, 100), (0, 0), 5, rules),
        lambda: icepool_defenders(100, 5),
    ]
    ours, theirs = in_turns(works, 7)
    figure = f"{ours * 1000:.0f} ms against {theirs * 1000:.0f} ms, {theirs / ours:.1f} × as fast"
    row("Five-round forecast, against icepool", figure, "≥ 5 ×", theirs / ours >= 5)
    tied = "--rounds 6 --rule situation.attackers_gain_only_what_is_lost=true"
    for what, flags in (("Ten-round forecast", "--rounds 10"), ("Six rounds with SR2's key", tied)):
        line = referee(f"situation forecast {flags}")
        peak = peak_megabytes(line)
        row(what, f"{seconds(running(line)):.1f} s, {peak:.0f} MB", "< 500 MB", peak < 500)


def log() -> None:
    def against_log(path: Path, *lines: str) -> None:
        commands = [referee(f"{line} --session {path}") for line in ("log", *lines)]
        plain, *times = in_turns([running(words) for words in commands], TURNS // 3)
        for line, taken in zip(lines, times, strict=True):
            figure = f"{taken * 1000:.0f} ms, {taken / plain:.2f} × a plain `log`"
            row(f"`{line}` on 5,000 events", figure, "≤ 1.5 ×", taken <= 1.5 * plain)

    against_log(long_night(5000), "log Defenders", "status --at 2500")
    opening = ["strike start Ann Bo", *["strike deploy Ann ranger --ready"] * 4]
    shifts = cycle(
        [*(f"strike resolve 'ranger {n}' reactor" for n in "1234"), *["strike shift"] * 2]
    )
    write_session(Path("strikes.toml"), map(shlex.split, islice(chain(opening, shifts), 5000)))
    against_log(Path("strikes.toml"), "log 'Federal Ranger 1'")


PARTS = {part.__name__: part for part in (calculator, recording, play, log, hexes, odds, games)}
PARTS |= {"every-command": every_command.main}
PARTS |= {"screens": serving.screens, "tables": serving.tables}
PARTS |= {"keys": keys.main, "cards": cards.main, "banks": banks.main}
PARTS |= {"season": season.main, "balance": balance.main, "playtest": playtest.main}
PARTS |= {"hex-rules": hex_computer.rules, "hex-player": hex_computer.strength}
PARTS |= {"hex-armies": hex_computer.scaling}
PARTS |= {"maps": maps.main, "valley-armies": maps.armies}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"No part is called {min(unknown)}; choose from {', '.join(PARTS)}.")
    for name in ("PYTHONDONTWRITEBYTECODE", "REFEREE_SESSION"):
        os.environ.pop(name, None)
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"Python {platform.python_version()}, {machine}\n")
    print("| Measure | Figure | Limit |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in sys.argv[1:] or PARTS:
            PARTS[name]()
