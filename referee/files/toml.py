"""Reading TOML, with errors that name the file and the line."""

import re
from pathlib import Path
from typing import Any

import rtoml

from referee.core.errors import BadInput
from referee.files.text import decode, line_at, read_bytes

MAX_KEY_PARTS = 8

# rtoml limits a key's parts and the nesting of tables, but their product can overflow its stack.
_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(_PART * MAX_KEY_PARTS + r"=[ \t]*+[\[{]")
_WHERE = re.compile(r"(.*?)(?: at line (\d+) column \d+)?", re.DOTALL)


def parse_toml(text: str, source: object, advice: str = "Correct that line.") -> dict[str, Any]:
    if deep := _DEEP_KEY.search(text):
        line = line_at(text, deep.start())
        raise BadInput(
            f"{source}, line {line}: a key is nested over {MAX_KEY_PARTS} deep. {advice}"
        )
    try:
        return rtoml.loads(text.replace("\r\n", "\n"))
    except ValueError as error:
        found = _WHERE.fullmatch(str(error))
        assert found
        where = f"{source}, line {found[2]}" if found[2] else source
        raise BadInput(f"{where}: not valid TOML ({found[1]}). {advice}") from None


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(decode(read_bytes(path), path), path)
