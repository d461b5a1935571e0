"""An exercise as the computer plays it, and what its games show.

A sensible team spreads its points over the rounds that are left. Each round it buys and uses the
items that suit that round and add the most within that share; the Defenders spend no more than
the return would pay back, or that share if it is more. Choices are made at random, and so is the
pick between sets of items that are as good as each other. No modifier is given for a good plan.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from operator import attrgetter
from random import Random
from typing import NamedTuple

from referee.core.chapters import grid_if_any
from referee.core.display import Chart, Grid, ReportBlock
from referee.core.errors import BadInput
from referee.core.playtest import (
    Estimate,
    Findings,
    Played,
    Run,
    beyond_chance,
    lengths_chart,
    within_chance,
)
from referee.core.result import HouseRules
from referee.core.values import Data
from referee.games.situation import keys
from referee.games.situation.exercise import exercises, story
from referee.games.situation.exercise.exercises import Card, Exercise
from referee.games.situation.participants import starting_points
from referee.games.situation.rules import (
    FACES,
    SIDES,
    Budgets,
    Roll,
    Side,
    lacking_to_win,
    pay,
    return_on,
    settle_round,
    suits,
)
from referee.games.situation.state import scene_modifier

MOST_ITEMS_A_ROUND = 10
"""Finding the best set of more items than this takes too long in a large deck."""
_MOST_ALIKE = 24
_COST = attrgetter("cost")


class Basket(NamedTuple):
    """What a team can add to its roll for a price."""

    cost: int
    bonus: int
    ways: Sequence[tuple[str, ...]]
    """The sets of items that give just that."""


_NOTHING = Basket(0, 0, [()])


def baskets(cards: Iterable[Card], most_items: int) -> list[Basket]:
    """The cheapest way to each bonus that is worth its price, cheapest first."""
    by_size = [[_NOTHING]]
    for card in cards:
        if card["bonus"] <= 0:
            continue
        if len(by_size) <= most_items:
            by_size.append([])
        for size in reversed(range(1, len(by_size))):
            grown = [_with(basket, card) for basket in by_size[size - 1]]
            by_size[size] = _worth_buying([*by_size[size], *grown])
    return _worth_buying([basket for each in by_size for basket in each])


def _with(basket: Basket, card: Card) -> Basket:
    ways = [(*way, card["name"]) for way in basket.ways]
    return Basket(basket.cost + card["cost"], basket.bonus + card["bonus"], ways)


def _worth_buying(found: Iterable[Basket]) -> list[Basket]:
    kept: list[Basket] = []
    for basket in sorted(found, key=lambda each: (each.cost, -each.bonus)):
        if not kept or basket.bonus > kept[-1].bonus:
            kept.append(basket)
        elif (basket.cost, basket.bonus) == (kept[-1].cost, kept[-1].bonus):
            kept[-1] = basket._replace(ways=[*kept[-1].ways, *basket.ways][:_MOST_ALIKE])
    return kept


def allowance(side: Side, points: int, rounds_left: int, rules: HouseRules) -> int:
    share = points // rounds_left
    return max(share, return_on(points, rules)) if side == "defenders" else share


class ExerciseTrial:
    """An exercise under one set of rules, with what each team can buy in each of its rounds."""

    def __init__(self, exercise: Exercise, rules: HouseRules, buyers: Collection[Side]) -> None:
        self.exercise, self.rules, self._buyers = exercise, rules, buyers
        self.start = Budgets(*(starting_points(rules, exercise, side)[0] for side in SIDES))
        scenes = enumerate(exercise["rounds"], 1)
        self._titles = [scene.get("title") or f"Round {place}" for place, scene in scenes]
        self.longest = story.longest(exercise)
        kinds = [tuple(scene.get("kinds", ())) for scene in exercise["rounds"]]
        for_sale = {
            each: [self._baskets(side, each) if side in buyers else [_NOTHING] for side in SIDES]
            for each in set(kinds)
        }
        self._for_sale = [for_sale[each] for each in kinds]

    def _baskets(self, side: Side, kinds: Sequence[str]) -> list[Basket]:
        deck = self.exercise["deck"]
        cards = [c for c in deck if c["side"] == side and suits(c.get("kinds", []), kinds)]
        most = min(self.rules[keys.ITEMS_PER_ROUND], len(cards))
        if most > MOST_ITEMS_A_ROUND:
            raise BadInput(
                f"A simulation plays at most {MOST_ITEMS_A_ROUND} items a round, not {most}."
            )
        return baskets(cards, most)

    def play(self, seed: int) -> Played:
        """Every round draws five numbers, so that a seed rolls the same dice under any rules."""
        draw, exercise, rules = Random(seed).random, self.exercise, self.rules
        budgets, progress = self.start, story.SoFar()
        counts: dict[Hashable, int] = {}
        course: list[object] = []
        while place := story.next_round(exercise, progress):
            scene, number = exercise["rounds"][place - 1], len(course) + 1
            rounds_left = max(1, self.longest - number + 1)
            left, rolls, used = [], [], list[str]()
            for side, points, offers in zip(
                SIDES, budgets, self._for_sale[place - 1], strict=False
            ):
                most = allowance(side, points, rounds_left, rules)
                basket = offers[bisect_right(offers, most, key=_COST) - 1]
                for name in basket.ways[int(draw() * len(basket.ways))]:
                    used.append(name)
                    counts["buyers", side, name] = 1
                    counts["bought", side, name] = counts.get(("bought", side, name), 0) + 1
                left.append(pay(points, basket.cost, side))
                die = FACES[int(draw() * len(FACES))]
                rolls.append(Roll(die, basket.bonus + scene_modifier(scene, side)))
            choices, pick = scene.get("choices"), draw()
            choice = choices[int(pick * len(choices))]["name"] if choices else ""

            attack, defence = rolls
            if lacking_to_win((attack.modifier, defence.modifier), budgets.high_alert):
                counts["hopeless",] = 1
            before = Budgets(left[0], left[1], budgets.high_alert)
            ruled = settle_round(before, attack, defence, rules)
            budgets = ruled.after
            turn = story.Turn(ruled.outcome, choice, used, story.merit_of(scene, choice))
            progress = story.after(exercise, progress, turn)
            counts["reached", self._titles[place - 1]] = counts["played", number] = 1
            counts["attackers", number], counts["defenders", number], _ = budgets
            course.append((place, choice, used, *attack, *defence, *budgets))
        if ending := story.ending(exercise, progress):
            counts["ended", ending["title"]] = 1
        counts["length", len(course)] = 1
        return Played((progress.breaches, len(course)), course, counts)

    def findings(self, run: Run) -> Findings:
        exercise, rate, hopeless = self.exercise, run.rate(), run.share("hopeless")
        rounds = {title: run.share("reached", title) for title in self._titles}
        endings = {e["title"]: run.share("ended", e["title"]) for e in exercise.get("endings", ())}
        reached = rounds | {title: endings[title] for title in endings if title not in rounds}
        points = {side: _points(run, side, self.start[n]) for n, side in enumerate(SIDES)}
        bought: dict[str, dict[str, Estimate]] = {side: {} for side in SIDES}
        for card in exercise["deck"]:
            bought[card["side"]][card["name"]] = run.share("buyers", card["side"], card["name"])
        shares = {"breach_rate": rate, "hopeless": hopeless, "reached": reached, "endings": endings}
        facts = {**_values(shares), "points": points, "bought": _values(bought)}
        details = _by_round(run, points)
        for what, own in (("Round", rounds), ("Ending", endings)):
            rows = [(title, run.worded(share)) for title, share in own.items()]
            details += grid_if_any((what, "Games that reach it"), rows, f"{what}s")
        details += [_purchases(run, side, bought[side]) for side in self._buyers if bought[side]]
        charted, summary = {"Breaches": rate}, {"Hopeless games": run.worded(hopeless)}
        verdict = _verdict(run, hopeless)
        return Findings(verdict, facts, {**shares, "bought": bought}, charted, summary, details)


class ExerciseStudy:
    game = "situation"
    measure = "the breach rate"
    usual_games = 10_000
    batch = 250
    rolls_dice = True

    def __init__(self, name: str, exercise: Exercise, no_buying: Collection[Side] = ()) -> None:
        if not story.next_round(exercise, story.SoFar()):
            raise BadInput(f"{name} has no round to begin with, so there is nothing to simulate.")
        self._name, self._exercise = name, exercise
        self._buyers = [side for side in SIDES if side not in no_buying]
        self.title = exercise["title"]
        buying = "Both teams buy the best items that a fair share of their points allows."
        if idle := [side.title() for side in SIDES if side in no_buying]:
            buying = f"The {' and the '.join(idle)} buy nothing."
        self.players = f"{buying} Choices are made at random, and no plan earns a bonus."

    def trial(self, rules: HouseRules) -> ExerciseTrial:
        rules = exercises.with_its_rules(self._name, self._exercise, rules)
        return ExerciseTrial(self._exercise, rules, self._buyers)


def _values(shares: Data) -> Data:
    """A table of estimates, or of such tables, without the intervals."""
    return {
        name: each.value if isinstance(each, Estimate) else _values(each)
        for name, each in shares.items()
    }


def _verdict(run: Run, hopeless: Estimate) -> str:
    rate, leads = run.rate(), Counter[float]()
    for (breaches, rounds), count in run.spread("score").items():
        leads[breaches - rounds / 2] += count
    if beyond_chance(leads):
        way = "more" if rate.value > 0.5 else "less"
        balance = f"That is {way} than half, and the difference is larger than chance"
    else:
        balance = f"Its difference from a half is {within_chance(run.games)}"
    games = f"{run.worded(hopeless)} of games have" if hopeless.value else "No game has"
    return (
        f"The breach rate is {run.worded(rate)} of rounds. {balance}. "
        f"{games} a hopeless round, which the Attackers cannot win."
    )


def _points(run: Run, side: Side, start: int) -> list[float]:
    """A team's points at the start, and their mean after each round in the games that had it."""
    return [start, *(run.count(side, n) / games for n, games in run.spread("played").items())]


def _by_round(run: Run, points: dict[Side, list[float]]) -> list[ReportBlock]:
    numbers, lengths = range(len(points["attackers"])), run.spread("length")
    series: dict[str, Sequence[float]] = {side.title(): points[side] for side in SIDES}
    rows = [(n or "Start", *(f"{points[side][n]:,.0f}" for side in SIDES)) for n in numbers]
    charts = [Chart("Mean points by round", "Round", numbers, series)]
    if len(lengths) > 1:
        charts.append(lengths_chart(lengths, "Rounds"))
    return [*charts, Grid(("After round", *series), rows, "Mean points")]


def _purchases(run: Run, side: Side, shares: dict[str, Estimate]) -> Grid:
    rows = [
        (name, run.worded(shares[name]), f"{run.mean('bought', side, name):.2f}")
        for name in sorted(shares, key=lambda name: -shares[name].value)
    ]
    headers = ("Item", "Games it is bought in", "Times a game")
    return Grid(headers, rows, f"The {side.title()}' items")
