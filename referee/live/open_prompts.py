"""The walk-throughs that are posted on the noticeboard, each as it stands at its open prompt."""

from typing import Any, NamedTuple, cast
from zlib import crc32

from referee import games
from referee.core.errors import RefereeError
from referee.core.fields import Prompt
from referee.core.values import Data
from referee.engine.overtaking import asks_to_go_on
from referee.engine.requests import Catalog, FrontEnd, Options, Request, records
from referee.engine.walkthrough import Progress, Walkthrough
from referee.live import timers
from referee.live.expiry import drop_walk
from referee.live.notices import Notices, OpenWalk, SavedRequest, Sent, Timer
from referee.live.phones import joined_names
from referee.session.store import Session


class OpenPrompt(NamedTuple):
    walk: str
    """The walk-through's id."""
    id: str
    """Names this very prompt, so that an answer that was meant for another is refused."""
    request: Request
    progress: Progress
    answers: Data
    prompt: Prompt
    sent: Sent | None
    """What the prompt's seat has answered, if it has."""
    declined: bool
    """Whether the referee has asked the seat to answer again."""
    timer: Timer | None

    @property
    def late(self) -> bool:
        return self.sent is not None and timers.is_up(self.timer)

    def is_play(self, session: Session) -> bool:
        """Whether it leads to a ruling in the present round. No other is the players' business."""
        kind = self.request.command.kind
        is_public = games.game_of(kind) is not None and not games.is_private(kind)
        return is_public and records(self.request, session) and not asks_to_go_on(self.prompt.name)


def at_prompt(posted: OpenWalk, walk: Walkthrough, prompt: Prompt) -> OpenPrompt:
    notes = posted["notes"].get(prompt.name)
    return OpenPrompt(
        walk=posted["id"],
        id=f"{posted['id']}.{posted['version']}.{crc32(ascii(prompt.name).encode()):x}",
        request=walk.request,
        progress=posted["progress"],
        answers=walk.answers,
        prompt=prompt,
        sent=notes.get("sent") if notes else None,
        declined=notes.get("declined", False) if notes else False,
        timer=notes.get("timer") if notes else None,
    )


def open_prompts(catalog: Catalog, session: Session, notices: Notices) -> list[OpenPrompt]:
    """The one that moved last comes first. Those that cannot go on are dropped from `notices`."""
    front_end, found = FrontEnd(catalog, names=joined_names(notices)), []
    for posted in reversed(notices["walks"]):
        try:
            walk = Walkthrough(front_end, session, request_from(catalog, posted["request"]))
            walk.restore(posted["progress"])
        except RefereeError as error:
            drop_walk(notices, posted, str(error))
        except Exception:  # the file may hold any values at all
            drop_walk(notices, posted, "It could not be understood.")
        else:
            if isinstance(walk.current, Prompt):
                found.append(at_prompt(posted, walk, walk.current))
            else:
                drop_walk(notices, posted, "What it was asking no longer arises.")
    return found


def saved(request: Request) -> SavedRequest:
    return SavedRequest(
        kind=request.command.kind,
        given=dict(request.given),
        options=request.options._asdict() | {"rule": list(request.options.rule)},
        inner=dict(saved(request.inner)) if request.inner else None,
        seen=request.seen,
    )


def request_from(catalog: Catalog, found: SavedRequest) -> Request:
    inner = request_from(catalog, cast(Any, found["inner"])) if found["inner"] else None
    options = Options(**found["options"])._replace(rule=tuple(found["options"]["rule"]))
    return Request(catalog[found["kind"]], found["given"], options, inner, found["seen"])
