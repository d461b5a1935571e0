"""The text of a session file, in and out. docs/session-format.md is its specification."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from itertools import pairwise
from typing import Any, Literal, NotRequired, TypedDict, cast

import tomli_w

from referee.core.errors import BadInput
from referee.core.shapes import mismatch_in
from referee.core.table import Carried
from referee.core.values import Data
from referee.files.toml import parse_toml
from referee.session.dates import stored_day, stored_time

_FIRST = ("n", "at", "summary", "kind")
_BULKY = 1000
"""A list or a table that would take more characters than this gets a line for each entry."""
_MOST_PARTS = 6
"""Of a dotted key."""


def event_text(event: Mapping[str, Any]) -> str:
    """An event as TOML. Its closing `end` shows that it is whole, as a cut number still parses."""
    keys = dict.fromkeys([*_FIRST, *event])
    return "\n[[event]]\n" + "".join(_lines({key: event[key] for key in keys}, ())) + "end = {}\n"


def _lines(table: Mapping[str, Any], parents: tuple[str, ...]) -> Iterator[str]:
    written = [(key, value, _inline(value)) for key, value in table.items()]
    for key, value, text in sorted(written, key=lambda each: _is_bulky(each[1], each[2])):
        path = (*parents, _key(key))
        if not _is_bulky(value, text) or len(path) == _MOST_PARTS:
            yield f"{'.'.join(path)} = {text}\n"
        elif isinstance(value, dict):
            yield from _lines(value, path)
        else:
            entries = "".join(f"    {_inline(entry)},\n" for entry in value)
            yield f"{'.'.join(path)} = [\n{entries}]\n"


def _is_bulky(value: object, text: str) -> bool:
    """Whether a value gets a line for each entry. A table of plain values never does."""
    if isinstance(value, dict):
        return len(text) > _BULKY and any(isinstance(each, dict | list) for each in value.values())
    return isinstance(value, list) and len(text) > _BULKY


def _inline(value: object) -> str:
    """A value on one line. tomli-w writes no inline table, so it gets only the plain values."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {_inline(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    # Equal times in two zones are written differently, so no time is remembered.
    return _plain.__wrapped__(value) if isinstance(value, datetime) else _plain(value)


@lru_cache(maxsize=16_384, typed=True)
def _plain(value: object) -> str:
    return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")


@lru_cache(maxsize=16_384)
def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


FORMAT = 1
EVENT_START = re.compile(r"^(?=[ \t]*\[\[[ \t]*event[ \t]*\]\])", re.MULTILINE)
EVENT_END = re.compile(r"^[ \t]*(\[event\.end\]|end *= *\{ *\})", re.MULTILINE)
_KEY_END = re.compile(r"""(?<=[\w-])(?=["']?[ \t]*=)""")
_PIECE = 100_000
_LINE_TAG = "--on-line-"
_BANNER = "# A referee session. Comments are welcome; correct events with `referee amend`.\n"


class Follows(TypedDict):
    file: str
    """The name of the night before, when this one began."""
    nights: list[str]
    """Its id, and then those of the nights before it."""


class Header(TypedDict):
    format: int
    id: NotRequired[str]
    night: NotRequired[str]
    """Never stored. It stands in for an id that has to be worked out from the first event."""
    title: NotRequired[str]
    created: NotRequired[datetime]
    house: NotRequired[Data]
    follows: NotRequired[Follows]
    carried: NotRequired[Carried]


class Recorded(TypedDict):
    """What running a command came to."""

    summary: str
    result: NotRequired[Data]
    decided: NotRequired[list[str]]
    set: NotRequired[Data]
    remove: NotRequired[list[list[str]]]


class Entry(Recorded):
    """A command and its outcome."""

    kind: str
    inputs: Data
    rule: NotRequired[Data]
    note: NotRequired[str]
    by: NotRequired[str]
    """Who chose it, if that was the computer."""


class Revision(Recorded):
    n: int


class Event(Entry):
    n: int
    at: datetime
    follows: NotRequired[int]
    together_with: NotRequired[int]
    """The first of the events that were saved at once with this one, and are undone with it."""
    replacement: NotRequired[Entry]
    revised: NotRequired[list[Revision]]
    voided: NotRequired[list[int]]


Mode = Literal["replace", "void", "before"]
_EVENT_KEYS = {*Event.__annotations__, "end"}
OUTCOME_KEYS = ("summary", "result", "decided", "set", "remove")


class Damage(Exception):
    """The text is TOML, but the header (index None) or an event in it is not whole."""

    def __init__(self, index: int | None, fault: str, path: Sequence[str | int] = ()) -> None:
        super().__init__(fault)
        self.index = index
        self.path = path


def header_text(title: str, house: Data, now: datetime, **earlier: Follows | Carried) -> str:
    """The start of a new file. One that comes after another night has `follows` and `carried`."""
    header = Header(format=FORMAT, id=os.urandom(8).hex(), title=title, created=now, house=house)
    return _BANNER + tomli_w.dumps({**header, **earlier, "end": {}})


def parse_session(text: str, source: object, advice: str) -> Data:
    """Parse a file some events at a time, which takes half the time and memory if it is long.

    If a piece is anything but whole events, only the whole file can say what is wrong, and where.
    """
    cuts = [0]
    while (cut := text.find("\n[[event]]", cuts[-1] + _PIECE)) > 0:
        cuts.append(cut)
    with suppress(BadInput):
        first, *rest = (parse_toml(text[a:b], source) for a, b in pairwise([*cuts, len(text)]))
        is_whole = all(list(piece) == ["event"] for piece in rest)
        if is_whole and isinstance(first.get("event"), list):
            first["event"] += [event for piece in rest for event in piece["event"]]
            return first
    return parse_toml(text, source, advice)


def read_header(document: Data, source: object) -> Header:
    """The header of a parsed file. One from a later release is refused, but is not Damage."""
    version = document.get("format")
    if type(version) is int and version > FORMAT:
        raise BadInput(
            f"{source}, line 1: this is session format {version} and this referee reads "
            f"{FORMAT}. Upgrade referee to open it."
        )
    if version is None:
        raise Damage(None, "there is no session header (it is empty, cut short or another file)")
    if "end" not in document and "event" not in document:
        raise Damage(None, "the header is cut short")
    tables = {key for key, value in document.items() if isinstance(value, dict) and value}
    if stray := tables - {"house", "follows", "carried", "event"}:
        raise Damage(None, f"nothing belongs under [{min(stray)}]; house rules go under [house]")
    if "created" in document:
        document["created"] = stored_time(document["created"])
    if mismatch := mismatch_in(document, Header):
        raise Damage(None, f"in the header, {mismatch.fault}", mismatch.path)
    header = cast(Header, {key: document[key] for key in document if key in Header.__annotations__})
    if header["format"] != FORMAT:
        raise Damage(None, f"there is no session format {header['format']}")
    actions = header.get("carried", {}).get("actions")
    for action in actions if isinstance(actions, list) else ():
        _read_due(action, header["created"].date() if "created" in header else date.today())
    return header


def read_events(document: Data) -> list[Event]:
    events: Any = document.get("event", [])
    if not isinstance(events, list):
        raise Damage(0, "events must each begin with [[event]]")
    for index, event in enumerate(events):
        if not isinstance(event, dict) or "end" not in event:
            raise Damage(index, "this event is cut short: it has no `end`")
        *_, last = event
        if event.pop("end") or last not in _EVENT_KEYS:
            raise Damage(index, "this event has text after its `end`; make it a # comment")
        _read_dates(event)
    if mismatch := mismatch_in(events, list[Event]):
        number, *path = mismatch.path
        raise Damage(int(number), f"in this event, {mismatch._replace(path=path).fault}", path)
    return cast(list[Event], events)


def _read_dates(event: Data) -> None:
    """Put dates that were typed by hand into the form that referee writes."""
    if "at" in event:
        event["at"] = at = stored_time(event["at"])
        entry = event.get("replacement", event)
        if isinstance(at, datetime) and isinstance(entry, dict):
            _read_due(entry.get("inputs"), at.date())


def _read_due(table: object, written: date) -> None:
    if isinstance(table, dict) and "due" in table:
        table["due"] = stored_day(table["due"], written)


def line_of(text: str, index: int | None, path: Sequence[str | int] = ()) -> int:
    """The line of a value in the event with this index, or in the header if that is None.

    For a value that has no line of its own, it is the line on which the event or header begins.
    """
    head, *events = EVENT_START.split(text)
    if index is None or index >= len(events):
        return 1 + _lines_down(head, path)
    above = sum(piece.count("\n") for piece in (head, *events[:index]))
    return 1 + above + _lines_down(events[index], ("event", 0, *path))


def _lines_down(text: str, path: Sequence[str | int]) -> int:
    """How far down a value is. The parser gives no positions, so each key gets its line added."""
    lines = [_KEY_END.sub(f"{_LINE_TAG}{n}", line) for n, line in enumerate(text.split("\n"))]
    found = 0
    with suppress(BadInput, LookupError, ValueError):
        value: Any = parse_toml("\n".join(lines), "")
        for step in path:
            if isinstance(value, list):
                value = value[int(step)]
            elif isinstance(value, dict):
                key = {key.partition(_LINE_TAG)[0]: key for key in value}[step]
                value, found = value[key], int(key.partition(_LINE_TAG)[2] or found)
    return found
