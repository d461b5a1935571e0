"""Writing the file that a command's result asks for, but never over one that was loaded."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from referee.core.errors import BadInput
from referee.core.fields import Takes
from referee.core.nights import Carried
from referee.core.result import Export, Result
from referee.core.sections import BANKS
from referee.core.values import Data
from referee.engine import rulebook
from referee.engine.requests import AnyCommand, Catalog, SessionCall
from referee.files import exports


def exported(call: SessionCall, result: Result) -> Result:
    """Write the result's file, if it has one. A dry run is checked alike, and says "Would"."""
    export = result.export
    if not (export and export.path):
        return result
    write_export(call, export)
    if call.options.dry_run:
        return result._replace(verdict=f"Would write {export.path}.")
    return result


def write_export(call: SessionCall, export: Export) -> None:
    target = Path(export.path)
    exports.require_replaceable(target)
    if target.exists() and not export.adds:
        _require_not_loaded(call, export)
    if not call.options.dry_run:
        exports.write(target, export.text)


def _require_not_loaded(call: SessionCall, export: Export) -> None:
    target = Path(export.path)
    named_now = _files(call.request.command, {**call.request.given, **call.answers})
    with suppress(ValueError):
        named_now.remove(export.path)
    for name in {*named_now, *_loaded(call)}:
        if _is_named(target, Path(name), Path(call.mode.folder)):
            raise BadInput(
                f"{target} was loaded as {name} and is never overwritten; choose another name."
            )
    if _holds_house_rules(target):
        raise BadInput(f"{target} holds house rules and is never overwritten; choose another name.")


def _files(command: AnyCommand | None, inputs: Mapping[str, Any]) -> list[str]:
    """What was given for each of a command's fields that takes a file."""
    names: list[object] = []
    for field in command.fields if command else ():
        if field.takes is Takes.FILE:
            value = inputs.get(field.name)
            names += value if isinstance(value, list) else [value]
    return [name for name in names if isinstance(name, str)]


def _loaded(call: SessionCall) -> Iterator[str]:
    yield from BANKS.get(call.state) or ()
    yield from loaded_files(call.catalog, call.mode.timeline().carried, call.mode.past(True))


def loaded_files(catalog: Catalog, carried: Carried, past: Iterable[tuple[str, Data]]) -> list[str]:
    """Every file that an event names, even an undone one, since `redo` brings it back."""
    command_of = cache(catalog.find)
    named = [name for kind, inputs in past for name in _files(command_of(kind), inputs)]
    return list(dict.fromkeys([*carried.get("files", ()), *named]))


def _is_named(target: Path, name: Path, folder: Path) -> bool:
    """Whether a stored path means this file.

    A relative path was typed in a folder that is not recorded, so it is tried from the session's
    folder and from this one. If it is not beside the session, the end of the path has to do.
    """
    for place in (folder / name, name):
        with suppress(OSError, ValueError):
            if place.samefile(target):
                return True
    if os.path.lexists(folder / name):
        return False
    ending = (name.name,) if name.is_absolute() else tuple(p for p in name.parts if p != "..")
    spellings = (target.absolute(), target.resolve())
    return any(path.parts[-len(ending) :] == ending for path in spellings)


def _holds_house_rules(target: Path) -> bool:
    """Judged by its content, since a session keeps the rules and not where they came from."""
    try:
        return bool(rulebook.file_settings(target))
    except BadInput:
        return False
