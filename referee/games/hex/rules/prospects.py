"""What a unit could do now, and how it would go, or why the rules forbid it."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from referee.core.errors import Illegal
from referee.games.hex.rules import actions, allowed, approach, grid, movement
from referee.games.hex.rules.actions import Deed
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.objections import reason


class Prospect(NamedTuple):
    """One kind of order for one unit."""

    tiles: Mapping[str, Deed]
    """Each tile that it can be aimed at, with how a fight or range action there would go."""
    locked: str = ""
    """Why there is no such tile, if there is none."""


_NO_DEED = Deed("")

Survey = Callable[[Board, str], Prospect]


def moves(board: Board, tile: str) -> Prospect:
    if stuck := reason(movement.mover_objection(board, tile)):
        return Prospect({}, stuck)
    reachable = movement.destinations(board, tile)
    hemmed_in = "" if reachable else f"{board.named(tile)} has nowhere to go. (HR1)"
    return Prospect(dict.fromkeys(reachable, _NO_DEED), hemmed_in)


def _aimed(
    board: Board, tile: str, act: Callable[[Board, str, str], Deed], others: Iterable[str], why: str
) -> Prospect:
    outcomes, refusals = {}, []
    for other in others:
        try:
            outcomes[other] = act(board.trial(), tile, other)
        except Illegal as refused:
            refusals.append(str(refused))
    return Prospect(outcomes, "" if outcomes else next(iter(refusals), why))


def _enemies_within(board: Board, tile: str, reach: int) -> list[str]:
    side = board.units[tile]["side"]
    enemies = (other for other, unit in board.units.items() if unit["side"] != side)
    return sorted((each for each in enemies if grid.distance(tile, each) <= reach), key=grid.place)


def _attacks(
    board: Board, tile: str, act: Callable[[Board, str, str], Deed], reach: int
) -> Prospect:
    spent = reason(allowed.attacker_objection(board, tile))
    enemies = [] if spent else _enemies_within(board, tile, reach)
    return _aimed(board, tile, act, enemies, spent or "No enemy is in reach.")


def attacks_in_place(board: Board, tile: str) -> Prospect:
    return _attacks(board, tile, actions.attack, 1)


def attacks(board: Board, tile: str) -> Prospect:
    """Those that need a move first are among them."""
    return _attacks(board, tile, approach.attack, board.units[tile]["moves"])


def attacks_after_moving(board: Board, tile: str) -> Prospect:
    found = attacks(board, tile)
    distant = {end: deed for end, deed in found.tiles.items() if grid.distance(tile, end) > 1}
    return Prospect(distant, "" if distant else found.locked or "No other enemy is in reach.")


def specials(board: Board, tile: str) -> Prospect:
    if spent := reason(allowed.action_objection(board, tile)):
        return Prospect({}, spent)
    helps = actions.SPECIALS[board.units[tile]["type"]] in ("give supply", "field repair")
    near = board.within_reach(tile)
    others = [each for each in near if (board.units[each]["side"] == board.side) == helps]
    nobody = f"No {'friend' if helps else 'enemy'} is in reach."
    return _aimed(board, tile, actions.special, others, nobody)


def _on_itself(tile: str, locked: str) -> Prospect:
    return Prospect({} if locked else {tile: _NO_DEED}, locked)


def reaction(board: Board, tile: str) -> Prospect:
    return _on_itself(tile, reason(allowed.reaction_objection(board, tile)))


def repair(board: Board, tile: str) -> Prospect:
    return _on_itself(tile, reason(allowed.repair_objection(board, tile)))


def yet_to_act(board: Board) -> list[str]:
    """The units of the side to play that have their action, and a move or a target."""
    own = [] if board.state["over"] else board.units_of(board.side)
    return [
        tile
        for tile in own
        if not allowed.action_objection(board, tile)
        and (board.units[tile]["moves"] or specials(board, tile).tiles or repair(board, tile).tiles)
    ]
