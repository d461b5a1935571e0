"""What the computer knows of a position: what things are worth, and what the enemy threatens."""

from collections import defaultdict
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple
from zlib import crc32

from referee.games.hex import keys
from referee.games.hex.rules import actions, movement
from referee.games.hex.rules.board import Board, Land
from referee.games.hex.rules.combat import Fighter, Ground, resolve_fight
from referee.games.hex.rules.orders import Order
from referee.games.hex.state import BUYABLE, SIDES, Level, Unit, enemy_of


class Skill(NamedTuple):
    """Scores are in points, of which the sturdiest unit's full health is worth 100."""

    whim: float
    """The most points that the seed adds to a choice."""
    caution: float
    """How much of the harm that the enemy could do next turn it expects to suffer."""
    combines: bool
    """Whether it counts on several units attacking one enemy, and makes room for them."""
    cuts: bool
    """Whether it looks for tiles that would cut the enemy's cities off."""
    patience: int
    """The most turns that it will wait for a building to pay for itself."""
    variety: float
    """The most points that the seed adds to a type of unit when it buys one."""
    thrift: int
    """The units that it wants for each building, before it spends on one more."""


STYLES: dict[Level, Skill] = {
    "easy": Skill(
        whim=40, caution=0, combines=False, cuts=False, patience=0, variety=150, thrift=5
    ),
    "normal": Skill(
        whim=18, caution=0.15, combines=False, cuts=False, patience=6, variety=120, thrift=3
    ),
    "hard": Skill(whim=3, caution=0.6, combines=True, cuts=True, patience=10, variety=10, thrift=2),
}


NO_WAY = 10**6


class Distances(dict[str, int]):
    """The moves from each tile to one goal on an empty map, found only as far out as is asked."""

    def __init__(self, land: Land, goal: str, forest: int) -> None:
        self._land, self._forest = land, forest
        self._frontier = [(0, goal)]

    def __missing__(self, wanted: str) -> int:
        while self._frontier:
            far, tile = heappop(self._frontier)
            if tile not in self:
                self[tile] = far
                further = far + self._land.entry_cost(tile, self._forest)
                for near in self._land.neighbours(tile):
                    if near not in self:
                        heappush(self._frontier, (further, near))
                if tile == wanted:
                    return far
        return NO_WAY


distances_to = lru_cache(maxsize=256)(Distances)


BODY = 30
"""The points that a unit is worth for being on the map at all, beyond those of its health."""
_FURTHEST_LOOK = 8


class Suggestion(NamedTuple):
    order: Order
    why: str


class Threat(NamedTuple):
    """An enemy that could strike at a tile in its next turn."""

    enemy: str
    vias: list[str]
    """The tiles that it could strike from."""
    fires: bool


foresee = lru_cache(maxsize=16384)(resolve_fight)
"""How a fight would go. Its fighters are given no names, so that like fights share an answer."""


class Outlook:
    """One side's view of its turn. `board` changes as the chosen orders are carried out."""

    def __init__(self, board: Board, style: Skill, seed: int) -> None:
        self.board, self.style, self.seed = board, style, seed
        state, rules = board.state, board.rules
        self.side, self.enemy = board.side, enemy_of(board.side)
        self.base, self.enemy_base = state["bases"][self.side], state["bases"][self.enemy]
        self.per_health = 100 / max(board.full(type).health for type in BUYABLE)
        self.turns_left = max(0, rules[keys.LAST_TURN] - state["turn"])
        self._forest = rules[keys.FOREST_MOVES]
        self._salt = crc32(f"{seed} {state['turn']} {self.side}".encode())
        self.strength = {side: board.total(side, "health") for side in SIDES}
        self._types_at_start = {tile: unit["type"] for tile, unit in board.units.items()}
        self.threats: dict[str, list[Threat]] = defaultdict(list)
        self.exposed: dict[str, list[str]] = defaultdict(list)
        """For each tile, the enemies that could walk onto it in their next turn."""
        if self.turns_left or self.side == SIDES[0]:  # the enemy has a turn to come
            for tile in board.units_of(self.enemy):
                if not board.stranded(tile):
                    self._add_threats(tile)

    def _add_threats(self, enemy: str) -> None:
        board, type = self.board, self.board.units[enemy]["type"]
        if type == "battery":
            for tile in self.field_of_fire(enemy):
                self.threats[tile].append(Threat(enemy, [enemy], True))
            return
        moves = board.full(type).moves
        vias = defaultdict(list)
        for via, cost in movement.costs(board, enemy, moves, self._forest).items():
            self.exposed[via].append(enemy)
            if cost < moves:
                for tile in board.land.neighbours(via):
                    vias[tile].append(via)
        for tile, ways in vias.items():
            self.threats[tile].append(Threat(enemy, ways, type == "tank" and ways[0] == enemy))

    def field_of_fire(self, battery: str) -> list[str]:
        """The tiles that a Battery could hit, leaving out any that are a long walk round."""
        board = self.board
        reach = min(board.rules[keys.BATTERY_MAX_RANGE] + 1, _FURTHEST_LOOK)
        near = board.land.walk(battery, reach)
        return [tile for tile in near if not actions.shot_objection(board, battery, tile)]

    def whim(self, *words: str) -> float:
        """A number from 0 to 1 that is fixed by the seed, the turn and these words."""
        mixed = crc32(" ".join(words).encode(), self._salt) * 2654435761
        return (mixed >> 16 & 0xFFFF) / 0x10000

    def taste(self, word: str) -> float:
        """A number from 0 to 1 that is fixed by the seed and a word for the whole game."""
        mixed = crc32(f"{word} {self.side} {self.seed}".encode()) * 2654435761
        return (mixed >> 16 & 0xFFFF) / 0x10000

    def distances(self, goal: str) -> Distances:
        return distances_to(self.board.land, goal, self._forest)

    def worth(self, health: int) -> float:
        return health * self.per_health + BODY if health else 0

    def is_enemy(self, tile: str) -> bool:
        return tile in self.board.units and self.board.units[tile]["side"] == self.enemy

    def health_near(self, tile: str, steps: int) -> tuple[int, int]:
        """The total health of the side's own units near a tile, and of the enemy's."""
        units, own, theirs = self.board.units, 0, 0
        for near in self.board.land.walk(tile, steps):
            if near in units:
                if units[near]["side"] == self.side:
                    own += units[near]["health"]
                else:
                    theirs += units[near]["health"]
        return own, theirs

    def _remains(self, enemy: str) -> bool:
        """Whether an enemy is still on its tile. A Recon may have evaded into a dead one's."""
        same = self._types_at_start[enemy]
        return self.is_enemy(enemy) and self.board.units[enemy]["type"] == same

    def threats_to(self, tile: str) -> list[Threat]:
        """Those of enemies that are still there."""
        return [threat for threat in self.threats.get(tile, ()) if self._remains(threat.enemy)]

    def is_exposed(self, tile: str) -> bool:
        return tile in self.exposed and any(map(self._remains, self.exposed[tile]))

    def danger(self, unit: Unit, tile: str, health: int, struck: tuple[str, int] | None) -> float:
        """What the enemy would gain by attacking a unit on a tile with all that can reach it.

        `struck` is an enemy that the unit is about to attack, with the health that it will have.
        """
        units, rules, cover = self.board.units, self.board.rules, self.board.has_cover(tile)
        supplied, gain, most, taken = int(unit["supply"] > 1), 0.0, 0.0, [tile]
        for enemy, vias, fires in self.threats_to(tile):
            hitter = units[enemy]
            strength = struck[1] if struck and struck[0] == enemy else hitter["health"]
            if not strength:
                continue
            for via in vias:
                other = units.get(via, unit)
                if via not in taken and (other is unit or other["side"] == self.enemy):
                    break
            else:
                continue
            taken.append(via)
            attacker = Fighter("", hitter["type"], strength)
            defender = Fighter("", unit["type"], health, supplied)
            fight = foresee(attacker, defender, Ground(fires, cover), rules)
            gain += self.worth(health) - self.worth(fight.defender_health)
            gain -= self.worth(strength) - self.worth(fight.attacker_health)
            most, health = max(most, gain), fight.defender_health
            if not health:
                break
        return most
