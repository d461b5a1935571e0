"""Where each unit should end the turn: what the tiles are worth, and which places need it."""

from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cache
from heapq import heapify, heappop, heappush, nsmallest
from typing import NamedTuple

from referee.games.hex import keys
from referee.games.hex.computer.outlook import NO_WAY, Outlook, Suggestion
from referee.games.hex.rules import grid, movement

_CITY, _BASE = 70, 300
"""The points for capturing each."""
_LINK, _RECONNECTION = 30, 60
"""The points shared among the tiles that would connect a city: another's, and the side's own."""
_LONGEST_LINK = 5


class Territory:
    """The side's ground as it will be when the units that have settled capture their tiles."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook, self._board = outlook, outlook.board
        self._network = set(self._board.connected(outlook.side))
        self._settled: set[str] = set()
        self._links: dict[str, list[tuple[str, int, float]]] = defaultdict(list)
        """For a tile on a shortest chain to a city: the city, its place in the chain, its worth."""
        self._filled: set[tuple[str, int]] = set()
        self._cut = cache(self._find_cut)
        self.breaks: dict[str, str] = {}
        """For each of the side's cities that is cut off, the first tile that would reconnect it."""
        self._gaps = self._find_gaps()
        for city in filter(self._gaps.get, self._board.land.places):
            self._add_links(city)

    def _owns(self, tile: str) -> bool:
        return self._board.owners.get(tile) == self._outlook.side

    def _find_gaps(self) -> dict[str, int]:
        """How many captures would connect each tile, where that is only a few."""
        neighbours, owners = self._board.land.neighbours, self._board.owners
        side = self._outlook.side
        gaps = dict.fromkeys(sorted(self._network), 0)
        frontier = deque(gaps)
        while frontier:
            tile = frontier.popleft()
            for near in neighbours(tile):
                if near in gaps:
                    continue
                if owners.get(near) == side:
                    gaps[near] = gaps[tile]
                    frontier.appendleft(near)
                elif gaps[tile] < _LONGEST_LINK:
                    gaps[near] = gaps[tile] + 1
                    frontier.append(near)
        return gaps

    def _add_links(self, city: str) -> None:
        owned, gaps = self._owns(city), self._gaps
        worth = (_RECONNECTION if owned else _LINK) / gaps[city]
        chain, seen = [city], {city}
        for tile in chain:
            before = gaps[tile]
            if not self._owns(tile):
                before -= 1
                self._links[tile].append((city, gaps[tile], worth))
                if owned and not before:
                    self.breaks.setdefault(city, tile)
            if before:
                ways = self._board.land.neighbours(tile)
                nearer = [near for near in ways if gaps.get(near) == before and near not in seen]
                seen.update(nearer)
                chain += nearer

    def joins(self, tile: str) -> bool:
        """Whether a unit that ends the turn on this tile will be connected."""
        network = self._network
        return (
            tile in network
            or not network.isdisjoint(self._board.land.neighbours(tile))
            or tile == self._outlook.base
        )

    def gap(self, tile: str) -> int:
        """How many captures would have connected a tile as the turn began, up to a few."""
        return self._gaps.get(tile, _LONGEST_LINK + 1)

    def settle(self, tile: str) -> None:
        """Count on a unit staying on this tile until the turn ends."""
        self._settled.add(tile)
        self._filled.update((city, place) for city, place, _ in self._links.get(tile, ()))
        joined = [tile] if self.joins(tile) else []
        while joined:
            self._network.add(tile := joined.pop())
            joined += [
                near
                for near in self._board.land.neighbours(tile)
                if near not in self._network and (near in self._settled or self._owns(near))
            ]

    def linked_city(self, tile: str) -> str | None:
        """The city that capturing this tile does most to connect."""
        links = [(worth, city) for city, _, worth in self._links.get(tile, ()) if city != tile]
        return max(links)[1] if links else None

    def prize(self, tile: str) -> float:
        """The points for ending the turn on a tile: for capturing it, or for guarding it."""
        outlook, board = self._outlook, self._board
        owner, terrain = board.owners.get(tile), board.terrain[tile]
        site = _BASE if terrain == "base" else _CITY if terrain == "city" else 0
        if owner == outlook.side:
            return site * 0.7 if site and outlook.is_exposed(tile) else 0
        points = 3.0 + site
        for city, place, worth in self._links.get(tile, ()):
            if (city, place) not in self._filled:
                points += worth
        if owner:
            points += 2 + site / 2 + (self._cut(tile) if outlook.style.cuts else 0)
        return points

    def _find_cut(self, tile: str) -> float:
        """The points for the cities and units that the enemy would have cut off without a tile."""
        board, outlook = self._board, self._outlook
        before = board.connected(outlook.enemy)
        ring = [board.land.around(tile).get(way) in before for way in grid.DIRECTIONS]
        arcs = sum(ring[place] and not ring[place - 1] for place in range(6))
        if tile not in before or arcs < 2:  # with one arc, the chain goes round the tile
            return 0
        trial = board.trial()
        trial.set_owner(tile, None)
        lost = before - trial.connected(outlook.enemy) - {tile}
        return sum(25 * (board.terrain[at] == "city") + 8 * outlook.is_enemy(at) for at in lost)


_CONSIDERED = 6
"""A unit chooses among this many of the nearest goals, and the bases."""


class Goal(NamedTuple):
    tile: str
    worth: float
    needs: float
    """The health, in points, after which one more unit is half as useful there."""
    purpose: str


def _goals(outlook: Outlook, territory: Territory) -> list[Goal]:
    board, found = outlook.board, []
    for tile in board.land.places:
        city = board.terrain[tile] == "city"
        name = f"the city at {tile}" if city else f"the base at {tile}"
        enemies = outlook.health_near(tile, 3)[1] * outlook.per_health
        if board.owners.get(tile) != outlook.side:
            worth = 100.0 if city else 400 if tile == outlook.base else 70
            worth *= 0.8 + 0.4 * outlook.taste(tile)
            needs = 30 + 1.5 * enemies if city else 300 + 2 * enemies
            found.append(Goal(tile, worth, needs, f"to take {name}"))
            continue
        if tile in territory.breaks:
            found.append(Goal(territory.breaks[tile], 90, 30, f"to reconnect {name}"))
        if enemies:
            nearest = next(filter(outlook.is_enemy, board.land.walk(tile, 3)))
            found.append(Goal(nearest, 70 if city else 150, enemies, f"to defend {name}"))
    return found


def _assign(outlook: Outlook, territory: Territory) -> dict[str, Goal]:
    """A goal for each unit that can reach one. The best pairs are made first."""
    board, goals = outlook.board, _goals(outlook, territory)
    bases = [goal for goal in goals if goal.tile in (outlook.base, outlook.enemy_base)]
    pairs = []
    for tile in board.units_of(outlook.side):
        unit = board.units[tile]
        pace = board.full(unit["type"]).moves
        if unit["type"] == "battery" or not pace:
            continue
        near = nsmallest(_CONSIDERED, goals, key=lambda goal: grid.distance(tile, goal.tile))
        for goal in dict.fromkeys(near + bases):
            if (far := outlook.distances(goal.tile)[tile]) < NO_WAY:
                appeal = goal.worth / (1.5 + far / pace)
                pairs.append((-appeal, tile, goal, appeal, 0.0))
    heapify(pairs)
    chosen: dict[str, Goal] = {}
    sent = dict.fromkeys(goals, 0.0)
    while pairs:
        _, tile, goal, appeal, counted = heappop(pairs)
        if tile in chosen:
            continue
        if counted == sent[goal]:
            chosen[tile] = goal
            sent[goal] += board.units[tile]["health"] * outlook.per_health
        else:
            crowding = sent[goal] / goal.needs
            heappush(pairs, (-appeal / (1 + crowding * crowding), tile, goal, appeal, sent[goal]))
    return chosen


_PULL = 10
"""The points for coming one move nearer to a goal."""
_CUT_OFF = ((25, 12), (25, 12), (14, 8), (8, 2), (6, 0))
"""For a unit with 0, 1, 2, 3 or more supply, the points lost by ending the turn cut off, and for
each tile between it and connected ground."""
_IN_THE_WAY = 45
"""The points lost by standing where a unit could be bought."""


class March:
    """The side's units, each with its goal, and the points for each tile that one could end on."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook, self._board = outlook, outlook.board
        self.territory = Territory(outlook)
        self._goals = _assign(outlook, self.territory)
        self._caution = cache(self._find_caution)
        for tile in self._board.units_of(outlook.side):
            if not self.may_move(tile):
                self.territory.settle(tile)

    def may_move(self, tile: str) -> bool:
        """A unit moves once in a turn, and once more after its action."""
        done = self._board.units[tile]["done"]
        unspent = "moved" not in done or "acted" in done
        return unspent and not movement.mover_objection(self._board, tile)

    def _find_caution(self, start: str) -> float:
        """A unit is bolder when its side is the stronger, both near it and on the whole map."""
        outlook = self._outlook
        own, theirs = outlook.health_near(start, 4)
        overall = outlook.strength[outlook.enemy] / outlook.strength[outlook.side]
        odds = min(1.0, overall) * min(1.3, max(0.5, 1.5 * theirs / own))
        return outlook.style.caution * odds

    def score(
        self, start: str, tile: str, health: int, struck: tuple[str, int] | None = None
    ) -> float:
        """The points for the unit at `start` ending the turn on `tile` with this much health."""
        outlook, board = self._outlook, self._board
        unit, terrain = board.units[start], board.terrain[tile]
        points = self.territory.prize(tile)
        if goal := self._goals.get(start):
            distances = outlook.distances(goal.tile)
            points += _PULL * (distances[start] - distances[tile])
        if not self.territory.joins(tile):
            if outlook.turns_left:
                loss, per_tile = _CUT_OFF[min(unit["supply"], len(_CUT_OFF) - 1)]
                points -= loss + per_tile * self.territory.gap(tile)
        elif terrain in ("city", "base"):
            full = board.full(unit["type"])
            points += 0.4 * outlook.per_health * max(0, full.health - health)
            points += 12 * (unit["supply"] < min(2, full.supply))
            musters = tile == outlook.base or board.state["buildings"].get(tile) == "factory"
            if musters and board.owners.get(tile) == outlook.side:
                can_buy_guard = board.state["money"][outlook.side] >= board.rules[keys.UNIT_COST]
                points -= _IN_THE_WAY + self.territory.prize(tile) * can_buy_guard
        if outlook.style.caution and tile in outlook.threats:
            points -= self._caution(start) * outlook.danger(unit, tile, health, struck)
        return points

    def elsewhere(self, start: str) -> tuple[float, str] | None:
        """The best tile that a unit could move to, after its score."""
        if not self.may_move(start):
            return None
        outlook, health = self._outlook, self._board.units[start]["health"]
        scored = [
            (self.score(start, tile, health) + outlook.style.whim * (outlook.whim(tile) - 1), tile)
            for tile in movement.destinations(self._board, start)
        ]
        return max(scored, default=None)

    def best(self, start: str) -> tuple[float, str]:
        """The best tile for a unit that does not attack, after its score."""
        here = self.score(start, start, self._board.units[start]["health"])
        there = self.elsewhere(start)
        return there if there and there[0] > here else (here, start)

    def follow(self, start: str, end: str) -> None:
        """Keep the goal of a unit that has gone from one tile to another."""
        if goal := self._goals.pop(start, None):
            self._goals[end] = goal
        if not self.may_move(end):
            self.territory.settle(end)

    def moves(self) -> Iterator[Suggestion]:
        """The units nearest to their goals move first, which makes room for those behind."""

        def to_go(tile: str) -> int:
            goal = self._goals.get(tile)
            return self._outlook.distances(goal.tile)[tile] if goal else 0

        own = self._board.units_of(self._outlook.side)
        for start in sorted(filter(self.may_move, own), key=to_go):
            _, end = self.best(start)
            if end != start:
                yield Suggestion(("move", start, end), self._why(start, end))
            self.territory.settle(end)

    def _why(self, start: str, end: str) -> str:
        board, outlook = self._board, self._outlook
        name, terrain, goal = board.named(start), board.terrain[end], self._goals.get(start)
        site, owned = terrain in ("city", "base"), board.owners.get(end) == outlook.side
        if site and not owned:
            return f"{name} will capture the {terrain} at {end} as the turn ends."
        if site and outlook.is_exposed(end):
            return f"{name} guards the {terrain} at {end}, which the enemy could walk into."
        if city := self.territory.linked_city(end):
            return f"{name} will capture {end}, which helps to connect {city}."
        if goal and (far := outlook.distances(goal.tile))[end] < far[start]:
            return f"{name} is on its way {goal.purpose}."
        if self.territory.joins(end) and not self.territory.joins(start):
            return f"{name} is cut off, and will regain supply at {end}."
        if len(outlook.threats_to(end)) < len(outlook.threats_to(start)):
            return f"Fewer enemies can attack {name} at {end}."
        if not owned:
            return f"{name} will capture {end} as the turn ends."
        if start == outlook.base or board.building(start) == "factory":
            return f"{name} makes room for a new unit."
        return f"{name} has no good way forward, and waits at {end}."
