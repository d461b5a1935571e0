"""The guided table's own menus: all that it can do, under `.`, and the timer."""

import re
from collections.abc import Mapping

from referee import games
from referee.commands.catalog import SHARED_WORDS
from referee.core import values
from referee.core.errors import BadInput
from referee.core.fields import NO_KEY, Option, Prompt, Takes
from referee.core.names import matches
from referee.engine.requests import AnyCommand, titled
from referee.live.notices import MOST_SECONDS
from referee.live.snapshot import take_snapshot
from referee.live.timing import set_timer
from referee.terminal.input.menus import Menu
from referee.terminal.input.prompts import PromptEditor
from referee.terminal.table import keys
from referee.terminal.table.screens import AbovePrompt, UnderScores
from referee.terminal.table.state import TableState


class _MoreMenu(Menu):
    """Letters search this menu, so a key is typed too. It comes first, then names, then help."""

    def __init__(self, prompt: Prompt, table_keys: Mapping[str, str]) -> None:
        self._table_keys = table_keys
        super().__init__(prompt)

    def key_beside(self, option: Option) -> str:
        return self._table_keys[option.value] or NO_KEY

    def matching(self, typed: str) -> list[Option]:
        keyed = [option for option in self.options if self.key_beside(option) == typed]
        helps = matches(typed, [option.label for option in self.options])
        described = [option for option in self.options if option.label in helps]
        return list(dict.fromkeys([*keyed, *super().matching(typed), *described]))


def pick(table: TableState) -> str | AnyCommand:
    """A key to press, or a command that has none. What the table already shows comes last."""
    lines: dict[str, tuple[str, str]] = {}
    commands: dict[str, AnyCommand] = {}
    for word in (table.game, *games.LOOSE, *SHARED_WORDS):
        for command in table.catalog.under(word):
            name = command.kind.replace(".", " ").removeprefix(f"{table.game} ")
            title = titled(command).removeprefix(f"{table.game} ")
            lines[name], commands[name] = (keys.key_of(table, command), title), command
        if word == table.game:
            for key, label in keys.table_keys(table).items():
                lines.setdefault(label, (key, label))
    for key, move in keys.follow_ups(table).items():
        lines[move.label] = key, move.label

    shown = {key for row in keys.rows(table) for key in row}
    options = [Option(name, title, NO_KEY) for name, (_, title) in lines.items()]
    options.sort(key=lambda option: lines[option.value][0] in shown)
    prompt = Prompt("", "What else? Type a name or a key:", str, options=options, takes=Takes.NAME)
    menu = _MoreMenu(prompt, {name: key for name, (key, _) in lines.items()})
    name = PromptEditor(prompt, UnderScores(table), menu).run()
    return lines[name][0] or commands[name]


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
    answer = PromptEditor(prompt, AbovePrompt(table, [])).run()
    set_timer(table.session, take_snapshot(table.catalog, table.session), _seconds(answer))
