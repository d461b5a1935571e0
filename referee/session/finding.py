"""Which session file a command means, and where to save one whose file has been lost."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from referee.core.errors import BadInput, Remedy
from referee.files import shell

if TYPE_CHECKING:
    from referee.session.store import Session


def session_path(named: str | None = None) -> Path:
    """The file that is meant, whether or not it exists. `named` is the value of --session."""
    if named == "":
        raise BadInput("--session needs the name of a file.")
    return Path(named or os.environ.get("REFEREE_SESSION") or "session.toml")


def find_session(named: str | None = None, no_session: bool = False) -> "Session | None":
    if no_session:
        if named:
            raise BadInput("Give --session or --no-session, not both.")
        return None
    path = session_path(named)
    if not os.path.lexists(path):
        if named or os.environ.get("REFEREE_SESSION"):
            making = Remedy("make it", "new", shell.quote(path))
            raise BadInput(f"There is no session at {path}.", making)
        return None
    from referee.session.store import Session  # a calculator call never pays for this import

    return Session(path)


def rescue_path(lost: Path) -> Path:
    """The file's own name if it has gone, or else a free name beside it.

    If its whole folder has gone, the path is in the user's home folder.
    """
    try:
        lost.parent.absolute().resolve(strict=True)
    except OSError:
        folder = Path.home()
    else:
        folder = lost.parent
        if not os.path.lexists(lost):
            return lost
    free, copies = folder / f"{lost.stem}-saved.toml", 1
    while os.path.lexists(free):
        copies += 1
        free = folder / f"{lost.stem}-saved-{copies}.toml"
    return free
