"""Where to save a night that is still in memory after its file has lost events."""

import os
from pathlib import Path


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
