"""Reading the numbers and text people type, within the product's limits.

Each reader takes what was typed or what a session file holds, so one check serves both.
"""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

from referee.core.errors import BadInput

Data = dict[str, Any]
"""Data that TOML can hold."""

MAX_POINTS = 10**15
MAX_STAT = 1000
MAX_NAME = 80
MAX_NOTE = 10_000

# Phones and word processors turn a typed minus into one of these.
_MINUS = str.maketrans("−–", "--")


def quoted(raw: object) -> str:
    """What was typed, short enough to repeat in a message."""
    typed = str(raw)
    return f"'{typed}'" if len(typed) <= 40 else f"'{typed[:37]}...'"


def typed(raw: object) -> str:
    return str(raw).translate(_MINUS).strip()


def whole(low: int, high: int) -> Callable[[object], int]:
    def read(raw: object) -> int:
        digits = typed(raw)
        if re.fullmatch(r"[+-]?[0-9]{1,20}", digits) and low <= int(digits) <= high:
            return int(digits)
        raise BadInput(f"{quoted(raw)} is not a whole number from {bound(low)} to {bound(high)}.")

    return read


def bound(number: float) -> str:
    return f"{number:,}".replace(f"{MAX_POINTS:,}", "10^15")


points = whole(0, MAX_POINTS)
signed_points = whole(-MAX_POINTS, MAX_POINTS)
stat = whole(0, MAX_STAT)
positive_stat = whole(1, MAX_STAT)
modifier = whole(-MAX_STAT, MAX_STAT)


def within_limit(total: int, what: str) -> int:
    if total > MAX_POINTS:
        raise BadInput(f"{what} would pass the limit of 10^15; adjust it downward first.")
    return total


def _decimal(raw: object) -> Fraction | None:
    digits = typed(raw).replace(",", ".")
    # Three decimals after a comma would be somebody's thousands.
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,15})?|\.[0-9]{1,15}", digits) and not re.fullmatch(
        r"[1-9][0-9]*,[0-9]{3}", typed(raw)
    ):
        return Fraction(digits)
    return None


def halves(low: Fraction = Fraction(0)) -> Callable[[object], Fraction]:
    def read(raw: object) -> Fraction:
        value = _decimal(raw)
        if value is None or value.denominator > 2 or not low <= value <= MAX_STAT:
            raise BadInput(f"{quoted(raw)} is not from {plain(low)} to 1,000 in halves, like 2.5.")
        return value

    return read


def signed_halves(raw: object) -> Fraction:
    words = typed(raw)
    size = halves()(words.removeprefix("+").removeprefix("-"))
    return -size if words.startswith("-") else size


def chance(raw: object) -> Fraction:
    words = typed(raw)
    value = _decimal(words.removesuffix("%"))
    if value is not None and words.endswith("%"):
        value /= 100
    elif ratio := re.fullmatch(r"([0-9]{1,9})/([1-9][0-9]{0,8})", words):
        value = Fraction(int(ratio[1]), int(ratio[2]))
    if value is None or value > 1:
        raise BadInput(f"{quoted(raw)} is not a chance; write 0.7, 70% or 7/10.")
    return value


def yes_no(raw: object) -> bool:
    word = typed(raw).casefold()
    if word in ("true", "yes", "y", "on", "1"):
        return True
    if word in ("false", "no", "n", "off", "0"):
        return False
    raise BadInput(f"{quoted(raw)} is neither yes nor no.")


def _text(raw: object, limit: int, what: str) -> str:
    words = str(raw).strip()
    if len(words) > limit:
        raise BadInput(f"{what} holds at most {limit:,} characters; this has {len(words):,}.")
    if re.search("[\ud800-\udfff]", words):
        raise BadInput(f"{what} must be valid Unicode; retype it in a UTF-8 terminal.")
    return words


def name(raw: object) -> str:
    if words := " ".join(_text(raw, MAX_NAME, "A name").split()):
        return unicodedata.normalize("NFC", words)
    raise BadInput("A name cannot be empty.")


def note(raw: object) -> str:
    """Free text, which may be empty."""
    return _text(raw, MAX_NOTE, "A note")


def remark(raw: object) -> str:
    """Free text that has to say something."""
    if words := note(raw):
        return words
    raise BadInput("There is nothing to record; type a few words.")


def file_name(raw: object) -> str:
    if words := _text(raw, MAX_NOTE, "A file's name"):
        return words
    raise BadInput("A file's name cannot be empty.")


def plain(value: object) -> Any:
    """A value as TOML and JSON hold it. Halves are exact as floats; TOML has no null."""
    if isinstance(value, bool | int | float):
        return value
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else float(value)
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items() if item is not None}
    if type(value) is list or type(value) is tuple:
        return [plain(item) for item in value]
    return str(value)


def as_words(value: object) -> str:
    """A value as it is typed on one line, where a list has commas."""
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None else str(plain(value))


T = TypeVar("T")


def measured(read: Callable[[object], T], unit: str) -> Callable[[object], T]:
    """A reader that also takes "1,000 K" for 1000, if the unit is K."""
    digits = r"[0-9]+|[0-9]{1,3}(?:[,\s][0-9]{3})+"
    pattern = rf"([+-]?(?:{digits}))\s*(?:{re.escape(unit)})?"

    def read_amount(raw: object) -> T:
        found = re.fullmatch(pattern, typed(raw), re.IGNORECASE)
        return read(re.sub(r"[,\s]", "", found[1]) if found else raw)

    return read_amount
