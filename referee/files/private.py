"""Small JSON files, hidden beside a session, that only their owner can read.

Windows ignores the mode that they are made with, so there they are as private as their folder.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from referee.core.errors import BadInput
from referee.core.shapes import mismatch_in
from referee.files.disk import beside
from referee.files.sharing import patiently
from referee.files.text import read_bytes


class PrivateFile:
    def __init__(self, session: Path, ending: str, shape: Any) -> None:
        self.path = beside(session, ending)
        self._shape = shape

    def stamp(self) -> object:
        """Something that differs whenever the file has been written."""
        return stamp(self.path)

    def read(self) -> Any:
        """Its content, or None if it is missing or damaged: nothing in it is irreplaceable."""
        with suppress(BadInput, ValueError, RecursionError):
            content = json.loads(read_bytes(self.path))
            if not mismatch_in(content, self._shape):
                return content
        return None

    def write(self, content: object) -> None:
        """Replace it whole. The caller holds the session's lock."""
        draft = self.path.with_name(f"{self.path.name}.tmp")
        try:
            draft.unlink(missing_ok=True)
            draft.touch(0o600, exist_ok=False)
            draft.write_bytes(json.dumps(content).encode())
            patiently(lambda: draft.replace(self.path))
        except OSError as error:
            raise BadInput(f"Cannot write {self.path}: {error.strerror}.") from None


def stamp(path: Path) -> object:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns, found.st_size
