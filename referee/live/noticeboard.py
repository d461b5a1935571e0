"""The hidden file that holds a session's notices, so that every program sees them.

Most commands never open it. So whoever reads it first brings the notices up to date with the log,
in memory, and whoever changes them next saves that too.
"""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import Any, TypedDict

from referee.core.display import shortened
from referee.core.errors import BadInput
from referee.core.shapes import mismatch_in
from referee.core.table import copied
from referee.core.values import Data
from referee.engine.checks import VERIFY
from referee.engine.stages import game_logs, is_present, is_same_game
from referee.engine.walkthrough import ANOTHER_GAME
from referee.files.disk import PrivateFile, stamp
from referee.live import phones
from referee.live.notices import Notices, OpenWalk, Proposal, blank, understood
from referee.session.format import Event
from referee.session.history import History
from referee.session.store import Session

MOST_WALKS = 8
"""How many walk-throughs may be open, and how many closed ones are remembered."""


def close_walk(notices: Notices, id: str, outcome: int | str) -> None:
    """Take a walk-through down, noting the event that it recorded or why it recorded none."""
    notices["walks"] = [walk for walk in notices["walks"] if walk["id"] != id]
    notices["closed"] = dict([*notices["closed"].items(), (id, outcome)][-MOST_WALKS:])


def drop_walk(notices: Notices, walk: OpenWalk, reason: str) -> None:
    """Close a walk-through that nobody has cancelled, and tell the referee."""
    close_walk(notices, walk["id"], reason)
    words = shortened(walk["request"]["kind"].replace(".", " "))
    notices["news"] = f"The open `{words}` was dropped. {reason}"


def send_back(notices: Notices, proposal: Proposal, why: str = "") -> None:
    """Drop a proposal, and tell every phone that has its seat, or had it when its game ended."""
    notices["proposals"].remove(proposal)
    why = why or f"{proposal['stage']['title'] or 'The game'} is over, so this was not taken"
    for phone in notices["phones"].values():
        held = [each["seat"] for each in phone["seats"].values() if not each.get("left")]
        if proposal["seat"] in held:
            phone["news"] = f"{why}: {shortened(proposal['words'])}"


def _begin_night(notices: Notices, night: str) -> None:
    """End all that is under way. Each phone counts as gone until it is seen again."""
    for walk in notices["walks"]:
        close_walk(notices, walk["id"], "The next night has begun.")
    for proposal in list(notices["proposals"]):
        send_back(notices, proposal)
    # A phone that missed a whole night is let go.
    notices["phones"] = {t: phone for t, phone in notices["phones"].items() if phone["seen"]}
    for phone in notices["phones"].values():
        phone["seen"], phone["seats"] = 0, {}
        phone.pop("asks_for", None)
        phone.pop("draft", None)
    notices.pop("timer", None)
    notices.pop("opened", None)
    notices["night"], notices["as_of"] = night, 0


def _end_what_has_passed(notices: Notices, history: History) -> None:
    """End what was made for an earlier round. A walk-through ends only with its game."""
    for walk in notices["walks"]:
        if (stage := walk["progress"].get("stage")) and not is_same_game(history, stage):
            drop_walk(notices, walk, ANOTHER_GAME)
    for proposal in list(notices["proposals"]):
        if proposal.get("after", history.last_number) != history.last_number:
            send_back(notices, proposal, "Something else was recorded first, so this was not taken")
        elif not _stands(proposal, history):
            send_back(notices, proposal)
    for phone in notices["phones"].values():
        draft = phone.get("draft")
        lasts = is_same_game if draft and draft.get("kept", {}).get("lasting") else is_present
        if draft and not lasts(history, draft["stage"]):
            del phone["draft"]
            phone["news"] = "The game has moved on, so what you had begun was not sent."
    if "timer" in notices and not is_present(history, notices["timer"]["stage"]):
        del notices["timer"]
    *earlier, latest = [0, *sorted(log.start for log in game_logs(history))]
    if any(earlier) and latest > notices["as_of"]:  # the timers were for the game before
        notices["timer_seconds"] = 0
        notices.pop("timer", None)
        for notes in (notes for walk in notices["walks"] for notes in walk["notes"].values()):
            if "sent" not in notes:
                notes.pop("timer", None)


def _stands(proposal: Proposal, history: History) -> bool:
    stage = proposal["stage"]
    seats = phones.present_seats(history).get(stage["game"])
    if not (seats and seats.start == stage["start"] and seats.with_id(proposal["seat"])):
        return False
    if not proposal["lasting"]:
        return is_present(history, stage)
    log = next(log for log in game_logs(history) if log.start == stage["start"])
    return any(event["n"] == stage["began"] for event in reversed(log.events))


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
        return stamp(self.session.path), stamp(self._file.path)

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
        if stamp(self._file.path):
            with self.changing():
                pass

    def write_with(self, event: Event, notices: Notices) -> None:
        """Have these notices count from the moment that this event is on disk."""
        pending = _Pending(event=_fingerprint(event), n=event["n"], notices=dict(notices))
        self._file.write({"notices": self.read(), "pending": pending})

    def _stored(self) -> Any:
        """What the file holds, which may be anything."""
        history = self.session.history
        if stamp(self._file.path) is None:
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
            _begin_night(notices, history.night)
        phones.note_as_here(notices, self._here)
        try:
            if notices["phones"]:
                phones.follow_the_log(notices, history)
            _end_what_has_passed(notices, history)
        except (LookupError, TypeError) as error:  # a hand edit has spoilt the players' names
            raise BadInput(f"The session makes no sense ({error!r}).", VERIFY) from None
        notices["as_of"] = history.last_number
        return notices
