"""Where a session's banks are. A session stores each path from its own folder."""

import os
from pathlib import Path, PurePath, PureWindowsPath

from referee.files.toml import data_path

STARTER = "starter"


def stored_name(file: PurePath, folder: PurePath) -> str:
    """A file's path from a session's folder, so that the two can be moved together."""
    whole = Path(os.path.realpath(file.parent), file.name)
    try:
        name = PurePath(os.path.relpath(whole, os.path.realpath(folder))).as_posix()
    except ValueError:  # Windows has no relative path to another drive
        return str(whole)
    return f"./{name}" if name == STARTER else name


def located(name: str, folder: PurePath) -> Path:
    """A bank's file. If a whole path fails, as one to another drive may, its end is tried."""
    if name == STARTER:
        return data_path("questions.toml")
    stored = Path(folder, name)
    anywhere = PureWindowsPath(name)  # it reads the paths of every system
    if anywhere.root and not stored.exists():
        for start in range(1, len(anywhere.parts)):
            if (beside := Path(folder, *anywhere.parts[start:])).is_file():
                return beside
    return stored
