"""A roll as it is said: 14, 14+3, "14 + 3 - 1", or d20+3 to have it rolled."""

import re
from typing import NamedTuple

from referee.core import values
from referee.core.errors import BadInput
from referee.games.situation.rules import FACES


class Said(NamedTuple):
    die: int | None
    modifiers: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.die or 'd20'}" + "".join(f"{each:+}" for each in self.modifiers)


def read_roll(raw: object) -> Said:
    words = values.typed(raw).lower()
    found = len(words) < 200 and re.fullmatch(r"(1?d20|[0-9]+)((?:\s*[+-]\s*[0-9]+)*)", words)
    if not found:
        raise BadInput(f"{values.quoted(raw)} is not a roll; write 14, 14+3, or d20+3 to roll it.")
    die = None if "d" in found[1] else int(found[1])
    if die is not None and die not in FACES:
        shown = values.quoted(die)
        raise BadInput(f"A d20 shows 1 to 20, not {shown}; give the die, then modifiers: 18+3.")
    terms = re.findall(r"[+-][0-9]+", re.sub(r"\s", "", found[2]))
    modifiers = tuple(values.modifier(term) for term in terms)
    values.modifier(sum(modifiers))
    return Said(die, modifiers)
