"""What a command found: the verdict, what to change on the table, why, and what comes next."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from referee.core.display import EVERYONE, Audience, Block, MapArrow, Paragraph
from referee.core.errors import Advice, Remedy
from referee.core.explain import HouseRules, Step
from referee.core.values import Data, plain


class Move(NamedTuple):
    label: str
    kind: str
    given: Mapping[str, Any] = MappingProxyType({})
    """Plain values by field name. The walk-through asks for the rest."""
    key: str = ""
    seats: tuple[str, ...] = ()
    """The teams or players who may propose it."""
    locked: str = ""
    """Why it cannot be given now, if it cannot."""
    target: str = ""
    """The tile to tap for it, where it is not a button."""
    preview: str = ""
    """What it would come to, where that should be seen before it is given."""
    single: bool = False
    """A seat may have only one such proposal waiting, and a newer one replaces it."""
    lasting: bool = False
    """A proposal of it may be taken after its round has passed, because it names that round."""


class Pasteable(str):
    """A reminder that is a whole command to copy, so no line break may be put into it."""


def as_action(words: str) -> Move:
    """The follow-up that turns a note or a debrief into something to be done.

    A screen offers `words` to be kept or reworded. As a printed command, it takes them as they are.
    """
    given = {"text": words, "action": True, "ask_text": True}
    return Move("make it an action", "note", given, key="A")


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
    stage: str = ""
    """The round that it belongs to, such as "Round 2", where that may not be the present one."""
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
    reminders = [r if isinstance(r, Pasteable) else reword(r) for r in result.reminders]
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


Event = Mapping[str, Any]


class GameSoFar(NamedTuple):
    """What a game is given when it chooses what the TV shows."""

    state: Data
    events: Sequence[Event]
    """Those of the game in play that are in force."""
    ruling: Callable[[Event], Result]
    """The whole result of one of them."""
    before: Callable[[Event], Data]
    """The state just before one of them."""
    rules: HouseRules
    asking: str
    """The kind of the command that is open, or ""."""
    answers: Data
    """What that command has been given so far."""
    opened: bool
    """Whether the referee has opened the coming round, as by asking for its brief."""

    def latest(self, *kinds: str) -> Event:
        """The last event of any of these kinds, or else the one that began the game."""
        return next((e for e in reversed(self.events) if e["kind"] in kinds), self.events[0])


class Spotlight(NamedTuple):
    """What the TV shows now. A later event than its own gets only a small passing line."""

    result: Result | None = None
    """A verdict to show large, with its changes and blocks."""
    event: int = 0
    """The event that this is the result of, if any."""
    coming: bool = True
    """Whether the rest of the board, such as the next round's brief, is shown with it."""
    prompted: bool = True
    """Whether an open prompt's introduction takes its place."""
    arrows: Sequence[MapArrow] = ()
    """What to draw on the map, in order."""
