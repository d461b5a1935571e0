"""The hex game's house-rule keys. Their defaults are in data/defaults.toml."""

from typing import Generic, Literal, NamedTuple, TypeVar

from referee.core.result import Key
from referee.games.hex.state import TYPES, UnitType

T = TypeVar("T")
IncomeSource = Literal["base", "city", "factory", "power-plant"]


class UnitStats(NamedTuple, Generic[T]):
    """A type of unit's full health, moves and supply: the keys, or their values."""

    health: T
    moves: T
    supply: T


class Repair(NamedTuple):
    health: Key[int]
    cost: Key[int]


FOREST_MOVES = Key("forest_moves", int)
OVERWATCH_ALSO_COUNTERS = Key("overwatch_also_counters", bool)
NEW_UNITS_ACT = Key("new_units_act", bool)
EDGE_COUNTS_AS_MOUNTAIN = Key("edge_counts_as_mountain", bool)
BATTERY_CITY_SCORES = Key("battery_city_scores", bool)
SURROUND_ON_EITHER_TURN = Key("surround_on_either_turn", bool)
START_MONEY = Key("start_money", int)
MONEY_CAP = Key("money_cap", int)
UNIT_COST = Key("unit_cost", int)
BUILDING_COST = Key("building_cost", int)
COVER = Key("cover", int)
LAST_TURN = Key("last_turn", int)
INFANTRY_WATCHES = Key("infantry.watches", int)
BATTERY_MIN_RANGE = Key("battery.min_range", int)
BATTERY_MAX_RANGE = Key("battery.max_range", int)

REPAIR = Repair(Key("repair_health", int), Key("repair_cost", int))
FIELD_REPAIR = Repair(Key("sapper.repair_health", int), Key("sapper.repair_cost", int))

INCOME: dict[IncomeSource, Key[int]] = {
    "base": Key("income.base", int),
    "city": Key("income.city", int),
    "factory": Key("income.factory", int),
    "power-plant": Key("income.power_plant", int),
}
FIRE_BONUS: dict[UnitType, Key[int]] = {
    "tank": Key("tank.bonus", int),
    "battery": Key("battery.bonus", int),
}
STATS: dict[UnitType, UnitStats[Key[int]]] = {
    type: UnitStats(*(Key(f"{type}.{stat}", int) for stat in UnitStats._fields)) for type in TYPES
}
