"""The keys of the guided table, and what its menu calls them."""

from referee import games
from referee.commands.catalog import SHARED_WORDS
from referee.core.command import Shorthand, Use
from referee.core.fields import Option
from referee.core.moves import Move
from referee.engine.requests import AnyCommand
from referee.engine.spelling import titled
from referee.terminal.table.state import TableState

_ALWAYS = ("undo", "redo", "amend", "note", "log", "why", "rules", "report")


def commands(table: TableState) -> dict[str, AnyCommand]:
    own = games.load(table.game).commands if table.game else ()
    shared = [table.catalog[kind] for kind in _ALWAYS]
    return {each.key: each for each in (*own, *shared) if each.key}


def follow_ups(table: TableState) -> dict[str, Move]:
    """What may come after the last ruling. One with no key of its own has a digit."""
    possible = [move for move in table.follow_ups if not move.locked]
    return {move.key or str(place): move for place, move in enumerate(possible, 1)}


def shorthand(table: TableState) -> Shorthand | None:
    return games.load(table.game).shorthand if table.under_way else None


def menu(table: TableState) -> list[dict[str, str]]:
    """The game's keys and then everyone's. With no game under way, only what works then."""
    own: dict[str, str] = {}
    shared: dict[str, str] = {}
    if notation := shorthand(table):
        own[notation.key] = notation.label
    for key, command in commands(table).items():
        verb = command.kind.rpartition(".")[2]
        if key in follow_ups(table):
            continue
        if command.kind in _ALWAYS:
            shared[key] = verb
        elif games.starts(command.kind) and not table.under_way:
            own = {key: verb} | own
        elif (table.under_way and not games.starts(command.kind)) or command.use is Use.RULES:
            own[key] = getattr(command, "label", "") or verb
    if table.hiding or (table.game and games.load(table.game).has_answers):
        own["H"] = "show answers" if table.hiding else "hide answers"
    if table.session:
        shared["T"] = "TV and phones"
    return [own, shared | {"g": "game", ".": "more", ":": "type a command", "q": "quit"}]


def others(table: TableState) -> list[Option]:
    """The commands that have no key."""
    keyed = {command.kind for command in commands(table).values()}
    return [
        Option(command.kind, titled(command))
        for word in (table.game, *SHARED_WORDS)
        for command in table.catalog.under(word)
        if command.kind not in keyed
    ]
