"""Reading the numbers, text and short names that people type, within the product's limits.

Each reader takes what was typed or what a session file holds, so one check serves both.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar

from referee.core.errors import Ambiguous, BadInput

T = TypeVar("T")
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


def name_or_none(raw: object) -> str:
    """A name, or "" for none."""
    return name(raw) if raw else ""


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


def column_number(letters: str) -> int:
    """A is 1 and AA is 27."""
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def column_letters(number: int) -> str:
    """1 is A and 27 is AA."""
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)


def as_words(value: object) -> str:
    """A value as it is typed on one line, where a list has commas."""
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None else str(plain(value))


def measured(read: Callable[[object], T], unit: str) -> Callable[[object], T]:
    """A reader that also takes "1,000 K" for 1000, if the unit is K."""
    digits = r"[0-9]+|[0-9]{1,3}(?:[,\s][0-9]{3})+"
    pattern = rf"([+-]?(?:{digits}))\s*(?:{re.escape(unit)})?"

    def read_amount(raw: object) -> T:
        found = re.fullmatch(pattern, typed(raw), re.IGNORECASE)
        return read(re.sub(r"[,\s]", "", found[1]) if found else raw)

    return read_amount


_LISTED = 8


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s\-_/:.,\"()]+", folded(text))


def _starts(wanted: Sequence[str], name: str) -> bool:
    """Each typed word starts a word of the name, in order. A number is matched whole."""
    remaining = iter(_words(name))
    return all(
        any(word == start if start.isdigit() else word.startswith(start) for word in remaining)
        for start in wanted
    )


def matches(text: str, names: Collection[str]) -> list[str]:
    """The exact match if there is one, else every name with words that start so."""
    if text in names:
        return [text]
    sought, wanted = folded(text), _words(text)
    exact = [name for name in names if folded(name) == sought]
    return exact or [name for name in names if wanted and _starts(wanted, name)]


def match(text: str, names: Collection[str], what: str, *, exactly: bool = False) -> str:
    found = [name for name in names if name == text] if exactly else matches(text, names)
    if not found:
        raise BadInput(f"No {what} matches {quoted(text)}. {suggestion(text, names)}")
    return among(text, found)


def among(text: str, found: Sequence[str]) -> str:
    """The one name that was found, or the refusal that lists them all."""
    if len(found) > 1:
        raise Ambiguous(f"{quoted(text)} could be {listed(found, 'or')}; say which.", found)
    return found[0]


def one_of(names: Iterable[T], what: str) -> Callable[[object], T]:
    """A reader that gives the one of these values that was meant."""
    known = {str(name): name for name in names}
    return lambda raw: known[match(str(raw), known, what)]


def suggestion(text: str, names: Collection[str], otherwise: str | None = None) -> str:
    """The nearest names. With none near, `otherwise`, or else the names to choose from."""
    from difflib import SequenceMatcher

    sought = folded(text)[:100]

    def likeness(name: str) -> float:
        parts = (folded(name), *_words(name))
        return max(SequenceMatcher(None, sought, part).ratio() for part in parts)

    ranked = sorted(((likeness(name), name) for name in names), key=lambda pair: -pair[0])
    near = [name for score, name in ranked[:3] if score >= max(0.6, ranked[0][0] - 0.1)]
    if near:
        return f"Did you mean {listed(near, 'or')}?"
    if otherwise is not None:
        return otherwise
    return f"Choose {listed(list(names), 'or')}." if names else "There is none to choose from."


def listed(items: Sequence[str], last: str = "and") -> str:
    if len(items) > _LISTED:
        items = [*items[: _LISTED - 1], f"{len(items) - _LISTED + 1} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def in_order(names: Iterable[str]) -> list[str]:
    """Sorted as a person would: Conscript 2 before Conscript 10."""
    return sorted(names, key=_sort_key)


@lru_cache(maxsize=1024)  # the same pieces are sorted for every event of a log
def _sort_key(name: str) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(8), folded(name))


def owned_by(things: Mapping[str, Mapping[str, object]], player: str) -> list[str]:
    return in_order(name for name, thing in things.items() if thing["owner"] == player)


def distinct(names: Iterable[str], what: str) -> None:
    seen = set()
    for name in names:
        if folded(name) in seen:
            raise BadInput(f"Two {what} would be called {quoted(name)}; give each its own name.")
        seen.add(folded(name))
