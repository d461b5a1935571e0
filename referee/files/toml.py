"""Reading TOML, with errors that name the file and the line, and the files under data/."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import rtoml

from referee.core.errors import BadInput
from referee.files.disk import decode, line_at, read_bytes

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


def data_path(name: str) -> Path:
    """A file or folder under data/, which is inside an installed package and beside a clone's."""
    package = Path(__file__).parent.parent
    installed = (package / "data" / "__init__.py").exists()
    return (package if installed else package.parent) / "data" / name


@cache
def shipped(name: str, folder: Path | None = None) -> dict[str, Any]:
    """NAME.toml in data/ or another folder. Callers share the result and must not change it."""
    return read_toml(folder / f"{name}.toml" if folder else data_path(f"{name}.toml"))
