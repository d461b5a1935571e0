"""Moodle's three formats: XML, GIFT and Aiken. The first two give credit by the same rules."""

import html
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException  # type: ignore[import-untyped]
from defusedxml.ElementTree import iterparse  # type: ignore[import-untyped]

from referee.banks.markup import GAP, has_media, has_tags, plain_text
from referee.banks.question import PICTURE, Found, Markup, Parsed, Skipped
from referee.core.errors import BadInput
from referee.core.values import listed, quoted
from referee.files.disk import read_bytes

_TRUE_FALSE = ("True", "False")
_FULL_CREDIT = 100
_ROUNDING = 4
"""People write a sixth as 17%."""


class _Unaskable(Exception):
    """Why a question is skipped."""


class _Answer(NamedTuple):
    text: str
    weight: float
    """Its share of the credit, out of 100."""
    feedback: str


def _graded(answers: Sequence[_Answer], *, has_choices: bool, may_share: bool) -> Parsed:
    """An entry that has yet to be given its question. Its explanation is the right ones' feedback.

    Part of the credit counts only where several choices may share it, and then all are needed.
    """
    earning = [each for each in answers if each.weight > 0 and (has_choices or each.text != "*")]
    full = [each for each in earning if each.weight >= _FULL_CREDIT]
    total = sum(each.weight for each in earning)
    is_shared = may_share and len(earning) > 1 and not full and total <= _FULL_CREDIT + _ROUNDING
    right = earning if is_shared else full
    if not right and any(each.weight > 0 for each in answers):
        raise _Unaskable("none of its answers is fully right")
    choices = tuple(each.text for each in answers) if has_choices else ()
    entry = Parsed("", "", tuple(each.text for each in right), choices, needs_all=is_shared)
    return entry._replace(explanation=" ".join(dict.fromkeys(each.feedback for each in right)))


def _in_words(answer: str) -> str:
    """A short answer whose * stands for any text, as the referee is to judge it."""
    pieces = [piece.replace("\\*", "*").strip() for piece in re.split(r"(?<!\\)\*", answer)]
    parts = ['"' + piece + '"' for piece in pieces if piece]
    if len(pieces) == 1:
        return pieces[0]
    if not parts or (pieces[0] and pieces[-1] and not re.search(r"[^\W\d]{2}\*", answer)):
        return answer  # its sign is meant as it stands, as in 2*3
    start = [f"starts with {parts.pop(0)}"] if pieces[0] else []
    end = [f"ends with {parts.pop()}"] if pieces[-1] else []
    middle = [f"contains {' and then '.join(parts)}"] if parts else []
    return f"Any answer that {listed(start + middle + end)}"


def _with_tolerance(value: str, tolerance: str) -> str:
    return f"{value} ± {tolerance}" if re.match(r"[^eE]*[1-9]", tolerance) else value


def _domain_of(category: str) -> str:
    """The last step of a path that Moodle exported; anything else whole, as "CI/CD" must be."""
    if not re.match(r"\$\w+\$/|top(?:/|$)", category):
        return category.replace("//", "/")
    last = re.split("(?<!/)/(?!/)", category)[-1].replace("//", "/")
    return "" if last == "top" else last


_TYPED = ("shortanswer", "numerical")
_ASKABLE = ("multichoice", "multichoiceset", "truefalse", *_TYPED)


def read_xml(path: Path) -> Iterator[Found]:
    domain, number = "", 0
    for node in _xml_nodes(path):
        if node.get("type") == "category":
            domain = _domain_of(node.findtext("category/text", "").strip())
        else:
            number += 1
            try:
                yield _xml_question(node)._replace(where=f"question {number}", domain=domain)
            except _Unaskable as reason:
                yield Skipped(f"question {number}", str(reason))
        node.clear()


def _xml_nodes(path: Path) -> Iterator[Element]:
    try:
        for _, node in iterparse(io.BytesIO(read_bytes(path).lstrip())):
            if node.tag == "question":
                yield node
    except DefusedXmlException:
        raise BadInput(f"{path} defines entities, which are refused; export it again.") from None
    except (ParseError, ValueError, LookupError) as error:
        raise BadInput(f"{path} is not valid XML ({error}); export it again.") from None
    if node.tag != "quiz":
        raise BadInput(f"{path} is not Moodle XML, which has its questions inside <quiz>.")


def _xml_question(node: Element) -> Parsed:
    kind, stem = node.get("type", "untyped"), node.find("questiontext")
    if kind not in _ASKABLE:
        raise _Unaskable(f"its type, {kind[:40]}, cannot be asked aloud")
    if node.findtext("image_base64", "").strip():
        raise _Unaskable(PICTURE)
    format = "html" if stem is None else stem.get("format", "html")
    is_set = kind == "multichoiceset"  # it gives full credit for the whole set, and else none
    picks_several = is_set or (kind == "multichoice" and _is_off(node, "single", missing="true"))
    answers = list(_xml_answers(node, kind, format))
    entry = _graded(answers, has_choices=kind not in _TYPED, may_share=picks_several)
    if kind == "truefalse" and set(entry.choices) <= set(_TRUE_FALSE):
        entry = entry._replace(choices=_TRUE_FALSE)
    general = _html_in(node.find("generalfeedback"), format)
    return entry._replace(
        text=_html_in(stem, format),
        markup="html",
        explanation=general if plain_text(general) else entry.explanation,
        needs_all=is_set or entry.needs_all,
        keeps_order="choice" in kind and _is_off(node, "shuffleanswers", missing="false"),
    )


def _xml_answers(question: Element, kind: str, format: str) -> Iterator[_Answer]:
    """A question's answers, each as it is read out. What a student types is never HTML."""
    nodes = question.findall("answer")
    is_unworded = kind == "truefalse" and len(nodes) == 2 and not all(map(_xml_text, nodes))
    for place, node in enumerate(nodes):
        text = _xml_text(node)
        if kind == "shortanswer":
            text = html.escape(_in_words(text))
        elif kind == "numerical" and text != "*":
            number = _with_tolerance(text, node.findtext("tolerance", "").strip())
            text = html.escape(_with_unit(number, question))
        elif is_unworded:  # Moodle then takes the first for true
            text = _TRUE_FALSE[place]
        elif kind == "truefalse" and text.capitalize() in _TRUE_FALSE:
            text = text.capitalize()
        elif kind not in _TYPED:
            text = _html_in(node, format)
        try:
            weight = float(node.get("fraction", "0").replace(",", "."))
        except ValueError:
            raise _Unaskable("an answer's fraction is not a number") from None
        yield _Answer(text, weight, _html_in(node.find("feedback"), format))


def _with_unit(number: str, node: Element) -> str:
    """A number with its unit, which is the one whose multiplier is 1."""
    for unit in node.iterfind("units/unit"):
        if re.fullmatch(r"1([.,]0*)?", unit.findtext("multiplier", "1").strip()):
            name = unit.findtext("unit_name", "").strip()
            is_before = node.findtext("unitsleft", "").strip() == "1"
            return (f"{name} {number}" if is_before else f"{number} {name}").strip()
    return number


def _is_off(node: Element, setting: str, missing: str) -> bool:
    """Whether a setting is off. `missing` is what Moodle takes if the file does not say."""
    return node.findtext(setting, missing).strip().lower() in ("false", "0")


def _xml_text(node: Element | None) -> str:
    inner = None if node is None else node.find("text")
    return "" if inner is None else "".join(inner.itertext()).strip()


def _html_in(node: Element | None, usual_format: str) -> str:
    """An element's text as HTML. Each may have a format of its own."""
    text, format = (
        _xml_text(node),
        usual_format if node is None else node.get("format", usual_format),
    )
    is_html = format == "html" or (format not in ("plain_text", "markdown") and has_tags(text))
    return text if is_html or not text else f"<pre>{html.escape(text)}</pre>"


# GIFT holds an escaped mark as a NUL and its number, so that no search for a mark finds it.
_ESCAPE = re.compile(r"\\([:#={}~\\n])")
_HELD = re.compile("\0([0-9]{3})")
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]", re.IGNORECASE)
_SETTLED = re.compile(r"\[(html|plain)\]", re.IGNORECASE)
"""Text that is marked so has already lost its tags, or is to keep them."""
_WEIGHT = re.compile(r"\s*%(-?[0-9]{1,3}(?:[.,][0-9]+)?)%")
_NUMBER = r"([-+]?(?:[0-9]++(?:[.,][0-9]++)?|\.[0-9]++)(?:[eE][-+]?[0-9]++)?)"
_NUMERIC = re.compile(rf"{_NUMBER}(?:\s*+(:|\.\.)\s*+{_NUMBER})?")


def read_gift(text: str) -> Iterator[Found]:
    for line, domain, block in _gift_blocks(text):
        markup: Markup = "plain" if _SETTLED.search(block) else "unknown"
        try:
            entry = _gift_question(_ESCAPE.sub(_held, block))
            yield entry._replace(where=f"line {line}", domain=domain, markup=markup)
        except _Unaskable as reason:
            yield Skipped(f"line {line}", str(reason))


def _gift_blocks(text: str) -> Iterator[tuple[int, str, str]]:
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
            domain = _domain_of(line[10:].strip())


def _held(escape: re.Match[str]) -> str:
    mark = "\n" if escape[1] == "n" else escape[1]
    return f"\0{ord(mark):03}"


def _gift_question(block: str) -> Parsed:
    title = ""
    if block.startswith("::"):
        title, closed, block = block[2:].partition("::")
        if not closed:
            raise _Unaskable("its title is not closed with ::")
    before, body, after = _braces(block)
    format = match[1].lower() if (match := _FORMAT.match(before)) else ""
    body, _, general = body.partition("####")
    entry = _gift_answers(body.strip(), format)
    if general.strip():
        entry = entry._replace(explanation=_gift_text(general, format, needed=False))
    text, ending = _gift_text(before, format), _gift_text(after, format)
    # Stray punctuation after a finished sentence is no second half.
    if any(map(str.isalnum, ending)) or (ending and not text.endswith(("?", ".", "!"))):
        text = _gift_text(before + GAP + after, format)
    return entry._replace(text=text or _gift_text(title, ""))  # some write it all as the title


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


def _gift_answers(body: str, format: str) -> Parsed:
    if not body:
        raise _Unaskable("it is an essay question")
    lone, *notes = map(str.strip, body.split("#"))
    if lone.upper() in ("T", "TRUE", "F", "FALSE"):
        # The first note is for a wrong answer, and the second for a right one.
        why = _gift_text("".join(notes[1:2]), format, needed=False)
        return Parsed("", "", (str(lone[0] in "Tt"),), _TRUE_FALSE, explanation=why)
    if "~" in lone and lone[0] not in "=~":
        raise _Unaskable("its answers do not start with = or ~")
    body = body.removeprefix("#").strip()  # numbers follow a #, and so leave `lone` empty
    if body.startswith(("=", "~")):
        written = _marked_answers(body)
    else:  # the first answer needs no mark
        written = [("=", body)] if lone else _marked_answers(f"={body}")
    has_choices = bool(lone) and any(mark == "~" for mark, _ in written)
    if lone and not has_choices and len(written) > 1 and all("->" in text for _, text in written):
        raise _Unaskable("it is a matching question")
    answers = [_gift_answer(mark, text, format) for mark, text in written]
    if lone:  # a number's escapes stay held, so that an escaped colon begins no tolerance
        their_format = format if has_choices else ""
        answers = [each._replace(text=_gift_text(each.text, their_format)) for each in answers]
    entry = _graded(answers, has_choices=has_choices, may_share=has_choices)
    if has_choices:
        return entry
    return entry._replace(answers=tuple(map(_in_words if lone else _number, entry.answers)))


def _marked_answers(body: str) -> list[tuple[str, str]]:
    """Each answer, after its mark."""
    marks = "[=~]"
    # With an answer on each line, the "=" of "x = 5" or "1+1=2" does not begin another,
    # nor does a "~ " in the feedback that ends a line.
    if re.search(r"\n[=~]", body) and re.search(r"(?m)^=|\s=[^\s=]|~\s*%", body):
        marks = r"^=|(?<!^=)~|(?<=\s)=(?![\s=~])"
        body = re.sub(r"(?m)#[^#\n]*+$", lambda note: note[0].replace("~ ", "  "), body)
    _, *pieces = re.split(f"({marks})", body, flags=re.MULTILINE)
    return list(zip(pieces[::2], pieces[1::2], strict=True))


def _gift_answer(mark: str, written: str, format: str) -> _Answer:
    text, _, feedback = written.partition("#")
    weight: float = _FULL_CREDIT if mark == "=" else 0
    if share := _WEIGHT.match(text):
        weight, text = float(share[1].replace(",", ".")), text[share.end() :]
    return _Answer(text.strip(), weight, _gift_text(feedback, format, needed=False))


def _number(text: str) -> str:
    match = _NUMERIC.fullmatch(text)
    if not match:
        raise _Unaskable(f"its answer {quoted(_gift_text(text, ''))} is not a number or a range")
    value, joint, other = match.groups()
    if joint == "..":
        return f"{value} to {other}"
    return _with_tolerance(value, other or "")


def _gift_text(text: str, format: str, *, needed: bool = True) -> str:
    """A piece of GIFT as plain text. If it is `needed`, a picture in it skips its question."""
    if mark := _FORMAT.match(text):
        format, text = mark[1].lower(), text[mark.end() :]
    text = _HELD.sub(lambda held: chr(int(held[1])), text.replace("\n", " "))
    if needed and format == "html" and has_media(text):
        raise _Unaskable(PICTURE)
    return plain_text(text) if format == "html" else text.strip()


_OPTION = re.compile(r"\(?([A-Za-z])(?:\)|\.(?![A-Za-z]\.))\s*(.*)")
_ANSWER_LINE = re.compile(r"(?:correct )?answer\s*[:：]\s*(.*)", re.IGNORECASE)


@dataclass
class _Draft:
    line: int
    text: list[str] = field(default_factory=list)
    options: dict[str, str] = field(default_factory=dict)

    def takes(self, letter: str) -> bool:
        """Options run upwards from A, so a question may begin "C. elegans"."""
        return letter > max(self.options) if self.options else letter == "A"

    def unanswered(self) -> Skipped:
        lacking = "ANSWER line" if self.options else "lettered options"
        return Skipped(f"line {self.line}", f"it has no {lacking}")


def read_aiken(text: str) -> Iterator[Found]:
    """Read questions that each have their text, their lettered options and then "ANSWER: B"."""
    draft: _Draft | None = None
    after_blank = False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        option, answer = _OPTION.fullmatch(line), _ANSWER_LINE.fullmatch(line)
        if answer:
            yield _answered(draft or _Draft(number), answer[1])
            draft = None
        elif draft and option and draft.takes(option[1].upper()):
            draft.options[option[1].upper()] = option[2]
        elif line:
            if draft and (draft.options or after_blank):
                yield draft.unanswered()
                draft = None
            draft = draft or _Draft(number)
            draft.text.append(line)
        after_blank = not line
    if draft:
        yield draft.unanswered()


def _answered(draft: _Draft, answer: str) -> Found:
    where, options = f"line {draft.line}", draft.options
    if len(options) < 2:
        return Skipped(where, "it needs a question and two or more options, lettered from A")
    letters = re.findall(r"\w+", answer.upper())
    spelled = _OPTION.fullmatch(answer)
    if spelled and options.get(spelled[1].upper(), "").casefold() == spelled[2].casefold():
        letters = letters[:1]  # "B) Paris"
    right = [options.get(letter, "") for letter in letters if letter != "AND"]
    if not all(right):
        if answer not in options.values():
            return Skipped(where, f"its answer {quoted(answer)} is none of its options")
        right = [answer]
    text = " ".join(draft.text)
    return Parsed(where, text, tuple(right), tuple(options.values()), needs_all=True)
