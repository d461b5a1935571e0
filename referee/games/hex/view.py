"""A hex game in words, and as a map."""

from collections.abc import Collection, Mapping

from referee.core.display import (
    EVERYONE,
    Figure,
    Grid,
    HexMap,
    MapBuilding,
    MapSymbols,
    MapTerrain,
    MapTile,
    MapUnit,
    Paragraph,
    Piece,
    Scoreboard,
    Side,
    SideScore,
    Style,
)
from referee.core.errors import Advice, Remedy
from referee.core.result import HouseRules, Move, Result
from referee.core.values import Data
from referee.games.hex.rules import actions, grid, prospects, turns
from referee.games.hex.rules.board import Board
from referee.games.hex.state import (
    HEX,
    SIDES,
    USUAL_LEVEL,
    BuildingKind,
    HexState,
    awaits_computer,
    orders_as_they_come,
)

_TREES = "M-33 12l8-22l8 22zM-11 16l11-30l11 30zM17 12l8-22l8 22z"
_PEAKS = "M-26 20l17-33l9 15l8-11l19 29z"
_ROOFS = "M-29 14v-18h13v-9h13v14h8v-10h12v7h12v16z"
_WALLS = "M-28 16v-27h9v6h6v-6h9v6h8v-6h9v6h6v-6h9v27z"
_LEGEND = (
    "rT7³ red Tank, health 7, supply 3 (Infantry, Recon, Sapper, Battery). ! overwatch and what "
    "it watches (‼ both sides), ~ Evade, * armed Sapper. R B owner, r b cut off. for forest, "
    "cty city, HQ base, fac pow bat buildings, +fa ordered, -fa being demolished. Under a unit, "
    "after the tile's name: % forest, # city, H base, F factory, P power plant, + or - as above."
)

SYMBOLS = MapSymbols(
    terrains=(
        MapTerrain("plain", "sand"),
        MapTerrain("forest", "green", _TREES, "for", "%"),
        MapTerrain("mountain", "grey", _PEAKS, "/^\\", "^", solid=True),
        MapTerrain("city", "tan", _ROOFS, "cty", "#"),
        MapTerrain("base", "violet", _WALLS, "HQ", "H"),
    ),
    units={
        "infantry": "M0-17a4 4 0 1 0 .01 0zM-8 2v-4q0-6 8-6t8 6v4z",
        "tank": "M-7-13h11v2h11v2.5h-11v2.5h6a4 4 0 0 1 0 8h-20a4 4 0 0 1 0-8h3z",
        "recon": "M0-17l11 19l-11-6l-11 6z",
        "sapper": "M-1-12a7 7 0 1 0 .01 0zM1-12l6-6l2.5 2.5l-6 6z",
        "battery": "M-12 2a9 9 0 0 1 11-9l10-10l3.5 3.5l-9 9a9 9 0 0 1 2.5 6.5z",
    },
    reactions={"overwatch": "!", "evade": "~", "self-destruct": "*"},
    legend=_LEGEND,
)
TERRAINS = {terrain.name: terrain for terrain in SYMBOLS.terrains}
_SIGNS: dict[BuildingKind, str] = {"factory": "F", "power-plant": "P", "battery": "#"}


def outcome(state: HexState) -> str:
    winner = state.get("winner")
    if winner is None:
        return "no result"
    return "a draw" if winner == "draw" else f"{winner} wins"


def standing(state: HexState) -> str:
    now = outcome(state) if state["over"] else f"{state['to_play']} to play"
    money = state["money"]
    return f"turn {state['turn']}, {now}. Red ${money['red']}, blue ${money['blue']}"


def stage(state: HexState) -> str:
    return "" if state["over"] else f"Turn {state['turn']}, {state['to_play']}"


def settings(state: HexState) -> dict[str, object]:
    """What is known of the whole game, under the names that a list of changes gives it."""
    return {
        "Map": state["name"],
        "Turn": state["turn"],
        "To play": state["to_play"],
        "Hex game over": state["over"],
        "Winner": state.get("winner"),
        "The computer's side": state.get("computer"),
        "The computer's level": state.get("level", USUAL_LEVEL),
        "The computer's seed": state.get("seed"),
        "Orders from phones": "as they come" if orders_as_they_come(state) else "one by one",
    }


def _by_tile(things: Mapping[str, object]) -> Data:
    return {tile: things[tile] for tile in sorted(things, key=grid.place)}


def facts(state: HexState) -> Data:
    shown = ("side", "type", "health", "supply", "moves", "reaction")
    units = _by_tile(state["units"])
    computer = {"computer_side": state.get("computer"), "level": state.get("level", USUAL_LEVEL)}
    return {
        "name": state["name"],
        "turn": state["turn"],
        "to_play": state["to_play"],
        "money": state["money"],
        "owners": _by_tile(state["owners"]),
        "buildings": _by_tile(state["buildings"]),
        "units": {tile: {key: unit.get(key) for key in shown} for tile, unit in units.items()},
        "orders": _by_tile(state["orders"]),
        "winner": state.get("winner"),
        "demolishing": _by_tile(state["demolishing"]),
        "facing": {tile: unit["facing"] for tile, unit in units.items() if "facing" in unit},
        "terrain": state["terrain"],
        "over": state["over"],
        **(computer if "computer" in state else {}),
    }


def turn_facts(state: HexState) -> Data:
    return {key: state.get(key) for key in ("turn", "to_play", "money", "winner")}


def title(state: HexState) -> str:
    return f"{state['name']}: {standing(state)}"


def _map_building(state: HexState, tile: str) -> MapBuilding | None:
    if kind := state["buildings"].get(tile):
        return MapBuilding(kind, "working", _SIGNS[kind])
    if kind := state["orders"].get(tile):
        return MapBuilding(kind, "ordered", _SIGNS[kind], "+")
    if kind := state["demolishing"].get(tile):
        return MapBuilding(kind, "demolishing", _SIGNS[kind], "-")
    return None


def _map_units(board: Board) -> dict[str, MapUnit]:
    idle = prospects.yet_to_act(board)
    return {
        tile: MapUnit(
            unit["side"],
            unit["type"],
            unit["health"],
            unit["supply"],
            unit.get("reaction"),
            unit.get("facing"),
            yet_to_act=tile in idle,
            low_supply=turns.low_on_supply(unit),
            reaction_mark=SYMBOLS.reactions.get(unit.get("reaction", ""), ""),
            urgent=unit.get("reaction") == "self-destruct",
        )
        for tile, unit in board.units.items()
    }


def hex_map(board: Board, focus: str = "", marked: Collection[str] = ()) -> HexMap:
    """The map, around the last action unless `focus` names a tile."""
    state, units = board.state, _map_units(board)
    watched = {
        side: {near for tile in board.units_of(side) for near in board.watched(tile)}
        for side in SIDES
    }

    def map_tile(tile: str) -> MapTile:
        owner = board.owners.get(tile)
        return MapTile(
            tile,
            *grid.place(tile),
            terrain=TERRAINS[board.terrain[tile]],
            owner=owner,
            connected=owner is not None and tile in board.connected(owner),
            building=_map_building(state, tile),
            watched_by=[side for side in SIDES if tile in watched[side]],
            marked=tile in marked,
            unit=units.get(tile),
        )

    tiles = [map_tile(tile) for tile in board.terrain]
    size, focus = (board.land.width, board.land.height), focus or state["focus"]
    return HexMap(title(state), *size, focus, tiles, SYMBOLS, audience=EVERYONE)


def _marks(board: Board, tile: str) -> list[str]:
    """A unit's reaction and conditions. What it has done matters only on its side's turn."""
    unit = board.units[tile]
    marks = []
    if watched := board.watched(tile):
        marks.append(f"{board.reaction(tile)} on {actions.watch_in_words(watched)}")
    elif reaction := board.reaction(tile):
        marks.append(reaction)
    if tile not in board.connected(unit["side"]):
        marks.append("cut off")
    if unit["side"] == board.side:
        marks += unit["done"]
    return marks


def roster(board: Board) -> Grid:
    rows = []
    for side in SIDES:
        for tile in board.units_of(side):
            unit = board.units[tile]
            moves = unit["moves"] if side == board.side else ""
            marks = ", ".join(_marks(board, tile))
            rows.append((board.named(tile), unit["health"], unit["supply"], moves, marks))
    return Grid(("Unit", "Health", "Supply", "Moves", ""), rows, audience=EVERYONE)


def _piece(board: Board, tile: str) -> Piece:
    unit = board.units[tile]
    health, _, supply = board.full(unit["type"])
    figures = [Figure("Health", unit["health"], health), Figure("Supply", unit["supply"], supply)]
    return Piece(board.briefly(tile), figures, _marks(board, tile))


def _score(board: Board, side: Side) -> SideScore:
    state = board.state
    marks = ["winner"] if state.get("winner") == side else []
    if state.get("computer") == side:
        marks.append("computer")
    money, cities = f"${state['money'][side]}", turns.cities(board, side)
    figures = [Figure("Money", money), Figure("Cities", cities)]
    pieces = [_piece(board, tile) for tile in board.units_of(side)]
    to_play = side == board.side and not state["over"]
    return SideScore(side, side.title(), figures, marks, pieces, to_play)


def scoreboard(session: Data, rules: HouseRules) -> Result:
    state = HEX.of(session)
    board = Board(state, rules)
    scores = Scoreboard([_score(board, side) for side in SIDES], audience=EVERYONE)
    shown = Result(f"Hex: {standing(state)}", data=facts(state), blocks=[scores, hex_map(board)])
    if not awaits_computer(state):
        return shown
    remedy = Remedy("let it play", "hex.auto")
    waiting = Advice("It is the computer's turn, and it is waiting.", remedy)
    return shown._replace(
        blocks=[*shown.blocks, Paragraph(waiting, Style.WARNING)],
        reminders=[waiting],
        follow_ups=[Move("let the computer play its turn", "hex.auto", key="o")],
    )
