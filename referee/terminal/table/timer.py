"""Setting the timer from the guided table."""

import re

from referee import games
from referee.core import values
from referee.core.errors import BadInput, Cancelled
from referee.core.fields import Option, Prompt
from referee.live.notices import MOST_SECONDS
from referee.live.snapshot import take_snapshot
from referee.live.timing import set_timer
from referee.terminal.input.editor import Back
from referee.terminal.input.prompts import PromptEditor
from referee.terminal.table.screens import AbovePrompt
from referee.terminal.table.state import TableState

_USUAL = (
    Option(15, "15 seconds", "a"),
    Option(30, "30 seconds", "b"),
    Option(60, "1 minute", "c"),
    Option(300, "5 minutes", "d"),
    Option(0, "Off", "o"),
)
_LENGTH = re.compile(r"([0-9]{1,6}) *(?:(m|mins?|minutes?)|s|secs?|seconds?)?", re.IGNORECASE)


def _seconds(raw: object) -> int:
    length = _LENGTH.fullmatch(values.typed(raw))
    if length is None:
        raise BadInput("Give seconds, as in 90, or minutes, as in 10m.")
    seconds = int(length[1]) * (60 if length[2] else 1)
    if seconds > MOST_SECONDS:
        raise BadInput(f"The timer runs for at most {MOST_SECONDS // 60} minutes.")
    return seconds


def _for_this_round(table: TableState) -> list[Option]:
    minutes = games.load(table.game).minutes(table.state[table.game]) if table.under_way else 0
    return [Option(minutes * 60, f"{minutes} min for this round", "r")] if minutes else []


def ask_for_timer(table: TableState) -> None:
    if table.session is None or table.options.dry_run:
        raise BadInput("The timer needs a session that is being recorded.")
    menu = [*_for_this_round(table), *_USUAL]
    other = "Type seconds, as in 90, or minutes, as in 10m"
    prompt = Prompt("timer", "Start the timer for how long?", _seconds, options=menu, other=other)
    try:
        answer = PromptEditor(prompt, AbovePrompt(table, [])).run()
    except Back:
        raise Cancelled from None
    set_timer(table.session, take_snapshot(table.catalog, table.session), _seconds(answer))
