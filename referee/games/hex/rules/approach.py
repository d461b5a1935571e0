"""Moving next to an enemy and attacking it, as one order."""

from collections.abc import Iterator

from referee.core.errors import Illegal
from referee.games.hex import keys
from referee.games.hex.rules import actions, allowed, grid, movement
from referee.games.hex.rules.actions import Deed, Retreat
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.objections import uphold


def attack_via(
    board: Board, start: str, via: str, end: str, retreat: Retreat = actions.usual_retreat
) -> Deed:
    """Move to `via`, unless the unit is already there, and attack from it."""
    if via == start:
        return actions.attack(board, start, end, retreat)
    name = board.named(start)
    movement.move(board, start, via)
    deed = actions.attack(board, via, end, retreat)
    return deed._replace(
        verdict=f"{name} moves to {via}. {deed.verdict}",
        summary=f"{name} moves to {via}. {deed.summary}",
        gist=f"{deed.gist or (deed.foreseen or deed.verdict).removesuffix('.')} (from {via})",
        foreseen=deed.foreseen and f"{name} moves to {via}. {deed.foreseen}",
    )


def _tried(board: Board, start: str, end: str) -> Iterator[tuple[tuple[int, ...], str, Deed]]:
    """Each legal attack after a move, under a rank that is lowest for the best."""
    uphold(movement.mover_objection(board, start))
    for via in movement.destinations(board, start):
        if grid.distance(via, end) != 1:
            continue
        trial = board.trial()
        attacker = trial.units[start]
        try:
            deed = attack_via(trial, start, via, end)
        except Illegal:
            continue
        assert deed.fight
        healths = deed.fight.defender_health, -deed.fight.attacker_health
        yield (*healths, -attacker["moves"], not board.has_cover(via)), via, deed


def approaches(board: Board, start: str, end: str) -> dict[str, Deed]:
    """The tiles that a unit can move to and then attack from, with how each attack would go.

    The best comes first: most harm done, then least taken, then fewest moves, then cover.
    """
    ranked = sorted(_tried(board, start, end), key=lambda each: each[0])
    return {via: deed for _, via, deed in ranked}


def usual_via(board: Board, start: str, end: str) -> str:
    """Where to attack from: where the unit stands if that will do, else its best approach."""
    uphold(allowed.action_objection(board, start, attacking=True))
    enemy = end in board.units and board.units[end]["side"] != board.side
    if not enemy or grid.distance(start, end) == 1:
        return start
    for via in approaches(board, start, end):
        return via
    key = keys.STATS[board.units[start]["type"]].moves
    raise Illegal(
        "H14",
        f"{board.named(start)} cannot get next to {board.named(end)} with a move left for the "
        f"attack (hex.{key.name}).",
    )


def attack(board: Board, start: str, end: str) -> Deed:
    """Attack an enemy, moving next to it first if need be."""
    return attack_via(board, start, usual_via(board, start, end), end)
