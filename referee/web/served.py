"""One session as it is served: how it stands now, and a call to its pages when that changes."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from referee.commands.catalog import CATALOG
from referee.core.errors import BadInput, RefereeError
from referee.core.result import Result
from referee.engine.checks import VERIFY
from referee.engine.requests import FrontEnd, Request
from referee.engine.walkthrough import Done
from referee.live import notices, phones
from referee.live.access import Access, AccessFile
from referee.live.noticeboard import Noticeboard
from referee.live.snapshot import Snapshot, empty_snapshot, take_snapshot, tidy
from referee.session.store import Session
from referee.web.addresses import Addresses

FRONT_END = FrontEnd(CATALOG)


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

    def looked_up(self, now: Snapshot) -> Result | None:
        """The result of a command that recorded nothing, while it is still up to date."""
        is_current = self.at == now.history.last_number
        return self.done.result if self.done and not self.done.event and is_current else None


class Edition(NamedTuple):
    """All that the pages are drawn from. It is replaced whole, and never changed."""

    version: int
    now: Snapshot
    access: Access
    links: Links
    hosts: Sequence[str]
    """The laptop's addresses, among which the referee may choose the one for the links."""
    panel: Panel
    trouble: RefereeError | None
    """Why the session cannot be read, if it cannot. Then `now` is how it last stood."""

    @property
    def at(self) -> str:
        """Names this point in the game, so that a tap that was meant for another is refused."""
        history, prompts = self.now.history, self.now.prompts
        return f"{history.id}.{history.last_number}.{prompts[0].id if prompts else ''}"


class ServedSession:
    def __init__(self, path: Path, addresses: Addresses) -> None:
        self.session = Session(path)
        self.access = AccessFile(self.session)
        self.panel = Panel()
        self.on_change: list[Callable[[], None]] = []
        self.open_phones: Callable[[], Collection[str]] = tuple
        """Gives the tokens of the phones whose pages are open."""
        self.addresses = addresses
        self._lock = RLock()
        self._in_a_tap = False
        self._visitors: set[str] = set()
        """Phones that have just been seen, until that has been saved."""
        self._drawn_for: object = None
        self._tidied = 0
        before_reading = empty_snapshot(self.session)
        self.edition = self._edition(0, before_reading, None)
        self.catch_up()

    def links(self) -> Links:
        secret, code = self.access.now["secret"], self.access.now["code"]
        base = self.addresses.base
        return Links(
            str(self.session.path), f"{base}/r/{secret}", f"{base}/s/{code}", f"{base}/j/{code}"
        )

    def noticeboard(self) -> Noticeboard:
        return Noticeboard(self.session, self._here())

    def catch_up(self, phone: str = "") -> None:
        """Look at the files, and tell the pages if anything has changed. It is cheap if not.

        `phone` is the token of a phone that is asking. During a tap it returns at once, since
        the tap will tell the pages itself.
        """
        if not self._in_a_tap:
            self._look()
        if self._is_overdue([phone]):
            self._visitors.add(phone)
            self.catch_up_again()

    def catch_up_again(self) -> None:
        """Make a new edition even though the files have not changed."""
        self._drawn_for = None
        if not self._in_a_tap:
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
        self.access.renew()

    def _here(self) -> set[str]:
        return {*self.open_phones(), *self._visitors.copy()}

    def _is_overdue(self, tokens: Collection[str]) -> bool:
        known = self.edition.now.notices["phones"]
        return any(token in known and phones.needs_noting(known[token]) for token in tokens)

    def _look(self) -> None:
        with self._lock:
            files = Noticeboard(self.session).stamp(), self.access.stamp()
            if (files, self._by_the_clock()) != self._drawn_for:
                self.edition = self._read()
                self._drawn_for = files, self._by_the_clock()
                for tell in self.on_change:
                    tell()

    def _by_the_clock(self) -> object:
        """Whatever can change with no file being written."""
        now = self.edition.now
        overdue = self._is_overdue(self.open_phones())
        return (
            notices.is_up(now.timer),
            phones.joined_names(now.notices),
            overdue,
            self.addresses.base,
        )

    def _read(self) -> Edition:
        # By the clock, so that a page can tell the newer of two editions across a restart.
        version = max(self.edition.version + 1, time.time_ns() // 1000)
        now, trouble = self.edition.now, None
        self.access.refresh()
        try:
            self.session.refresh()
            now = take_snapshot(CATALOG, self.session, self._here())
        except RefereeError as error:
            trouble = error
        except LookupError as error:  # a hand edit can name something that is not there
            trouble = BadInput(f"The session makes no sense ({error!r}).", VERIFY)
        return self._edition(version, now, trouble)

    def _edition(self, version: int, now: Snapshot, trouble: RefereeError | None) -> Edition:
        links, hosts = self.links(), self.addresses.hosts
        return Edition(version, now, self.access.now, links, hosts, self.panel, trouble)
