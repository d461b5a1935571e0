"""The guided table's keys: the few that it shows, the whole list, and those that remedies name."""

from functools import partial

from referee import games
from referee.commands.catalog import SHARED_WORDS
from referee.core.command import Shorthand, Use
from referee.core.display import shortened
from referee.core.errors import Remedy, drawn
from referee.core.fields import NO_KEY, Option, Prompt, Takes
from referee.core.result import Move, Result, reworded
from referee.core.values import matches
from referee.engine.requests import AnyCommand, purpose
from referee.terminal.drawing.layout import Layout
from referee.terminal.input.menus import Menu
from referee.terminal.table.state import TableState

_ALWAYS = ("undo", "redo", "amend", "note", "log", "why", "rules", "report")
_WAYS_OUT = {".": "more", "q": "quit"}
TIMER_KEY = "z"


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


def key_of(table: TableState, command: AnyCommand) -> str:
    """The key that gives a command now, or "" if it has none or a follow-up has taken it."""
    keyed = commands(table).get(command.key)
    now = follow_ups(table).get(command.key) or keyed
    return command.key if keyed and now and keyed.kind == now.kind == command.kind else ""


def table_keys(table: TableState) -> dict[str, str]:
    """The keys that belong to the table itself, and to no command."""
    notation = shorthand(table)
    found = {notation.key: notation.label} if notation else {}
    found["H"] = "show secrets" if table.hiding else "hide secrets"
    if table.session:
        found |= {TIMER_KEY: "timer", "T": "TV and phones"}
    return found | {"g": "game", ":": "type a command", "q": "quit"}


def rows(table: TableState) -> list[dict[str, str]]:
    """The follow-ups, the game's keys and everyone's, each cut to fit the window."""
    layout = Layout()
    offered = {key: move.label for key, move in follow_ups(table).items()}
    if len(layout.keys(offered)) > 1:  # long names are cut, so that every choice is still seen
        share = layout.width // len(offered) - len("  k ")
        offered = {key: shortened(label, max(share, 8)) for key, label in offered.items()}
    own, shared = (
        {key: label for key, label in row.items() if key not in offered}
        for row in (_for_the_game(table), _for_any_game(table))
    )
    return [
        _first_keys(offered, {}),
        _first_keys(own, {}, games.load(table.game).key_rows if table.game else 1),
        _first_keys(shared, _WAYS_OUT),
    ]


def _first_keys(wanted: dict[str, str], always: dict[str, str], rows: int = 1) -> dict[str, str]:
    """As many of the first keys as fit in front of those that are always shown."""
    layout = Layout()
    while wanted and len(layout.keys(wanted | always)) > rows:
        wanted.popitem()
    return wanted | always


def _label(command: AnyCommand) -> str:
    return getattr(command, "label", "") or command.kind.rpartition(".")[2]


def _for_the_game(table: TableState) -> dict[str, str]:
    """The game's keys, the likeliest first. With no game under way, only what works then."""
    if not table.game:
        return {}
    game = games.load(table.game)
    if not table.under_way:
        kinds = [f"{game.name}.start", *(game.afterwards if table.game in table.state else ())]
        kinds += [each.kind for each in game.commands if each.use is Use.RULES]
    elif game.likely:
        kinds = list(game.likely(table.state[table.game]))
    else:
        kinds = [each.kind for each in game.commands if not games.starts(each.kind)]
    notation = shorthand(table)
    first = {notation.key: notation.label} if notation else {}
    fitting = [table.catalog[kind] for kind in kinds]
    return first | {command.key: _label(command) for command in fitting if command.key}


def _for_any_game(table: TableState) -> dict[str, str]:
    """The keys of every game that fit the moment, the likeliest first."""
    history = table.session.history if table.session else None
    game = games.load(table.game) if table.game else None
    recorded = history and history.done
    fitting = {
        "u": recorded,
        "U": history and history.to_redo(),
        "H": table.hiding or (game and game.has_answers),
        "g": not table.under_way,
        "R": recorded and not table.under_way,
        TIMER_KEY: history and game and table.under_way and game.minutes(table.state[game.name]),
        "w": recorded,
        "T": history,
        "n": history,
        "l": recorded,
        "m": recorded,
        "?": True,
    }
    labels = {key: _label(command) for key, command in commands(table).items()} | table_keys(table)
    return {key: labels[key] for key, fits in fitting.items() if fits}


def with_keys(table: TableState, message: str, first: str = "") -> str:
    """A message with its remedies as keys. `first` is what to press before those keys work."""

    def as_key(remedy: Remedy) -> str:
        command = table.catalog.find(remedy.kind)
        if command and (key := key_of(table, command)):
            return f"To {remedy.purpose}, press {first}`{key}`."
        return f"To {remedy.purpose}, press {first}`:` and type `{remedy.command}`."

    return drawn(message, as_key)


def result_with_keys(table: TableState, result: Result, first: str = "") -> Result:
    return reworded(result, partial(with_keys, table, first=first))


class MoreMenu(Menu):
    """All that the table can do. What it already shows comes last.

    Letters search this menu, so a key is typed too. It comes first, then names, then help.
    """

    def __init__(self, table: TableState) -> None:
        self.choices: dict[str, str | AnyCommand] = {}
        """For each line's name, the key to press, or the command if that has no key."""
        titles = {}
        for word in (table.game, *games.LOOSE, *SHARED_WORDS):
            for command in table.catalog.under(word):
                name = command.kind.replace(".", " ").removeprefix(f"{table.game} ")
                titles[name] = f"{name}: {purpose(command)}"
                self.choices[name] = key_of(table, command) or command
            if word == table.game:
                for key, label in table_keys(table).items():
                    self.choices.setdefault(label, key)
        for key, move in follow_ups(table).items():
            self.choices[move.label], titles[move.label] = key, move.label
        shown = [key for row in rows(table) for key in row]
        names = sorted(self.choices, key=lambda name: self.choices[name] in shown)
        options = [Option(name, titles.get(name, name), NO_KEY) for name in names]
        text = "What else? Type a name or a key:"
        self.prompt = Prompt("", text, str, options=options, takes=Takes.NAME)
        super().__init__(self.prompt)

    def key_beside(self, option: Option) -> str:
        choice = self.choices[option.value]
        return choice if isinstance(choice, str) else NO_KEY

    def matching(self, typed: str) -> list[Option]:
        keyed = [option for option in self.options if self.key_beside(option) == typed]
        helps = matches(typed, [option.label for option in self.options])
        described = [option for option in self.options if option.label in helps]
        return list(dict.fromkeys([*keyed, *super().matching(typed), *described]))
