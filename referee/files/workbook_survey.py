"""A first pass through a workbook's XML, which checks its size and notes how its cells look.

calamine does neither. It allocates the whole rectangle that the cells span and a copy of every
repeated text, which can be gigabytes for a tiny file, and it gives a cell that shows 71% as 0.71.
It also knows nothing of raised or struck-out text, errors and hidden rows.
"""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat
from zipfile import ZipFile

from referee.core.errors import BadInput
from referee.files import number_formats
from referee.files.rows import MAX_ROWS, cell_text, check_size, column_number, raised_or_lowered

MAX_UNZIPPED = 200_000_000
MAX_ELEMENTS = 10_000_000
MAX_TEXT = 50_000_000
"""How many characters the cells may hold, with a repeated text counted each time."""
MAX_SPAN = 2_500_000
"""How many cells the sheets may span if most are empty, and how many may be merged downwards."""

_MAX_DEPTH = 100
_CHUNK = 1_000_000
_PLACE = re.compile(r"([A-Za-z]{1,3})([0-9]+)")
_ODS_NUMBERS = ("float", "percentage", "currency", "date", "time")
_ODS_CONTENT = ("value", "value-type", "formula")
"""The ends of the names of the attributes that put something in a cell."""

Attributes = dict[str, str]


class Look(NamedTuple):
    """How a cell looks: the code of its number format, its very text, or why it cannot be read."""

    code: str = number_formats.GENERAL
    text: str = ""
    fault: str = ""


Run = tuple[str, str]
"""A stretch of a cell's text, after its effect: "sup", "sub", "strike" or none."""

_STRUCK = Look(fault="is struck out")
_ERROR = Look(fault="holds an error; correct its formula")
_UNCALCULATED = Look(fault="holds a formula with no result; open the file and save it again")


def _look_of(runs: list[Run]) -> Look | None:
    """Text without what is struck out, and with its powers marked. None if it is plain."""
    if not any(effect for effect, _ in runs):
        return None
    pieces = []
    for effect, alike in groupby(runs, key=lambda run: run[0]):
        text = "".join(text for _, text in alike)
        if effect != "strike":
            after = text[len(text.rstrip()) :]
            pieces.append(raised_or_lowered(effect, text) + after if effect else text)
    text = re.sub("  +", " ", "".join(pieces)).strip()
    return Look(text=text) if text else _STRUCK


class Survey:
    """What has been counted so far. It refuses the workbook as soon as a limit is passed."""

    def __init__(self, archive: ZipFile, path: Path, widest: int) -> None:
        self.archive = archive
        self.looks: dict[tuple[str, int], dict[int, Look]] = {}
        """By sheet and line, and then by column. Both count from 1."""
        self.hidden: set[tuple[str, int]] = set()
        """The sheet and line of each hidden row."""
        self._path, self._widest = path, widest
        self._corners: dict[str, tuple[int, int]] = {}
        self._in_use = self._elements = self._text = self._merged = 0

    @property
    def merges_down(self) -> bool:
        """Whether any cell is merged downwards. Merges are looked for only in xlsx."""
        return self._merged > 0

    def _refusal(self, limit: str, advice: str) -> BadInput:
        return BadInput(f"{self._path} goes past the limit of {limit}; {advice}.")

    def count_cell(self, sheet: str, line: int, column: int) -> None:
        self._in_use += 1
        bottom, right = self._corners.get(sheet, (0, 0))
        if line > bottom or column > right:
            check_size(self._path, line, column, self._widest)
            self._corners[sheet] = max(bottom, line), max(right, column)

    def count_text(self, length: int) -> None:
        self._text += length
        if self._text > MAX_TEXT:
            raise self._refusal("50 million characters in its cells", "split or shorten it")

    def count_merged(self, rows: int) -> None:
        self._merged += rows
        if self._merged > MAX_SPAN:
            raise self._refusal("2.5 million rows in merged cells", "unmerge them")

    def check_span(self) -> None:
        spans = {sheet: bottom * right for sheet, (bottom, right) in self._corners.items()}
        if sum(spans.values()) > max(MAX_SPAN, 10 * self._in_use):
            sheet = max(spans, key=spans.__getitem__)
            bottom, right = self._corners[sheet]
            raise BadInput(
                f"{self._path}: sheet {sheet!r} is mostly empty, but reaches row {bottom:,} and "
                f"column {right}. Delete the stray cells far from the table, or save it as CSV."
            )

    def walk(self, part: str, reader: "_Reader") -> None:
        """Give one file of the archive to a reader, without ever holding the whole of it."""
        for chunk in self._chunks(part):  # counting is far quicker than parsing
            self._elements += chunk.count(b"<") - chunk.count(b"</")
            if self._elements > MAX_ELEMENTS:
                limit = "10 million cells, values and styles, counting empty cells"
                raise self._refusal(limit, "delete its unused rows and columns")
            if len(chunk) == _CHUNK and b"<" not in chunk:
                raise self._refusal("a million characters in one cell", "shorten that cell")
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = reader.enter, reader.leave
        parser.CharacterDataHandler, parser.EntityDeclHandler = reader.text, _refuse_entity
        for chunk in self._chunks(part):
            parser.Parse(chunk)
        parser.Parse(b"", True)

    def _chunks(self, part: str) -> Iterator[bytes]:
        with self.archive.open(part) as file:
            while chunk := file.read(_CHUNK):
                yield chunk


def _refuse_entity(*declaration: object) -> None:
    raise ValueError("A workbook defines no entities.")


def survey(archive: ZipFile, path: Path, widest: int) -> Survey:
    """A limit that is passed is a BadInput. Any other error means that the file is damaged."""
    if sum(part.file_size for part in archive.infolist()) > MAX_UNZIPPED:
        raise BadInput(f"{path} is over the limit of 200 MB unzipped; use a smaller file.")
    found = Survey(archive, path, widest)
    parts = {name.lower(): name for name in archive.namelist()}
    if "content.xml" in parts and "xl/workbook.xml" not in parts:
        found.walk("content.xml", _OdsContent(found))
    else:
        _survey_xlsx(found, parts)
    found.check_span()
    return found


class _Reader:
    """Takes an XML file's elements as they come, by their names without any prefix."""

    def __init__(self) -> None:
        self.inside = [""]
        """The elements that are open, the innermost last."""

    def enter(self, tag: str, attributes: Attributes) -> None:
        name = tag.rpartition(":")[2]
        self.start(name, attributes)
        self.inside.append(name)
        if len(self.inside) > _MAX_DEPTH:
            raise ValueError("No workbook is nested so deeply.")

    def leave(self, tag: str) -> None:
        self.end(self.inside.pop())

    def start(self, name: str, attributes: Attributes) -> None:
        """An element begins."""

    def end(self, name: str) -> None:
        """An element ends."""

    def text(self, text: str) -> None:
        """Some of the innermost element's text."""


class _Children(_Reader):
    """Hands on the attributes of each element to the taker that is named after its parent."""

    def __init__(self, takers: dict[str, Callable[[Attributes], object]]) -> None:
        super().__init__()
        self._takers = takers

    def start(self, name: str, attributes: Attributes) -> None:
        if taker := self._takers.get(self.inside[-1]):
            taker(attributes)


def _survey_xlsx(found: Survey, parts: dict[str, str]) -> None:
    strings = _SharedStrings()
    if "xl/sharedstrings.xml" in parts:
        found.walk(parts["xl/sharedstrings.xml"], strings)
    styles = _Styles()
    if "xl/styles.xml" in parts:
        found.walk(parts["xl/styles.xml"], styles)
    links: list[Attributes] = []
    sheets: list[Attributes] = []
    found.walk(parts["xl/_rels/workbook.xml.rels"], _Children({"Relationships": links.append}))
    found.walk(parts["xl/workbook.xml"], _Children({"sheets": sheets.append}))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in sheets:
        for key, link in sheet.items():
            if key.endswith(":id") and (target := targets.get(link)):
                part = target[1:] if target[0] == "/" else f"xl/{target}"
                reader = _XlsxSheet(found, sheet.get("name", ""), strings, styles)
                found.walk(parts.pop(part.lower()), reader)  # no two sheets share a file


def _effect(name: str, attributes: Attributes) -> str:
    """The effect that one element of an xlsx font gives to text, if any."""
    value = attributes.get("val", "true")
    if name == "strike":
        return name if value in ("true", "1") else ""
    return value[:3] if name == "vertAlign" and value != "baseline" else ""


class _Styles(_Reader):
    def __init__(self) -> None:
        super().__init__()
        self.looks: dict[str, Look] = {}
        """By its number, each style that changes how a number looks."""
        self.struck: set[str] = set()
        """The numbers of the styles whose font is struck out."""
        self._codes = {str(number): code for number, code in number_formats.BUILT_IN.items()}
        self._fonts: list[bool] = []
        self._count = 0

    def start(self, name: str, attributes: Attributes) -> None:
        if self.inside[-1] == "numFmts":
            self._codes[attributes["numFmtId"]] = attributes.get("formatCode", "")
        elif self.inside[-1] == "fonts":
            self._fonts.append(False)
        elif self.inside[-2:] == ["fonts", "font"]:
            self._fonts[-1] |= _effect(name, attributes) == "strike"
        elif self.inside[-1] == "cellXfs":
            code = self._codes.get(attributes.get("numFmtId", "0"), number_formats.UNKNOWN)
            if code.lower() not in ("general", "@", ""):
                self.looks[str(self._count)] = Look(code)
            if any(self._fonts[int(attributes.get("fontId", 0)) :][:1]):
                self.struck.add(str(self._count))
            self._count += 1


class _RichText(_Reader):
    """Gathers the runs of one xlsx text, whether it is shared or stands in its cell."""

    def __init__(self) -> None:
        super().__init__()
        self.runs: list[Run] = []
        self._effect = ""

    def start(self, name: str, attributes: Attributes) -> None:
        if name in ("r", "si", "is"):
            self._effect = ""
        elif self.inside[-1] == "rPr" and self._effect != "strike":
            self._effect = _effect(name, attributes) or self._effect

    def text(self, text: str) -> None:
        if self.inside[-1] == "t" and self.inside[-2] != "rPh":  # that is a pronunciation
            self.runs.append((self._effect, text))


class _SharedStrings(_RichText):
    def __init__(self) -> None:
        super().__init__()
        self.lengths: list[int] = []
        self.looks: dict[int, Look] = {}

    def end(self, name: str) -> None:
        if name == "si":
            if look := _look_of(self.runs):
                self.looks[len(self.lengths)] = look
            self.lengths.append(sum(len(text) for _, text in self.runs))
            self.runs = []


class _XlsxSheet(_RichText):
    def __init__(self, found: Survey, name: str, strings: _SharedStrings, styles: _Styles) -> None:
        super().__init__()
        self._found, self._name, self._strings, self._styles = found, name, strings, styles
        self._line = self._column = 0
        self._cell: Attributes = {}
        self._value = ""
        self._holds: set[str] = set()

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "c":
            self._cell, self._value, self._holds, self.runs = attributes, "", set(), []
            self._effect = ""
            if at := _PLACE.fullmatch(attributes.get("r", "")):
                self._line, self._column = int(at[2]), column_number(at[1])
            else:
                self._column += 1
        elif name in ("v", "is", "f"):
            self._holds.add(name)
        elif name == "row":
            self._line, self._column = int(attributes.get("r", self._line + 1)), 0
            if attributes.get("hidden") in ("1", "true") and self._line <= MAX_ROWS:
                self._found.hidden.add((self._name, self._line))
        elif name == "mergeCell":
            lines = [min(int(n), MAX_ROWS) for _, n in _PLACE.findall(attributes.get("ref", ""))]
            self._found.count_merged(max(lines, default=0) - min(lines, default=0))
        else:
            super().start(name, attributes)

    def text(self, text: str) -> None:
        if self.inside[-1] == "v":
            self._value += text
        else:
            super().text(text)

    def end(self, name: str) -> None:
        if name == "c" and self._holds:  # a cell that is only coloured in holds nothing
            self._found.count_cell(self._name, self._line, self._column)
            if look := self._look():
                self._found.looks.setdefault((self._name, self._line), {})[self._column] = look

    def _look(self) -> Look | None:
        kind, style, value = self._cell.get("t", "n"), self._cell.get("s", "0"), self._value.strip()
        if kind == "s" and value:
            self._found.count_text(self._strings.lengths[int(value)])
            rich = self._strings.looks.get(int(value))
        else:
            self._found.count_text(len(value) + sum(len(text) for _, text in self.runs))
            rich = _look_of(self.runs)
        if kind == "e":
            return _ERROR
        if "f" in self._holds and not value and not (kind == "str" and "v" in self._holds):
            return _UNCALCULATED
        if style in self._styles.struck and (value or self.runs):
            return _STRUCK
        return self._styles.looks.get(style) if kind in ("n", "d") else rich


class _OdsContent(_Reader):
    """In ods, one row or cell may stand for any number of copies of itself."""

    _CELLS = ("table-cell", "covered-table-cell")

    def __init__(self, found: Survey) -> None:
        super().__init__()
        self._found, self._name = found, ""
        self._lines = self._columns = range(1)
        self._cell: Attributes | None = None
        self._runs: list[Run] = []
        self._looks: dict[int, Look] = {}
        self._is_hidden = False
        self._style = ""
        self._effects: dict[str, str] = {}
        """The effect of each style that has one."""
        self._spans: list[str] = []
        """The effects of the cell and of the spans that are open in it, the innermost last."""

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "table":
            self._name, self._lines = attributes.get("table:name", ""), range(1)
        elif name == "table-row":
            self._lines = _following(self._lines, attributes.get("table:number-rows-repeated"))
            self._columns, self._looks = range(1), {}
            self._is_hidden = attributes.get("table:visibility", "visible") != "visible"
        elif name in self._CELLS:
            repeated = attributes.get("table:number-columns-repeated")
            self._columns = _following(self._columns, repeated)
            self._cell, self._runs = attributes, []
            self._spans = [self._effects.get(attributes.get("table:style-name", ""), "")]
        elif name == "span" and self._cell is not None:
            effect = self._effects.get(attributes.get("text:style-name", ""))
            self._spans.append(effect or self._spans[-1])
        elif name == "s" and self._cell is not None:  # a run of spaces
            self._count(max(int(attributes.get("text:c", 1)), 0))
            self.text(" ")
        elif name == "p":
            self.text("\n")
        elif name == "style":
            self._style = attributes.get("style:name", "")
        elif name == "text-properties":
            self._effects[self._style] = _ods_effect(attributes)

    def text(self, text: str) -> None:
        if self._cell is not None and "annotation" not in self.inside:
            self._runs.append((self._spans[-1], text))

    def end(self, name: str) -> None:
        if name in self._CELLS and self._cell is not None:
            self._end_cell(self._cell, "".join(text for _, text in self._runs))
            self._cell = None
        elif name == "span" and self._cell is not None:
            self._spans.pop()
        elif name == "table-row" and self._looks:
            self._found.looks |= {(self._name, line): self._looks for line in self._lines}

    def _end_cell(self, cell: Attributes, shown: str) -> None:
        held = [text for key, text in cell.items() if key.endswith(_ODS_CONTENT)]
        if not (shown.strip() or held):
            return
        self._found.count_cell(self._name, self._lines[-1], self._columns[-1])
        self._count(len(shown) + sum(map(len, held)))
        if self._is_hidden:
            self._is_hidden = False  # once is enough for a row
            self._found.hidden |= {(self._name, line) for line in self._lines}
        if look := self._look(cell, shown.strip()):
            self._looks |= dict.fromkeys(self._columns, look)

    def _look(self, cell: Attributes, shown: str) -> Look | None:
        kind = cell.get("office:value-type")
        if cell.get("calcext:value-type") == "error":
            return _ERROR
        if "table:formula" in cell and not kind and not self._runs:
            return _UNCALCULATED
        if kind == "percentage" and not shown:
            shown = f"{cell_text(float(cell.get('office:value', 0)) * 100)}%"
        look = _look_of(self._runs)
        if look or kind not in _ODS_NUMBERS or not shown:
            return look
        is_cut_off = not shown.strip("#")  # its column is too narrow
        return Look(number_formats.UNKNOWN) if is_cut_off else Look(text=shown)

    def _count(self, length: int) -> None:
        self._found.count_text(length * len(self._lines) * len(self._columns))


def _following(last: range, repeated: str | None) -> range:
    return range(last.stop, last.stop + int(repeated or 1))


def _ods_effect(properties: Attributes) -> str:
    """A style's position is "super", "sub", or how far it is raised, as in "-33% 58%"."""
    if properties.get("style:text-line-through-style", "none") != "none":
        return "strike"
    position = properties.get("style:text-position", "0")
    return "" if position.startswith("0") else "sub" if position.startswith(("sub", "-")) else "sup"
