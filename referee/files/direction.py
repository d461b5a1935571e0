"""Showing Arabic and Hebrew in their own direction.

In a left-to-right line, a browser swaps the two halves of such a sentence around any Latin word.
"""

import re

from markupsafe import Markup, escape

from referee.core.display import visible

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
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
        return Markup('<bdi dir="rtl">{}</bdi>').format(words)
    return ours(words)


def ours(sentence: str) -> Markup:
    """A sentence of referee's, which may quote somebody after a label, as in "Round 2: …"."""
    sentence = visible(sentence)
    if _RIGHT_TO_LEFT.search(sentence):
        parts = _AFTER_A_LABEL.split(sentence)
        first = next((n for n, part in enumerate(parts) if n and direction(part) == "rtl"), 0)
        if first:
            lead, quoted = "".join(parts[:first]), "".join(parts[first:])
            return Markup('{}<bdi dir="rtl">{}</bdi>').format(lead, quoted)
    return escape(sentence)
