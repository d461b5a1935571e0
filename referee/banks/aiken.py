"""The Aiken format: a question, lettered options, then "ANSWER: B"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from referee.banks.question import Entry, Found, Skipped
from referee.core.values import quoted

OPTION = re.compile(r"\(?([A-Za-z])(?:\)|\.(?![A-Za-z]\.))\s*(.*)")
ANSWER = re.compile(r"(?:correct )?answer\s*[:：]\s*(.*)", re.IGNORECASE)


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


def read(text: str) -> Iterator[Found]:
    draft: _Draft | None = None
    after_blank = False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        option, answer = OPTION.fullmatch(line), ANSWER.fullmatch(line)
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
    spelled = OPTION.fullmatch(answer)
    if spelled and options.get(spelled[1].upper(), "").casefold() == spelled[2].casefold():
        letters = letters[:1]  # "B) Paris"
    right = [options.get(letter, "") for letter in letters if letter != "AND"]
    if not all(right):
        if answer not in options.values():
            return Skipped(where, f"its answer {quoted(answer)} is none of its options")
        right = [answer]
    return Entry(where, " ".join(draft.text), tuple(right), tuple(options.values()), needs_all=True)
