"""One session as it is served: its links, how it stands, and noticing when that changes."""

import secrets
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Annotated, NamedTuple, TypedDict

from msgspec import Meta

from referee.commands.catalog import CATALOG
from referee.core.errors import BadInput, RefereeError
from referee.core.result import Result
from referee.engine.checks import VERIFY
from referee.engine.requests import FrontEnd, Request
from referee.engine.walkthrough import Done
from referee.files.direction import Quotations
from referee.files.disk import PrivateFile, stamp
from referee.live import notices, phones
from referee.live.noticeboard import Noticeboard
from referee.live.snapshot import Snapshot, take_snapshot, tidy
from referee.session.store import Session
from referee.web.addresses import Addresses

FRONT_END = FrontEnd(CATALOG)
TOKEN = r"[A-Za-z0-9_-]{32}"
_CODE_LENGTH = 6
_CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
"""No vowels, so that a code spells nothing, and no letter that looks like a digit."""
Code = Annotated[str, Meta(pattern=f"^[A-Z]{{{_CODE_LENGTH}}}$")]


class Access(TypedDict):
    """What a session's links hold. A hidden file keeps it, so that they outlive the server."""

    secret: Annotated[str, Meta(pattern=f"^{TOKEN}$")]
    code: Code
    hall_code: Code
    """The code of the screen that shows every session, when this one is the first."""


def new_token() -> str:
    return secrets.token_urlsafe(24)


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))


def _new_access() -> Access:
    return Access(secret=new_token(), code=_new_code(), hall_code=_new_code())


class Links(NamedTuple):
    session: str
    referee: str
    screen: str
    join: str


class Panel(NamedTuple):
    """What the referee has asked to look at. It is no part of the game."""

    done: Done | None = None
    """What came of the page's last command. It is shown until there is an event after `at`."""
    name: str = ""
    """Otherwise "more", "games", "phones", or the kind of the command whose options are open."""
    at: int = -1
    unsure: Request | None = None
    """A command that the page is asking about before it gives it."""
    log: str | None = None
    """What the open log is filtered by, or None if it is not open."""
    page: int = 0

    @property
    def looked_up(self) -> Result | None:
        """The result of a command that recorded nothing."""
        return self.done.result if self.done and not self.done.event else None


class Edition(NamedTuple):
    """All that the pages are drawn from. It is replaced whole, and never changed."""

    version: int
    now: Snapshot
    access: Access
    links: Links
    hosts: Sequence[str]
    """The laptop's addresses, among which the referee may choose the one for the links."""
    panel: Panel
    quotations: Quotations = Quotations()
    trouble: RefereeError | None = None
    """Why the session cannot be read, if it cannot. Then `now` is how it last stood."""

    @property
    def at(self) -> str:
        """Names this point in the game, so that a tap that was meant for another is refused."""
        history, prompts = self.now.history, self.now.prompts
        return f"{history.id}.{history.last_number}.{prompts[0].id if prompts else ''}"


class ServedSession:
    """One table. It makes a new `edition` after each tap, and whenever its files change."""

    def __init__(self, path: Path, addresses: Addresses, table: str = "") -> None:
        """`table` is its name among several, such as "Table 2". A lone table needs none."""
        self.session, self.addresses, self.table = Session(path), addresses, table
        self._access_file = PrivateFile(path, "access", Access)
        with self.session.writing():
            self.access: Access = self._access_file.read() or _new_access()
            """It is replaced and never changed, so any thread may read it."""
            self._access_file.write(self.access)
        self.panel = Panel()
        self.on_change: Callable[[], None] = lambda: None
        self.open_phones: Callable[[], Collection[str]] = tuple
        """Gives the tokens of the phones whose pages are open."""
        self._lock = RLock()
        self._in_a_tap = False
        self._visitors: set[str] = set()
        """Phones that have just been seen, until that has been saved."""
        self._drawn_for: object = None
        self._tidied = 0
        unread = Snapshot(self.session.frozen(), notices.blank(self.session.history.night))
        self.edition = Edition(0, unread, self.access, self.links(), addresses.hosts, self.panel)
        self.catch_up()

    def links(self) -> Links:
        access, base = self.access, self.addresses.base
        ends = f"r/{access['secret']}", f"s/{access['code']}", f"j/{access['code']}"
        return Links(str(self.session.path), *(f"{base}/{end}" for end in ends))

    def noticeboard(self) -> Noticeboard:
        return Noticeboard(self.session, self._here())

    def catch_up(self, phone: str = "") -> None:
        """Look at the files, and tell the pages if anything has changed. It is cheap if not.

        `phone` is the token of a phone that is asking. During a tap it returns at once, since
        the tap will tell the pages itself.
        """
        self._look()
        if self._is_overdue([phone]):
            self._visitors.add(phone)
            self.catch_up_again()

    def catch_up_again(self) -> None:
        """Make a new edition even though the files have not changed."""
        self._drawn_for = None
        self._look()

    @contextmanager
    def acting(self, phone: str = "") -> Iterator[Edition]:
        """Hold the session for one tap, and then show every page what came of it."""
        self.catch_up(phone)
        try:
            with self.session.writing(), self._lock:
                self._look()
                self._in_a_tap = True
                try:
                    yield self.edition
                finally:
                    self._in_a_tap = False
        finally:
            self.catch_up_again()

    def save_notices(self) -> None:
        """Save what the last edition worked out from the log, for a terminal and for a restart."""
        edition, visitors = self.edition, set(self._visitors)
        if edition.trouble or edition.version == self._tidied:
            return
        self._tidied = edition.version
        if Noticeboard(edition.now.session).has_unsaved(edition.now.notices):
            with suppress(RefereeError):  # the pages can go on without it
                tidy(CATALOG, self.session, self._here())
                self._visitors -= visitors

    def renew_links(self) -> None:
        """Shut out every page that is open, and free every seat."""
        with self.noticeboard().changing() as notices:
            notices["phones"], notices["proposals"] = {}, []
        access = _new_access()
        self._access_file.write(access)
        self.access = access

    def _here(self) -> set[str]:
        return {*self.open_phones(), *self._visitors.copy()}

    def _is_overdue(self, tokens: Collection[str]) -> bool:
        known = self.edition.now.notices["phones"]
        return any(token in known and phones.needs_noting(known[token]) for token in tokens)

    def _look(self) -> None:
        if self._in_a_tap:
            return
        with self._lock:
            files = Noticeboard(self.session).stamp(), stamp(self._access_file.path)
            if (files, self._by_the_clock()) != self._drawn_for:
                self.edition = self._read()
                self._drawn_for = files, self._by_the_clock()
                self.on_change()

    def _by_the_clock(self) -> object:
        """Whatever can change with no file being written."""
        now, overdue = self.edition.now, self._is_overdue(self.open_phones())
        names = phones.joined_names(now.notices)
        return notices.is_up(now.timer), names, overdue, self.addresses.base

    def _read(self) -> Edition:
        # By the clock, so that a page can tell the newer of two editions across a restart.
        version = max(self.edition.version + 1, time.time_ns() // 1000)
        now, trouble = self.edition.now, None
        self.access = self._access_file.read() or self.access  # another server may issue new links
        try:
            self.session.refresh()
            now = take_snapshot(CATALOG, self.session, self._here())
        except RefereeError as error:
            trouble = error
        except LookupError as error:  # a hand edit can name something that is not there
            trouble = BadInput(f"The session makes no sense ({error!r}).", VERIFY)
        has_passed = self.panel.done and self.panel.at != now.history.last_number
        panel, hosts = Panel() if has_passed else self.panel, self.addresses.hosts
        quotations = Quotations(now.peoples_words)
        return Edition(version, now, self.access, self.links(), hosts, panel, quotations, trouble)
