"""Showing Arabic and Hebrew in their own direction.

In a left-to-right line, a browser swaps the two halves of such a sentence around any Latin word.
So a page sets each text apart that somebody wrote. It is told what those texts are, since the look
of a sentence cannot say where a name ends and referee's words begin.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from markupsafe import Markup

from referee.core.display import visible

_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RUN = re.compile(f"[{_LETTERS}]++(?: [{_LETTERS}]++)*+")
"""Right-to-left words with nothing between them. referee writes none of its own."""
_WORD = re.compile(r"[^\W\d_]+")


def direction(text: str) -> str:
    """That of most of its words, for a `dir` attribute. A sentence may begin with a Latin one."""
    if not _RUN.search(text):
        return "ltr"
    words = [bool(_RUN.match(word)) for word in _WORD.findall(text)]
    balance = sum(words) - words.count(False)
    return "rtl" if balance > 0 or (balance == 0 and any(words[:1])) else "ltr"


def _right_to_left(data: object) -> Iterator[str]:
    """Each right-to-left text in some tables and lists: on one line, and line by line."""
    if isinstance(data, dict):
        data = [*data, *data.values()]
    if isinstance(data, list | tuple | Iterator):
        for part in data:
            yield from _right_to_left(part)
    elif isinstance(data, str) and not data.isascii():
        lines = [" ".join(data.split()), *data.expandtabs().splitlines()]
        yield from (visible(line).strip() for line in lines if direction(line) == "rtl")


class Quotations:
    """What people have written, such as a night's inputs. It is looked at only once it matters."""

    def __init__(self, written: Callable[[], object] = tuple) -> None:
        self._written = written

    @cached_property
    def _by_first_run(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for text in sorted(set(_right_to_left(self._written())), key=len, reverse=True):
            found[_RUN.findall(text)[0]].append(text)
        return found

    def set_apart(self, sentence: object) -> Markup:
        """A sentence as HTML, with each right-to-left text that it quotes in a <bdi>."""
        shown, rest = Markup(), visible(str(sentence))
        while run := _RUN.search(rest):
            start, end = self._around(run)
            shown += Markup('{}<bdi dir="rtl">{}</bdi>').format(rest[:start], rest[start:end])
            rest = rest[end:]
        return shown + rest

    def in_lines(self, text: object) -> Markup:
        """The same for a text that keeps its line breaks."""
        if isinstance(text, Markup):
            return text
        return Markup("\n").join(map(self.set_apart, str(text).expandtabs().splitlines()))

    def _around(self, run: re.Match[str]) -> tuple[int, int]:
        """Where the longest text begins and ends that has these words first, even if cut short."""
        for text in self._by_first_run.get(run[0], ()):
            start = run.start() - text.index(run[0])
            quoted = run.string[start : start + len(text)] if start >= 0 else ""
            kept, cut, _ = quoted.partition("…")
            if quoted == text:
                return start, start + len(text)
            if cut and run[0] in kept and text.startswith(kept):
                return start, start + len(kept + cut)
        return run.span()
