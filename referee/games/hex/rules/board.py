"""The map as the rules see it, with the small changes that they are made of.

Each rule has two halves. Its objection only looks at the board, and gives None if the order is
allowed. Its effect upholds that objection and then changes the board. The list of legal orders,
the locked buttons and the refusal of a command all ask the same objection.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from typing import Any, Literal

from referee.core.display import Direction, Side
from referee.core.errors import BadInput, Illegal
from referee.core.result import Change, HouseRules, Key, Step, changed
from referee.games.hex import keys
from referee.games.hex.rules import grid
from referee.games.hex.state import (
    TERRAIN,
    BuildingKind,
    HexState,
    Terrain,
    Unit,
    UnitType,
    unit_name,
    unit_title,
)

Objection = tuple[str, str] | None
"""The rule that forbids an order and why, or None if the order is allowed."""


def uphold(objection: Objection) -> None:
    """Raise the refusal, if there is one."""
    if objection:
        raise Illegal(*objection)


def reason(objection: Objection) -> str:
    """The refusal in words, or "" if there is none."""
    return str(Illegal(*objection)) if objection else ""


class Land:
    """A map's ground. Each answer is worked out when it is first asked for, and then remembered."""

    def __init__(self, rows: tuple[str, ...]) -> None:
        self._rows = rows
        self.width, self.height = len(rows[0]), len(rows)
        self.terrain = {
            grid.tile_at(column, row): TERRAIN[rows[row][column]]
            for column in range(self.width)
            for row in range(self.height)
        }
        """Every tile, by column and then by row."""
        self.places = [tile for tile, kind in self.terrain.items() if kind in ("city", "base")]
        self.around = cache(self._around)
        self.neighbours = cache(self._neighbours)
        self.walk = lru_cache(maxsize=2048)(self._walk)
        self.obstacles = cache(self._obstacles)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle only the rows, since the remembered answers cannot be pickled."""
        return land_of, (self._rows,)

    def _around(self, tile: str) -> dict[Direction, str]:
        return {way: near for way, near in grid.around(tile).items() if near in self.terrain}

    def _neighbours(self, tile: str) -> tuple[str, ...]:
        """The tiles next to this one that are not Mountains, by column and then by row."""
        level = (near for near in self.around(tile).values() if self.terrain[near] != "mountain")
        return tuple(sorted(level, key=grid.place))

    def entry_cost(self, tile: str, forest: int) -> int:
        """The moves that it takes to enter a tile, where a forest takes `forest` (HR1)."""
        return forest if self.terrain[tile] == "forest" else 1

    def _walk(
        self, start: str, most: int, forest: int = 1, barred: Collection[str] = ()
    ) -> Mapping[str, int]:
        """The fewest moves to each tile within `most`, going round those that are `barred`.

        A step's cost depends only on the tile entered, so the first way found is the cheapest.
        """
        found = {start: 0}
        by_cost = defaultdict(list, {0: [start]})
        for spent in range(most):
            for tile in by_cost[spent]:
                for near in self.neighbours(tile):
                    if near in found or near in barred:
                        continue
                    if (cost := spent + self.entry_cost(near, forest)) <= most:
                        found[near] = cost
                        by_cost[cost].append(near)
        return found

    def _obstacles(self, start: str, end: str) -> list[str]:
        """The Mountains that stop a shot, which strays at most a row outside its ends' box (H2)."""
        columns, heights = zip(grid.place(start), grid.place(end), strict=True)
        (left, right), (top, bottom) = sorted(columns), sorted(heights)
        rows = range(max(top - 1, 0), min(bottom + 2, self.height))
        box = (grid.tile_at(column, row) for column in range(left, right + 1) for row in rows)
        return grid.obstacles(start, end, (t for t in box if self.terrain[t] == "mountain"))


@lru_cache(maxsize=8)
def land_of(rows: tuple[str, ...]) -> Land:
    """One `Land` is shared by every position on the same map."""
    return Land(rows)


@lru_cache(maxsize=64)
def _full_stats(rules: HouseRules, type: UnitType) -> keys.UnitStats[int]:
    return keys.UnitStats(*(rules[key] for key in keys.STATS[type]))


class Board:
    """A position that rules change in place, with the steps and changes they have made so far."""

    def __init__(self, state: HexState, rules: HouseRules, *, explains: bool = True) -> None:
        """A board that does not explain saves the time of wording its steps and changes."""
        self.state, self.rules, self.explains = state, rules, explains
        self.units, self.owners = state["units"], state["owners"]
        self.steps: list[Step] = []
        self.changes: list[Change] = []
        self._connected: dict[Side, set[str]] = {}
        self.land = land_of(tuple(state["terrain"]))
        self.terrain = self.land.terrain

    def trial(self) -> "Board":
        """A copy on which to try orders. It does not explain them."""
        state = self.state.copy()
        units = state["units"] = {tile: unit.copy() for tile, unit in self.units.items()}
        for unit in units.values():
            unit["done"] = unit["done"].copy()
        state["money"] = state["money"].copy()
        for part in ("owners", "buildings", "orders", "demolishing"):
            state[part] = state[part].copy()
        trial = Board(state, self.rules, explains=False)
        trial._connected = self._connected
        return trial

    @property
    def side(self) -> Side:
        return self.state["to_play"]

    def tile(self, raw: object) -> str:
        tile = grid.read_tile(raw)
        if tile not in self.terrain:
            corner = next(reversed(self.terrain))
            raise BadInput(f"{tile} is off the map, which runs from A1 to {corner}.")
        return tile

    def full(self, type: UnitType) -> keys.UnitStats[int]:
        """The health, moves and supply of a fresh unit."""
        return _full_stats(self.rules, type)

    def connected(self, side: Side) -> set[str]:
        """The tiles that a path of the side's own joins to its base (H1)."""
        if side not in self._connected:
            base = self.state["bases"][side]
            reached = {base} if self.owners.get(base) == side else set()
            frontier = list(reached)
            while frontier:
                for near in self.land.neighbours(frontier.pop()):
                    if near not in reached and self.owners.get(near) == side:
                        reached.add(near)
                        frontier.append(near)
            self._connected[side] = reached
        return self._connected[side]

    def has_cover(self, tile: str) -> bool:
        """Whether a unit on this tile takes less damage (H3)."""
        return self.terrain[tile] in ("forest", "city", "base")

    def stranded(self, tile: str) -> bool:
        """Whether the unit here is cut off with no supply (H7)."""
        unit = self.units[tile]
        return unit["supply"] == 0 and tile not in self.connected(unit["side"])

    def watched(self, tile: str) -> list[str]:
        """The tiles that the unit here would fire on (H16, H17)."""
        unit = self.units[tile]
        if unit.get("reaction") != "overwatch" or not unit["supply"]:
            return []
        return self.overlooked(tile, unit.get("facing", "N"))

    def overlooked(self, tile: str, facing: Direction) -> list[str]:
        """The tiles that the unit here would watch if its overwatch faced this way."""
        width = self.rules[keys.INFANTRY_WATCHES] if self.units[tile]["type"] == "infantry" else 1
        ways = grid.arc(facing, width)
        return [near for way, near in self.land.around(tile).items() if way in ways]

    def is_battery_site(self, tile: str, side: Side) -> bool:
        return self.state["orders"].get(tile) == "battery" and self.owners.get(tile) == side

    def barred(self, tile: str, side: Side) -> Objection:
        """Why a side's units cannot so much as pass through a tile."""
        if self.terrain[tile] == "mountain":
            return "HR1", f"{tile} is a Mountain."
        if tile in self.units and self.units[tile]["side"] != side:
            return "HR1", f"{self.named(tile)} bars the way; attack it instead."
        if tile in self.state["orders"] and self.is_battery_site(tile, side):
            return "H12", f"{tile} is {side}'s battery site, and must stay empty."
        return None

    def units_of(self, side: Side) -> list[str]:
        return sorted([t for t, unit in self.units.items() if unit["side"] == side], key=grid.place)

    def total(self, side: Side, stat: Literal["health", "supply"]) -> int:
        return sum(unit[stat] for unit in self.units.values() if unit["side"] == side)

    def within_reach(self, tile: str) -> list[str]:
        """The units that any action of the unit here could conceivably touch."""
        if self.units[tile]["type"] != "battery":
            return [near for near in self.land.neighbours(tile) if near in self.units]
        reach = self.rules[keys.BATTERY_MAX_RANGE]
        near = (other for other in self.units if 0 < grid.distance(tile, other) <= reach)
        return sorted(near, key=grid.place)

    def sites(self, *terrains: Terrain) -> list[str]:
        """The cities, the bases or both that the side to play owns."""
        side, places = self.side, self.land.places
        return [at for at in places if self.owners.get(at) == side and self.terrain[at] in terrains]

    def building(self, tile: str) -> BuildingKind | None:
        """What stands on a tile, working or not."""
        return self.state["buildings"].get(tile) or self.state["demolishing"].get(tile)

    def named(self, tile: str) -> str:
        return unit_name(self.units[tile], tile)

    def briefly(self, tile: str) -> str:
        """A unit's name where its side goes without saying: "Tank D3"."""
        return f"{self.units[tile]['type'].title()} {tile}"

    def reaction(self, tile: str) -> str:
        """The armed reaction of the unit here, if any, in words: "overwatch SE"."""
        unit = self.units[tile]
        return f"{unit.get('reaction', '')} {unit.get('facing', '')}".strip()

    def say(self, rule: str, text: str, *used: Key[Any]) -> None:
        if self.explains:
            self.steps.append(self.rules.step(rule, text, *used))

    def _note(self, tile: str, what: str, before: object, after: object) -> None:
        """Keep a change to the unit on a tile."""
        if self.explains:
            self.changes += changed(f"{self.named(tile)}, {what}", before, after)

    def muster(self, tile: str, side: Side, type: UnitType) -> Unit:
        health, moves, supply = self.full(type)
        unit = Unit(side=side, type=type, health=health, supply=supply, moves=moves, done=[])
        self.units[tile] = unit
        self.changes.append(Change(self.named(tile), "none", f"health {health}, supply {supply}"))
        return unit

    def explain_stats(self, type: UnitType) -> None:
        if not self.explains:
            return
        stats = keys.STATS[type]
        said = ", ".join(f"{name} {self.rules[key]}" for name, key in stats._asdict().items())
        self.say("setup", f"{type.title()}: {said}.", *stats)

    def set_health(self, tile: str, health: int) -> None:
        """Change a unit's health. At 0 it goes, and a Battery leaves a plain city (HR12)."""
        if health > 0:
            self._note(tile, "health", self.units[tile]["health"], health)
            self.units[tile]["health"] = health
            return
        self.changes.append(Change(self.named(tile), "in play", "destroyed"))
        if self.units.pop(tile)["type"] == "battery":
            self.state["buildings"].pop(tile, None)
            self.state["demolishing"].pop(tile, None)

    def set_supply(self, tile: str, supply: int) -> None:
        self._note(tile, "supply", self.units[tile]["supply"], supply)
        self.units[tile]["supply"] = supply

    def disarm(self, tile: str) -> None:
        unit = self.units[tile]
        unit.pop("facing", None)
        self._note(tile, "reaction", unit.pop("reaction", None), None)

    def relocate(self, start: str, end: str) -> None:
        if self.explains:
            self.changes.append(Change(unit_title(self.units[start]), start, end))
        self.units[end] = self.units.pop(start)

    def set_money(self, side: Side, money: int) -> None:
        if self.explains:
            held = self.state["money"][side]
            self.changes += changed(f"{side.title()}'s money", f"${held}", f"${money}")
        self.state["money"][side] = money

    def price_objection(self, rule: str, what: str, key: Key[int]) -> Objection:
        cost, held = self.rules[key], self.state["money"][self.side]
        if cost > held:
            return rule, f"{what} costs ${cost} (hex.{key.name}), and {self.side} has ${held}."
        return None

    def pay(self, rule: str, what: str, key: Key[int]) -> None:
        cost = self.rules[key]
        self.say(rule, f"{what} costs ${cost}.", key)
        self.set_money(self.side, self.state["money"][self.side] - cost)

    def set_terrain(self, tile: str, terrain: Terrain) -> None:
        column, row = grid.place(tile)
        mark = next(mark for mark, meaning in TERRAIN.items() if meaning == terrain)
        rows = self.state["terrain"].copy()
        rows[row] = rows[row][:column] + mark + rows[row][column + 1 :]
        self.changes += changed(f"{tile}, terrain", self.terrain[tile], terrain)
        self.state["terrain"] = rows
        self.land = land_of(tuple(rows))
        self.terrain = self.land.terrain
        self._connected = {}

    def set_owner(self, tile: str, side: Side | None) -> None:
        self.changes += changed(f"{tile}, owner", self.owners.pop(tile, None), side)
        if side:
            self.owners[tile] = side
        self._connected = {}
