"""What a team has told only the referee, and whether a correction would give it away."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Secret(NamedTuple):
    """A team's words, and who could read them at one moment of the night."""

    what: str
    """Such as "sealed plan"."""
    event: int
    """The event in which the words were given."""
    words: str
    public: bool
    game: int
    """The event that began the game."""
    seat: str
    team: str
    """The name of whoever has that seat."""
    rivals: Sequence[str]
    """The names of those in the other seats."""
    opener: str
    """The kind of the command that shows it to everybody."""


def given_away(before: Iterable[Secret], after: Iterable[Secret]) -> Secret | None:
    """The first secret that has a reader after a correction whom it never had before."""
    by_event: defaultdict[int, list[Secret]] = defaultdict(list)
    for secret in before:
        by_event[secret.event].append(secret)
    for now in after:
        # A correction may change the words or the seat, and it is still the same secret.
        earlier = [was for was in by_event[now.event] if was.seat == now.seat]
        earlier = earlier or [was for was in by_event[now.event] if was.words == now.words]
        if not earlier or any(was.public for was in earlier):
            continue
        if now.public or not any(_same_team(was, now) for was in earlier):
            return now
    return None


def _same_team(was: Secret, now: Secret) -> bool:
    """Within one game a team may get a new name, as long as it is not a rival's."""
    if was.seat != now.seat:
        return False
    return was.team == now.team or (was.game == now.game and now.team not in was.rivals)
