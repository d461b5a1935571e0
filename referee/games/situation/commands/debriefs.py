"""The commands that look back at a round: a team's `debrief`, and the referee's `finding`."""

from functools import partial

from referee.core import values
from referee.core.command import begun, command
from referee.core.display import REFEREE, Paragraph, shortened
from referee.core.errors import Advice, BadInput, Illegal, Orphaned, Remedy
from referee.core.fields import Field, Inputs, Syntax, Takes, choice, number, spoken, stored
from referee.core.form import Form
from referee.core.result import Event, Move, Result, as_action
from referee.core.table import Table
from referee.games.situation import participants, view
from referee.games.situation.rules import SIDES, Speaker, debriefing_sides
from referee.games.situation.state import SITUATION, Rating, SituationState, team

TEXT = Field("text", "The team's account", values.remark, Syntax.ARGUMENT)
ROUND = number("round", "The round it is about", values.whole(1, 10**6))
TEAM = Field("team", "After a draw, the team that speaks", str, metavar="NAME", takes=Takes.NAME)
ROLL = stored("roll", "the event number of the round's roll", int)
_SPEAKERS: tuple[Speaker, ...] = (*SIDES, "both")
SPEAKER = choice("speaker", "the debrief's speaker", _SPEAKERS, Syntax.STORED)
FINDING = spoken("text", "What you found")._replace(syntax=Syntax.ARGUMENT)
RATING = choice("rating", "How the Defenders really did", list(Rating))


def ask_debrief(form: Form) -> None:
    roll = _ask_roll(form, "debrief")
    game, about = SITUATION.of(form.state), roll["result"]["round"]
    owed_by: Speaker = SPEAKER.parse(roll["result"]["debrief_by"])
    speaker = _ask_speaker(form, game, about, owed_by)
    form.ask(
        TEXT,
        intro=lambda: view.debrief_blocks(game, about, owed_by),
        seat=None if speaker == "both" else speaker,
    )
    form.keep(SPEAKER, speaker)


@command(
    "situation.debrief",
    '"Nobody read the alerts" --round 1',
    (TEXT, ROUND, TEAM, ROLL, SPEAKER),
    key="d",
    ask=ask_debrief,
)
def debrief(table: Table, inputs: Inputs) -> Result:
    """Add a team's account to the last round, or to an earlier one."""
    roll = _followed(table, inputs[ROLL], "debrief")
    game, about, words = begun(table, SITUATION), roll["result"]["round"], inputs[TEXT]
    owed_by: Speaker = SPEAKER.parse(roll["result"]["debrief_by"])
    speaker: Speaker = SPEAKER.parse(inputs[SPEAKER])
    if about == game["round"] and "to_debrief" in game:
        heard = debriefing_sides(speaker)
        game["to_debrief"] = [side for side in game["to_debrief"] if side not in heard]

    # After a draw each team may give its own account, and neither is out of place.
    own_part = owed_by == "both" and inputs.has(TEAM)
    notes = [] if own_part else kept_words(game, about, speaker, owed_by)
    when = ", before the round was corrected" if notes else ""
    return Result(
        f"Debrief added to round {about}.",
        data={"round": about, "speaker": speaker},
        summary=f"Debrief by {team(game, speaker)}{when}: {shortened(words)}",
        stage=f"Round {about}",
        follow_ups=[as_action(words), as_finding(about)],
        if_amended=lambda recorded: notes,
    )


def as_finding(about: int) -> Move:
    return Move("rate it", "situation.finding", {ROUND.name: about}, key="F")


def kept_words(game: SituationState, number: int, speaker: Speaker, owed_by: Speaker) -> list[str]:
    """What an amend says when it leaves a debrief with a round that its speaker did not lose."""
    if speaker == owed_by:
        return []
    if owed_by == "both":
        now = "it is a draw, so both teams debrief"
    else:
        now = f"{team(game, owed_by)} lost it"
    kept = f"The debrief of round {number} keeps its speaker, {team(game, speaker)}"
    theirs = Remedy("add theirs", "situation.debrief", f"TEXT --round {number}")
    return [Advice(f"{kept}, though now {now}.", theirs)]


def ask_finding(form: Form) -> None:
    """Ask for the rating. A second finding keeps the first's words, unless it is given others."""
    roll = _ask_roll(form, "finding")
    findings = (e for e in form.this_game(SITUATION) if e["kind"] == "situation.finding")
    old = next((e["result"] for e in findings if e["inputs"][ROLL.name] == roll["n"]), None)
    words = form.offer(FINDING, "w", "add words", suggested=old and old["text"])
    if old:
        form.reminders.append(f"It replaces the finding “{_in_brief(old['rating'], old['text'])}”.")
        if words is None:
            form.keep(FINDING, old["text"] or None)
    form.ask(
        RATING,
        text=f"Round {roll['result']['round']}: how did the Defenders really do, whatever the "
        "dice said?",
        intro=lambda: [Paragraph(line) for line in (*form.reminders, words) if line],
    )


def _in_brief(rating: str, words: str) -> str:
    return Rating(rating).label.lower() + (f": {shortened(words)}" if words else "")


@command(
    "situation.finding",
    '"Nobody owned the alert" --rating major-gaps',
    (FINDING, RATING, ROUND, ROLL),
    key="F",
    ask=ask_finding,
    private=True,
)
def finding(table: Table, inputs: Inputs) -> Result:
    """Record how the Defenders really did in a round, in your judgement and whatever the dice.

    No public screen shows it. A later finding for the same round replaces it, and keeps its words
    unless you give new ones.
    """
    about = _followed(table, inputs[ROLL], "finding")["result"]["round"]
    rating, words = inputs[RATING], inputs.get(FINDING, "")
    return Result(
        f"Finding for round {about}: {rating.label.lower()}.",
        data={"round": about, "rating": rating, "text": words},
        summary=f"Finding, {_in_brief(rating, words)}",
        stage=f"Round {about}",
        follow_ups=[as_action(words)] if words else [],
        audience=REFEREE,
    )


def _followed(table: Table, n: int, what: str) -> Event:
    for event in table.this_game(SITUATION):
        if event["n"] == n and event["kind"] == "situation.roll":
            return event
    raise Orphaned(f"It is the {what} of event {n}, which is no longer a round.")


def _ask_roll(form: Form, what: str) -> Event:
    """The roll that a debrief or finding is about. A correction keeps it, or names another."""
    if not form.gave(ROUND) and (followed := form.value(ROLL)):
        form.keep(ROLL, followed)
        return _followed(form, followed, what)
    game = SITUATION.get(form.state)
    if not (played := game["round"] if game else 0):
        raise BadInput(f"No round has been played yet, and a {what} follows a roll.")
    # A team that writes its own account is asked for nothing but its words.
    if played > 1 and not form.gave(TEAM):
        form.offer(ROUND._replace(default=played), "#", "an earlier round")
    about = form.value(ROUND, played)
    for event in form.this_game(SITUATION):
        if event["kind"] == "situation.roll" and event["result"]["round"] == about:
            form.keep(ROLL, event["n"])
            return event
    raise BadInput(f"Round {about} has not been played; choose 1 to {played}.")


def _ask_speaker(form: Form, game: SituationState, about: int, owed_by: Speaker) -> Speaker:
    if side := form.value(TEAM.reading(partial(participants.read_side, game))):
        if form.gave(TEAM) and side not in debriefing_sides(owed_by):
            raise Illegal("S6", f"That round's debrief is for its losers, {team(game, owed_by)}.")
        return side
    if first := form.value(SPEAKER._replace(depends_on=[ROLL.name])):
        return first
    waiting = game.get("to_debrief", SIDES) if about == game["round"] else SIDES
    if owed_by == "both" and len(waiting) == 1:
        form.keep(TEAM, waiting[0])
        return waiting[0]
    return owed_by
