"""Moodle's XML export."""

import io
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException  # type: ignore[import-untyped]
from defusedxml.ElementTree import iterparse  # type: ignore[import-untyped]

from referee.banks.entry import TRUE_FALSE, Entry, Found, Markup
from referee.banks.moodle import credited, domain_of, with_tolerance
from referee.banks.question import Skipped
from referee.core.errors import BadInput
from referee.files.text import read_bytes

_ASKABLE = ("multichoice", "multichoiceset", "truefalse", "shortanswer", "numerical")
_MARKUP: dict[str, Markup] = {"html": "html", "plain_text": "plain", "markdown": "plain"}


def read(path: Path) -> Iterator[Found]:
    domain, number = "", 0
    for node in _questions(path):
        if node.get("type") == "category":
            domain = domain_of(node.findtext("category/text", "").strip())
        else:
            number += 1
            yield _question(node, f"question {number}", domain)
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


def _question(node: Element, where: str, domain: str) -> Found:
    kind, answers = node.get("type", "untyped"), node.findall("answer")
    if kind not in _ASKABLE:
        return Skipped(where, f"its type, {kind[:40]}, cannot be asked aloud")
    try:
        weights = [float(answer.get("fraction", "0").replace(",", ".")) for answer in answers]
    except ValueError:
        return Skipped(where, "an answer's fraction is not a number")
    texts = [_text(answer) for answer in answers]
    choices = tuple(texts) if kind.startswith("multichoice") else ()
    if kind == "truefalse":
        texts, choices = [text.capitalize() for text in texts], TRUE_FALSE
    elif kind == "numerical":
        tolerances = [answer.findtext("tolerance", "").strip() for answer in answers]
        texts = list(map(with_tolerance, texts, tolerances))
    right = tuple(credited(texts, weights, has_choices=bool(choices)))
    stem = node.find("questiontext")
    markup = _MARKUP.get("" if stem is None else stem.get("format", ""), "unknown")
    # A short answer is typed by the student, so it is never HTML.
    return Entry(
        where, _text(stem), right, choices, domain, markup=markup, typed_answers=not choices
    )


def _text(node: Element | None) -> str:
    inner = None if node is None else node.find("text")
    return "" if inner is None else "".join(inner.itertext()).strip()
