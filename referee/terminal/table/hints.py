"""Messages name commands to type. Where the table has a key for one, it names the key."""

import re

from referee import games
from referee.core.display import Block, Paragraph, Style
from referee.core.errors import Advice, Remedy, drawn
from referee.core.result import Result
from referee.engine.mentions import TYPED, command_in
from referee.engine.spelling import words_of
from referee.terminal.table import keys
from referee.terminal.table.state import TableState


def _named(key: str, kind: str, typed: str) -> str:
    return f"`{key}` ({typed.removeprefix(f'{games.game_of(kind)} ')})"


def with_keys(table: TableState, message: str, first: str = "") -> str:
    """The message, with "`i` (brief)" in the place of "`situation brief`".

    `first` says what must be pressed before the table's keys work.
    """

    def as_remedy(remedy: Remedy) -> str:
        command = table.catalog.find(remedy.kind)
        if command and (key := keys.key_of(table, command)):
            return f"To {remedy.purpose}, press {first}`{key}`."
        line = f"{remedy.kind.replace('.', ' ')} {remedy.words}".strip()
        return f"To {remedy.purpose}, press {first}`:` and type `{line}`."

    if isinstance(message, Advice):
        return drawn(message, as_remedy)

    def as_key(typed: re.Match[str]) -> str:
        command = command_in(table.catalog, typed[1])
        if command is None or not keys.key_of(table, command):
            return typed[0]
        return first + _named(command.key, command.kind, typed[1])

    return TYPED.sub(as_key, message)


def result_with_keys(table: TableState, result: Result) -> Result:
    """Reminders and warnings are reworded, and a follow-up that the verdict spells out in full.

    The rest may be somebody's own words.
    """
    verdict = result.verdict
    for key, move in keys.follow_ups(table).items() if "`" in verdict else ():
        typed = " ".join(words_of(table.catalog, {"kind": move.kind, "inputs": move.given}))
        verdict = verdict.replace(f"`{typed}`", _named(key, move.kind, typed))

    def reworded(block: Block) -> Block:
        if isinstance(block, Paragraph) and block.style is Style.WARNING:
            return block._replace(text=with_keys(table, block.text))
        return block

    return result._replace(
        verdict=verdict,
        reminders=[with_keys(table, reminder) for reminder in result.reminders],
        blocks=[reworded(block) for block in result.blocks],
    )
