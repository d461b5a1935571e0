"""Reading a number as a scoreboard writes it, with its thousands set apart and its unit."""

import re
from collections.abc import Callable
from typing import TypeVar

from referee.core.values import typed

T = TypeVar("T")


def measured(read: Callable[[object], T], unit: str) -> Callable[[object], T]:
    """A reader that also takes "1,000 K" for 1000, if the unit is K."""
    digits = r"[0-9]+|[0-9]{1,3}(?:[,\s][0-9]{3})+"
    pattern = rf"([+-]?(?:{digits}))\s*(?:{re.escape(unit)})?"

    def read_amount(raw: object) -> T:
        found = re.fullmatch(pattern, typed(raw), re.IGNORECASE)
        return read(re.sub(r"[,\s]", "", found[1]) if found else raw)

    return read_amount
