"""The commands that give orders during a turn."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from referee.core.call import Call
from referee.core.command import Command
from referee.core.errors import BadInput, NotAllowed
from referee.core.fields import Field, Option, Syntax, Takes, choice
from referee.core.hexmap import Direction
from referee.core.result import Repeated, Result
from referee.core.values import Data
from referee.games.hex.commands import attacks
from referee.games.hex.participants import (
    FROM,
    TILE,
    TO,
    pick_own_unit,
    pick_target,
    pick_tile,
    playing,
    site_options,
)
from referee.games.hex.rules import actions, economy, grid, movement, prospects
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.objections import Objection, uphold
from referee.games.hex.state import BUYABLE, KINDS, TYPES, Terrain

Word = TypeVar("Word", bound=str)

DIRECTION = Field(
    "direction",
    "Which way does overwatch face?",
    grid.read_direction,
    Syntax.ARGUMENT,
    takes=Takes.NAME,
)
TYPE = choice("type", "Which unit?", TYPES, Syntax.ARGUMENT)
KIND = choice("kind", "Which building?", KINDS, Syntax.ARGUMENT)


def _ruled(board: Board, verdict: str, data: Data | None = None) -> Result:
    return Result(verdict, board.changes, board.steps, data or {})


def _paid(board: Board, verdict: str) -> Result:
    money = board.state["money"][board.side]
    summary = f"{verdict.removesuffix('.')}, and has ${money} left."
    return _ruled(board, verdict, {"money": money})._replace(summary=summary)


def move(call: Call) -> Result:
    """Move a unit by the cheapest legal path."""
    board = playing(call)
    start = pick_own_unit(call, board, FROM, prospects.moves)
    uphold(movement.mover_objection(board, start))
    end = pick_target(call, board, start, prospects.moves, "Where to?")
    verdict = movement.move(board, start, end)
    board.changes = [
        Repeated(*each) if (each.before, each.after) == (start, end) else each
        for each in board.changes
    ]
    return _ruled(board, verdict, {"moves": board.units[end]["moves"]})


def _facings(board: Board, tile: str) -> list[Option]:
    options = []
    for way in grid.DIRECTIONS:
        trial = board.trial()
        trial.units[tile].update({"reaction": "overwatch", "facing": way})
        label = f"{way:<2} watches {actions.watched_in_words(trial, tile)}"
        options.append(Option(way, label, tile=board.around(tile).get(way, "")))
    return options


def react(call: Call) -> Result:
    """Arm a unit's reaction: overwatch in a direction, Evade, or self-destruct."""
    board = playing(call)
    tile = pick_own_unit(call, board, TILE, prospects.reaction)

    def facing() -> Direction:
        options = _facings(board, tile) if call.mode.prompting else []
        needs = "Overwatch needs a DIRECTION: N, NE, SE, S, SW or NW."
        return call.ask(DIRECTION, options=options, needs=needs, seat=board.side)

    verdict = actions.react(board, tile, facing)
    if call.gave(DIRECTION) and DIRECTION.name not in call.inputs:
        raise BadInput(f"Only overwatch faces a direction; use `hex react {tile}`.")
    return _ruled(board, verdict)


def repair(call: Call) -> Result:
    """Repair a unit on a city or base."""
    board = playing(call)
    tile = pick_own_unit(call, board, TILE, prospects.repair)
    return _ruled(board, actions.repair(board, tile), {"health": board.units[tile]["health"]})


def _purchase(
    call: Call,
    board: Board,
    field: Field[Word],
    words: Sequence[Word],
    rule: Callable[[Board, Word, str], str],
    objection: Callable[[Board, Word, str], Objection],
    terrains: Sequence[Terrain],
) -> Result:
    """Ask what and where. Something that no tile can take now is marked out."""
    menu = []
    if call.mode.prompting and not call.gave(field):
        for option in field.options:
            if option.value in words:
                sites = site_options(board, terrains, objection, option.value)
                reasons = [site.out for site in sites] or [
                    f"{board.side.title()} owns no site for it."
                ]
                menu.append(option._replace(out=reasons[0] if all(reasons) else ""))
        if all(option.out for option in menu):
            raise NotAllowed(menu[0].out)
    what = call.ask(field, options=menu, seat=board.side)
    tile = pick_tile(
        call, board, TILE, lambda: site_options(board, terrains, objection, what), seat=board.side
    )
    return _paid(board, rule(board, what, tile))


def buy(call: Call) -> Result:
    """Buy a unit on the main base or a connected factory."""
    return _purchase(
        call, playing(call), TYPE, BUYABLE, economy.buy, economy.buy_objection, ("base", "city")
    )


def build(call: Call) -> Result:
    """Order a factory, a power plant or a battery in a connected city."""
    return _purchase(
        call, playing(call), KIND, KINDS, economy.build, economy.build_objection, ("city",)
    )


def demolish(call: Call) -> Result:
    """Demolish a building, for free."""
    board = playing(call)
    tile = pick_tile(
        call,
        board,
        TILE,
        lambda: site_options(board, ["city"], economy.demolish_objection),
        seat=board.side,
    )
    return _ruled(board, economy.demolish(board, tile))


COMMANDS = (
    Command("hex.move", move, "hex move B2 C3", (FROM, TO), key="v"),
    *attacks.COMMANDS,
    Command("hex.react", react, "hex react B3 SE", (TILE, DIRECTION), key="r"),
    Command("hex.repair", repair, "hex repair B3", (TILE,), key="e"),
    Command("hex.buy", buy, "hex buy tank A3", (TYPE, TILE), key="b"),
    Command("hex.build", build, "hex build factory B3", (KIND, TILE), key="f"),
    Command("hex.demolish", demolish, "hex demolish B3", (TILE,), key="d"),
)
