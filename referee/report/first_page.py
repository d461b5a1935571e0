"""The report's first page, for somebody who was not there: findings, results and actions."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from referee.core.display import Grid, Paragraph, ReportBlock, Style, shortened
from referee.core.story import Chapter, RoundTold
from referee.engine.actions import Action, by_urgency, day_in_words

_LINES = 6
_ROUNDS = 12
"""How many rounds the page tells. A finding comes before any round that has none."""
_WORDS = 1700
"""The characters that those rounds share. The pages that follow have all of them."""
_DECISION = 120

Chapters = Sequence[tuple[str, Chapter]]
"""Each with its game's title."""


class Section(NamedTuple):
    title: str
    blocks: list[ReportBlock]


def rounds(chapters: Chapters) -> list[Section]:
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
        sections.append(Section("Findings", [whose, Grid(("Round", "Decision", "Finding"), rated)]))
    if others := [row(*pair) for pair in shown if not pair[1].rating]:
        title = "The other rounds" if rated else "The rounds"
        sections.append(Section(title, [Grid(("Round", "Decision", "Debrief"), others)]))
    if more := len(told) - len(shown):
        sections[-1].blocks.append(Paragraph(f"The full report has {more} more.", Style.ASIDE))
    return sections


def summary(chapters: Chapters, actions: Sequence[Action]) -> list[Section]:
    held = [line for _, chapter in chapters for line in chapter.held]
    failed = [line for _, chapter in chapters for line in chapter.failed]
    chance = "Chance decides each attack, so the story is no measure of how anybody did."
    sections = [
        Section(
            "How the story ended" + (f": {title}" if len(chapters) > 1 else ""),
            [Grid((), chapter.ending), Paragraph(chance, Style.ASIDE)],
        )
        for title, chapter in chapters
        if chapter.ending
    ]
    if not chapters:
        sections.append(Section("Result", [Paragraph("No game was played in this session.")]))
    if held or failed:
        sections.append(Section("What held", _first_few(held)))
        sections.append(Section("What failed", _first_few(failed)))
    agreed = action_grid(actions) if actions else Paragraph("No action was agreed.")
    return [*sections, Section("Actions", [agreed])]


def _first_few(lines: Sequence[tuple[str, str]]) -> list[ReportBlock]:
    if not lines:
        return [Paragraph("Nothing.")]
    blocks: list[ReportBlock] = [Grid((), lines[:_LINES])]
    if more := len(lines[_LINES:]):
        blocks.append(Paragraph(f"The full report has {more} more.", Style.ASIDE))
    return blocks


def _when(action: Action) -> str:
    if action.done:
        return "Done"
    due = day_in_words(action.due) if action.due else ""
    return f"{due} (overdue)" if action.overdue(date.today()) else due


def action_grid(actions: Sequence[Action]) -> Grid:
    rows = [(each.id, each.text, each.owner or "", _when(each)) for each in by_urgency(actions)]
    return Grid(("No.", "What", "Who", "When"), rows)
