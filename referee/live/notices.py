"""The shape of all that is under way in a session, as its hidden file holds it."""

import math
import os
import time
from typing import Annotated, Any, NotRequired, TypedDict

from msgspec import Meta

from referee.core.shapes import mismatch_in
from referee.core.values import Data
from referee.engine.stages import Stage
from referee.engine.walkthrough import Progress

MOST_SECONDS = 3 * 3600
Seconds = Annotated[int, Meta(ge=0, le=MOST_SECONDS)]
Time = Annotated[float, Meta(ge=0, le=1e12)]


class Timer(TypedDict):
    seconds: Seconds
    ends: Time
    stopped: NotRequired[Time]
    """When the answer that it was timing came."""


class StageTimer(Timer):
    """A timer that was started with no prompt open. It is dropped when its round or turn ends."""

    stage: Stage


class Sent(TypedDict):
    """What a seat has sent in answer to a prompt."""

    id: str
    said: Any
    words: str
    """How it reads to the referee."""


class PromptNotes(TypedDict):
    """What belongs to one prompt. It is dropped when that is answered, or left by going back.

    A reply that the referee judges is kept, so that going back cannot give its seat a second try.
    """

    depth: int
    """How many steps the walk-through had taken when it reached the prompt."""
    timer: NotRequired[Timer]
    sent: NotRequired[Sent]
    declined: NotRequired[bool]
    judged: NotRequired[bool]
    """Whether what the seat sends is a reply for the referee to judge."""


class SavedRequest(TypedDict):
    kind: str
    given: Data
    options: Data
    inner: Data | None
    seen: int | None


class OpenWalk(TypedDict):
    id: str
    version: int
    """One more after every answer, so that an answer can name the very prompt it is for."""
    request: SavedRequest
    progress: Progress
    notes: dict[str, PromptNotes]
    """By the prompt's name."""


class Proposal(TypedDict):
    """A whole request that a seat has put together, such as a purchase."""

    id: str
    seat: str
    """The seat's id."""
    stage: Stage
    lasting: bool
    """Whether it may still be taken at a later stage of its game."""
    kind: str
    given: Data
    words: str
    after: NotRequired[int]
    """The event that was last when it was sent, if any later one is to end it."""
    progress: NotRequired[Progress]
    """For an order, the seat's answers. Whatever is left to ask is for somebody else."""


class KeptMove(TypedDict):
    kind: str
    given: Data
    label: str
    single: bool
    lasting: bool


class Draft(TypedDict):
    """A proposal that a phone is still filling in."""

    id: str
    seat: str
    stage: Stage
    move: str
    tile: NotRequired[str]
    """The tile whose card offered the move, if one did."""
    kept: NotRequired[KeptMove]
    """A proposal's move, so that what is being typed outlives the offer of it."""
    progress: Progress
    words: list[str]


class Holding(TypedDict):
    """The seat that a phone took in one game."""

    seat: str
    name: str
    """The seat's name when it was last looked at, so that a rename can be noticed."""
    left: NotRequired[bool]


class Phone(TypedDict):
    number: int
    """Shown on the phone and to the referee, to tell it from the others."""
    name: str
    """What its owner typed, if anything."""
    plays_as: str
    """The name that it last played under or typed, which it follows into the next game."""
    seen: Time
    seats: dict[str, Holding]
    """By the number of the event that began each game."""
    asks_for: NotRequired[str]
    """The id of a seat for which it awaits the referee's yes."""
    draft: NotRequired[Draft]
    news: NotRequired[str]
    """What it has yet to be told. Its next tap puts this away."""


class Notices(TypedDict):
    night: str
    as_of: int
    """The last event that these notices have been brought up to date with."""
    walks: list[OpenWalk]
    """The one that moved last comes last."""
    closed: dict[str, int | str]
    """For the last few walk-throughs, the event that each recorded, or why it recorded none."""
    proposals: list[Proposal]
    phones: dict[str, Phone]
    """By the token in each phone's cookie."""
    timer_seconds: Seconds
    """How long each question is timed for, or 0."""
    timer: NotRequired[StageTimer]
    hiding: NotRequired[bool]
    """Whether the guided table hides what is not for everybody."""
    opened: NotRequired[Stage]
    """The round whose brief the referee has last asked for."""
    news: NotRequired[str]
    """What the referee has yet to be told."""


def new_id() -> str:
    return os.urandom(6).hex()


def blank(night: str) -> Notices:
    return Notices(
        night=night, as_of=0, walks=[], closed={}, proposals=[], phones={}, timer_seconds=0
    )


def understood(found: object) -> Notices:
    """Whatever makes sense of what a file held. If anything is dropped, the referee is told."""
    kept: Any = found
    if mismatch_in(found, Notices):
        kept = blank("")
        for key, value in found.items() if isinstance(found, dict) else ():
            if isinstance(value, list):
                value = [item for item in value if _fits(key, [item])]
            elif isinstance(value, dict) and key in kept:
                value = {name: item for name, item in value.items() if _fits(key, {name: item})}
            if key in Notices.__annotations__ and _fits(key, value):
                kept[key] = value
        kept["news"] = (
            "Some open prompts or seats could not be read, and were dropped. The log is whole."
        )
    notices: Notices = kept
    return notices


def _fits(key: str, value: object) -> bool:
    return not mismatch_in({**blank(""), key: value}, Notices)


def started(seconds: int) -> Timer:
    return Timer(seconds=seconds, ends=time.time() + seconds)


def seconds_left(timer: Timer) -> int:
    return max(0, math.ceil(timer["ends"] - timer.get("stopped", time.time())))


def is_up(timer: Timer | None) -> bool:
    """Whether it has run out or, if an answer has stopped it, whether that answer was late."""
    return timer is not None and not seconds_left(timer)


def in_words(timer: Timer | None) -> str:
    if timer is None:
        return ""
    if is_up(timer):
        return "Time is up."
    minutes, seconds = divmod(seconds_left(timer), 60)
    left = f"{minutes} min {seconds:02} s" if minutes >= 2 else f"{seconds_left(timer)} s"
    return f"{'Stopped with ' if 'stopped' in timer else ''}{left} left"
