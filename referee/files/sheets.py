"""CSV, TSV, xlsx and ods files as numbered rows of text cells."""

import csv
import io
import re
import unicodedata
from collections import Counter
from itertools import islice
from pathlib import Path

from referee.core.errors import BadInput
from referee.files.disk import decode, line_at, read_bytes
from referee.files.rows import MAX_COLUMNS, MAX_WIDTH, Row, Sheet, check_size

HEADER_ROWS = 50  # how far down a header may be

# On a tie the first wins: prose is full of commas, and lists inside a cell use pipes.
_SEPARATORS = "\t;,|"
_ENCODING_ADVICE = "Save it as UTF-8, or name its encoding, as in --encoding windows-1252."


def read_sheets(
    path: Path,
    encoding: str | None = None,
    format: str | None = None,
    *,
    as_shown: bool = True,
    any_width: bool = False,
) -> list[Sheet]:
    """Every sheet that holds something. A text file's rows are as long as they were typed."""
    widest = MAX_WIDTH if any_width else MAX_COLUMNS
    format = format or path.suffix.lower().removeprefix(".")
    if format in ("xls", "xlsb", "numbers"):
        raise BadInput(f"{path}: .{format} files cannot be read; save it as xlsx, ods or CSV.")
    if format in ("xlsx", "xlsm", "ods"):
        from referee.files.workbooks import read_workbook  # slow to import

        sheets = read_workbook(path, widest, as_shown=as_shown)
    else:
        text = read_text(path, encoding)
        separator = "\t" if format == "tsv" and "\t" in text else None
        sheets = [Sheet("", text_rows(text, path, separator, widest))]
    return [sheet for sheet in sheets if sheet.rows]


def name_key(name: str) -> str:
    """A column's name without its case, spacing or punctuation."""
    # "Question #" numbers the questions, so it must not pass for "Question".
    folded = unicodedata.normalize("NFKC", name).casefold().replace("#", "no")
    return "".join(filter(str.isalnum, folded))


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text, with every line ending in a line feed."""
    raw = read_bytes(path)
    if raw.startswith(b"PK\x03\x04"):
        raise BadInput(f"{path} is not text; if it is a workbook, name it .xlsx or .ods.")
    text = decode(raw, path, encoding or "utf-8", _ENCODING_ADVICE)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = line_at(text, text.index("\0"))
        raise BadInput(
            f"{path}, line {line}: a NUL character is not text. "
            "Remove it, or name the file's encoding, as in --encoding utf-16le."
        )
    return text


def text_rows(
    text: str, path: Path, separator: str | None = None, widest: int = MAX_COLUMNS
) -> list[Row]:
    """The rows of a text, split at the separator given, or else at the one that fits it best."""
    if hint := re.match(r'"?sep=([^"\n])"?[,;\t ]*$', text, re.IGNORECASE | re.MULTILINE):
        separator, text = hint[1], text[hint.end() :]
    return _split(text, path, separator or separator_of(text), widest)


def separator_of(text: str) -> str:
    """The one that splits the most rows, and the most evenly. csv.Sniffer trips on titles."""

    def fit(separator: str) -> tuple[int, int]:
        sample = io.StringIO(text[:100_000])  # under the csv module's limit for one cell
        rows = csv.reader(sample, delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in islice(filter(None, rows), 200) if len(row) > 1)
        return widths.total(), max(widths.values(), default=0)

    best = max(_SEPARATORS, key=fit)
    return best if any(fit(best)) else ","


def _split(text: str, path: Path, separator: str, widest: int, quoted: bool = True) -> list[Row]:
    # Without `strict`, one stray quote swallows the rows below it.
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows: list[Row] = []
    line = 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if any(cells):
                rows.append(Row(line, cells[:widest]))
                check_size(path, len(rows), len(cells) if any(cells[widest:]) else 0, widest)
            line = reader.line_num + 1
    except csv.Error as error:
        if separator == "\t" and quoted:  # such text seldom has quoting: a cell just opens with one
            return _split(text, path, separator, widest, quoted=False)
        fault = (
            "a cell is far too long. Shorten it, or close its quotation mark."
            if "limit" in str(error)
            else "a quotation mark is not closed at the end of its cell. "
            'Put the whole cell in quotes and double those inside it ("").'
        )
        raise BadInput(f"{path}, line {line}: {fault}") from None
    return rows
