"""Moodle's GIFT format."""

import re
from collections.abc import Iterator

from referee.banks.markup import GAP, has_media, plain_text
from referee.banks.moodle import (
    FULL_CREDIT,
    Answer,
    Unaskable,
    domain_of,
    graded,
    in_words,
    with_tolerance,
)
from referee.banks.question import PICTURE, TRUE_FALSE, Entry, Found, Markup, Skipped
from referee.core.values import quoted

# An escaped mark is held as a NUL and its number, so that no search for a mark finds it.
_ESCAPE = re.compile(r"\\([:#={}~\\n])")
_HELD = re.compile("\0([0-9]{3})")
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]", re.IGNORECASE)
_SETTLED = re.compile(r"\[(html|plain)\]", re.IGNORECASE)
"""Text that is marked so has already lost its tags, or is to keep them."""
_WEIGHT = re.compile(r"\s*%(-?[0-9]{1,3}(?:[.,][0-9]+)?)%")
_NUMBER = r"([-+]?(?:[0-9]++(?:[.,][0-9]++)?|\.[0-9]++)(?:[eE][-+]?[0-9]++)?)"
_NUMERIC = re.compile(rf"{_NUMBER}(?:\s*+(:|\.\.)\s*+{_NUMBER})?")


def read(text: str) -> Iterator[Found]:
    for line, domain, block in _blocks(text):
        markup: Markup = "plain" if _SETTLED.search(block) else "unknown"
        try:
            entry = _question(_ESCAPE.sub(_held, block))
            yield entry._replace(where=f"line {line}", domain=domain, markup=markup)
        except Unaskable as reason:
            yield Skipped(f"line {line}", str(reason))


def _blocks(text: str) -> Iterator[tuple[int, str, str]]:
    """Each question's first line, its domain and its text without comments."""
    start, domain = 0, ""
    lines: list[str] = []
    for number, line in enumerate(map(str.strip, [*text.split("\n"), ""]), 1):
        category = line[:10].upper() == "$CATEGORY:"
        if line and not category:
            if not line.startswith("//"):
                start = start if lines else number
                lines.append(line)
            continue
        if lines:
            yield start, domain, "\n".join(lines)
            lines = []
        if category:
            domain = domain_of(line[10:].strip())


def _held(escape: re.Match[str]) -> str:
    mark = "\n" if escape[1] == "n" else escape[1]
    return f"\0{ord(mark):03}"


def _question(block: str) -> Entry:
    title = ""
    if block.startswith("::"):
        title, closed, block = block[2:].partition("::")
        if not closed:
            raise Unaskable("its title is not closed with ::")
    before, body, after = _braces(block)
    format = match[1].lower() if (match := _FORMAT.match(before)) else ""
    body, _, general = body.partition("####")
    entry = _answers(body.strip(), format)
    if general.strip():
        entry = entry._replace(explanation=_plain(general, format, needed=False))
    text, ending = _plain(before, format), _plain(after, format)
    # Stray punctuation after a finished sentence is no second half.
    if any(map(str.isalnum, ending)) or (ending and not text.endswith(("?", ".", "!"))):
        text = _plain(before + GAP + after, format)
    return entry._replace(text=text or _plain(title, ""))  # some write it all as the title


def _braces(block: str) -> tuple[str, str, str]:
    marks = re.findall("[{}]", block)
    if not marks:
        raise Unaskable("it has no answers in braces")
    if marks.count("{") != marks.count("}") or marks[0] == "}":
        raise Unaskable("its braces do not pair up; a blank line ends a question")
    if len(marks) > 2:
        raise Unaskable(
            r"it has several sets of braces; part questions with a blank line, "
            r"and write \{ and \} in text"
        )
    before, _, rest = block.partition("{")
    body, _, after = rest.partition("}")
    return before, body, after


def _answers(body: str, format: str) -> Entry:
    if not body:
        raise Unaskable("it is an essay question")
    lone, *notes = map(str.strip, body.split("#"))
    if lone.upper() in ("T", "TRUE", "F", "FALSE"):
        # The first note is for a wrong answer, and the second for a right one.
        why = _plain("".join(notes[1:2]), format, needed=False)
        return Entry("", "", (str(lone[0] in "Tt"),), TRUE_FALSE, explanation=why)
    if "~" in lone and lone[0] not in "=~":
        raise Unaskable("its answers do not start with = or ~")
    body = body.removeprefix("#").strip()  # numbers follow a #, and so leave `lone` empty
    if body.startswith(("=", "~")):
        written = _split(body)
    else:  # the first answer needs no mark
        written = [("=", body)] if lone else _split(f"={body}")
    has_choices = bool(lone) and any(mark == "~" for mark, _ in written)
    if lone and not has_choices and len(written) > 1 and all("->" in text for _, text in written):
        raise Unaskable("it is a matching question")
    answers = [_answer(mark, text, format) for mark, text in written]
    if lone:  # a number's escapes stay held, so that an escaped colon begins no tolerance
        answers = [a._replace(text=_plain(a.text, format if has_choices else "")) for a in answers]
    entry = graded(answers, has_choices=has_choices, may_share=has_choices)
    if has_choices:
        return entry
    return entry._replace(answers=tuple(map(in_words if lone else _number, entry.answers)))


def _split(body: str) -> list[tuple[str, str]]:
    """Each answer, after its mark."""
    marks = "[=~]"
    # With an answer on each line, the "=" of "x = 5" or "1+1=2" does not begin another,
    # nor does a "~ " in the feedback that ends a line.
    if re.search(r"\n[=~]", body) and re.search(r"(?m)^=|\s=[^\s=]|~\s*%", body):
        marks = r"^=|(?<!^=)~|(?<=\s)=(?![\s=~])"
        body = re.sub(r"(?m)#[^#\n]*+$", lambda note: note[0].replace("~ ", "  "), body)
    _, *pieces = re.split(f"({marks})", body, flags=re.MULTILINE)
    return list(zip(pieces[::2], pieces[1::2], strict=True))


def _answer(mark: str, written: str, format: str) -> Answer:
    text, _, feedback = written.partition("#")
    weight: float = FULL_CREDIT if mark == "=" else 0
    if share := _WEIGHT.match(text):
        weight, text = float(share[1].replace(",", ".")), text[share.end() :]
    return Answer(text.strip(), weight, _plain(feedback, format, needed=False))


def _number(text: str) -> str:
    match = _NUMERIC.fullmatch(text)
    if not match:
        raise Unaskable(f"its answer {quoted(_plain(text, ''))} is not a number or a range")
    value, joint, other = match.groups()
    if joint == "..":
        return f"{value} to {other}"
    return with_tolerance(value, other or "")


def _plain(text: str, format: str, *, needed: bool = True) -> str:
    """A picture in text that is `needed` makes its question one that cannot be asked."""
    if mark := _FORMAT.match(text):
        format, text = mark[1].lower(), text[mark.end() :]
    text = _HELD.sub(lambda held: chr(int(held[1])), text.replace("\n", " "))
    if needed and format == "html" and has_media(text):
        raise Unaskable(PICTURE)
    return plain_text(text) if format == "html" else text.strip()
