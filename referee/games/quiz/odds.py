"""The chance of each ending, by running the rule down every path of answers."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from referee.core.explain import HouseRules, Step
from referee.games.quiz.rules import Answer, Attack, Exchange, Outcome, Question, resolve_attack

ENDINGS = (
    Outcome.BREACH_MISSED,
    Outcome.TEST_SUITE_MISSED,
    Outcome.BLOCKED,
    Outcome.PAYLOAD_MISSED,
    Outcome.HIT,
)


class Odds(NamedTuple):
    chances: dict[Outcome, Fraction]
    kill: Fraction
    caveats: list[Step]
    """Our rulings and assumed numbers on which a kill depends."""


class _Unanswered(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


def if_it_hits(attack: Attack, rules: HouseRules) -> Exchange:
    """The exchange in which every question goes the attacker's way."""
    answers = {"attacker": Answer.RIGHT, "defender": Answer.WRONG}
    return resolve_attack(attack, lambda question: answers[question.by], rules)


def if_it_misses(attack: Attack, rules: HouseRules) -> Exchange:
    return resolve_attack(attack, lambda question: Answer.WRONG, rules)


def attack_odds(
    attack: Attack, attacker_knows: Fraction, defender_knows: Fraction, rules: HouseRules
) -> Odds:
    """Each side answers any question rightly with its own chance; nobody backs out."""
    knows = {"attacker": attacker_knows, "defender": defender_knows}

    def paths(
        answers: Mapping[str, Answer], chance: Fraction
    ) -> Iterator[tuple[Exchange, Fraction]]:
        def ask(question: Question) -> Answer:
            if question.slot not in answers:
                raise _Unanswered(question)
            return answers[question.slot]

        try:
            yield resolve_attack(attack, ask, rules), chance
        except _Unanswered as fork:
            slot, right = fork.question.slot, knows[fork.question.by]
            yield from paths({**answers, slot: Answer.RIGHT}, chance * right)
            yield from paths({**answers, slot: Answer.WRONG}, chance * (1 - right))

    chances, kill = dict.fromkeys(ENDINGS, Fraction(0)), Fraction(0)
    for exchange, chance in paths({}, Fraction(1)):
        chances[exchange.outcome] += chance
        if exchange.killed:
            kill += chance
        if exchange.outcome is Outcome.HIT:
            caveats = [step for step in exchange.steps if step.keys or step.rule in ("QR2", "QR5")]
    return Odds(chances, kill, caveats)
