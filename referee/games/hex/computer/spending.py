"""What to buy, build and demolish."""

from collections import Counter
from collections.abc import Iterator

from referee.games.hex import keys
from referee.games.hex.computer.outlook import Outlook, Suggestion
from referee.games.hex.rules import economy
from referee.games.hex.state import BUYABLE, UnitType


def purchases(outlook: Outlook) -> Iterator[Suggestion]:
    """Sites in danger get a unit first. Then come buildings that pay, and then more units."""
    board = outlook.board
    to_front = outlook.distances(outlook.enemy_base)
    connected = board.connected(outlook.side)
    own = [tile for tile in board.sites("base", "city") if tile in connected]
    own.sort(key=lambda tile: to_front[tile])
    cities = [tile for tile in own if board.terrain[tile] == "city"]
    yield from _buy(outlook, [tile for tile in (outlook.base, *own) if outlook.is_exposed(tile)])
    yield from _invest(outlook, cities)
    yield from _buy(outlook, own)
    yield from _fortify(outlook, cities)
    yield from _demolish(outlook, cities)


def _buy(outlook: Outlook, sites: list[str]) -> Iterator[Suggestion]:
    for tile in sites:
        if not economy.muster_objection(outlook.board, tile):
            type, why = _most_needed(outlook, tile)
            yield Suggestion(("buy", type, tile), why)


def _most_needed(outlook: Outlook, tile: str) -> tuple[UnitType, str]:
    """Each type scores for its health, and for the need of what only it can do."""
    board = outlook.board
    army = [unit for unit in board.units.values() if unit["side"] == outlook.side]
    have = Counter(unit["type"] for unit in army)
    thirsty = sum(unit["supply"] < 2 for unit in army)
    wounds = sum(max(0, board.full(unit["type"]).health - unit["health"]) for unit in army)
    free = sum(place not in board.owners for place in board.land.places)
    needs: dict[UnitType, tuple[float, str]] = {
        "infantry": (18 * thirsty, "Infantry can supply the units that are running short."),
        "recon": (14 * free, "A Recon is quick to reach the cities that nobody holds."),
        "sapper": (wounds * outlook.per_health / 4, "A Sapper can repair the damaged units."),
    }
    choices, must_fight = [], outlook.is_exposed(tile) or outlook.turns_left < 5
    for type in BUYABLE:
        health, moves, _ = board.full(type)
        sturdy = health * outlook.per_health * (0.2 + 0.4 * min(2, moves))
        need, why = needs.get(type, (0, ""))
        need = 0 if must_fight else need / (1 + 2 * have[type])
        if not need:
            why = f"A new {type.title()} adds {health} health to the army."
        whim = outlook.style.variety * outlook.whim(type, tile)
        choices.append((sturdy + need + whim, type, why))
    return max(choices)[1:]


def _is_safe(outlook: Outlook, city: str) -> bool:
    own, theirs = outlook.health_near(city, 3)
    return not outlook.is_exposed(city) and own >= theirs


def _output(outlook: Outlook, cities: list[str]) -> tuple[int, int]:
    """The side's income once its orders are built, and the most that it can spend on units."""
    board = outlook.board
    works = board.state["orders"] | board.state["buildings"]
    kinds = [works.get(city) for city in cities]
    rates = [keys.INCOME[kind or "city"] for kind in kinds if kind != "battery"]
    income = sum(board.rules[rate] for rate in (keys.INCOME["base"], *rates))
    return income, (1 + kinds.count("factory")) * board.rules[keys.UNIT_COST]


def _invest(outlook: Outlook, cities: list[str]) -> Iterator[Suggestion]:
    """Power plants go furthest from the enemy, and factories nearest."""
    board, rules = outlook.board, outlook.board.rules
    gain = rules[keys.INCOME["power-plant"]] - rules[keys.INCOME["city"]]
    army = len(board.units_of(outlook.side))
    plain = [city for city in cities if not economy.build_objection(board, "factory", city)]
    plain = [city for city in plain if _is_safe(outlook, city)]
    while plain and not economy.build_objection(board, "factory", plain[0]):
        income, outlet = _output(outlook, cities)
        spare = board.state["money"][outlook.side] - outlet
        built = sum(bool(board.building(city)) or city in board.state["orders"] for city in cities)
        if army < outlook.style.thrift * (built + 1) and spare < rules[keys.BUILDING_COST]:
            return
        turns = min(outlook.style.patience, outlook.turns_left - 3)
        if outlook.turns_left > 2 and (income > outlet + gain / 2 or spare >= 2 * outlet):
            why = "There is more money than places to buy units, and a factory is one more."
            yield Suggestion(("build", "factory", plain.pop(0)), why)
        elif gain > 0 and gain * turns >= rules[keys.BUILDING_COST]:
            why = f"A power plant earns ${gain} a turn more, and has time to pay for itself."
            yield Suggestion(("build", "power-plant", plain.pop()), why)
        else:
            return


def _fortify(outlook: Outlook, cities: list[str]) -> Iterator[Suggestion]:
    """Money that could buy no unit goes on a Battery, where it would have targets."""
    board = outlook.board
    for city in cities if outlook.turns_left > 3 else ():
        if economy.build_objection(board, "battery", city) or outlook.is_exposed(city):
            continue
        if any(map(outlook.is_enemy, outlook.field_of_fire(city))):
            why = f"A Battery at {city} would have enemies in range."
            yield Suggestion(("build", "battery", city), why)


def _demolish(outlook: Outlook, cities: list[str]) -> Iterator[Suggestion]:
    board, rules = outlook.board, outlook.board.rules
    if outlook.turns_left == 1 and not rules[keys.BATTERY_CITY_SCORES]:
        why = "A city with a Battery does not count at the end, and this is the last chance."
        for city in board.sites("city"):
            if board.state["buildings"].get(city) == "battery":
                yield Suggestion(("demolish", city), why)
    income, outlet = _output(outlook, cities)
    rich = board.state["money"][outlook.side] >= max(outlet, 2 * rules[keys.BUILDING_COST])
    no_room = all(city in board.state["buildings"] for city in cities)
    surplus = income - outlet > rules[keys.INCOME["power-plant"]]
    if rich and no_room and surplus and outlook.turns_left > 5:
        for city in cities:
            if board.building(city) == "power-plant" and _is_safe(outlook, city):
                why = "There is more money than can be spent, and a factory needs the room."
                yield Suggestion(("demolish", city), why)
                return
