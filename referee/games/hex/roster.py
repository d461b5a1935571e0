"""The sides, tiles and units of a hex game: how the log follows them, and `hex adjust`.

A unit is known as rulings name it, by its side, type and tile: "Red Tank D3". Nothing else is
stored about which unit is which, so `pieces` works that out from where they stand.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Literal

from referee.core.command import begun, command
from referee.core.display import Side
from referee.core.errors import BadInput, Remedy, flag
from referee.core.fields import Field, Inputs, Option, Syntax, Takes, choice, setting, switch
from referee.core.form import Form
from referee.core.result import HouseRules, Result, adjusted, changed
from referee.core.stats import THE_GAME, Fact, Profile, Roster, count
from referee.core.table import Moment, Table
from referee.core.values import MAX_POINTS, Data, match
from referee.games.hex import opponent, view
from referee.games.hex.commands import setup
from referee.games.hex.participants import tile_field
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board, land_of
from referee.games.hex.rules.movement import mark, occupant
from referee.games.hex.scenario import arm, check_tile, put_up
from referee.games.hex.state import (
    BUYABLE,
    HEX,
    KINDS,
    SIDES,
    TERRAIN,
    BuildingKind,
    Terrain,
    Unit,
    awaits_computer,
    unit_name,
    unit_title,
)

TURN = count("turn", "turn", least=1)
MONEY = count("money", "money", most=MAX_POINTS)
UNIT_STATS = Profile("{name}, {label}", *(count(key, key) for key in ("health", "supply", "moves")))

_GAME = "game"
_NAMING_INPUTS = ("from_tile", "via", "to_tile", "tile", "what")
_BY_TILE = ("units", "owners", "buildings", "orders", "demolishing")


def names(whole: Data) -> Iterator[str]:
    """The units and sides. Tiles are left out: a correction finds their ground under THE_GAME."""
    units = HEX.of(whole)["units"]
    yield from (unit_name(units[tile], tile) for tile in sorted(units, key=grid.place))
    yield from (side.title() for side in SIDES)
    yield THE_GAME


def facts(whole: Data, rules: HouseRules, name: str) -> Sequence[Fact]:
    board = Board(HEX.of(whole), rules)
    if name == THE_GAME:
        return _game_facts(board)
    if (side := name.lower()) in SIDES:
        return [Fact(f"{name}'s money", "money", f"${board.state['money'][side]}")]
    tile = name.rpartition(" ")[2]
    if name == tile:
        return _tile_facts(board, tile) if tile in board.terrain else ()
    return _unit_facts(board, tile) if tile in board.units and board.named(tile) == name else ()


def _game_facts(board: Board) -> list[Fact]:
    own = view.settings(board.state)
    for tile in board.terrain:
        own |= {fact.title: fact.value for fact in _ground_facts(board, tile) if fact.value}
    return [Fact(title, title, value) for title, value in own.items()]


def _ground_facts(board: Board, tile: str) -> list[Fact]:
    building: str | None = board.building(tile)
    if tile in board.state["demolishing"]:
        building = f"{building} being demolished"
    return [
        Fact(f"{tile}, terrain", "", board.terrain[tile]),
        Fact(f"{tile}, owner", "owner", board.owners.get(tile)),
        Fact(f"{tile}, building", "building", building),
        Fact(f"{tile}, order", "order", board.state["orders"].get(tile)),
    ]


def _tile_facts(board: Board, tile: str) -> list[Fact]:
    found = _ground_facts(board, tile)
    if unit := board.units.get(tile):
        found += [
            Fact(f"{tile}, unit", "unit", unit_title(unit)),
            Fact(f"{tile}, health", "health", unit["health"]),
            Fact(f"{tile}, supply", "supply", unit["supply"]),
            Fact(f"{tile}, reaction", "reaction", board.reaction(tile) or None),
        ]
    return found


def _unit_facts(board: Board, tile: str) -> list[Fact]:
    unit, name = board.units[tile], board.named(tile)
    changes_sides = unit["type"] == "battery"
    return [
        Fact(unit_title(unit), "tile", tile),
        *([Fact(f"Battery {tile}, side", "side", unit["side"])] if changes_sides else []),
        *UNIT_STATS.facts(name, unit),
        Fact(f"{name}, acted", "acted", "acted" in unit["done"]),
        Fact(f"{name}, reaction", "reaction", board.reaction(tile) or None),
    ]


def took_part(moment: Moment) -> set[str]:
    """The tiles that an event names or changes, the units on them, and the sides concerned."""
    verb, after = moment.verb, HEX.get(moment.after)
    if after is None or verb == "fight":
        return set()
    if verb == "start":
        return {*land_of(tuple(after["terrain"])).terrain, *names(moment.after)} - {THE_GAME}
    named = {moment.inputs.get(key, _GAME) for key in _NAMING_INPUTS} - {_GAME}
    sides, tiles = named.intersection(SIDES), named.difference(SIDES)
    for part in _BY_TILE:
        was, now = moment.before[HEX.name][part], moment.after[HEX.name][part]
        if was is not now:
            tiles.update(tile for tile in was | now if was.get(tile) != now.get(tile))
    if verb in ("end-turn", "end"):
        sides.update(SIDES)
    elif verb != "adjust":
        sides.add(after["to_play"])
    found = set(tiles)
    for units in (HEX.of(moment.before)["units"], after["units"]):
        for tile in tiles & units.keys():
            found.add(unit_name(units[tile], tile))
            sides.add(units[tile]["side"])
    return found | {side.title() for side in sides}


def pieces(before: Data, after: Data) -> Iterator[tuple[str, str]]:
    """The name in two states of each unit that has moved, come, gone or changed sides.

    An event moves at most one unit of each side, so across one event this is exact. Across
    several, a unit is taken to be the nearest of its kind, which sets a real table right.
    """
    was, now = _units(before), _units(after)

    def left(here: dict[str, Unit], there: dict[str, Unit]) -> list[str]:
        touched = [tile for tile, unit in here.items() if there.get(tile) is not unit]
        return [t for t in touched if t not in there or unit_title(here[t]) != unit_title(there[t])]

    arrived = left(now, was)
    for tile in left(was, now):
        if was[tile]["type"] == "battery":  # it never moves, but can change sides (H21)
            alike = [each for each in arrived if each == tile and now[each]["type"] == "battery"]
        else:
            alike = [each for each in arrived if unit_title(now[each]) == unit_title(was[tile])]
        if end := min(alike, key=partial(grid.distance, tile), default=None):
            arrived.remove(end)
        yield unit_name(was[tile], tile), unit_name(now[end], end) if end else ""
    yield from (("", unit_name(now[tile], tile)) for tile in arrived)


def _units(whole: Data) -> dict[str, Unit]:
    state = HEX.get(whole)
    return state["units"] if state else {}


ROSTER = Roster(names, facts, took_part, pieces=pieces)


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


@command("hex.adjust", "B2 --health 4", (WHAT, *_FIELDS), key="j", ask=ask_adjust)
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
    changes = UNIT_STATS.adjust(name, unit, inputs)
    if inputs[REMOVE] or unit["health"] == 0:
        board.set_health(tile, 0)
        return
    board.changes += changes
    for what in ("health", "supply"):
        most = getattr(board.full(unit["type"]), what)
        if inputs.has(*UNIT_STATS[what].fields) and unit[what] > most:
            raise BadInput(f"{name} has at most {most} {what} (hex.{unit['type']}.{what}).")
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
