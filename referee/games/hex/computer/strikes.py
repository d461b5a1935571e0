"""Each unit's action: which attacks to make, and else a repair, a gift or a reaction."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from referee.games.hex import keys
from referee.games.hex.computer.marching import March
from referee.games.hex.computer.outlook import BODY, Outlook, Suggestion, foresee
from referee.games.hex.rules import actions, grid, movement
from referee.games.hex.rules.combat import Fight, Fighter
from referee.games.hex.state import REACTIONS


class Strike(NamedTuple):
    start: str
    via: str
    target: str
    fires: bool
    fight: Fight


def _fight(outlook: Outlook, start: str, via: str, target: str, fires: bool, health: int) -> Fight:
    """How an attack would go if its target had this much health."""
    board = outlook.board
    unit, other = board.units[start], board.units[target]
    defender = Fighter("", other["type"], health, min(1, other["supply"]), other.get("reaction"))
    ground = actions.ground_of(board, via, target, indirect=fires)
    return foresee(Fighter("", unit["type"], unit["health"]), defender, ground, board.rules)


def _strikes(outlook: Outlook, start: str) -> list[Strike]:
    """Every shot and attack that a unit could make, after a move or without one.

    At the level that makes room for attacks, a friend may still be standing on `via`.
    """
    board, unit = outlook.board, outlook.board.units[start]
    ways = []
    if actions.SPECIALS[unit["type"]].name == "fire":
        for target in board.within_reach(start):
            if not actions.special_objection(board, start, target):
                ways.append((start, target, True))
    if not actions.attacker_objection(board, start):
        mobile = not movement.mover_objection(board, start)
        for via, cost in (movement.reach(board, start) if mobile else {start: 0}).items():
            free = via == start or via not in board.units
            if cost < unit["moves"] and (free or outlook.style.combines):
                targets = filter(outlook.is_enemy, board.land.neighbours(via))
                ways += [(via, target, False) for target in targets]
    return [
        Strike(start, *way, _fight(outlook, start, *way, board.units[way[1]]["health"]))
        for way in ways
    ]


class _Battle:
    """The strikes that are open to the side, kept up to date as they are made."""

    def __init__(self, outlook: Outlook, march: March) -> None:
        self._outlook, self._march, self._board = outlook, march, outlook.board
        self._by_unit: dict[str, list[Strike]] = {}
        self._attackers: dict[str, dict[str, None]] = defaultdict(dict)
        self._peaceful = cache(march.best)
        """Each unit's best tile if it does not attack, after its score."""
        self.way_out = cache(self._way_out)
        self.best: dict[str, tuple[float, Strike]] = {}
        """Each unit's best strike, after the points by which it beats not attacking."""
        self.review(self._board.units_of(outlook.side))

    def review(self, tiles: list[str]) -> None:
        """Score the strikes of the units on these tiles afresh."""
        self.way_out.cache_clear()
        for tile in tiles:
            own = tile in self._board.units and not self._outlook.is_enemy(tile)
            self._by_unit[tile] = _strikes(self._outlook, tile) if own else []
            for strike in self._by_unit[tile]:
                self._attackers[strike.target][tile] = None
        for tile in tiles:
            self.best.pop(tile, None)
            if strikes := list(filter(self._has_room, self._by_unit[tile])):
                peaceful, _ = self._peaceful(tile)
                points, strike = max(((self._score(s), s) for s in strikes), key=itemgetter(0))
                if points > peaceful:
                    self.best[tile] = points - peaceful, strike

    def is_blocked(self, strike: Strike) -> bool:
        return strike.via != strike.start and strike.via in self._board.units

    def _has_room(self, strike: Strike) -> bool:
        """Whether `via` is free, or holds a weaker or spent friend that can step aside."""
        if not self.is_blocked(strike):
            return True
        unit, friend = self._board.units[strike.start], self._board.units[strike.via]
        gives_way = "acted" in friend["done"] or 2 * friend["health"] <= unit["health"]
        return gives_way and self.way_out(strike.via) is not None

    def _way_out(self, tile: str) -> tuple[float, str] | None:
        """What a unit loses by leaving its tile, and where it would go."""
        way = self._march.elsewhere(tile)
        stay = self._march.score(tile, tile, self._board.units[tile]["health"])
        return way and (max(0, stay - way[0]), way[1])

    def affected(self, strike: Strike) -> list[str]:
        """The units whose choices a strike may have changed."""
        near = self._board.land.walk(strike.target, 3)
        others = [tile for tile in near if tile in self._board.units]
        return list(dict.fromkeys([strike.start, *self._attackers[strike.target], *others]))

    def is_open(self, strike: Strike) -> bool:
        return strike in _strikes(self._outlook, strike.start) and self._has_room(strike)

    def _finished_off(self, strike: Strike, health: int) -> bool:
        """Whether other units could destroy the target, if this strike left it so much health."""
        board, (start, via, target, fires, _) = self._board, strike
        taken = [via]
        if via == start and not fires and board.units[start]["moves"] > 1 and self.way_out(start):
            taken = []
        for tile in self._attackers[target]:
            ways = [
                (_fight(self._outlook, *other[:4], health).defender_health, other.via)
                for other in self._by_unit[tile]
                if tile != start and other.target == target and other.via not in taken
                if other.via == start or not self.is_blocked(other)
            ]
            if ways:
                health, stand = min(ways)
                taken.append(stand)
                if not health:
                    return True
        return False

    def _score(self, strike: Strike) -> float:
        outlook, (start, via, target, _, fight) = self._outlook, strike
        before, theirs = self._board.units[start]["health"], self._board.units[target]["health"]
        mine, left = fight.attacker_health, fight.defender_health
        harm = outlook.worth(theirs) - outlook.worth(left)
        points = harm - (outlook.worth(before) - outlook.worth(mine))
        points += outlook.style.whim * (outlook.whim(via, target) - 0.5)
        if self.is_blocked(strike) and (way := self.way_out(via)):
            points -= way[0] / 2
        prize = self._march.territory.prize(target)
        if fight.evaded:
            points += prize / 4
        elif not fight.advances:
            points += 0.4 * prize * (theirs - left) / theirs
        if outlook.style.combines and 0 < left < theirs and self._finished_off(strike, left):
            needed = not self._finished_off(strike, theirs)
            points += 0.7 * outlook.worth(left) if needed else BODY * (theirs - left) / theirs
            left = 0
        if not mine:  # dying is no way out of a bad position
            return points + min(0, self._peaceful(start)[0])
        end = target if fight.advances else via
        return points + self._march.score(start, end, mine, (target, left))


def _why(outlook: Outlook, strike: Strike) -> str:
    board, fight = outlook.board, strike.fight
    name, other = board.named(strike.start), board.named(strike.target)
    dealt = board.units[strike.target]["health"] - fight.defender_health
    lost = board.units[strike.start]["health"] - fight.attacker_health
    outcome = f"take {dealt} health from {other}" if fight.defender_health else f"destroy {other}"
    if fight.evaded:
        outcome = f"drive {other} back"
    cost = f"lose {lost} health" if lost else "lose nothing"
    where = "" if strike.via == strike.start else f"From {strike.via}, "
    return f"{where}{name} can {outcome} and {cost if fight.attacker_health else 'be destroyed'}."


def attacks(outlook: Outlook, march: March) -> Iterator[Suggestion]:
    """The strike that gains most is made first, until none is better than a move."""
    battle, board = _Battle(outlook, march), outlook.board
    while battle.best:
        _, strike = max(battle.best.values(), key=itemgetter(0))
        start, via, target, fires, fight = strike
        if not battle.is_open(strike):
            battle.review([start])
            continue
        if battle.is_blocked(strike) and (way := battle.way_out(via)):
            why = f"{board.named(via)} makes room for {board.named(start)} to attack."
            yield Suggestion(("move", via, way[1]), why)
            march.follow(via, way[1])
            battle.review([via, way[1], *battle.affected(strike)])
            continue
        if via != start:
            yield Suggestion(("move", start, via), _why(outlook, strike))
        why = _why(outlook, strike._replace(start=via))
        yield Suggestion(("special" if fires else "attack", via, target), why)
        if (end := target if fight.advances else via) in board.units:
            march.follow(start, end)
        battle.review(battle.affected(strike))


Choice = tuple[float, Suggestion]
"""An action, after the points that it is worth."""


def support_actions(outlook: Outlook) -> Iterator[Suggestion]:
    board = outlook.board
    for tile in board.units_of(outlook.side):
        if actions.action_objection(board, tile):
            continue
        choices = [*_repair(outlook, tile), *_range(outlook, tile), *_reaction(outlook, tile)]
        if choices and (best := max(choices))[0] > 0:
            yield best[1]


def _mending(outlook: Outlook, tile: str, terms: keys.Repair) -> float:
    """The points for the health that a repair restores, less part of what the money could buy."""
    board, rules, unit = outlook.board, outlook.board.rules, outlook.board.units[tile]
    gain = min(rules[terms.health], board.full(unit["type"]).health - unit["health"])
    price = 100 * rules[terms.cost] / max(1, rules[keys.UNIT_COST])
    return gain * outlook.per_health - 0.6 * price


def _repair(outlook: Outlook, tile: str) -> Iterator[Choice]:
    if not actions.repair_objection(outlook.board, tile):
        why = f"{outlook.board.named(tile)} is damaged, and the repair is worth its price."
        yield _mending(outlook, tile, keys.REPAIR), Suggestion(("repair", tile), why)


def _range(outlook: Outlook, tile: str) -> Iterator[Choice]:
    board, unit = outlook.board, outlook.board.units[tile]
    special = actions.SPECIALS[unit["type"]].name
    if special == "fire":
        return
    for other in board.within_reach(tile):
        if actions.special_objection(board, tile, other):
            continue
        name, supply = board.named(other), board.units[other]["supply"]
        if special == "field repair":
            points = _mending(outlook, other, keys.FIELD_REPAIR)
            why = f"{name} is damaged, and the Sapper can repair it where it stands."
        elif special == "raid":
            points = 10 / supply if supply else 0
            why = f"A raid leaves {name} with {supply - 1} supply."
        else:
            points = (20 if supply < 2 else 4) if unit["supply"] > max(2, supply) else 0
            why = f"{name} is down to {supply} supply, and {board.named(tile)} can spare 1."
        yield points, Suggestion(("special", tile, other), why)


def _reaction(outlook: Outlook, tile: str) -> Iterator[Choice]:
    board, unit = outlook.board, outlook.board.units[tile]
    if actions.reaction_objection(board, tile):
        return
    name, threats = board.named(tile), outlook.threats_to(tile)
    if REACTIONS[unit["type"]] != "overwatch":
        if threats:
            why = f"{name} can be attacked next turn, so it arms {REACTIONS[unit['type']]}."
            yield 15, Suggestion(("react", tile), why)
        return
    if unit["type"] == "infantry":
        for friend in board.within_reach(tile):
            if not outlook.is_enemy(friend):
                threats += outlook.threats_to(friend)
    risk: dict[str, float] = {}
    for enemy, vias, fires in threats:
        free = [via for via in vias if via not in board.units or outlook.is_enemy(via)]
        for via in () if fires else free:
            risk[via] = risk.get(via, 0) + board.units[enemy]["health"] / len(free)
    for way in grid.DIRECTIONS if risk else ():
        points = 0.0
        for near in board.overlooked(tile, way):
            points += risk.get(near, 0) * outlook.per_health / 8
        why = f"An attack may come from the {way}, and {name} would hit first."
        yield min(points, 18 + points / 100), Suggestion(("react", tile, way), why)
