"""Writing a report, a map or a card file, but never over a session."""

import re
from pathlib import Path

from referee.core.errors import BadInput
from referee.files import disk
from referee.files.text import read_bytes

_MARKS = rb"^(\xef\xbb\xbf)?[ \t]*(format *=|\[\[event\]\]|# A referee session\. Comments)"


def require_replaceable(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise BadInput(f"{path} is not a file; give the name of a file to write.")
    if path.exists() and _is_session(path):
        raise BadInput(f"{path} is a session file and is never overwritten; choose another name.")


def write(path: Path, text: str) -> None:
    require_replaceable(path)
    disk.replace(path, text.encode())


def _is_session(path: Path) -> bool:
    """Judged by its look, so that a damaged session is spared too."""
    text = read_bytes(path).replace(b"\0", b"")
    empty = path.suffix == ".toml" and not text.strip()
    return not text.startswith(b"<") and (empty or bool(re.search(_MARKS, text, re.MULTILINE)))
