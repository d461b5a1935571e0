"""Writing the file that a command's result asks for."""

from pathlib import Path

from referee.core.result import Export
from referee.engine.requests import SessionCall
from referee.files import exports


def write_export(call: SessionCall, export: Export) -> None:
    exports.write(Path(export.path), export.text)
