"""A roll as it is said: 14, 14+3, "nat 20", "14 + 3 (honeypot)", or d20+3 to have it rolled."""

import re
from typing import NamedTuple

from referee.core import values
from referee.core.errors import BadInput
from referee.games.situation.rules import FACES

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
