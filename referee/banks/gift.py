"""Moodle's GIFT format."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.banks.markup import GAP, has_media, plain_text
from referee.banks.moodle import (
    FULL_CREDIT,
    credited,
    domain_of,
    in_words,
    is_shared,
    with_tolerance,
)
from referee.banks.question import PICTURE, TRUE_FALSE, Entry, Found, Markup, Skipped, quoted

# An escaped mark is held as a NUL and its number, so that no search for a mark finds it.
_ESCAPE = re.compile(r"\\([:#={}~\\n])")
_HELD = re.compile("\0([0-9]{3})")
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]", re.IGNORECASE)
_SETTLED = re.compile(r"\[(html|plain)\]", re.IGNORECASE)
"""Text that is marked so has already lost its tags, or is to keep them."""
_WEIGHT = re.compile(r"\s*%(-?[0-9]{1,3}(?:[.,][0-9]+)?)%")
_NUMBER = r"([-+]?(?:[0-9]++(?:[.,][0-9]++)?|\.[0-9]++)(?:[eE][-+]?[0-9]++)?)"
_NUMERIC = re.compile(rf"{_NUMBER}(?:\s*+(:|\.\.)\s*+{_NUMBER})?")


class _Unaskable(Exception):
    """Why a question is skipped."""


class _Answer(NamedTuple):
    mark: str
    weight: float
    text: str  # with its escapes still held
    feedback: str


class _Answers(NamedTuple):
    right: tuple[str, ...]
    choices: tuple[str, ...] = ()
    feedback: Sequence[str] = ()  # of the right ones, with its escapes still held
    needs_all: bool = False


def read(text: str) -> Iterator[Found]:
    for line, domain, block in _blocks(text):
        try:
            question, answers, explanation = _question(_ESCAPE.sub(_held, block))
        except _Unaskable as reason:
            yield Skipped(f"line {line}", str(reason))
        else:
            markup: Markup = "plain" if _SETTLED.search(block) else "unknown"
            yield Entry(
                f"line {line}",
                question,
                answers.right,
                answers.choices,
                domain,
                markup=markup,
                explanation=explanation,
                needs_all=answers.needs_all,
            )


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


def _question(block: str) -> tuple[str, _Answers, str]:
    """Its text, its answers and its explanation."""
    title = ""
    if block.startswith("::"):
        title, closed, block = block[2:].partition("::")
        if not closed:
            raise _Unaskable("its title is not closed with ::")
    before, body, after = _braces(block)
    format = match[1].lower() if (match := _FORMAT.match(before)) else ""
    body, _, general = body.partition("####")
    answers = _answers(body.strip(), format)
    notes = [general] if general.strip() else answers.feedback
    explanation = " ".join(dict.fromkeys(_plain(note, format, needed=False) for note in notes))
    text, ending = _plain(before, format), _plain(after, format)
    # Stray punctuation after a finished sentence is no second half.
    if any(map(str.isalnum, ending)) or (ending and not text.endswith(("?", ".", "!"))):
        return _plain(before + GAP + after, format), answers, explanation
    # Some write the whole question as the title.
    return text or _plain(title, ""), answers, explanation


def _braces(block: str) -> tuple[str, str, str]:
    marks = re.findall("[{}]", block)
    if not marks:
        raise _Unaskable("it has no answers in braces")
    if marks.count("{") != marks.count("}") or marks[0] == "}":
        raise _Unaskable("its braces do not pair up; a blank line ends a question")
    if len(marks) > 2:
        raise _Unaskable(
            r"it has several sets of braces; part questions with a blank line, "
            r"and write \{ and \} in text"
        )
    before, _, rest = block.partition("{")
    body, _, after = rest.partition("}")
    return before, body, after


def _answers(body: str, format: str) -> _Answers:
    if not body:
        raise _Unaskable("it is an essay question")
    if body.startswith("#"):
        return _numbers(body[1:].strip())
    lone, *notes = map(str.strip, body.split("#"))
    if lone.upper() in ("T", "TRUE", "F", "FALSE"):
        # The first note is for a wrong answer, and the second for a right one.
        return _Answers(("True" if lone[0] in "Tt" else "False",), TRUE_FALSE, notes[1:2])
    if body[0] not in "=~":
        if "~" in lone:
            raise _Unaskable("its answers do not start with = or ~")
        return _Answers((in_words(_plain(lone, "")),), (), notes)  # a lone short answer needs no =
    answers = list(_split(body))
    has_choices = any(answer.mark == "~" for answer in answers)
    if not has_choices and len(answers) > 1 and all("->" in answer.text for answer in answers):
        raise _Unaskable("it is a matching question")
    texts = [_plain(answer.text, format if has_choices else "") for answer in answers]
    weights = [answer.weight for answer in answers]
    right = credited(texts, weights, has_choices=has_choices)
    if not right and any(weight > 0 for weight in weights):
        raise _Unaskable("none of its answers is fully right")
    feedback = _feedback(answers, texts, right)
    if has_choices:
        return _Answers(tuple(right), tuple(texts), feedback, is_shared(weights))
    return _Answers(tuple(map(in_words, right)), (), feedback)


def _feedback(answers: list[_Answer], texts: list[str], right: list[str]) -> list[str]:
    wanted = set(right)
    return [each.feedback for each, text in zip(answers, texts, strict=True) if text in wanted]


def _split(body: str) -> Iterator[_Answer]:
    marks = "[=~]"
    # With an answer on each line, the "=" of "x = 5" or "1+1=2" does not begin another,
    # nor does a "~ " in the feedback that ends a line.
    if re.search(r"\n[=~]", body) and re.search(r"(?m)^=|\s=[^\s=]|~\s*%", body):
        marks = r"^=|(?<!^=)~|(?<=\s)=(?![\s=~])"
        body = re.sub(r"(?m)#[^#\n]*+$", lambda note: note[0].replace("~ ", "  "), body)
    _, *pieces = re.split(f"({marks})", body, flags=re.MULTILINE)
    for mark, piece in zip(pieces[::2], pieces[1::2], strict=True):
        text, _, feedback = piece.partition("#")
        if weight := _WEIGHT.match(text):
            yield _Answer(mark, float(weight[1].replace(",", ".")), text[weight.end() :], feedback)
        else:
            yield _Answer(mark, FULL_CREDIT if mark == "=" else 0, text, feedback)


def _numbers(body: str) -> _Answers:
    answers = list(_split(body if body.startswith(("=", "~")) else f"={body}"))
    texts, weights = [each.text.strip() for each in answers], [each.weight for each in answers]
    right = credited(texts, weights, has_choices=False)
    return _Answers(tuple(map(_number, right)), (), _feedback(answers, texts, right))


def _number(text: str) -> str:
    match = _NUMERIC.fullmatch(text)
    if not match:
        raise _Unaskable(f"its answer {quoted(_plain(text, ''))} is not a number or a range")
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
        raise _Unaskable(PICTURE)
    return plain_text(text) if format == "html" else text.strip()
