"""The commands that look back at a round: a team's `debrief`, and the referee's `finding`."""

from collections.abc import Iterator, Mapping
from typing import Any

from referee.core import values
from referee.core.audience import REFEREE
from referee.core.call import Call
from referee.core.command import Command
from referee.core.display import Paragraph, shortened
from referee.core.errors import BadInput, Illegal, Orphaned
from referee.core.fields import Field, Syntax, Takes, choice, number, spoken, stored
from referee.core.moves import Move, as_action
from referee.core.result import Result
from referee.games.situation import participants, speakers, view
from referee.games.situation.ratings import Rating
from referee.games.situation.rules import SIDES, Speaker, debriefing_sides
from referee.games.situation.speakers import SPEAKER
from referee.games.situation.state import SITUATION, SituationState

TEXT = Field("text", "The team's account", values.remark, Syntax.ARGUMENT)
ROUND = number("round", "The round it is about", values.whole(1, 10**6))
TEAM = Field("team", "After a draw, the team that speaks", str, metavar="NAME", takes=Takes.NAME)
ROLL = stored("roll", "the event number of the round's roll", int)
FINDING = spoken("text", "What you found")._replace(syntax=Syntax.ARGUMENT)
RATING = choice("rating", "How the Defenders really did", list(Rating))

Event = Mapping[str, Any]


def debrief(call: Call) -> Result:
    """Add a team's account to the last round, or to an earlier one."""
    game = call.section(SITUATION)
    roll = _roll(call, game, "debrief")
    assert game
    about = roll["result"]["round"]
    owed_by: Speaker = SPEAKER.parse(roll["result"]["debrief_by"])
    speaker = _speaker(call, game, roll, owed_by)
    words = call.ask(
        TEXT,
        intro=lambda: view.debrief_blocks(game, about, owed_by),
        seat=None if speaker == "both" else speaker,
    )
    call.keep_if_new(ROLL, roll["n"])
    call.keep_if_new(SPEAKER, speaker)
    if about == game["round"] and "to_debrief" in game:
        heard = debriefing_sides(speaker)
        game["to_debrief"] = [side for side in game["to_debrief"] if side not in heard]

    who = speakers.named(game, speaker)
    # After a draw each team may give its own account, and neither is out of place.
    own_part = owed_by == "both" and (call.gave(TEAM) or TEAM.name in call.inputs)
    notes = [] if own_part else speakers.kept_words(game, about, speaker, owed_by)
    when = ", before the round was corrected" if notes else ""
    return Result(
        f"Debrief added to round {about}.",
        data={"round": about, "speaker": speaker},
        summary=f"Round {about}: Debrief by {who}{when}: {shortened(words)}",
        follow_ups=[as_action(words), as_finding(about)],
        amend_notes=notes,
    )


def as_finding(about: int) -> Move:
    return Move("rate it", "situation.finding", {ROUND.name: about}, key="F")


def finding(call: Call) -> Result:
    """Record how the Defenders really did in a round, in your judgement and whatever the dice.

    No public screen shows it. A later finding for the same round replaces it.
    """
    roll = _roll(call, call.section(SITUATION), "finding")
    about = roll["result"]["round"]
    words = call.ask(FINDING, "") if call.offer(FINDING, "w", "add words") else call.value(FINDING)
    rating = call.ask(
        RATING,
        text=f"Round {about}: how did the Defenders really do, whatever the dice said?",
        intro=lambda: [Paragraph(words)] if words else [],
    )
    call.keep_if_new(ROLL, roll["n"])
    said = f": {shortened(words)}" if words else ""
    return Result(
        f"Finding for round {about}: {rating.label.lower()}.",
        data={"round": about, "rating": rating, "text": words or ""},
        summary=f"Round {about}: Finding, {rating.label.lower()}{said}",
        follow_ups=[as_action(words)] if words else [],
        audience=REFEREE,
    )


def _rolls(call: Call) -> Iterator[Event]:
    """The rolls of the present game, newest first."""
    for event in reversed(call.mode.timeline().events):
        if event["kind"] == "situation.start":
            return
        if event["kind"] == "situation.roll":
            yield event


def _roll(call: Call, game: SituationState | None, what: str) -> Event:
    """The roll that a debrief or finding is about. The first release's name only a round."""
    another_round = call.gave(ROUND) and not call.mode.replaying
    followed = None if another_round else call.earlier(ROLL)
    if followed is not None:
        roll = next((each for each in _rolls(call) if each["n"] == followed), None)
        if roll is None:
            raise Orphaned(f"It is the {what} of event {followed}, which is no longer a round.")
        return roll
    played = game["round"] if game else 0
    if not played:
        raise BadInput(f"No round has been played yet; a {what} follows a `situation roll`.")
    # A team that writes its own account is asked for nothing but its words.
    if played > 1 and not call.flagged(TEAM) and call.offer(ROUND, "#", "an earlier round"):
        about = call.ask(ROUND, played)
    else:
        about = call.value(ROUND, played)
    roll = next((each for each in _rolls(call) if each["result"]["round"] == about), None)
    if roll is None:
        raise BadInput(f"Round {about} has not been played; choose 1 to {played}.")
    return roll


def _speaker(call: Call, game: SituationState, roll: Event, owed_by: Speaker) -> Speaker:
    if call.mode.replaying:
        return call.value(SPEAKER, speakers.first_losers(roll["result"]))
    previous = call.mode.previous
    if side := call.value(TEAM._replace(parse=participants.side_reader(game))):
        if call.gave(TEAM) and side not in debriefing_sides(owed_by):
            losers = speakers.named(game, owed_by)
            raise Illegal("S6", f"That round's debrief is for its losers, {losers}.")
        return SPEAKER.parse(side)
    if previous and previous.get(ROLL.name, roll["n"]) == roll["n"]:
        return SPEAKER.parse(previous.get(SPEAKER.name, speakers.first_losers(roll["result"])))
    waiting = game.get("to_debrief", SIDES) if roll["result"]["round"] == game["round"] else SIDES
    if owed_by == "both" and len(waiting) == 1:
        call.keep(TEAM, waiting[0])
        return waiting[0]
    return owed_by


COMMANDS = (
    Command(
        "situation.debrief",
        debrief,
        'situation debrief "Nobody read the alerts" --round 1',
        (TEXT, ROUND, TEAM, ROLL, SPEAKER),
        key="d",
    ),
    Command(
        "situation.finding",
        finding,
        'situation finding "Nobody owned the alert" --rating major-gaps',
        (FINDING, RATING, ROUND, ROLL),
        key="F",
    ),
)
