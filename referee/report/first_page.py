"""The report's first page, for somebody who was not there: findings, results and actions."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from referee import games
from referee.core.display import Grid, Paragraph, ReportBlock, Style, shortened
from referee.core.story import Chapter, Moment
from referee.engine.actions import Action, by_urgency, day_in_words

_LINES = 6
_STORIES = 2
_FINDING = 270  # characters; its round has all of it
_DECISION = 120
_ACTION = 160

Chapters = Sequence[tuple[str, Chapter]]
"""Each with its game's title."""
Owed = dict[tuple[int, int], list[Action]]
"""Actions by the finding that they go with: its chapter's place, and its round."""


class Section(NamedTuple):
    title: str
    blocks: list[ReportBlock]


def actions_of_findings(
    chapters: Chapters, moments: Sequence[Moment], actions: Sequence[Action]
) -> Owed:
    """An action goes with the round that the last game event before it was about."""
    about = {
        event: (place, number)
        for place, (_, chapter) in enumerate(chapters)
        for event, number in chapter.rounds.items()
    }
    rated = {(place, f.round) for place, (_, each) in enumerate(chapters) for f in each.findings}
    noted = {action.event: action for action in actions}
    owed: Owed = defaultdict(list)
    subject = None
    for moment in moments:
        if games.game_of(moment.event["kind"]):
            subject = about.get(moment.event["n"])
        elif subject and subject in rated and moment.event["n"] in noted:
            owed[subject].append(noted[moment.event["n"]])
    return dict(owed)


def findings(chapters: Chapters, owed: Owed) -> list[Section]:
    found = [(place, f) for place, (_, each) in enumerate(chapters) for f in each.findings]
    several_games = len({place for place, _ in found}) > 1
    rows = []
    for place, finding in sorted(found, key=lambda pair: -pair[1].severity):
        where = [chapters[place][0] if several_games else "", f"Round {finding.round}"]
        heading = ", ".join(filter(None, [*where, finding.title]))
        decision = shortened(finding.decision, _DECISION)
        lines = [f"{heading} · Decision: {decision}" if decision else heading]
        lines += [shortened(finding.words, _FINDING)] if finding.words else []
        lines += map(_action_line, by_urgency(owed.get((place, finding.round), ())))
        rows.append((finding.rating, "\n".join(lines)))
    whose = Paragraph("The facilitator's judgement of the Defenders, worst first.", Style.ASIDE)
    return [Section("Findings", [whose, Grid((), rows)])] if rows else []


def summary(chapters: Chapters, actions: Sequence[Action], owed: Owed) -> list[Section]:
    held = [line for _, chapter in chapters for line in chapter.held]
    failed = [line for _, chapter in chapters for line in chapter.failed]
    stories = [(title, chapter.story) for title, chapter in chapters if chapter.story]
    sections = [
        Section("The game's result" + (f": {title}" if len(chapters) > 1 else ""), list(story))
        for title, story in stories[:_STORIES]
    ]
    if not chapters:
        sections.append(Section("Result", [Paragraph("No game was played in this session.")]))
    if held or failed:
        sections.append(Section("What held", _first_few(held)))
        sections.append(Section("What failed", _first_few(failed)))
    shown = {action.id for each in owed.values() for action in each}
    if others := [action for action in actions if action.id not in shown]:
        sections.append(Section("Other actions" if shown else "Actions", [action_grid(others)]))
    elif not actions:
        sections.append(Section("Actions", [Paragraph("No action was agreed.")]))
    return sections


def _first_few(lines: Sequence[tuple[str, str]]) -> list[ReportBlock]:
    if not lines:
        return [Paragraph("Nothing.")]
    blocks: list[ReportBlock] = [Grid((), lines[:_LINES])]
    if more := len(lines[_LINES:]):
        blocks.append(Paragraph(f"And {more} more, in the pages that follow.", Style.ASIDE))
    return blocks


def _standing(action: Action) -> tuple[str, str, str]:
    """Its owner, its date and its status."""
    status = "Done" if action.done else "Overdue" if action.overdue(date.today()) else "Open"
    return (
        action.owner or "Nobody yet",
        day_in_words(action.due) if action.due else "No date",
        status,
    )


def _action_line(action: Action) -> str:
    owner, due, status = _standing(action)
    words = shortened(action.text, _ACTION)
    return f"→ Action {action.id} ({owner}, {due}, {status.lower()}): {words}"


def action_grid(actions: Sequence[Action]) -> Grid:
    rows = [(action.id, action.text, *_standing(action)) for action in by_urgency(actions)]
    return Grid(("Id", "Action", "Owner", "Due", "Status"), rows)
