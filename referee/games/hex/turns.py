"""The start and end of a turn (H4 to H10), and the two ways to win (H22, H23)."""

from collections.abc import Iterable

from referee.core.names import listed
from referee.core.result import Change
from referee.games.hex import grid
from referee.games.hex.board import Board
from referee.games.hex.state import SIDES, Side, enemy_of


def begin(board: Board) -> None:
    _finish_building(board)
    _collect_income(board)
    side = board.side
    armed = [tile for tile in board.units_of(side) if "reaction" in board.units[tile]]
    if armed:
        board.say("HR8", f"The reactions at {listed(armed)} end.")
    for tile in board.units_of(side):
        unit = board.units[tile]
        board.disarm(tile)
        _resupply(board, tile)
        unit["moves"] = board.stat(unit["type"], "moves")
        unit["done"] = ["stranded"] if board.stranded(tile) else []
        if unit["done"]:
            board.say("H7", f"{board.named(tile)} is cut off with no supply, and can do nothing.")


def _own(board: Board, tiles: Iterable[str]) -> list[str]:
    return sorted((tile for tile in tiles if board.owners.get(tile) == board.side), key=grid.place)


def _finish_building(board: Board) -> None:
    table = board.table
    for tile in _own(board, table["demolishing"]):
        kind = table["demolishing"].pop(tile)
        board.say("H4", f"The demolished {kind} at {tile} vanishes.")
        board.changes.append(Change(tile, kind, "city"))
        if kind == "battery":
            del board.units[tile]
    for tile in _own(board, table["orders"]):
        kind = table["buildings"][tile] = table["orders"].pop(tile)
        board.say("H4", f"The {kind} at {tile} is finished.")
        board.changes.append(Change(tile, "city", kind))
        if kind == "battery":
            board.muster(tile, board.side, "battery")
            board.explain_stats("battery")


def _collect_income(board: Board) -> None:
    side, table = board.side, board.table
    connected = board.connected(side)
    if not connected:
        board.say("HR15", f"{side.title()} has lost its base: no income, buying or resupply.")
    sources: dict[str, list[str]] = {"base": [table["bases"][side]] if connected else []}
    for tile in sorted((t for t in connected if board.terrain(t) == "city"), key=grid.place):
        sources.setdefault(table["buildings"].get(tile, "city"), []).append(tile)
    money = table["money"][side]
    for source, tiles in sources.items():
        if source == "battery":
            board.say("HR13", f"The battery at {listed(tiles)} pays nothing.")
        elif tiles:
            key = f"income.{source.replace('-', '_')}"
            earned = board.rules.whole(key) * len(tiles)
            board.say("H5", f"{side.title()} earns ${earned} from {source} {listed(tiles)}.", key)
            money += earned
    cap = board.rules.whole("money_cap")
    if money > cap:
        board.say("H5", f"${money - cap} over the cap of ${cap} is lost.", "money_cap")
    board.set_money(side, min(money, cap))


def _resupply(board: Board, tile: str) -> None:
    unit = board.units[tile]
    full = board.stat(unit["type"], "supply")
    if tile not in board.connected(board.side) or unit["supply"] >= full:
        return
    gain = (2 if board.terrain(tile) in ("base", "city") else 1) + (unit["type"] == "infantry")
    if unit["supply"] + gain > full:
        board.say(
            "HR9", f"{board.named(tile)} refills to its maximum, {full}.", f"{unit['type']}.supply"
        )
    else:
        board.say("H6", f"{board.named(tile)} regains {gain} supply.")
    board.set_supply(tile, min(full, unit["supply"] + gain))


def supply_warnings(board: Board) -> list[str]:
    """H10's warning, for the units that ending the turn now would leave with nothing."""
    return [
        f"{board.named(tile)} is on {supply} supply and will be defenceless (H10)."
        for tile in board.units_of(board.side)
        if (supply := board.units[tile]["supply"]) <= 1
    ]


def end(board: Board) -> list[str]:
    """End the turn, and begin the next unless the game is over. Returns the tiles captured."""
    side, table = board.side, board.table
    taken = [tile for tile in board.units_of(side) if board.owners.get(tile) != side]
    if taken:
        board.say("H8", f"{side.title()}'s units capture {listed(taken)}.")
    for tile in taken:
        _capture(board, tile)
    for tile in (surrounded := [tile for tile in board.tiles() if _is_surrounded(board, tile)]):
        on_edge = len(board.around(tile)) < 6
        rule, keys = ("HR11", ["edge_counts_as_mountain"]) if on_edge else ("H9", [])
        board.say(rule, f"{tile} is surrounded and goes to {side}.", *keys)
        _capture(board, tile)
    if board.units_of(side):
        board.say("H10", f"Each {side} unit uses 1 supply.")
    for tile in board.units_of(side):
        board.set_supply(tile, max(0, board.units[tile]["supply"] - 1))

    if conqueror := next((each for each in (side, enemy_of(side)) if _conquers(board, each)), None):
        table["winner"], table["won_by"], table["over"] = conqueror, "H22", True
    elif side == SIDES[-1] and table["turn"] >= board.rules.whole("last_turn"):
        board.say("H23", f"Turn {table['turn']} was the last.", "last_turn")
        _count_up(board)
    else:
        table["turn"] += side == SIDES[-1]
        table["to_play"] = enemy_of(side)
        begin(board)
    return taken + surrounded


def _is_surrounded(board: Board, tile: str) -> bool:
    side = board.side
    if board.owners.get(tile) == side or side not in map(
        board.owners.get, grid.around(tile).values()
    ):
        return False
    if board.terrain(tile) == "mountain":
        return False
    if tile in board.units and board.units[tile]["type"] != "battery":
        return False
    ring = board.around(tile).values()
    if len(ring) < 6 and not board.rules.flag("edge_counts_as_mountain"):
        return False
    return all(board.owners.get(near) == side or board.terrain(near) == "mountain" for near in ring)


def _capture(board: Board, tile: str) -> None:
    table = board.table
    board.set_owner(tile, board.side)
    if kind := table["orders"].pop(tile, None):
        board.say("H12", f"The {kind} ordered at {tile} is lost, with its money.")
    if kind := table["demolishing"].pop(tile, None):
        table["buildings"][tile] = kind
        board.say("H13", f"The {kind} at {tile} is taken before it is demolished, and works.")
    if table["buildings"].get(tile) == "battery":
        board.units[tile]["side"] = board.side
        board.say("H21", f"The Battery at {tile} changes sides with its city.")


def _conquers(board: Board, side: Side) -> bool:
    enemy = enemy_of(side)
    if board.owners.get(board.table["bases"][enemy]) != side:
        return False
    if supplied := [tile for tile in board.units_of(enemy) if board.units[tile]["supply"]]:
        board.say(
            "HR15", f"{side.title()} holds {enemy}'s base, but {listed(supplied)} can fight on."
        )
        return False
    board.say("H22", f"{side.title()} holds {enemy}'s base, and no {enemy} unit has supply.")
    return True


def cities(board: Board, side: Side) -> int:
    """The cities that count at the end (H23, HR14)."""
    batteries = board.rules.flag("battery_city_scores")
    return sum(
        owner == side
        and board.terrain(tile) == "city"
        and (batteries or board.building(tile) != "battery")
        for tile, owner in board.owners.items()
    )


def _count_up(board: Board) -> None:
    if any(unit["type"] == "battery" for unit in board.units.values()):
        counts = "count" if board.rules.flag("battery_city_scores") else "do not count"
        board.say("HR14", f"Cities with a battery {counts}.", "battery_city_scores")
    red, blue = (
        (cities(board, side), sum(board.units[tile]["health"] for tile in board.units_of(side)))
        for side in SIDES
    )
    health = f" Unit health: red {red[1]}, blue {blue[1]}." if red[0] == blue[0] else ""
    board.say("H23", f"Cities: red {red[0]}, blue {blue[0]}.{health}")
    board.table["winner"] = "draw" if red == blue else "red" if red > blue else "blue"
    board.table["won_by"], board.table["over"] = "H23", True
