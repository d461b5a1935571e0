"""What the report says, whatever form it is given."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from referee import games
from referee.core.chapters import Chapter, Play, RoundTold
from referee.core.command import Game
from referee.core.display import Grid, Paragraph, ReportBlock, Style, shortened
from referee.core.table import About, Moment
from referee.core.values import listed
from referee.engine import rulebook
from referee.engine.checks import check
from referee.engine.night import Action, about_night, action_grids, actions_in
from referee.engine.rulebook import house_rules, spelled
from referee.files.direction import Quotations
from referee.session.history import BOOKKEEPING, History

GamePlay = tuple[Game, Play]


def plays_in(moments: Iterable[Moment]) -> list[GamePlay]:
    """Divide a night's events among its games. Games of one kind come together."""
    by_game: defaultdict[str, list[list[Moment]]] = defaultdict(lambda: [[]])
    for moment in moments:
        if name := games.game_of(moment.event["kind"]):
            if name in moment.before and games.starts(moment.event["kind"]):
                by_game[name].append([])
            by_game[name][-1].append(moment)
    return [
        (games.load(name), Play(own, house_rules(name, own[-1].after, {})))
        for name, plays in by_game.items()
        for own in plays
    ]


_LINES = 6
_ROUNDS = 12
"""How many rounds the page tells. A finding comes before any round that has none."""
_WORDS = 1700
"""The characters that those rounds share. The pages that follow have all of them."""
_DECISION = 120

Chapters = Sequence[tuple[str, Chapter]]
"""Each with its game's title."""


class Topic(NamedTuple):
    title: str
    blocks: list[ReportBlock]


def rounds(chapters: Chapters) -> list[Topic]:
    """Each round of a story with its decision: the findings first, worst first, then the rest."""
    told = [(title, each) for title, chapter in chapters for each in chapter.rounds]
    shown = sorted(told, key=lambda pair: -pair[1].severity)[:_ROUNDS]
    several, share = len(chapters) > 1, _WORDS // max(len(shown), 1)

    def row(title: str, each: RoundTold) -> tuple[str, str, str]:
        words = shortened(each.words, share)
        return (
            f"{title}: {each.heading}" if several else each.heading,
            shortened(each.decision, _DECISION) or "None recorded",
            f"{each.rating}. {words}".strip() if each.rating else words,
        )

    sections = []
    if rated := [row(*pair) for pair in shown if pair[1].rating]:
        whose = Paragraph("The facilitator's judgement of the Defenders, worst first.", Style.ASIDE)
        sections.append(Topic("Findings", [whose, Grid(("Round", "Decision", "Finding"), rated)]))
    if others := [row(*pair) for pair in shown if not pair[1].rating]:
        title = "The other rounds" if rated else "The rounds"
        sections.append(Topic(title, [Grid(("Round", "Decision", "Debrief"), others)]))
    if more := len(told) - len(shown):
        sections[-1].blocks.append(Paragraph(f"The full report has {more} more.", Style.ASIDE))
    return sections


def summary(chapters: Chapters, actions: Sequence[Action]) -> list[Topic]:
    held = [line for _, chapter in chapters for line in chapter.held]
    failed = [line for _, chapter in chapters for line in chapter.failed]
    chance = "Chance decides each attack, so the story is no measure of how anybody did."
    sections = [
        Topic(
            "How the story ended" + (f": {title}" if len(chapters) > 1 else ""),
            [Grid((), chapter.ending), Paragraph(chance, Style.ASIDE)],
        )
        for title, chapter in chapters
        if chapter.ending
    ]
    if not chapters:
        sections.append(Topic("Result", [Paragraph("No game was played in this session.")]))
    if held or failed:
        sections.append(Topic("What held", _first_few(held)))
        sections.append(Topic("What failed", _first_few(failed)))
    agreed: list[ReportBlock] = [*action_grids(actions)] or [Paragraph("No action was agreed.")]
    return [*sections, Topic("Actions", agreed)]


def _first_few(lines: Sequence[tuple[str, str]]) -> list[ReportBlock]:
    if not lines:
        return [Paragraph("Nothing.")]
    blocks: list[ReportBlock] = [Grid((), lines[:_LINES])]
    if more := len(lines[_LINES:]):
        blocks.append(Paragraph(f"The full report has {more} more.", Style.ASIDE))
    return blocks


_GAMES_TOLD_FIRST = 2
_MADE_UP = "This was an exercise with a made-up story. None of the incidents in it really happened."


class Outline(NamedTuple):
    """Everything but `sections` makes the first printed page."""

    title: str
    subtitle: str
    facts: Sequence[tuple[str, str]] = ()
    results: Sequence[tuple[str, Chapter]] = ()
    summary: Sequence[Topic] = ()
    sections: Sequence[Topic] = ()
    findings: Sequence[Topic] = ()
    """These lead the first page."""
    caution: str = ""
    """What a reader must know before anything else."""
    quotations: Quotations = Quotations()


def night_title(history: History, file: Path, played: Sequence[GamePlay]) -> str:
    """The title that was given, or else the file's name if it says anything, or else the games."""
    if title := about_night(history.header.get("title", ""), history.state, ()).get("title"):
        return title
    own = (game.about(play.final).get("title") for game, play in played)
    if names := list(dict.fromkeys(filter(None, own))):
        return listed(names)
    if not re.fullmatch(r"session([-_.].*)?", file.stem, re.IGNORECASE):
        return file.stem.capitalize()
    titles = {rulebook.page(game.name)["title"] for game, _ in played}
    return f"Game night: {titles.pop()}" if len(titles) == 1 else "Game night"


def outline(history: History, file: Path) -> Outline:
    timeline = history.in_force()
    moments = list(timeline.moments())
    played = plays_in(moments)
    chapters = _chapters(played)
    exercises = [about for game, play in played if (about := game.about(play.final))]
    sections = [Topic(title, [Paragraph(each.result), *each.blocks]) for title, each in chapters]
    if len(chapters) > _GAMES_TOLD_FIRST:  # no room for the turning points
        for section, (_, chapter) in zip(sections, chapters, strict=True):
            section.blocks[1:1] = map(Paragraph, chapter.turning_points)
        chapters = [(title, each._replace(turning_points=())) for title, each in chapters]
    if notes := _notes(moments):
        sections.append(Topic("Notes", [Grid((), notes)]))
    if dice := [block for _, chapter in chapters for block in chapter.appendix]:
        sections.append(Topic("The dice", dice))
    if history.events:
        sections.append(Topic("How it was ruled", _fine_print(history, moments)))
    day = history.day
    return Outline(
        night_title(history, file, played),
        f"{day:%A} {day.day} {day:%B %Y}" if day else "",
        _facts(about_night("", history.state, ()), exercises, several=len(chapters) > 1),
        [(title, chapter) for title, chapter in chapters if not chapter.rounds],
        summary(chapters, actions_in(timeline)),
        sections,
        rounds(chapters),
        _MADE_UP if exercises or any(chapter.rounds for _, chapter in chapters) else "",
        Quotations(history.peoples_words),
    )


def _chapters(played: Sequence[GamePlay]) -> Chapters:
    """Each goes by its exercise's title or else its game's, with a number if that recurs."""
    titles, chapters = [], []
    for game, play in played:
        check(game, play.final)
        titles.append(game.about(play.final).get("title") or rulebook.page(game.name)["title"])
        chapters.append(game.chapter(play))
    numbered = [
        f"{title}, game {titles[:place].count(title)}" if titles.count(title) > 1 else title
        for place, title in enumerate(titles, 1)
    ]
    return list(zip(numbered, chapters, strict=True))


def _facts(about: About, exercises: Sequence[About], *, several: bool) -> list[tuple[str, str]]:
    """An objective that was given for the night outranks those of its exercises."""
    own = {each["title"]: each["objective"] for each in exercises if each.get("objective")}
    objectives = [f"{name}: {text}" if several else text for name, text in own.items()]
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
    """The house rules, the assumed numbers that decided something, and the corrections."""
    keys = {key.name: key for game in games.GAMES for key in rulebook.keys(game)}
    means = defaultdict(str, {name: key.means for name, key in keys.items()})
    house = [(key, spelled(v), means[key]) for key, v in sorted(history.state["house"].items())]
    decided = Counter[tuple[str, str]]()
    for event, _, state in moments:
        n, own = event["n"], event.get("rule", {})
        house += [(key, spelled(value), f"For event {n} only") for key, value in own.items()]
        if (started := games.game_of(event["kind"])) and games.starts(event["kind"]):
            house += [
                (key, spelled(value), f"For the game begun at event {n}: {means[key]}")
                for key, value in state[started].get("rules", {}).items()
                if key not in state["house"]
            ]
        for key in event.get("decided", ()):
            game, _, name = key.partition(".")
            if key not in keys:
                decided[key, ""] += 1
            elif key not in own | state["house"] | state.get(game, {}).get("rules", {}):
                value = state["data"][game]["defaults"].get(name, keys[key].default)
                decided[f"{means[key]} ({key})", spelled(value)] += 1
    assumed = [(*each, count) for each, count in sorted(decided.items())]
    corrections = [
        (f"{event['at']:%H:%M}", f"{event['summary']} {event.get('note', '')}".strip())
        for event in history.events
        if event["kind"] in BOOKKEEPING
    ]
    headers = ("Not the game's own word", "Value", "Events")
    return [
        _listed(("Key", "Value", "Meaning"), house, "House rules in force"),
        _listed(headers, assumed, "Assumed numbers and rulings that decided something"),
        _listed((), corrections, "Corrections"),
    ]


def _listed(headers: tuple[str, ...], rows: Sequence[Sequence[object]], title: str) -> Grid:
    return Grid(headers, rows, title) if rows else Grid((), [("None.",)], title)
