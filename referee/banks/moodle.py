"""What GIFT and Moodle's XML have in common."""

import re
from collections.abc import Sequence

FULL_CREDIT = 100


def credited(texts: Sequence[str], weights: Sequence[float], *, has_choices: bool) -> list[str]:
    """The right answers. Part of the credit counts only where several answers share all of it."""
    pairs = [pair for pair in zip(texts, weights, strict=True) if has_choices or pair[0] != "*"]
    full = [text for text, weight in pairs if weight >= FULL_CREDIT]
    shares = [text for text, weight in pairs if weight > 0]
    return full or (shares if len(shares) > 1 else [])


def with_tolerance(value: str, tolerance: str) -> str:
    return f"{value} ± {tolerance}" if re.match(r"[^eE]*[1-9]", tolerance) else value


def domain_of(category: str) -> str:
    """The last step of a path that Moodle exported; anything else whole, as "CI/CD" must be."""
    if not re.match(r"\$\w+\$/|top(?:/|$)", category):
        return category.replace("//", "/")
    last = re.split("(?<!/)/(?!/)", category)[-1].replace("//", "/")
    return "" if last == "top" else last
