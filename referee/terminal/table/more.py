"""The menu under `.`: all that the table can do, each beside its key if it has one."""

from collections.abc import Mapping

from referee.commands.catalog import SHARED_WORDS
from referee.core.errors import Cancelled
from referee.core.fields import NO_KEY, Option, Prompt, Takes
from referee.engine.requests import AnyCommand
from referee.engine.spelling import titled
from referee.terminal.input.editor import Back
from referee.terminal.input.menus import Menu
from referee.terminal.input.prompts import PromptEditor
from referee.terminal.table import keys
from referee.terminal.table.screens import Alone
from referee.terminal.table.state import TableState


class _MoreMenu(Menu):
    """Letters search this menu, so a key that is typed brings its line to the top."""

    def __init__(self, prompt: Prompt, table_keys: Mapping[str, str]) -> None:
        self._table_keys = table_keys
        super().__init__(prompt)

    def key_beside(self, option: Option) -> str:
        return self._table_keys[option.value] or NO_KEY

    def narrow(self, typed: str) -> None:
        super().narrow(typed)
        keyed = [option for option in self.options if self.key_beside(option) == typed]
        self.lines = keyed + [option for option in self.lines if option not in keyed]


def pick(table: TableState) -> str | AnyCommand:
    """A key to press, or a command that has none. What the table already shows comes last."""
    lines: dict[str, tuple[str, str]] = {}
    commands: dict[str, AnyCommand] = {}
    for word in (table.game, *SHARED_WORDS):
        for command in table.catalog.under(word):
            name = command.kind.replace(".", " ")
            title = titled(command).removeprefix(f"{table.game} ")
            lines[name], commands[name] = (keys.key_of(table, command), title), command
        if word == table.game:
            for key, label in keys.table_keys(table).items():
                lines[label] = key, label
    lines |= {move.label: (key, move.label) for key, move in keys.follow_ups(table).items()}

    shown = {key for row in keys.rows(table) for key in row}
    options = [Option(name, title, NO_KEY) for name, (_, title) in lines.items()]
    options.sort(key=lambda option: lines[option.value][0] in shown)
    prompt = Prompt("", "What else? Type a name or a key:", str, options=options, takes=Takes.NAME)
    menu = _MoreMenu(prompt, {name: key for name, (key, _) in lines.items()})
    try:
        name = PromptEditor(prompt, Alone(), menu).run()
    except Back:
        raise Cancelled from None
    return lines[name][0] or commands[name]
