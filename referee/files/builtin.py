"""The files under data/, which come with referee."""

from functools import cache
from pathlib import Path
from typing import Any

from referee.files.toml import read_toml


def data_path(name: str) -> Path:
    """A file or folder under data/, which is inside an installed package and beside a clone's."""
    package = Path(__file__).parent.parent
    installed = (package / "data" / "__init__.py").exists()
    return (package if installed else package.parent) / "data" / name


@cache
def shipped(name: str, folder: Path | None = None) -> dict[str, Any]:
    """NAME.toml in data/ or another folder. Callers share the result and must not change it."""
    return read_toml(folder / f"{name}.toml" if folder else data_path(f"{name}.toml"))
