"""The objections to a unit's one action a turn (H14 to H20). actions.py has their effects."""

from referee.core.errors import Illegal
from referee.core.names import listed
from referee.games.hex import keys
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board, Objection
from referee.games.hex.rules.movement import command_objection, occupant
from referee.games.hex.state import REACTIONS


def action_objection(board: Board, tile: str, *, attacking: bool = False) -> Objection:
    """Why the unit on a tile has no action to spend. An attack may follow Evade (HR7)."""
    if objection := command_objection(board, tile):
        return objection
    unit = board.units[tile]
    if "acted" in unit["done"] and not (attacking and unit.get("reaction") == "evade"):
        return lambda: Illegal(
            "H14", f"{board.named(tile)} has already used its one action this turn."
        )
    return None


def _takes_a_move(board: Board, tile: str, rule: str, what: str) -> Objection:
    unit = board.units[tile]
    if unit["moves"] >= 1:
        return None
    hint = " A Battery fires with its range action." if unit["type"] == "battery" else ""
    key = keys.STATS[unit["type"]].moves
    return lambda: Illegal(
        rule, f"{what} takes a move, and {board.named(tile)} has none (hex.{key.name}).{hint}"
    )


def _needs_other(
    board: Board, start: str, end: str, rule: str, *, friend: bool, near: bool = True
) -> Objection:
    if end not in board.units:
        return lambda: Illegal(rule, f"There is no unit on {end}.")
    if start == end or (board.units[end]["side"] == board.side) != friend:
        return lambda: Illegal(
            rule, f"That needs {'a friend' if friend else 'an enemy'}, not {board.named(end)}."
        )
    if near and end not in board.land.neighbours(start):
        return lambda: Illegal(rule, f"{board.named(end)} is not next to {start}.")
    return None


def attacker_objection(board: Board, tile: str) -> Objection:
    """Why the unit on a tile cannot attack, whoever its target is."""
    spent = action_objection(board, tile, attacking=True)
    return spent or _takes_a_move(board, tile, "H14", "An attack")


def target_objection(board: Board, start: str, end: str) -> Objection:
    """Why a unit that is free to attack cannot attack this tile."""
    return _needs_other(board, start, end, "H15", friend=False)


def attack_objection(board: Board, start: str, end: str) -> Objection:
    return attacker_objection(board, start) or target_objection(board, start, end)


def range_objection(board: Board, start: str, end: str) -> Objection:
    """Why a unit that is free to act cannot use its range action on this tile."""
    return _RANGE[board.units[start]["type"]](board, start, end)


def special_objection(board: Board, start: str, end: str) -> Objection:
    return action_objection(board, start) or range_objection(board, start, end)


def _tank_fire(board: Board, start: str, end: str) -> Objection:
    if "moved" in board.units[start]["done"]:
        return lambda: Illegal(
            "H14", f"{board.named(start)} has moved this turn, so it cannot fire."
        )
    return _needs_other(board, start, end, "H14", friend=False)


def _battery_fire(board: Board, start: str, end: str) -> Objection:
    if start in board.state["demolishing"]:
        return lambda: Illegal("H13", f"{board.named(start)} is being demolished and cannot fire.")
    no_enemy = _needs_other(board, start, end, "H14", friend=False, near=False)
    return no_enemy or shot_objection(board, start, end)


def shot_objection(board: Board, start: str, end: str) -> Objection:
    """Why a Battery on one tile could not hit another: its range, or its sight."""
    far = grid.distance(start, end)
    least, most = board.rules[keys.BATTERY_MIN_RANGE], board.rules[keys.BATTERY_MAX_RANGE]
    if not least <= far <= most:
        key = keys.BATTERY_MIN_RANGE if far < least else keys.BATTERY_MAX_RANGE
        return lambda: Illegal(
            "H14", f"{end} is {far} away; the range is {least} to {most} (hex.{key.name})."
        )
    if blocking := board.land.obstacles(start, end):
        return lambda: Illegal(
            "H2", f"The shot at {end} is stopped by the Mountain at {listed(blocking)}."
        )
    return None


def _gift(board: Board, start: str, end: str) -> Objection:
    if objection := _needs_other(board, start, end, "H14", friend=True):
        return objection
    if board.units[start]["supply"] < 1:
        return lambda: Illegal("H14", f"{board.named(start)} has no supply to give.")
    most = keys.STATS[board.units[end]["type"]].supply
    if board.units[end]["supply"] >= board.rules[most]:
        return lambda: Illegal(
            "HR9", f"{board.named(end)} is already full of supply (hex.{most.name})."
        )
    return None


def _raid(board: Board, start: str, end: str) -> Objection:
    no_move = _takes_a_move(board, start, "HR2", "A raid")
    return no_move or _needs_other(board, start, end, "H14", friend=False)


def _field_repair(board: Board, start: str, end: str) -> Objection:
    return (
        _takes_a_move(board, start, "HR2", "A field repair")
        or _needs_other(board, start, end, "H14", friend=True)
        or _mending(board, end, "H14", keys.FIELD_REPAIR)
    )


_RANGE = {
    "infantry": _gift,
    "tank": _tank_fire,
    "recon": _raid,
    "sapper": _field_repair,
    "battery": _battery_fire,
}


def _mending(board: Board, tile: str, rule: str, terms: keys.Repair) -> Objection:
    unit = board.units[tile]
    if unit["health"] >= board.rules[keys.STATS[unit["type"]].health]:
        return lambda: Illegal(rule, f"{board.named(tile)} is not damaged.")
    return board.price_objection(rule, "The repair", terms.cost)


def workshop_objection(board: Board, tile: str) -> Objection:
    """Why the side to play could repair no unit on a tile (H20)."""
    if board.terrain(tile) not in ("city", "base"):
        return lambda: Illegal(
            "H20", f"Repairs need a city or base, and {tile} is {board.terrain(tile)}."
        )
    connected = board.connected(board.side)
    if tile not in connected and connected.isdisjoint(board.land.neighbours(tile)):
        return lambda: Illegal(
            "H20", f"{tile} is neither connected nor next to connected territory."
        )
    return None


def repair_objection(board: Board, tile: str) -> Objection:
    return (
        action_objection(board, tile)
        or workshop_objection(board, tile)
        or _mending(board, tile, "H20", keys.REPAIR)
    )


def reaction_objection(board: Board, tile: str) -> Objection:
    unit = occupant(board, tile)
    if unit["type"] not in REACTIONS:
        return lambda: Illegal("H21", "A Battery has no reaction.")
    if objection := action_objection(board, tile):
        return objection
    if unit["supply"] < 2:
        return lambda: Illegal(
            "H16", f"A reaction needs more than 1 supply; {board.named(tile)} has {unit['supply']}."
        )
    return None
