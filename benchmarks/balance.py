"""How evenly the built-in exercises play, by a seeded simulation.

A sensible team spreads its points over the rounds that are left. Each round it buys and uses the
items that suit that round and add the most within that share; the Defenders spend no more than
the return would pay back, or that share if it is more. No modifier is given for a good plan.
"""

from collections.abc import Collection
from functools import cache
from itertools import combinations
from random import Random

from benchmarks.measuring import row
from referee.engine.settings import house_rules
from referee.games.situation import exercises, keys, story
from referee.games.situation.rules import (
    FACES,
    SIDES,
    STAKES,
    Budgets,
    Outcome,
    Roll,
    Side,
    budget_return,
    pay,
    resolve_round,
    suits,
)
from referee.games.situation.state import Exercise, Scene, scene_modifier

GAMES = 10_000
SEED = 1
FAIR = (0.35, 0.65)
LEAST_LOSS = 0.08
RULES = house_rules("situation", {}, {})


def baskets(exercise: Exercise, scene: Scene, side: Side) -> list[tuple[int, int]]:
    """The bonus and cost of each set of items that a team could use, best first."""
    cards = [
        card
        for card in exercise["deck"]
        if card["side"] == side and suits(card.get("kinds", []), scene.get("kinds", []))
    ]
    found = {
        (sum(card["bonus"] for card in chosen), sum(card["cost"] for card in chosen))
        for count in range(RULES[keys.ITEMS_PER_ROUND] + 1)
        for chosen in combinations(cards, count)
    }
    return sorted(found, key=lambda basket: (-basket[0], basket[1]))


def allowance(side: Side, points: int, rounds_left: int) -> int:
    share = points // rounds_left
    return max(share, budget_return(points)) if side == "defenders" else share


def one_path(exercise: Exercise) -> list[Scene]:
    """The rounds of one path. In a built-in exercise, every path has the same numbers."""
    scenes, progress = [], story.Progress()
    while place := story.next_round(exercise, progress):
        scenes.append(exercise["rounds"][place - 1])
        progress = story.after(exercise, progress, story.Turn(Outcome.DRAW))
    return scenes


def breach_rate(exercise: Exercise, buyers: Collection[Side], games: int = GAMES) -> float:
    """The share of rounds that are breaches. Every call rolls the same dice."""
    dice, scenes = Random(SEED), one_path(exercise)
    rules = RULES.with_own(exercise.get("rules", {}))

    @cache
    def purchase(index: int, side: Side, points: int) -> tuple[int, int]:
        most = allowance(side, points, len(scenes) - index) if side in buyers else 0
        return next(each for each in baskets(exercise, scenes[index], side) if each[1] <= most)

    breaches = 0
    for _ in range(games):
        budgets = Budgets(exercise["attackers"], exercise["defenders"])
        for index, scene in enumerate(scenes):
            left, rolls = [], []
            for side, points in zip(SIDES, budgets, strict=False):
                bonus, cost = purchase(index, side, points)
                left.append(pay(points, cost, side))
                rolls.append(Roll(dice.choice(FACES), bonus + scene_modifier(scene, side)))
            ruled = resolve_round(Budgets(*left, budgets.high_alert), *rolls, rules)
            breaches += ruled.outcome in STAKES
            budgets = ruled.after
    return breaches / (games * len(scenes))


def main() -> None:
    for name in exercises.built_in():
        exercise = exercises.read(name)
        both = breach_rate(exercise, SIDES)
        met = FAIR[0] <= both <= FAIR[1]
        row(f"{name}: breaches when both buy", f"{both:.1%}", "35 to 65%", met)
        losses = {
            "Attackers": both - breach_rate(exercise, ["defenders"]),
            "Defenders": breach_rate(exercise, ["attackers"]) - both,
        }
        for side, loss in losses.items():
            figure = f"{loss * 100:.1f} points worse off"
            row(f"{name}: the {side} buy nothing", figure, "≥ 8", loss >= LEAST_LOSS)
