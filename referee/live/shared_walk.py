"""A walk-through that every screen can see and any of the referee's can answer."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from referee.core.errors import Cancelled, RefereeError, Stale
from referee.core.fields import Prompt
from referee.core.result import Result
from referee.core.values import Data
from referee.engine.requests import Catalog, FrontEnd, Options, Request
from referee.engine.walkthrough import Done, Walkthrough
from referee.live.access import prompt_moment, timer_in_words
from referee.live.noticeboard import Noticeboard, Notices, OpenWalk, Proposal
from referee.session.store import Session

_REMEMBERED = 8
"""How many walk-throughs may be open, and how many closed ones are remembered."""


class SharedWalk(Walkthrough):
    """It is posted on the noticeboard from its first prompt. The first answer to a prompt wins.

    Use it in a `with` block, or call `close`, so that it is taken down if it is abandoned.
    """

    def __init__(self, front_end: FrontEnd, session: Session, request: Request) -> None:
        self.id = os.urandom(6).hex()
        self._version = 0
        self._board = Noticeboard(session)
        self._night = session.history
        self._tell_front_end = front_end.committing
        names = front_end.names or self._board.read()["names"]
        own = front_end._replace(committing=self._committing, names=names)
        super().__init__(own, session, request)

    @classmethod
    def resumed(cls, front_end: FrontEnd, session: Session, posted: OpenWalk) -> Self | None:
        """A posted walk-through at its open prompt, or None if it no longer has one."""
        with suppress(RefereeError, KeyError, TypeError):  # the last two: another release's file
            walk = cls(front_end, session, _request(front_end.catalog, posted["request"]))
            walk.id = posted["id"]
            if walk._adopt(posted):
                return walk
        return None

    @property
    def prompt_id(self) -> str:
        return f"{self.id}.{self._version}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(RefereeError):  # the error that ended it is the one to report
            self.close()

    def step(self) -> Prompt | Done:
        return self._shared(super().step)

    def answer(self, answer: Any, to: str | None = None, said: Any = None) -> Prompt | Done:
        """If the seat has replied and `said` is not given, this is the judgement of that reply."""
        if said is None and (proposal := self.proposal()):
            said = proposal["said"]
        return self._shared(lambda: Walkthrough.answer(self, answer, to, said))

    def back(self, to: str | None = None) -> Prompt | Done:
        return self._shared(lambda: Walkthrough.back(self, to))

    def take_offer(self, name: str, to: str | None = None) -> Prompt | Done:
        """If it leads straight back to the same prompt, the seat's reply to that still stands."""
        with self._board.session.writing():
            before, proposal = self.current, self.proposal()
            step = self._shared(lambda: Walkthrough.take_offer(self, name, to))
            same = (
                isinstance(before, Prompt) and isinstance(step, Prompt) and before.name == step.name
            )
            if proposal and same:
                with self._board.changing() as notices:
                    notices["proposals"].append({**proposal, "prompt": self.prompt_id})
            return step

    def proposal(self) -> Proposal | None:
        """What the open prompt's seat has sent for it, if anything."""
        waiting = self._board.read()["proposals"]
        return next((each for each in waiting if each.get("prompt") == self.prompt_id), None)

    def timer(self) -> str:
        """In words, the timer that runs for the open prompt until its seat has replied."""
        if not isinstance(self.current, Prompt) or self.proposal():
            return ""
        return timer_in_words(self._board.session, prompt_moment(self.id, self.current.name))

    def catch_up(self) -> bool:
        """Take in what another screen has done, and say whether `current` has changed.

        It raises Cancelled if the other screen has left the walk-through.
        """
        session = self._board.session
        session.refresh()
        notices = self._board.read()
        if isinstance(self.current, Done):
            return False
        if session.history.follows(self._night):
            raise Cancelled  # the next night has begun
        if (n := notices["closed"].get(self.id)) is not None:
            event = next((e for e in reversed(session.history.events) if e["n"] == n), None)
            if event is None:
                raise Cancelled
            footer = f"Recorded as event {n} in {session.path}"
            self.current = Done(Result(event["summary"]), footer, event, n)
            return True
        posted = self._posted(notices)
        if posted is None or posted["version"] == self._version:
            return False
        if not self._adopt(posted):
            raise Cancelled
        return True

    def close(self) -> None:
        if self._version and not isinstance(self.current, Done):
            with self._board.changing() as notices:
                if self.id not in notices["closed"]:
                    self._take_down(notices, 0)

    def _adopt(self, posted: OpenWalk) -> bool:
        self._version = posted["version"]
        return self.restore(posted["progress"])

    def _posted(self, notices: Notices) -> OpenWalk | None:
        return next((walk for walk in notices["walks"] if walk["id"] == self.id), None)

    def _shared(self, move: Callable[[], Prompt | Done]) -> Prompt | Done:
        with self._board.session.writing():
            if self._version and self.catch_up():
                raise Stale("That question has been answered on another screen.")
            try:
                step = move()
            except Cancelled:
                self.close()
                raise
            except RefereeError:
                self._withdraw_pending()
                raise
            if isinstance(step, Prompt):
                self._post()
            elif self._version and not step.event:
                with self._board.changing() as notices:
                    self._take_down(notices, 0)
            return step

    def _post(self) -> None:
        with self._board.changing() as notices:
            self._drop_proposals(notices)
            self._version += 1
            posted = OpenWalk(
                id=self.id,
                version=self._version,
                request=_saved_request(self.request),
                progress=self.progress(),
            )
            kind = self.request.command.kind
            others = [walk for walk in notices["walks"] if walk["request"]["kind"] != kind]
            notices["walks"] = [*others, posted][-_REMEMBERED:]

    def _committing(self) -> None:
        self._tell_front_end()
        if self._version:
            notices = self._board.read()
            self._take_down(notices, self._board.session.history.last_number + 1)
            self._board.write_with_next_event(notices)

    def _withdraw_pending(self) -> None:
        """The event may have failed to be written, and then the next one is not ours."""
        if self._version:
            self._board.write(self._board.read())

    def _take_down(self, notices: Notices, event: int) -> None:
        self._drop_proposals(notices)
        notices["walks"] = [walk for walk in notices["walks"] if walk["id"] != self.id]
        closed = [*notices["closed"].items(), (self.id, event)]
        notices["closed"] = dict(closed[-_REMEMBERED:])

    def _drop_proposals(self, notices: Notices) -> None:
        notices["proposals"] = [
            each for each in notices["proposals"] if not each.get("prompt", "").startswith(self.id)
        ]


def open_walks(front_end: FrontEnd, session: Session) -> list[SharedWalk]:
    """Every posted walk-through that still has a prompt; the one opened last comes first."""
    posted = reversed(Noticeboard(session).read()["walks"])
    return [walk for each in posted if (walk := SharedWalk.resumed(front_end, session, each))]


def _saved_request(request: Request) -> Data:
    return {
        "kind": request.command.kind,
        "given": dict(request.given),
        "options": request.options._asdict(),
        "inner": request.inner and _saved_request(request.inner),
        "seen": request.seen,
    }


def _request(catalog: Catalog, saved: Data) -> Request:
    inner = saved["inner"] and _request(catalog, saved["inner"])
    options = Options(**saved["options"])
    return Request(catalog[saved["kind"]], saved["given"], options, inner, saved["seen"])
