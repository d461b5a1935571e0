"""The files under data/, which come with referee."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from referee.files.toml import read_toml


def data_path(name: str) -> Path:
    """A file or folder under data/."""
    package = find_spec("referee.data")  # importlib.resources takes 7 ms to import
    assert package and package.origin
    return Path(package.origin).parent / name


@cache
def shipped(name: str, folder: Path | None = None) -> dict[str, Any]:
    """NAME.toml in data/ or another folder. Callers share the result and must not change it."""
    return read_toml(folder / f"{name}.toml" if folder else data_path(f"{name}.toml"))
