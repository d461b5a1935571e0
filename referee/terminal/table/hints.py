"""Messages name commands to type. Where the table has a key for one, it names the key."""

import re

from referee import games
from referee.core.display import Block, Paragraph, Style
from referee.core.result import Result
from referee.engine.mentions import TYPED, command_in
from referee.terminal.table import keys
from referee.terminal.table.state import TableState


def with_keys(table: TableState, message: str) -> str:
    """The message, with "`i` (brief)" in the place of "`situation brief`"."""

    def as_key(typed: re.Match[str]) -> str:
        command = command_in(table.catalog, typed[1])
        if command is None or not keys.key_of(table, command):
            return typed[0]
        return f"`{command.key}` ({typed[1].removeprefix(f'{games.game_of(command.kind)} ')})"

    return TYPED.sub(as_key, message)


def result_with_keys(table: TableState, result: Result) -> Result:
    """Only reminders and warnings are reworded, since the rest may be somebody's own words."""

    def reworded(block: Block) -> Block:
        if isinstance(block, Paragraph) and block.style is Style.WARNING:
            return block._replace(text=with_keys(table, block.text))
        return block

    return result._replace(
        reminders=[with_keys(table, reminder) for reminder in result.reminders],
        blocks=[reworded(block) for block in result.blocks],
    )
