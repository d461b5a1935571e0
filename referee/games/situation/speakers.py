"""Whose words a debrief is. They stay that team's when an amend changes who lost the round."""

from collections.abc import Mapping
from typing import Any

from referee.core.fields import Syntax, choice
from referee.games.situation.rules import SIDES, Speaker
from referee.games.situation.state import SituationState, team

SPEAKERS: tuple[Speaker, ...] = (*SIDES, "both")
SPEAKER = choice("speaker", "the debrief's speaker", SPEAKERS, Syntax.STORED)
FIRST_LOSERS = "first_debrief_by"
"""In a roll's result: who had to debrief when it was first ruled, if an amend has changed that."""


def first_losers(result: Mapping[str, Any], otherwise: Speaker = "both") -> Speaker:
    """From a roll's recorded result, who spoke any words that do not name their speaker."""
    found = result.get(FIRST_LOSERS, result.get("debrief_by"))
    return next((speaker for speaker in SPEAKERS if speaker == found), otherwise)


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
    return [
        f"The debrief of round {number} keeps its speaker, {named(game, speaker)}, though now "
        f"{now}. Add theirs with `situation debrief TEXT --round {number}`."
    ]
