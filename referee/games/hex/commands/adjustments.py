"""`hex adjust`: put the log right when the table knows better."""

from typing import Any, Literal, cast

from referee.core.command import Command, begun
from referee.core.display import Side
from referee.core.errors import BadInput, Remedy, flag
from referee.core.fields import Field, Inputs, Option, Syntax, Takes, choice, setting, switch
from referee.core.form import Form
from referee.core.names import match
from referee.core.result import Result, adjusted, changed
from referee.core.table import Table
from referee.core.values import Data
from referee.games.hex import opponent, view
from referee.games.hex.commands import setup
from referee.games.hex.participants import tile_field
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.movement import mark, occupant
from referee.games.hex.scenario import arm, check_tile, put_up
from referee.games.hex.state import (
    BUYABLE,
    HEX,
    KINDS,
    MONEY,
    SIDES,
    TERRAIN,
    TURN,
    UNIT_STATS,
    BuildingKind,
    Terrain,
    awaits_computer,
)

_GAME = "game"
_NEW_TERRAINS: list[Terrain] = [name for name in TERRAIN.values() if name != "base"]
_PIECES = {f"{side} {type}": (side, type) for side in SIDES for type in BUYABLE}
_OWNERS: tuple[Side | Literal["none"], ...] = (*SIDES, "none")
_BUILDINGS: tuple[BuildingKind | Literal["none"], ...] = (*KINDS, "none")

WHAT = Field("what", "A tile or a side", str, Syntax.ARGUMENT, takes=Takes.TILE)
TO_PLAY = choice("to_play", "The side to play", SIDES)
ACTED = setting("acted", "Has the unit used its action?")
ARMED = setting("armed", "Is its reaction armed?")
FACING = Field(
    "facing",
    "Its overwatch's direction",
    grid.read_direction,
    metavar="DIRECTION",
    takes=Takes.NAME,
)
MOVE_TO = tile_field("move_to", "A tile to put the unit on", Syntax.OPTION)
REMOVE = switch("remove", "Take the unit off the map")
OWNER = choice("owner", "The tile's owner", _OWNERS)
NEW_TERRAIN = choice("terrain", "The tile's terrain", _NEW_TERRAINS)
BUILDING = choice("building", "The tile's building", _BUILDINGS)
ORDER = choice("order", "The building ordered there", _BUILDINGS)
UNIT = choice("unit", "A unit to put there", list(_PIECES))._replace(metavar='"SIDE TYPE"')

_OF_GAME: list[Field[Any]] = [*TURN.fields, TO_PLAY, *setup.SETTINGS]
_OF_UNIT: list[Field[Any]] = [*UNIT_STATS.fields, ACTED, ARMED, FACING, MOVE_TO, REMOVE]
_OF_TILE: list[Field[Any]] = [OWNER, NEW_TERRAIN, BUILDING, ORDER, UNIT]
_FIELDS = [*_OF_UNIT, *_OF_TILE, *MONEY.fields, *_OF_GAME]


def ask_adjust(form: Form) -> None:
    board = Board(begun(form, HEX), form.rules)

    def read(raw: object) -> str:
        if grid.is_tile(str(raw)):
            return board.tile(raw)
        return match(str(raw), (*SIDES, _GAME), "tile or side")

    options = [
        *(Option(side, f"{side.title()}'s money") for side in SIDES),
        Option(_GAME, "The turn, or who plays"),
    ]
    if not form.gave(WHAT) and any(map(form.gave, _OF_GAME)):
        what = _GAME
    else:
        what = form.ask(WHAT.reading(read), options=options, other="Type a tile")
    fields = MONEY.fields if what in SIDES else [*_OF_UNIT, *_OF_TILE]
    form.some(_OF_GAME if what == _GAME else fields, _FIELDS, what)
    setup.ask_seed(form, board.state.get("seed"))


def adjust(table: Table, inputs: Inputs) -> Result:
    """Change anything tracked about a tile and its unit, a side's money, the turn or who plays."""
    board, what = Board(begun(table, HEX), table.rules), inputs.get(WHAT, _GAME)
    if what == _GAME:
        return _adjust_game(board, inputs)
    if what in SIDES:
        held = board.state["money"][what]
        board.set_money(what, MONEY.adjusted(held, inputs, f"{what.title()}'s money"))
    else:
        tile = board.tile(what)
        _adjust_tile(board, tile, inputs)
        if inputs.has(*_OF_UNIT):
            _adjust_unit(board, tile, inputs)
        check_tile(board, tile)
        board.state["focus"] = tile
    return adjusted(board.changes)


def _adjust_game(board: Board, inputs: Inputs) -> Result:
    """Change the turn or who plays. The computer plays at once if this hands it the turn."""
    state, before = board.state, view.settings(board.state)
    state["turn"] = TURN.adjusted(state["turn"], inputs, "The turn")
    state["to_play"] = inputs.get(TO_PLAY, state["to_play"])
    setup.settle(state, inputs)
    changes = []
    for title, now in view.settings(state).items():
        changes += changed(title, before[title], now)
    result = adjusted(changes)
    if inputs.has(TO_PLAY, setup.COMPUTER) and awaits_computer(state):
        return opponent.with_reply(state, result, f"{result.verdict}.")
    return result


def _adjust_tile(board: Board, tile: str, inputs: Inputs) -> None:
    if terrain := inputs.get(NEW_TERRAIN):
        if board.terrain[tile] == "base":
            raise BadInput(f"{tile} is a main base, and stays one.")
        board.set_terrain(tile, terrain)
    if owner := inputs.get(OWNER):
        board.set_owner(tile, None if owner == "none" else owner)
        if board.building(tile) == "battery" and owner != "none":
            board.units[tile]["side"] = owner
    if building := inputs.get(BUILDING):
        _set_building(board, tile, None if building == "none" else building)
    if order := inputs.get(ORDER):
        board.changes += changed(f"{tile}, order", board.state["orders"].pop(tile, "none"), order)
        if order != "none":
            board.state["orders"][tile] = order
    if piece := inputs.get(UNIT):
        _require_empty(board, tile)
        board.muster(tile, *_PIECES[piece])


def _set_building(board: Board, tile: str, building: BuildingKind | None) -> None:
    board.changes += changed(f"{tile}, building", board.building(tile), building)
    if board.building(tile) == "battery" and building != "battery":
        del board.units[tile]
    board.state["demolishing"].pop(tile, None)
    board.state["buildings"].pop(tile, None)
    if building:
        put_up(board, tile, building)


def _require_empty(board: Board, tile: str) -> None:
    if tile in board.units:
        remedy = Remedy("take it off first", "hex.adjust", f"{tile} --remove")
        raise BadInput(f"{board.named(tile)} is there.", remedy)


def _adjust_unit(board: Board, tile: str, inputs: Inputs) -> None:
    unit, name = occupant(board, tile), board.named(tile)
    health, supply, moves = (
        stat.adjusted(cast(Data, unit)[stat.key], inputs, f"{name}'s {stat.label}")
        for stat in UNIT_STATS.stats
    )
    if inputs[REMOVE] or health == 0:
        board.set_health(tile, 0)
        return
    full = board.full(unit["type"])
    for what, figure, most in (("health", health, full.health), ("supply", supply, full.supply)):
        if inputs.has(*UNIT_STATS[what].fields) and figure > most:
            raise BadInput(f"{name} has at most {most} {what} (hex.{unit['type']}.{what}).")
    board.set_health(tile, health)
    board.set_supply(tile, supply)
    board.changes += changed(f"{name}, moves", unit["moves"], moves)
    unit["moves"] = moves
    if inputs.has(ACTED):
        board.changes += changed(f"{name}, acted", "acted" in unit["done"], inputs[ACTED])
        if inputs[ACTED]:
            mark(unit, "acted")
        else:
            unit["done"] = [done for done in unit["done"] if done not in ("acted", "bought")]
    if inputs.get(ARMED) is False:
        if inputs.has(FACING):
            raise BadInput("A reaction that is not armed faces no way.")
        board.disarm(tile)
    elif inputs.has(ARMED, FACING):
        was = board.reaction(tile)
        if not arm(unit, inputs.get(FACING) or unit.get("facing")):
            remedy = flag("arm overwatch", "--facing DIRECTION")
            raise BadInput("Only Infantry and Tanks face a way, and they must.", remedy)
        board.changes += changed(f"{name}, reaction", was, board.reaction(tile))
    if inputs.has(MOVE_TO):
        end = board.tile(inputs[MOVE_TO])
        _require_empty(board, end)
        board.relocate(tile, end)
        check_tile(board, end)


COMMANDS = (
    Command(
        "hex.adjust", adjust, "hex adjust B2 --health 4", (WHAT, *_FIELDS), key="j", ask=ask_adjust
    ),
)
