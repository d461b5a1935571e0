"""The speed of the hex rules, and the strength and speed of the computer player."""

import os
import subprocess
import sys
import time
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path
from statistics import mean, median, quantiles

from benchmarks import hex_players
from benchmarks.hex_players import Player
from benchmarks.measuring import FLOOR, row, running
from referee.games.hex import computer
from referee.games.hex.rules import grid, orders
from referee.games.hex.rules.board import Board
from tests.games.hex.positions import opened, scenario

ROOT = Path(__file__).parent.parent
MAPS = ("passes", "frontier")
FIRST_SEED = 2000
"""The player was tuned on lower seeds."""
PLAIN: dict[str, Player] = {
    "random": hex_players.at_random,
    "greedy": hex_players.greedy,
    "builder": hex_players.builder,
}
MATCHES = (
    ("easy", "random", 40, 0.95),
    ("normal", "easy", 100, 0.7),
    ("hard", "normal", 100, 0.7),
    ("hard", "greedy", 40, 0.85),
    ("hard", "builder", 40, 0.75),
)
Times = dict[tuple[str, str], list[float]]
"""The CPU seconds of each turn, for a level and a map."""


def _steps(engine: str) -> float:
    program = [sys.executable, str(Path(__file__).with_name("hex_steps.py")), engine]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return float(subprocess.run(program, env=environment, check=True, capture_output=True).stdout)


def rules() -> None:
    engines = ["hex", "catanatron"] if find_spec("catanatron") else ["hex"]
    turns = [[_steps(engine) for engine in engines] for _ in range(3)]
    ours, *baseline = map(median, zip(*turns, strict=True))
    row("Random steps a second on The Passes", f"{ours:,.0f}")
    for theirs in baseline:
        row("Catanatron's, in its own game", f"{theirs:,.0f}, {theirs / ours:.1f} × ours")


def _play(name: str, players: dict[str, str], seed: int, times: Times) -> Board:
    board = opened(name, {}).trial()
    while not board.state["over"]:
        if (player := players[board.side]) in PLAIN:
            turn = PLAIN[player](board, seed)
        else:
            began = time.process_time()
            turn = computer.plan_turn(board, player, seed)
            times[player, name].append(time.process_time() - began)
        for order in turn:
            orders.carry_out(board, order)
    return board


def _match(level: str, other: str, games: int, least: float, times: Times) -> None:
    """A win is a point and a draw is half. The games go round both maps and both sides."""
    points, conquests = defaultdict(list), 0
    for game in range(games):
        name, (side, enemy) = MAPS[game // 2 % 2], (("red", "blue"), ("blue", "red"))[game % 2]
        state = _play(name, {side: level, enemy: other}, FIRST_SEED + game, times).state
        points[name].append({side: 1, "draw": 0.5, enemy: 0}[state["winner"]])
        conquests += state["won_by"] == "H22"
    share = mean(points["passes"] + points["frontier"])
    by_map = ", ".join(f"{name} {mean(points[name]):.0%}" for name in MAPS)
    figure = f"{share:.0%} of {games} games ({by_map}; {conquests} conquests)"
    row(f"`{level}` against {other}", figure, f"≥ {least:.0%}", share >= least)


def _floor() -> float:
    """The CPU seconds of the start-up floor."""
    taken = []
    for _ in range(7):
        began = sum(os.times()[2:4])
        running(FLOOR)()
        taken.append(sum(os.times()[2:4]) - began)
    return median(taken)


def strength() -> None:
    times: Times = defaultdict(list)
    for match in MATCHES:
        _match(*match, times)
    floor = _floor()
    row("The floor, in CPU time", f"{floor * 1000:.0f} ms")
    for level, most in (("normal", 2), ("hard", 8)):
        taken = times[level, "frontier"]
        slow = quantiles(taken, n=20)[-1]
        figure = f"{mean(taken) * 1000:.1f} and {slow * 1000:.0f} ms, {slow / floor:.2f} × floor"
        what = f"A `{level}` turn on Frontier: mean and 95th percentile"
        row(what, figure, f"≤ {most} ×", slow <= most * floor)


def _front(units: int) -> Board:
    """A 52 × 52 map on which two armies of this size face each other, two deep."""
    size = grid.MAX_SIDE
    marks = [["C" if c % 7 == r % 7 == 3 else "." for c in range(size)] for r in range(size)]
    marks[0][0] = marks[0][-1] = "B"
    army = [
        f"{side} {'tank' if n % 3 else 'infantry'} {grid.tile_at(columns[n % 2], n // 2)}"
        for side, columns in (("red", (24, 23)), ("blue", (26, 27)))
        for n in range(units)
    ]
    scenario(*army, terrain=marks, owners=["r" * 25 + "." + "b" * 26] * size)
    return opened("map.toml", {})


def scaling() -> None:
    small, large = 13, 104
    for level in ("normal", "hard"):
        taken = defaultdict(list)
        for units in (small, large) * 5:
            board, began = _front(units), time.process_time()
            computer.plan_turn(board, level)
            taken[units].append(time.process_time() - began)
        few, many = median(taken[small]), median(taken[large])
        figure = f"{few * 1000:.0f} and {many * 1000:.0f} ms, {many / few:.1f} ×"
        what = f"A `{level}` turn on 52 × 52 tiles with {small} and {large} units a side"
        row(what, figure, f"≤ {large // small} ×", many / few <= large / small)
