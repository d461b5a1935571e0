"""Rewrite the parts of the manual that come from the product: `python docs/generate.py`."""

import inspect
import io
import re
from contextlib import redirect_stdout
from html import escape
from itertools import groupby
from pathlib import Path

from referee import games
from referee.core.fields import Field, Syntax
from referee.core.result import Standing
from referee.engine import rulebook
from referee.engine.requests import flags
from referee.games import GAMES
from referee.terminal import cli
from referee.terminal.grammar import COMMON

DOCS = Path(__file__).parent
MARK = "<!-- The rest is written by docs/generate.py. -->\n"
PICTURED = "situation roll 14+3 9+2 --defenders 52 --no-ask"


def table(headers: tuple[str, ...], rows: list[tuple[object, ...]]) -> str:
    lines = [headers, ("---",) * len(headers), *rows]
    cells = ((str(cell).replace("|", "\\|") for cell in line) for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def rules(game: str) -> str:
    def listing(printed: bool) -> str:
        found = [r for r in rulebook.rules(game) if (r.standing is Standing.PRINTED) == printed]
        return table(("Id", "Rule"), [(r.id, f"**{r.title}.** {r.text}") for r in found])

    keys = [
        (f"`{k.name}`", rulebook.spelled(k.default), k.means, k.rule) for k in rulebook.keys(game)
    ]
    return (
        f"\n## The game's rules\n\n{rulebook.page(game)['about']}\n\n{listing(True)}"
        f"\n## Our rulings and assumptions\n\n{listing(False)}"
        f"\n## House-rule keys\n\n{table(('Key', 'Default', 'Meaning', 'Rule'), keys)}"
    )


def glossary() -> str:
    parts = []
    for game, terms in groupby(rulebook.glossary(), lambda term: term.game):
        title = rulebook.page(game)["title"] if game in GAMES else "In every game"
        rows = [(f"**{term.word}**", term.means) for term in terms]
        parts.append(f"\n## {title}\n\n{table(('Word', 'Meaning'), rows)}")
    return "".join(parts)


def flag_rows(fields: list[Field[object]]) -> str:
    def typed(field: Field[object]) -> str:
        value = f" {field.metavar}" if field.syntax in (Syntax.OPTION, Syntax.REPEATED) else ""
        more = "…" if field.syntax in (Syntax.ARGUMENTS, Syntax.REPEATED) else ""
        return f"`{field.short}{', ' if field.short else ''}{field.flag}{value}`{more}"

    return table(("Takes", "Meaning"), [(typed(field), field.label) for field in fields])


def commands() -> str:
    parts = [f"\n## Options of every command\n\n{flag_rows(list(COMMON))}"]
    order = [*GAMES, None]
    everything = sorted(cli.CATALOG.everything(), key=lambda c: order.index(games.game_of(c.kind)))
    for game, group in groupby(everything, lambda command: games.game_of(command.kind)):
        rows = [
            (
                f"`{command.kind.replace('.', ' ')}`",
                inspect.getdoc(command.run).partition("\n")[0],
                " ".join(f"`{field.flag}`" for field in flags(command)),
            )
            for command in group
        ]
        title = rulebook.page(game)["title"] if game else "The night"
        parts.append(f"\n## {title}\n\n{table(('Command', 'What it does', 'It takes'), rows)}")
    return "".join(parts)


def picture() -> str:
    """A real ruling, in the colours a terminal gives it."""
    with redirect_stdout(io.StringIO()) as printed:
        cli.run([*PICTURED.split(), "--no-session"])
    _, *rest = lines = printed.getvalue().splitlines()
    shown = [
        escape(f"$ referee {PICTURED}"),
        f'<tspan font-weight="bold">{escape(lines[0])}</tspan>',
    ]
    shown += [escape(line) for line in rest]
    text = "".join(
        # Chromium keeps a line's spaces only if its own element says so.
        f'<text x="16" y="{28 + 19 * i}" xml:space="preserve">{line}</text>\n'
        for i, line in enumerate(shown)
    )
    text = re.sub(r">(On the table|Why)<", r'><tspan fill="#5fd0dc">\1</tspan><', text)
    text = re.sub(r"(\[assumed:|situation\.\w+\])", r'<tspan fill="#e5c15c">\1</tspan>', text)
    size = f'width="700" height="{26 + 19 * len(shown)}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} fill="#e8e6e1" '
        'font-family="Menlo, Consolas, monospace" font-size="14">\n'
        f'<rect {size} rx="8" fill="#1e2126"/>\n{text}</svg>\n'
    )


def pages() -> dict[Path, str]:
    generated = {game: rules(game) for game in GAMES} | {
        "commands": commands(),
        "glossary": glossary(),
    }
    found = {DOCS / "ruling.svg": picture()}
    for name, text in generated.items():
        path = DOCS / f"{name}.md"
        found[path] = path.read_text(encoding="utf-8").partition(MARK)[0] + MARK + text
    return found


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
