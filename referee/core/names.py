"""Finding the thing a referee means from a few typed letters."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from referee.core.errors import Ambiguous, BadInput
from referee.core.values import quoted

T = TypeVar("T")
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
