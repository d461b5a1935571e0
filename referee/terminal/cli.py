"""The `referee` command: words in, one result out, and an exit status."""

import signal
from collections.abc import Sequence

from referee import games
from referee.commands import catalog
from referee.core.command import Use
from referee.core.errors import BadInput, Cancelled, RefereeError
from referee.engine.requests import AnyCommand, Catalog, FrontEnd, Request, SessionCommand, records
from referee.engine.spelling import words_of
from referee.engine.walkthrough import Done, Walkthrough
from referee.files import shell
from referee.session.finding import find_session
from referee.terminal import grammar
from referee.terminal.drawing import last_screen, output

_SCREENS = ("play", "watch", "serve")


def _load(word: str) -> Sequence[AnyCommand]:
    if word not in _SCREENS:
        return catalog.load(word)
    from referee.terminal.screen_commands import COMMANDS

    return COMMANDS


CATALOG = Catalog((*games.GAMES, *games.LOOSE, *_SCREENS, *catalog.SHARED_WORDS), _load)
"""Every command, with those that only a terminal can run."""


class _Commitment:
    """Whether the command has reached the point of writing to a session."""

    made = False

    def make(self) -> None:
        """Status 130 promises that nothing was recorded, so Ctrl-C stops working from here."""
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        self.made = True


def _perform(request: Request, commitment: _Commitment) -> Done:
    options = request.options
    opens = not isinstance(request.command, SessionCommand) or request.command.opens
    session = find_session(options.session, options.no_session) if opens else None
    with output.progress() as progress:
        front_end = FrontEnd(CATALOG, output.on_terminal(), progress, commitment.make)
        if session and front_end.interactive and records(request, session):
            from referee.live.shared_walk import SharedWalk

            with SharedWalk(front_end, session, request) as walk:
                return _to_the_end(walk)
        done = _to_the_end(Walkthrough(front_end, session, request))
    if session and done.result.opens_stage and not options.dry_run:
        from referee.live.moments import open_stage

        open_stage(session, done)
    return done


def _to_the_end(walk: Walkthrough) -> Done:
    step = walk.step()
    if isinstance(step, Done):
        return step
    from referee.terminal.input import prompts  # questionary is slow to import

    return prompts.walk_through(walk, step)


def _command_line(request: Request, words: Sequence[str]) -> str:
    """Another command, to be typed against the same session as this request."""
    session = ["--session", request.options.session] if request.options.session else []
    end = words.index("--") if "--" in words else len(words)
    return shell.join(["referee", *words[:end], *session, *words[end:]])


def _show(request: Request, done: Done) -> None:
    """What the guided table would offer as keys is printed as commands, so a script goes on."""
    hints = []
    for move in done.result.follow_ups:
        if done.event and not move.locked:
            words = words_of(CATALOG, {"kind": move.kind, "inputs": move.given})
            hints.append((move.label, _command_line(request, words)))
    ruling = bool(done.event) or request.command.use in (Use.RULES, Use.TRACKS)
    if isinstance(request.command, SessionCommand):
        ruling |= request.command.like_a_ruling
    else:
        ruling |= last_screen.is_like_a_ruling(done.result)
    why = _command_line(request, ["why"]) if done.event else ""
    output.show(done, hints, ruling=ruling, why=why)


def _display(request: Request, done: Done, recorded: bool) -> None:
    """Status 2 promises that nothing was recorded, so after that a failure is only mentioned."""
    try:
        if request.options.json:
            output.show_json(done)
        else:
            _show(request, done)
    except Exception as error:
        if not recorded:
            raise
        reason = error.strerror if isinstance(error, OSError) else repr(error)
        output.warn(f"{done.footer or 'Saved'}, but the result could not be shown: {reason}.")


def run(words: Sequence[str]) -> int:
    interrupt = signal.getsignal(signal.SIGINT)
    try:
        request = grammar.parse(CATALOG, words or ["play" if output.on_terminal() else "--help"])
        if request is None:
            output.flush()
            return 0
        commitment = _Commitment()
        done = _perform(request, commitment)
        _display(request, done, commitment.made)
    except KeyboardInterrupt:
        return output.complain(Cancelled())
    except RefereeError as error:
        return output.complain(error)
    except OSError as error:
        output.write("")  # drops what is left of help that could not be printed
        place = error.filename or "the output"
        return output.complain(BadInput(f"Cannot write {place}: {error.strerror}."))
    finally:
        signal.signal(signal.SIGINT, interrupt)
    return done.result.status


def run_as_program(words: Sequence[str]) -> int:
    """As `run`, with no traceback whatever happens."""
    output.set_encodings()
    try:
        return run(words)
    except Exception as error:
        return output.complain(output.unforeseen(error))
