"""The form on which a command gathers its inputs, from flags, prompts, dice and files.

A prompt stops the command. Once it is answered, the command is run again from the top.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import PurePath
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, TypeVar, Unpack, cast, overload

from referee.core.display import Block
from referee.core.errors import Advice, Ambiguous, BadInput, Lacking, Remedy, flag
from referee.core.fields import (
    ACCEPTED,
    NO_KEY,
    Field,
    Inputs,
    Missing,
    Offer,
    Option,
    Prompt,
    Reply,
    Syntax,
    asking,
    each,
    stored,
)
from referee.core.table import Section, Table
from referee.core.values import Data, as_words, folded, listed, match, plain

if TYPE_CHECKING:
    from random import Random


T = TypeVar("T")
MenuSource = Sequence[Option] | Callable[[], Sequence[Option]]
"""A function is called only if the menu is about to be shown."""
_WHICH = Field("which", "What changes?", str, Syntax.PASSING)


class Given(NamedTuple):
    """What the engine fills a form in with. Commands never see it."""

    flags: Mapping[str, Any]
    answers: Mapping[str, Any]
    """An offer that has been taken up has the answer None until its prompt is answered."""
    drawn: Data
    """What has been rolled or drawn so far. The form adds to it."""
    can_prompt: bool
    old: Mapping[str, Any] = MappingProxyType({})
    """The inputs of the event that is being corrected."""
    reopened: bool = False
    """Whether it is corrected at its own prompts, so that all of those inputs are filled in."""


def no_progress(done: int, total: int) -> None:
    """Report no progress, for a front end that cannot show any."""


class SessionInfo(NamedTuple):
    """What a form may know of the session beyond the table."""

    records: bool = False
    """Whether the command will be recorded. A dry run or a calculator is not."""
    folder: PurePath = PurePath()
    """The folder that the paths in the session start from."""
    names: Sequence[str] = ()
    """People's names to suggest at setup."""
    past: Callable[[bool], Iterable[tuple[str, Data]]] = lambda with_undone: ()
    """The kind and inputs of every event so far, newest first, even one that was struck out."""
    spent: Callable[[], Collection[str]] = tuple
    """The questions whose answers were shown tonight, by rulings that may never be recorded."""
    progress: Callable[[int, int], None] = no_progress


class Details(TypedDict, total=False):
    """How a field is asked for, where its own label and options will not do. See `Prompt`."""

    text: str
    options: MenuSource
    other: str
    intro: Callable[[], Sequence[Block]]
    suggested: Any
    many: bool
    seat: str | None
    reply: Reply | None
    tiles: Callable[[], Sequence[str]]
    needs: str
    """The error for a script that has left the field out."""
    also_ask: bool
    """For `value`: a referee who has answered an earlier prompt is asked for this too."""


class Form(Table):
    """Whatever a form reads or `keep`s becomes the event's inputs.

    A field's own default is stored with them. A default that is passed in is not: it comes from the
    table or a house rule, and the ruling works it out again. A form can look at the table and try
    rules on it, but nothing that it changes there is recorded.
    """

    def __init__(self, table: Table, given: Given, session: SessionInfo) -> None:
        super().__init__(table.state, table.rules, table.timeline, table.latest)
        self.session = session
        self.inputs: Data = {}
        self.reminders: list[str] = []
        self.blocks: list[Block] = []
        """These two show the referee how the inputs were read. They are not recorded."""
        self._given = given
        self._values = {**given.flags, **given.answers}
        self._walking = given.reopened
        self._offers: dict[str, Offer] = {}
        self._spent: list[str] = []

    def ask(self, field: Field[T], default: T | None = None, **details: Unpack[Details]) -> T:
        """A field's value: as given, else asked for, else its default, else an error."""
        value = self._get(field, default, details, prompt=True)
        if value is not None:
            return value
        if "needs" in details:
            raise BadInput(details["needs"])
        label = details.get("text") or field.label
        how = f"{field.flag} {field.metavar}" if field.syntax is Syntax.OPTION else field.flag
        raise Lacking(f"Missing {how} ({label[0].lower()}{label[1:]}).")

    @overload
    def value(self, field: Field[T], **details: Unpack[Details]) -> T | None: ...
    @overload
    def value(self, field: Field[T], default: T, **details: Unpack[Details]) -> T: ...
    def value(
        self, field: Field[T], default: T | None = None, **details: Unpack[Details]
    ) -> T | None:
        """A field's value: as given, else its default. It gets a prompt only on request."""
        is_asked = details.get("also_ask", False) and self._walking
        return self._get(field, default, details, prompt=is_asked)

    def offer(self, field: Field[T], key: str, label: str, **details: Unpack[Details]) -> T | None:
        """As `value`, and every later prompt gets a key that asks for the field.

        For a switch, the key turns it on or off.
        """
        value = self.value(field, **details)
        if field.name not in self._given.flags:
            answer = not value if field.syntax is Syntax.SWITCH else None
            self._offers[field.name] = Offer(field.name, key, label, answer)
        return value

    def withdraw(self, field: Field[Any]) -> None:
        """Stop offering a field, once it is too late for it to matter."""
        self._offers.pop(field.name, None)

    def gave(self, field: Field[Any]) -> bool:
        """Whether a flag or an answer has settled a field."""
        return self._values.get(field.name) is not None

    def gather(self, fields: Sequence[Field[Any]]) -> None:
        """Ask for the arguments in order, and take the flags as they were given."""
        for field in fields:
            if field.syntax in (Syntax.ARGUMENT, Syntax.ARGUMENTS):
                self.ask(field)
            elif field.syntax is not Syntax.PASSING:
                self.value(field)

    def keep(self, field: Field[Any], value: object) -> None:
        """Store an input in its whole form. None takes it out again."""
        if value is None:
            self.inputs.pop(field.name, None)
        else:
            self.inputs[field.name] = plain(value)

    def once(self, name: str, draw: "Callable[[Random], T]", seed: int | None = None) -> T:
        """Roll or draw some plain data, and get the same however often the command is rerun."""
        drawn = self._given.drawn
        if name not in drawn:
            from random import Random

            drawn[name] = draw(Random(None if seed is None else f"{seed} {name}"))
        return cast(T, drawn[name])

    def spend(self, text: str) -> None:
        """Note that the prompt about to be put gives away this question's answer."""
        if text not in self._spent:
            self._spent.append(text)

    def pick(
        self, field: Field[str], menu: Sequence[Option], what: str, **details: Unpack[Details]
    ) -> str:
        """Choose one option by name. The ruling must refuse an option that is marked `out`."""
        if not self.gave(field):
            require_one(menu, what)
        names = [option.value for option in menu]
        details["options"] = menu
        named: Field[str] = field.reading(lambda raw: match(str(raw), names, what))
        return self.ask(named, **details)

    def some(
        self, fields: Sequence[Field[Any]], among: Sequence[Field[Any]] = (), what: str = ""
    ) -> None:
        """Read the fields that were given, or else ask for one.

        A flag for any other field `among` those is refused, as not applying to `what`.
        """
        flags, names = listed([field.flag for field in fields], "or"), [f.name for f in fields]
        for field in among:
            if field.name not in names and self.gave(field):
                typed = f"{field.flag} does not apply to {what}; use {flags}."
                raise BadInput(Advice(f"“{field.label}” does not apply to {what}.", typed=typed))
        wanted = [f for f in fields if self._filled(f) is not None or self.gave(f)]
        if not wanted:
            menu = [Option(field.name, field.label) for field in fields]
            name = self.ask(_WHICH, options=menu, needs=f"Say what changes, with {flags}.")
            if name not in names:  # a key at a later prompt has narrowed the choice
                raise BadInput(f"That does not apply to {what}.")
            wanted = [fields[names.index(name)]]
        for field in wanted:
            if field.syntax is Syntax.SWITCH:  # choosing it is all there is to say
                self.keep(field, True)
            else:
                self.ask(field)

    def tick(self, switches: Sequence[Field[bool]], text: str, *, ask: bool | None = None) -> None:
        """Read some switches, or settle them all with one checklist.

        Unless `ask` says, the checklist is shown where `also_ask` would prompt.
        """
        unsettled = [field for field in switches if not self.gave(field)]
        on = [field.name for field in switches if self.value(field)]
        if unsettled and (self._walking if ask is None else ask):
            checklist = Field(text, text, each(str), Syntax.PASSING)
            menu = [Option(field.name, field.label) for field in unsettled]
            before = [field.name for field in unsettled if field.name in on]
            ticked = self.ask(checklist, list[str](), options=menu, suggested=before, many=True)
            for field in unsettled:
                self.keep(field, field.name in ticked or None)

    def _get(
        self, field: Field[T], default: T | None, details: Details, *, prompt: bool
    ) -> T | None:
        usual = field.default if default is None else default
        is_due = self._is_wanted(field) or (prompt and not self.gave(field))
        if is_due and self._given.can_prompt:
            raise Missing(self._prompt(field, usual, details), tuple(self._spent))
        raw = self._values[field.name] if self.gave(field) else self._filled(field)
        self._walking |= field.name in self._given.answers
        if raw is None or raw is ACCEPTED:
            value, stored = usual, usual if default is None and usual else None
        else:
            value = stored = self._read(field, raw, details)
        if stored is not None and field.syntax not in (Syntax.PASSING, Syntax.STORED):
            self.keep(field, stored)
        return value

    def _is_wanted(self, field: Field[Any]) -> bool:
        """Whether a key, a follow-up or a correction calls for a prompt that has yet to be put."""
        if field.name in self._given.answers:
            return self._given.answers[field.name] is None
        return asking(field).name in self._given.flags or (field.reopens and self._given.reopened)

    def _old(self, field: Field[Any]) -> Any:
        """The field's input in the event being corrected, unless what it came from has changed."""
        old = self._given.old
        holds = all(self.inputs.get(name) == old.get(name) for name in field.depends_on)
        return old.get(field.name) if holds else None

    def _filled(self, field: Field[Any]) -> Any:
        is_kept = field.carried or field.syntax is Syntax.STORED or self._given.reopened
        return self._old(field) if is_kept else None

    def _prompt(self, field: Field[Any], default: Any, details: Details) -> Prompt:
        many = details.get("many", False)
        old = self._given.flags.get(field.name, field.as_typed(self._old(field)))
        shown = field.as_typed(default)
        if isinstance(shown, list) and not many:
            shown = as_words(shown)
        return Prompt(
            field.name,
            details.get("text") or field.label,
            field.parse,
            default=shown,
            suggested=details.get("suggested") if old is None else old,
            options=_menu(details) or field.options,
            many=many,
            other=details.get("other", ""),
            intro=details["intro"]() if "intro" in details else (),
            takes=field.takes,
            dice=field.dice,
            seat=details.get("seat"),
            reply=details.get("reply"),
            offers=tuple(self._offers.values()),
            tiles=details["tiles"]() if "tiles" in details else (),
        )

    def _read(self, field: Field[T], raw: object, details: Details) -> T:
        """If a name fits several, ask which. Each keeps the line that it has in the menu."""
        try:
            return field.parse(raw)
        except BadInput as error:
            is_one_name = isinstance(raw, str) or (isinstance(raw, list) and len(raw) == 1)
            if isinstance(error, Ambiguous) and self._given.can_prompt and is_one_name:
                lines = {o.value: o for o in _menu(details) if isinstance(o.value, str)}
                key = NO_KEY if any(line.key for line in lines.values()) else ""
                menu = [lines.get(n, Option(n, key=key))._replace(out="") for n in error.matches]
                raise Missing(Prompt(field.name, "Which one?", field.parse, options=menu)) from None
            if field.syntax in (Syntax.OPTION, Syntax.REPEATED):  # say whose value is wrong
                refusal = Advice(str(error))
                typed = f"{field.flag}: {refusal.sentence}"
                error.args = (Advice(f"{field.label}: " + refusal, typed=typed),)
            raise


def _menu(details: Details) -> Sequence[Option]:
    options = details.get("options", ())
    return options() if callable(options) else options


def require_one(options: Sequence[Option], what: str) -> None:
    """Refuse, with the reasons, if none of the options can be chosen."""
    if not any(not option.out for option in options):
        refusal = f"There is no {what} to choose."
        for reason in list(dict.fromkeys(option.out for option in options))[:2]:
            refusal += " " + reason
        raise BadInput(refusal)


def require_trial(form: Form, what: str, adjust: str) -> None:
    """Refuse to record a ruling that rests on something other than what the session tracks.

    `adjust` is the command that changes it.
    """
    if form.session.records:
        change = Remedy("change it", adjust.replace(" ", "."))
        raise BadInput(
            f"{what}: that is tracked.", change, flag("try it without recording", "--dry-run")
        )


TRIAL = stored("trial", "whether its flags outrank what is tracked", bool)


def ask_override(form: Form, field: Field[Any], adjust: str) -> None:
    """Read a flag for something that the session tracks. It is refused if it would be recorded."""
    if form.gave(field):
        require_trial(form, field.label, adjust)
        form.value(field)
        form.keep(TRIAL, True)


def overridden(inputs: Inputs, field: Field[T], tracked: T) -> T:
    """The tracked value, unless `ask_override` has read another."""
    if inputs.has(field) and not inputs.has(TRIAL):  # a correction has put a game before it
        raise BadInput(f"{field.label} would be tracked by then.")
    return inputs.get(field, tracked)


def without_comma(field: Field[str]) -> Field[str]:
    """The field for a new player's name, which does not keep the comma of "Ann, Bo"."""
    return field.reading(lambda raw: field.parse(str(raw).strip(", ")))


class Copy(TypedDict):
    of: str
    number: int


COPY = stored("copy", "the copy's name", Copy)


def ask_copy(
    form: Form, game: Section[Any], base: str, taken: Iterable[str], *, bare: bool = False
) -> None:
    """Store the number of one more of something. A correction keeps the number that it had.

    Numbers count from the start of the game. They come from the log and not from state, so that
    voiding or slipping in an event never hands one out twice.
    """
    copy = form.value(COPY)
    if copy is None or copy["of"] != base:
        number, ours = 1, f"{game.name}."
        for kind, inputs in form.session.past(False):
            if kind == f"{ours}start":
                break
            if kind.startswith(ours) and inputs.get(COPY.name, {}).get("of") == base:
                number = max(number, inputs[COPY.name]["number"] + 1)
        used = {folded(name) for name in taken}
        while folded(_titled(base, number, bare)) in used:
            number += 1
        copy = Copy(of=base, number=number)
    form.keep(COPY, copy)


def copy_name(inputs: Inputs, taken: Iterable[str], *, bare: bool = False) -> str:
    """The new copy's name, such as "Conscript 3". With `bare`, the first has no number."""
    name = _titled(inputs[COPY]["of"], inputs[COPY]["number"], bare)
    if folded(name) in map(folded, taken):
        raise BadInput(f"There is already a {name}.")
    return name


def _titled(base: str, number: int, bare: bool) -> str:
    return base if bare and number == 1 else f"{base} {number}"
