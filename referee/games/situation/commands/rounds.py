"""The commands that rule on a round: `situation roll` and `budget`."""

from functools import partial

from referee.core import values
from referee.core.command import Use, command, lookup, under_way
from referee.core.display import EVERYONE, Block, Brief, Paragraph, Style
from referee.core.errors import Advice, BadInput, Remedy
from referee.core.fields import Inputs, Syntax, number, spoken
from referee.core.form import Form
from referee.core.result import (
    Change,
    HouseRules,
    Move,
    Result,
    Step,
    as_action,
    changed,
    in_verdict,
    obvious,
)
from referee.core.table import Table
from referee.core.values import in_order, listed, matches
from referee.games.situation import keys, participants, scenes, view
from referee.games.situation.commands.debriefs import SPEAKER, as_finding, kept_words
from referee.games.situation.exercise import story
from referee.games.situation.participants import HIGH_ALERT, PLANS, POINTS, ROLLS, USE, Addend, Said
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
    settle_round,
)
from referee.games.situation.state import (
    SITUATION,
    SituationState,
    coming_scene,
    deck,
    held,
    item_name,
    plans_are_open,
    scene_modifier,
    sealed_items,
    team,
    undecided,
)

SEED = number(
    "seed", "A number that makes `d20` give the same roll each time", values.signed_points
)
DEBRIEF = spoken("debrief", "The losing team's account")
HELD = number("points", "The points the Defenders have left", values.points, Syntax.ARGUMENT)


def ask_roll(form: Form) -> None:
    participants.ask_budgets(form)
    game, before, _ = _opening(form, Inputs(form.inputs))
    _ask_items(form, game)
    used = _used(game, Inputs(form.inputs))

    intro = partial(_before_roll, game, used)
    said = {
        "attackers": form.ask(ROLLS["attackers"], intro=intro, seat="attackers"),
        "defenders": form.ask(ROLLS["defenders"], seat="defenders"),
    }
    seed = form.value(SEED)
    for side in SIDES:
        die = said[side].die or form.once(f"{side}' die", lambda rng: rng.choice(FACES), seed)
        form.keep(ROLLS[side], said[side]._replace(die=die))
    form.gather(list(PLANS.values()))
    if form.value(DEBRIEF):
        attack, defence = _rolls(game, Inputs(form.inputs), used).values()
        losers = settle_round(before, attack.roll, defence.roll, form.rules).debrief_by
        form.keep(SPEAKER, form.value(SPEAKER._replace(depends_on=[DEBRIEF.name]), losers))


def _ask_items(form: Form, game: SituationState) -> None:
    """Ask which items are used if one suits the round, and otherwise offer a key for them."""
    # While a plan is secret its items stay on the list, or the gaps would give them away.
    sealed = [name for side in SIDES if plans_are_open(game) for name in sealed_items(game, side)]
    unsealed = [name for name in in_order(game["items"]) if name not in sealed]
    menu = participants.among(game, unsealed).options
    field = participants.among(game, in_order(game["items"]))._replace(options=menu)
    suitable = any(participants.suits_round(game, name, coming_scene(game)) for name in unsealed)
    if suitable and not form.gave(ROLLS["attackers"]):
        form.ask(field, many=True)
    if unsealed:
        form.offer(field, "i", "use items", many=True)
    else:
        form.value(field)


def _before_roll(game: SituationState, used: dict[Side, list[str]]) -> list[Block]:
    """What will be added to the dice. The items of a plan that is still sealed are not named."""
    blocks: list[Block] = []
    for side in SIDES:
        terms = ", ".join(f"{name} {amount:+}" for name, amount in _added(game, side, used))
        if side in game.get("sealed", ()) and not plans_are_open(game):
            terms = "whatever they have sealed"
        if terms:
            blocks.append(Paragraph(f"Added for {team(game, side)}: {terms}", audience=EVERYONE))
    cancel = Remedy("record one, with this roll cancelled", "situation.choose")
    return blocks + [Paragraph(warning, Style.WARNING) for warning in _no_choice(game, cancel)]


@command(
    "situation.roll",
    "14+3 9+2 --defenders 52",
    (*ROLLS.values(), *POINTS.values(), HIGH_ALERT, USE, DEBRIEF, *PLANS.values(), SEED, SPEAKER),
    Use.RULES,
    "r",
    ask=ask_roll,
)
def roll(table: Table, inputs: Inputs) -> Result:
    """Rule on a round from the two rolls.

    Give the die and then its modifiers (14, 14+3, "nat 20", "14 + 3 (honeypot)"), never the
    total, or d20+3 to have it rolled. High Alert, the round's own modifier and the bonuses of
    used or sealed items are added for you.
    """
    game, before, steps = _opening(table, inputs)
    rules, part, used = table.rules, coming_scene(game), _used(game, inputs)
    reminders = []
    for side in SIDES:
        reminders += participants.check_use(rules, game, part, side, used[side])
    rolls = _rolls(game, inputs, used)
    attack, defence = (said.roll for said in rolls.values())
    ruled = resolve_round(before, attack, defence, rules)
    for side, points in zip(SIDES, ruled.after, strict=False):
        if points > values.MAX_POINTS:
            raise BadInput(f"The {side.title()}' points would pass 10^15; adjust them down first.")
    shown, played = view.ruling(game, rules, before, rolls, ruled), game["round"] + 1
    plans = {side: inputs.get(PLANS[side], game["plans"].get(side, "")) for side in SIDES}
    words = inputs.get(DEBRIEF, "")
    speaker = SPEAKER.parse(inputs[SPEAKER]) if words else None
    reminders += _named_items(game, inputs, used)
    reminders += _no_choice(game, Remedy("take the roll back first", "undo"))
    steps += _modifier_steps(rules, game, used)
    discarded = [Change(item_name(game, n), "held", "discarded") for s in SIDES for n in used[s]]
    blocks = list(shown.blocks)
    if aftermath := story.aftermath(part, ruled.outcome):
        blocks.append(Brief("", aftermath, EVERYONE))
    blocks += view.debrief_blocks(game, played, ruled.debrief_by)

    _close_round(game, ruled, used, speaker)
    follow_ups = [Move("debrief", "situation.debrief", key="d")] if game["to_debrief"] else []
    if words:
        follow_ups += [as_action(words), as_finding(played)]
    if coming_scene(game):
        label = f"open round {played + 1} with its brief"
        follow_ups.append(Move(label, "situation.brief", key="i"))
    if unwinnable := _unwinnable(rules, game):
        reminders.append(unwinnable)
        follow_ups += [_NO_SNOWBALL] if rules[keys.ALERT_COUNTS_TOWARD_NEXT] else []
    if ruled.after.defenders == 0:
        reminders.append("The Defenders have no points left. Play may go on (our ruling, SR3).")
    if game["over"]:
        reminders.append(f"That was the last agreed round. {view.closing(game)}")
    data = {
        "outcome": ruled.outcome,
        "margin": ruled.margin,
        "return": ruled.returned,
        **ruled.after._asdict(),
        "debrief_by": ruled.debrief_by,
        "round": played,
        "dice": f"{attack.die} {defence.die}",
        "story": aftermath,
        **scenes.ending_facts(game),
    }
    if "story" in game:
        data[scenes.NEXT] = game["story"]["coming"]
    if any(plans.values()):
        data["plans"] = {side: plan for side, plan in plans.items() if plan}
    if speaker:
        data["speaker"] = speaker
    notes = kept_words(game, played, speaker, ruled.debrief_by) if speaker else []
    return shown._replace(
        changes=[*shown.changes, *discarded],
        steps=steps + ruled.steps,
        data=data,
        blocks=blocks + view.ending_blocks(game),
        reminders=reminders,
        stage=f"Round {played}",
        follow_ups=follow_ups,
        if_amended=lambda recorded: notes + scenes.another_way(game, recorded),
    )


def _opening(table: Table, inputs: Inputs) -> tuple[SituationState, Budgets, list[Step]]:
    game, before, steps = participants.opening(table, inputs)
    scenes.stay_as_played(table, game)
    return under_way(table, SITUATION, "SR3"), before, steps


def _used(game: SituationState, inputs: Inputs) -> dict[Side, list[str]]:
    """Each team's items for this round: those it sealed, and those that the referee names."""
    sealed = [name for side in SIDES for name in sealed_items(game, side)]
    used = {*sealed, *participants.named_in(inputs, list(game["items"]))}
    return {side: [name for name in held(game, side) if name in used] for side in SIDES}


def _added(game: SituationState, side: Side, used: dict[Side, list[str]]) -> list[Addend]:
    """What is added to a team's roll without its being said, High Alert aside."""
    terms = [(item_name(game, name), game["items"][name]["bonus"]) for name in used[side]]
    if modifier := scene_modifier(coming_scene(game), side):
        terms.append(("this round", modifier))
    return terms


def _rolls(game: SituationState, inputs: Inputs, used: dict[Side, list[str]]) -> dict[Side, Said]:
    return {side: inputs[ROLLS[side]].plus(_added(game, side, used)) for side in SIDES}


def _no_choice(game: SituationState, remedy: Remedy) -> list[str]:
    """A warning if the round has a choice that nobody has made."""
    names = listed(undecided(game), "or")
    return [Advice(f"No choice is recorded for this round: {names}.", remedy)] if names else []


_NO_SNOWBALL = Move(
    "stop one bonus feeding the next", "rules.set", {"settings": {keys.SNOWBALLS: False}}, "N"
)


def _unwinnable(rules: HouseRules, game: SituationState) -> str:
    """A reminder if High Alert leaves the Attackers no winning roll in the coming round."""
    attack, defence = (scene_modifier(coming_scene(game), side) for side in SIDES)
    lacking = lacking_to_win((attack, defence), game["high_alert"])
    if game["over"] or not (lacking and game["high_alert"]):
        return ""
    if rules[keys.ALERT_COUNTS_TOWARD_NEXT]:
        advice = (
            f"The house rule {keys.SNOWBALLS}=false stops one bonus feeding the next, "
            "but departs from the printed words."
        )
    else:
        advice = f"It will not feed the next bonus, because {keys.SNOWBALLS} is false."
    return (
        f"With High Alert {game['high_alert']}, the Attackers cannot win the next round unless "
        f"they add {lacking} or more. {advice}"
    )


def _named_items(game: SituationState, inputs: Inputs, used: dict[Side, list[str]]) -> list[str]:
    """A reminder for each label in a roll that names an item which the team holds."""
    reminders = []
    for side in SIDES:
        labels = [label for label, _ in inputs[ROLLS[side]].terms if label]
        for name in [name for label in labels for name in matches(label, held(game, side))[:1]]:
            shown = item_name(game, name)
            if name in used[side]:
                reminders.append(f"{shown} was said in the roll and also used: it counted twice.")
            else:
                reminders.append(f"{shown} is still held; a label in a roll does not discard it.")
    return reminders


def _modifier_steps(
    rules: HouseRules, game: SituationState, used: dict[Side, list[str]]
) -> list[Step]:
    steps = []
    for side in SIDES:
        if modifier := scene_modifier(coming_scene(game), side):
            steps.append(view.scene_step(rules, side, modifier))
        for name in used[side]:
            bonus = game["items"][name]["bonus"]
            part = f"is {bonus:+} of the {side.title()}' modifiers"
            text = f"{item_name(game, name)} {part}, and is discarded."
            steps.append(obvious(rules.step("S5", text)))
    if deck(game) and any(used.values()):
        most = rules[keys.ITEMS_PER_ROUND]
        text = f"With a deck, a team may use up to {most} of its items in a round."
        steps.append(rules.step("SR7", text, keys.ITEMS_PER_ROUND))
    return steps


def _close_round(
    game: SituationState, ruled: Round, used: dict[Side, list[str]], heard: Speaker | None
) -> None:
    spent = [name for side in SIDES for name in used[side]]
    cards = [card["name"] for name in spent if (card := participants.card_of(game, name))]
    for name in spent:
        del game["items"][name]
    game["attackers"], game["defenders"], game["high_alert"] = ruled.after
    game["round"] += 1
    game["tally"][ruled.outcome.value] += 1
    scenes.move_on(game, ruled.outcome, cards)
    spoke = debriefing_sides(heard) if heard else []
    game["to_debrief"] = [side for side in debriefing_sides(ruled.debrief_by) if side not in spoke]


@lookup("budget", "37", (HELD,), "t")
def budget(form: Form) -> Result:
    """Work out the Defenders' return: the points that they get back after a round."""
    points = form.ask(HELD)
    gain = return_on(points, form.rules)
    if points + gain > values.MAX_POINTS:
        raise BadInput("That would make more than the limit of 10^15 points; give fewer.")
    return Result(
        f"{points} points return {gain}, making {points + gain}.",
        in_verdict(changed("Defenders", points, points + gain)),
        [return_step(points, form.rules)],
        {"return": gain, "total": points + gain},
    )
