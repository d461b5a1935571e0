"""The `referee` command: words in, one result out, and an exit status."""

import signal
from collections.abc import Sequence

from referee import games
from referee.commands import catalog
from referee.core.errors import Cancelled, RefereeError
from referee.engine.requests import AnyCommand, Catalog, FrontEnd, Request, SessionCommand
from referee.engine.walkthrough import Done, Walkthrough
from referee.session.finding import find_session
from referee.terminal import grammar, output

_SCREENS = ("play", "watch", "serve")


def _load(word: str) -> Sequence[AnyCommand]:
    if word not in _SCREENS:
        return catalog.load(word)
    from referee.terminal.screen_commands import COMMANDS

    return COMMANDS


CATALOG = Catalog((*games.GAMES, *games.LOOSE, *_SCREENS, *catalog.SHARED_WORDS), _load)
"""Every command, with those that only a terminal can run."""


def _perform(request: Request) -> Done:
    options = request.options
    opens = not isinstance(request.command, SessionCommand) or request.command.opens
    session = find_session(options.session, options.no_session) if opens else None
    with output.progress() as progress:
        front_end = FrontEnd(CATALOG, output.on_terminal(), progress, _finish_regardless)
        walk = Walkthrough(front_end, session, request)
        step = walk.step()
        if isinstance(step, Done):
            return step
        from referee.terminal import prompts  # questionary is slow to import

        return prompts.walk_through(walk, step)


def _finish_regardless() -> None:
    """Status 130 promises that nothing was recorded, so Ctrl-C stops working once it might be."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def run(words: Sequence[str]) -> int:
    interrupt = signal.getsignal(signal.SIGINT)
    try:
        request = grammar.parse(CATALOG, words or ["play" if output.on_terminal() else "--help"])
        if request is None:
            return 0
        done = _perform(request)
        if request.options.json:
            output.show_json(done)
        else:
            output.show(done)
    except KeyboardInterrupt:
        return output.complain(Cancelled())
    except RefereeError as error:
        return output.complain(error)
    finally:
        signal.signal(signal.SIGINT, interrupt)
    return done.result.status


def run_as_program(words: Sequence[str]) -> int:
    """As `run`, with no traceback whatever happens."""
    output.never_fail_to_encode()
    try:
        return run(words)
    except Exception as error:
        return output.complain(output.unforeseen(error))
