"""Reading users' files and our own data, with errors that name the file."""

import re
import stat
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomli
import webencodings

from referee.core.errors import BadInput

MAX_BYTES = 20_000_000
MAX_KEY_PARTS = 32

# tomli's time grows with the square of a dotted key's length, and its own limit is 1,000 parts.
_DEEP_KEY = re.compile(
    r"""^[ \t\[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+)"""
    f"{{{MAX_KEY_PARTS}}}",
    re.MULTILINE,
)


def read_bytes(path: Path) -> bytes:
    try:
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):
            raise BadInput(f"{path} is not a file; give the path of a file.")
        if found.st_size > MAX_BYTES:
            raise BadInput(f"{path} is over the limit of 20 MB; use a smaller file.")
        return path.read_bytes()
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
        raise BadInput(f"No encoding is called {encoding!r}; try windows-1252.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{source}, line {line}: not {error.encoding} text. {advice}") from None
    return text


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def parse_toml(text: str, source: object, advice: str = "Correct that line.") -> dict[str, Any]:
    if deep := _DEEP_KEY.search(text):
        line = line_at(text, deep.start())
        raise BadInput(
            f"{source}, line {line}: a key is nested over {MAX_KEY_PARTS} deep. {advice}"
        )
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        fault = f"{source}, line {error.lineno}: not valid TOML ({error.msg})."
    except (RecursionError, ValueError):
        fault = f"{source}: a value is nested too deeply or has too many digits."
    raise BadInput(f"{fault} {advice}")


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(decode(read_bytes(path), path), path)


def data_path(name: str) -> Path:
    """A file or folder under data/."""
    return Path(str(files("referee.data"))) / name


@cache
def shipped(name: str) -> dict[str, Any]:
    """data/NAME.toml. Callers share the result and must not change it."""
    return read_toml(data_path(f"{name}.toml"))
