"""A hex game as the computer plays it against itself, with a count of what each order did."""

from collections import Counter
from collections.abc import Hashable, Mapping

from referee.core.hexmap import Side
from referee.core.playtest import Played
from referee.games.hex import computer, keys
from referee.games.hex.rules import actions, combat, orders, turns
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.orders import Order
from referee.games.hex.state import enemy_of

Counts = Counter[Hashable]
_RED_SCORES = {"red": 2, "draw": 1, "blue": 0}
"""Out of 2, so that a draw is half a win."""


class MapTrial:
    """An opening position under one set of rules, and each side's level."""

    def __init__(self, opening: Board, levels: Mapping[Side, computer.Level]) -> None:
        self._state, self.rules, self._levels = opening.state, opening.rules, levels

    def opening(self) -> Board:
        return Board(self._state, self.rules).trial()

    def play(self, seed: int) -> Played:
        board, counts = self.opening(), Counts()
        state = board.state
        counts.update(("fielded", unit["type"]) for unit in board.units.values())
        course = []
        while not state["over"]:
            for order in computer.plan_turn(board, self._levels[board.side], seed):
                carry_out(board, order, counts)
            course.append(_position(board))
        counts.update([("won", state["winner"]), ("by", state["won_by"]), ("turns", state["turn"])])
        counts["on time",] = int(state["turn"] >= self.rules[keys.LAST_TURN])
        return Played((_RED_SCORES[state["winner"]], 2), course, counts)


def _position(board: Board) -> object:
    """Two games that have the same of these after every turn are the same game."""
    units = [(at, u["side"], u["type"], u["health"]) for at, u in board.units.items()]
    works = [*board.state["buildings"].items(), *board.state["orders"].items()]
    return sorted(units), sorted(works)


def carry_out(board: Board, order: Order, counts: Counts) -> None:
    """Give an order, and count what it bought, dealt, earned or lost."""
    match order:
        case ("attack" | "special" as verb, start, end):
            _act(board, verb, start, end, counts)
        case ("buy" | "build" as verb, kind, _):
            held = board.state["money"][board.side]
            orders.carry_out(board, order)
            counts["bought", kind] += 1
            counts["fielded", kind] += 1
            counts["spent", kind] += held - board.state["money"][board.side]
        case ("end-turn",):
            _end_turn(board, counts)
        case _:
            orders.carry_out(board, order)


def _act(board: Board, verb: str, start: str, end: str, counts: Counts) -> None:
    attacker, defender = board.units[start].copy(), board.units[end].copy()
    helpers = actions.ground_of(board, start, end, indirect=False).helpers
    rule = actions.attack if verb == "attack" else actions.special
    fight = rule(board, start, end).fight
    if fight is None:
        return
    counts["fights", end] += 1
    applied = [step.rule for step in fight.steps]
    if "H19" not in applied:  # a Sapper that blows itself up is not the attacker's doing
        counts["dealt", attacker["type"]] += defender["health"] - fight.defender_health
    returned = attacker["health"] - fight.attacker_health
    for helper in helpers[: applied.count("HR6")]:
        part = min(returned, combat.blow(helper.health))
        counts["dealt", helper.type] += part
        returned -= part
    counts["dealt", defender["type"]] += returned
    counts["lost", attacker["type"]] += not fight.attacker_health
    counts["lost", defender["type"]] += not fight.defender_health


def _end_turn(board: Board, counts: Counts) -> None:
    state = board.state
    works = state["buildings"] | state["orders"]
    owners = {tile: board.owners.get(tile) for tile in works}
    ending = turns.end(board)
    for side, tiles in ending.captured.items():
        counts.update(("lost", works[at]) for at in tiles if owners.get(at) == enemy_of(side))
    for source, amount in ending.income.earned.items() if ending.income else ():
        counts["earned", source] += amount
