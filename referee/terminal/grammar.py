"""Words to requests. The command line, `play` and `amend` share this one grammar."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from inspect import Parameter, Signature, getdoc
from itertools import combinations, pairwise
from typing import Any, cast

import typer
from typer.core import TyperCommand, TyperGroup
from typer.main import get_command

from referee import __version__, games
from referee.commands.catalog import GROUPS
from referee.core.command import Use
from referee.core.errors import BadInput, Cancelled
from referee.core.fields import Field, Syntax, Takes, path, switch
from referee.core.values import quoted, suggestion
from referee.engine import rulebook
from referee.engine.requests import (
    AnyCommand,
    Catalog,
    Options,
    Request,
    SessionCommand,
    example,
    flags,
)
from referee.files import shell

_MAX_WORDS = 100
_SHOWN = 4


def shared_out(fields: Sequence[Field[Any]], words: Sequence[str]) -> Sequence[str]:
    """The words as one text for each field, or for the first few. Each field's reader decides."""
    if len(words) <= len(fields) and not _faults(fields, words):
        return words
    if len(words) > _MAX_WORDS:
        raise BadInput(f"Rolls take at most {_MAX_WORDS} words; this has {len(words):,}.")
    splits = list(_splits(words, len(fields)))
    readings = [split for split in splits if not _faults(fields, split)]
    if len(readings) > 1:
        shown = " or ".join(shell.join(reading) for reading in readings[:_SHOWN])
        raise BadInput(f"Those rolls could be read as {shown}; put quotes around each roll.")
    if readings:
        return readings[0]
    # The split with the most good rolls is nearest to what was meant, so its reader explains.
    return max(reversed(splits), key=lambda split: len(split) - len(_faults(fields, split)))


def _splits(words: Sequence[str], most: int) -> Iterator[list[str]]:
    for count in range(most):
        for cuts in combinations(range(1, len(words)), count):
            yield [" ".join(words[start:end]) for start, end in pairwise((0, *cuts, len(words)))]


def _faults(fields: Sequence[Field[Any]], texts: Sequence[str]) -> list[BadInput]:
    faults = []
    for field, text in zip(fields, texts, strict=False):
        try:
            field.parse(text)
        except BadInput as fault:
            faults.append(fault)
    return faults


_SESSION = path("session", "The session file; without this, $REFEREE_SESSION or session.toml")
COMMON: Sequence[Field[Any]] = (
    _SESSION,
    switch("no_session", "Ignore the session"),
    switch("dry_run", "Use the session, but write nothing"),
    switch("json", "Print one JSON object"),
    switch("no_ask", "Never ask; a missing fact is then an error"),
    Field("note", "A note to record with the event", str, metavar="TEXT"),
    Field("rule", "A house rule for this one command", str, Syntax.REPEATED, "KEY=VALUE"),
)
_HELP = {"help_option_names": ["-h", "--help"]}
_SHIELD = "\0"
"""Put before a word such as -1, so that it is not read as an option. No argument can hold it."""
_POWERSHELL_COMPLETION = """\
Nothing was changed. For Tab completion in this PowerShell window, run:

  referee --show-completion | Out-String | Invoke-Expression

To keep it, add that line to your profile (notepad $PROFILE). PowerShell reads the
profile only if your execution policy allows scripts, and referee leaves that to you."""


class _PlainHelp:
    """Keeps Typer's <bool> and <str> out of a command's help, or a group's."""

    def format_help(self: Any, ctx: Any, formatter: Any) -> None:
        for param in self.get_params(ctx):
            if param.param_type_name == "argument" or param.metavar is None:
                param.display_type_rich = lambda ctx: ""
        cast(Any, super()).format_help(ctx, formatter)


class _Lazy(_PlainHelp, TyperGroup):
    """A group that builds a command only when it is named. The context holds the catalog."""

    def _kind(self, word: str) -> str:
        return f"{self.name}.{word}" if self.name in GROUPS else word

    def list_commands(self, ctx: Any) -> list[str]:
        if self.name in GROUPS:
            return [command.kind.partition(".")[2] for command in ctx.obj.under(self.name)]
        return [word for word in ctx.obj.words if word in GROUPS or ctx.obj.find(word)]

    def get_command(self, ctx: Any, cmd_name: str) -> TyperCommand:
        """A command as a list shows it, without its flags, which are slow to build."""
        kind = self._kind(cmd_name)
        panel = "Games" if games.game_of(kind) else "The night"
        about = GROUPS.get(kind) or _about(ctx.obj[kind])
        return TyperCommand(cmd_name, help=about, rich_help_panel=None if "." in kind else panel)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        word, known = args[0].lower(), self.list_commands(ctx)
        if [word, *args[1:2]] == ["rules", "set"]:  # `rules` is a command and a group at once
            return "rules set", _built(ctx.obj, "rules.set"), args[2:]
        if word in known:
            return word, _built(ctx.obj, self._kind(word)), args[1:]
        if ctx.resilient_parsing:
            return None, None, args[1:]
        hint = suggestion(word, known)
        raise BadInput(f"`{ctx.command_path}` has no command {quoted(args[0])}. {hint}")


class _AsTyped(_PlainHelp, TyperCommand):
    """A command that takes its words as text, since each field reads its own.

    Typer's own checking of each word has imports that are a third of a calculator call.
    """

    rolls: Sequence[Field[Any]] = ()
    """Its arguments, if they are all rolls, which may each run to several words."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if self.rolls:
            args = [_SHIELD + word if re.match("-[0-9]", word) else word for word in args]
        typed, left_over, _ = self.make_parser(ctx).parse_args(list(args))
        if self.rolls and "help" not in typed and not ctx.resilient_parsing:
            typed = {name: _unshielded(value) for name, value in typed.items()}
            names = [field.name for field in self.rolls]
            words = [typed.pop(name) for name in names if isinstance(typed.get(name), str)]
            texts = shared_out(self.rolls, [*words, *_unshielded(left_over)])
            typed, left_over = typed | dict(zip(names, texts, strict=False)), []
        if left_over or "help" in typed or ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        ctx.params = {param.name: typed.get(param.name) for param in self.params}
        return []


def _unshielded(value: Any) -> Any:
    if isinstance(value, list):
        return [_unshielded(item) for item in value]
    return value.removeprefix(_SHIELD) if isinstance(value, str) else value


def _only(field: Field[Any], given: Sequence[str]) -> str:
    """The value of an option that takes one, however often it was given."""
    for other in given[1:]:
        if other != given[0] and field.parse(other) != field.parse(given[0]):
            both = f"{quoted(given[0])} and {quoted(other)}"
            raise BadInput(f"{field.flag} is given twice, as {both}; keep one.")
    return given[0]


def _request(command: AnyCommand, typed: Mapping[str, Any]) -> Request:
    """The request that a command's arguments and flags make, by the name of each one's field."""
    given: dict[str, Any] = {}
    for field in (*flags(command), *COMMON):
        value = typed.get(field.name)
        if value not in (None, False, [], ()):
            value = list(value) if isinstance(value, tuple) else value
            given[field.name] = _only(field, value) if field.syntax is Syntax.OPTION else value
    common = {field.name: given.pop(field.name) for field in COMMON if field.name in given}
    common["rule"] = tuple(common.get("rule", ()))
    return Request(command, given, Options(**common))


@cache
def _built(catalog: Catalog, kind: str) -> Any:
    """A command or a group, as Typer runs it."""
    if kind in GROUPS:
        return _Lazy(name=kind, help=GROUPS[kind], no_args_is_help=True)
    command = catalog[kind]

    def request(**typed: Any) -> Request:
        return _request(command, typed)

    has_json = not isinstance(command, SessionCommand) or command.json
    own = [_parameter(field) for field in flags(command)]
    shared = [_parameter(field, command) for field in COMMON if has_json or field.name != "json"]
    request.__signature__ = Signature([*own, *shared])  # type: ignore[attr-defined]
    app = typer.Typer(add_completion=False)
    app.command(
        kind.rpartition(".")[2],
        cls=_AsTyped,
        help=_about(command),
        epilog=f"Example: {example(command)}",
        context_settings={**_HELP, "allow_interspersed_args": kind != "amend"},
    )(request)
    built = get_command(app)
    assert isinstance(built, _AsTyped)
    arguments = [field for field in flags(command) if not field.flag.startswith("-")]
    if all(field.takes is Takes.ROLL and field.syntax is Syntax.ARGUMENT for field in arguments):
        built.rolls = arguments
    return built


def _about(command: AnyCommand) -> str:
    return re.sub(r"(?<!\n)\n(?!\n)", " ", getdoc(command.run) or "")


def _parameter(field: Field[Any], common_to: AnyCommand | None = None) -> Parameter:
    """A field as Typer declares it. It arrives as text, to be read as a prompt's answer is."""
    details: dict[str, Any] = {"help": f"{field.label.rstrip('?')}.", "show_default": False}
    if field.options and field.syntax is not Syntax.SWITCH:
        details["autocompletion"] = lambda: [rulebook.spelled(each.value) for each in field.options]
    if common_to:
        details["rich_help_panel"] = "Everywhere"
        details["hidden"] = common_to.use is Use.LOOKS and field.name in ("note", "dry_run")
    # Every option is collected as a list, or Typer would keep only the last of two.
    shape: Any = str if field.syntax is Syntax.ARGUMENT else list[str]
    if field.syntax in (Syntax.ARGUMENT, Syntax.ARGUMENTS):
        info = typer.Argument(None, metavar=field.flag, **details)
    elif field.syntax is Syntax.SWITCH:
        shape, info = bool, typer.Option(None, field.flag, metavar="", **details)
    else:
        metavar = field.metavar if len(field.metavar) <= 12 else "WORD"
        if metavar != field.metavar:
            details["help"] = f"{field.label}: {field.metavar.replace('|', ', ')}."
        names = filter(None, [field.flag, field.short])
        info = typer.Option(None, *names, metavar=metavar, **details)
    return Parameter(field.name, Parameter.KEYWORD_ONLY, default=info, annotation=shape | None)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"referee {__version__}")
        raise typer.Exit


_VERSION = typer.Option(
    False, "--version", callback=_version, is_eager=True, help="Show the version.", metavar=""
)


def _program(version: bool = _VERSION) -> None:
    """Rulings, scores and a session log for four tabletop games.

    On a terminal, `referee` alone opens the guided table.
    """


def _entry_point(catalog: Catalog, words: Sequence[str]) -> tuple[Any, list[str]]:
    """The command that these words begin with, and its name. Failing that, the whole program."""
    for length in (2, 1):
        name = [word.lower() for word in words[:length]]
        if "." not in "".join(name) and catalog.find(".".join(name)):
            return _built(catalog, ".".join(name)), name
    epilog = "Example: referee situation roll 14+3 9+2"
    app = typer.Typer(
        name="referee", cls=_Lazy, callback=_program, context_settings=_HELP, epilog=epilog
    )
    return get_command(app), []


def _parsed(catalog: Catalog, words: Sequence[str]) -> Request | None:
    command, name = _entry_point(catalog, words)
    if not name and "--install-completion" in words and shell.detected() in shell.POWERSHELLS:
        # Typer's installer would set the user's execution policy to Unrestricted.
        print(_POWERSHELL_COMPLETION)
        return None
    try:
        rest, called = list(words[len(name) :]), " ".join(["referee", *name])
        outcome = command.main(rest, called, standalone_mode=False, obj=catalog)
    except typer.TyperException as error:
        raise BadInput(_usage(error)) from None
    if outcome == Cancelled.status:
        raise Cancelled
    return outcome if isinstance(outcome, Request) else None


def _usage(error: typer.TyperException) -> str:
    """Typer's complaint, with what to do about it."""
    context, kind = getattr(error, "ctx", None), type(error).__name__  # its classes are private
    path = context.command_path if context else "referee"
    option = cast(Any, error).option_name if kind == "NoSuchOption" else ""
    if kind == "NoArgsIsHelpError":  # it has printed the help
        return f"Name a command after `{path}`."
    if re.match("-[0-9]", option):
        return "A negative number can only follow an option, as in --by -5."
    if path.count(" ") < 2 and any(field.flag == option for field in COMMON):
        return f"No such option: {option} here; options go after the whole command."
    return f"{error.format_message().rstrip('.')}. See `{path} --help`."


def parse(catalog: Catalog, words: Sequence[str]) -> Request | None:
    """The request these words make, or None if they asked for help and have had it."""
    request = _parsed(catalog, words)
    if request is None or request.command.kind != "amend" or "command" not in request.given:
        return request
    # amend's own options may come before N or straight after it; then comes a whole command.
    rest = list(request.given["command"])
    if "--void-illegal" in rest and "--" not in rest:  # people add it to the end of a refused line
        rest.remove("--void-illegal")
        rest.insert(0, "--void-illegal")
    own = _parsed(catalog, ["amend", *rest])
    if own is None:
        return None
    given = {**own.given, **request.given}
    options = merged(request.options, own.options)
    del given["command"]
    if "event" not in own.given:
        return Request(request.command, given, options)
    corrected = [own.given["event"], *own.given.get("command", ())]
    inner = _parsed(catalog, corrected[1:] if corrected[0] == "referee" else corrected)
    stages = [each.options for each in (request, own, inner) if each]
    if sessions := [stage.session for stage in stages if stage.session]:
        _only(_SESSION, sessions)
    return inner and Request(
        request.command, given, merged(options, inner.options._replace(note=None)), inner
    )


def merged(outer: Options, inner: Options) -> Options:
    either = Options._make(first or second for first, second in zip(outer, inner, strict=True))
    return either._replace(rule=outer.rule + inner.rule)
