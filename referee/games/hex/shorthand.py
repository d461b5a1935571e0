"""The guided table's short notation: `c4 d4` moves or attacks."""

from collections.abc import Sequence

from referee.core.command import Shorthand
from referee.core.explain import HouseRules
from referee.core.values import Data
from referee.games.hex.commands.attacks import ASK_FIRST
from referee.games.hex.rules import grid, movement, orders, prospects
from referee.games.hex.rules.board import Board
from referee.games.hex.state import HEX, REACTIONS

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
_SURVEYS: dict[str, list[prospects.Survey]] = {
    "": [prospects.attacks, prospects.specials, prospects.moves],
    "move": [prospects.moves],
    "attack": [prospects.attacks],
    "preview": [prospects.attacks],
    "special": [prospects.specials],
    "react": [prospects.reaction],
    "repair": [prospects.repair],
}


def _expand(session: Data, rules: HouseRules, words: list[str]) -> list[str]:
    """Two tiles are quickly mistyped, so an attack that would be the attacker's end asks first."""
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
    state = HEX.get(session)
    if state is None:
        return ["start"]
    board = Board(state, rules).trial()
    own = [tile.lower() for tile in board.units_of(board.side)]
    if not words:
        return [*own, *_VERBS, "undo"]
    if words[0] in ("buy", "build"):
        return _purchases(board, words)
    verb, *tiles = ["", *words] if grid.is_tile(words[0]) else words
    tiles = [tile.upper() for tile in tiles]
    surveys = _SURVEYS.get(verb)
    if surveys is None:
        return own
    if not tiles:
        able = (tile for tile in own if any(each(board, tile.upper()).tiles for each in surveys))
        return list(able)
    if tiles[0] not in board.units:
        return []
    if verb == "react":
        faces = REACTIONS.get(board.units[tiles[0]]["type"]) == "overwatch"
        return [way.lower() for way in grid.DIRECTIONS] if faces else []
    if len(tiles) == 2 and not verb and tiles[1] in prospects.moves(board, tiles[0]).tiles:
        movement.move(board, *tiles)
        return [tile.lower() for tile in prospects.attacks_in_place(board, tiles[1]).tiles]
    if len(tiles) > 1 or verb == "repair":
        return []
    found = (tile.lower() for survey in surveys for tile in survey(board, tiles[0]).tiles)
    return list(dict.fromkeys(found))


def _purchases(board: Board, words: list[str]) -> list[str]:
    """What can be bought or built now, and then where."""
    possible = [order for order in orders.legal(board) if order[0] == words[0]]
    if len(words) == 1:
        return list(dict.fromkeys(what for _, what, _ in possible))
    return [tile.lower() for _, what, tile in possible if what == words[1].lower()]


SHORTHAND = Shorthand(
    key="x",
    label="type moves",
    hint="c4 d4 moves or attacks · c4 d4 e4 both · c4 shows · c4 ne watches · end · Esc",
    expand=_expand,
    complete=_complete,
)
