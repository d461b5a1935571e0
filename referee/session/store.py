"""An open session file: kept in memory, and read again only as far as it has grown."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from threading import RLock
from typing import Any, cast

from referee.core.errors import BadInput, EventsLost, Remedy
from referee.core.values import Data, counted
from referee.files import disk, shell
from referee.files.disk import MAX_BYTES, PrivateFile, decode, patiently, read_bytes
from referee.files.toml import parse_toml
from referee.session import upgrade
from referee.session.format import (
    EVENT_END,
    EVENT_START,
    Damage,
    Entry,
    Event,
    event_text,
    line_of,
    parse_session,
    read_events,
    read_header,
)
from referee.session.history import History


def now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


class Session:
    """Threads may share one. To see a single moment, read `history` once and keep it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._turn = RLock()
        """Held by the thread that is writing, or that is waiting for the file's lock."""
        self._lock = RLock()
        """Held just while the file is read or replaced, so a reader never waits for the above."""
        self._holding_file = False
        self._raw = read_bytes(path)
        self.history = _read_whole(self._raw, path)

    @property
    def state(self) -> Data:
        return self.history.state

    @property
    def folder(self) -> Path:
        """The folder that the paths in the file start from."""
        return self.real_path.parent

    @property
    def real_path(self) -> Path:
        """The file itself, if it was named by a link."""
        return self.path.resolve() if self.path.is_symlink() else self.path

    def refresh(self) -> bool:
        """Catch up with the file, and say whether it had changed.

        If that would lose an event, it raises EventsLost and keeps what it holds for `save_copy`.
        """
        with self._lock:
            self._require_file()
            raw = read_bytes(self.path)
            if raw == self._raw:
                return False
            self.history = self._read_appended(raw) or self._read_rewritten(raw)
            self._raw = raw
            return True

    def frozen(self) -> "Session":
        """A copy that stays as this one is now, and records nothing."""
        with self._lock:
            return _Frozen(self)

    def save_copy(self, path: Path) -> None:
        """Write the session, as it was last read or written, to a file that does not exist yet."""
        with self._lock:
            disk.create(path, self._raw, self.path)

    def _require_file(self) -> None:
        try:
            patiently(self.path.stat)
        except (FileNotFoundError, NotADirectoryError):
            raise EventsLost(f"{self.path} has been moved or deleted.") from None
        except OSError as error:
            raise BadInput(f"Cannot read {self.path}: {error.strerror}.") from None

    def _read_rewritten(self, raw: bytes) -> History:
        try:
            history = _read_whole(raw, self.path)
        except BadInput as error:
            ends = EVENT_END.findall(decode(raw, self.path, errors="replace"))
            if len(ends) < len(self.history.events):
                raise EventsLost(f"Events are missing from the file. {error}") from None
            raise
        if self._was_put_away(history):
            return history
        found = {event["n"]: event for event in history.events}
        lost = [old["n"] for old in self.history.events if not _same(old, found.get(old["n"]))]
        if lost:
            raise EventsLost(
                f"{self.path} has lost {counted(len(lost), 'event')}, starting with event "
                f"{lost[0]}. An older copy may have replaced it."
            )
        return history

    def _was_put_away(self, later: History) -> bool:
        """Whether `next` has begun another night in this file, and kept the last beside it."""
        if not later.follows(self.history):
            return False
        shelf = self.folder / Path(later.header["follows"]["file"]).name
        return shelf.is_file() and not shelf.samefile(self.path)

    def _read_appended(self, raw: bytes) -> History | None:
        """Take in appended events. Anything else is left to a full reading, to be explained."""
        if not raw.startswith(self._raw):
            return None
        with suppress(BadInput, Damage, RecursionError):
            document = parse_toml(decode(raw[len(self._raw) :], self.path), self.path)
            if list(document) == ["event"]:
                history = self.history
                for event in read_events(document):
                    history = history.followed_by([upgrade.event(event, history.ruled_on)])
                return history
        return None

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the file, up to date, against other threads and programs. Holds may nest."""
        with self._turn:
            if self._holding_file:
                yield
                return
            self._require_file()
            with disk.locked(self.path):
                self._holding_file = True
                try:
                    self.refresh()
                    yield
                finally:
                    self._holding_file = False

    def append(
        self, *entries: Entry, announce: Callable[[Event], None] = lambda event: None
    ) -> list[Event]:
        """Record events in one save; they are on disk when this returns.

        `announce` is given the first of them just before.
        """
        with self.writing():
            first, at, events = self.history.last_number + 1, now(), []
            for n, entry in enumerate(entries, first):
                group = {"together_with": first} if n > first else {}
                head = {"n": n, "at": at, "kind": entry["kind"], **group}
                events.append(cast(Event, {**head, **entry}))
            announce(events[0])
            with self._lock:
                self._append(events)
            return events

    def _append(self, events: Sequence[Event]) -> None:
        old = self._raw
        if old.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            old = decode(old, self.path).encode()
        text = ("" if old.endswith(b"\n") else "\n") + "".join(map(event_text, events))
        if b"\r\n" in old[:1000]:
            text = text.replace("\n", "\r\n")
        raw = old + text.encode()
        if len(raw) > MAX_BYTES:
            raise BadInput(
                f"{self.path} would pass the limit of 20 MB.",
                Remedy("go on with the same banks, house rules and open actions", "next"),
            )
        try:
            read_events(parse_toml(text, "the event"))
        except (BadInput, Damage) as error:
            raise BadInput(f"Nothing was recorded: it could not be read back ({error}).") from None
        history = self.history.followed_by(events)
        disk.replace(self.path, raw)
        self._raw, self.history = raw, history

    def spent(self) -> list[str]:
        """The questions whose answers have been shown tonight while a ruling was being made.

        A ruling that is cancelled leaves nothing in the log, so these are kept in a hidden file.
        """
        by_night: dict[str, list[str]] = self._spent_file().read() or {}
        return by_night.get(self.history.night, [])

    def spend(self, texts: Sequence[str]) -> None:
        with self.writing():
            spent = self.spent()
            if new := [text for text in texts if text not in spent]:
                self._spent_file().write({self.history.night: spent + new})

    def _spent_file(self) -> PrivateFile:
        return PrivateFile(self.path, "spent", dict[str, list[str]])

    def blame(self, path: Sequence[str]) -> str:
        """The file and line of the last event to touch this path of the state, or most of it."""
        reach = [(_reach(event.get("set"), path), i) for i, event in enumerate(self.history.events)]
        depth, index = max(reach, default=(0, 0))
        if depth >= min(2, len(path)):
            return self._line(index, ("set", *path))
        if path[0] != "house":
            return self._line(None, ("carried", "state", *path))
        house = self.history.header.get("house", {})
        return self._line(None, path if path[-1] in house else ("house", *path[-1].split(".")))

    def where(self, n: int | None, path: Sequence[str | int] = ()) -> str:
        """The file and line of a value in event `n` as it stands, or in the header."""
        return self._line(None, path) if n is None else self._line(*self.history.source(n, path))

    def _line(self, index: int | None, path: Sequence[str | int]) -> str:
        return f"{self.path}, line {line_of(decode(self._raw, self.path), index, path)}"


class _Frozen(Session):
    def __init__(self, session: Session) -> None:
        vars(self).update(vars(session))

    def refresh(self) -> bool:
        return False

    def _append(self, events: Sequence[Event]) -> None:
        raise TypeError("A frozen session records nothing.")


def _read_whole(raw: bytes, path: Path) -> History:
    way_out = f"Mend it, or save what is whole with `referee recover {shell.quote(path)}`."
    text = decode(raw, path, advice=f"Save it as UTF-8. {way_out}")
    document = parse_session(text, path, way_out)
    try:
        header = read_header(document, path)
        if "event" in document and not EVENT_START.search(text):
            raise Damage(None, "events must each begin with [[event]]")
        events = read_events(document)
        history = History(upgrade.header(header, events))
        for event in events:
            history.add(upgrade.event(event, history.ruled_on))
    except RecursionError:
        raise BadInput(f"{path}: a table is nested too deeply. {way_out}") from None
    except Damage as damage:
        if not EVENT_START.search(text) and "event" not in document:
            way_out = "It holds no events; start one under another name with `referee new`."
        line = line_of(text, damage.index, damage.path)
        raise BadInput(f"{path}, line {line}: {damage}. {way_out}") from None
    return history


def read_back(text: str, path: Path) -> History:
    """What a new session file would hold. It refuses text that could not be opened again."""
    raw = text.encode()
    if len(raw) > MAX_BYTES:
        raise BadInput(f"{path} would pass the limit of 20 MB, so nothing was written.")
    try:
        return _read_whole(raw, path)
    except BadInput as error:
        raise BadInput(f"Nothing was written, since it could not be read back: {error}") from None


def _same(old: Event, new: Event | None) -> bool:
    """Whether this is still that event. A hand may edit its time or its inputs, but not both."""
    if new is None or new["kind"] != old["kind"]:
        return False
    return new["at"] == old["at"] or new["inputs"] == old["inputs"]


def _reach(table: Any, path: Sequence[str]) -> int:
    for depth, key in enumerate(path):
        if not isinstance(table, dict) or key not in table:
            return depth
        table = table[key]
    return len(path)
