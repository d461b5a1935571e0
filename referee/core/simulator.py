"""A game's part in its `simulate` command. The rest of that command is the same for every game."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from referee.core import values
from referee.core.fields import Field
from referee.core.form import Form

if TYPE_CHECKING:
    from referee.core.playtest import Study

MOST_JOBS = 60
"""Windows cannot wait on many more processes than this."""
read_games = values.whole(1, 1_000_000)
read_jobs = values.whole(1, MOST_JOBS)


class Simulator(NamedTuple):
    study: "Callable[[Form], Study]"
    """Asks what is to be played, and by whom. Its docstring opens the command's help."""
    example: str
    fields: Sequence[Field[Any]]
