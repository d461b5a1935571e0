"""Getting the whole events out of a damaged session file."""

import re
from pathlib import Path
from typing import NamedTuple

from referee.core.errors import BadInput
from referee.files.disk import decode, line_at, read_bytes
from referee.files.toml import parse_toml
from referee.session.format import (
    EVENT_END,
    EVENT_START,
    Damage,
    header_text,
    read_events,
    read_header,
)
from referee.session.history import History
from referee.session.store import now

_FOLLOWS = re.compile(r"^follows *=.*\n", re.MULTILINE)
_COMMENTS = r"[ \t]*(#.*)?(\n[ \t]*(#.*)?$)*"
_CLOSED = re.compile(EVENT_END.pattern + _COMMENTS, re.MULTILINE)
_HEADER_CLOSED = re.compile(r"^[ \t]*\[end\]" + _COMMENTS, re.MULTILINE)


class Salvage(NamedTuple):
    text: str
    kept: int
    dropped: list[tuple[int, str]]
    """The line at which each lost piece began, and what was wrong with it."""


def salvage(path: Path, encoding: str = "utf-8") -> Salvage:
    """Read each event apart from the rest, so that damage costs only the event it is in."""
    text = decode(read_bytes(path), path, encoding, errors="replace")
    head, *pieces = EVENT_START.split(text.replace("\r\n", "\n"))
    dropped: list[tuple[int, str]] = []
    kept = [_trimmed(head, _HEADER_CLOSED, 1, dropped)]
    if not _is_header(kept[0], path):
        if not pieces:
            raise BadInput(f"{path}, line 1: nothing to recover; run `referee new`.")
        dropped.append((1, "the header, with the title and any house rules given to `new`"))
        kept = [header_text("", {}, now())]
    history = History(read_header(parse_toml(kept[0], path), path))
    line = head.count("\n") + 1
    for piece in pieces:
        whole = _trimmed(piece, _CLOSED, line, dropped)
        try:
            kept.append(_taken(whole, history))
        except (BadInput, Damage, RecursionError) as error:
            number = re.search(r"^n = ([0-9]{1,9})\n", piece, re.MULTILINE)
            what = f"event {number[1]}" if number else "an event"
            why = error if isinstance(error, Damage) else "it is cut short or not valid TOML"
            dropped.append((line, f"{what}: {why}"))
        line += piece.count("\n")
    return Salvage("".join(kept), len(history.events), dropped)


def _trimmed(piece: str, closed: re.Pattern[str], line: int, dropped: list[tuple[int, str]]) -> str:
    """A piece up to its closing table and the comments after that."""
    end = closed.search(piece)
    if end is None:
        return piece
    if piece[end.end() :].strip():
        dropped.append((line + line_at(piece, end.end()), "text outside any event"))
    return piece[: end.end()].removesuffix("\n") + "\n"


def _is_header(text: str, path: Path) -> bool:
    try:
        document = parse_toml(text, path)
    except BadInput:
        return False
    try:
        read_header(document, path)
    except Damage:
        return False
    return True


def _taken(piece: str, history: History) -> str:
    """Add one event to the history and give its text, marked if events before it are lost."""
    if "\ufffd" in piece:
        raise Damage(None, "it is not UTF-8 text; name the file's encoding with --encoding")
    (event,) = read_events(parse_toml(piece, "event"))
    if event.get("follows", event["n"] - 1) != history.last_number:
        event["follows"] = history.last_number
        first, _, rest = _FOLLOWS.sub("", piece, count=1).partition("\n")
        piece = f"{first}\nfollows = {history.last_number}\n{rest}"
    history.add(event)
    return piece
