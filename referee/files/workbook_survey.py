"""A first pass through a workbook's XML, which checks its size and notes how its numbers look.

calamine does neither. It allocates the whole rectangle that the cells span and a copy of every
repeated text, which can be gigabytes for a tiny file, and it gives a cell that shows 71% as 0.71.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat
from zipfile import ZipFile

from referee.core.errors import BadInput
from referee.files import number_formats
from referee.files.rows import MAX_ROWS, cell_text, check_size, column_number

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
    """How a number looks: xlsx gives the code of its format, and ods the very text."""

    code: str = number_formats.GENERAL
    text: str = ""


class Survey:
    """What has been counted so far. It refuses the workbook as soon as a limit is passed."""

    def __init__(self, archive: ZipFile, path: Path) -> None:
        self.archive = archive
        self.looks: dict[tuple[str, int], dict[int, Look]] = {}
        """By sheet and line, and then by column. Both count from 1."""
        self._path = path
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
            check_size(self._path, line, column)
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


def survey(archive: ZipFile, path: Path) -> Survey:
    """A limit that is passed is a BadInput. Any other error means that the file is damaged."""
    if sum(part.file_size for part in archive.infolist()) > MAX_UNZIPPED:
        raise BadInput(f"{path} is over the limit of 200 MB unzipped; use a smaller file.")
    found = Survey(archive, path)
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
    styles = _styles(found, parts["xl/styles.xml"]) if "xl/styles.xml" in parts else {}
    links: list[Attributes] = []
    sheets: list[Attributes] = []
    found.walk(parts["xl/_rels/workbook.xml.rels"], _Children({"Relationships": links.append}))
    found.walk(parts["xl/workbook.xml"], _Children({"sheets": sheets.append}))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in sheets:
        for key, link in sheet.items():
            if key.endswith(":id") and (target := targets.get(link)):
                part = target[1:] if target[0] == "/" else f"xl/{target}"
                reader = _XlsxSheet(found, sheet.get("name", ""), strings.lengths, styles)
                found.walk(parts.pop(part.lower()), reader)  # no two sheets share a file


def _styles(found: Survey, part: str) -> dict[str, Look]:
    """By its number, each style that changes how a value looks."""
    codes = {str(number): code for number, code in number_formats.BUILT_IN.items()}
    used: list[str] = []
    takers: dict[str, Callable[[Attributes], object]] = {
        "numFmts": lambda each: codes.update({each["numFmtId"]: each.get("formatCode", "")}),
        "cellXfs": lambda each: used.append(each.get("numFmtId", "0")),
    }
    found.walk(part, _Children(takers))
    looks = (Look(codes.get(number, number_formats.UNKNOWN)) for number in used)
    plain = ("general", "@", "")
    return {str(n): look for n, look in enumerate(looks) if look.code.lower() not in plain}


class _SharedStrings(_Reader):
    def __init__(self) -> None:
        super().__init__()
        self.lengths: list[int] = []

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "si":
            self.lengths.append(0)

    def text(self, text: str) -> None:
        if self.inside[-1] == "t" and self.lengths:
            self.lengths[-1] += len(text)


class _XlsxSheet(_Reader):
    def __init__(
        self, found: Survey, name: str, strings: list[int], styles: dict[str, Look]
    ) -> None:
        super().__init__()
        self._found, self._name, self._strings, self._styles = found, name, strings, styles
        self._line = self._column = 0
        self._cell: Attributes = {}
        self._value = ""

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "c":
            self._cell, self._value = attributes, ""
            if at := _PLACE.fullmatch(attributes.get("r", "")):
                self._line, self._column = int(at[2]), column_number(at[1])
            else:
                self._column += 1
        elif name in ("v", "is"):  # a cell that is only coloured in has neither
            self._found.count_cell(self._name, self._line, self._column)
            look = self._styles.get(self._cell.get("s", "0"))
            if look and self._cell.get("t", "n") in ("n", "d"):
                self._found.looks.setdefault((self._name, self._line), {})[self._column] = look
        elif name == "row":
            self._line, self._column = int(attributes.get("r", self._line + 1)), 0
        elif name == "mergeCell":
            lines = [min(int(n), MAX_ROWS) for _, n in _PLACE.findall(attributes.get("ref", ""))]
            self._found.count_merged(max(lines, default=0) - min(lines, default=0))

    def text(self, text: str) -> None:
        if self.inside[-1] == "v" and self._cell.get("t") == "s":
            self._value += text
        elif self.inside[-1] in ("v", "t"):
            self._found.count_text(len(text))

    def end(self, name: str) -> None:
        if name == "v" and self._value.strip():
            self._found.count_text(self._strings[int(self._value)])


class _OdsContent(_Reader):
    """In ods, one row or cell may stand for any number of copies of itself."""

    _CELLS = ("table-cell", "covered-table-cell")

    def __init__(self, found: Survey) -> None:
        super().__init__()
        self._found, self._name = found, ""
        self._lines = self._columns = range(1)
        self._cell: Attributes | None = None
        self._shown: list[str] = []
        self._looks: dict[int, Look] = {}

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "table":
            self._name, self._lines = attributes.get("table:name", ""), range(1)
        elif name == "table-row":
            self._lines = _following(self._lines, attributes.get("table:number-rows-repeated"))
            self._columns, self._looks = range(1), {}
        elif name in self._CELLS:
            repeated = attributes.get("table:number-columns-repeated")
            self._columns = _following(self._columns, repeated)
            self._cell, self._shown = attributes, []
        elif name == "s" and self._cell is not None:  # a run of spaces
            self._count(max(int(attributes.get("text:c", 1)), 0))
            self.text(" ")
        elif name == "p":
            self.text("\n")

    def text(self, text: str) -> None:
        if self._cell is not None and "annotation" not in self.inside:
            self._shown.append(text)

    def end(self, name: str) -> None:
        if name in self._CELLS and self._cell is not None:
            self._end_cell(self._cell, "".join(self._shown))
            self._cell = None
        elif name == "table-row" and self._looks:
            self._found.looks |= {(self._name, line): self._looks for line in self._lines}

    def _end_cell(self, cell: Attributes, shown: str) -> None:
        held = [text for key, text in cell.items() if key.endswith(_ODS_CONTENT)]
        if not (shown.strip() or held):
            return
        self._found.count_cell(self._name, self._lines[-1], self._columns[-1])
        self._count(len(shown) + sum(map(len, held)))
        kind, shown = cell.get("office:value-type"), shown.strip()
        if kind == "percentage" and not shown:
            shown = f"{cell_text(float(cell.get('office:value', 0)) * 100)}%"
        if kind in _ODS_NUMBERS and shown:
            is_cut_off = not shown.strip("#")  # its column is too narrow
            look = Look(number_formats.UNKNOWN) if is_cut_off else Look(text=shown)
            self._looks |= dict.fromkeys(self._columns, look)

    def _count(self, length: int) -> None:
        self._found.count_text(length * len(self._lines) * len(self._columns))


def _following(last: range, repeated: str | None) -> range:
    return range(last.stop, last.stop + int(repeated or 1))
