"""A Situation round, S1 to S7. The small functions are all the arithmetic there is."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Literal, NamedTuple

from referee.core.errors import Illegal
from referee.core.result import HouseRules, Step, obvious
from referee.games.situation import keys

FACES = range(1, 21)

Side = Literal["attackers", "defenders"]
SIDES: tuple[Side, Side] = ("attackers", "defenders")
Speaker = Literal["attackers", "defenders", "both"]


class Outcome(StrEnum):
    MAJOR = "major"
    SUCCESSFUL = "successful"
    MINOR = "minor"
    DRAW = "draw"
    STOPPED = "stopped"

    @property
    def is_breach(self) -> bool:
        return self in STAKES

    @property
    def label(self) -> str:
        if self is Outcome.DRAW:
            return "Draw"
        return "Attack stopped" if self is Outcome.STOPPED else f"{self.title()} breach"


STAKES = {
    Outcome.MAJOR: keys.MAJOR_BREACH,
    Outcome.SUCCESSFUL: keys.SUCCESSFUL_BREACH,
    Outcome.MINOR: keys.MINOR_BREACH,
}
"""The key for the points that each breach moves."""


class Roll(NamedTuple):
    die: int
    modifier: int = 0


class Budgets(NamedTuple):
    attackers: int
    defenders: int
    high_alert: int = 0


class Round(NamedTuple):
    outcome: Outcome
    margin: int
    returned: int
    after: Budgets
    debrief_by: Speaker
    steps: list[Step]


def total(roll: Roll, high_alert: int = 0) -> int:
    return roll.die + roll.modifier + high_alert


def margin_of(attack: Roll, defence: Roll, high_alert: int) -> int:
    return total(attack) - total(defence, high_alert)


def windfall(roll: Roll, rules: HouseRules) -> int:
    return rules[keys.NATURAL_20] if roll.die == 20 else 0


def outcome_of(margin: int) -> Outcome:
    if margin >= 10:
        return Outcome.MAJOR
    if margin >= 5:
        return Outcome.SUCCESSFUL
    if margin >= 1:
        return Outcome.MINOR
    return Outcome.DRAW if margin == 0 else Outcome.STOPPED


def stake(outcome: Outcome, rules: HouseRules) -> int:
    return rules[STAKES[outcome]] if outcome.is_breach else 0


def next_alert(margin: int, high_alert: int, rules: HouseRules) -> int:
    return max(0, -margin - (0 if rules[keys.ALERT_COUNTS_TOWARD_NEXT] else high_alert))


def lacking_to_win(modifiers: tuple[int, int], high_alert: int) -> int:
    """What the Attackers must add for their best die to beat the Defenders' worst, if anything."""
    attack, defence = Roll(FACES[-1], modifiers[0]), Roll(FACES[0], modifiers[1])
    return max(0, 1 - margin_of(attack, defence, high_alert))


def who_debriefs(outcome: Outcome) -> Speaker:
    if outcome is Outcome.DRAW:
        return "both"
    return "attackers" if outcome is Outcome.STOPPED else "defenders"


def debriefing_sides(speaker: Speaker) -> list[Side]:
    return list(SIDES) if speaker == "both" else [speaker]


def return_on(points: int, rules: HouseRules) -> int:
    """What the Defenders gain at the end of a round: a share of their points, rounded up (S7)."""
    return -(-points // rules[keys.RETURN_DIVISOR])


def return_share(rules: HouseRules) -> str:
    """That share, as the words before "of"."""
    divisor = rules[keys.RETURN_DIVISOR]
    return {1: "all", 2: "half", 3: "a third", 4: "a quarter"}.get(divisor, f"1/{divisor}")


class Defended(NamedTuple):
    lost: int
    returned: int
    points: int


def defenders_after(points: int, natural: int, at_stake: int, rules: HouseRules) -> Defended:
    held = points + natural
    lost = min(at_stake, held)
    returned = return_on(held - lost, rules)
    return Defended(lost, returned, held - lost + returned)


def attackers_after(points: int, natural: int, at_stake: int, lost: int, rules: HouseRules) -> int:
    return points + natural + (lost if rules[keys.GAIN_ONLY_WHAT_IS_LOST] else at_stake)


def return_step(points: int, rules: HouseRules) -> Step:
    gain = return_on(points, rules)
    text = f"Return: {return_share(rules)} of {points}, rounded up, is {gain}"
    return rules.step("S7", f"{text}, making {points + gain}.", keys.RETURN_DIVISOR)


def settle_round(before: Budgets, attack: Roll, defence: Roll, rules: HouseRules) -> Round:
    """What a round comes to, without the steps that explain it."""
    margin = margin_of(attack, defence, before.high_alert)
    outcome = outcome_of(margin)
    at_stake = stake(outcome, rules)
    defended = defenders_after(before.defenders, windfall(defence, rules), at_stake, rules)
    natural = windfall(attack, rules)
    attackers = attackers_after(before.attackers, natural, at_stake, defended.lost, rules)
    after = Budgets(attackers, defended.points, next_alert(margin, before.high_alert, rules))
    return Round(outcome, margin, defended.returned, after, who_debriefs(outcome), [])


def resolve_round(before: Budgets, attack: Roll, defence: Roll, rules: HouseRules) -> Round:
    """A round, with its explanation."""
    ruled, alert = settle_round(before, attack, defence, rules), before.high_alert
    outcome, margin, returned, after, debrief_by, _ = ruled
    steps = [
        rules.step("S1", f"Attackers: {_sum(attack)}, total {total(attack)}."),
        rules.step("S1", f"Defenders: {_sum(defence, alert)}, total {total(defence, alert)}."),
    ]
    for side, roll in (("Attackers", attack), ("Defenders", defence)):
        if roll.die == 20:
            text = f"Natural 20: the {side} gain {windfall(roll, rules)} first."
            steps.append(rules.step("S2", text, keys.NATURAL_20))
        elif roll.die == 1:
            steps.append(rules.step("SR5", f"The {side}' natural 1 has no special effect."))

    at_stake = stake(outcome, rules)
    moves = f"Attackers +{at_stake}, Defenders -{at_stake}" if at_stake else "no points move"
    priced = [STAKES[outcome]] if outcome.is_breach else []
    steps.append(rules.step("S3", f"Margin {margin}: {outcome.label.lower()}; {moves}.", *priced))
    lost = defenders_after(before.defenders, windfall(defence, rules), at_stake, rules).lost
    if lost < at_stake:
        gain = after.attackers - before.attackers - windfall(attack, rules)
        text = f"The Defenders had only {lost} to lose; the Attackers gain {gain}."
        steps.append(rules.step("SR2", text, keys.GAIN_ONLY_WHAT_IS_LOST))

    if outcome is Outcome.STOPPED:
        steps.append(rules.step("S4", f"Stopped by {-margin}, which sets next round's High Alert."))
        if alert:
            part = "counts toward it" if rules[keys.ALERT_COUNTS_TOWARD_NEXT] else "is taken off it"
            text = f"The old bonus of {alert} {part}, so the new one is {after.high_alert}."
            steps.append(rules.step("SR1", text, keys.ALERT_COUNTS_TOWARD_NEXT))
    elif alert:
        steps.append(rules.step("S4", f"High Alert {alert} lasted this one round and ends."))

    if debrief_by == "both":
        steps.append(obvious(rules.step("S6", "After a draw both teams debrief.")))
    else:
        steps.append(obvious(rules.step("S6", f"The {debrief_by.title()} lost and debrief.")))
    steps.append(return_step(after.defenders - returned, rules))
    return ruled._replace(steps=steps)


def _sum(roll: Roll, high_alert: int = 0) -> str:
    text = f"die {roll.die}"
    if roll.modifier:
        text += f" {'-' if roll.modifier < 0 else '+'} modifiers {abs(roll.modifier)}"
    if high_alert:
        text += f" + High Alert {high_alert}"
    return text


def pay(points: int, cost: int, team: str) -> int:
    if cost > points:
        raise Illegal("SR4", f"{team} have {points} points and cannot spend {cost}.")
    return points - cost


def require_few_items(count: int, team: str, rules: HouseRules) -> None:
    """With a deck, a team may use only so many items in one round (SR7)."""
    most = rules[keys.ITEMS_PER_ROUND]
    if count > most:
        raise Illegal(
            "SR7",
            f"{team} may use at most {most} of their items in a round, not {count}; "
            f"that is our ruling, and its key is situation.{keys.ITEMS_PER_ROUND.name}.",
        )


def suits(item_kinds: Sequence[str], round_kinds: Sequence[str]) -> bool:
    """Whether an item is meant for a round. One that names no kind suits, on either part (SR7)."""
    return not item_kinds or not round_kinds or bool(set(item_kinds) & set(round_kinds))
