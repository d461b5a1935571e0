"""Writing the file that a command's result asks for, without destroying anybody's own."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from referee.core.errors import BadInput, flag
from referee.core.fields import FORCE, Takes
from referee.core.result import Export, Result
from referee.core.table import BANKS, Carried
from referee.core.values import Data
from referee.engine import rulebook
from referee.engine.requests import AnyCommand, Catalog, SessionCall
from referee.files import disk
from referee.files.disk import read_bytes

_MARKS = rb"^(\xef\xbb\xbf)?[ \t]*(format *=|\[\[event\]\]|# A referee session\. Comments)"


def signed(path: Path, content: bytes) -> bytes:
    """The content, and then a line of comment that holds its checksum."""
    content = content if content.endswith(b"\n") else content + b"\n"
    checksum = sha256(content).hexdigest()[:16]
    remark = f"referee replaces this file only while it is unchanged: {checksum}"
    comment = f"# {remark}" if path.suffix.lower() == ".toml" else f"<!-- {remark} -->"
    return content + f"{comment}\n".encode()


def _is_session(path: Path, content: bytes) -> bool:
    """Whether a file looks like a session, so that a damaged one is spared too."""
    text = content.replace(b"\0", b"")
    empty = path.suffix == ".toml" and not text.strip()
    return not text.startswith(b"<") and (empty or bool(re.search(_MARKS, text, re.MULTILINE)))


def clear_the_way(call: SessionCall, export: Export) -> None:
    """Refuse an export that would destroy something, unless the referee agrees to that.

    Not even --force replaces a session, a file that it has loaded, or house rules.
    """
    target = Path(export.path)
    if not target.exists():
        return
    if not target.is_file():
        raise BadInput(f"{target} is not a file; give the name of a file to write.")
    old = read_bytes(target)
    if _is_session(target, old):
        raise BadInput(f"{target} is a session file and is never overwritten; choose another name.")
    if export.adds:
        return
    _require_not_loaded(call, export)
    unsigned = old[: old.rfind(b"\n", 0, -1) + 1]
    if old not in (b"", export.text.encode(), signed(target, unsigned)):
        why = f"{target} exists, and referee did not write it or it has been changed since."
        if not export.has_comments:
            why = f"{target} exists, and holds something else."
        if not call.form.ask(FORCE, text=f"{why} Replace it?"):
            raise BadInput(f"{why} Choose another name.", flag("replace it", FORCE.flag))


def written(call: SessionCall, result: Result, export: Export) -> Result:
    """Write the one file that a command has asked for. A dry run says "Would" instead."""
    if call.options.dry_run:
        return result._replace(verdict=f"Would write {export.path}.")
    target, content = Path(export.path), export.text.encode()
    if export.has_comments and not export.adds:
        content = signed(target, content)
    disk.replace(target, content)
    return result


def _require_not_loaded(call: SessionCall, export: Export) -> None:
    target = Path(export.path)
    named_now = _files(call.request.command, {**call.request.given, **call.given.answers})
    with suppress(ValueError):
        named_now.remove(export.path)
    loaded = loaded_files(call.catalog, call.timeline().carried, call.info.past(True))
    for name in {*named_now, *loaded, *(BANKS.get(call.state) or ())}:
        if _is_named(target, Path(name), Path(call.info.folder)):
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
    """Whether a file reads as house rules. A session does not say which file its own came from."""
    try:
        return bool(rulebook.file_settings(target))
    except BadInput:
        return False
