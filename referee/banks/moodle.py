"""Moodle's XML export, and what GIFT has in common with it."""

import html
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException  # type: ignore[import-untyped]
from defusedxml.ElementTree import iterparse  # type: ignore[import-untyped]

from referee.banks.markup import has_tags, plain_text
from referee.banks.question import PICTURE, TRUE_FALSE, Entry, Found, Skipped
from referee.core.errors import BadInput
from referee.core.names import listed
from referee.files.disk import read_bytes

FULL_CREDIT = 100
_ROUNDING = 4
"""People write a sixth as 17%."""


class Unaskable(Exception):
    """Why a question is skipped."""


class Answer(NamedTuple):
    text: str
    weight: float
    """Its share of the credit, out of 100."""
    feedback: str


def graded(answers: Sequence[Answer], *, has_choices: bool, may_share: bool) -> Entry:
    """An entry that has yet to be given its question. Its explanation is the right ones' feedback.

    Part of the credit counts only where several choices may share it, and then all are needed.
    """
    earning = [each for each in answers if each.weight > 0 and (has_choices or each.text != "*")]
    full = [each for each in earning if each.weight >= FULL_CREDIT]
    total = sum(each.weight for each in earning)
    is_shared = may_share and len(earning) > 1 and not full and total <= FULL_CREDIT + _ROUNDING
    right = earning if is_shared else full
    if not right and any(each.weight > 0 for each in answers):
        raise Unaskable("none of its answers is fully right")
    choices = tuple(each.text for each in answers) if has_choices else ()
    entry = Entry("", "", tuple(each.text for each in right), choices, needs_all=is_shared)
    return entry._replace(explanation=" ".join(dict.fromkeys(each.feedback for each in right)))


def in_words(answer: str) -> str:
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


def with_tolerance(value: str, tolerance: str) -> str:
    return f"{value} ± {tolerance}" if re.match(r"[^eE]*[1-9]", tolerance) else value


def domain_of(category: str) -> str:
    """The last step of a path that Moodle exported; anything else whole, as "CI/CD" must be."""
    if not re.match(r"\$\w+\$/|top(?:/|$)", category):
        return category.replace("//", "/")
    last = re.split("(?<!/)/(?!/)", category)[-1].replace("//", "/")
    return "" if last == "top" else last


_TYPED = ("shortanswer", "numerical")
_ASKABLE = ("multichoice", "multichoiceset", "truefalse", *_TYPED)


def read(path: Path) -> Iterator[Found]:
    domain, number = "", 0
    for node in _questions(path):
        if node.get("type") == "category":
            domain = domain_of(node.findtext("category/text", "").strip())
        else:
            number += 1
            try:
                yield _question(node)._replace(where=f"question {number}", domain=domain)
            except Unaskable as reason:
                yield Skipped(f"question {number}", str(reason))
        node.clear()


def _questions(path: Path) -> Iterator[Element]:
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


def _question(node: Element) -> Entry:
    kind, stem = node.get("type", "untyped"), node.find("questiontext")
    if kind not in _ASKABLE:
        raise Unaskable(f"its type, {kind[:40]}, cannot be asked aloud")
    if node.findtext("image_base64", "").strip():
        raise Unaskable(PICTURE)
    format = "html" if stem is None else stem.get("format", "html")
    is_set = kind == "multichoiceset"  # it gives full credit for the whole set, and else none
    picks_several = is_set or (kind == "multichoice" and _is_off(node, "single", missing="true"))
    answers = list(_answers(node, kind, format))
    entry = graded(answers, has_choices=kind not in _TYPED, may_share=picks_several)
    if kind == "truefalse" and set(entry.choices) <= set(TRUE_FALSE):
        entry = entry._replace(choices=TRUE_FALSE)
    general = _html_in(node.find("generalfeedback"), format)
    return entry._replace(
        text=_html_in(stem, format),
        markup="html",
        explanation=general if plain_text(general) else entry.explanation,
        needs_all=is_set or entry.needs_all,
        keeps_order="choice" in kind and _is_off(node, "shuffleanswers", missing="false"),
    )


def _answers(question: Element, kind: str, format: str) -> Iterator[Answer]:
    """Each as it is read out. What a student types is never HTML."""
    nodes = question.findall("answer")
    is_unworded = kind == "truefalse" and len(nodes) == 2 and not all(map(_text, nodes))
    for place, node in enumerate(nodes):
        text = _text(node)
        if kind == "shortanswer":
            text = html.escape(in_words(text))
        elif kind == "numerical" and text != "*":
            number = with_tolerance(text, node.findtext("tolerance", "").strip())
            text = html.escape(_with_unit(number, question))
        elif is_unworded:  # Moodle then takes the first for true
            text = TRUE_FALSE[place]
        elif kind == "truefalse" and text.capitalize() in TRUE_FALSE:
            text = text.capitalize()
        elif kind not in _TYPED:
            text = _html_in(node, format)
        try:
            weight = float(node.get("fraction", "0").replace(",", "."))
        except ValueError:
            raise Unaskable("an answer's fraction is not a number") from None
        yield Answer(text, weight, _html_in(node.find("feedback"), format))


def _with_unit(number: str, node: Element) -> str:
    """The answer is in the unit whose multiplier is 1."""
    for unit in node.iterfind("units/unit"):
        if re.fullmatch(r"1([.,]0*)?", unit.findtext("multiplier", "1").strip()):
            name = unit.findtext("unit_name", "").strip()
            is_before = node.findtext("unitsleft", "").strip() == "1"
            return (f"{name} {number}" if is_before else f"{number} {name}").strip()
    return number


def _is_off(node: Element, setting: str, missing: str) -> bool:
    """`missing` is what Moodle takes if the file does not say."""
    return node.findtext(setting, missing).strip().lower() in ("false", "0")


def _text(node: Element | None) -> str:
    inner = None if node is None else node.find("text")
    return "" if inner is None else "".join(inner.itertext()).strip()


def _html_in(node: Element | None, usual_format: str) -> str:
    """An element's text as HTML. Each may have a format of its own."""
    text, format = _text(node), usual_format if node is None else node.get("format", usual_format)
    is_html = format == "html" or (format not in ("plain_text", "markdown") and has_tags(text))
    return text if is_html or not text else f"<pre>{html.escape(text)}</pre>"
