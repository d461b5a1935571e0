"""What is under way at a table and not yet an event: open walk-throughs and players' proposals.

It is kept in a hidden file beside the session, so that every process sees it and a kill loses
none of it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NotRequired

from typing_extensions import TypedDict

from referee.core.changes import copied
from referee.core.values import Data
from referee.files.private import PrivateFile, stamp
from referee.session.store import Session


class OpenWalk(TypedDict):
    id: str
    version: int
    """One more after every answer, so that an answer can name the very prompt it is for."""
    request: Data
    progress: Data


class Proposal(TypedDict):
    """What a seat would like. It has either `prompt` and `said`, or `kind` and `given`."""

    id: str
    seat: str
    words: str
    """How it reads to the referee."""
    prompt: NotRequired[str]
    said: NotRequired[Any]
    kind: NotRequired[str]
    given: NotRequired[Data]
    stage: NotRequired[str]
    """Where the game stood when it was sent, such as "Round 3". It is not taken at any other."""


class Declined(TypedDict):
    words: str
    after: int
    """The session's last event at the time. The next one makes it old news."""


class Notices(TypedDict):
    night: str
    walks: list[OpenWalk]
    """The one opened last comes last."""
    closed: dict[str, int]
    """For the last few walk-throughs, the event that each recorded, or 0 if it recorded none."""
    proposals: list[Proposal]
    names: list[str]
    """The people who have joined from their phones."""
    declined: NotRequired[dict[str, Declined]]
    """For each seat, its latest proposal, if the referee declined that."""


class _Pending(TypedDict):
    event: int
    notices: Notices


class _Content(TypedDict):
    notices: Notices
    pending: NotRequired[_Pending]
    """What takes their place once the session holds a certain event.

    The two files cannot be written at one moment. With this, a kill between the writes neither
    loses a walk-through nor leaves one that could be recorded twice.
    """


class Noticeboard:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._file = PrivateFile(session.path, "open", _Content)

    def stamp(self) -> object:
        """Something cheap that differs whenever the session or the notices have been written."""
        return stamp(self.session.path), self._file.stamp()

    def read(self) -> Notices:
        """The notices that go with the session as it was last read."""
        history = self.session.history
        content: _Content | None = self._file.read()
        if content is None:
            return Notices(night=history.id, walks=[], closed={}, proposals=[], names=[])
        notices = content["notices"]
        if "pending" in content and history.last_number >= content["pending"]["event"]:
            notices = content["pending"]["notices"]
        # A night of the first release gets its lasting id with its first event.
        if notices["night"] != history.id and "id" in history.header:
            names = notices["names"]  # their phones are still at the table
            return Notices(night=history.id, walks=[], closed={}, proposals=[], names=names)
        return notices

    @contextmanager
    def changing(self) -> Iterator[Notices]:
        """Hold the session, and save what is done to the notices unless an error ends it."""
        with self.session.writing():
            before = self.read()
            notices = copied(before)
            yield notices
            if notices != before:
                self.write(notices)

    def write(self, notices: Notices) -> None:
        self._file.write(_Content(notices=notices))

    def write_with_next_event(self, notices: Notices) -> None:
        """Have these notices count from the moment that the next event is on disk."""
        pending = _Pending(event=self.session.history.last_number + 1, notices=notices)
        self._file.write(_Content(notices=self.read(), pending=pending))
