"""An open session file: kept in memory, and read again only as far as it has grown."""

import codecs
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, cast

from referee import files
from referee.core.errors import BadInput
from referee.core.values import Table
from referee.session import disk
from referee.session.format import (
    EVENT_START,
    Damage,
    Entry,
    Event,
    check_version,
    event_text,
    line_of,
    read_events,
    read_header,
)
from referee.session.history import History


def now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


class Session:
    history: History

    def __init__(self, path: Path) -> None:
        self.path = path
        self._raw = b""
        self.refresh()

    @property
    def state(self) -> Table:
        return self.history.state

    def refresh(self) -> bool:
        """Catch up with the file, and say whether it had changed."""
        raw = files.read_bytes(self.path)
        known, self._raw = self._raw, b""
        if known and raw == known:
            self._raw = raw
            return False
        if not (known and raw.startswith(known) and self._extend(raw[len(known) :])):
            self._load(raw)
        self._raw = raw
        return True

    def _extend(self, added: bytes) -> bool:
        """Take in appended events. Anything else is left to a full reading, to be explained."""
        with suppress(BadInput, Damage, RecursionError):
            document = files.parse_toml(files.decode(added, self.path), self.path)
            if list(document) == ["event"]:
                for event in read_events(document):
                    self.history.add(event)
                return True
        return False

    def _load(self, raw: bytes) -> None:
        way_out = (
            f"Mend it, or save what is whole with `referee recover {shlex.quote(str(self.path))}`."
        )
        text = files.decode(raw, self.path, advice=f"Save it as UTF-8. {way_out}")
        document = files.parse_toml(text, self.path, way_out)
        check_version(document, self.path)
        try:
            history = History(read_header(document))
            if "event" in document and not EVENT_START.search(text):
                raise Damage(None, "events must each begin with [[event]]")
            for event in read_events(document):
                history.add(event)
        except RecursionError:
            raise BadInput(f"{self.path}: a table is nested too deeply. {way_out}") from None
        except Damage as damage:
            if not EVENT_START.search(text) and "event" not in document:
                way_out = "It holds no events; start one under another name with `referee new`."
            line = line_of(text, damage.index)
            raise BadInput(f"{self.path}, line {line}: {damage}. {way_out}") from None
        self.history = history

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the file, up to date, against other writers."""
        with disk.locked(self.path):
            self.refresh()
            yield

    def append(self, entry: Entry) -> Event:
        """Record an event; it is on disk when this returns. Call it inside `writing`."""
        head = {"n": self.history.last_number + 1, "at": now(), "kind": entry["kind"]}
        event = cast(Event, {**head, **entry})
        old = self._raw
        if old.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            old = files.decode(old, self.path).encode()
        text = ("" if old.endswith(b"\n") else "\n") + event_text(event)
        if b"\r\n" in old[:1000]:
            text = text.replace("\n", "\r\n")
        raw = old + text.encode()
        if len(raw) > files.MAX_BYTES:
            raise BadInput(f"{self.path} would pass the limit of 20 MB; go on in a `referee new`.")
        disk.replace(self.path, raw)
        self._raw = raw
        self.history.add(event)
        return event

    def blame(self, path: Sequence[str]) -> str:
        """The file and line of the last event to touch this path of the state, or most of it."""
        reach = [(_reach(event.get("set"), path), i) for i, event in enumerate(self.history.events)]
        depth, index = max(reach, default=(0, 0))
        text = files.decode(self._raw, self.path)
        if depth >= min(2, len(path)):
            return f"{self.path}, line {line_of(text, index)}"
        in_header = text.find(path[-1].rpartition(".")[2], text.find("[house"))
        return f"{self.path}, line {files.line_at(text, max(0, in_header))}"


def _reach(table: Any, path: Sequence[str]) -> int:
    for depth, key in enumerate(path):
        if not isinstance(table, dict) or key not in table:
            return depth
        table = table[key]
    return len(path)
