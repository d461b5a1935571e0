"""The guided table's short notation: `c4 d4` moves or attacks."""

from collections.abc import Sequence

from referee.core.command import Shorthand
from referee.core.result import HouseRules
from referee.core.values import Data
from referee.games.hex.commands.attacks import ASK_FIRST
from referee.games.hex.rules import grid, orders, prospects
from referee.games.hex.rules.board import Board
from referee.games.hex.state import HEX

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


def _expand(session: Data, rules: HouseRules, words: list[str]) -> list[str]:
    """A command's words. Tiles are quickly mistyped, so an attack fatal to the attacker asks."""
    verb, *rest = _in_full(session, words)
    return [verb, ASK_FIRST.flag, *rest] if verb.lower() == "attack" else [verb, *rest]


def _in_full(session: Data, words: list[str]) -> list[str]:
    if words[0].lower() == "end":  # here it can only mean the turn
        return ["end-turn", *(word for word in words[1:] if word.lower() != "turn")]
    state = HEX.get(session)
    if len(words) == 3 and all(map(grid.is_tile, words)):
        return ["attack", words[0], words[2], "--via", words[1]]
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


def _complete(session: Data, rules: HouseRules, words: list[str]) -> Sequence[str]:
    """The words that could come next. In an order, they are those that keep it legal."""
    state = HEX.get(session)
    if state is None:
        return ["start"]
    board, typed = Board(state, rules), [word.lower() for word in words]
    own = [tile.lower() for tile in board.units_of(board.side)]
    if not words:
        return [*own, *_VERBS, "undo"]
    if grid.is_tile(words[0]):
        lines = _short_orders(board, words[0].upper()) if typed[0] in own else []
    elif typed[0] in ("attack", "preview"):
        units = [tile.upper() for tile in own if len(typed) == 1 or tile == typed[1]]
        lines = [(typed[0], at, end) for at in units for end in prospects.attacks(board, at).tiles]
    elif typed[0] in ("move", "special", "react", "repair", "buy", "build"):
        lines = orders.legal(board)
    else:
        return own
    lowered = ([word.lower() for word in line] for line in lines if len(line) > len(typed))
    return list(dict.fromkeys(line[len(typed)] for line in lowered if line[: len(typed)] == typed))


def _short_orders(board: Board, tile: str) -> list[orders.Order]:
    """What a unit can be told in tiles alone."""
    attacks = prospects.attacks(board, tile).tiles
    ends = (*attacks, *prospects.specials(board, tile).tiles, *prospects.moves(board, tile).tiles)
    lines: list[orders.Order] = [(tile, end) for end in ends]
    for end in attacks:
        lines += [(tile, deed.via, end) for deed in prospects.approaches(board, tile, end)]
    return lines


SHORTHAND = Shorthand(
    key="x",
    label="type moves",
    hint="c4 d4 moves or attacks · c4 d4 e4 both · c4 shows · c4 ne watches · end · Esc",
    expand=_expand,
    complete=_complete,
)
