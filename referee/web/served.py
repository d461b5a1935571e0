"""One session as it is served: how it stands now, and a call to its pages when that changes."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from referee import games
from referee.commands.catalog import CATALOG
from referee.core.errors import BadInput, RefereeError
from referee.core.fields import Prompt
from referee.engine.requests import FrontEnd
from referee.engine.walkthrough import Done
from referee.live.access import (
    Access,
    AccessFile,
    Timer,
    joined_names,
    new_access,
    prompt_moment,
    seating,
)
from referee.live.noticeboard import Noticeboard, Notices, Proposal
from referee.live.snapshot import Scene, scene_of
from referee.session.history import History
from referee.session.store import Session

FRONT_END = FrontEnd(CATALOG)
_NO_SCENE = Scene("", "", None, None, 0, (), None)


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


class Snapshot(NamedTuple):
    """A table at one moment. Every page is drawn from one of these."""

    version: int
    history: History
    scene: Scene
    notices: Notices
    access: Access
    trouble: RefereeError | None
    """Why the session cannot be read, if it cannot."""

    @property
    def at(self) -> str:
        """Names this point in the game, so that a tap that was meant for another is refused."""
        prompt = self.scene.walks[0].prompt_id if self.scene.walks else ""
        return f"{self.history.id}.{self.history.last_number}.{prompt}"

    @property
    def under_way(self) -> bool:
        return self.scene.board is not None and not self.history.state[self.scene.game]["over"]

    @property
    def has_seats(self) -> bool:
        return self.scene.board is not None and games.load(self.scene.game).seating is not None

    @property
    def seated(self) -> dict[str, str]:
        return seating(self.access, self.scene.game, self.scene.sides) if self.has_seats else {}

    def name_of(self, seat: str) -> str:
        return next((side.name for side in self.scene.sides if side.seat == seat), seat)

    def reply_to(self, prompt_id: str) -> Proposal | None:
        return next((p for p in self.notices["proposals"] if p.get("prompt") == prompt_id), None)

    @property
    def prompt(self) -> Prompt | None:
        """The open prompt that is the players' business."""
        step = self.scene.playing.current if self.scene.playing else None
        return step if isinstance(step, Prompt) else None

    @property
    def answered(self) -> bool:
        return bool(self.scene.playing and self.reply_to(self.scene.playing.prompt_id))

    @property
    def moment(self) -> str:
        """What a timer that was started now would be timing."""
        if self.scene.playing and self.prompt:
            return prompt_moment(self.scene.playing.id, self.prompt.name)
        return f"{self.history.id} {self.scene.board and self.scene.board.verdict}"

    @property
    def timer(self) -> Timer | None:
        timer = self.access.get("timer")
        return timer if timer and timer["moment"] == self.moment and not self.answered else None

    @property
    def time_is_up(self) -> bool:
        return self.timer is not None and self.timer["ends"] <= time.time()


class ServedSession:
    def __init__(self, path: Path, base: str) -> None:
        self.lock = RLock()
        self.session = Session(path)
        self.access = AccessFile(self.session)
        self.panel = Panel()
        self.on_change: list[Callable[[], None]] = []
        self._base = base
        self._stamp: object = None
        notices = Noticeboard(self.session).read()
        self.now = Snapshot(0, self.session.history, _NO_SCENE, notices, self.access.now, None)
        self.catch_up()

    def links(self) -> Links:
        secret, code = self.access.now["secret"], self.access.now["code"]
        base = self._base
        return Links(
            str(self.session.path), f"{base}/r/{secret}", f"{base}/s/{code}", f"{base}/j/{code}"
        )

    def catch_up(self) -> None:
        """Look at the files, and tell the pages if anything has changed. It is cheap if not."""
        with self.lock:
            if self._circumstances() != self._stamp:
                self._stamp = self._circumstances()
                before, self.now = self.now, self._read()
                self._follow_a_rename(before)
                self._time_a_question()
                for tell in self.on_change:
                    tell()

    @contextmanager
    def acting(self) -> Iterator[Snapshot]:
        """Hold the table still for one tap, and then show every page what came of it."""
        with self.lock:
            try:
                with self.session.writing():
                    self.catch_up()
                    yield self.now
            finally:
                self.redraw()

    def redraw(self) -> None:
        with self.lock:
            self._stamp = None
            self.catch_up()

    @contextmanager
    def changing_phones(self) -> Iterator[Access]:
        """As `access.changing`, and a terminal is told who has joined."""
        with self.access.changing() as access:
            yield access
        with Noticeboard(self.session).changing() as notices:
            notices["names"] = joined_names(access)

    def renew_links(self) -> None:
        """Shut out every page that is open, and free every seat."""
        with self.changing_phones() as access:
            access.update(new_access())

    def start_timer(self, seconds: int) -> None:
        with self.session.writing(), self.access.changing() as access:
            ends = time.time() + seconds
            access["timer"] = Timer(moment=self.now.moment, seconds=seconds, ends=ends)

    def _circumstances(self) -> object:
        return Noticeboard(self.session).stamp(), self.access.stamp(), self.now.time_is_up

    def _read(self) -> Snapshot:
        # By the clock, so that a page can tell the newer of two states across a restart.
        version = max(self.now.version + 1, time.time_ns() // 1000)
        self.access.refresh()
        try:
            self.session.refresh()
            scene = scene_of(CATALOG, self.session)
        except RefereeError as error:
            return self.now._replace(version=version, access=self.access.now, trouble=error)
        except LookupError as error:  # a hand edit can name something that is not there
            trouble = BadInput(f"The session makes no sense ({error!r}); run `referee verify`.")
            return self.now._replace(version=version, access=self.access.now, trouble=trouble)
        notices = Noticeboard(self.session).read()
        return Snapshot(version, self.session.history, scene, notices, self.access.now, None)

    def _follow_a_rename(self, before: Snapshot) -> None:
        """A renamed player's phones go with them. Nothing else changes just one seat's name."""
        now = self.now
        seats = [[side.seat for side in each.scene.sides] for each in (before, now)]
        if len(seats[0]) != len(seats[1]) or before.scene.game != now.scene.game:
            return
        changes = [(old, new) for old, new in zip(*seats, strict=True) if old != new]
        if len(changes) != 1 or now.history.events[-1]["kind"].endswith(".start"):
            return
        ((old, new),) = changes
        with suppress(RefereeError), self.session.writing(), self.access.changing() as access:
            for token, seat in before.seated.items():
                if seat == old and token in access["phones"]:
                    access["phones"][token]["seats"][now.scene.game] = new
        self.now = now._replace(access=self.access.now)

    def _time_a_question(self) -> None:
        now = self.now
        seconds, timed = now.access["timer_seconds"], now.access.get("timer")
        if not (seconds and now.prompt and now.prompt.reply) or now.trouble:
            return
        if timed is None or timed["moment"] != now.moment:
            with suppress(RefereeError):  # the question can be answered without it
                self.start_timer(seconds)
                self.now = now._replace(access=self.access.now)
