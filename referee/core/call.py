"""Everything a command may know, and the only way it learns a fact or changes state.

A command is run again from the top after each answer, so it must have no other effects.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from referee.core.changes import copied
from referee.core.display import Block
from referee.core.errors import Ambiguous, BadInput, Illegal, Lacking
from referee.core.explain import HouseRules
from referee.core.fields import ACCEPTED, Field, Form, Missing, Option, Prompt, each
from referee.core.names import folded, listed, match
from referee.core.values import Table, plain

if TYPE_CHECKING:
    from random import Random

T = TypeVar("T")
_WHICH = Field("which", "What changes?", str, Form.PASSING)


def no_progress(done: int, total: int) -> None:
    """Nobody is watching."""


class Circumstances(NamedTuple):
    """How a command comes to be run."""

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
    reopening: bool = False
    """The walk-through of the event being corrected is open again, filled in."""
    past: Callable[[bool], Iterable[tuple[str, Table]]] = lambda with_undone: ()
    """The kind and inputs of earlier events, newest first."""
    progress: Callable[[int, int], None] = no_progress


class Call:
    def __init__(
        self,
        state: Table,
        given: Mapping[str, Any],
        rules: HouseRules,
        how: Circumstances,
        drawn: Table,
    ) -> None:
        self.state = dict(state)
        self.rules = rules
        self.how = how
        self.inputs: Table = {}
        self._given = given
        self._drawn = drawn
        self._own: set[str] = set()

    def section(self, name: str, empty: object = None) -> Any:
        """A part of the state that this call may change. If there is none yet, it is `empty`."""
        if name not in self._own and (found := self.state.get(name, empty)) is not None:
            self.put(name, copied(found))
        return self.state.get(name)

    def put(self, name: str, value: T) -> T:
        self._own.add(name)
        self.state[name] = value
        return value

    def raw(self, field: Field[Any]) -> Any:
        """What was given for a field, unread and unrecorded; None if nothing was."""
        raw = self._given.get(field.name)
        if raw is None and (field.carried or self.how.reopening):
            raw = self.how.previous.get(field.name)
        return None if raw is ACCEPTED else raw

    def gave(self, field: Field[Any]) -> bool:
        """Whether a flag or an answer has settled a field."""
        return self._given.get(field.name) is not None

    def peek(self, field: Field[T]) -> T | None:
        """A field's value if it was given. It is never asked for."""
        raw = self.raw(field)
        return None if raw is None else self._read(field, raw)

    def value(self, field: Field[T], default: Any) -> T:
        found = self.peek(field)
        return cast(T, default) if found is None else found

    def ask(
        self,
        field: Field[T],
        default: Any = None,
        *,
        text: str = "",
        options: Sequence[Option] = (),
        other: str = "",
        intro: Callable[[], Sequence[Block]] = tuple,
        suggested: Any = None,
        needs: str = "",
        many: bool = False,
    ) -> T:
        """A field's value: as given, else asked for, else its default, else an error."""
        if self.how.prompting and not self.gave(field):
            before = self.how.previous.get(field.name, suggested)
            if field.spell and field.name in self.how.previous:
                before = field.spell(before)
            menu = options or field.options
            label = text or field.label
            raise Missing(
                Prompt(field.name, label, field.parse, default, before, menu, many, other, intro())
            )
        raw = self.raw(field)
        if raw is not None:
            return self._read(field, raw)
        if default is None:
            raise BadInput(needs) if needs else _lacking(field, text or field.label)
        return field.parse(default)

    def pick(
        self, field: Field[str], options: Sequence[Option], what: str, *, text: str = ""
    ) -> str:
        """One of some named things. The rule, not the menu, refuses one that is out."""
        if not self.gave(field):
            require_one(options, what)
        names = [option.value for option in options]
        chosen = field._replace(parse=lambda raw: self.match(raw, names, what))
        return self.ask(chosen, text=text, options=options)

    def match(self, raw: object, names: Sequence[str], what: str) -> str:
        return match(str(raw), names, what, exactly=self.how.replaying)

    def some(self, fields: Sequence[Field[Any]]) -> Table:
        """The fields that were given, by name. At least one must be."""
        reopened = [f for f in fields if self.how.reopening and f.name in self.how.previous]
        wanted = reopened or [field for field in fields if self.gave(field)]
        if not wanted:
            menu = [Option(field.name, field.label) for field in fields]
            flags = listed([field.flag for field in fields], "or")
            name = self.ask(_WHICH, options=menu, needs=f"Say what changes, with {flags}.")
            wanted = [field for field in fields if field.name == name]
        # Choosing a switch from the menu is all there is to say about it.
        return {
            field.name: self._read(field, True) if field.form is Form.SWITCH else self.ask(field)
            for field in wanted
        }

    def ticked(self, switches: Sequence[Field[bool]], text: str, *, ask: bool) -> set[str]:
        """The names of the switches that are on. With `ask`, one checklist settles them all."""
        checklist = Field(text, text, each(str), Form.PASSING)
        unsettled = [field for field in switches if not self.gave(field)]
        if ask and unsettled:
            menu = [Option(field.name, field.label) for field in unsettled]
            before = [field.name for field in unsettled if self.how.previous.get(field.name)]
            self.ask(checklist, [], options=menu, suggested=before, many=True)
        on = set()
        for field in switches:
            if self.gave(checklist) and not self.gave(field):
                ticked = field.name in self.value(checklist, []) and self._read(field, True)
            else:
                ticked = self.value(field, False)
            on |= {field.name} if ticked else set()
        return on

    def only(self, allowed: Sequence[Field[Any]], among: Sequence[Field[Any]], what: str) -> None:
        """Refuse a flag that would otherwise be ignored."""
        names = {field.name for field in allowed}
        for field in among:
            if field.name not in names and self.gave(field):
                flags = listed([other.flag for other in allowed], "or")
                raise BadInput(f"{field.flag} does not apply to {what}; use {flags}.")

    def tracked(self, field: Field[T], value: T, adjust: str) -> T:
        """A fact the session keeps, which a flag may override only while trying things out."""
        given = self.peek(field)
        if given is None:
            return value
        self.restating(field.flag, adjust)
        return given

    def restating(self, what: str, adjust: str) -> None:
        if not self.how.trying:
            raise BadInput(f"{what} is tracked: change it with `{adjust}`, or add --dry-run.")

    def recorded(self, content: Field[T], source: Field[str], file: str, *, gone: bool) -> T | None:
        """What the log holds of a file, in a replay or when a correction can no longer read it."""
        if self.how.replaying:
            return self.ask(content)
        if gone and self.how.previous.get(source.name) == file:
            return self._read(content, self.how.previous[content.name])
        return None

    def keep(self, field: Field[Any], value: object) -> None:
        """Store an input in its complete form."""
        self.inputs[field.name] = plain(value)

    def once(self, name: str, draw: "Callable[[Random], T]", seed: int | None = None) -> T:
        """Roll or draw something, and get the same thing however often the command is rerun."""
        if self.how.replaying:
            raise BadInput(f"The {name} was never recorded.")
        if name not in self._drawn:
            from random import Random

            self._drawn[name] = draw(Random(None if seed is None else f"{seed} {name}"))
        return cast(T, self._drawn[name])

    def _read(self, field: Field[T], raw: object) -> T:
        try:
            value = field.parse(raw)
        except BadInput as error:
            if isinstance(error, Ambiguous) and self.how.prompting and isinstance(raw, str):
                menu = [Option(name) for name in error.matches]
                raise Missing(Prompt(field.name, "Which one?", field.parse, options=menu)) from None
            if field.form in (Form.OPTION, Form.REPEATED):
                raise BadInput(f"{field.flag}: {error}") from None
            raise
        if field.form is not Form.PASSING:
            self.keep(field, value)
        return value


def _lacking(field: Field[Any], label: str) -> Lacking:
    how = field.flag if field.form is not Form.OPTION else f"{field.flag} {field.metavar}"
    return Lacking(f"Missing {how} ({label[0].lower()}{label[1:]}).")


def require_one(options: Sequence[Option], what: str) -> None:
    """A menu with nothing to choose is a refusal that says why."""
    if not any(not option.out for option in options):
        reasons = " ".join(option.out for option in options[:3])
        raise BadInput(f"There is no {what} to choose. {reasons}".strip())


def objection(check: Callable[..., object], *arguments: Any) -> str:
    """Why a rule would refuse, or "" if it would not: menus ask the rule itself."""
    try:
        check(*arguments)
    except Illegal as refusal:
        return str(refusal)
    return ""


COPY = Field("copy", "the copy's name", dict, Form.STORED)


def new_copy(call: Call, game: str, base: str, taken: Iterable[str], *, bare: bool = False) -> str:
    """Name one more of something: "Conscript 3". With `bare`, the first has no number.

    Numbers come from the log and not from state, so that voiding or slipping in an event
    never hands one out twice.
    """
    used = {folded(name) for name in taken}

    def titled(number: int) -> str:
        return base if bare and number == 1 else f"{base} {number}"

    recorded = call.raw(COPY) if call.how.replaying else call.how.previous.get(COPY.name)
    if recorded and recorded["of"] == base:
        number = recorded["number"]
        if folded(titled(number)) in used:
            raise BadInput(f"There is already a {titled(number)}.")
    else:
        number = 1
        for kind, inputs in call.how.past(False):
            if kind == f"{game}.start":
                break
            if kind.startswith(f"{game}.") and inputs.get(COPY.name, {}).get("of") == base:
                number = max(number, inputs[COPY.name]["number"] + 1)
        while folded(titled(number)) in used:
            number += 1
    call.keep(COPY, {"of": base, "number": number})
    return titled(number)
