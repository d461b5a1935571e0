"""What a season of nights comes to."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from referee import games
from referee.core.display import Grid, Paragraph, ReportBlock, shortened
from referee.core.names import counted
from referee.core.records import SeasonNight, Spellings
from referee.core.values import Data
from referee.engine.actions import Action, by_urgency
from referee.report import games_played
from referee.report.first_page import Section, action_grid
from referee.report.nights import Night, Season
from referee.report.outline import Outline

_ACTIONS_LISTED = 50


def facts(season: Season) -> Data:
    of_games: Data = {}
    for game in games.GAMES:
        of_games |= games.figures(game).facts(_nights_of(game, season.nights))
    return {
        "nights": [
            {"file": str(n.file), "title": n.title, "date": n.day.isoformat() if n.day else None}
            for n in season.nights
        ],
        "games": games_played.facts(season.nights),
        **of_games,
        "actions": [action.facts() for action in _actions(season.nights)],
        "copies": [str(file) for file, _ in season.copies],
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
        Section("How the games went", games_played.blocks(nights)),
        *(
            Section(title, blocks)
            for game in games.GAMES
            for title, blocks in games.figures(game).sections(_nights_of(game, nights)).items()
        ),
        Section("Wins", _wins(nights)),
        Section("Actions", _action_blocks(nights)),
        Section("Passed over", _passed_over(season)),
    ]
    return Outline("The season", subtitle, sections=[each for each in sections if each.blocks])


def _day(night: Night) -> str:
    return f"{night.day.day} {night.day:%b %Y}" if night.day else "no date"


def _nights_of(game: str, nights: Sequence[Night]) -> list[SeasonNight]:
    """Every night, with only this game's records."""
    found = []
    for number, night in enumerate(nights, 1):
        records = [each.record for each in night.games if each.name == game]
        found.append(SeasonNight(number, _day(night), night.file.stem, records))
    return found


def _results(nights: Sequence[Night]) -> list[ReportBlock]:
    rows = []
    for number, night in enumerate(nights, 1):
        results = "\n".join(game.record.result for game in night.games) or "No game was played."
        rows.append((number, _day(night), shortened(night.title), results))
    return [Grid(("Night", "Date", "Title", "Results"), rows)] if rows else []


def _wins(nights: Sequence[Night]) -> list[ReportBlock]:
    spelled = Spellings()
    wins = Counter(
        (games_played.kind_of(game), spelled(game.record.winner))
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
    for copy, kept in season.copies:
        line = f"{copy} is a copy of the night in {kept}."
        if copy in season.diverged:
            line += (
                " It has events of its own, which are NOT counted. If it is another table, "
                "delete its `id` line; next time, make it with `referee new FILE --after OLD`."
            )
        lines.append(line)
    return [Paragraph(line) for line in lines]
