"""A file's bytes and its text, with errors that name the file."""

import stat
from pathlib import Path

import webencodings

from referee.core.errors import BadInput
from referee.files.sharing import patiently

MAX_BYTES = 20_000_000


def read_bytes(path: Path) -> bytes:
    try:
        found = patiently(path.stat)
        if not stat.S_ISREG(found.st_mode):
            raise BadInput(f"{path} is not a file; give the path of a file.")
        if found.st_size > MAX_BYTES:
            raise BadInput(f"{path} is over the limit of 20 MB; use a smaller file.")
        return patiently(path.read_bytes)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def decode(
    raw: bytes,
    source: object,
    encoding: str = "utf-8",
    advice: str = "Save it as UTF-8.",
    errors: str = "strict",
) -> str:
    """The text of a file: in `encoding`, unless its byte-order mark says otherwise."""
    try:
        text: str = webencodings.decode(raw, encoding, errors=errors)[0]
    except LookupError:
        raise BadInput(
            f"The encoding {encoding!r} cannot be read. Save {source} as UTF-8, "
            "or name an encoding that browsers know, such as windows-1252."
        ) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{source}, line {line}: not {error.encoding} text. {advice}") from None
    return text


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
