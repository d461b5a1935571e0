"""Who gets in: a table's links and its phones, in a hidden file that outlives the server."""

import math
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NotRequired

from typing_extensions import TypedDict

from referee.core.changes import copied
from referee.core.display import SideScore
from referee.core.errors import BadInput, Stale
from referee.core.values import Data
from referee.files.private import PrivateFile
from referee.session.store import Session

MOST_PHONES = 100
CODE_LENGTH = 6
_CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
"""No vowels, so that a code spells nothing, and no letter that looks like a digit."""


class Draft(TypedDict):
    """A move that a phone is filling in."""

    id: str
    move: str
    progress: Data
    words: list[str]


class Phone(TypedDict):
    name: str
    """What its owner typed before a game began, if anything."""
    seats: dict[str, str]
    """Its seat in each game."""
    asks_for: NotRequired[str]
    """A seat that was taken, for which it awaits the referee's yes."""
    draft: NotRequired[Draft]


class Timer(TypedDict):
    moment: str
    """The question or the event that it was started at. It goes when that does."""
    seconds: int
    ends: float


class Access(TypedDict):
    secret: str
    code: str
    hall_code: str
    """The code of the screen that shows every table, when this table is the first."""
    phones: dict[str, Phone]
    """By the token in each phone's cookie."""
    timer_seconds: int
    timer: NotRequired[Timer]


def new_token() -> str:
    return secrets.token_urlsafe(24)


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(CODE_LENGTH))


def new_access() -> Access:
    return Access(
        secret=new_token(), code=_new_code(), hall_code=_new_code(), phones={}, timer_seconds=0
    )


def _file(session: Session) -> PrivateFile:
    return PrivateFile(session.path, "access", Access)


def stamp_of(session: Session) -> object:
    return _file(session).stamp()


def access_of(session: Session) -> Access | None:
    """For a terminal: what a server has kept, if this session has ever been served."""
    found: Access | None = _file(session).read()
    return found


class AccessFile:
    def __init__(self, session: Session) -> None:
        self._file = _file(session)
        with session.writing():
            self.now: Access = self._file.read() or new_access()
            """It is replaced and never changed, so any thread may read it."""
            self._file.write(self.now)
        self._read_at = self.stamp()

    def stamp(self) -> object:
        return self._file.stamp()

    def refresh(self) -> None:
        """Take in what another server has changed. If the file has gone, the links still hold."""
        if (stamp := self.stamp()) != self._read_at:
            self.now, self._read_at = self._file.read() or self.now, stamp

    @contextmanager
    def changing(self) -> Iterator[Access]:
        """Save what is done to it, unless an error ends that. The caller holds the session."""
        self.refresh()
        access = copied(self.now)
        yield access
        if access != self.now:
            self._file.write(access)
            self.now = access


def phone_of(access: Access, token: str) -> Phone:
    """A phone's record, which is begun if it has none."""
    if token not in access["phones"] and len(access["phones"]) >= MOST_PHONES:
        raise BadInput(f"This table has {MOST_PHONES} phones, which is the limit.")
    return access["phones"].setdefault(token, Phone(name="", seats={}))


def seating(access: Access, game: str, sides: Sequence[SideScore]) -> dict[str, str]:
    """Each seated phone's seat. A seat that nobody has taken goes to whoever joined by its name."""
    phones, seats = access["phones"], {side.seat for side in sides}
    seated = {
        token: phone["seats"][game]
        for token, phone in phones.items()
        if phone["seats"].get(game) in seats
    }
    named = {phone["name"]: token for token, phone in phones.items() if phone["name"]}
    for side in sides:
        # A team is shown with its part in brackets after its own name.
        token = named.get(side.name) or named.get(side.name.rpartition(" (")[0])
        if token and token not in seated and side.seat not in seated.values():
            seated[token] = side.seat
    return seated


def joined_names(access: Access) -> list[str]:
    return [phone["name"] for phone in access["phones"].values() if phone["name"]]


def settle_request(
    access: Access, token: str, game: str, seated: dict[str, str], admit: bool
) -> None:
    """Let a phone into the taken seat that it asked for, or refuse it."""
    phones = access["phones"]
    if token not in phones or "asks_for" not in phones[token]:
        raise Stale("That phone has already been dealt with.")
    seat = phones[token].pop("asks_for")
    if admit:
        # Whoever holds the seat by name alone must not lose it to the newcomer.
        for holder in [token, *(other for other, held in seated.items() if held == seat)]:
            phones[holder]["seats"][game] = seat


def requests_for_seats(access: Access, sides: Sequence[SideScore]) -> dict[str, Phone]:
    seats = {side.seat for side in sides}
    return {t: phone for t, phone in access["phones"].items() if phone.get("asks_for") in seats}


def prompt_moment(walk_id: str, prompt_name: str) -> str:
    return f"{walk_id} {prompt_name}"


def seconds_left(timer: Timer) -> int:
    return max(0, math.ceil(timer["ends"] - time.time()))


def timer_in_words(session: Session, moment: str) -> str:
    """For a terminal: the timer that a page has set for an open prompt, if there is one."""
    access = access_of(session)
    timer = access.get("timer") if access else None
    if timer is None or timer["moment"] != moment:
        return ""
    return f"{left} s left" if (left := seconds_left(timer)) else "Time is up."
