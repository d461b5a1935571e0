"""The hidden file that holds a session's notices, so that every program sees them.

Most commands never open it. So whoever reads it first brings the notices up to date with the log,
in memory, and whoever changes them next saves that too.
"""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import Any, TypedDict

from referee.core.changes import copied
from referee.core.errors import BadInput
from referee.core.shapes import mismatch_in
from referee.core.values import Data
from referee.engine.checks import VERIFY
from referee.files.private import PrivateFile, stamp
from referee.live import expiry, phones
from referee.live.notices import Notices, blank, understood
from referee.session.format import Event
from referee.session.store import Session


class _Pending(TypedDict):
    """The notices that count once a certain event is in the session.

    The two files cannot be written at one moment. With this, a kill between the writes neither
    loses a walk-through or a proposal, nor leaves one that could be recorded twice.
    """

    event: str
    """The event's fingerprint. Its number would not do, since another event may take that."""
    n: int
    notices: Data


def _fingerprint(event: Event) -> str:
    facts = [event["n"], event["at"].timestamp(), event["kind"], event["inputs"]]
    return sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()


class Noticeboard:
    def __init__(self, session: Session, here: Collection[str] = ()) -> None:
        """`here` holds the tokens of phones whose pages are known to be open."""
        self.session = session
        self._here = here
        self._file = PrivateFile(session.path, "open", Data)

    def stamp(self) -> object:
        """Something cheap that differs whenever the session or the notices have been written."""
        return stamp(self.session.path), self._file.stamp()

    def read(self) -> Notices:
        """The notices, brought up to date with the session as it was last read."""
        return self._up_to_date(self._stored())

    def has_unsaved(self, notices: Notices) -> bool:
        """Whether these differ from the file's by more than having seen the latest events."""
        stored = self._stored()
        return not isinstance(stored, dict) or stored | {"as_of": notices["as_of"]} != notices

    @contextmanager
    def changing(self) -> Iterator[Notices]:
        """Hold the session, and save the notices as they are left, unless an error ends it."""
        with self.session.writing():
            stored = self._stored()
            notices = self._up_to_date(stored)
            yield notices
            if notices != stored:
                self._file.write({"notices": notices})

    def save(self) -> None:
        """Save what the latest events have done to the notices, if there are any."""
        if self._file.stamp():
            with self.changing():
                pass

    def write_with(self, event: Event, notices: Notices) -> None:
        """Have these notices count from the moment that this event is on disk."""
        pending = _Pending(event=_fingerprint(event), n=event["n"], notices=dict(notices))
        self._file.write({"notices": self.read(), "pending": pending})

    def _stored(self) -> Any:
        """What the file holds, which may be anything."""
        history = self.session.history
        if self._file.stamp() is None:
            return blank(history.night)
        content = self._file.read() or {}
        if "pending" in content and not mismatch_in(pending := content["pending"], _Pending):
            event = history.event(pending["n"])
            if event and _fingerprint(event) == pending["event"]:
                return pending["notices"]
        return content.get("notices")

    def _up_to_date(self, stored: object) -> Notices:
        history = self.session.history
        try:
            notices: Notices = copied(understood(stored))
        except RecursionError:
            notices = understood(None)
        if notices["night"] != history.night:
            expiry.begin_night(notices, history.night)
        phones.note_as_here(notices, self._here)
        try:
            if notices["phones"]:
                phones.follow_the_log(notices, history)
            expiry.end_what_has_passed(notices, history)
        except (LookupError, TypeError) as error:  # a hand edit has bent the players' names
            raise BadInput(f"The session makes no sense ({error!r}).", VERIFY) from None
        notices["as_of"] = history.last_number
        return notices
