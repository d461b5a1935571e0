"""Moodle's XML export."""

import html
import io
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException  # type: ignore[import-untyped]
from defusedxml.ElementTree import iterparse  # type: ignore[import-untyped]

from referee.banks.entry import TRUE_FALSE, Entry, Found
from referee.banks.moodle import credited, domain_of, with_tolerance
from referee.banks.question import Skipped
from referee.banks.readable import has_tags
from referee.core.errors import BadInput
from referee.files.text import read_bytes

_ASKABLE = ("multichoice", "multichoiceset", "truefalse", "shortanswer", "numerical")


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
    picks_several = bool(choices) and node.findtext("single", "").strip() not in ("true", "1")
    right = credited(texts, weights, has_choices=picks_several)
    stem = node.find("questiontext")
    format = "" if stem is None else stem.get("format", "")
    # Each text has a format of its own, and what a student types is never HTML.
    formats = [each.get("format", format) if choices else "plain_text" for each in answers]
    shown = dict(zip(texts, map(_as_html, texts, formats), strict=True))
    return Entry(
        where,
        _as_html(_text(stem), format),
        tuple(shown[text] for text in right),
        tuple(shown.get(text, text) for text in choices),
        domain,
        markup="html",
    )


def _text(node: Element | None) -> str:
    inner = None if node is None else node.find("text")
    return "" if inner is None else "".join(inner.itertext()).strip()


def _as_html(text: str, format: str) -> str:
    if format == "html" or (format not in ("plain_text", "markdown") and has_tags(text)):
        return text
    return f"<pre>{html.escape(text)}</pre>"
