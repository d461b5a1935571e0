"""A message's remedies as the guided table words them: by their keys, where they have any."""

from functools import partial

from referee.core.errors import Remedy, drawn
from referee.core.result import Result, reworded
from referee.terminal.table import keys
from referee.terminal.table.state import TableState


def with_keys(table: TableState, message: str, first: str = "") -> str:
    """`first` says what must be pressed before the table's keys work."""

    def as_key(remedy: Remedy) -> str:
        command = table.catalog.find(remedy.kind)
        if command and (key := keys.key_of(table, command)):
            return f"To {remedy.purpose}, press {first}`{key}`."
        return f"To {remedy.purpose}, press {first}`:` and type `{remedy.command}`."

    return drawn(message, as_key)


def result_with_keys(table: TableState, result: Result, first: str = "") -> Result:
    return reworded(result, partial(with_keys, table, first=first))
