"""What a tap on a tile offers: the orders that the rules allow, and why they lock the rest."""

from collections.abc import Iterator

from referee.core.explain import HouseRules
from referee.core.moves import Move
from referee.core.values import Data
from referee.games.hex import keys
from referee.games.hex.rules import actions, approach, economy, prospects
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.objections import reason
from referee.games.hex.state import BUYABLE, HEX, KINDS, REACTIONS


def tile_moves(session: Data, rules: HouseRules, tapped: str) -> list[Move]:
    state = HEX.get(session)
    if state is None or state["over"]:
        return []
    board = Board(state, rules)
    tile = board.tile(tapped)
    site = [move._replace(seats=(board.side,)) for move in _site(board, tile)]
    if tile not in board.units:
        return site
    orders = (*_targets(board, tile), *_buttons(board, tile))
    return [move._replace(seats=(board.units[tile]["side"],)) for move in orders] + site


def _targets(board: Board, tile: str) -> Iterator[Move]:
    """The tiles to tap next. An order with none becomes a locked button, which says why."""
    start = {"from_tile": tile}
    walks, attacks = prospects.moves(board, tile), prospects.attacks(board, tile)
    for end in walks.tiles:
        yield Move(f"Move to {end}", "hex.move", start | {"to_tile": end}, target=end)
    for end, deed in attacks.tiles.items():
        given = start | {"to_tile": end}
        if (via := approach.usual_via(board, tile, end)) != tile:
            given["via"] = via
        yield Move(
            f"Attack {board.named(end)}",
            "hex.attack",
            given,
            target=end,
            preview=deed.foreseen or deed.verdict,
        )
    if board.units[tile]["type"] == "battery":
        for end, deed in prospects.specials(board, tile).tiles.items():
            if end not in attacks.tiles:
                label, given = f"Fire on {board.named(end)}", start | {"to_tile": end}
                yield Move(
                    label, "hex.special", given, target=end, preview=deed.foreseen or deed.verdict
                )
        return
    if walks.locked:
        yield Move("Move", "hex.move", start, locked=walks.locked)
    if attacks.locked:
        yield Move("Attack", "hex.attack", start, locked=attacks.locked)


def _buttons(board: Board, tile: str) -> Iterator[Move]:
    type = board.units[tile]["type"]
    label, locked = actions.SPECIALS[type].capitalize(), prospects.specials(board, tile).locked
    yield Move(label, "hex.special", {"from_tile": tile}, locked=locked)
    if type in REACTIONS:
        locked = prospects.reaction(board, tile).locked
        yield Move(REACTIONS[type].capitalize(), "hex.react", {"tile": tile}, locked=locked)
    label, locked = (
        f"Repair (${board.rules[keys.REPAIR.cost]})",
        prospects.repair(board, tile).locked,
    )
    yield Move(label, "hex.repair", {"tile": tile}, locked=locked)


def _site(board: Board, tile: str) -> Iterator[Move]:
    """Buying, building and demolishing. A unit that is only passing through is spared them."""
    if tile in board.units and board.owners.get(tile) != board.side:
        return
    here, building = {"tile": tile}, board.building(tile)
    if board.terrain(tile) == "base" or building == "factory":
        for type in BUYABLE:
            label = f"Buy {type.title()} (${board.rules[keys.UNIT_COST]})"
            locked = reason(economy.buy_objection(board, type, tile))
            yield Move(label, "hex.buy", here | {"type": type}, locked=locked)
    if building:
        locked = reason(economy.demolish_objection(board, tile))
        yield Move(f"Demolish {building.replace('-', ' ')}", "hex.demolish", here, locked=locked)
    elif board.terrain(tile) == "city":
        for kind in KINDS:
            label = f"Build {kind.replace('-', ' ')} (${board.rules[keys.BUILDING_COST]})"
            locked = reason(economy.build_objection(board, kind, tile))
            yield Move(label, "hex.build", here | {"kind": kind}, locked=locked)
