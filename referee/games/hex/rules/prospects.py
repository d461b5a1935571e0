"""What a unit could do now, and how it would go, or why the rules forbid it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from referee.core.errors import Illegal
from referee.games.hex import keys
from referee.games.hex.rules import actions, allowed, grid, movement
from referee.games.hex.rules.actions import Deed, Retreat
from referee.games.hex.rules.board import Board, reason, uphold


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
    return _attacks(board, tile, attack, board.units[tile]["moves"])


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
