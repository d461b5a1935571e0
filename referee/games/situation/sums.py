"""The working of a round: each team's die, what was added to it, and how its points moved."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.core.audience import EVERYONE
from referee.core.display import OpposedRoll, Total
from referee.core.explain import HouseRules
from referee.games.situation.notation import Said
from referee.games.situation.rules import SIDES, Budgets, Roll, Round, Side, total, windfall
from referee.games.situation.state import SituationState, team

Term = tuple[str, int]
"""A named amount, such as ("Honeypot", 2)."""


class TeamRoll(NamedTuple):
    """A team's roll as it was said, and the items and round's modifier that are added to it."""

    said: Said
    added: Sequence[Term]
    rules: HouseRules

    @property
    def terms(self) -> list[Term]:
        spoken = [(each.label or "modifier", each.amount) for each in self.said.modifiers]
        return [*spoken, *self.added]

    @property
    def roll(self) -> Roll:
        assert self.said.die
        return Roll(self.said.die, sum(amount for _, amount in self.terms))


def _total(
    game: SituationState, side: Side, before: Budgets, play: TeamRoll, ruled: Round
) -> Total:
    if side == "attackers":
        start, end, alert, returned = before.attackers, ruled.after.attackers, 0, 0
    else:
        start, end = before.defenders, ruled.after.defenders
        alert, returned = before.high_alert, ruled.returned
    natural = windfall(play.roll, play.rules)
    movements = [
        ("natural 20", natural),
        ("breach", end - returned - natural - start),
        ("return", returned),
    ]
    return Total(
        seat=side,
        name=team(game, side),
        die=play.roll.die,
        terms=[*play.terms, ("High Alert", alert)] if alert else play.terms,
        total=total(play.roll, alert),
        points_before=start,
        movements=[(cause, amount) for cause, amount in movements if amount],
        points_after=end,
    )


def opposed_roll(
    game: SituationState, before: Budgets, plays: Mapping[Side, TeamRoll], ruled: Round
) -> OpposedRoll:
    sides = [_total(game, side, before, plays[side], ruled) for side in SIDES]
    winner = "attackers" if ruled.margin > 0 else "defenders"
    return OpposedRoll(sides, winner if ruled.margin else None, EVERYONE)


def round_summary(
    game: SituationState, before: Budgets, plays: Mapping[Side, TeamRoll], ruled: Round
) -> str:
    """Such as "Round 1: Minor breach, Foxes (Attackers) 14+3 = 17 against Hens (Defenders) 15"."""
    parts = []
    for side in SIDES:
        part = _total(game, side, before, plays[side], ruled)
        unspoken = part.terms[len(plays[side].said.modifiers) :]
        working = str(plays[side].said) + "".join(f"{n:+} ({name})" for name, n in unspoken)
        parts.append(
            f"{part.name} {working} = {part.total}" if part.terms else f"{part.name} {working}"
        )
    return (
        f"Round {game['round']}: {ruled.outcome.label}, {' against '.join(parts)}; "
        f"points {ruled.after.attackers} and {ruled.after.defenders}"
    )
