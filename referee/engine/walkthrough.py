"""Carrying out a request one prompt at a time. It never waits for an answer.

walk = Walkthrough(front_end, session, request)
step = walk.step()          # a Prompt, or Done
step = walk.answer("14+3")  # or walk.back()
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from threading import RLock
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, NotRequired, TypedDict

from referee.core import values
from referee.core.command import Use
from referee.core.display import Paragraph, Style, shortened
from referee.core.errors import (
    Advice,
    Ambiguous,
    BadInput,
    Cancelled,
    Lacking,
    NotAllowed,
    RefereeError,
    Remedy,
    Stale,
)
from referee.core.fields import ACCEPTED, AT, YES_NO, Missing, Prompt
from referee.core.result import Result
from referee.core.table import copied
from referee.core.values import Data
from referee.engine.checks import blaming
from referee.engine.requests import (
    FrontEnd,
    Request,
    SessionCall,
    SessionCommand,
    example,
    played,
    records,
)
from referee.engine.running import Runner
from referee.engine.stages import Stage, is_same_game, stage_of
from referee.games import game_of

if TYPE_CHECKING:
    from referee.session.store import Session


ANOTHER_GAME = "It was begun for another game."
_NAME = "go on after event "
_MARKS = {"accepted": ACCEPTED, "wanted": None}
_NO_FIRST = (YES_NO[1]._replace(label="No, drop it"), YES_NO[0])


def _question_if_overtaken(call: SessionCall, stage: Stage, after: int) -> Missing | None:
    """The question to put before going on with a ruling that was begun at an earlier stage.

    `after` is the event that was last when it began. A ruling of the same kind since then may
    be this very one, so that is asked about too. Answering no cancels the walk-through.
    """
    history, command, game = call.history, call.request.command, stage["game"]
    if not is_same_game(history, stage):
        raise Cancelled(ANOTHER_GAME)
    present = stage_of(history, game)
    since = [event for event in history.done if event["n"] > after]
    twins = [e["n"] for e in since if e["kind"] == command.kind and command.use is Use.RULES]
    if present == stage and not twins:
        return None
    cause = max([present["began"], *twins])
    name = f"{_NAME}{cause}, in {present['title']}"
    if name in call.given.answers:
        if not values.yes_no(call.given.answers[name]):
            raise Cancelled
        return None
    event = next((event for event in since if event["n"] == cause), history.events[-1])
    news = f"event {event['n']} was recorded: {shortened(event['summary'], 200)}"
    now = present["title"]
    text = f"Go on with this as a new ruling{f' ({now})' if now else ''}?"
    intro = [Paragraph(f"Since this was begun, {news}", Style.WARNING)]
    return Missing(Prompt(name, text, values.yes_no, options=_NO_FIRST, intro=intro))


def asks_to_go_on(prompt_name: str) -> bool:
    """Whether a prompt is that question, and not one of the command's own."""
    return prompt_name.startswith(_NAME)


class Done(NamedTuple):
    result: Result
    footer: str = ""
    entry: Mapping[str, Any] = MappingProxyType({})
    """At least the command's kind and inputs."""
    event: int | None = None
    more: int = 0
    """How many of the computer's orders were recorded after that event."""


class SavedAnswer(TypedDict):
    name: str
    value: NotRequired[Any]
    mark: NotRequired[Literal["accepted", "wanted"]]


class Progress(TypedDict):
    """A walk-through's answers and draws so far."""

    steps: list[list[SavedAnswer]]
    """What each step has settled."""
    earlier: Data
    """Every answer given, even one taken back, to be filled in if it is asked for again."""
    drawn: Data
    after: int | None
    """The event that was last when it began."""
    stage: Stage | None
    """The round or turn that it was begun for, if it is to record a game's event."""


class Walkthrough:
    """The command is run from the top after each answer, on the file as it is then.

    The run that succeeds holds the session's lock until it has recorded, so no result is worked
    from a stale state. Any number of threads may share a walk-through; it records once.
    """

    def __init__(self, front_end: FrontEnd, session: "Session | None", request: Request) -> None:
        self.request = request
        self.current: Prompt | Done | None = None
        """The last step that was given out."""
        self._front_end = front_end
        self._session = session
        self._records = records(request, session)
        self._lock = RLock()
        self._so_far = Progress(steps=[], earlier={}, drawn={}, after=None, stage=None)

    def step(self) -> Prompt | Done:
        """Run the command as far as it can go with the answers so far."""
        with self._moving():
            return self._run_again()

    def answer(self, answer: Any, said: Any = None) -> Prompt | Done:
        """Answer the open prompt. After an error it is still open.

        `said` is the seat's reply that this answer judges, where the prompt takes one.
        """
        with self._moving():
            prompt = self._open_prompt()
            if _is_default(prompt, answer):
                step = [SavedAnswer(name=prompt.name, mark="accepted")]
            else:
                check_answer(prompt, answer)
                step = [SavedAnswer(name=prompt.name, value=answer)]
            self._so_far["earlier"][prompt.name] = answer
            if prompt.reply and said is not None:
                step.append(SavedAnswer(name=prompt.reply.name, value=said))
            return self._go_on(step)

    def take_offer(self, name: str) -> Prompt | Done:
        """Ask to be prompted for one of the open prompt's offers."""
        with self._moving():
            offered = {offer.name: offer.answer for offer in self._open_prompt().offers}
            if name not in offered:
                raise BadInput(f"{values.quoted(name)} is not on offer here.")
            if offered[name] is None:
                return self._go_on([SavedAnswer(name=name, mark="wanted")])
            return self._go_on([SavedAnswer(name=name, value=offered[name])])

    def back(self) -> Prompt | Done:
        """Take back the last answer. Going back from the first prompt cancels."""
        with self._moving():
            self._open_prompt()
            if not self._so_far["steps"]:
                raise Cancelled
            self._so_far["steps"].pop()
            return self._run_again()

    @contextmanager
    def _moving(self) -> Iterator[None]:
        """Hold the walk-through for one of the moves above, and the session if it records."""
        session = self._session
        with session.writing() if session and self._records else nullcontext(), self._lock:
            yield

    def _go_on(self, step: list[SavedAnswer]) -> Prompt | Done:
        self._so_far["steps"].append(step)
        try:
            return self._run_again()
        except RefereeError:
            self._so_far["steps"].pop()
            raise

    def suggest(self, answers: Mapping[str, Any]) -> None:
        """Have the prompts for these fields filled in, as if they had been answered before."""
        self._so_far["earlier"] = {**answers, **self._so_far["earlier"]}

    def progress(self) -> Progress:
        """A copy of how far it has got, as plain data."""
        with self._lock:
            saved: Progress = copied(self._so_far)
        saved["steps"], saved["earlier"] = values.plain([saved["steps"], saved["earlier"]])
        return saved

    def restore(self, progress: Progress) -> bool:
        """Go to where `progress` had got, recording nothing. Say whether a prompt is open there."""
        with self._lock, blaming(self._session):
            self._so_far = copied(progress)
            outcome = self._attempt(self._new_call())
            self.current = outcome.prompt if isinstance(outcome, Missing) else None
            return self.current is not None

    @property
    def answers(self) -> Data:
        """What has been answered, by field name, leaving out the defaults that were taken."""
        return {name: each for name, each in self._given().items() if each not in _MARKS.values()}

    def _given(self) -> Data:
        return {
            saved["name"]: _MARKS[saved["mark"]] if "mark" in saved else saved["value"]
            for step in self._so_far["steps"]
            for saved in step
        }

    def _open_prompt(self) -> Prompt:
        if not isinstance(self.current, Prompt):
            raise Stale("That question is no longer open.")
        return self.current

    def _run_again(self) -> Prompt | Done:
        if isinstance(self.current, Done):
            return self.current
        if self._session and not self._records:
            self._session.refresh()
        with blaming(self._session):
            call = self._new_call()
            outcome = self._attempt(call)
            if isinstance(outcome, Result):
                self.current = self._finish(call, outcome)
                return self.current
        if outcome.spent and self._records:
            call.session.spend(outcome.spent)
        self.current = outcome.prompt
        return self.current

    def _new_call(self) -> SessionCall:
        drawn = self._so_far["drawn"]
        call = SessionCall(self._front_end, self._session, self.request, self._given(), drawn)
        if self.request.seen not in (None, call.last_number):
            raise Stale(
                f"The session has moved on to event {call.last_number} since you last saw it. "
                "Nothing was changed."
            )
        if self._so_far["after"] is None:
            self._so_far["after"] = call.last_number
        return call

    def _attempt(self, call: SessionCall) -> Missing | Result:
        """Run the command once. It stops at a prompt, or gives a result. Nothing is recorded."""
        stage, after = self._so_far["stage"], self._so_far["after"] or 0
        doubt = None
        if stage and self._records and after != call.last_number:
            doubt = _question_if_overtaken(call, stage, after)
        try:
            result = _run(call)
        except Missing as missing:
            prompt, game = missing.prompt, game_of(self.request.command.kind)
            suggested = self._so_far["earlier"].get(prompt.name, prompt.suggested)
            missing.prompt = prompt._replace(suggested=suggested)
            if game and self._records and stage is None:
                self._so_far["stage"] = stage_of(call.history, game)
            return doubt or missing
        return doubt or result

    def _finish(self, call: SessionCall, result: Result) -> Done:
        command, reminders = self.request.command, list(result.reminders)
        if self._so_far["after"] != call.last_number:
            reminders.append("The session changed while you answered; this starts from the latest.")
        if call.note and command.use is Use.LOOKS:
            reminders.append("This command records nothing, so the note was not kept.")
        result = result._replace(reminders=reminders)
        if result.export and result.export.path:
            from referee.engine.exports import written

            result = written(call, result, result.export)
        entries = [call.entry] if call.entry else []
        if (play := result.computer) and (self._records or play.alone):
            result, orders = played(call, result, play)
            entries = orders if play.alone else entries + orders
        elif play and play.is_due:
            left_out = "The computer would play next. A dry run does not show its orders."
            result = result._replace(reminders=[*result.reminders, left_out])
        asked = call.entry or {"kind": command.kind, "inputs": call.form.inputs}
        if not (self._records and entries):
            return Done(result, _why_unrecorded(self.request), asked)
        if call.note:
            entries[0]["note"] = call.note
        self._front_end.committing()
        first, *rest = call.session.append(*entries, announce=self._front_end.recording)
        which = f"events {first['n']} to {rest[-1]['n']}" if rest else f"event {first['n']}"
        footer = f"Recorded as {which} in {call.session.path}"
        return Done(result, footer, asked, first["n"], len(rest))


def carry_out(front_end: FrontEnd, session: "Session | None", request: Request) -> Done:
    """Run a request with nobody to ask: a fact that it lacks takes its default or is an error."""
    done = Walkthrough(front_end._replace(interactive=False), session, request).step()
    assert isinstance(done, Done)
    return done


def _run(call: SessionCall) -> Result:
    """Run a command on the session, or on its state as that is now or as --at has it."""
    request = call.request
    try:
        if isinstance(request.command, SessionCommand):
            result = request.command.run(call)
        else:
            state = call.state
            if AT in request.command.fields and (at := call.form.value(AT)) is not None:
                state = call.history.state_after(call.history.timeline_up_to(at))
            run = Runner(request.command, state, call.timeline, call.rule)
            result, call.entry = run.ask_and_rule(call.given, call.info)
    except Lacking as error:
        whole = example((request.inner or request).command)
        raise BadInput(f"{error} For example: {whole}") from None
    if result.export and result.export.path:
        from referee.engine.exports import clear_the_way

        clear_the_way(call, result.export)
    return result


def check_answer(prompt: Prompt, answer: Any) -> None:
    """Refuse an answer that the prompt does not offer, or that its field cannot read."""
    is_checklist = prompt.many and prompt.options
    if is_checklist and not isinstance(answer, list):
        raise BadInput("That question takes a list of its choices.")
    for each in answer if is_checklist else [answer]:
        if option := next((option for option in prompt.options if option.value == each), None):
            if option.out:
                raise NotAllowed(option.out)
        elif prompt.options and not prompt.other:
            raise BadInput(f"{values.quoted(each)} is not one of the choices.")
        elif each is None:
            raise BadInput("That question needs an answer.")
        else:
            with suppress(Ambiguous):  # the command will offer the matches
                prompt.check(each)


def _is_default(prompt: Prompt, answer: object) -> bool:
    if prompt.default is None:
        return False
    return str(values.plain(prompt.default)) == str(values.plain(answer))


def _why_unrecorded(request: Request) -> str:
    if request.options.dry_run:
        return "Dry run: nothing was written."
    if request.command.use is not Use.RULES:
        return ""
    if request.options.no_session:
        return "Not recorded, because of --no-session."
    return Advice("Not recorded: there is no session.", Remedy("start one", "new"))
