"""Messages are written for a terminal. A page names its own buttons in place of what is typed."""

import re
from collections.abc import Iterable
from functools import cache

from referee.commands.catalog import CATALOG
from referee.core.errors import Advice, Remedy, drawn
from referee.engine.mentions import TYPED, command_in
from referee.engine.requests import AnyCommand
from referee.web import menus

_OR_A_FLAG = re.compile(r",? or add --[a-z-]+")
_FLAG = re.compile(r"(?<![\w-])--([a-z][a-z-]*)(?: [A-Z]+\b)?")


def _command(typed: str) -> AnyCommand | None:
    command = command_in(CATALOG, typed)
    return command if command and menus.is_offered(command) else None


@cache
def _flags() -> set[str]:
    return {field.flag for each in CATALOG.everything() for field in menus.option_fields(each)}


def _as_button(remedy: Remedy) -> str:
    command = CATALOG.find(remedy.kind)
    if command and menus.is_offered(command):
        return f"To {remedy.purpose}, tap “{menus.label(command)}”."
    return f"To {remedy.purpose}, use the terminal."


def for_a_page(message: str) -> str:
    if isinstance(message, Advice):
        return drawn(message, _as_button)

    def as_button(typed: re.Match[str]) -> str:
        command = _command(typed[1])
        return f"“{menus.label(command)}”" if command else typed[0]

    def as_option(flag: re.Match[str]) -> str:
        if f"--{flag[1]}" not in _flags():  # it is in somebody's own words
            return flag[0]
        name = f"“{flag[1].replace('-', ' ')}”"
        return f"{name} in its Options, under More" if flag.start() else name

    parts = _OR_A_FLAG.sub("", TYPED.sub(as_button, message)).split("`")
    parts[::2] = [_FLAG.sub(as_option, part) for part in parts[::2]]
    return "".join(parts)


def mentioned(messages: Iterable[str]) -> list[AnyCommand]:
    """The commands that some messages tell the referee to give, so that each can have a button."""
    found = (_command(typed) for message in messages for typed in TYPED.findall(message))
    return list({command.kind: command for command in found if command}.values())
