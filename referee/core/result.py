"""What a ruling comes to: its steps under the house rules, its verdict, and what comes next."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeVar

from referee.core.display import EVERYONE, Audience, Block, MapArrow, Paragraph
from referee.core.errors import Advice, BadInput, Remedy
from referee.core.values import Data, plain

T = TypeVar("T")
Setting = bool | int | float | str


class Standing(StrEnum):
    """A step's source: the printed rules, our ruling, an assumed number or a house rule."""

    PRINTED = "printed"
    RULING = "ruling"
    ASSUMED = "assumed"
    HOUSE = "house"


class Step(NamedTuple):
    rule: str
    text: str
    standing: Standing
    keys: tuple[str, ...] = ()
    """The house-rule keys that would change this step, with their game's prefix."""
    obvious: bool = False
    """It explains nothing beyond the rest of its result, so only `why` and JSON give it."""


def obvious(step: Step) -> Step:
    """The step marked as obvious, unless it marks a ruling, an assumption or a house rule."""
    return step._replace(obvious=step.standing is Standing.PRINTED)


class Key(NamedTuple, Generic[T]):
    """A house-rule key, without its game's prefix, and the type of its value."""

    name: str
    read: Callable[[Any], T]
    printed: bool = False
    """Whether its default is the number that the rules print. A step names it only if changed."""


class HouseRules:
    """One game's settings: its defaults, under the game's own rules, under the group's.

    A game's own rules are those that came with its exercise or map, or were agreed at its start.
    """

    def __init__(
        self,
        game: str,
        defaults: Mapping[str, Setting],
        house: Mapping[str, Setting],
        standings: Mapping[str, Standing],
        read: Callable[[Mapping[str, object]], Mapping[str, Setting]],
        own: Mapping[str, Setting] = MappingProxyType({}),
    ) -> None:
        """`house` and `own` go by full keys. `read` checks such settings as a file gives them."""
        prefix = f"{game}."
        given = {**own, **house}
        chosen = {key.removeprefix(prefix): given[key] for key in given if key.startswith(prefix)}
        self.settings: Mapping[str, Setting] = {**defaults, **chosen}
        self.own = own
        self._game, self._defaults, self._house, self._read = game, defaults, house, read
        self._prefix = prefix
        self._chosen = chosen
        self._changed = {key for key, value in chosen.items() if value != defaults.get(key)}
        self._standings = standings

    def with_own(self, found: Mapping[str, object]) -> "HouseRules":
        """These rules, with a file's [rules] table added to the game's own.

        A command that starts a game stores the result's `own` as its state's `rules`.
        """
        own = {**self.own, **self._read(found)}
        for key in own:
            if not key.startswith(self._prefix):
                raise BadInput(f"{key} is another game's rule; give only {self._game} keys here.")
        return HouseRules(self._game, self._defaults, self._house, self._standings, self._read, own)

    def without_own(self) -> "HouseRules":
        """These rules as they would be for the next game."""
        return HouseRules(self._game, self._defaults, self._house, self._standings, self._read)

    def own_in_force(self) -> dict[str, Setting]:
        """The game's own rules, less those that give way to one that the referee has set."""
        return {key: value for key, value in self.own.items() if key not in self._house}

    def own_in_words(self, but: str = "") -> list[str]:
        """Reminders of the game's own rules. `but` is a key that the game words for itself."""
        in_force, said = self.own_in_force(), []
        if settings := [f"{key} = {str(in_force[key]).lower()}" for key in in_force if key != but]:
            said.append(f"For this game only: {', '.join(settings)}.")
        if outranked := [key for key in self.own if key not in in_force]:
            said.append(f"Your house rules outrank this game's own {', '.join(outranked)}.")
        return said

    def is_set(self, key: Key[Any]) -> bool:
        """Whether the group or the game's own rules give this key a value, even its default."""
        return key.name in self._chosen

    def set_by_group(self, key: Key[Any]) -> bool:
        """Whether the group has given this key a value. That outranks what a file starts with."""
        return self._prefix + key.name in self._house

    def __getitem__(self, key: Key[T]) -> T:
        return key.read(self.settings[key.name])

    def step(self, rule: str, text: str, *keys: Key[Any], standing: Standing | None = None) -> Step:
        """A step with the standing that the rulebook gives its rule.

        A printed rule worked with a number that it does not print is assumed. Any step becomes a
        house rule once one of its keys has been changed.
        """
        names = [key.name for key in keys if not key.printed or key.name in self._changed]
        if self._changed.intersection(names):
            standing = Standing.HOUSE
        elif standing is None:
            standing = self._standings[rule]
            if names and standing is Standing.PRINTED:
                standing = Standing.ASSUMED
        return Step(rule, text, standing, tuple(self._prefix + name for name in names))


def flattened(table: Mapping[str, object], prefix: str = "") -> list[tuple[str, object]]:
    """Nested TOML tables as dotted keys."""
    pairs: list[tuple[str, object]] = []
    for key, value in table.items():
        if isinstance(value, dict):
            pairs += flattened(value, f"{prefix}{key}.")
        else:
            pairs.append((prefix + key, value))
    return pairs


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


def in_a_line(changes: Sequence[Change]) -> str:
    return "; ".join(f"{label} {before} → {after}" for label, before, after in changes)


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
