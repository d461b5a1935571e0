"""`hex adjust`: put the log right when the table knows better."""

from typing import Any, Literal

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, begun
from referee.core.errors import BadInput
from referee.core.fields import (
    Field,
    Option,
    Settled,
    Syntax,
    Takes,
    choice,
    number,
    setting,
    switch,
)
from referee.core.hexmap import Side
from referee.core.names import match
from referee.core.result import Result, adjusted, changed
from referee.games.hex import keys
from referee.games.hex.commands import players
from referee.games.hex.participants import tile_field
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.movement import mark, occupant
from referee.games.hex.scenario import arm, check_tile
from referee.games.hex.state import (
    BUYABLE,
    HEX,
    KINDS,
    SIDES,
    TERRAIN,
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
TURN = number("turn", "The turn's number", values.positive_stat)
TURN_BY = number("turn_by", "Turns to add, or with a minus to take", values.signed_points)
TO_PLAY = choice("to_play", "The side to play", SIDES)
MONEY_BY = number("money_by", "Money to add, or with a minus to take", values.signed_points)
MONEY = number("money", "Money to set", values.points)
HEALTH = number("health", "The unit's health", values.stat)
SUPPLY = number("supply", "The unit's supply", values.stat)
MOVES = number("moves", "The unit's moves left", values.stat)
HEALTH_BY = number("health_by", "Health to add, or with a minus to take", values.signed_points)
SUPPLY_BY = number("supply_by", "Supply to add, or with a minus to take", values.signed_points)
MOVES_BY = number("moves_by", "Moves to add, or with a minus to take", values.signed_points)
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

_OF_GAME: list[Field[Any]] = [TURN, TO_PLAY, TURN_BY, *players.SETTINGS]
_OF_SIDE: list[Field[Any]] = [MONEY_BY, MONEY]
_OF_UNIT: list[Field[Any]] = [
    HEALTH,
    SUPPLY,
    MOVES,
    ACTED,
    ARMED,
    FACING,
    MOVE_TO,
    REMOVE,
    HEALTH_BY,
    SUPPLY_BY,
    MOVES_BY,
]
_OF_TILE: list[Field[Any]] = [OWNER, NEW_TERRAIN, BUILDING, ORDER, UNIT]
_FIELDS = [*_OF_UNIT, *_OF_TILE, *_OF_SIDE, *_OF_GAME]


def adjust(call: Call) -> Result:
    """Change anything tracked about a tile and its unit, a side's money, the turn or who plays."""
    board = Board(begun(call, HEX), call.rules)

    def read(raw: object) -> str:
        if grid.is_tile(str(raw)):
            return board.tile(raw)
        return match(str(raw), (*SIDES, _GAME), "tile or side")

    options = [
        *(Option(side, f"{side.title()}'s money") for side in SIDES),
        Option(_GAME, "The turn, or who plays"),
    ]
    if not call.gave(WHAT) and any(call.gave(field) for field in _OF_GAME):
        what = _GAME
    else:
        what = call.ask(WHAT._replace(parse=read), options=options, other="Type a tile")

    def wanted_of(allowed: list[Field[Any]]) -> Settled:
        call.only(allowed, _FIELDS, what)
        return call.some(allowed)

    if what == _GAME:
        return _adjust_game(call, board, wanted_of(_OF_GAME))
    if what in SIDES:
        _adjust_money(board, what, wanted_of(_OF_SIDE))
    else:
        wanted = wanted_of([*_OF_UNIT, *_OF_TILE])
        _adjust_tile(board, what, wanted)
        if wanted.has(*_OF_UNIT):
            _adjust_unit(board, what, wanted)
        check_tile(board, what)
        board.state["focus"] = what
    return adjusted(board.changes)


def _counted(wanted: Settled, total: Field[int], by: Field[int], held: int, what: str) -> int:
    """A number after it has been set, added to, or both. It must be one that could be set."""
    if not wanted.has(by):
        return wanted.get(total, held)
    figure = wanted.get(total, held) + wanted[by]
    try:
        return total.parse(figure)
    except BadInput as error:
        raise BadInput(f"{by.flag} would make {what} {figure}. {error}") from None


def _adjust_game(call: Call, board: Board, wanted: Settled) -> Result:
    """The computer plays at once if this hands it the turn."""
    state = board.state
    turn = _counted(wanted, TURN, TURN_BY, state["turn"], "the turn")
    to_play = wanted.get(TO_PLAY, state["to_play"])
    board.changes += changed("Turn", state["turn"], turn)
    board.changes += changed("To play", state["to_play"], to_play)
    state["turn"], state["to_play"] = turn, to_play
    result = adjusted([*board.changes, *players.settle(call, state, wanted)])
    if wanted.has(TO_PLAY, players.COMPUTER) and awaits_computer(state):
        return players.with_reply(call, result, result.verdict)
    return result


def _adjust_money(board: Board, side: Side, wanted: Settled) -> None:
    held = board.state["money"][side]
    money = wanted.get(MONEY, held) + wanted.get(MONEY_BY, 0)
    if money < 0:
        raise BadInput(f"{side.title()} has ${held} and cannot go below 0.")
    board.set_money(side, values.within_limit(money, "Money"))


def _adjust_tile(board: Board, tile: str, wanted: Settled) -> None:
    if terrain := wanted.get(NEW_TERRAIN):
        _set_terrain(board, tile, terrain)
    if owner := wanted.get(OWNER):
        board.set_owner(tile, None if owner == "none" else owner)
        if board.building(tile) == "battery" and owner != "none":
            board.units[tile]["side"] = owner
    if building := wanted.get(BUILDING):
        _set_building(board, tile, None if building == "none" else building)
    if order := wanted.get(ORDER):
        _set_order(board, tile, None if order == "none" else order)
    if piece := wanted.get(UNIT):
        _require_empty(board, tile)
        board.muster(tile, *_PIECES[piece])


def _set_terrain(board: Board, tile: str, terrain: Terrain) -> None:
    if board.terrain(tile) == "base":
        raise BadInput(f"{tile} is a main base, and stays one.")
    board.set_terrain(tile, terrain)


def _set_building(board: Board, tile: str, building: BuildingKind | None) -> None:
    board.changes += changed(f"{tile}, building", board.building(tile), building)
    if board.building(tile) == "battery" and building != "battery":
        del board.units[tile]
    board.state["demolishing"].pop(tile, None)
    board.state["buildings"].pop(tile, None)
    if building:
        board.state["buildings"][tile] = building
    if building == "battery" and tile not in board.units and tile in board.owners:
        board.muster(tile, board.owners[tile], "battery")


def _set_order(board: Board, tile: str, order: BuildingKind | None) -> None:
    board.changes += changed(f"{tile}, order", board.state["orders"].pop(tile, None), order)
    if order:
        board.state["orders"][tile] = order


def _require_empty(board: Board, tile: str) -> None:
    if tile in board.units:
        raise BadInput(f"{board.named(tile)} is there; take it off first with --remove.")


def _adjust_unit(board: Board, tile: str, wanted: Settled) -> None:
    unit, name = occupant(board, tile), board.named(tile)
    health = _counted(wanted, HEALTH, HEALTH_BY, unit["health"], f"{name}'s health")
    supply = _counted(wanted, SUPPLY, SUPPLY_BY, unit["supply"], f"{name}'s supply")
    moves = _counted(wanted, MOVES, MOVES_BY, unit["moves"], f"{name}'s moves")
    if wanted.has(REMOVE) or health == 0:
        board.set_health(tile, 0)
        return
    stats = keys.STATS[unit["type"]]
    for field, by, figure, key in (
        (HEALTH, HEALTH_BY, health, stats.health),
        (SUPPLY, SUPPLY_BY, supply, stats.supply),
    ):
        if wanted.has(field, by) and figure > board.rules[key]:
            raise BadInput(f"{name} has at most {board.rules[key]} {field.name} (hex.{key.name}).")
    board.set_health(tile, health)
    board.set_supply(tile, supply)
    board.changes += changed(f"{name}, moves", unit["moves"], moves)
    unit["moves"] = moves
    if wanted.has(ACTED):
        board.changes += changed(f"{name}, acted", "acted" in unit["done"], wanted[ACTED])
        if wanted[ACTED]:
            mark(unit, "acted")
        else:
            unit["done"] = [done for done in unit["done"] if done not in ("acted", "bought")]
    if wanted.get(ARMED) is False:
        if wanted.has(FACING):
            raise BadInput("Give --armed no or --facing, not both.")
        board.disarm(tile)
    elif wanted.has(ARMED, FACING):
        was = board.reaction(tile)
        if not arm(unit, wanted.get(FACING) or unit.get("facing")):
            raise BadInput(
                "Infantry and Tanks arm with --facing; Recons and Sappers with --armed yes."
            )
        board.changes += changed(f"{name}, reaction", was, board.reaction(tile))
    if wanted.has(MOVE_TO):
        end = board.tile(wanted[MOVE_TO])
        _require_empty(board, end)
        board.relocate(tile, end)
        check_tile(board, end)


COMMANDS = (Command("hex.adjust", adjust, "hex adjust B2 --health 4", (WHAT, *_FIELDS), key="j"),)
