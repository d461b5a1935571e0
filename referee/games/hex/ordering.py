"""The commands that give orders during a turn."""

from collections.abc import Callable
from typing import Any, cast

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.errors import BadInput
from referee.core.fields import Field, Form, Option, choice, switch
from referee.core.names import match
from referee.core.result import Result
from referee.games.hex import actions, economy, grid, movement
from referee.games.hex.actions import Deed, Retreat
from referee.games.hex.board import Board
from referee.games.hex.choosing import FROM, TILE, TO, pick_tile, playing
from referee.games.hex.combat import Fight
from referee.games.hex.state import KINDS, TYPES

_COMPASS = ("north", "north-east", "south-east", "south", "south-west", "north-west")


def read_direction(raw: object) -> str:
    words = {
        word.replace("-", ""): way for word, way in zip(_COMPASS, grid.DIRECTIONS, strict=True)
    }
    typed = str(raw).casefold().replace("-", "").replace(" ", "")
    return words.get(typed) or match(typed.upper(), grid.DIRECTIONS, "direction", exactly=True)


EVADE_TO = Field("evade_to", "Where an evading Recon retreats", grid.read_tile, metavar="TILE")
SPECIAL = switch("special", "Use the unit's range action")
DIRECTION = Field("direction", "Which way does overwatch face?", read_direction, Form.ARGUMENT)
TYPE = choice("type", "Which unit?", TYPES, Form.ARGUMENT)
KIND = choice("kind", "Which building?", KINDS, Form.ARGUMENT)


def _ruled(board: Board, verdict: str, data: values.Table | None = None) -> Result:
    return Result(verdict, board.changes, board.steps, data or {})


def _own_unit(
    call: Call, board: Board, field: Field[str], attempt: Callable[[Board, str], object]
) -> str:
    return pick_tile(call, board, field, lambda: board.units_of(board.side), attempt, "Which unit?")


def move(call: Call) -> Result:
    """Move a unit by the cheapest legal path."""
    board = playing(call)
    start = _own_unit(call, board, FROM, movement.mobile)
    movement.mobile(board, start)
    end = pick_tile(
        call, board, TO, lambda: movement.destinations(board, start), lambda *_: None, "Where to?"
    )
    verdict = movement.move(board, start, end)
    return _ruled(board, verdict, {"moves": board.units[end]["moves"]})


def fight_facts(fight: Fight) -> values.Table:
    return {key: value for key, value in fight._asdict().items() if key != "steps"}


def _targeted(call: Call, act: Callable[[Board, str, str, Retreat], Deed]) -> Result:
    board = playing(call)

    def ready(trial: Board, tile: str) -> None:
        actions.acting(trial, tile, attacking=act is actions.attack)

    def legal(trial: Board, tile: str) -> None:
        act(trial, start, tile, actions.usual_retreat)

    def retreat(free: list[str]) -> str:
        if len(free) == 1:
            return call.value(EVADE_TO, free[0])
        return call.ask(
            EVADE_TO, free[0], text="It evades. Where to?", options=[*map(Option, free)]
        )

    start = _own_unit(call, board, FROM, ready)
    ready(board.trial(), start)
    end = pick_tile(call, board, TO, lambda: board.within_reach(start), legal, "At which unit?")
    deed = act(board, start, end, retreat)
    data = fight_facts(deed.fight) | {"evaded_to": deed.retreat} if deed.fight else {}
    result = _ruled(board, deed.verdict, data)
    unused = call.gave(EVADE_TO) and not deed.retreat
    return result._replace(reminders=["Nobody evaded, so --evade-to was not used."] * unused)


def attack(call: Call) -> Result:
    """Attack an adjacent enemy directly."""
    return _targeted(call, actions.attack)


def special(call: Call) -> Result:
    """Use a unit's range action: tank or battery fire, a raid, a gift of supply, a field repair."""
    return _targeted(call, actions.special)


def preview(call: Call) -> Result:
    """Show an attack's whole result without making it."""
    ranged = call.value(SPECIAL, False) if call.flagged(FROM) else call.ask(SPECIAL, False)
    result = special(call) if ranged else attack(call)
    return result._replace(verdict=f"Preview: {result.verdict}")


def react(call: Call) -> Result:
    """Arm a unit's reaction: overwatch in a direction, Evade, or self-destruct."""
    board = playing(call)
    tile = _own_unit(call, board, TILE, lambda trial, at: actions.react(trial, at, lambda: "N"))
    options = [
        Option(way, f"{way:<2} {board.around(tile).get(way, '')}") for way in grid.DIRECTIONS
    ]
    needs = "Overwatch needs a DIRECTION: N, NE, SE, S, SW or NW."
    verdict = actions.react(board, tile, lambda: call.ask(DIRECTION, options=options, needs=needs))
    if call.gave(DIRECTION) and DIRECTION.name not in call.inputs:
        raise BadInput(f"Only overwatch faces a direction; use `hex react {tile}`.")
    return _ruled(board, verdict)


def repair(call: Call) -> Result:
    """Repair a unit on a city or base."""
    board = playing(call)
    tile = _own_unit(call, board, TILE, actions.repair)
    return _ruled(board, actions.repair(board, tile), {"health": board.units[tile]["health"]})


def buy(call: Call) -> Result:
    """Buy a unit on the main base or a connected factory."""
    board = playing(call)
    type = cast(Any, call.ask(TYPE, options=TYPE.options[:-1]))
    tile = pick_tile(
        call,
        board,
        TILE,
        lambda: board.sites("base", "city"),
        lambda b, at: economy.buy(b, type, at),
    )
    return _ruled(
        board, economy.buy(board, type, tile), {"money": board.table["money"][board.side]}
    )


def build(call: Call) -> Result:
    """Order a factory, a power plant or a battery in a connected city."""
    board = playing(call)
    kind = cast(Any, call.ask(KIND))
    tile = pick_tile(
        call, board, TILE, lambda: board.sites("city"), lambda b, at: economy.build(b, kind, at)
    )
    return _ruled(
        board, economy.build(board, kind, tile), {"money": board.table["money"][board.side]}
    )


def demolish(call: Call) -> Result:
    """Demolish a building, for free."""
    board = playing(call)
    tile = pick_tile(call, board, TILE, lambda: board.sites("city"), economy.demolish)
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
