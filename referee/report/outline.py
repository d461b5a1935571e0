"""What the report says, whatever form it is given."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from referee import games
from referee.core.display import Grid, Paragraph, ReportBlock
from referee.core.names import listed
from referee.core.nights import About
from referee.core.story import Chapter, Moment
from referee.engine import rulebook
from referee.engine.about import about_night
from referee.engine.actions import actions_in
from referee.engine.checks import check
from referee.report import first_page
from referee.report.first_page import Chapters, Section
from referee.report.plays import Played, plays_in
from referee.session.history import BOOKKEEPING, History

_GAMES_TOLD_FIRST = 2
_MADE_UP = "This was an exercise with a made-up story. None of the incidents in it really happened."


class Outline(NamedTuple):
    """Everything but `sections` makes the first printed page."""

    title: str
    subtitle: str
    facts: Sequence[tuple[str, str]] = ()
    results: Sequence[tuple[str, Chapter]] = ()
    summary: Sequence[Section] = ()
    sections: Sequence[Section] = ()
    findings: Sequence[Section] = ()
    """These lead the first page."""
    caution: str = ""
    """What a reader must know before anything else."""


def night_title(history: History, file: Path, played: Sequence[Played]) -> str:
    """The title that was given, or else the file's name if it says anything, or else the games."""
    if title := about_night(history.header.get("title", ""), history.state, ()).get("title"):
        return title
    own = (each.game.about(each.play.moments[-1].after).get("title") for each in played)
    if names := list(dict.fromkeys(filter(None, own))):
        return listed(names)
    if not re.fullmatch(r"session([-_.].*)?", file.stem, re.IGNORECASE):
        return file.stem.capitalize()
    titles = {rulebook.page(each.game.name)["title"] for each in played}
    return f"Game night: {titles.pop()}" if len(titles) == 1 else "Game night"


def outline(history: History, file: Path) -> Outline:
    timeline = history.in_force()
    moments = list(timeline.moments())
    played = plays_in(moments)
    chapters = []
    for title, game, play in played:
        for moment in play.moments:
            check(game, moment.after)
        chapters.append((title, game.chapter(play)))
    chapters = _by_their_names(chapters)
    sections = [Section(title, [Paragraph(each.result), *each.blocks]) for title, each in chapters]
    if len(chapters) > _GAMES_TOLD_FIRST:  # no room for the turning points
        for section, (_, chapter) in zip(sections, chapters, strict=True):
            section.blocks[1:1] = map(Paragraph, chapter.turning_points)
        chapters = [(title, each._replace(turning_points=())) for title, each in chapters]
    if notes := _notes(moments):
        sections.append(Section("Notes", [Grid((), notes)]))
    if dice := [block for _, chapter in chapters for block in chapter.appendix]:
        sections.append(Section("The dice", dice))
    if history.events:
        sections.append(Section("How it was ruled", _fine_print(history, moments)))
    day = history.day
    return Outline(
        night_title(history, file, played),
        f"{day:%A} {day.day} {day:%B %Y}" if day else "",
        _facts(about_night("", history.state, ()), chapters),
        [(title, chapter) for title, chapter in chapters if not chapter.rounds],
        first_page.summary(chapters, actions_in(timeline)),
        sections,
        first_page.rounds(chapters),
        _MADE_UP if any(chapter.rounds or chapter.name for _, chapter in chapters) else "",
    )


def _by_their_names(chapters: Chapters) -> list[tuple[str, Chapter]]:
    """An exercise goes by its own name, and by a number too if it was played more than once."""
    times, so_far = Counter(chapter.name for _, chapter in chapters), Counter[str]()
    named = []
    for title, chapter in chapters:
        so_far[chapter.name] += 1
        number = f", game {so_far[chapter.name]}" if times[chapter.name] > 1 else ""
        named.append((chapter.name + number if chapter.name else title, chapter))
    return named


def _facts(about: About, chapters: Chapters) -> list[tuple[str, str]]:
    """An objective that was given for the night outranks those of its exercises."""
    own = {chapter.name: chapter.objective for _, chapter in chapters if chapter.objective}
    objectives = [f"{name}: {text}" if len(chapters) > 1 else text for name, text in own.items()]
    facts = {
        "Objective": about.get("objective", "\n".join(objectives)),
        "Facilitator": about.get("facilitator"),
        "Attendees": ", ".join(about.get("attendees", ())),
    }
    return [(label, value) for label, value in facts.items() if value]


def _notes(moments: Sequence[Moment]) -> list[tuple[str, str]]:
    """Those that belong to no game. A game's chapter has each of its own beside its event."""
    notes = []
    for moment in moments:
        event, time = moment.event, f"{moment.event['at']:%H:%M}"
        if event["kind"] == "note" and not moment.inputs.get("action"):
            notes.append((time, moment.inputs["text"]))
        if "note" in event and not games.game_of(event["kind"]):
            notes.append((time, f"{moment.summary}\nNote: {event['note']}"))
    return notes


def _fine_print(history: History, moments: list[Moment]) -> list[ReportBlock]:
    keys = {key.name: key for game in games.GAMES for key in rulebook.keys(game)}

    def means(key: str) -> str:
        return keys[key].means if key in keys else ""

    house = [
        (key, rulebook.spelled(v), means(key)) for key, v in sorted(history.state["house"].items())
    ]
    decided = Counter[tuple[str, str]]()
    for moment in moments:
        own = moment.event.get("rule", {})
        house += [
            (k, rulebook.spelled(v), f"For event {moment.event['n']} only") for k, v in own.items()
        ]
        kind = moment.event["kind"]
        started = games.game_of(kind) if games.starts(kind) else None
        house += [
            (k, rulebook.spelled(v), f"For the game begun at event {moment.event['n']}: {means(k)}")
            for k, v in (moment.after[started].get("rules", {}) if started else {}).items()
            if k not in moment.after["house"]
        ]
        for key in moment.event.get("decided", ()):
            game, _, name = key.partition(".")
            if key not in keys:
                decided[key, ""] += 1
            elif key not in own | moment.after["house"] | moment.after.get(game, {}).get(
                "rules", {}
            ):
                value = moment.after["data"][game]["defaults"].get(name, keys[key].default)
                decided[f"{means(key)} ({key})", rulebook.spelled(value)] += 1
    corrections = [
        (f"{event['at']:%H:%M}", f"{event['summary']} {event.get('note', '')}".strip())
        for event in history.events
        if event["kind"] in BOOKKEEPING
    ]
    return [
        _listed(("Key", "Value", "Meaning"), house, "House rules in force"),
        _listed(
            ("Not the game's own word", "Value", "Events"),
            [(*each, count) for each, count in sorted(decided.items())],
            "Assumed numbers and rulings that decided something",
        ),
        _listed((), corrections, "Corrections"),
    ]


def _listed(headers: tuple[str, ...], rows: Sequence[Sequence[object]], title: str) -> Grid:
    return Grid(headers, rows, title) if rows else Grid((), [("None.",)], title)
