"""The guided table's short notation: `c4 d4` moves or attacks."""

from collections.abc import Sequence

from referee.core.command import Shorthand
from referee.core.explain import HouseRules
from referee.core.values import Table
from referee.games.hex.participants import refusal
from referee.games.hex.rules import grid, movement
from referee.games.hex.rules.board import Board
from referee.games.hex.state import BUYABLE, HEX, KINDS

_VERBS = (
    "end-turn",
    "special",
    "preview",
    "react",
    "repair",
    "buy",
    "build",
    "demolish",
    "show",
    "sight",
    "adjust",
)


def _expand(session: Table, rules: HouseRules, words: list[str]) -> list[str]:
    if words[0].lower() == "end":  # here it can only mean the turn
        return ["end-turn", *(word for word in words[1:] if word.lower() != "turn")]
    state = HEX.get(session)
    if state is None or len(words) > 2 or not grid.is_tile(words[0]):
        return words
    if len(words) == 1:
        return ["show", *words]
    if not grid.is_tile(words[1]):
        return ["react", *words]
    mover, other = (state["units"].get(word.upper()) for word in words)
    if not (mover and other):
        return ["move", *words]
    if mover["side"] != other["side"]:
        return ["special" if mover["type"] == "battery" else "attack", *words]
    return ["special" if mover["type"] in ("infantry", "sapper") else "move", *words]


def _complete(session: Table, rules: HouseRules, words: list[str]) -> Sequence[str]:
    state = HEX.get(session)
    if state is None:
        return ["start"]
    board = Board(state, rules).trial()
    own = [tile.lower() for tile in board.units_of(board.side)]
    if not words:
        return [*own, *_VERBS, "undo"]
    last = words[-1].upper()
    if words[0] in ("buy", "build"):
        if words[1:]:
            return [tile.lower() for tile in board.sites("city", "base")]
        return BUYABLE if words[0] == "buy" else KINDS
    if last not in board.units:
        return own
    if words[0] == "react":
        return [way.lower() for way in grid.DIRECTIONS]
    walks = len(words) == 1 and not refusal(board, movement.mobile, last)
    reach = movement.destinations(board, last) if walks else []
    return [tile.lower() for tile in (*board.within_reach(last), *reach)]


SHORTHAND = Shorthand(
    key="x",
    label="type moves",
    hint="c4 d4 moves or attacks · c4 shows · c4 ne overwatch · end · undo · Tab · Esc",
    expand=_expand,
    complete=_complete,
)
