"""A roll as it is said, such as 14+3 or "nat 20", and as its working is shown."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.core import values
from referee.core.display import EVERYONE, OpposedRoll, Total
from referee.core.errors import BadInput
from referee.core.explain import HouseRules
from referee.games.situation.rules import FACES, SIDES, Budgets, Roll, Round, Side, total, windfall
from referee.games.situation.state import SituationState, team

_LONGEST = 200
_DIE = re.compile(r"1?d20|(?:nat(?:ural)?\s*)?([0-9]+)", re.IGNORECASE)
_MODIFIER = re.compile(r"\s*([+-])\s*([+-]?)\s*([0-9]+)(?:\s*\(([^()]*)\))?")
_EXTRA_DIE = re.compile(r"[+-]\s*([0-9]*d[0-9]+)", re.IGNORECASE)


class Modifier(NamedTuple):
    amount: int
    label: str = ""

    def __str__(self) -> str:
        return f"{self.amount:+} ({self.label})" if self.label else f"{self.amount:+}"


class Said(NamedTuple):
    die: int | None
    modifiers: tuple[Modifier, ...]

    def __str__(self) -> str:
        return f"{self.die or 'd20'}" + "".join(map(str, self.modifiers))


def read_roll(raw: object) -> Said:
    words = values.typed(raw)
    opening = _DIE.match(words)
    if not opening or len(words) >= _LONGEST:
        raise _not_a_roll(words)
    modifiers, read_to = [], opening.end()
    while read_to < len(words):
        found = _MODIFIER.match(words, read_to)
        if not found:
            raise _not_a_roll(words)
        modifiers.append(_modifier(found))
        read_to = found.end()
    die = int(opening[1]) if opening[1] else None
    if die is not None and die not in FACES:
        shown = values.quoted(die)
        raise BadInput(f"A d20 shows 1 to 20, not {shown}; give the die, then modifiers: 18+3.")
    values.modifier(sum(each.amount for each in modifiers))
    return Said(die, tuple(modifiers))


def _modifier(found: re.Match[str]) -> Modifier:
    operator, sign, digits, label = found.groups("")
    if re.search(r"(?<!\w)[+-]\s*[0-9]", label):
        raise BadInput(
            f"{values.quoted(label)} is a label and would add nothing; "
            "put the number before it: 14+3 (honeypot)."
        )
    negative = (operator + sign).count("-") == 1
    amount = values.modifier(f"-{digits}" if negative else digits)
    return Modifier(amount, " ".join(values.note(label).split()))


def _not_a_roll(words: str) -> BadInput:
    if extra := _EXTRA_DIE.search(words[:_LONGEST]):
        return BadInput(f"Roll the {extra[1]} yourself and give the number rolled, as in 14+3.")
    return BadInput(f"{values.quoted(words)} is not a roll; write 14, 14+3, or d20+3 to roll it.")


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
    """Such as "Minor breach, Foxes (Attackers) 14+3 = 17 against Hens (Defenders) 15"."""
    parts = []
    for side in SIDES:
        part = _total(game, side, before, plays[side], ruled)
        unspoken = part.terms[len(plays[side].said.modifiers) :]
        working = str(plays[side].said) + "".join(f"{n:+} ({name})" for name, n in unspoken)
        parts.append(
            f"{part.name} {working} = {part.total}" if part.terms else f"{part.name} {working}"
        )
    return (
        f"{ruled.outcome.label}, {' against '.join(parts)}; "
        f"points {ruled.after.attackers} and {ruled.after.defenders}"
    )
