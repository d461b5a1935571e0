"""What GIFT and Moodle's XML have in common."""

import re
from collections.abc import Sequence

from referee.core.names import listed

FULL_CREDIT = 100
_ROUNDING = 4
"""People write a sixth as 17%."""


def credited(texts: Sequence[str], weights: Sequence[float], *, has_choices: bool) -> list[str]:
    """The right answers. Part of the credit counts only where several answers share it."""
    pairs = [pair for pair in zip(texts, weights, strict=True) if has_choices or pair[0] != "*"]
    full = [text for text, weight in pairs if weight >= FULL_CREDIT]
    shares = [(text, weight) for text, weight in pairs if weight > 0]
    total = sum(weight for _, weight in shares)
    are_shares = has_choices and len(shares) > 1 and total <= FULL_CREDIT + _ROUNDING
    return full or [text for text, _ in shares if are_shares]


def is_shared(weights: Sequence[float]) -> bool:
    """Whether no answer earns full credit alone, so that all the right ones are needed."""
    return all(weight < FULL_CREDIT for weight in weights)


def in_words(answer: str) -> str:
    """A short answer whose * stands for any text, as the referee is to judge it."""
    pieces = [piece.replace("\\*", "*").strip() for piece in re.split(r"(?<!\\)\*", answer)]
    parts = ['"' + piece + '"' for piece in pieces if piece]
    if len(pieces) == 1:
        return pieces[0]
    if not parts or (pieces[0] and pieces[-1] and not re.search(r"[^\W\d]{2}\*", answer)):
        return answer  # its sign is meant as it stands, as in 2*3
    start = [f"starts with {parts.pop(0)}"] if pieces[0] else []
    end = [f"ends with {parts.pop()}"] if pieces[-1] else []
    middle = [f"contains {' and then '.join(parts)}"] if parts else []
    return f"Any answer that {listed(start + middle + end)}"


def with_tolerance(value: str, tolerance: str) -> str:
    return f"{value} ± {tolerance}" if re.match(r"[^eE]*[1-9]", tolerance) else value


def domain_of(category: str) -> str:
    """The last step of a path that Moodle exported; anything else whole, as "CI/CD" must be."""
    if not re.match(r"\$\w+\$/|top(?:/|$)", category):
        return category.replace("//", "/")
    last = re.split("(?<!/)/(?!/)", category)[-1].replace("//", "/")
    return "" if last == "top" else last
