"""`hex adjust`: put the log right when the table knows better."""

from typing import Any, cast

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command
from referee.core.errors import BadInput
from referee.core.fields import Field, Form, Option, choice, setting, switch
from referee.core.names import match
from referee.core.result import Result, adjusted, changed
from referee.games.hex import grid
from referee.games.hex.board import Board
from referee.games.hex.choosing import playing
from referee.games.hex.movement import occupant
from referee.games.hex.ordering import read_direction
from referee.games.hex.scenario import check_tile
from referee.games.hex.state import KINDS, REACTIONS, SIDES, TERRAIN, TYPES

_NONE, _GAME = "none", "game"
_MARKS = {name: mark for mark, name in TERRAIN.items() if name != "base"}
_PIECES = [f"{side} {type}" for side in SIDES for type in TYPES if type != "battery"]

WHAT = Field("what", "A tile or a side", str, Form.ARGUMENT)
_OF_GAME: list[Field[Any]] = [
    Field("turn", "The turn's number", values.positive_stat),
    choice("to_play", "The side to play", SIDES),
]
_OF_SIDE: list[Field[Any]] = [
    Field("money_by", "Money to add, or with a minus to take", values.signed_points),
    Field("money", "Money to set", values.points),
]
_OF_UNIT: list[Field[Any]] = [
    Field("health", "The unit's health", values.stat),
    Field("supply", "The unit's supply", values.stat),
    Field("moves", "The unit's moves left", values.stat),
    setting("acted", "Has the unit used its action?"),
    setting("armed", "Is its reaction armed?"),
    Field("facing", "Its overwatch's direction", read_direction, metavar="DIRECTION"),
    Field("move_to", "A tile to put the unit on", grid.read_tile, metavar="TILE"),
    switch("remove", "Take the unit off the map"),
]
_OF_TILE: list[Field[Any]] = [
    choice("owner", "The tile's owner", (*SIDES, _NONE)),
    choice("terrain", "The tile's terrain", list(_MARKS)),
    choice("building", "The tile's building", (*KINDS, _NONE)),
    choice("order", "The building ordered there", (*KINDS, _NONE)),
    choice("unit", "A unit to put there", _PIECES)._replace(metavar='"SIDE TYPE"'),
]
_FIELDS = [*_OF_UNIT, *_OF_TILE, *_OF_SIDE, *_OF_GAME]


def adjust(call: Call) -> Result:
    """Change anything tracked about a tile and its unit, a side's money, or whose turn it is."""
    board = playing(call)

    def read(raw: object) -> str:
        return (
            board.tile(raw)
            if grid.is_tile(str(raw))
            else match(str(raw), (*SIDES, _GAME), "tile or side")
        )

    options = [
        *(Option(side, f"{side.title()}'s money", side[0]) for side in SIDES),
        Option(_GAME, "The turn", "g"),
    ]
    if not call.gave(WHAT) and any(call.gave(field) for field in _OF_GAME):
        what = _GAME
    else:
        what = call.ask(WHAT._replace(parse=read), options=options, other="Type a tile")
    allowed = _OF_GAME if what == _GAME else _OF_SIDE if what in SIDES else [*_OF_UNIT, *_OF_TILE]
    call.only(allowed, _FIELDS, what)
    wanted = call.some(allowed)
    if what == _GAME:
        for key, value in wanted.items():
            board.changes += changed(
                key.replace("_", " ").capitalize(), board.table.get(key), value
            )
        board.table.update(cast(Any, wanted))
    elif what in SIDES:
        money = wanted.get("money", board.table["money"][what]) + wanted.get("money_by", 0)
        if money < 0:
            raise BadInput(
                f"{what.title()} has ${board.table['money'][what]} and cannot go below 0."
            )
        board.set_money(what, values.within_limit(money, "Money"))
    else:
        _tile(board, what, wanted)
        if any(field.name in wanted for field in _OF_UNIT):
            _unit(board, what, wanted)
        check_tile(board, what)
        board.table["focus"] = what
    return adjusted(board.changes)


def _tile(board: Board, tile: str, wanted: values.Table) -> None:
    table = board.table
    chosen: values.Table = {key: None if value == _NONE else value for key, value in wanted.items()}
    if "terrain" in chosen:
        if board.terrain(tile) == "base":
            raise BadInput(f"{tile} is a main base, and stays one.")
        board.changes += changed(f"{tile}, terrain", board.terrain(tile), chosen["terrain"])
        column, row = grid.place(tile)
        marks = table["terrain"][row]
        table["terrain"][row] = marks[:column] + _MARKS[chosen["terrain"]] + marks[column + 1 :]
    if "owner" in chosen:
        board.set_owner(tile, chosen["owner"])
        if board.building(tile) == "battery" and chosen["owner"]:
            board.units[tile]["side"] = chosen["owner"]
    if "building" in chosen:
        board.changes += changed(f"{tile}, building", board.building(tile), chosen["building"])
        if board.building(tile) == "battery" and chosen["building"] != "battery":
            del board.units[tile]
        table["demolishing"].pop(tile, None)
        _put(table["buildings"], tile, chosen["building"])
        if chosen["building"] == "battery" and tile not in board.units and tile in board.owners:
            board.muster(tile, board.owners[tile], "battery")
    if "order" in chosen:
        board.changes += changed(f"{tile}, order", table["orders"].get(tile), chosen["order"])
        _put(table["orders"], tile, chosen["order"])
    if "unit" in chosen:
        _require_empty(board, tile)
        board.muster(tile, *chosen["unit"].split())


def _put(things: dict[str, Any], tile: str, thing: object) -> None:
    things.pop(tile, None)
    if thing:
        things[tile] = thing


def _require_empty(board: Board, tile: str) -> None:
    if tile in board.units:
        raise BadInput(f"{board.named(tile)} is there; take it off first with --remove.")


def _unit(board: Board, tile: str, wanted: values.Table) -> None:
    unit, name = occupant(board, tile), board.named(tile)
    if wanted.get("remove") or wanted.get("health") == 0:
        board.set_health(tile, 0)
        return
    for key in ("health", "supply"):
        if wanted.get(key, 0) > (most := board.stat(unit["type"], key)):
            raise BadInput(f"{name} has at most {most} {key} (hex.{unit['type']}.{key}).")
    board.set_health(tile, wanted.get("health", unit["health"]))
    board.set_supply(tile, wanted.get("supply", unit["supply"]))
    board.changes += changed(f"{name}, moves", unit["moves"], wanted.get("moves", unit["moves"]))
    unit["moves"] = wanted.get("moves", unit["moves"])
    if "acted" in wanted:
        board.changes += changed(f"{name}, acted", "acted" in unit["done"], wanted["acted"])
        done = (
            {*unit["done"], "acted"} if wanted["acted"] else set(unit["done"]) - {"acted", "bought"}
        )
        unit["done"] = cast(Any, sorted(done))
    if wanted.get("armed") is False:
        if "facing" in wanted:
            raise BadInput("Give --armed no or --facing, not both.")
        board.disarm(tile)
    elif wanted.get("armed") or "facing" in wanted:
        _arm(board, tile, wanted.get("facing", unit.get("facing")))
    if "move_to" in wanted:
        _require_empty(board, end := board.tile(wanted["move_to"]))
        board.relocate(tile, end)
        check_tile(board, end)


def _arm(board: Board, tile: str, facing: Any) -> None:
    unit = board.units[tile]
    reaction = REACTIONS.get(unit["type"])
    if reaction is None or (reaction == "overwatch") != bool(facing):
        raise BadInput("Infantry and Tanks arm with --facing; Recons and Sappers with --armed yes.")
    board.changes += changed(
        f"{board.named(tile)}, reaction",
        unit.get("facing", unit.get("reaction")),
        facing or reaction,
    )
    unit["reaction"] = reaction
    if facing:
        unit["facing"] = facing


COMMANDS = (Command("hex.adjust", adjust, "hex adjust B2 --health 4", (WHAT, *_FIELDS), key="j"),)
