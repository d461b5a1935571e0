"""The start and end of a turn (H4 to H10), and the two ways to win (H22, H23)."""

from typing import Literal, NamedTuple

from referee.core.display import Side
from referee.core.result import Change
from referee.core.values import listed
from referee.games.hex import keys
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board
from referee.games.hex.state import SIDES, Unit, enemy_of

Earnings = dict[keys.IncomeSource, int]


class Ending(NamedTuple):
    captured: dict[Side, list[str]]
    """For each side that captured anything, the one that played first."""
    earned: Earnings
    """The income of the side whose turn began, unless the game is over."""
    lost: int = 0
    """How much of that went over the cap."""


def begin(board: Board) -> tuple[Earnings, int]:
    """Begin the turn of the side to play. Gives its income, and how much went over the cap."""
    sites = board.sites("city")
    _finish_building(board, sites)
    income = _collect_income(board, sites)
    own = board.units_of(board.side)
    if armed := [tile for tile in own if "reaction" in board.units[tile]]:
        board.say("HR8", f"The reactions at {listed(armed)} end.")
    for tile in own:
        unit = board.units[tile]
        board.disarm(tile)
        _resupply(board, tile)
        unit["moves"] = board.full(unit["type"]).moves
        unit["done"] = ["stranded"] if board.stranded(tile) else []
        if unit["done"]:
            board.say("H7", f"{board.named(tile)} is cut off with no supply, and can do nothing.")
    return income


def _finish_building(board: Board, sites: list[str]) -> None:
    state = board.state
    for tile in [site for site in sites if site in state["demolishing"]]:
        kind = state["demolishing"].pop(tile)
        board.say("H4", f"The demolished {kind} at {tile} vanishes.")
        board.changes.append(Change(tile, kind, "city"))
        if kind == "battery":
            del board.units[tile]
    for tile in [site for site in sites if site in state["orders"]]:
        kind = state["buildings"][tile] = state["orders"].pop(tile)
        board.say("H4", f"The {kind} at {tile} is finished.")
        board.changes.append(Change(tile, "city", kind))
        if kind == "battery":
            board.muster(tile, board.side, "battery")
            board.explain_stats("battery")


def _collect_income(board: Board, sites: list[str]) -> tuple[Earnings, int]:
    side, state = board.side, board.state
    connected = board.connected(side)
    sources: dict[keys.IncomeSource | Literal["battery"], list[str]] = {}
    if connected:
        sources["base"] = [state["bases"][side]]
    else:
        board.say("HR15", f"{side.title()} has lost its base: no income, buying or resupply.")
    for tile in filter(connected.__contains__, sites):
        sources.setdefault(state["buildings"].get(tile, "city"), []).append(tile)
    earned: Earnings = {}
    for source, tiles in sources.items():
        if source == "battery":
            board.say("HR13", f"The battery at {listed(tiles)} pays nothing.")
        else:
            key = keys.INCOME[source]
            earned[source] = amount = board.rules[key] * len(tiles)
            board.say("H5", f"{side.title()} earns ${amount} from {source} {listed(tiles)}.", key)
    money = state["money"][side] + sum(earned.values())
    cap = board.rules[keys.MONEY_CAP]
    if money > cap:
        board.say("H5", f"${money - cap} over the cap of ${cap} is lost.", keys.MONEY_CAP)
    board.set_money(side, min(money, cap))
    return earned, max(0, money - cap)


def _resupply(board: Board, tile: str) -> None:
    unit = board.units[tile]
    key = keys.STATS[unit["type"]].supply
    full = board.rules[key]
    if tile not in board.connected(board.side) or unit["supply"] >= full:
        return
    gain = 2 if board.terrain[tile] in ("base", "city") else 1
    if unit["type"] == "infantry":
        gain += 1
    if unit["supply"] + gain > full:
        board.say("HR9", f"{board.named(tile)} refills to its maximum, {full}.", key)
    else:
        board.say("H6", f"{board.named(tile)} regains {gain} supply.")
    board.set_supply(tile, min(full, unit["supply"] + gain))


def low_on_supply(unit: Unit) -> bool:
    """Whether its side's next upkeep leaves it with nothing (H10)."""
    return unit["supply"] <= 1


def end(board: Board) -> Ending:
    """End the turn, and begin the next unless the game is over."""
    side, state = board.side, board.state
    captured = _captures(board)
    if own := board.units_of(side):
        board.say("H10", f"Each {side} unit uses 1 supply.")
    for tile in own:
        board.set_supply(tile, max(0, board.units[tile]["supply"] - 1))

    if conqueror := next((each for each in (side, enemy_of(side)) if _conquers(board, each)), None):
        state["winner"], state["won_by"], state["over"] = conqueror, "H22", True
    elif side == SIDES[-1] and state["turn"] >= board.rules[keys.LAST_TURN]:
        board.say("H23", f"Turn {state['turn']} was the last.", keys.LAST_TURN)
        state["winner"], state["won_by"], state["over"] = _count_up(board), "H23", True
    else:
        if side == SIDES[-1]:
            state["turn"] += 1
        state["to_play"] = enemy_of(side)
        return Ending(captured, *begin(board))
    return Ending(captured, {})


def _captures(board: Board) -> dict[Side, list[str]]:
    """Take the tiles under the side's units (H8), and then those surrounded (H9, HR17)."""
    side, other = board.side, enemy_of(board.side)
    taken = [tile for tile in board.units_of(side) if board.owners.get(tile) != side]
    if taken:
        board.say("H8", f"{side.title()}'s units capture {listed(taken)}.")
    for tile in taken:
        _capture(board, tile, side)
    surrounded = _surround(board, side)
    captured = {side: taken + surrounded}
    key = keys.SURROUND_ON_EITHER_TURN
    if board.rules[key]:
        captured[other] = _surround(board, other)
        if surrounded or captured[other]:
            board.say("HR17", f"Both sides take what they surround, {side} first.", key)
    elif board.explains and (waiting := _surrounded(board, other)):
        text = (
            f"{other.title()} surrounds {listed(waiting)}, but captures only as its own turn ends."
        )
        board.say("HR17", text, key)
    elif surrounded:
        board.say("HR17", "A side takes what it surrounds only as its own turn ends.", key)
    return {each: tiles for each, tiles in captured.items() if tiles}


def _surround(board: Board, side: Side) -> list[str]:
    surrounded = _surrounded(board, side)
    for tile in surrounded:
        text = f"{tile} is surrounded and goes to {side}."
        if len(board.land.around(tile)) < 6:
            board.say("HR11", text, keys.EDGE_COUNTS_AS_MOUNTAIN)
        else:
            board.say("H9", text)
        _capture(board, tile, side)
    return surrounded


def _surrounded(board: Board, side: Side) -> list[str]:
    """The tiles with no enemy unit whose neighbours are all the side's own or Mountains (H9)."""
    own = {tile for tile, owner in board.owners.items() if owner == side}
    held = {t for t in board.units_of(enemy_of(side)) if board.units[t]["type"] != "battery"}
    neighbours = board.land.neighbours
    bordering = set().union(*map(neighbours, own)) - own - held
    ringed = [tile for tile in bordering if own.issuperset(neighbours(tile))]
    if not board.rules[keys.EDGE_COUNTS_AS_MOUNTAIN]:
        ringed = [tile for tile in ringed if len(board.land.around(tile)) == 6]
    return sorted(ringed, key=grid.place)


def _capture(board: Board, tile: str, side: Side) -> None:
    state = board.state
    board.set_owner(tile, side)
    if kind := state["orders"].pop(tile, None):
        board.say("H12", f"The {kind} ordered at {tile} is lost, with its money.")
    if kind := state["demolishing"].pop(tile, None):
        state["buildings"][tile] = kind
        board.say("H13", f"The {kind} at {tile} is taken before it is demolished, and works.")
    if state["buildings"].get(tile) == "battery":
        board.units[tile]["side"] = side
        board.say("H21", f"The Battery at {tile} changes sides with its city.")


def _conquers(board: Board, side: Side) -> bool:
    enemy = enemy_of(side)
    if board.owners.get(board.state["bases"][enemy]) != side:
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
    held = [tile for tile in board.land.places if board.owners.get(tile) == side]
    if not board.rules[keys.BATTERY_CITY_SCORES]:
        held = [tile for tile in held if board.building(tile) != "battery"]
    return sum(board.terrain[tile] == "city" for tile in held)


def _count_up(board: Board) -> Side | Literal["draw"]:
    """Who wins after the last turn (H23)."""
    if any(unit["type"] == "battery" for unit in board.units.values()):
        counts = "count" if board.rules[keys.BATTERY_CITY_SCORES] else "do not count"
        board.say("HR14", f"Cities with a battery {counts}.", keys.BATTERY_CITY_SCORES)
    score = {side: cities(board, side) for side in SIDES}
    text = f"Cities: red {score['red']}, blue {score['blue']}."
    if score["red"] == score["blue"]:
        score = {side: board.total(side, "health") for side in SIDES}
        text += f" Unit health: red {score['red']}, blue {score['blue']}."
    board.say("H23", text)
    return "draw" if score["red"] == score["blue"] else max(SIDES, key=score.__getitem__)
