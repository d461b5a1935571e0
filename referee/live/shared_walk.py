"""A walk-through that every screen can see and any of the referee's can answer."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self, cast
from zlib import crc32

from referee import games
from referee.core.errors import Cancelled, RefereeError, Stale
from referee.core.fields import Prompt
from referee.core.result import Result
from referee.engine.requests import Catalog, FrontEnd, Options, Request, records
from referee.engine.walkthrough import Done, Walkthrough, asks_to_go_on
from referee.live.noticeboard import MOST_WALKS, Noticeboard, close_walk, drop_walk
from referee.live.notices import (
    Notices,
    OpenWalk,
    PromptNotes,
    SavedRequest,
    is_up,
    new_id,
    started,
)
from referee.live.phones import joined_names
from referee.session.format import Event
from referee.session.store import Session


class OpenPrompt:
    """The prompt at which a posted walk-through stands. Nothing in it is ever changed."""

    def __init__(self, posted: OpenWalk, walk: Walkthrough, prompt: Prompt) -> None:
        self.walk, self.progress = posted["id"], posted["progress"]
        self.id = f"{self.walk}.{posted['version']}.{crc32(ascii(prompt.name).encode()):x}"
        """Names this very prompt, so that an answer that was meant for another is refused."""
        self.request, self.answers, self.prompt = walk.request, walk.answers, prompt
        notes = posted["notes"].get(prompt.name, PromptNotes(depth=0))
        self.timer = notes.get("timer")
        self.sent = notes.get("sent")
        """What the prompt's seat has answered, if it has."""
        self.declined = notes.get("declined", False)
        """Whether the referee has asked the seat to answer again."""

    @property
    def late(self) -> bool:
        return self.sent is not None and is_up(self.timer)

    def is_play(self, session: Session) -> bool:
        """Whether it leads to a ruling in the present round. No other is the players' business."""
        kind = self.request.command.kind
        is_public = games.game_of(kind) is not None and not games.is_private(kind)
        return is_public and records(self.request, session) and not asks_to_go_on(self.prompt.name)


def open_prompts(catalog: Catalog, session: Session, notices: Notices) -> list[OpenPrompt]:
    """Each walk-through's prompt, the latest first. One that cannot go on leaves `notices`."""
    front_end, found = FrontEnd(catalog, names=joined_names(notices)), []
    for posted in reversed(notices["walks"]):
        try:
            walk = Walkthrough(front_end, session, _request_from(catalog, posted["request"]))
            walk.restore(posted["progress"])
        except RefereeError as error:
            drop_walk(notices, posted, str(error))
        except Exception:  # the file may hold any values at all
            drop_walk(notices, posted, "It could not be understood.")
        else:
            if isinstance(walk.current, Prompt):
                found.append(OpenPrompt(posted, walk, walk.current))
            else:
                drop_walk(notices, posted, "What it was asking no longer arises.")
    return found


def _saved(request: Request) -> SavedRequest:
    return SavedRequest(
        kind=request.command.kind,
        given=dict(request.given),
        options=request.options._asdict() | {"rule": list(request.options.rule)},
        inner=dict(_saved(request.inner)) if request.inner else None,
        seen=request.seen,
    )


def _request_from(catalog: Catalog, found: SavedRequest) -> Request:
    inner = _request_from(catalog, cast(Any, found["inner"])) if found["inner"] else None
    options = Options(**found["options"])._replace(rule=tuple(found["options"]["rule"]))
    return Request(catalog[found["kind"]], found["given"], options, inner, found["seen"])


class SharedWalk(Walkthrough):
    """A walk-through that is posted from its first prompt. The first answer to a prompt wins.

    Use it in a `with` block, or call `close`, so that it is taken down if it is abandoned.
    """

    def __init__(self, front_end: FrontEnd, session: Session, request: Request) -> None:
        super().__init__(front_end._replace(recording=self._recording), session, request)
        self.id = new_id()
        self.proposal = ""
        """The id of a proposal that it takes, which leaves the noticeboard with its first write."""
        self._version = 0
        self._board = Noticeboard(session)
        self._night = session.history.night

    @classmethod
    def resumed(cls, front_end: FrontEnd, session: Session, at: OpenPrompt) -> Self:
        """Take up a posted walk-through, provided that it is still at this prompt."""
        walk = cls(front_end, session, at.request)
        walk.id = at.walk
        with suppress(Cancelled):
            walk.catch_up()
        if (now := walk.open_prompt()) is None or now.id != at.id:
            raise Stale("That question has already been answered.")
        return walk

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(RefereeError):  # the error that ended it is the one to report
            self.close()

    def open_prompt(self) -> OpenPrompt | None:
        """Its prompt as it is posted, with the timer and any answer that its seat has sent."""
        posted, prompt = self._posted(self._board.read()), self.current
        if posted and posted["version"] == self._version and isinstance(prompt, Prompt):
            return OpenPrompt(posted, self, prompt)
        return None

    def answer(self, answer: Any, said: Any = None) -> Prompt | Done:
        """Answer the prompt. Unless `said` is given, this judges whatever its seat has sent."""
        with self._board.session.writing():
            if said is None and (at := self.open_prompt()) and at.sent:
                said = at.sent["said"]
            return super().answer(answer, said)

    def catch_up(self) -> bool:
        """Take in what another screen has done, and say whether `current` has changed.

        It raises Cancelled if the walk-through has ended there without recording.
        """
        session = self._board.session
        session.refresh()
        notices = self._board.read()
        self._front_end = self._front_end._replace(names=joined_names(notices))
        if isinstance(self.current, Done):
            return False
        outcome = notices["closed"].get(self.id)
        if isinstance(outcome, int) and (event := session.history.event(outcome)):
            footer = f"Recorded as event {outcome} in {session.path}"
            self.current = Done(Result(event["summary"]), footer, event, outcome)
            return True
        if outcome is not None or (self._version and self._night != session.history.night):
            raise Cancelled(outcome if isinstance(outcome, str) else "")
        posted = self._posted(notices)
        if posted is None or posted["version"] == self._version:
            return False
        self._version = posted["version"]
        if not self.restore(posted["progress"]):
            raise Cancelled
        return True

    def close(self) -> None:
        """Take it off the noticeboard, unless recording its event has done that."""
        if self._version and not (isinstance(self.current, Done) and self.current.event):
            with self._board.changing() as notices:
                if self.id not in notices["closed"]:
                    close_walk(notices, self.id, "")

    def _posted(self, notices: Notices) -> OpenWalk | None:
        return next((walk for walk in notices["walks"] if walk["id"] == self.id), None)

    @contextmanager
    def _moving(self) -> Iterator[None]:
        """Post the prompt that a move leads to. It is refused if another screen moved first."""
        with self._board.session.writing():
            if self.catch_up():
                raise Stale("That question has been answered on another screen.")
            try:
                with super()._moving():
                    yield
            except Cancelled:
                self.close()
                raise
            if isinstance(self.current, Prompt):
                self._post(self.current)
            else:
                self.close()

    def _post(self, prompt: Prompt) -> None:
        with self._board.changing() as notices:
            self._night, self._version = notices["night"], self._version + 1
            posted = OpenWalk(
                id=self.id,
                version=self._version,
                request=_saved(self.request),
                progress=self.progress(),
                notes=self._notes(notices, prompt),
            )
            others = [walk for walk in notices["walks"] if walk["id"] != self.id]
            notices["walks"] = [*others, posted][-MOST_WALKS:]
            self._remove_proposal(notices)

    def _remove_proposal(self, notices: Notices) -> None:
        notices["proposals"] = [p for p in notices["proposals"] if p["id"] != self.proposal]

    def _notes(self, notices: Notices, prompt: Prompt) -> dict[str, PromptNotes]:
        """The notes to post. A prompt keeps its reply and its timer through a side step."""
        before, steps = self._posted(notices), self._so_far["steps"]
        answered = {saved["name"] for step in steps for saved in step}
        kept = {
            name: notes
            for name, notes in (before["notes"] if before else {}).items()
            if (
                ("sent" in notes and notes.get("judged"))
                or (name not in answered and notes["depth"] <= len(steps))
            )
            # What was sent for a round that has passed does not count for the next.
            and not any(asks_to_go_on(s["name"]) for step in steps[notes["depth"] :] for s in step)
        }
        if prompt.name not in kept:
            kept[prompt.name] = PromptNotes(depth=len(steps), judged=prompt.reply is not None)
            if prompt.reply and notices["timer_seconds"]:
                kept[prompt.name]["timer"] = started(notices["timer_seconds"])
                notices.pop("timer", None)
        return kept

    def _recording(self, event: Event) -> None:
        if self._version or self.proposal:
            notices = self._board.read()
            self._remove_proposal(notices)
            if self._version:
                close_walk(notices, self.id, event["n"])
            self._board.write_with(event, notices)
