"""What a season of nights comes to."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import accumulate
from statistics import median

from referee import games
from referee.core.chapters import Record, SeasonNight, Spellings, out_of
from referee.core.display import Grid, Paragraph, ReportBlock, Style, shortened
from referee.core.names import counted
from referee.core.playtest import wilson, with_interval
from referee.core.values import Data
from referee.engine import rulebook
from referee.engine.night import Action, by_urgency
from referee.files.direction import Quotations
from referee.report.nights import Night, NightGame, Season
from referee.report.outline import Outline, Section, action_grid
from referee.session.store import Session

_LEFT_OUT = "A draw, or a game with no winner, is left out of the first player's figures."
_LENGTHS = "A length is the median of the games that ended, with the shortest and the longest."


def _game_facts(nights: Sequence[Night]) -> list[Data]:
    """Every game in the order that it began. Within a night, the log outranks the clock."""
    found: list[tuple[float, Data]] = []
    for night in nights:
        starts = accumulate((game.began for game in night.games), max)
        for game, began in zip(night.games, starts, strict=True):
            record = game.record
            told = {
                "game": game.name,
                "file": str(night.file),
                "first": _in_json(record.first, record),
                "winner": _in_json(record.winner, record),
                "turns": record.turns,
                "minutes": round(game.minutes, 1),
                "over": game.over,
                "draw": record.draw,
                "computer": record.computer,
            }
            found.append((began, told))
    return [told for _, told in sorted(found, key=lambda pair: pair[0])]


def _in_json(name: str | None, record: Record) -> str | None:
    return name.lower() if name and record.by_colour else name


def _kind_of(game: NightGame) -> str:
    """The game's title, and whatever makes its figures unlike those of two people's games."""
    title: str = rulebook.page(game.name)["title"]
    if game.record.computer:
        return f"{title}, with the computer"
    return f"{title}, {game.record.players} players" if game.record.players > 2 else title


def _how_games_went(nights: Sequence[Night]) -> list[ReportBlock]:
    by_kind: defaultdict[str, list[NightGame]] = defaultdict(list)
    for night in nights:
        for game in night.games:
            by_kind[_kind_of(game)].append(game)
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
    ended = [game for game in games if game.over]
    turns = [game.record.turns for game in ended if game.record.turns is not None]
    minutes = [round(game.minutes) for game in ended]
    return out_of(len(ended), len(games)), _spread(turns), _spread(minutes)


def _spread(lengths: Sequence[int]) -> str:
    """As "6.5 (4–9)"."""
    if not lengths:
        return "–"
    middle, least, most = f"{median(lengths):.1f}".removesuffix(".0"), min(lengths), max(lengths)
    return middle if least == most else f"{middle} ({least}–{most})"


_ACTIONS_LISTED = 50


def facts(season: Season) -> Data:
    of_games: Data = {}
    for game in games.GAMES:
        of_games |= games.load(game).figures.facts(_nights_of(game, season.nights))
    return {
        "nights": [
            {"file": str(n.file), "title": n.title, "date": n.day.isoformat() if n.day else None}
            for n in season.nights
        ],
        "games": _game_facts(season.nights),
        **of_games,
        "actions": [action.facts() for action in _actions(season.nights)],
        "copies": [str(file) for file, _, _ in season.copies],
        "damaged": [{"file": str(file), "why": why} for file, why in season.damaged],
    }


def outline(season: Season) -> Outline:
    nights = season.nights
    days = [_day(night) for night in nights if night.day]
    subtitle = counted(len(nights), "night")
    if days:
        subtitle += f", on {days[0]}" if days[0] == days[-1] else f", {days[0]} to {days[-1]}"
    sections = [
        Section("Night by night", _results(nights)),
        Section("How the games went", _how_games_went(nights)),
        *(
            Section(title, blocks)
            for game in games.GAMES
            for title, blocks in games.load(game).figures.sections(_nights_of(game, nights)).items()
        ),
        Section("Wins", _wins(nights)),
        Section("Actions", _action_blocks(nights)),
        Section("Passed over", _passed_over(season)),
    ]
    sections = [each for each in sections if each.blocks]
    # Only a page with right-to-left text in it needs the files to be read again.
    written = Quotations(lambda: (Session(night.file).history.peoples_words() for night in nights))
    return Outline("The season", subtitle, sections=sections, quotations=written)


def _day(night: Night) -> str:
    return f"{night.day.day} {night.day:%b %Y}" if night.day else "no date"


def _nights_of(game: str, nights: Sequence[Night]) -> list[SeasonNight]:
    """Every night, with only this game's records."""
    found = []
    for number, night in enumerate(nights, 1):
        records = [record for name, record in night.records if name == game]
        found.append(SeasonNight(number, _day(night), night.file.stem, records))
    return found


def _results(nights: Sequence[Night]) -> list[ReportBlock]:
    rows = []
    for number, night in enumerate(nights, 1):
        results = "\n".join(record.result for _, record in night.records) or "No game was played."
        rows.append((number, _day(night), shortened(night.title), results))
    return [Grid(("Night", "Date", "Title", "Results"), rows)] if rows else []


def _wins(nights: Sequence[Night]) -> list[ReportBlock]:
    spelled = Spellings()
    wins = Counter(
        (_kind_of(game), spelled(game.record.winner))
        for night in nights
        for game in night.games
        if game.record.winner
    )
    rows = sorted(((*each, n) for each, n in wins.items()), key=lambda row: (row[0], -row[2]))
    return [Grid(("Game", "Winner", "Wins"), rows)] if rows else []


def _actions(nights: Sequence[Night]) -> list[Action]:
    """Each action once, known by its first night and its id. It is done if any night closed it."""
    found: dict[tuple[str, int], Action] = {}
    for night in nights:
        for action in night.actions:
            key = (action.night or night.id, action.id)
            done = action.done or (key in found and found[key].done)
            found[key] = action._replace(done=done)
    return by_urgency(found.values())


def _action_blocks(nights: Sequence[Night]) -> list[ReportBlock]:
    actions = _actions(nights)
    if not actions:
        return []
    closed = sum(1 for action in actions if action.done)
    overdue = sum(1 for action in actions if action.overdue(date.today()))
    counts = f"{len(actions)} opened, {closed} closed and {overdue} overdue."
    if len(actions) > _ACTIONS_LISTED:
        counts += f" These are the {_ACTIONS_LISTED} most urgent; --json lists them all."
    return [Paragraph(counts), action_grid(actions[:_ACTIONS_LISTED])]


def _passed_over(season: Season) -> list[ReportBlock]:
    lines = [why for _, why in season.damaged]
    for copy, kept, alike in season.copies:
        line = f"{copy} is a copy of the night in {kept}."
        if not alike:
            line += (
                " It has events of its own, which are NOT counted. If it is another table, "
                "delete its `id` line; next time, make it with `referee new FILE --after OLD`."
            )
        lines.append(line)
    return [Paragraph(line) for line in lines]
