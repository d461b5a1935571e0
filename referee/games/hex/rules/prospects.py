"""What a unit could do now, and how it would go, or why the rules forbid it."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from referee.core.errors import Illegal
from referee.games.hex.rules import actions, grid, movement
from referee.games.hex.rules.actions import Deed
from referee.games.hex.rules.board import Board, reason, uphold
from referee.games.hex.state import enemy_of


def attack_via(board: Board, start: str, via: str, end: str, evade_to: str | None = None) -> Deed:
    """Move to `via`, unless the unit is already there, and attack from it."""
    if via == start:
        return actions.attack(board, start, end, evade_to)
    uphold(actions.action_objection(board, start, attacking=True))
    moved = f"{board.named(start)} moves to {via}. "
    movement.move(board, start, via)
    deed = actions.attack(board, via, end, evade_to)
    return deed._replace(
        verdict=moved + deed.verdict,
        summary=moved + deed.summary,
        foreseen=moved + deed.foreseen,
        gist=f"{deed.gist} (from {via})",
        via=via,
    )


def approaches(board: Board, start: str, end: str) -> list[Deed]:
    """How each attack would go that a unit can make on an enemy after a move.

    The best comes first: most harm done, then least taken, then fewest moves, then cover.
    """

    def rank(deed: Deed) -> tuple[int, int, int, bool]:
        assert deed.fight
        healths = deed.fight.defender_health, -deed.fight.attacker_health
        return *healths, movement.reach(board, start)[deed.via], not board.has_cover(deed.via)

    vias = [via for via in moves(board, start).tiles if grid.distance(via, end) == 1]
    ways = _aimed(lambda via: attack_via(board.trial(), start, via, end), vias, "")
    return sorted(ways.tiles.values(), key=rank)


def usual_attack(board: Board, start: str, end: str) -> Deed:
    """How an attack would go: from where the unit stands if that will do, else by the best way."""
    enemy = end in board.units and board.units[end]["side"] != board.side
    if not enemy or grid.distance(start, end) == 1:
        return actions.attack(board.trial(), start, end)
    uphold(movement.mover_objection(board, start))
    if found := approaches(board, start, end):
        return found[0]
    raise Illegal(
        "H14",
        f"{board.named(start)} cannot get next to {board.named(end)} with a move left for the "
        f"attack (hex.{board.units[start]['type']}.moves).",
    )


class Prospect(NamedTuple):
    """One kind of order for one unit."""

    tiles: Mapping[str, Deed]
    """Each tile that it can be aimed at, with how a fight or range action there would go."""
    locked: str = ""
    """Why there is no such tile, if there is none."""


Survey = Callable[[Board, str], Prospect]


def _plain(tiles: list[str], locked: str) -> Prospect:
    """An order with no outcome to foresee."""
    return Prospect({} if locked else dict.fromkeys(tiles, Deed("")), locked)


def _aimed(attempt: Callable[[str], Deed], others: Iterable[str], nobody: str) -> Prospect:
    """An order that is tried on each of some units. `nobody` is its reason if there are none."""
    outcomes, refusals = {}, []
    for other in others:
        try:
            outcomes[other] = attempt(other)
        except Illegal as refused:
            refusals.append(str(refused))
    return Prospect(outcomes, "" if outcomes else next(iter(refusals), nobody))


def moves(board: Board, tile: str) -> Prospect:
    if stuck := reason(movement.mover_objection(board, tile)):
        return Prospect({}, stuck)
    reachable = movement.destinations(board, tile)
    return _plain(reachable, "" if reachable else f"{board.named(tile)} has nowhere to go. (HR1)")


def attacks(board: Board, tile: str) -> Prospect:
    """The unit's attacks, including those that need a move first."""
    if spent := reason(actions.attacker_objection(board, tile)):
        return Prospect({}, spent)
    enemies = board.units_of(enemy_of(board.side))
    near = [each for each in enemies if grid.distance(tile, each) <= board.units[tile]["moves"]]
    return _aimed(lambda end: usual_attack(board, tile, end), near, "No enemy is in reach.")


def specials(board: Board, tile: str) -> Prospect:
    if spent := reason(actions.action_objection(board, tile)):
        return Prospect({}, spent)
    helps = actions.SPECIALS[board.units[tile]["type"]].helps
    near = board.within_reach(tile)
    others = [each for each in near if (board.units[each]["side"] == board.side) == helps]
    nobody = f"No {'friend' if helps else 'enemy'} is in reach."
    return _aimed(lambda end: actions.special(board.trial(), tile, end), others, nobody)


def reaction(board: Board, tile: str) -> Prospect:
    return _plain([tile], reason(actions.reaction_objection(board, tile)))


def repair(board: Board, tile: str) -> Prospect:
    return _plain([tile], reason(actions.repair_objection(board, tile)))


def yet_to_act(board: Board) -> list[str]:
    """The units of the side to play that have their action, and a move or a target."""
    own = [] if board.state["over"] else board.units_of(board.side)
    return [
        tile
        for tile in own
        if not actions.action_objection(board, tile)
        and (board.units[tile]["moves"] or specials(board, tile).tiles or repair(board, tile).tiles)
    ]
