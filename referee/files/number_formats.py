"""A number or a date as an xlsx cell shows it, for the formats that can be followed faithfully.

The codes are those of ECMA-376, part 1, 18.8.30 and 18.8.31. Signs and names are the English ones.
"""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from referee.files.rows import cell_text

GENERAL = "General"
UNKNOWN = "?"
"""Stands for a code that a workbook refers to, but does not spell out."""

BUILT_IN = {
    **dict.fromkeys((0, 49), GENERAL),
    # These follow the settings of whoever opens the file, so the ISO form is as true as any.
    **dict.fromkeys((14, 21, 22), GENERAL),
    **{1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00"},
    **{15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM"},
    **{20: "h:mm", 45: "mm:ss", 46: "[h]:mm:ss"},
    **dict.fromkeys((37, 38), "#,##0;(#,##0)"),
    **dict.fromkeys((39, 40), "#,##0.00;(#,##0.00)"),
}

_LONGEST_CODE = 255
_TOKEN = re.compile(
    r"""(?P<text> "[^"]*" | \\. | \[\$[^\]-]*(?:-[^\]]*)?\] | [^\w\[\]"\\#?@.,%;*] )
      | (?P<unseen> [_*]. | \[(?:black|blue|cyan|green|magenta|red|white|yellow|color\ ?\d+)\] )
      | (?P<digits> general | [\#0][\#0,]*(?:\.[\#0]*)?(?:e[+-]0+)? | \.[\#0]+ )
      | (?P<date> y+ | m+ | d+ | h+ | s+ | \[h+\] | am/pm )
      | (?P<other> . )""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_FOREIGN = re.compile(r"\[\$[^\]-]*-(?!(?:[0-9a-f]{1,2}09|en-\w+)\])", re.IGNORECASE)
_SYSTEM_DATE = re.compile(r"\[\$-(f800|f400|x-sys)", re.IGNORECASE)
_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)

Tokens = list[tuple[str, str]]


def shown(value: object, code: str) -> str | None:
    """What a cell with this format shows. None if that cannot be told for certain."""
    if code == GENERAL or isinstance(value, str | bool) or _SYSTEM_DATE.match(code):
        return cell_text(value)
    if len(code) > _LONGEST_CODE:
        return None
    sections = _sections(code)
    if isinstance(value, date | time | timedelta):
        return _date(value, sections[0], is_english=not _FOREIGN.search(code))
    number = Decimal(cell_text(value))
    if not number.is_finite():
        return None
    if number < 0 and len(sections) > 1 and sections[1] != [("other", "@")]:
        return _number(-number, sections[1])
    text = _number(abs(number), sections[2 if number == 0 and len(sections) > 2 else 0])
    return f"-{text}" if text and number < 0 and re.search("[1-9]", text) else text


@lru_cache(maxsize=256)
def _sections(code: str) -> list[Tokens]:
    """The code's parts for positive numbers, for negative ones and for zero."""
    sections: list[Tokens] = [[]]
    for token in _TOKEN.finditer(code):
        kind, text = token.lastgroup or "", token[0]
        if text == ";":
            sections.append([])
        elif kind == "text" and text.startswith("[$"):  # a currency's sign, and a language
            sections[-1].append((kind, text[2:-1].partition("-")[0]))
        elif kind == "text":
            sections[-1].append((kind, text[1:-1] if text[0] == '"' else text[-1]))
        elif kind != "unseen":
            sections[-1].append((kind, text.lower()))
    return sections


def _number(number: Decimal, tokens: Tokens) -> str | None:
    kinds = [kind for kind, text in tokens if kind != "text" and text != "%"]
    if kinds != ["digits"]:
        return None
    number *= 100 ** tokens.count(("other", "%"))
    pieces = [_digits(number, text) if kind == "digits" else text for kind, text in tokens]
    return None if None in pieces else "".join(filter(None, pieces)).strip()


def _digits(number: Decimal, pattern: str) -> str | None:
    if pattern == "general":
        return cell_text(float(number))
    pattern, is_scientific, exponent = pattern.partition("e")
    whole, point, places = pattern.partition(".")
    if whole.endswith(",") or (is_scientific and whole != "0"):
        return None  # it is shown in thousands, or in an engineer's powers of ten
    power = 0
    if is_scientific and number:
        power = Context(prec=len(places) + 1, rounding=ROUND_HALF_UP).plus(number).adjusted()
    rounded = number.scaleb(-power).quantize(Decimal(1).scaleb(-len(places)), context=_ROUNDING)
    before, _, after = f"{rounded:f}".partition(".")
    before = before.lstrip("0").zfill(whole.count("0"))
    if "," in whole:
        before = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", before)
    text = before + point + after.rstrip("0").ljust(places.count("0"), "0")
    if not is_scientific:
        return text
    sign = "-" if power < 0 else exponent[0].replace("-", "")
    return f"{text}E{sign}{abs(power):0{len(exponent) - 1}}"


def _date(value: date | time | timedelta, tokens: Tokens, *, is_english: bool) -> str | None:
    codes = [text for kind, text in tokens if kind == "date"]
    if not isinstance(value, date) and any(code[0] in "yd" for code in codes):
        return None
    moment = _moment(value)
    pieces, seen = [], 0
    for kind, text in tokens:
        if kind == "date":
            before, after = codes[seen - 1 : seen], codes[seen + 1 : seen + 2]
            is_minutes = "h" in "".join(before) or "s" in "".join(after)
            part = _date_part(moment, text, is_minutes, "am/pm" in codes)
            if part is None or (part.isalpha() and not is_english):
                return None
            pieces.append(part)
            seen += 1
        elif kind == "text" or text in ".,":
            pieces.append(text)
        else:
            return None
    return "".join(pieces).strip()


def _moment(value: date | time | timedelta) -> datetime:
    """A time of day, or a length of time, counts from the first day that Python has."""
    if isinstance(value, timedelta):
        return datetime.min + abs(value)
    if isinstance(value, time):
        return datetime.combine(date.min, value)
    return value if isinstance(value, datetime) else datetime.combine(value, time())


def _date_part(moment: datetime, code: str, is_minutes: bool, is_twelve_hour: bool) -> str | None:
    names = {"mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "am/pm": "%p"}
    names |= {"y": "%y", "yy": "%y", "yyy": "%Y", "yyyy": "%Y"}
    if code in names:
        return moment.strftime(names[code])
    if code[0] == "[":
        return str((moment - datetime.min) // timedelta(hours=1)).zfill(len(code) - 2)
    numbers = {
        "d": moment.day,
        "m": moment.minute if is_minutes else moment.month,
        "h": (moment.hour % 12 or 12) if is_twelve_hour else moment.hour,
        "s": moment.second,
    }
    return str(numbers[code[0]]).zfill(len(code)) if len(code) < 3 else None
