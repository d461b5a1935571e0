"""Refusing a state that a hand edit has spoilt, and saying where in the file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from referee.core.command import Game
from referee.core.errors import BadInput, Remedy
from referee.core.shapes import mismatch_in
from referee.core.values import Data, quoted

if TYPE_CHECKING:
    from referee.session.store import Session


VERIFY = Remedy("find every such fault", "verify")


class BadState(BadInput):
    """Part of the state is not what any command would have written."""

    def __init__(self, path: Sequence[str], fault: str) -> None:
        super().__init__(fault)
        self.path = path


class BadValue(BadInput):
    """A value in an event, or in the header if `event` is None, makes no sense."""

    def __init__(self, event: int | None, path: Sequence[str | int], fault: str) -> None:
        super().__init__(fault)
        self.event = event
        self.path = path


def check(game: Game, state: Data) -> None:
    for section in game.sections:
        if section.name in state:
            require_fit([section.name], state[section.name], section.shape)
    if game.name in state.get("data", {}):
        copies = copied_data(game.name, state)
        for name, shape in game.data.items():
            require_fit(["data", game.name, name], copies.get(name), shape)


def copied_data(game: str, state: Data) -> dict[str, Data]:
    """The defaults and other files that the session copied from data/ for a game."""
    copies = state.get("data", {}).get(game, {})
    if not isinstance(copies, dict) or not all(isinstance(c, dict) for c in copies.values()):
        raise BadState(["data", game], f"data.{game} must hold nothing but tables.")
    return copies


def require_fit(path: list[str], value: object, shape: Any) -> None:
    if mismatch := mismatch_in(value, shape):
        raise BadState([*path, *mismatch.path], f"In {'.'.join(path)}, {mismatch.fault}.")


@contextmanager
def blaming(session: "Session | None") -> Iterator[None]:
    """Turn a bad state, a bad value or an unusable path into a message that says where."""
    try:
        yield
    except BadState as wrong:
        where = session.blame(wrong.path) if session else "The state"
        raise BadInput(f"{where}: {wrong} Mend it.", VERIFY) from None
    except BadValue as bad:
        where = session.where(bad.event, bad.path) if session else "The session"
        raise BadInput(f"{where}: {bad} Mend it.", VERIFY) from None
    except OSError as error:
        raise BadInput(f"Cannot use {quoted(error.filename)}: {error.strerror}.") from None
