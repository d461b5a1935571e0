"""Which commands the referee's page offers. It knows them only as the catalog describes them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from referee import games
from referee.commands.catalog import CATALOG, SHARED_WORDS
from referee.core.command import Use
from referee.core.display import Block, Paragraph, Style
from referee.core.errors import BadInput, RefereeError, Remedy, drawn
from referee.core.fields import ENCODING, Field, Prompt, Syntax, Takes
from referee.core.result import Move
from referee.engine.requests import AnyCommand, Request, SessionCommand, flags, ruled_again
from referee.engine.rulebook import house_rules
from referee.engine.walkthrough import Done, Progress, Walkthrough
from referee.live.snapshot import Snapshot
from referee.session.history import place
from referee.session.store import Session
from referee.web.served import FRONT_END

ALWAYS = ("undo", "redo", "note", "amend", "log", "why", "rules")


def command_named(kind: str) -> AnyCommand:
    command = CATALOG.find(kind)
    if command is None or not is_offered(command):
        raise BadInput("This page has no such command.")
    return command


def is_offered(command: AnyCommand) -> bool:
    """Whether a page may give it: not the report, which is a download, nor one that makes files."""
    if not isinstance(command, SessionCommand):
        return True
    return command.kind != "report" and command.opens and not command.simulates


def label(command: AnyCommand) -> str:
    words = command.kind.split(".")
    if words[0] in games.GAMES:
        whole_game = games.starts(command.kind) or games.ends(command.kind)
        words = [words[1], "the game"] if whole_game else words[1:]
    text: str = getattr(command, "label", "") or " ".join(words).replace("-", " ")
    return text[0].upper() + text[1:]


def for_the_game(now: Snapshot) -> list[AnyCommand]:
    """The commands of the game under way that have a key at the guided table."""
    if not now.under_way:
        return [CATALOG[kind] for kind in games.load(now.game).afterwards] if now.board else []
    commands = games.load(now.game).commands
    return [command for command in commands if command.key and not games.starts(command.kind)]


def is_off_the_map(command: AnyCommand) -> bool:
    """Whether play on a map needs a button for this command, since no tile leads to it."""
    on_a_tile = any(field.takes is Takes.TILE for field in command.fields)
    return command.use is Use.TRACKS and not on_a_tile and not games.ends(command.kind)


def all_commands(session: Session) -> dict[str, list[AnyCommand]]:
    """Every command that can be given from a page, under a heading."""
    groups: dict[str, Sequence[AnyCommand]]
    groups = {name.capitalize(): games.load(name).commands for name in games.GAMES}
    groups["The night"] = [command for word in SHARED_WORDS for command in CATALOG.under(word)]
    return {
        title: [each for each in commands if is_offered(each) and not _needs_file(session, each)]
        for title, commands in groups.items()
    }


def _file_arguments(command: AnyCommand) -> set[str]:
    return {f.name for f in command.fields if f.takes is Takes.FILE and f.syntax is Syntax.ARGUMENT}


def _needs_file(session: Session, command: AnyCommand) -> bool:
    prompt = _first_prompt(session, command) if _file_arguments(command) else None
    return prompt is not None and prompt.takes is Takes.FILE and not prompt.options


def option_fields(command: AnyCommand) -> list[Field[Any]]:
    """The flags that a page may fill in: all but those about files, or that spell a command."""
    return [
        field
        for field in flags(command)
        if field.takes is not Takes.FILE and field.name not in (ENCODING.name, "command")
    ]


def _trial(session: Session, request: Request, progress: Progress | None = None) -> Walkthrough:
    """A dry run of a request, at the prompt that it has reached if it has one."""
    options = request.options._replace(dry_run=True)
    walk = Walkthrough(FRONT_END, session, request._replace(options=options))
    with suppress(RefereeError):
        walk.restore(progress or walk.progress())
    return walk


def _first_prompt(session: Session, command: AnyCommand) -> Prompt | None:
    step = _trial(session, Request(command, {})).current
    return step if isinstance(step, Prompt) else None


class ReadyRoll(NamedTuple):
    command: AnyCommand
    prompt: Prompt
    confirm: bool


def ready_roll(now: Snapshot) -> ReadyRoll | None:
    """The game's main command, if it begins with a roll: its dice are on the page already."""
    for command in for_the_game(now)[:1]:
        if command.use is not Use.LOOKS and any(field.dice for field in command.fields):
            prompt = _first_prompt(now.session, command)
            if prompt and prompt.dice:
                return ReadyRoll(command, prompt, is_last_roll(now, Request(command, {})))
    return None


def first_warnings(session: Session, command: AnyCommand) -> list[Block]:
    """The warnings of its first prompt, which a referee who taps the ready dice never opens."""
    prompt = _first_prompt(session, command)
    intro = prompt.intro if prompt else ()
    return [each for each in intro if isinstance(each, Paragraph) and each.style is Style.WARNING]


def is_last_roll(now: Snapshot, request: Request, progress: Progress | None = None) -> bool:
    """Whether a die given now would be recorded, and so should be confirmed first."""
    trial = _trial(now.session, request, progress)
    if not (isinstance(trial.current, Prompt) and trial.current.dice):
        return False
    with suppress(RefereeError):
        return isinstance(trial.answer(str(trial.current.dice.results[0])), Done)
    return True


def follow_ups(now: Snapshot) -> list[Move]:
    """What may come next in the game, after its last ruling."""
    moves = now.last.result.follow_ups if now.last.result else ()
    return [move for move in without_files(moves) if games.game_of(move.kind)]


def about_last_event(now: Snapshot) -> list[Move]:
    """What can be done with the very last event outside any game, such as making it an action."""
    moves: Sequence[Move] = ()
    for event in now.history.timeline()[-1:]:
        if now.last.result and event["n"] == now.last.event:
            moves = now.last.result.follow_ups
        elif not games.game_of(event["kind"]):
            with suppress(RefereeError):  # `verify` reports it
                at = place(now.history, event["n"])
                moves = ruled_again(CATALOG, now.history, at).result.follow_ups
    return [move for move in without_files(moves) if not games.game_of(move.kind)]


def without_files(moves: Sequence[Move]) -> list[Move]:
    """The moves that need no file to be named, which a page cannot do."""
    return [move for move in moves if _file_arguments(CATALOG[move.kind]) <= move.given.keys()]


def tile_moves(now: Snapshot, tile: str) -> list[Move]:
    game, state = now.game, now.history.state
    moves = games.load(game).tile_moves if now.under_way else None
    return list(moves(state, house_rules(game, state, {}), tile)) if moves else []


def for_a_page(message: str) -> str:
    """A message whose remedies name the page's buttons."""

    def as_button(remedy: Remedy) -> str:
        command = CATALOG.find(remedy.kind)
        if command and is_offered(command):
            return f"To {remedy.purpose}, tap “{label(command)}”."
        return f"To {remedy.purpose}, use the terminal."

    return drawn(message, as_button)
