"""Keeping a sealed plan out of echoes, exports and corrections until it has been opened."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, cast

from referee import games
from referee.core.command import Command, Secret
from referee.core.errors import BadInput, RefereeError, Remedy
from referee.engine.requests import Catalog, ruled_again
from referee.engine.stages import per_history
from referee.session.format import Entry, Event
from referee.session.history import History, place

SEALED = "(sealed)"


def _secrets_in(history: History) -> Iterator[Secret]:
    """Every game's secrets, as they stood after each event."""
    for name in games.GAMES:
        if name in history.state and (secrets := games.load(name).secrets):
            yield from secrets(history.in_force())


@per_history
def _opened(history: History) -> set[int]:
    """The events whose secrets everybody has been shown."""
    return {secret.event for secret in _secrets_in(history) if secret.public}


def as_shown(history: History | None, entry: Mapping[str, Any], n: int | None) -> Mapping[str, Any]:
    """Event `n`, without its result and its secret inputs for as long as they are sealed."""
    if "replacement" in entry:
        placed = entry["inputs"]["event"] if entry["inputs"]["mode"] == "replace" else n
        return {**entry, "replacement": as_shown(history, entry["replacement"], placed)}
    command = games.command_of(entry["kind"])
    if not (isinstance(command, Command) and command.sealed) or (history and n in _opened(history)):
        return entry
    # Only a plan's words leave a mark: that a team has sealed items is a secret too.
    hidden = {field.name for field in command.sealed}
    inputs = {
        name: SEALED if name in hidden else value
        for name, value in entry["inputs"].items()
        if name not in hidden or isinstance(value, str)
    }
    return {**entry, "inputs": inputs, "result": {}}


def is_public(catalog: Catalog, history: History, n: int) -> bool:
    """Whether everybody may read the summary of this event in force."""
    with suppress(RefereeError):
        return ruled_again(catalog, history, place(history, n)).result.audience.everyone
    return False


def keep_secrets(history: History, amend: Entry) -> None:
    """Refuse an amend that would show a secret to somebody who could not read it before."""
    event = cast(Event, {**amend, "n": history.last_number + 1, "at": history.events[-1]["at"]})
    try:
        secret = _given_away(history, history.followed_by([event]))
    except (LookupError, TypeError):
        return  # correcting a state that was spoilt by hand must still work
    if secret:
        readers = "everybody" if secret.public else f"another team, {secret.team}"
        raise BadInput(
            f"Nothing changed: that would show the {secret.what} of event {secret.event} to "
            f"{readers}. Strike it out first, and give it again afterwards.",
            Remedy("strike it out", "amend", f"{secret.event} --void"),
            Remedy("open one that is still waiting", secret.opener),
        )


def _given_away(before: History, after: History) -> Secret | None:
    """The first secret that has a reader after a correction whom it never had before."""
    by_event: defaultdict[int, list[Secret]] = defaultdict(list)
    for secret in _secrets_in(before):
        by_event[secret.event].append(secret)
    for now in _secrets_in(after):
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
