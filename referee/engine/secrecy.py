"""Keeping a sealed plan out of echoes and exports until it has been opened."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from referee import games
from referee.core.command import Command, Secret
from referee.core.errors import RefereeError
from referee.engine.requests import Catalog, ruled_again
from referee.engine.stages import per_history
from referee.session.corrections import place
from referee.session.history import History

SEALED = "(sealed)"


def secrets_in(history: History) -> Iterator[Secret]:
    """Every game's secrets, as they stood after each event."""
    for name in games.GAMES:
        if name in history.state and (secrets := games.load(name).secrets):
            yield from secrets(history.in_force())


@per_history
def _opened(history: History) -> set[int]:
    """The events whose secrets everybody has been shown."""
    return {secret.event for secret in secrets_in(history) if secret.public}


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
