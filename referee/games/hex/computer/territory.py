"""What capturing each tile is worth: cities, the chains that connect them, and the enemy's."""

from collections import defaultdict, deque

from referee.games.hex import keys
from referee.games.hex.computer.outlook import Outlook
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board

_CITY, _BASE = 70, 300
"""The points for capturing each."""
_LINK, _RECONNECTION = 30, 60
"""The points shared among the tiles that would connect a city: another's, and the side's own."""
_LONGEST_LINK = 5


def income_of(board: Board, city: str) -> int:
    """What a city pays while it is connected, once any building ordered there is finished."""
    source = board.state["buildings"].get(city) or board.state["orders"].get(city)
    return 0 if source == "battery" else board.rules[keys.INCOME[source or "city"]]


class Territory:
    """The side's ground as it will be when the units that have settled capture their tiles."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook, self._board = outlook, outlook.board
        self._network = set(self._board.connected(outlook.side))
        self._settled: set[str] = set()
        self._links: dict[str, list[tuple[str, int, float]]] = defaultdict(list)
        """For a tile on a shortest chain to a city: the city, its place in the chain, its worth."""
        self._filled: set[tuple[str, int]] = set()
        self._cuts: dict[str, float] = {}
        self.breaks: dict[str, str] = {}
        """For each of the side's cities that is cut off, the first tile that would reconnect it."""
        self._gap = gaps = self._gaps()
        for city in self._board.land.places:
            if gaps.get(city):
                self._add_links(city, gaps)

    def _owns(self, tile: str) -> bool:
        return self._board.owners.get(tile) == self._outlook.side

    def _gaps(self) -> dict[str, int]:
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

    def _add_links(self, city: str, gaps: dict[str, int]) -> None:
        owned = self._owns(city)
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
        return self._gap.get(tile, _LONGEST_LINK + 1)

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

    def _cut(self, tile: str) -> float:
        """The points for the cities and units that the enemy would have cut off without a tile."""
        if tile not in self._cuts:
            board, enemy = self._board, self._outlook.enemy
            before, lost = board.connected(enemy), 0
            ring = [board.land.around(tile).get(way) in before for way in grid.DIRECTIONS]
            arcs = sum(ring[place] and not ring[place - 1] for place in range(6))
            if tile in before and arcs > 1:  # with one arc, the chain goes round the tile
                trial = board.trial()
                trial.set_owner(tile, None)
                for each in before - trial.connected(enemy) - {tile}:
                    lost += 25 * (board.terrain[each] == "city") + 8 * self._outlook.is_enemy(each)
            self._cuts[tile] = lost
        return self._cuts[tile]
