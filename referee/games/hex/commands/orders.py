"""The commands that give orders during a turn."""

from collections.abc import Callable

from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.errors import BadInput
from referee.core.fields import Field, Form, Option, Takes, choice
from referee.core.hexmap import Direction
from referee.core.result import Result
from referee.core.values import Table
from referee.games.hex.participants import (
    FROM,
    SPECIAL,
    TILE,
    TO,
    pick_own_unit,
    pick_site,
    pick_tile,
    playing,
    tile_field,
)
from referee.games.hex.rules import actions, economy, grid, movement
from referee.games.hex.rules.actions import Deed, Retreat
from referee.games.hex.rules.board import Board
from referee.games.hex.state import BUYABLE, HEX, KINDS, TYPES, enemy_of
from referee.games.hex.view import fight_facts

EVADE_TO = tile_field("evade_to", "Where an evading Recon retreats", Form.OPTION)
DIRECTION = Field(
    "direction",
    "Which way does overwatch face?",
    grid.read_direction,
    Form.ARGUMENT,
    takes=Takes.NAME,
)
TYPE = choice("type", "Which unit?", TYPES, Form.ARGUMENT)
KIND = choice("kind", "Which building?", KINDS, Form.ARGUMENT)


def _ruled(board: Board, verdict: str, data: Table | None = None) -> Result:
    return Result(verdict, board.changes, board.steps, data or {})


def move(call: Call) -> Result:
    """Move a unit by the cheapest legal path."""
    board = playing(call)
    start = pick_own_unit(call, board, FROM, movement.mobile)
    movement.mobile(board, start)
    end = pick_tile(
        call,
        board,
        TO,
        lambda: movement.destinations(board, start),
        lambda *_: None,
        "Where to?",
        seat=board.side,
    )
    verdict = movement.move(board, start, end)
    return _ruled(board, verdict, {"moves": board.units[end]["moves"]})


def _targeted(
    call: Call, act: Callable[[Board, str, str, Retreat], Deed], *, attacking: bool
) -> Result:
    board = playing(call)

    def ready(trial: Board, tile: str) -> None:
        actions.acting(trial, tile, attacking=attacking)

    def legal(trial: Board, tile: str) -> None:
        act(trial, start, tile, actions.usual_retreat)

    def retreat(free: list[str]) -> str:
        if len(free) == 1:
            return call.value(EVADE_TO, free[0])
        return call.ask(
            EVADE_TO,
            free[0],
            text="It evades. Where to?",
            options=[*map(Option, free)],
            seat=enemy_of(board.side),
        )

    start = pick_own_unit(call, board, FROM, ready)
    ready(board.trial(), start)
    end = pick_tile(
        call, board, TO, lambda: board.within_reach(start), legal, "At which unit?", seat=board.side
    )
    deed = act(board, start, end, retreat)
    data = fight_facts(deed.fight) | {"evaded_to": deed.retreat} if deed.fight else {}
    result = _ruled(board, deed.verdict, data)
    if call.gave(EVADE_TO) and not deed.retreat:
        return result._replace(reminders=["Nobody evaded, so --evade-to was not used."])
    return result


def attack(call: Call) -> Result:
    """Attack an adjacent enemy directly."""
    return _targeted(call, actions.attack, attacking=True)


def special(call: Call) -> Result:
    """Use a unit's range action: tank or battery fire, a raid, a gift of supply, a field repair."""
    return _targeted(call, actions.special, attacking=False)


def preview(call: Call) -> Result:
    """Show an attack's whole result without making it."""
    if call.flagged(FROM):
        ranged = call.value(SPECIAL, False)
    else:
        state = HEX.get(call.state)
        ranged = call.ask(SPECIAL, False, seat=state["to_play"] if state else None)
    result = special(call) if ranged else attack(call)
    return result._replace(verdict=f"Preview: {result.verdict}")


def react(call: Call) -> Result:
    """Arm a unit's reaction: overwatch in a direction, Evade, or self-destruct."""
    board = playing(call)
    tile = pick_own_unit(call, board, TILE, lambda trial, at: actions.react(trial, at, lambda: "N"))

    def facing() -> Direction:
        near = board.around(tile)
        options = [Option(way, f"{way:<2} {near.get(way, '')}") for way in grid.DIRECTIONS]
        needs = "Overwatch needs a DIRECTION: N, NE, SE, S, SW or NW."
        return call.ask(DIRECTION, options=options, needs=needs, seat=board.side)

    verdict = actions.react(board, tile, facing)
    if call.gave(DIRECTION) and DIRECTION.name not in call.inputs:
        raise BadInput(f"Only overwatch faces a direction; use `hex react {tile}`.")
    return _ruled(board, verdict)


def repair(call: Call) -> Result:
    """Repair a unit on a city or base."""
    board = playing(call)
    tile = pick_own_unit(call, board, TILE, actions.repair)
    return _ruled(board, actions.repair(board, tile), {"health": board.units[tile]["health"]})


def buy(call: Call) -> Result:
    """Buy a unit on the main base or a connected factory."""
    board = playing(call)
    options = [option for option in TYPE.options if option.value in BUYABLE]
    type = call.ask(TYPE, options=options, seat=board.side)
    tile = pick_site(call, board, lambda trial, at: economy.buy(trial, type, at), "base", "city")
    verdict = economy.buy(board, type, tile)
    return _ruled(board, verdict, {"money": board.state["money"][board.side]})


def build(call: Call) -> Result:
    """Order a factory, a power plant or a battery in a connected city."""
    board = playing(call)
    kind = call.ask(KIND, seat=board.side)
    tile = pick_site(call, board, lambda trial, at: economy.build(trial, kind, at), "city")
    verdict = economy.build(board, kind, tile)
    return _ruled(board, verdict, {"money": board.state["money"][board.side]})


def demolish(call: Call) -> Result:
    """Demolish a building, for free."""
    board = playing(call)
    tile = pick_site(call, board, economy.demolish, "city")
    return _ruled(board, economy.demolish(board, tile))


COMMANDS = (
    Command("hex.move", move, "hex move B2 C3", (FROM, TO), key="v"),
    Command("hex.attack", attack, "hex attack D3 E3", (FROM, TO, EVADE_TO), key="a"),
    Command("hex.special", special, "hex special D3 E3", (FROM, TO, EVADE_TO), key="s"),
    Command(
        "hex.preview",
        preview,
        "hex preview D3 E3 --special",
        (FROM, TO, SPECIAL, EVADE_TO),
        Use.LOOKS,
        "p",
    ),
    Command("hex.react", react, "hex react B3 SE", (TILE, DIRECTION), key="r"),
    Command("hex.repair", repair, "hex repair B3", (TILE,), key="e"),
    Command("hex.buy", buy, "hex buy tank A3", (TYPE, TILE), key="b"),
    Command("hex.build", build, "hex build factory B3", (KIND, TILE), key="f"),
    Command("hex.demolish", demolish, "hex demolish B3", (TILE,), key="d"),
)
