"""A hex game as the computer plays it against itself, and what its games show."""

from collections import Counter
from collections.abc import Hashable, Mapping
from fractions import Fraction
from statistics import median

from referee.core.display import CaptionedMap, Grid, Paragraph, ReportBlock, Side, Style
from referee.core.errors import reading
from referee.core.playtest import Findings, Played, Run, beyond_chance, lengths_chart, within_chance
from referee.core.result import HouseRules
from referee.core.values import Data, counted, folded, listed, plain
from referee.games.hex import computer, keys, scenario, view
from referee.games.hex.rules import actions, combat, orders, turns
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.orders import Order
from referee.games.hex.state import KINDS, SIDES, TYPES, enemy_of

Counts = Counter[Hashable]
_RED_SCORES = {"red": 2, "draw": 1, "blue": 0}
"""Out of 2, so that a draw is half a win."""
_RESULTS = (*SIDES, "draw")
_ENDINGS = {"conquest": "H22", "count": "H23"}
_BUSIEST = 5

_UNIT_NOTE = (
    "Dealt is the enemy health that a type took. Per unit divides that among the units that were "
    "bought or began on the map. Earned is the whole income of a building's city."
)


class MapStudy:
    game = "hex"
    measure = "red's share of the points"
    usual_games = 100
    batch = 1
    rolls_dice = False

    def __init__(self, name: str, document: Data, levels: Mapping[Side, computer.Level]) -> None:
        self._name, self._document, self._levels = name, document, levels
        self.title = next(str(document[key]) for key in document if folded(key) == "name")
        self.players = (
            f"The computer played red at its {levels['red']} level and blue at its "
            f"{levels['blue']} level. A win is one point, and a draw half a point."
        )

    def trial(self, rules: HouseRules) -> "MapTrial":
        with reading(self._name):
            opening = scenario.opened(scenario.under_house_rules(self._document, rules), rules)
        return MapTrial(opening, self._levels)


class MapTrial:
    """An opening position under one set of rules, and each side's level."""

    def __init__(self, opening: Board, levels: Mapping[Side, computer.Level]) -> None:
        self.opening, self.rules, self._levels = opening, opening.rules, levels

    def play(self, seed: int) -> Played:
        board, counts = self.opening.trial(), Counts()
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

    def findings(self, run: Run) -> Findings:
        wins = {result: run.share("won", result) for result in _RESULTS}
        endings = {name: run.share("by", rule) for name, rule in _ENDINGS.items()}
        shares = {"wins": wins, "on_time": run.share("on time"), "endings": endings}
        lengths, fights = run.spread("turns"), run.spread("fights")
        middle = plain(Fraction(median(Counter(lengths).elements())))
        facts = {
            "wins": {result: run.count("won", result) for result in _RESULTS},
            "turns": {"median": middle, "shortest": min(lengths), "longest": max(lengths)},
            "on_time": run.count("on time"),
            "endings": {name: run.count("by", rule) for name, rule in _ENDINGS.items()},
            "units": {each: _totals(run, each, "fielded", "dealt") for each in TYPES},
            "buildings": {each: _totals(run, each, "earned", "dealt") for each in KINDS},
            "fights": fights,
        }
        summary = {
            "Draws": run.worded(wins["draw"]),
            "Conquest": run.worded(endings["conquest"]),
            "Turns": f"{min(lengths)} to {max(lengths)}",
            "Median": f"{middle:g}",
        }
        verdict = (
            f"{_balance(run)} The median game ends on turn {middle:g}, and "
            f"{run.worded(run.share('on time'))} of games reach the last turn."
        )
        chart = lengths_chart(lengths, "Turn on which it ended")
        details = [chart, *_fighting(self.opening, run, fights), *_forces(run)]
        charted = {f"{side.title()} wins": wins[side] for side in SIDES}
        return Findings(verdict, facts, shares, charted, summary, details)


def _position(board: Board) -> object:
    """The units and buildings. Two games that agree on them after every turn are the same."""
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
            counts.update([("bought", kind), ("fielded", kind)])
            counts["spent", kind] += held - board.state["money"][board.side]
        case ("end-turn",):
            _end_turn(board, counts)
        case _:
            orders.carry_out(board, order)


def _act(board: Board, verb: str, start: str, end: str, counts: Counts) -> None:
    attacker, defender = board.units[start].copy(), board.units[end].copy()
    helpers = actions.ground_of(board, start, end, indirect=False).helpers
    deed = orders.carry_out(board, (verb, start, end))
    if not (fight := deed and deed.fight):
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
    for source, amount in ending.earned.items():
        counts["earned", source] += amount


def _totals(run: Run, kind: str, *more: str) -> dict[str, int]:
    return {what: run.count(what, kind) for what in ("bought", "spent", *more, "lost")}


def _balance(run: Run) -> str:
    red, blue = (run.count("won", side) for side in SIDES)
    if not red + blue:
        return "Every game is drawn."
    red_wins, blue_wins = (run.worded(run.share("won", side)) for side in SIDES)
    shares = f"Red wins {red_wins} and blue {blue_wins}"
    if not beyond_chance({1: red, -1: blue}, run.weight):
        return f"{shares}: the difference is {within_chance((red + blue) * run.weight)}."
    return f"{shares}: {'red' if red > blue else 'blue'}'s lead is larger than chance."


def _fighting(opening: Board, run: Run, fights: Mapping[str, int]) -> list[ReportBlock]:
    if not fights:
        return [Paragraph("There was no fighting.")]
    drawn, most = view.hex_map(opening), max(fights.values())
    tiles = [
        tile._replace(unit=None, watched_by=(), heat=fights.get(tile.name, 0) / most)
        for tile in drawn.tiles
    ]
    title = "A larger spot means more attacks on that tile"
    drawn = drawn._replace(title=title, tiles=tiles, legend=False)
    busiest = sorted(fights, key=lambda tile: -fights[tile])[:_BUSIEST]
    attacks = counted(round(sum(fights.values()) / run.games), "attack")
    return [
        CaptionedMap("Where the fighting is", drawn),
        Paragraph(f"A game has about {attacks}. The tiles most fought over are {listed(busiest)}."),
    ]


def _forces(run: Run) -> list[ReportBlock]:
    def cell(what: str, kind: str) -> str:
        if what == "per unit":
            fielded = run.count("fielded", kind)
            return f"{run.count('dealt', kind) / fielded:.1f}" if fielded else ""
        mean = run.mean(what, kind)
        return f"${mean:,.0f}" if what in ("spent", "earned") else f"{mean:,.1f}"

    def row(kind: str, *more: str) -> list[str]:
        cells = [cell(what, kind) for what in ("bought", "spent", *more, "lost")]
        return [kind.replace("-", " ").capitalize(), *cells]

    units = [row(type, "dealt", "per unit") for type in TYPES]
    buildings = [row(kind, "earned") for kind in KINDS if kind not in TYPES]
    both = "in a game, for both sides together"
    return [
        Grid(("Unit", "Bought", "Spent", "Dealt", "Per unit", "Lost"), units, f"Units {both}"),
        Grid(("Building", "Built", "Spent", "Earned", "Captured"), buildings, f"Buildings {both}"),
        Paragraph(_UNIT_NOTE, Style.ASIDE),
    ]
