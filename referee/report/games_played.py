"""A season's games, one by one: whether going first wins, and how long a game takes."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from statistics import median

from referee.core.display import Grid, Paragraph, ReportBlock, Style
from referee.core.intervals import wilson, with_interval
from referee.core.records import Record, out_of
from referee.core.values import Data
from referee.engine import rulebook
from referee.report.nights import Night, NightGame

_LEFT_OUT = "A draw, or a game with no winner, is left out of the first player's figures."
_LENGTHS = "A length is the median of the games that ended, with the shortest and the longest."


def facts(nights: Sequence[Night]) -> list[Data]:
    """Every game in the order that it began. Within a night, the log outranks the clock."""
    found: list[tuple[float, Data]] = []
    for night in nights:
        games = [(game, game.span) for game in night.games if game.span]
        starts = accumulate((span.began for _, span in games), max)
        for (game, span), began in zip(games, starts, strict=True):
            record = game.record
            told = {
                "game": game.name,
                "file": str(night.file),
                "first": _in_json(record.first, record),
                "winner": _in_json(record.winner, record),
                "turns": record.turns,
                "minutes": round(span.minutes, 1),
                "over": span.over,
                "draw": record.draw,
                "computer": record.computer,
            }
            found.append((began, told))
    return [told for _, told in sorted(found, key=lambda pair: pair[0])]


def _in_json(name: str | None, record: Record) -> str | None:
    return name.lower() if name and record.by_colour else name


def kind_of(game: NightGame) -> str:
    """The game's title, and whatever makes its figures unlike those of two people's games."""
    title: str = rulebook.page(game.name)["title"]
    if game.record.computer:
        return f"{title}, with the computer"
    return f"{title}, {game.record.players} players" if game.record.players > 2 else title


def blocks(nights: Sequence[Night]) -> list[ReportBlock]:
    by_kind: defaultdict[str, list[NightGame]] = defaultdict(list)
    for night in nights:
        for game in night.games:
            if game.span:
                by_kind[kind_of(game)].append(game)
    kinds = sorted(by_kind.items())
    firsts = [
        (kind, *_first_players(games))
        for kind, games in kinds
        if any(game.record.first for game in games)
    ]
    lengths = [(kind, *_lengths(games)) for kind, games in kinds]
    found: list[ReportBlock] = []
    if firsts:
        headers = ("Game", "First player won", "Share (95% interval)")
        found += [Grid(headers, firsts, "Going first"), Paragraph(_LEFT_OUT, Style.ASIDE)]
    if lengths:
        grid = Grid(("Game", "Ended", "Turns", "Minutes"), lengths, "Length")
        found += [grid, Paragraph(_LENGTHS, Style.ASIDE)]
    return found


def _first_players(games: Sequence[NightGame]) -> tuple[str, str]:
    won = [game.record.winner == game.record.first for game in games if game.record.winner]
    if not won:
        return "no winner yet", "–"
    return out_of(sum(won), len(won)), with_interval(wilson(sum(won) / len(won), len(won)))


def _lengths(games: Sequence[NightGame]) -> tuple[str, str, str]:
    ended = [(game.record.turns, game.span) for game in games if game.span and game.span.over]
    return (
        out_of(len(ended), len(games)),
        _spread([turns for turns, _ in ended if turns is not None]),
        _spread([round(span.minutes) for _, span in ended]),
    )


def _spread(lengths: Sequence[int]) -> str:
    """As "6.5 (4–9)"."""
    if not lengths:
        return "–"
    middle, least, most = f"{median(lengths):.1f}".removesuffix(".0"), min(lengths), max(lengths)
    return middle if least == most else f"{middle} ({least}–{most})"
