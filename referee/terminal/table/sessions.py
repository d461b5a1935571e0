"""Which night the guided table opens, and what it does when that file has lost events.

A new night always takes the present file's name, so that every other command finds it too.
"""

from datetime import date
from pathlib import Path

from rich.text import Text

from referee.core import values
from referee.core.display import visible
from referee.core.errors import Cancelled, RefereeError
from referee.core.fields import Option, Prompt, Takes
from referee.core.names import counted
from referee.engine.requests import Catalog, FrontEnd, Options, Request
from referee.engine.walkthrough import carry_out
from referee.session.finding import find_session, rescue_path, session_path
from referee.session.store import Session
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout
from referee.terminal.input import prompts
from referee.terminal.table.screens import pause

_WELCOME = Prompt("", "Welcome to the table.", str)
_NO_RECORD = Option("none", "Just rule; record nothing", "c")


def choose_session(catalog: Catalog, options: Options) -> Session | None:
    found = find_session(options.session, options.no_session)
    if options.no_session or options.dry_run:
        return found
    if found is None:
        return _first_night(catalog)
    events = found.history.events
    last_played = events[-1]["at"].date() if events else date.today()
    earlier = last_played < date.today()
    if options.session and not earlier:
        return found

    held = counted(len(found.history.timeline()), "event")
    when = f" from {last_played:%A} {last_played.day} {last_played:%B}" if earlier else ""
    resume = Option("resume", f"Resume {found.path} ({held}{when})", "r")
    following = Option("next", "Put it away and start the next night", "n")
    menu = [resume, following, _NO_RECORD] if events else [resume, _NO_RECORD]
    answer = prompts.ask(_WELCOME._replace(options=menu))
    if answer == "next":
        done = carry_out(FrontEnd(catalog), found, Request(catalog["next"], {}))
        output.show(done)  # what was carried over, and the actions that are still open
        pause()
    return None if answer == "none" else found


def _first_night(catalog: Catalog) -> Session | None:
    path = session_path()
    menu = [Option("new", f"Start a new session, {path}", "n"), _NO_RECORD]
    if prompts.ask(_WELCOME._replace(options=menu)) == "none":
        return None
    carry_out(FrontEnd(catalog), None, Request(catalog["new"], {"file": str(path)}))
    return Session(path)


def rescued(session: Session, loss: RefereeError) -> Session | None:
    """The session to go on with, or None if the referee gives up what the table holds."""
    held = counted(len(session.history.events), "event")
    menu = [
        Option("save", f"Save the {held} held here to a new file", "s"),
        Option("retry", "I have put the file back: look again", "l"),
        Option("reopen", "Give them up, and use the file as it is (Shift and G)", "G"),
        Option("quit", "Give them up, and quit (Shift and Q)", "Q"),
    ]
    trouble = loss
    while output.on_terminal():
        said = Text.assemble(("Stopped. ", "bold red"), visible(str(trouble)))
        output.redraw(Layout().wrapped(said))
        try:
            choice = prompts.ask(Prompt("", "What now?", str, options=menu))
            if choice == "save":
                return _saved(session)
            if choice == "retry":
                session.refresh()
                return session
            return Session(session.path) if choice == "reopen" else None
        except Cancelled:
            continue  # only a choice made on purpose may give the events up
        except RefereeError as error:
            trouble = error
    return None


def _saved(session: Session) -> Session:
    usual = rescue_path(session.path)
    prompt = Prompt("file", "Save as", values.file_name, suggested=str(usual), takes=Takes.FILE)
    path = Path(prompts.ask(prompt))
    session.save_copy(path)
    return Session(path)
