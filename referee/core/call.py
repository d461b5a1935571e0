"""Everything a command may know, and the only way it learns a fact or changes state.

A command is run again from the top after each answer, so it must have no other effects.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import PurePath
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast, overload

from referee.core.changes import copied
from referee.core.display import Block
from referee.core.errors import Ambiguous, BadInput, Lacking
from referee.core.explain import HouseRules
from referee.core.fields import (
    ACCEPTED,
    NO_KEY,
    WANTED,
    Field,
    Missing,
    Offer,
    Option,
    Prompt,
    Reply,
    Settled,
    Syntax,
    each,
)
from referee.core.form import no_progress as no_progress
from referee.core.names import listed, match
from referee.core.sections import Section
from referee.core.story import Timeline
from referee.core.values import Data, plain

if TYPE_CHECKING:
    from random import Random

T = TypeVar("T")
_WHICH = Field("which", "What changes?", str, Syntax.PASSING)


class RunMode(NamedTuple):
    """How a command is being run: with prompts, as a trial, from the log or as a correction."""

    prompting: bool = False
    """A missing fact can be asked for."""
    flagged: Collection[str] = ()
    """The fields that came as flags, not as answers."""
    trying: bool = False
    """Nothing will be recorded, so a flag may override a tracked fact."""
    replaying: bool = False
    """The inputs come from the log: names are exact and nothing is rolled, drawn or read."""
    previous: Mapping[str, Any] = MappingProxyType({})
    """The inputs of the event being corrected."""
    recorded_result: Mapping[str, Any] = MappingProxyType({})
    """The stored result of the event being replayed or corrected."""
    reopening: bool = False
    """The walk-through of the event being corrected is open again, filled in."""
    past: Callable[[bool], Iterable[tuple[str, Data]]] = lambda with_undone: ()
    """The kind and inputs of earlier events, newest first."""
    progress: Callable[[int, int], None] = no_progress
    timeline: Callable[[], Timeline] = lambda: Timeline({}, ())
    """The events in force before this one, as corrected. A replay has it too."""
    folder: PurePath = PurePath()
    """The session's folder, which the paths that it stores start from."""
    names: Sequence[str] = ()
    """People's names to suggest at setup."""
    spent: Callable[[], Collection[str]] = tuple
    """The questions whose answers were shown tonight, by rulings that may never be recorded."""


class Call:
    """One run of a command: the state that it works on, and where its facts come from.

    `section` and `put` give it state that it may change. `value` reads a fact without asking, and
    `ask` prompts for a missing one; `pick`, `some`, `ticked` and `offer` are other kinds of prompt.
    Whatever it reads or `keep`s becomes the event's `inputs`. `earlier`, `corrected`,
    `reopened` and `recorded` read the event that is being replayed or corrected. `once` rolls and
    draws.
    """

    def __init__(
        self,
        state: Data,
        given: Mapping[str, Any],
        rules: HouseRules,
        mode: RunMode,
        drawn: Data,
    ) -> None:
        self.state = dict(state)
        self.rules = rules
        self.mode = mode
        self.inputs: Data = {}
        self.spent: list[str] = []
        self._given = given
        self._drawn = drawn
        self._own: set[str] = set()
        self._offers: dict[str, Offer] = {}

    @overload
    def section(self, section: Section[T]) -> T | None: ...
    @overload
    def section(self, section: Section[T], empty: T) -> T: ...
    def section(self, section: Section[T], empty: T | None = None) -> T | None:
        """A part of the state that this call may change. If there is none yet, it is `empty`."""
        found = self.state.get(section.name, empty)
        if found is not None and section.name not in self._own:
            self.put(section, copied(found))
        return section.get(self.state)

    def put(self, section: Section[T], value: T) -> T:
        self._own.add(section.name)
        self.state[section.name] = value
        return value

    def gave(self, field: Field[Any]) -> bool:
        """Whether a flag or an answer has settled a field."""
        raw = self._given.get(field.name)
        return raw is not None and raw is not WANTED

    def will_ask(self, field: Field[Any]) -> bool:
        """Whether `ask` would prompt for a field, so that its menu is worth building."""
        return self.mode.prompting and not self.gave(field)

    @property
    def exact_names(self) -> bool:
        """Whether names come from the log, so that none is an abbreviation or needs tidying."""
        return self.mode.replaying

    def flagged(self, field: Field[Any]) -> bool:
        """Whether a field came with the request, and not as the answer to a prompt."""
        return field.name in self.mode.flagged

    @overload
    def value(self, field: Field[T]) -> T | None: ...
    @overload
    def value(self, field: Field[T], default: T) -> T: ...
    def value(self, field: Field[T], default: T | None = None) -> T | None:
        """A field's value if it was given, or else the default. It is never asked for."""
        raw = self._raw(field)
        return default if raw is None else self._read(field, raw)

    def ask(
        self,
        field: Field[T],
        default: T | None = None,
        *,
        text: str = "",
        options: Sequence[Option] = (),
        other: str = "",
        intro: Callable[[], Sequence[Block]] = tuple,
        suggested: Any = None,
        needs: str = "",
        many: bool = False,
        seat: str | None = None,
        reply: Reply | None = None,
        tiles: Sequence[str] = (),
    ) -> T:
        """A field's value: as given, else asked for, else its default, else an error.

        `seat` names the team or player whose decision it is, where it is not the referee's.
        """
        if self.will_ask(field):
            if field.name in self.mode.previous:
                suggested = _as_typed(field, self.mode.previous[field.name])
            shown = _as_typed(field, default)
            if isinstance(shown, list) and not many:
                shown = ", ".join(map(str, shown))
            prompt = Prompt(
                field.name,
                text or field.label,
                field.parse,
                default=shown,
                suggested=suggested,
                options=options or field.options,
                many=many,
                other=other,
                intro=intro(),
                takes=field.takes,
                dice=field.dice,
                seat=seat,
                reply=reply,
                offers=tuple(self._offers.values()),
                tiles=tiles,
            )
            raise Missing(prompt, tuple(self.spent))
        raw = self._raw(field)
        if raw is not None:
            return self._read(field, raw, options)
        if default is None and needs and self.mode.replaying:  # no flag can help a replay
            raise BadInput(f"It needs an answer that was never recorded: {text or field.label}")
        if default is None:
            raise BadInput(needs) if needs else _lacking(field, text or field.label)
        return default

    def spend(self, text: str) -> None:
        """Note that the prompt about to be put gives away this question's answer."""
        if text not in self.spent:
            self.spent.append(text)

    def offer(self, field: Field[Any], key: str, label: str) -> bool:
        """Whether the referee wants to be asked for an optional field now.

        Otherwise it becomes a key at every later prompt, until it is withdrawn:

            used = call.ask(USE) if call.offer(USE, "i", "use items") else call.value(USE)
        """
        if self._given.get(field.name) is WANTED:
            return True
        if not self.flagged(field):
            self._offers[field.name] = Offer(field.name, key, label)
        return False

    def withdraw(self, field: Field[Any]) -> None:
        """Stop offering a field, once it is too late for it to matter."""
        self._offers.pop(field.name, None)

    def pick(
        self,
        field: Field[str],
        options: Sequence[Option],
        what: str,
        *,
        text: str = "",
        seat: str | None = None,
    ) -> str:
        """Choose one option by name. The caller must refuse an option that is marked `out`."""
        if not self.gave(field):
            require_one(options, what)
        names = [option.value for option in options]
        chosen = field._replace(parse=lambda raw: self.match(raw, names, what))
        return self.ask(chosen, text=text, options=options, seat=seat)

    def match(self, raw: object, names: Sequence[str], what: str) -> str:
        return match(str(raw), names, what, exactly=self.exact_names)

    def some(self, fields: Sequence[Field[Any]]) -> Settled:
        """The fields that were given, with their values. At least one must be."""
        reopened = [f for f in fields if self.reopened(f) is not None]
        wanted = reopened or [field for field in fields if self.gave(field)]
        if not wanted:
            menu = [Option(field.name, field.label) for field in fields]
            flags = listed([field.flag for field in fields], "or")
            name = self.ask(_WHICH, options=menu, needs=f"Say what changes, with {flags}.")
            wanted = [field for field in fields if field.name == name]
        # Choosing a switch from the menu is all there is to say about it.
        pairs = [
            (field, self._read(field, True) if field.syntax is Syntax.SWITCH else self.ask(field))
            for field in wanted
        ]
        return Settled(pairs)

    def ticked(self, switches: Sequence[Field[bool]], text: str, *, ask: bool) -> Settled:
        """The switches that are on. With `ask`, one checklist settles them all."""
        checklist = Field(text, text, each(str), Syntax.PASSING)
        unsettled = [field for field in switches if not self.gave(field)]
        if ask and unsettled:
            menu = [Option(field.name, field.label) for field in unsettled]
            before = [field.name for field in unsettled if self.mode.previous.get(field.name)]
            self.ask(checklist, list[str](), options=menu, suggested=before, many=True)
        on = []
        for field in switches:
            if self.gave(checklist) and not self.gave(field):
                ticked = field.name in (self.value(checklist) or ()) and self._read(field, True)
            else:
                ticked = self.value(field, False)
            if ticked:
                on.append((field, True))
        return Settled(on)

    def only(self, allowed: Sequence[Field[Any]], among: Sequence[Field[Any]], what: str) -> None:
        """Refuse a flag that would otherwise be ignored."""
        names = {field.name for field in allowed}
        for field in among:
            if field.name not in names and self.gave(field):
                flags = listed([other.flag for other in allowed], "or")
                raise BadInput(f"{field.flag} does not apply to {what}; use {flags}.")

    def recorded(self, content: Field[T], source: Field[str], file: str, *, gone: bool) -> T | None:
        """What the log holds of a file, in a replay or when a correction can no longer read it."""
        if self.mode.replaying:
            return self.ask(content)
        if gone and self.mode.previous.get(source.name) == file:
            return self._read(content, self.mode.previous[content.name])
        return None

    def earlier(self, field: Field[T]) -> T | None:
        """What the event that is being replayed or corrected had for a field, if anything."""
        if self.mode.replaying:
            return self.value(field)
        raw = self.corrected(field)
        return None if raw is None else field.parse(raw)

    def corrected(self, field: Field[Any], default: Any = None) -> Any:
        """A field's input as it is stored in the event being corrected, or else the default."""
        return self.mode.previous.get(field.name, default)

    def reopened(self, field: Field[Any]) -> Any:
        """As `corrected`, but only while that event's walk-through is open again, filled in."""
        return self.corrected(field) if self.mode.reopening else None

    def keep(self, field: Field[Any], value: object) -> None:
        """Store an input in its complete form."""
        self.inputs[field.name] = plain(value)

    def keep_if_new(self, field: Field[Any], value: object) -> None:
        """Store an input that older events may lack. A replay leaves their inputs as they are."""
        if not self.mode.replaying:
            self.keep(field, value)

    def refuse_if_new(self, reason: str) -> None:
        """Refuse a command that is pointless now. In a replay it stands, since it does no harm."""
        if not self.mode.replaying:
            raise BadInput(reason)

    def once(self, name: str, draw: "Callable[[Random], T]", seed: int | None = None) -> T:
        """Roll or draw something, and get the same thing however often the command is rerun.

        It must be plain data, which an open walk-through can keep in a file.
        """
        if self.mode.replaying:
            raise BadInput(f"The {name} was never recorded.")
        if name not in self._drawn:
            from random import Random

            self._drawn[name] = draw(Random(None if seed is None else f"{seed} {name}"))
        return cast(T, self._drawn[name])

    def _raw(self, field: Field[Any]) -> Any:
        raw = self._given.get(field.name) if self.gave(field) else None
        if raw is None and (field.carried or self.mode.reopening):
            raw = self.mode.previous.get(field.name)
        return None if raw is ACCEPTED else raw

    def _read(self, field: Field[T], raw: object, options: Sequence[Option] = ()) -> T:
        """If a name fits several, ask which. Each keeps the key that it has among `options`."""
        try:
            value = field.parse(raw)
        except BadInput as error:
            if isinstance(error, Ambiguous) and self.mode.prompting and isinstance(raw, str):
                keys = {each.value: each.key for each in options if isinstance(each.value, str)}
                unlisted = NO_KEY if any(keys.values()) else ""
                menu = [Option(name, key=keys.get(name, unlisted)) for name in error.matches]
                raise Missing(Prompt(field.name, "Which one?", field.parse, options=menu)) from None
            if field.syntax in (Syntax.OPTION, Syntax.REPEATED):
                raise BadInput(f"{field.flag}: {error}") from None
            raise
        except (TypeError, AttributeError):
            if not self.mode.replaying:
                raise
            raise BadInput(f"Its input `{field.name}` is the wrong kind of value.") from None
        if field.syntax is not Syntax.PASSING:
            self.keep(field, value)
        return value


def _as_typed(field: Field[Any], value: Any) -> Any:
    return field.spell(value) if field.spell and value is not None else value


def tracked(call: Call, field: Field[T], kept: T, adjust: str) -> T:
    """The value that the session keeps. A flag may override it only if nothing is recorded."""
    given = call.value(field)
    if given is None:
        return kept
    require_trial(call, field.flag, adjust)
    return given


def require_trial(call: Call, what: str, adjust: str) -> None:
    """Refuse to record a ruling that rests on something other than what the session tracks."""
    if not call.mode.trying:
        raise BadInput(f"{what} is tracked: change it with `{adjust}`, or add --dry-run.")


def _lacking(field: Field[Any], label: str) -> Lacking:
    how = field.flag if field.syntax is not Syntax.OPTION else f"{field.flag} {field.metavar}"
    return Lacking(f"Missing {how} ({label[0].lower()}{label[1:]}).")


def require_one(options: Sequence[Option], what: str) -> None:
    """Refuse, with the reasons, if none of the options can be chosen."""
    if not any(not option.out for option in options):
        reasons = " ".join(list(dict.fromkeys(option.out for option in options))[:2])
        raise BadInput(f"There is no {what} to choose. {reasons}".strip())


def newcomer(call: Call, field: Field[str]) -> Field[str]:
    """The field for a new player's name, which does not keep the comma of "Ann, Bo"."""
    if call.exact_names:
        return field
    return field._replace(parse=lambda raw: field.parse(str(raw).strip(", ")))
