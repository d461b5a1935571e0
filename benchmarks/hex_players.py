"""Plain hex players to measure the computer against. Each gives the orders of one turn."""

from collections.abc import Callable, Iterator
from random import Random

from referee.games.hex.computer.outlook import distances_to
from referee.games.hex.rules import grid, movement, orders
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.orders import Order
from referee.games.hex.state import enemy_of

Player = Callable[[Board, int], Iterator[Order]]
"""Takes the board and a seed. Each order is carried out before the next is asked for."""


def _dice(board: Board, seed: int) -> Random:
    return Random(f"{seed} {board.state['turn']} {board.side}")


def at_random(board: Board, seed: int) -> Iterator[Order]:
    dice = _dice(board, seed)
    while (order := dice.choice(orders.legal(board))) != ("end-turn",):
        yield order
    yield order


def _lead(board: Board, side: str) -> int:
    return sum(u["health"] if u["side"] == side else -u["health"] for u in board.units.values())


def _gainful_attack(board: Board, tile: str) -> list[Order]:
    """The attack or shot that gains most health from where a unit stands, if any gains."""
    gains = []
    for order in orders.actions_of(board, tile):
        if order[0] in ("attack", "special"):
            orders.carry_out(trial := board.trial(), order)
            gains.append((_lead(trial, board.side) - _lead(board, board.side), order))
    return [max(gains)[1]] if gains and max(gains)[0] > 0 else []


def _walk(board: Board, tile: str, goals: list[str], dice: Random, ends: list[str]) -> str:
    goal = min(goals, key=lambda goal: (distances_to(board.land, goal, 1)[tile], dice.random()))
    return min(ends, key=lambda end: (distances_to(board.land, goal, 1)[end], dice.random()))


def _wanted(board: Board) -> list[str]:
    wanted = [tile for tile in board.land.places if board.owners.get(tile) != board.side]
    return wanted or [board.state["bases"][enemy_of(board.side)]]


def greedy(board: Board, seed: int) -> Iterator[Order]:
    """Buys only Tanks, takes the nearest city and makes any attack that gains."""
    dice = _dice(board, seed)
    for tile in board.units_of(board.side):
        if attack := _gainful_attack(board, tile):
            yield from attack
        elif not movement.mover_objection(board, tile):
            end = _walk(
                board, tile, _wanted(board), dice, [tile, *movement.destinations(board, tile)]
            )
            if end != tile:
                yield "move", tile, end
                yield from _gainful_attack(board, end)
    yield from [order for order in orders.legal(board) if order[:2] == ("buy", "tank")][:1]
    yield ("end-turn",)


def builder(board: Board, seed: int) -> Iterator[Order]:
    """Keeps connected, closes in to attack, stands on overwatch, and builds before it buys."""
    dice, side = _dice(board, seed), board.side
    front = board.state["bases"][enemy_of(side)]
    for tile in sorted(board.units_of(side), key=lambda tile: grid.distance(tile, front)):
        if attack := _gainful_attack(board, tile):
            yield from attack
        elif not movement.mover_objection(board, tile):
            yield from _advance(board, tile, dice)
    for tile in board.units_of(side):
        legal = list(orders.actions_of(board, tile))
        enemies = board.units_of(enemy_of(side)) or [front]
        nearest = min(enemies, key=lambda enemy: grid.distance(tile, enemy))
        around = board.land.around(tile)
        way = min(around, key=lambda way: grid.distance(around[way], nearest))
        liked = ("repair", tile), ("react", tile, way), ("react", tile)
        yield from [order for order in liked if order in legal][:1]
    while True:
        kinds = [*board.state["buildings"].items(), *board.state["orders"].items()]
        built = sum(board.owners[tile] == side for tile, _ in kinds)
        kind = "factory" if built % 3 == 2 else "power-plant"
        legal = orders.legal(board)
        buys = [order for order in legal if order[:2] == ("buy", "tank")]
        builds = [order for order in legal if order[:2] == ("build", kind)]
        if not (builds or buys):
            break
        yield (builds or buys)[0]
    yield ("end-turn",)


def _advance(board: Board, tile: str, dice: Random) -> Iterator[Order]:
    ends, connected = movement.destinations(board, tile), board.connected(board.side)
    enemies = set(board.units_of(enemy_of(board.side)))
    for end in ends:
        if not enemies.isdisjoint(board.land.neighbours(end)):
            movement.move(trial := board.trial(), tile, end)
            if attack := _gainful_attack(trial, end):
                yield from (("move", tile, end), *attack)
                return
    joined = [end for end in ends if not connected.isdisjoint(board.land.neighbours(end))]
    if (end := _walk(board, tile, _wanted(board), dice, joined or [tile, *ends])) != tile:
        yield "move", tile, end
