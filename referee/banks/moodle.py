"""What GIFT and Moodle's XML have in common."""

import re
from collections.abc import Sequence

FULL_CREDIT = 100
_ROUNDING = 4
"""People write a sixth as 17%."""


def credited(texts: Sequence[str], weights: Sequence[float], *, has_choices: bool) -> list[str]:
    """The right answers. Part of the credit counts only where several answers share it."""
    pairs = [pair for pair in zip(texts, weights, strict=True) if has_choices or pair[0] != "*"]
    full = [text for text, weight in pairs if weight >= FULL_CREDIT]
    shares = [(text, weight) for text, weight in pairs if weight > 0]
    total = sum(weight for _, weight in shares)
    is_shared = has_choices and len(shares) > 1 and total <= FULL_CREDIT + _ROUNDING
    return full or [text for text, _ in shares if is_shared]


def with_tolerance(value: str, tolerance: str) -> str:
    return f"{value} ± {tolerance}" if re.match(r"[^eE]*[1-9]", tolerance) else value


def domain_of(category: str) -> str:
    """The last step of a path that Moodle exported; anything else whole, as "CI/CD" must be."""
    if not re.match(r"\$\w+\$/|top(?:/|$)", category):
        return category.replace("//", "/")
    last = re.split("(?<!/)/(?!/)", category)[-1].replace("//", "/")
    return "" if last == "top" else last
