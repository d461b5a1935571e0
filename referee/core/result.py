"""What a command found: the verdict, what to change on the table, and why."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from referee.core.audience import EVERYONE, Audience
from referee.core.display import Block, Paragraph
from referee.core.errors import Advice, Remedy
from referee.core.explain import HouseRules, Step
from referee.core.moves import Move
from referee.core.values import Data, plain


class Change(NamedTuple):
    label: str
    before: str
    after: str


class Repeated(Change):
    """A change that the verdict states too, so no screen gives it a row. JSON keeps it."""

    __slots__ = ()


def changed(label: str, before: object, after: object) -> list[Change]:
    """A list with the one change, or an empty list if the value is the same."""
    return [] if before == after else [Change(label, shown(before), shown(after))]


def in_verdict(changes: Sequence[Change]) -> list[Change]:
    """These changes, marked as ones that only repeat the verdict."""
    return [Repeated(*change) for change in changes]


def shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None or value == "" else str(plain(value))


class Export(NamedTuple):
    """A file the referee asked for. With no path, it is all that the command prints."""

    path: str
    text: str
    adds: bool = False
    """The text is the file's own with more in it, so it may replace a file that is in use."""
    has_comments: bool = True
    """Whether its format has room for a comment, as CSV has not."""


class ComputerPlay(NamedTuple):
    """Orders that the computer gives straight after a command, each as an ordinary event.

    They are saved together with the command, and one `undo` takes them all back. A replay or an
    amend never asks for them, so the computer does not play again there.
    """

    orders: Callable[[Data, HouseRules], Sequence[Move]]
    """From the state that the command leaves to the orders, which may be none."""
    told: "Callable[[Result, Sequence[Result]], Result]"
    """From the command's result and each order's to the result that is shown, but not stored."""
    is_due: bool
    """Whether it is the computer's turn, so that there will be orders."""
    alone: bool = False
    """Whether the command does nothing else, and so is no event itself."""


class Result(NamedTuple):
    verdict: str
    """A sentence to read aloud."""
    changes: Sequence[Change] = ()
    steps: Sequence[Step] = ()
    data: Mapping[str, Any] = MappingProxyType({})
    """The JSON keys. An event stores them, and `verify` compares them."""
    blocks: Sequence[Block] = ()
    reminders: Sequence[str] = ()
    summary: str = ""
    """The log's line, where the verdict alone would not do."""
    export: Export | None = None
    status: int = 0
    follow_ups: Sequence[Move] = ()
    """What may come next, each offered as a key once this is recorded."""
    if_amended: Callable[[Mapping[str, Any]], Sequence[str]] = lambda recorded: ()
    """From the result that the event had before an amend changed it, what that amend should say."""
    audience: Audience = EVERYONE
    """Who may see a game event's verdict, changes and summary. Reminders are the referee's."""
    computer: ComputerPlay | None = None
    opens_stage: bool = False
    """Whether looking this up opens the coming round on the screens, as asking for a brief does."""

    @property
    def shown_changes(self) -> list[Change]:
        return [change for change in self.changes if not isinstance(change, Repeated)]

    @property
    def shown_steps(self) -> list[Step]:
        return [step for step in self.steps if not step.obvious]


def reworded(result: Result, reword: Callable[[str], str]) -> Result:
    """A result with every text that may carry remedies put through `reword`."""
    blocks = [
        b._replace(text=reword(b.text)) if isinstance(b, Paragraph) else b for b in result.blocks
    ]
    reminders = [reword(reminder) for reminder in result.reminders]
    return result._replace(verdict=reword(result.verdict), reminders=reminders, blocks=blocks)


def remedies_in(result: Result) -> list[Remedy]:
    paragraphs = [block.text for block in result.blocks if isinstance(block, Paragraph)]
    texts = (result.verdict, *result.reminders, *paragraphs)
    return [remedy for text in texts for remedy in Advice(text).remedies if remedy.kind]


def adjusted(
    changes: Sequence[Change],
    steps: Sequence[Step] = (),
    data: Mapping[str, Any] | None = None,
    whose: str | None = None,
) -> Result:
    """The result of any game's `adjust`. `whose` names the owner of the piece, if it has one."""
    said = "; ".join(
        f"{label} {before} → {after}" if after[-1:].isdigit() else f"{label} is now {after}"
        for label, before, after in changes
    )
    lead = f"Adjusted for {whose}" if whose else "Adjusted"
    return Result(f"{lead}: {said or 'no change'}", in_verdict(changes), steps, data or {})
