"""Whose words a debrief is. They stay that team's when an amend changes who lost the round."""

from referee.core.errors import Advice, Remedy
from referee.core.fields import Syntax, choice
from referee.games.situation.rules import SIDES, Speaker
from referee.games.situation.state import SituationState, team

SPEAKERS: tuple[Speaker, ...] = (*SIDES, "both")
SPEAKER = choice("speaker", "the debrief's speaker", SPEAKERS, Syntax.STORED)


def named(game: SituationState, speaker: Speaker) -> str:
    return "both teams" if speaker == "both" else team(game, speaker)


def kept_words(game: SituationState, number: int, speaker: Speaker, owed_by: Speaker) -> list[str]:
    """What an amend says when it leaves a debrief with a round that its speaker did not lose."""
    if speaker == owed_by:
        return []
    if owed_by == "both":
        now = "it is a draw, so both teams debrief"
    else:
        now = f"{team(game, owed_by)} lost it"
    kept = f"The debrief of round {number} keeps its speaker, {named(game, speaker)}"
    theirs = Remedy("add theirs", "situation.debrief", f"TEXT --round {number}")
    return [Advice(f"{kept}, though now {now}.", theirs)]
