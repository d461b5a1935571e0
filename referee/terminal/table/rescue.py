"""What the guided table does when its file has lost events that the table still holds."""

from pathlib import Path

from rich.text import Text

from referee.core import values
from referee.core.display import visible
from referee.core.errors import Cancelled, RefereeError
from referee.core.fields import Option, Prompt, Takes
from referee.core.names import counted
from referee.session.rescue import rescue_path
from referee.session.store import Session
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout
from referee.terminal.input import prompts
from referee.terminal.input.editor import Back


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
        screen = output.console()
        said = Text.assemble(("Stopped. ", "bold red"), visible(str(trouble)))
        output.redraw(Layout(screen).wrapped(said), screen)
        try:
            choice = prompts.choose("What now?", menu)
            if choice == "save":
                return _saved(session)
            if choice == "retry":
                session.refresh()
                return session
            return Session(session.path) if choice == "reopen" else None
        except (Back, Cancelled):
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
