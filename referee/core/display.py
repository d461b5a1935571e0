"""What a game can show, as plain data. The terminal and the report each draw it their own way."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

Span = tuple[str, str]
"""Text and its terminal style, such as "bold red"."""


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str
    style: str = ""
    indent: int = 0


class Grid(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[object]]
    title: str = ""


class Picture(NamedTuple):
    """Lines of text that are never wrapped, drawn to fit a width in columns."""

    draw: Callable[[int], Sequence[Sequence[Span]]]


Block = Heading | Paragraph | Grid | Picture


class Chart(NamedTuple):
    """Lines over a shared axis, for the report."""

    title: str
    axis: str
    ticks: Sequence[int]
    series: dict[str, Sequence[int]]


class Drawings(NamedTuple):
    """Captioned pictures for the report, each as SVG and as plain text."""

    pictures: Sequence[tuple[str, str, str]]


ReportBlock = Heading | Paragraph | Grid | Chart | Drawings


def without_asides(blocks: Sequence[Block]) -> list[Block]:
    """Without legends and hints, for a short screen."""
    return [b for b in blocks if not (isinstance(b, Paragraph) and b.style == "dim")]


def percent(chance: Fraction) -> str:
    if 0 < chance < Fraction(1, 2000):
        return "<0.1%"
    if Fraction(1999, 2000) <= chance < 1:
        return ">99.9%"
    return f"{tenths(chance * 100)}%"


def tenths(number: Fraction, plus: str = "") -> str:
    """To one decimal place, exactly: a float would lose digits of a large budget."""
    rounded = int(abs(number) * 10 + Fraction(1, 2))
    return f"{'-' if number < 0 and rounded else plus}{rounded // 10}.{rounded % 10}"


def bar(share: Fraction, width: int = 20) -> str:
    """A bar of `width` columns at a share of 1. Any share above 0 shows."""
    eighths = max(int(share * width * 8), 1 if share else 0)
    return "█" * (eighths // 8) + ("", "▏", "▎", "▍", "▌", "▋", "▊", "▉")[eighths % 8]


def chances_grid(chances: dict[str, Fraction]) -> Grid:
    rows = [(label, bar(chance), percent(chance), chance) for label, chance in chances.items()]
    return Grid(("Outcome", "", "Chance", "Exactly"), rows)


def shortened(text: str, limit: int = 60) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


# Control codes, line breaks, and the marks that reverse the direction of the text after them.
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """Text that can only be text: white space as spaces, and other controls spelled out."""
    return _UNSEEN.sub(lambda m: " " if m[0] in "\t\r\n" else ascii(m[0])[1:-1], text)
