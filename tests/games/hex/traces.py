"""A fingerprint of everything that the rules say during a seeded random game.

It uses only what release 1.1.0 also has, so that the two can be compared.
"""

import hashlib
import json
from random import Random

from referee.core.changes import copied
from referee.core.errors import RefereeError
from referee.engine import rulebook
from referee.engine.settings import house_rules
from referee.games.hex import scenario
from referee.games.hex.rules import grid, orders
from referee.games.hex.rules.board import Board

HOUSES = {
    "usual": {},
    "slow woods": {
        "hex.forest_moves": 2,
        "hex.tank.moves": 3,
        "hex.new_units_act": True,
        "hex.overwatch_also_counters": True,
        "hex.cover": 2,
    },
    "cheap": {
        "hex.unit_cost": 40,
        "hex.building_cost": 20,
        "hex.battery.min_range": 1,
        "hex.battery.max_range": 5,
        "hex.battery.moves": 1,
        "hex.infantry.watches": 5,
        "hex.edge_counts_as_mountain": True,
        "hex.surround_on_either_turn": True,
        "hex.battery_city_scores": True,
    },
}
_WEIGHTS = {"attack": 8, "special": 4, "move": 10, "buy": 2, "build": 2, "demolish": 0.2}
_PARTS = "owners buildings orders demolishing money turn to_play focus over winner won_by"
_STATS = "side type health supply moves done reaction facing"


def opened(name, house):
    rules = house_rules("hex", {}, rulebook.typed_settings(house))
    return scenario.opened(scenario.read(scenario.locate(name)), rules)


def position(board):
    units = {tile: [unit.get(s) for s in _STATS.split()] for tile, unit in board.units.items()}
    return [units, *(board.state.get(part) for part in _PARTS.split())]


def _ruling(board, order):
    """The board after an order, and all that was said about it."""
    after = Board(copied(board.state), board.rules)
    try:
        orders.carry_out(after, order)
    except RefereeError as refusal:
        return board, [type(refusal).__name__, str(refusal)]
    return after, [position(after), after.steps, after.changes]


def _any_order(board, dice):
    """An order that is probably illegal, but seldom absurd."""
    tiles = sorted(board.tiles())
    start = dice.choice(sorted(board.units) or tiles)
    near = [tile for tile in tiles if grid.distance(start, tile) <= dice.choice((1, 1, 3))]
    end = dice.choice([tile for tile in near if tile in board.units or dice.random() < 0.2] or near)
    site = dice.choice([tile for tile in tiles if board.terrain(tile) in ("city", "base")] + [end])
    return dice.choice(
        [
            ("move", start, dice.choice(near)),
            ("attack", start, end),
            ("special", start, end),
            ("special", start, end),
            ("react", start),
            ("react", start, "SE"),
            ("repair", start),
            ("buy", dice.choice(("tank", "battery")), site),
            ("build", dice.choice(("factory", "battery")), site),
            ("demolish", site),
        ]
    )


def trace(name, house, seed, length):
    """Each position of a game with its legal orders, and the rulings on a few orders there."""
    dice, board = Random(seed), opened(name, HOUSES[house])
    for _ in range(length):
        if not (legal := orders.legal(board)):
            return
        stray = [_ruling(board, _any_order(board, dice))[1] for _ in range(2)]
        verbs = sorted({order[0] for order in legal})
        (verb,) = dice.choices(verbs, [_WEIGHTS.get(verb, 1) for verb in verbs])
        order = dice.choice([order for order in legal if order[0] == verb])
        after, ruling = _ruling(board, order)
        yield board, order, after, [legal, stray, ruling]
        board = after


def fingerprint(*game):
    said = [said for *_, said in trace(*game)]
    return hashlib.sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()[:16]
