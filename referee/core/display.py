"""What a game can show, as plain data. Each front end draws it in its own way."""

import re
from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction
from string import ascii_uppercase
from typing import NamedTuple

from referee.core.audience import REFEREE, Audience
from referee.core.hexmap import HexMap


class Style(StrEnum):
    """What a piece of text is. Each front end decides how that looks."""

    PLAIN = "plain"
    STRONG = "strong"
    ASIDE = "aside"
    """A legend or a hint, which a short screen may leave out."""
    WARNING = "warning"
    ANSWER = "answer"
    HOUSE_RULE = "house-rule"
    FAINT = "faint"
    """The lines and labels of a drawing."""
    SIDE_RED = "side-red"
    SIDE_BLUE = "side-blue"
    FORCE_RED = "force-red"
    """A side's units and the tiles they watch, which stand out from the ground it owns."""
    FORCE_BLUE = "force-blue"
    FOREST = "forest"
    CITY = "city"
    BUILDING = "building"
    MARKED = "marked"


class Heading(NamedTuple):
    text: str
    audience: Audience = REFEREE


class Paragraph(NamedTuple):
    text: str
    style: Style = Style.PLAIN
    indent: int = 0
    audience: Audience = REFEREE
    pasteable: bool = False
    """It holds a command to copy, so no line break may be put into it."""


class Grid(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[object]]
    title: str = ""
    audience: Audience = REFEREE
    one_line_rows: bool = False
    """In a pipe, a row is never wrapped, so that a program can read a line at a time."""


class QuestionCard(NamedTuple):
    """A question as it is put to a player. Its answer is a block of its own."""

    text: str
    choices: Sequence[str] = ()
    audience: Audience = REFEREE


class Judgement(NamedTuple):
    """Whether an answer was right, once it has been judged."""

    right: bool
    text: str
    """Who said what, and what the answer was. It says right or wrong in words too."""
    explanation: str = ""
    audience: Audience = REFEREE


class Phases(NamedTuple):
    """The steps that something goes through, and the one it has reached."""

    names: Sequence[str]
    current: int | None
    audience: Audience = REFEREE


class Brief(NamedTuple):
    """A scene to be read out."""

    title: str
    text: str
    audience: Audience = REFEREE
    verbatim: bool = False
    """Whether its spacing matters too, as in an email or a log. Line breaks always do."""


class Total(NamedTuple):
    """One side's part in an opposed roll."""

    seat: str
    name: str
    die: int
    terms: Sequence[tuple[str, int]]
    """What is added to the die, each with its name."""
    total: int
    points_before: int
    movements: Sequence[tuple[str, int]]
    """Each gain or loss of points, with its cause."""
    points_after: int


class OpposedRoll(NamedTuple):
    sides: Sequence[Total]
    winner: str | None
    """The winning seat."""
    audience: Audience = REFEREE


class Figure(NamedTuple):
    """One number on a scoreboard: HP 2 of 3 is Figure("HP", 2, 3)."""

    label: str
    value: object
    most: object = None
    is_limit: bool = False
    """Whether reaching `most` loses the game."""

    @property
    def text(self) -> object:
        return self.value if self.most is None else f"{self.value}/{self.most}"


class Piece(NamedTuple):
    """Something that a side holds, such as a unit, a Facility or an item."""

    name: str
    figures: Sequence[Figure] = ()
    marks: Sequence[str] = ()
    """Its conditions and traits, a word or two each."""


class SideScore(NamedTuple):
    seat: str
    """The name that prompts and audiences use for this team or player."""
    name: str
    figures: Sequence[Figure]
    """The most important comes first."""
    marks: Sequence[str] = ()
    pieces: Sequence[Piece] = ()
    to_play: bool = False


class Scoreboard(NamedTuple):
    sides: Sequence[SideScore]
    grids: Sequence[Grid] = ()
    """A terminal's layout of the same facts, where the one that `as_grid` gives will not do."""
    audience: Audience = REFEREE

    def as_grid(self) -> Grid:
        """A row for each side, and a column for each of its figures."""
        figures = [{each.label: each.text for each in side.figures} for side in self.sides]
        labels = list(dict.fromkeys(label for own in figures for label in own))
        rows = []
        for side, own in zip(self.sides, figures, strict=True):
            rest = ", ".join([*side.marks, *(piece.name for piece in side.pieces)])
            rows.append((side.name, *(own.get(label, "") for label in labels), rest))
        return Grid(("", *labels, ""), rows, audience=self.audience)


Block = (
    Heading
    | Paragraph
    | Grid
    | QuestionCard
    | Judgement
    | Phases
    | Brief
    | OpposedRoll
    | Scoreboard
    | HexMap
)


def seen_by(blocks: Sequence[Block], seat: str | None) -> list[Block]:
    """The blocks that a seat may see; with no seat, those for a screen that all can see."""
    return [block for block in blocks if block.audience.admits(seat)]


def in_the_room(blocks: Sequence[Block]) -> list[Block]:
    """For a terminal that players may glimpse: what is public, and the referee's warnings."""
    return [b for b in blocks if b.audience.everyone or getattr(b, "style", None) is Style.WARNING]


def lettered(choices: Sequence[str]) -> dict[str, str]:
    """Each choice as it is read out: "B) Paris". Those past Z have no letter."""
    letters = dict(zip(choices, ascii_uppercase, strict=False))
    return {text: f"{letters[text]}) {text}" if text in letters else text for text in choices}


class Chart(NamedTuple):
    """Lines or bars over a shared axis, for the report."""

    title: str
    axis: str
    ticks: Sequence[int]
    series: dict[str, Sequence[float]]
    labels: Sequence[str] = ()
    """What to write at each tick, in place of its number."""
    intervals: Sequence[Sequence[tuple[float, float]]] = ()
    """For each series, the low and high end of each of its values."""
    bars: bool = False


class CaptionedMap(NamedTuple):
    """A map as it stood at one moment, for the report."""

    caption: str
    hexmap: HexMap


ReportBlock = Heading | Paragraph | Grid | Chart | CaptionedMap


def without_asides(blocks: Sequence[Block]) -> list[Block]:
    """Without legends and hints, for a short screen."""
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, HexMap):
            kept.append(block._replace(legend=False))
        elif not (isinstance(block, Paragraph) and block.style is Style.ASIDE):
            kept.append(block)
    return kept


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
