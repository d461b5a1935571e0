"""Carrying out a request: choose the session, walk through the prompts, record the event."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from referee import engine, rulebook
from referee.catalog import Tool
from referee.core import values
from referee.core.call import Call, Circumstances, no_progress
from referee.core.command import Command, Use
from referee.core.errors import BadInput, Cancelled, Lacking
from referee.core.fields import ACCEPTED, Missing, Prompt
from referee.core.result import Result
from referee.core.values import Table

if TYPE_CHECKING:
    from referee.session.format import Entry
    from referee.session.store import Session

DEFAULT_SESSION = "session.toml"


class Options(NamedTuple):
    """The options that every command takes."""

    session: str | None = None
    no_session: bool = False
    dry_run: bool = False
    json: bool = False
    no_ask: bool = False
    note: str | None = None
    rule: tuple[str, ...] = ()


class Request(NamedTuple):
    command: Command | Tool
    given: Mapping[str, Any]
    options: Options = Options()
    inner: "Request | None" = None
    """The corrected command of an `amend`."""


class Done(NamedTuple):
    result: Result
    footer: str = ""
    entry: Mapping[str, Any] = MappingProxyType({})
    """At least the command's kind and inputs."""
    event: int | None = None


class Back(Exception):
    """The referee wants the previous prompt."""


def session_path(options: Options) -> Path:
    """The file that is meant, whether or not it exists."""
    if options.session == "":
        raise BadInput("--session needs the name of a file.")
    return Path(options.session or os.environ.get("REFEREE_SESSION") or DEFAULT_SESSION)


def find_session(options: Options) -> "Session | None":
    if options.no_session:
        if options.session:
            raise BadInput("Give --session or --no-session, not both.")
        return None
    path = session_path(options)
    if not os.path.lexists(path):
        if options.session or os.environ.get("REFEREE_SESSION"):
            raise BadInput(f"There is no session at {path}; make it with `referee new {path}`.")
        return None
    from referee.session.store import Session

    return Session(path)


class Desk:
    def __init__(
        self,
        session: "Session | None",
        ask: Callable[[Prompt], Any] | None = None,
        progress: Callable[[int, int], None] = no_progress,
        committing: Callable[[], None] = lambda: None,
    ) -> None:
        """`ask` is None off a terminal. `committing` is told when it is too late to cancel."""
        self.session = session
        self.ask = ask
        self.progress = progress
        self.committing = committing

    def perform(self, request: Request) -> Done:
        """Run the request, asking for each fact it lacks and running it again.

        Every run starts from the file as it is then, and the one that succeeds holds the lock
        until it has recorded; so nothing is ever worked from a stale state.
        """
        trail: list[tuple[str, Any]] = []
        earlier: Table = {}
        drawn: Table = {}
        seen = None
        while True:
            job = Job(self, request, dict(trail), drawn)
            try:
                return job.attempt(seen)
            except Lacking as error:
                example = (request.inner or request).command.example
                raise BadInput(f"{error} For example: referee {example}") from None
            except Missing as missing:
                prompt = missing.prompt
            assert self.ask
            seen = job.last_number if seen is None else seen
            try:
                answer = self.ask(
                    prompt._replace(suggested=earlier.get(prompt.name, prompt.suggested))
                )
            except Back:
                if not trail:
                    raise Cancelled from None
                trail.pop()
                continue
            earlier[prompt.name] = answer
            trail.append((prompt.name, ACCEPTED if _is_default(prompt, answer) else answer))

    @contextmanager
    def blaming(self) -> Iterator[None]:
        """Turn a bent state or an unusable path into a message that says where."""
        try:
            yield
        except engine.Misfit as misfit:
            where = self.session.blame(misfit.path) if self.session else "The state"
            raise BadInput(f"{where}: {misfit} Mend it, or see `referee verify`.") from None
        except OSError as error:
            raise BadInput(
                f"Cannot use {values.quoted(error.filename)}: {error.strerror}."
            ) from None


def _is_default(prompt: Prompt, answer: object) -> bool:
    return prompt.default is not None and str(values.plain(prompt.default)) == str(answer)


class Job:
    """One run of a request, with the answers given so far."""

    def __init__(self, desk: Desk, request: Request, answers: Table, drawn: Table) -> None:
        options = request.options
        self.desk = desk
        self.request = request
        self.options = options
        self.answers = answers
        self.drawn = drawn
        self.rule = rulebook.typed_settings(options.rule)
        self.note = values.note(options.note or "")
        self.recording = (
            desk.session is not None
            and request.command.use is not Use.LOOKS
            and not options.dry_run
        )
        self.how = Circumstances(
            prompting=desk.ask is not None and not (options.json or options.no_ask),
            flagged=request.given,
            trying=not self.recording,
            past=self._past,
            progress=desk.progress,
        )
        self.call = Call(
            {}, {**request.given, **answers}, engine.house_rules("", {}, {}), self.how, drawn
        )
        """A tool's own flags and prompts."""
        self.entry: Entry | None = None
        """What to record. A tool that records sets it."""

    @property
    def session(self) -> "Session":
        if self.desk.session is None:
            words = self.request.command.kind.replace(".", " ")
            raise BadInput(f"`{words}` needs a session: run `referee new`, or give --session FILE.")
        return self.desk.session

    @property
    def state(self) -> Table:
        return self.desk.session.state if self.desk.session else {}

    @property
    def last_number(self) -> int:
        return self.desk.session.history.last_number if self.desk.session else 0

    def _past(self, with_undone: bool) -> Iterator[tuple[str, Table]]:
        return self.desk.session.history.past(with_undone) if self.desk.session else iter(())

    def rule_on(
        self, command: Command, state: Table, given: Mapping[str, Any], how: Circumstances
    ) -> engine.Ruling:
        copies = self.state.get("data", {})
        return engine.run(
            command, state, given, how, rule=self.rule, drawn=self.drawn, copies=copies
        )

    def rerun(self, entry: "Entry", state: Table) -> "Entry":
        return engine.rerun(entry, state, self.state.get("data", {})).entry

    def attempt(self, seen: int | None) -> Done:
        """`seen` is the last event there was when the first prompt opened."""
        command = self.request.command
        session = self.session if command.use is Use.TRACKS else self.desk.session
        if session and not self.recording:
            session.refresh()
        with self.session.writing() if self.recording else nullcontext(), self.desk.blaming():
            if isinstance(command, Tool):
                result = command.run(self)
            else:
                given = {**self.request.given, **self.answers}
                result, self.entry = self.rule_on(command, self.state, given, self.how)
            if seen is not None and seen != self.last_number:
                warning = "The session changed while you answered; this starts from the latest."
                result = result._replace(reminders=[*result.reminders, warning])
            if self.note and command.use is Use.LOOKS:
                warning = "This command records nothing, so --note was not kept."
                result = result._replace(reminders=[*result.reminders, warning])
            if result.export and result.export.path and not self.options.dry_run:
                from referee.session import exports

                exports.write(Path(result.export.path), result.export.text)
            if not (self.recording and self.entry):
                asked = {"kind": command.kind, "inputs": self.call.inputs}
                return Done(result, self._unrecorded(), self.entry or asked)
            if self.note:
                self.entry["note"] = self.note
            self.desk.committing()
            n = self.session.append(self.entry)["n"]
            return Done(result, f"Recorded as event {n} in {self.session.path}", self.entry, n)

    def _unrecorded(self) -> str:
        if self.options.dry_run:
            return "Dry run: nothing was written."
        if self.request.command.use is Use.RULES:
            return "Not recorded: there is no session. `referee new` starts one."
        return ""
