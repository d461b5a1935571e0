"""How the built-in maps play when the computer has both sides, and whether they are fair."""

from benchmarks.measuring import row
from referee import api
from referee.core.playtest import wilson, with_interval
from referee.games.hex import computer
from referee.games.hex.rules import orders
from referee.games.hex.state import BUYABLE, SIDES
from tests.games.hex.positions import opened

SEED = 2028
"""The maps' numbers were chosen on other games than this seed's."""
GAMES = 200
FAIR = (0.42, 0.58)
LEAST_CONQUESTS = 0.6
ARMY_GAMES = 200


def _play(name: str, games: int) -> tuple[float, float, str]:
    """Red's share of the points, the share of conquests, and both in words with the length."""
    (run,) = api.hex_simulate(name, games=games, seed=SEED)["runs"]
    points = (run["wins"]["red"] + run["wins"]["draw"] / 2) / games
    conquests = run["endings"]["conquest"] / games
    figure = (
        f"red takes {with_interval(wilson(points, games))} of the points; "
        f"{with_interval(wilson(conquests, games))} conquests; "
        f"median {run['turns']['median']:g} turns"
    )
    return points, conquests, figure


def main() -> None:
    least, most = FAIR
    limit = f"{least:.0%} to {most:.0%}; ≥ {LEAST_CONQUESTS:.0%} conquests"
    for name in ("valley", "passes", "frontier"):
        points, conquests, figure = _play(name, GAMES)
        met = least <= points <= most and conquests >= LEAST_CONQUESTS
        row(f"{GAMES} `normal` games of `{name}`", figure, limit, met)
    row(f"{GAMES} `normal` games of `skirmish`", _play("skirmish", GAMES)[2])


def _points_buying_only(unit: str, seed: int) -> float:
    """One side plays as usual, except that every unit it buys is of this type."""
    board, side = opened("valley", {}).trial(), SIDES[seed % 2]
    while not board.state["over"]:
        for order in computer.plan_turn(board, "normal", seed):
            forced = order[0] == "buy" and board.side == side
            orders.carry_out(board, ("buy", unit, order[2]) if forced else order)
    return {side: 1, "draw": 0.5}.get(board.state["winner"], 0)


def armies() -> None:
    for unit in BUYABLE:
        points = sum(_points_buying_only(unit, SEED + game) for game in range(ARMY_GAMES))
        share = with_interval(wilson(points / ARMY_GAMES, ARMY_GAMES))
        row(f"Buying only {unit} against a mixed army, {ARMY_GAMES} games", share, "aim: ≤ 50%")
