"""Reading many sessions into small records, each night once."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from referee.core.chapters import Record
from referee.core.errors import NONSENSE, BadInput
from referee.core.table import Timeline
from referee.engine.bad_events import why_unreadable
from referee.engine.night import Action, actions_in
from referee.engine.requests import Catalog
from referee.files.disk import read_bytes
from referee.report.outline import Played, night_title, plays_in
from referee.session.history import History
from referee.session.store import Session

MOST_FILES = 10_000
_SESSION_MARKS = rb"^(\xef\xbb\xbf)?[ \t]*(format *= *[0-9]|\[\[event\]\]|# A referee session|\0)"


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
    id_is_stored: bool
    events: tuple[int, ...]
    """A hash of each event, enough to tell an older copy of a night from another night."""
    title: str
    day: date | None
    order: tuple[float, int]
    """When it began, and then how many nights it follows."""
    records: Sequence[tuple[str, Record]]
    """Each with its game's name, in the order that they began."""
    games: Sequence[NightGame]
    """The same, without any quick rulings that were made with no game."""
    actions: Sequence[Action]


class Season(NamedTuple):
    nights: list[Night]
    copies: list[tuple[Path, Path, bool]]
    """Each file passed over, the one with the same night, and whether that has all its events."""
    damaged: list[tuple[Path, str]]


def read_season(
    catalog: Catalog, places: Iterable[Path], progress: Callable[[int, int], None]
) -> Season:
    files = _files(places)
    season = Season([], [], [])
    by_id: dict[str, list[Night]] = {}
    for done, (file, named) in enumerate(files.items()):
        progress(done, len(files))
        try:
            session = Session(file)
        except BadInput as error:
            if named or _looks_like_a_session(file):
                season.damaged.append((file, str(error)))
            continue
        try:
            night = _night(file, session.history)
        except (BadInput, *NONSENSE):
            # Stored results are trusted here, since ruling every event again would take too long.
            season.damaged.append((file, _fault_in(catalog, file)))
        else:
            _keep_once(night, by_id.setdefault(night.id, []), season)
    season.nights.extend(night for nights in by_id.values() for night in nights)
    season.nights.sort(key=lambda night: (night.order, night.file))
    return season


def without_bad_nights(
    catalog: Catalog, season: Season, write: Callable[[Season], object]
) -> Season:
    """Count as damaged each night on which `write` fails when it is the only one."""
    good, damaged = [], list(season.damaged)
    for night in season.nights:
        try:
            write(Season([night], [], []))
        except (BadInput, *NONSENSE):
            damaged.append((night.file, _fault_in(catalog, night.file)))
        else:
            good.append(night)
    return season._replace(nights=good, damaged=damaged)


def _fault_in(catalog: Catalog, file: Path) -> str:
    return why_unreadable(catalog, Session(file)) or f"{file} has an event that cannot be read."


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


def _looks_like_a_session(file: Path) -> bool:
    try:
        return bool(re.search(_SESSION_MARKS, read_bytes(file), re.MULTILINE))
    except BadInput:
        return True  # there is no telling, so it is named


def _night(file: Path, history: History) -> Night:
    timeline = history.in_force()
    played = plays_in(timeline.moments())
    records = [(each, each.game.record(each.play)) for each in _as_they_began(played, timeline)]
    began = history.events[0]["at"] if history.events else history.header.get("created")
    earlier = history.header["follows"]["nights"] if "follows" in history.header else []
    return Night(
        file=file,
        id=history.id,
        id_is_stored=history.id == history.night,
        events=tuple(hash((event["at"], event["summary"])) for event in history.events),
        title=night_title(history, file, played),
        day=history.day,
        order=(began.timestamp() if began else 0, len(earlier)),
        records=[(each.game.name, record) for each, record in records],
        games=[game for each, record in records if (game := _timed(each, record))],
        actions=actions_in(timeline),
    )


def _timed(played: Played, record: Record) -> NightGame | None:
    name = played.game.name
    moments = [moment for moment in played.play.moments if name in moment.after]
    if not moments:
        return None
    last = len(moments) - 1
    while last and moments[last].before[name]["over"]:
        last -= 1
    # An event that `amend` slipped in has the amend's time, but it happened before those after it.
    times = [moment.event["at"].timestamp() for moment in moments]
    began, ended = min(times), min(times[last:])
    over = bool(moments[-1].after[name]["over"])
    return NightGame(name, record, began, (ended - began) / 60, over)


def _as_they_began(played: Sequence[Played], timeline: Timeline) -> list[Played]:
    places = {event["n"]: place for place, event in enumerate(timeline.events)}

    def place(each: Played) -> int:
        moments = each.play.moments
        first = next((moment for moment in moments if each.game.name in moment.after), moments[0])
        return places[first.event["n"]]

    return sorted(played, key=place)


def _keep_once(night: Night, namesakes: list[Night], season: Season) -> None:
    """Add a night to those with its id, unless one is the same night. The longer copy stays."""
    for index, other in enumerate(namesakes):
        shorter, longer = sorted((night, other), key=lambda each: len(each.events))
        alike = longer.events[: len(shorter.events)] == shorter.events
        if night.id_is_stored or alike:
            namesakes[index] = longer
            season.copies.append((shorter.file, longer.file, alike))
            return
    namesakes.append(night)
