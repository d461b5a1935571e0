"""What a game can show, and to whom, as plain data. Each front end draws it in its own way."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from string import ascii_uppercase
from typing import Literal, NamedTuple


class Audience(NamedTuple):
    """Who may see something. The referee sees everything, and by default nobody else does."""

    everyone: bool = False
    seats: tuple[str, ...] = ()
    sealed: bool = False
    """Whether even the referee sees it only by asking to look."""

    def admits(self, seat: str | None) -> bool:
        return self.everyone or seat in self.seats


REFEREE = Audience()
EVERYONE = Audience(everyone=True)


Side = Literal["red", "blue"]
"""The colours that a map can give to its sides."""
Tint = Literal["sand", "green", "grey", "tan", "violet"]
Direction = Literal["N", "NE", "SE", "S", "SW", "NW"]


class MapTerrain(NamedTuple):
    """A kind of ground, and how it is drawn."""

    name: str
    tint: Tint
    shape: str = ""
    """An SVG path around the middle of a tile, which is 80 wide and 70 high."""
    word: str = ""
    """In text, up to three characters."""
    sign: str = "_"
    """In text, one character for where a unit leaves no room for the word."""
    solid: bool = False
    """Nothing can stand on it, so in text its sign fills the tile."""


class MapUnit(NamedTuple):
    side: Side
    type: str
    """In text, its initial stands for it."""
    health: int
    supply: int
    reaction: str | None = None
    facing: Direction | None = None
    yet_to_act: bool = False
    """It is its side's turn, and it can still use its action."""
    low_supply: bool = False
    reaction_mark: str = ""
    """The character that every drawing puts beside it while its reaction is armed."""
    urgent: bool = False
    """In text, the mark must show even where that leaves no room for its supply."""


class MapBuilding(NamedTuple):
    kind: str
    status: str
    sign: str
    """In text, one character for where a unit leaves no room for its kind."""
    change: Literal["", "+", "-"] = ""
    """Whether it is going up or coming down."""


class MapTile(NamedTuple):
    name: str
    """The column's letters and the row's number, as in C4."""
    column: int
    """From 0, as is the row. The hexes are flat-topped, and odd columns sit half a tile lower."""
    row: int
    terrain: MapTerrain
    owner: Side | None = None
    connected: bool = False
    """An owned tile that is not connected is drawn as cut off."""
    building: MapBuilding | None = None
    watched_by: Sequence[Side] = ()
    marked: bool = False
    """Picked out for the reader, as is each tile that a unit can move to."""
    unit: MapUnit | None = None
    heat: float = 0
    """How much happened here, where the busiest tile is 1. Only a picture shows it."""


class MapSymbols(NamedTuple):
    """Everything that can appear on a game's maps, in the order of the legend."""

    terrains: Sequence[MapTerrain]
    units: Mapping[str, str]
    """For each type, an SVG path that fits the upper half of a counter 40 across."""
    reactions: Mapping[str, str]
    """The mark of each."""
    legend: str
    """What the signs mean when the map is drawn as text."""


class MapArrow(NamedTuple):
    """An order, drawn over the tiles. One that begins where it ends is a ring."""

    start: str
    end: str
    aimed: bool = False
    """Whether it is aimed at a unit, and not a move."""
    number: int = 0
    """Its place among several orders, which appear one after another."""


class HexMap(NamedTuple):
    title: str
    width: int
    """In tiles, as is the height."""
    height: int
    focus: str
    """The tile to keep in view when there is no room for the whole map."""
    tiles: Sequence[MapTile]
    """Every tile, down each column in turn."""
    symbols: MapSymbols
    legend: bool = True
    """Whether to explain the signs under the map. A short screen turns this off."""
    audience: Audience = REFEREE
    arrows: Sequence[MapArrow] = ()

    def at(self, column: int, row: int) -> MapTile:
        return self.tiles[column * self.height + row]


class Style(StrEnum):
    """What a piece of text is. Each front end decides how that looks."""

    PLAIN = "plain"
    STRONG = "strong"
    ASIDE = "aside"
    """A legend or a hint, which a short screen may leave out."""
    WARNING = "warning"
    ANSWER = "answer"
    HOUSE_RULE = "house-rule"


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
    current: int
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
    as_hearts: bool = False
    """Whether a page may draw it as a row of hearts, if it is small."""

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


def window(count: int, chosen: int, room: int) -> range:
    """Which of some lines or columns to show in so much room, with the chosen one in the middle."""
    first = max(0, min(chosen - room // 2, count - room))
    return range(first, min(count, first + room))


def shortened(text: str, limit: int = 60) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


# Control codes, line breaks, and the marks that reverse the direction of the text after them.
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """Text that can only be text: white space as spaces, and other controls spelled out."""
    return _UNSEEN.sub(lambda m: " " if m[0] in "\t\r\n" else ascii(m[0])[1:-1], text)
