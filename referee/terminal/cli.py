"""The `referee` command: words in, one result out, and an exit status."""

import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from referee import games
from referee.commands import catalog
from referee.core import values
from referee.core.errors import BadInput, Cancelled, RefereeError
from referee.core.fields import Field, Syntax, number, path, several, switch
from referee.core.result import Result
from referee.engine.requests import (
    AnyCommand,
    Catalog,
    FrontEnd,
    Request,
    SessionCall,
    SessionCommand,
    records,
    session_command,
)
from referee.engine.walkthrough import Done, Walkthrough
from referee.session.finding import find_session
from referee.terminal import grammar
from referee.terminal.drawing import output, results

FILES = several(path("file", "A session for each table", Syntax.ARGUMENT))
LAN = switch("lan", "Let a TV and phones on the local network connect")
PORT = number("port", "The port: 8020 unless you name one, or 0 for any", values.whole(0, 65535))
ADDRESS = Field("address", "With --lan, the address to put in the links", str, metavar="IP")
REFEREE_QR = switch("referee_qr", "With --lan, also print the QR code of the referee's page")
OPEN = switch("open", "Open the referee's page in a browser")


@session_command("play", "", opens=False, json=False)
def play(night: SessionCall) -> Result:
    """Run the night from one screen, a key at a time. `referee` alone does the same."""
    if not night.can_prompt:
        raise BadInput("`play` needs a terminal; elsewhere, use the commands in `referee --help`.")
    from referee.terminal.table.guided import open_table

    session = open_table(night.catalog, night.options)
    return Result(f"Everything is saved in {session.path}" if session else "Nothing was recorded.")


@session_command("watch", "", json=False)
def watch(night: SessionCall) -> Result:
    """Keep the scoreboard and the open question on a screen that the players can see.

    Ctrl-C closes it.
    """
    from referee.terminal.watch import keep_showing

    keep_showing(night.catalog, night.session)
    return Result("")


@session_command("serve", "--lan", (FILES, LAN, PORT, OPEN, ADDRESS, REFEREE_QR), opens=False)
def serve(night: SessionCall) -> Result:
    """Serve pages for a TV, the referee and the players' phones. Ctrl-C stops it.

    Only this laptop can open them, unless you add --lan.
    """
    from referee.terminal.serve import keep_serving, sessions_to_serve
    from referee.web.addresses import DEFAULT_PORT, read_address
    from referee.web.server import Server

    form = night.form
    port = form.value(PORT, DEFAULT_PORT)
    lan, address = form.value(LAN, False), form.value(ADDRESS._replace(parse=read_address), "")
    if address and not lan:
        raise BadInput("--address needs --lan; without that, only this laptop can open the pages.")
    server = Server(sessions_to_serve(night, form.value(FILES) or ()), lan, port, address)
    keep_serving(server, night.options.json, form.value(OPEN, False), form.value(REFEREE_QR, False))
    if night.options.json:
        raise SystemExit(0)  # its JSON has been printed already
    return Result("Stopped. Everything is saved.")


_SCREENS = {screen.kind: screen for screen in (play, watch, serve)}


def _load(word: str) -> Sequence[AnyCommand]:
    return [_SCREENS[word]] if word in _SCREENS else catalog.load(word)


CATALOG = Catalog((*games.GAMES, *games.LOOSE, *_SCREENS, *catalog.SHARED_WORDS), _load)
"""Every command, with those that only a terminal can run."""


def _perform(request: Request, committing: Callable[[], None]) -> Done:
    """Carry out a request. Prompts on the way to an event are open to other screens too."""
    options = request.options
    opens = not isinstance(request.command, SessionCommand) or request.command.opens
    session = find_session(options.session, options.no_session) if opens else None
    with output.progress() as progress, ExitStack() as stack:
        front_end = FrontEnd(CATALOG, output.on_terminal(), progress, committing)
        walk = Walkthrough(front_end, session, request)
        if session and front_end.interactive and records(request, session):
            from referee.live.shared_walk import SharedWalk

            walk = stack.enter_context(SharedWalk(front_end, session, request))
        done = walk.step()
        if not isinstance(done, Done):
            from referee.terminal.input import prompts  # questionary is slow to import

            done = prompts.walk_through(walk, done)
    if session and done.result.opens_stage and not options.dry_run:
        from referee.live.snapshot import open_stage

        open_stage(session, done)
    return done


def _obey(request: Request) -> int:
    """Carry out a request, print its result, and give the exit status."""
    committed = False

    def commit() -> None:
        """Status 130 promises that nothing was recorded, so Ctrl-C stops working from here."""
        nonlocal committed
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        committed = True

    done = _perform(request, commit)
    try:
        results.show(CATALOG, request, done)
    except Exception as error:
        if not committed:  # status 2 promises the same, so a later failure is only mentioned
            raise
        reason = error.strerror if isinstance(error, OSError) else repr(error)
        output.warn(f"{done.footer or 'Saved'}, but the result could not be shown: {reason}.")
    return done.result.status


def run(words: Sequence[str]) -> int:
    interrupt = signal.getsignal(signal.SIGINT)
    try:
        request = grammar.parse(CATALOG, words or ["play" if output.on_terminal() else "--help"])
        if request:
            return _obey(request)
        output.send("", sys.stdout)  # fails if the help could not be printed
        return 0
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


def run_as_program(words: Sequence[str]) -> int:
    """As `run`, with no traceback whatever happens."""
    output.set_encodings()
    try:
        return run(words)
    except Exception as error:
        return output.complain(output.unforeseen(error))
