"""Reading TOML, with errors that name the file and the line."""

import re
from pathlib import Path
from typing import Any

import tomli

from referee.core.errors import BadInput
from referee.files.text import decode, line_at, read_bytes

MAX_KEY_PARTS = 32

# tomli's time grows with the square of a dotted key's length, and its own limit is 1,000 parts.
_DEEP_KEY = re.compile(
    r"""^[ \t\[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+)"""
    f"{{{MAX_KEY_PARTS}}}",
    re.MULTILINE,
)
# Hardly any line has enough dots to be such a key, and finding that out is far quicker.
_MANY_DOTS = re.compile(rf"\.(?:[^\n.]*+\.){{{MAX_KEY_PARTS - 1}}}")


def parse_toml(text: str, source: object, advice: str = "Correct that line.") -> dict[str, Any]:
    if _MANY_DOTS.search(text) and (deep := _DEEP_KEY.search(text)):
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
