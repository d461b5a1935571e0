"""A season: reading many sessions into small records, each night once, and what they come to."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from itertools import accumulate
from pathlib import Path
from statistics import median
from typing import NamedTuple

from referee import games
from referee.core.chapters import Record, SeasonNight, Spellings, grid_if_any, out_of
from referee.core.display import Paragraph, ReportBlock, shortened
from referee.core.errors import NONSENSE, BadInput
from referee.core.playtest import wilson, with_interval
from referee.core.table import Moment
from referee.core.values import Data, counted
from referee.engine import rulebook
from referee.engine.bad_events import why_unreadable
from referee.engine.night import Action, action_grids, actions_in, by_urgency
from referee.engine.requests import Catalog
from referee.files.direction import Quotations
from referee.files.disk import read_bytes
from referee.report.outline import Outline, Topic, night_title, plays_in
from referee.session.history import History
from referee.session.store import Session

MOST_FILES = 10_000
_SESSION_MARKS = rb"^(\xef\xbb\xbf)?[ \t]*(format *= *[0-9]|\[\[event\]\]|# A referee session|\0)"
_ACTIONS_LISTED = 50
_LEFT_OUT = "A draw, or a game with no winner, is left out of the first player's figures."
_LENGTHS = "A length is the median of the games that ended, with the shortest and the longest."


class NightGame(NamedTuple):
    """A game that was begun, and when it was played."""

    name: str
    record: Record
    began: float
    """As a timestamp."""
    minutes: float
    """From its first event to the one that ended it, or else to its last."""
    over: bool


class Night(NamedTuple):
    file: Path
    id: str
    events: tuple[int, ...]
    """A hash of each event, enough to tell an older copy of a night from another night."""
    title: str
    day: date | None
    order: tuple[float, int]
    """When it began, and then how many nights it follows."""
    records: Sequence[Record]
    """In the order that they began."""
    games: Sequence[NightGame]
    """The same, without any quick rulings that were made with no game."""
    actions: Sequence[Action]


class Season(NamedTuple):
    nights: list[Night]
    copies: dict[Path, str]
    damaged: dict[Path, str]
    """These two hold the files that were passed over, and why."""


def write_up(
    catalog: Catalog, places: Iterable[Path], progress: Callable[[int, int], None]
) -> tuple[Outline, Data]:
    """The season of these files and folders, as an outline and as JSON.

    Stored results are trusted, since ruling every event again would take too long. If they cannot
    be added up, each night that fails by itself is counted as damaged.
    """
    season = _read(catalog, _files(places), progress)
    try:
        return _told(season)
    except (BadInput, *NONSENSE):
        for night in list(season.nights):
            try:
                _told(Season([night], {}, {}))
            except (BadInput, *NONSENSE):
                season.nights.remove(night)
                season.damaged[night.file] = _fault_in(catalog, night.file)
        return _told(season)


def _files(places: Iterable[Path]) -> dict[Path, bool]:
    """Every file to read, and whether it was named outright. One that is met twice is read once."""
    found: dict[Path, tuple[Path, bool]] = {}
    for place in places:
        if place.is_dir():
            for file in sorted(place.iterdir()):
                if file.suffix.lower() == ".toml" and file.is_file() and file.name[0] != ".":
                    found.setdefault(file.resolve(), (file, False))
        elif place.exists():
            found[place.resolve()] = (place, True)
        else:
            raise BadInput(f"There is no file or folder called {place}.")
        if len(found) > MOST_FILES:
            raise BadInput(f"A season holds at most {MOST_FILES:,} files; name fewer.")
    return dict(found.values())


def _read(
    catalog: Catalog, files: dict[Path, bool], progress: Callable[[int, int], None]
) -> Season:
    season = Season([], {}, {})
    by_id: defaultdict[str, list[Night]] = defaultdict(list)
    for done, (file, named) in enumerate(files.items()):
        progress(done, len(files))
        try:
            history = Session(file).history
        except BadInput as error:
            if named or _looks_like_a_session(file):
                season.damaged[file] = str(error)
            continue
        try:
            night = _night(file, history)
        except (BadInput, *NONSENSE):
            season.damaged[file] = _fault_in(catalog, file)
        else:
            id_is_stored = history.id == history.night
            season.copies.update(_keep_once(night, by_id[night.id], id_is_stored))
    season.nights.extend(night for nights in by_id.values() for night in nights)
    season.nights.sort(key=lambda night: (night.order, night.file))
    return season


def _looks_like_a_session(file: Path) -> bool:
    try:
        return bool(re.search(_SESSION_MARKS, read_bytes(file), re.MULTILINE))
    except BadInput:
        return True  # there is no telling, so it is named


def _fault_in(catalog: Catalog, file: Path) -> str:
    return why_unreadable(catalog, Session(file)) or f"{file} has an event that cannot be read."


def _keep_once(night: Night, namesakes: list[Night], id_is_stored: bool) -> dict[Path, str]:
    """Add a night to those with its id. If one is the same night, give back the shorter copy."""
    for index, other in enumerate(namesakes):
        shorter, longer = sorted((night, other), key=lambda each: len(each.events))
        alike = longer.events[: len(shorter.events)] == shorter.events
        if id_is_stored or alike:
            namesakes[index] = longer
            why = f"{shorter.file} is a copy of the night in {longer.file}."
            if not alike:
                why += (
                    " It has events of its own, which are NOT counted. If it is another table, "
                    "delete its `id` line; next time, make it with `referee new FILE --after OLD`."
                )
            return {shorter.file: why}
    namesakes.append(night)
    return {}


def _night(file: Path, history: History) -> Night:
    timeline = history.in_force()
    played = plays_in(timeline.moments())
    places = {event["n"]: place for place, event in enumerate(timeline.events)}
    records, begun = {}, {}  # by where in the log each game began, or else its first quick ruling
    for game, play in played:
        tracked = [moment for moment in play.moments if game.name in moment.after]
        place = places[(tracked or play.moments)[0].event["n"]]
        records[place] = game.record(play)
        if tracked:
            begun[place] = _timed(game.name, records[place], tracked)
    began = history.events[0]["at"] if history.events else history.header.get("created")
    earlier = history.header["follows"]["nights"] if "follows" in history.header else []
    return Night(
        file=file,
        id=history.id,
        events=tuple(hash((event["at"], event["summary"])) for event in history.events),
        title=night_title(history, file, played),
        day=history.day,
        order=(began.timestamp() if began else 0, len(earlier)),
        records=[records[place] for place in sorted(records)],
        games=[begun[place] for place in sorted(begun)],
        actions=actions_in(timeline),
    )


def _timed(name: str, record: Record, moments: Sequence[Moment]) -> NightGame:
    last = len(moments) - 1
    while last and moments[last].before[name]["over"]:
        last -= 1
    # An event that `amend` slipped in has the amend's time, but it happened before those after it.
    times = [moment.event["at"].timestamp() for moment in moments]
    began, ended = min(times), min(times[last:])
    over = bool(moments[-1].after[name]["over"])
    return NightGame(name, record, began, (ended - began) / 60, over)


def _told(season: Season) -> tuple[Outline, Data]:
    nights, actions = season.nights, _actions(season.nights)
    every_game = [game for night in nights for game in night.games]
    numbered = [
        SeasonNight(number, _day(night), night.file.stem, night.records)
        for number, night in enumerate(nights, 1)
    ]
    sections = {
        "Night by night": _results(nights),
        "How the games went": _how_games_went(every_game),
    }
    facts: Data = {
        "nights": [
            {"file": str(n.file), "title": n.title, "date": n.day.isoformat() if n.day else None}
            for n in nights
        ],
        "games": _game_facts(nights),
    }
    for name in games.GAMES:
        own_sections, own_facts = games.load(name).season(numbered)
        sections |= own_sections
        facts |= own_facts
    sections |= {
        "Wins": _wins(every_game),
        "Actions": _action_blocks(actions),
        "Passed over": [Paragraph(why) for why in (season.damaged | season.copies).values()],
    }
    facts |= {
        "actions": [action.facts() for action in actions],
        "copies": [str(file) for file in season.copies],
        "damaged": [{"file": str(file), "why": why} for file, why in season.damaged.items()],
    }
    shown = [Topic(title, blocks) for title, blocks in sections.items() if blocks]
    # Only a page with right-to-left text in it needs the files to be read again.
    written = Quotations(lambda: (Session(night.file).history.peoples_words() for night in nights))
    return Outline("The season", _subtitle(nights), sections=shown, quotations=written), facts


def _subtitle(nights: Sequence[Night]) -> str:
    subtitle = counted(len(nights), "night")
    if days := [_day(night) for night in nights if night.day]:
        subtitle += f", on {days[0]}" if days[0] == days[-1] else f", {days[0]} to {days[-1]}"
    return subtitle


def _day(night: Night) -> str:
    return f"{night.day.day} {night.day:%b %Y}" if night.day else "no date"


def _results(nights: Sequence[Night]) -> list[ReportBlock]:
    rows = []
    for number, night in enumerate(nights, 1):
        results = "\n".join(record.result for record in night.records) or "No game was played."
        rows.append((number, _day(night), shortened(night.title), results))
    return grid_if_any(("Night", "Date", "Title", "Results"), rows)


def _game_facts(nights: Sequence[Night]) -> list[Data]:
    """Every game in the order that it began. Within a night, the log outranks the clock."""
    found: list[tuple[float, Data]] = []
    for night in nights:
        starts = accumulate((game.began for game in night.games), max)
        for game, began in zip(night.games, starts, strict=True):
            record = game.record
            spelled = str.lower if record.by_colour else str
            told = {
                "game": game.name,
                "file": str(night.file),
                "first": record.first and spelled(record.first),
                "winner": record.winner and spelled(record.winner),
                "turns": record.turns,
                "minutes": round(game.minutes, 1),
                "over": game.over,
                "draw": record.draw,
                "computer": record.computer,
            }
            found.append((began, told))
    return [told for _, told in sorted(found, key=lambda pair: pair[0])]


def _kind_of(game: NightGame) -> str:
    """The game's title, and whatever makes its figures unlike those of two people's games."""
    title: str = rulebook.page(game.name)["title"]
    if game.record.computer:
        return f"{title}, with the computer"
    return f"{title}, {game.record.players} players" if game.record.players > 2 else title


def _how_games_went(every_game: Sequence[NightGame]) -> list[ReportBlock]:
    """For each kind of game, how often the first player won and how long it took."""
    by_kind: defaultdict[str, list[NightGame]] = defaultdict(list)
    for game in every_game:
        by_kind[_kind_of(game)].append(game)
    firsts, lengths = [], []
    for kind, own in sorted(by_kind.items()):
        if any(game.record.first for game in own):
            firsts.append((kind, *_first_players(own)))
        ended = [game for game in own if game.over]
        turns = [game.record.turns for game in ended if game.record.turns is not None]
        minutes = [round(game.minutes) for game in ended]
        lengths.append((kind, out_of(len(ended), len(own)), _spread(turns), _spread(minutes)))
    headers = ("Game", "First player won", "Share (95% interval)")
    going_first = grid_if_any(headers, firsts, "Going first", _LEFT_OUT)
    return going_first + grid_if_any(
        ("Game", "Ended", "Turns", "Minutes"), lengths, "Length", _LENGTHS
    )


def _first_players(games: Sequence[NightGame]) -> tuple[str, str]:
    won = [game.record.winner == game.record.first for game in games if game.record.winner]
    if not won:
        return "no winner yet", "–"
    return out_of(sum(won), len(won)), with_interval(wilson(sum(won) / len(won), len(won)))


def _spread(lengths: Sequence[int]) -> str:
    """As "6.5 (4–9)"."""
    if not lengths:
        return "–"
    middle, least, most = f"{median(lengths):.1f}".removesuffix(".0"), min(lengths), max(lengths)
    return middle if least == most else f"{middle} ({least}–{most})"


def _wins(every_game: Sequence[NightGame]) -> list[ReportBlock]:
    spelled = Spellings()
    wins = Counter(
        (_kind_of(game), spelled(game.record.winner)) for game in every_game if game.record.winner
    )
    rows = sorted(((*each, n) for each, n in wins.items()), key=lambda row: (row[0], -row[2]))
    return grid_if_any(("Game", "Winner", "Wins"), rows)


def _actions(nights: Sequence[Night]) -> list[Action]:
    """Each action once, known by its first night and its id. It is done if any night closed it."""
    found: dict[tuple[str, int], Action] = {}
    for night in nights:
        for action in night.actions:
            key = (action.night or night.id, action.id)
            done = action.done or (key in found and found[key].done)
            found[key] = action._replace(done=done)
    return by_urgency(found.values())


def _action_blocks(actions: Sequence[Action]) -> list[ReportBlock]:
    if not actions:
        return []
    closed = sum(1 for action in actions if action.done)
    overdue = sum(1 for action in actions if action.overdue(date.today()))
    counts = f"{len(actions)} opened, {closed} closed and {overdue} overdue."
    if len(actions) > _ACTIONS_LISTED:
        counts += f" These are the {_ACTIONS_LISTED} most urgent; --json lists them all."
    return [Paragraph(counts), *action_grids(actions[:_ACTIONS_LISTED])]
