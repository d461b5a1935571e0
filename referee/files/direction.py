"""Showing Arabic and Hebrew in their own direction.

In a left-to-right line, a browser swaps the two halves of such a sentence around any Latin word.
"""

import re

from markupsafe import Markup, escape

from referee.core.display import visible

_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_BRAND = r"[a-z]*+[A-Z0-9][A-Za-z0-9&-]*+"
"""A Latin word inside a name has a capital. The words that we put between two names have none."""
_NAME = re.compile(f"([{_LETTERS}]++(?:(?: {_BRAND})*+ [{_LETTERS}]++)*+)")
_WORD = re.compile(r"[^\W\d_]+")
_AFTER_A_LABEL = re.compile("(?<=[:;] )")


def direction(text: str) -> str:
    """That of most of its words, for a `dir` attribute. A sentence may begin with a Latin one."""
    if not _RIGHT_TO_LEFT.search(text):
        return "ltr"
    words = [bool(_RIGHT_TO_LEFT.match(word)) for word in _WORD.findall(text)]
    balance = sum(words) - words.count(False)
    return "rtl" if balance > 0 or (balance == 0 and any(words[:1])) else "ltr"


def theirs(text: object) -> Markup:
    """Text that may be wholly somebody's own, such as a name, a choice or an explanation."""
    words = visible(str(text))
    label = _AFTER_A_LABEL.split(words)[0]
    if _RIGHT_TO_LEFT.search(label) and direction(words) == "rtl":
        return _isolated(words)
    return ours(words)


def written(text: object) -> Markup:
    """Text that may quote somebody, with each line in its own direction."""
    if isinstance(text, Markup):
        return text
    return Markup("\n").join(theirs(line.expandtabs()) for line in str(text).splitlines())


def ours(sentence: str) -> Markup:
    """A sentence of referee's, which may name people, and may quote one after "Round 2: "."""
    sentence = visible(sentence)
    if not _RIGHT_TO_LEFT.search(sentence):
        return escape(sentence)
    parts = _AFTER_A_LABEL.split(sentence)
    quotes = (n for n, part in enumerate(parts) if n and direction(part) == "rtl")
    first = next(quotes, len(parts))
    lead, quoted = "".join(parts[:first]), "".join(parts[first:])
    pieces = _NAME.split(lead)  # every second piece is a name
    shown = Markup().join(_isolated(each) if n % 2 else each for n, each in enumerate(pieces))
    return shown + _isolated(quoted) if quoted else shown


def _isolated(text: str) -> Markup:
    return Markup('<bdi dir="rtl">{}</bdi>').format(text)
