"""The commands that rule on a round: `situation roll` and `budget`."""

from referee.core import values
from referee.core.audience import EVERYONE
from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.display import Block, Brief, Paragraph, Style
from referee.core.errors import BadInput
from referee.core.explain import Step, obvious
from referee.core.fields import Dice, Syntax, number, rolled, spoken
from referee.core.moves import Move, as_action
from referee.core.names import in_order, listed, matches
from referee.core.result import Change, Result, changed, in_verdict
from referee.games.situation import items, keys, participants, scenes, speakers, story, view
from referee.games.situation.commands.debriefs import as_finding
from referee.games.situation.commands.plans import PLANS
from referee.games.situation.items import USE
from referee.games.situation.notation import Said, read_roll
from referee.games.situation.participants import HIGH_ALERT, POINTS
from referee.games.situation.rules import (
    FACES,
    SIDES,
    Budgets,
    Round,
    Side,
    Speaker,
    debriefing_sides,
    lacking_to_win,
    resolve_round,
    return_on,
    return_step,
)
from referee.games.situation.scenes import SCENE
from referee.games.situation.speakers import SPEAKER
from referee.games.situation.state import (
    SITUATION,
    SituationState,
    budgets,
    coming_scene,
    deck,
    held,
    item_name,
    scene_modifier,
    sealed_items,
    undecided,
)
from referee.games.situation.sums import Play, Term, opposed_roll, round_summary

_D20 = Dice("d20", FACES, modified=True)
ROLLS = {
    "attackers": rolled("attack", "The Attackers' die and modifiers (as 14+3)", read_roll, _D20),
    "defenders": rolled("defence", "The Defenders' die and modifiers", read_roll, _D20),
}
SEED = number(
    "seed", "A number that makes `d20` give the same roll each time", values.signed_points
)
DEBRIEF = spoken("debrief", "The losing team's account")
HELD = number("points", "The points the Defenders have left", values.points, Syntax.ARGUMENT)


def budget(call: Call) -> Result:
    """Work out how many points the Defenders get back after a round."""
    points = call.ask(HELD)
    gain = return_on(points, call.rules)
    if points + gain > values.MAX_POINTS:
        raise BadInput("That would make more than the limit of 10^15 points; give fewer.")
    return Result(
        f"{points} points return {gain}, making {points + gain}.",
        in_verdict(changed("Defenders", points, points + gain)),
        [return_step(points, call.rules)],
        {"return": gain, "total": points + gain},
    )


def roll(call: Call) -> Result:
    """Rule on a round from the two rolls.

    Give the die and then its modifiers (14, 14+3, "nat 20", "14 + 3 (honeypot)"), never the
    total, or d20+3 to have it rolled. High Alert, the round's own modifier and the bonuses of
    used or sealed items are added for you.
    """
    game, before, steps = _opening(call)
    used = _items(call, game)
    reminders = [note for side in SIDES for note in items.check_use(call, game, side, used[side])]
    added = {side: _added(game, side, used[side]) for side in SIDES}
    said = _rolls(call, game, added, before.high_alert)
    plays = {side: Play(said[side], added[side], call.rules) for side in SIDES}
    attack, defence = (plays[side].roll for side in SIDES)
    ruled = resolve_round(before, attack, defence, call.rules)
    for side, points in zip(SIDES, ruled.after, strict=False):
        values.within_limit(points, f"The {side.title()}' points")

    played = game["round"] + 1
    plans = {side: call.value(PLANS[side], game["plans"].get(side, "")) for side in SIDES}
    first_losers = speakers.first_losers(call.mode.recorded_result, ruled.debrief_by)
    speaker = _speaker(call, first_losers, ruled.debrief_by)
    reminders += _named_items(game, said, used)
    steps += _modifier_steps(call, game, used)
    changes = view.moved(game, before, ruled.after)
    changes += [Change(item_name(game, n), "held", "discarded") for s in SIDES for n in used[s]]
    blocks: list[Block] = [opposed_roll(game, before, plays, ruled)]
    if aftermath := story.aftermath(coming_scene(game), ruled.outcome):
        blocks.append(Brief("", aftermath, EVERYONE))
    if undecided(game) and call.mode.prompting and call.flagged(ROLLS["attackers"]):
        reminders.append(_no_choice(game, "`undo` this roll"))
    blocks += view.debrief_blocks(game, played, ruled.debrief_by)

    _close_round(game, ruled, used, speaker)
    blocks += view.ending_blocks(game)
    reminders += _unwinnable(call, game)
    if ruled.after.defenders == 0:
        reminders.append("The Defenders have no points left. Play may go on (our ruling, SR3).")
    if game["over"]:
        reminders.append(f"That was the last agreed round. {view.closing(game)}")
    follow_ups = [Move("debrief", "situation.debrief", key="d")] if game["to_debrief"] else []
    if words := call.value(DEBRIEF):
        follow_ups += [as_action(words), as_finding(played)]
    if coming_scene(game) and not game["over"]:
        label = f"open round {played + 1} with its brief"
        follow_ups.append(Move(label, "situation.brief", key="i"))
    data = {
        "outcome": ruled.outcome,
        "margin": ruled.margin,
        "return": ruled.returned,
        **ruled.after._asdict(),
        "debrief_by": ruled.debrief_by,
        "round": played,
        "dice": f"{attack.die} {defence.die}",
        "story": aftermath,
        **scenes.facts(game),
    }
    if any(plans.values()):
        data["plans"] = {side: plan for side, plan in plans.items() if plan}
    if first_losers != ruled.debrief_by:
        data[speakers.FIRST_LOSERS] = first_losers
    notes = speakers.kept_words(game, played, speaker, ruled.debrief_by) if speaker else []
    return Result(
        view.verdict(game, ruled),
        changes,
        steps + ruled.steps,
        data,
        blocks,
        reminders,
        round_summary(game, before, plays, ruled),
        follow_ups=follow_ups,
        amend_notes=notes + scenes.another_way(game, call.mode.recorded_result),
    )


def _opening(call: Call) -> tuple[SituationState, Budgets, list[Step]]:
    if SITUATION.get(call.state) is None:
        game, steps = participants.fresh(call, ask=True)
        # A session's first round has no round before it to ask about.
        alert = call.ask(HIGH_ALERT, 0) if call.mode.trying else call.value(HIGH_ALERT, 0)
        return game, budgets(game)._replace(high_alert=alert), steps
    game, _ = participants.in_round(call)
    return game, participants.stated(call, game), []


def _items(call: Call, game: SituationState) -> dict[Side, list[str]]:
    """Each team's items for this round: those it sealed, and those that the referee names."""
    sealed = [name for side in SIDES for name in sealed_items(game, side)]
    unsealed = [name for name in in_order(game["items"]) if name not in sealed]
    if unsealed and call.offer(USE, "i", "use items"):
        named = items.chosen(call, game, unsealed, ask=True)
    else:
        named = items.chosen(call, game, in_order(game["items"]), ask=False)
    used = {*sealed, *named}
    return {side: [name for name in held(game, side) if name in used] for side in SIDES}


def _added(game: SituationState, side: Side, used: list[str]) -> list[Term]:
    """What is added to a team's roll without its being said, High Alert aside."""
    terms = [(item_name(game, name), game["items"][name]["bonus"]) for name in used]
    if modifier := scene_modifier(coming_scene(game), side):
        terms.append(("this round", modifier))
    return terms


def _rolls(
    call: Call, game: SituationState, added: dict[Side, list[Term]], alert: int
) -> dict[Side, Said]:
    def intro() -> list[Block]:
        blocks = view.before_roll(game, added, alert)
        if undecided(game) and not call.mode.recorded_result:
            blocks.append(Paragraph(_no_choice(game, "cancel this roll"), Style.WARNING))
        return blocks

    said = {
        "attackers": call.ask(ROLLS["attackers"], intro=intro, seat="attackers"),
        "defenders": call.ask(ROLLS["defenders"], seat="defenders"),
    }
    seed = call.value(SEED)
    thrown = {}
    for side in SIDES:
        die = said[side].die or call.once(f"{side}' die", lambda rng: rng.choice(FACES), seed)
        thrown[side] = said[side]._replace(die=die)
        call.keep(ROLLS[side], thrown[side])
    return thrown


def _no_choice(game: SituationState, way_back: str) -> str:
    return (
        f"No choice is recorded for this round: {listed(undecided(game), 'or')}. "
        f"To record one, {way_back} and give `situation choose`."
    )


def _unwinnable(call: Call, game: SituationState) -> list[str]:
    """A reminder if High Alert leaves the Attackers no winning roll in the coming round."""
    attack, defence = (scene_modifier(coming_scene(game), side) for side in SIDES)
    lacking = lacking_to_win((attack, defence), game["high_alert"])
    if game["over"] or not (lacking and game["high_alert"]):
        return []
    key = f"situation.{keys.ALERT_COUNTS_TOWARD_NEXT.name}"
    if call.rules[keys.ALERT_COUNTS_TOWARD_NEXT]:
        advice = f"To stop one bonus feeding the next: `rules set {key}=false`."
    else:
        advice = f"It will not feed the next bonus, because {key} is false."
    return [
        f"With High Alert {game['high_alert']}, the Attackers cannot win the next round unless "
        f"they add {lacking} or more. {advice}"
    ]


def _speaker(call: Call, first_losers: Speaker, losers: Speaker) -> Speaker | None:
    """Who spoke the words of --debrief, if there are any. It is stored only once it is in doubt."""
    words = call.value(DEBRIEF)
    if not words:
        return None
    if call.mode.replaying:
        return call.value(SPEAKER, first_losers)
    speaker = losers
    if words == call.corrected(DEBRIEF):
        speaker = SPEAKER.parse(call.corrected(SPEAKER, first_losers))
    if speaker != first_losers:
        call.keep(SPEAKER, speaker)
    return speaker


def _named_items(
    game: SituationState, said: dict[Side, Said], used: dict[Side, list[str]]
) -> list[str]:
    """A reminder for each label in a roll that names an item which the team holds."""
    reminders = []
    for side in SIDES:
        labels = [modifier.label for modifier in said[side].modifiers if modifier.label]
        for name in [name for label in labels for name in matches(label, held(game, side))[:1]]:
            shown = item_name(game, name)
            if name in used[side]:
                reminders.append(f"{shown} was said in the roll and also used: it counted twice.")
            else:
                reminders.append(f"{shown} is still held; a label in a roll does not discard it.")
    return reminders


def _modifier_steps(call: Call, game: SituationState, used: dict[Side, list[str]]) -> list[Step]:
    steps = []
    for side in SIDES:
        if modifier := scene_modifier(coming_scene(game), side):
            steps.append(view.scene_step(call.rules, side, modifier))
        for name in used[side]:
            bonus = game["items"][name]["bonus"]
            part = f"is {bonus:+} of the {side.title()}' modifiers"
            text = f"{item_name(game, name)} {part}, and is discarded."
            steps.append(obvious(call.rules.step("S5", text)))
    if deck(game) and any(used.values()):
        most = call.rules[keys.ITEMS_PER_ROUND]
        text = f"With a deck, a team may use up to {most} of its items in a round."
        steps.append(call.rules.step("SR7", text, keys.ITEMS_PER_ROUND))
    return steps


def _close_round(
    game: SituationState, ruled: Round, used: dict[Side, list[str]], heard: Speaker | None
) -> None:
    spent = [name for side in SIDES for name in used[side]]
    cards = [card["name"] for name in spent if (card := items.card_of(game, name))]
    for name in spent:
        del game["items"][name]
    game["attackers"], game["defenders"], game["high_alert"] = ruled.after
    game["round"] += 1
    game["tally"][ruled.outcome.value] += 1
    scenes.move_on(game, ruled.outcome, cards)
    game["over"] = game["round"] == game["rounds"]
    game["plans"] = {}
    game.pop("sealed", None)
    game.pop("revealed", None)
    game.pop("withheld", None)
    game.pop("injects", None)
    spoke = debriefing_sides(heard) if heard else []
    game["to_debrief"] = [side for side in debriefing_sides(ruled.debrief_by) if side not in spoke]


COMMANDS = (
    Command(
        "situation.roll",
        roll,
        "situation roll 14+3 9+2 --defenders 52",
        (
            *ROLLS.values(),
            *POINTS.values(),
            HIGH_ALERT,
            USE,
            DEBRIEF,
            *PLANS.values(),
            SEED,
            SPEAKER,
            SCENE,
        ),
        Use.RULES,
        "r",
    ),
    Command("budget", budget, "budget 37", (HELD,), Use.LOOKS, "t"),
)
