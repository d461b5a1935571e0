"""Sharing the side's units out among the places that need them."""

from heapq import heapify, heappop, heappush, nsmallest
from typing import NamedTuple

from referee.games.hex.computer.distances import NO_WAY, nearby
from referee.games.hex.computer.outlook import Outlook
from referee.games.hex.computer.territory import Territory
from referee.games.hex.rules import grid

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
        city = board.terrain(tile) == "city"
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
            nearest = next(filter(outlook.is_enemy, nearby(board.land, tile, 3)))
            found.append(Goal(nearest, 70 if city else 150, enemies, f"to defend {name}"))
    return found


def assign(outlook: Outlook, territory: Territory) -> dict[str, Goal]:
    """A goal for each unit that can reach one. The best pairs are made first."""
    board, goals = outlook.board, _goals(outlook, territory)
    bases = [goal for goal in goals if goal.tile in (outlook.base, outlook.enemy_base)]
    pairs = []
    for tile in board.units_of(outlook.side):
        unit = board.units[tile]
        pace = outlook.stats[unit["type"]].moves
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
