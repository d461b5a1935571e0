"""Moodle's XML export, and what GIFT has in common with it."""

import html
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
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


def credited(texts: Sequence[str], weights: Sequence[float], *, has_choices: bool) -> list[str]:
    """The right answers. Part of the credit counts only where several answers share it."""
    pairs = [pair for pair in zip(texts, weights, strict=True) if has_choices or pair[0] != "*"]
    full = [text for text, weight in pairs if weight >= FULL_CREDIT]
    shares = [(text, weight) for text, weight in pairs if weight > 0]
    total = sum(weight for _, weight in shares)
    are_shares = has_choices and len(shares) > 1 and total <= FULL_CREDIT + _ROUNDING
    return full or [text for text, _ in shares if are_shares]


def is_shared(weights: Sequence[float]) -> bool:
    """Whether no answer earns full credit alone, so that all the right ones are needed."""
    return all(weight < FULL_CREDIT for weight in weights)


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
    if node.findtext("image_base64", "").strip():
        return Skipped(where, PICTURE)
    try:
        weights = [float(answer.get("fraction", "0").replace(",", ".")) for answer in answers]
    except ValueError:
        return Skipped(where, "an answer's fraction is not a number")
    texts, choices = _offered(node, kind, answers)
    is_set = kind == "multichoiceset"  # it gives full credit for the whole set, and else none
    picks_several = is_set or (kind == "multichoice" and _is_off(node, "single", missing="true"))
    right = credited(texts, weights, has_choices=picks_several)
    if not right and any(weight > 0 for weight in weights):
        return Skipped(where, "none of its answers is fully right")
    stem = node.find("questiontext")
    format = "html" if stem is None else stem.get("format", "html")
    # Each text has a format of its own, and what a student types is never HTML.
    formats = [each.get("format", format) if choices else "plain_text" for each in answers]
    shown = dict(zip(texts, map(_as_html, texts, formats), strict=True))
    notes = [node.find("generalfeedback")]
    wanted = set(right)
    notes += [a.find("feedback") for a, text in zip(answers, texts, strict=True) if text in wanted]
    general, *own = (_feedback(note, format) for note in notes)
    return Entry(
        where,
        _as_html(_text(stem), format),
        tuple(shown[text] for text in right),
        tuple(shown.get(text, text) for text in choices),
        domain,
        markup="html",
        explanation=general if plain_text(general) else " ".join(dict.fromkeys(own)),
        needs_all=is_set or (picks_several and is_shared(weights)),
        keeps_order=kind.startswith("multichoice")
        and _is_off(node, "shuffleanswers", missing="false"),
    )


def _offered(node: Element, kind: str, answers: list[Element]) -> tuple[list[str], Sequence[str]]:
    """Each answer as it is read out, and the choices."""
    texts = [_text(answer) for answer in answers]
    if kind == "truefalse":
        capitalized = [text.capitalize() for text in texts]
        if set(capitalized) <= set(TRUE_FALSE):
            return capitalized, TRUE_FALSE
        if len(texts) == 2 and not all(texts):  # Moodle then takes the first for true
            texts = list(TRUE_FALSE)
    elif kind == "shortanswer":
        return list(map(in_words, texts)), ()
    elif kind == "numerical":
        tolerances = [answer.findtext("tolerance", "").strip() for answer in answers]
        numbers = map(with_tolerance, texts, tolerances)
        return [number if number == "*" else _with_unit(number, node) for number in numbers], ()
    return texts, texts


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


def _feedback(node: Element | None, format: str) -> str:
    text = _text(node)
    return _as_html(text, node.get("format", format)) if text and node is not None else ""


def _as_html(text: str, format: str) -> str:
    if format == "html" or (format not in ("plain_text", "markdown") and has_tags(text)):
        return text
    return f"<pre>{html.escape(text)}</pre>"
