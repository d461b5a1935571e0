"""A Situation in words: verdicts and the scoreboard."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from referee.core.display import (
    EVERYONE,
    Audience,
    Block,
    Brief,
    Figure,
    Grid,
    Paragraph,
    Piece,
    Scoreboard,
    SideScore,
    Style,
    only,
    shortened,
)
from referee.core.explain import HouseRules, Step
from referee.core.names import counted, listed
from referee.core.result import Change, Result, changed
from referee.core.values import Data
from referee.games.situation import scenes
from referee.games.situation.exercise.exercises import Card, Inject, Scene
from referee.games.situation.rolls import Term
from referee.games.situation.rules import SIDES, STAKES, Budgets, Outcome, Round, Side, Speaker
from referee.games.situation.state import (
    SITUATION,
    SituationState,
    budgets,
    choice_in,
    choices,
    coming_scene,
    held,
    injects,
    item_name,
    plans_are_open,
    scene,
    scene_modifier,
    sealed_items,
    team,
    undecided,
)


def verdict(game: SituationState, ruled: Round) -> str:
    if ruled.outcome is Outcome.DRAW:
        return "A draw: the totals are level."
    winners = team(game, "attackers" if ruled.margin > 0 else "defenders")
    return f"{ruled.outcome.label}: {winners} win by {abs(ruled.margin)}."


def debrief_blocks(game: SituationState, number: int, owed_by: Speaker) -> list[Block]:
    """Who debriefs a round, and the exercise's questions for them."""
    duty = {
        "attackers": f"{team(game, 'attackers')} debrief: why were they contained or exposed?",
        "defenders": f"{team(game, 'defenders')} debrief: what failed or was missed?",
        "both": "Both teams debrief: what was the partial outcome?",
    }[owed_by]
    played = scene(game, number)
    questions = played.get("questions", []) if played else []
    return [
        Paragraph(duty, audience=EVERYONE),
        *(Paragraph(question, indent=2, audience=EVERYONE) for question in questions),
    ]


def moved(game: SituationState, before: Budgets, after: Budgets) -> list[Change]:
    """A new High Alert is listed even if it equals the old one, or it would seem to have ended."""
    changes = [
        line
        for side, was, now in zip(SIDES, before, after, strict=False)
        for line in changed(team(game, side), was, now)
    ]
    if before.high_alert or after.high_alert:
        changes.append(Change("High Alert", str(before.high_alert), str(after.high_alert)))
    return changes


def item_label(game: SituationState, name: str) -> str:
    item = game["items"][name]
    return f"{item_name(game, name)} ({item['bonus']:+}, {game['names'][item['side']]})"


def card_kinds(card: Card) -> str:
    return listed(card.get("kinds", []), "or") or "any round"


def card_label(card: Card) -> str:
    label = f"{card['name']}: {card['bonus']:+} for {card_kinds(card)}, costs {card['cost']}."
    return f"{label} {card.get('text', '')}".strip()


def scene_step(rules: HouseRules, side: Side, modifier: int) -> Step:
    return rules.step("SR6", f"This round of the exercise gives the {side.title()} {modifier:+}.")


def scene_terms(played: Scene) -> str:
    """A round's kinds and modifiers, such as "phishing; Attackers +1"."""
    modifiers = {side: scene_modifier(played, side) for side in SIDES}
    parts = [", ".join(played.get("kinds", []))]
    parts += [f"{side.title()} {modifier:+}" for side, modifier in modifiers.items() if modifier]
    return "; ".join(part for part in parts if part)


def scene_title(number: int | str, played: Scene) -> str:
    title = f"Round {number}: {played['title']}" if "title" in played else f"Round {number}"
    terms = scene_terms(played)
    return f"{title} ({terms})" if terms else title


def team_brief(played: Scene, side: Side) -> str:
    if side == "attackers":
        return played.get("attackers_brief", "")
    return played.get("defenders_brief", "")


def scene_blocks(number: int | str, played: Scene, sides: Sequence[Side] = SIDES) -> list[Block]:
    """A round's public brief, then each of these teams' own."""
    blocks: list[Block] = [Brief(scene_title(number, played), played["brief"], EVERYONE)]
    for side in sides:
        if words := team_brief(played, side):
            blocks.append(Brief(f"For the {side.title()} alone", words, only(side)))
    return blocks


def briefs(game: SituationState, *sides: Side) -> list[Block]:
    """The coming round's public brief, if it has one, and these teams' own."""
    played = coming_scene(game)
    return scene_blocks(game["round"] + 1, played, sides) if played else []


def addressed(title: str, text: str, to: str) -> Inject:
    found = Inject(title=title, text=text) if title else Inject(text=text)
    for side in SIDES:
        if to == side:
            found["to"] = side
    return found


def readers(inject: Inject) -> str:
    return f"the {inject['to'].title()}" if "to" in inject else "everybody"


def handout(inject: Inject) -> Brief:
    title = inject.get("title", "An inject")
    if "to" not in inject:
        return Brief(title, inject["text"], EVERYONE, verbatim=True)
    title += f" (for {readers(inject)} alone)"
    return Brief(title, inject["text"], only(inject["to"]), verbatim=True)


def decision(game: SituationState) -> list[Block]:
    """The choice that the Defenders face in the coming round, or the one that they have made."""
    if names := undecided(game):
        listing = "\n".join(f"• {name}" for name in names)
        return [Brief(f"{team(game, 'defenders')} must choose", listing, EVERYONE)]
    made = choices(game).get(choice_in(game, game["round"] + 1))
    return [Brief(f"Chosen: {made['name']}", made.get("text", ""), EVERYONE)] if made else []


def in_reserve(game: SituationState, played: Scene) -> list[Block]:
    """For the referee, the round's injects that have not been handed out."""
    handed = {each.get("title") for each in injects(game)}
    left = [each for each in played.get("injects", ()) if each["title"] not in handed]
    names = "; ".join(f"{each['title']}, to {readers(each)}" for each in left)
    return [Paragraph(f"You can hand out: {names}.", Style.ANSWER)] if left else []


def ending_blocks(game: SituationState) -> list[Block]:
    blocks: list[Block] = []
    if found := scenes.ending(game):
        blocks.append(Brief(f"The ending: {found['title']}", found.get("text", ""), EVERYONE))
    if later := scenes.consequences(game):
        blocks.append(Brief("Afterwards", "\n".join(f"• {text}" for text in later), EVERYONE))
    return blocks


def notes(played: Scene) -> list[Block]:
    if "notes" not in played:
        return []
    return [Paragraph(f"For the referee alone: {played['notes']}", Style.ANSWER)]


def breach(chances: dict[Outcome, Fraction]) -> Fraction:
    return sum((chances[outcome] for outcome in STAKES), Fraction(0))


def before_roll(game: SituationState, added: Mapping[Side, Sequence[Term]]) -> list[Block]:
    """What will be added to the dice. The items of a plan that is still sealed are not named."""
    blocks: list[Block] = []
    for side in SIDES:
        terms = [f"{name} {amount:+}" for name, amount in added[side]]
        if side in game.get("sealed", ()) and not plans_are_open(game):
            terms = ["whatever they have sealed"]
        if terms:
            text = f"Added for {team(game, side)}: {', '.join(terms)}"
            blocks.append(Paragraph(text, audience=EVERYONE))
    return blocks


def closing(game: SituationState) -> str:
    breaches = sum(game["tally"][outcome.value] for outcome in STAKES)
    points = " and ".join(f"{team(game, side)} {game[side]}" for side in SIDES)
    played = f"{counted(breaches, 'breach', 'breaches')} in {counted(game['round'], 'round')}"
    return f"{played}; points: {points}."


def tally(game: SituationState) -> Grid:
    counts = [game["tally"][outcome.value] for outcome in Outcome]
    return Grid([outcome.label for outcome in Outcome], [counts], audience=EVERYONE)


def facts(game: SituationState) -> Data:
    return {"round": game["round"], **budgets(game)._asdict()}


def stage(game: SituationState) -> str:
    return "" if game["over"] else f"Round {game['round'] + 1}"


def at_most(game: SituationState) -> str:
    """The words to put before the number of rounds, if the story may end sooner."""
    track = game.get("story")
    return "up to " if track and track["to_the_end"] and track["uneven"] else ""


def board(state: Data, rules: HouseRules) -> Result:
    game = SITUATION.of(state)
    if game["over"]:
        heading = f"over. {closing(game)}"
    else:
        of = f" of {at_most(game)}{game['rounds']}" if game["rounds"] else ""
        heading = f"round {game['round'] + 1}{of} is next"
    data = facts(game) | {
        "rounds": game["rounds"],
        "names": game["names"],
        "items": {
            name: {"side": item["side"], "bonus": item["bonus"]}
            for name, item in game["items"].items()
        },
        "over": game["over"],
    }
    if "exercise" in game:
        data["exercise"] = game["exercise"]["title"]
    blocks = [_scoreboard(game), *plans(game), *briefs(game, *SIDES)]
    if not game["over"]:
        blocks += [*map(handout, injects(game)), *decision(game)]
    if played := coming_scene(game):
        blocks += notes(played) + in_reserve(game, played)
    blocks += ending_blocks(game)
    return Result(f"Situation: {heading}", data=data, blocks=blocks)


def _scoreboard(game: SituationState) -> Scoreboard:
    sides, rows = [], []
    for side in SIDES:
        name = team(game, side)
        figures = [Figure("Points", game[side])]
        alert = ""
        if side == "defenders" and game["high_alert"]:
            alert = f"+{game['high_alert']}"
            figures.append(Figure("High Alert", alert))
        bonuses = {
            item_name(game, item): f"{game['items'][item]['bonus']:+}" for item in held(game, side)
        }
        pieces = [Piece(item, [Figure("Modifier", bonus)]) for item, bonus in bonuses.items()]
        items = ", ".join(f"{item} {bonus}" for item, bonus in bonuses.items())
        marks = ["plan sealed"] if side in game["plans"] and not plans_are_open(game) else []
        sides.append(SideScore(side, name, figures, marks, pieces))
        rows.append((name, game[side], alert, items))
    grid = Grid(("Team", "Points", "High Alert", "Items"), rows, audience=EVERYONE)
    return Scoreboard(sides, [grid], EVERYONE)


def plans(game: SituationState) -> list[Block]:
    blocks: list[Block] = []
    for side in SIDES:
        if side in game["plans"]:
            sealed = listed([item_name(game, name) for name in sealed_items(game, side)])
            using = f", with {sealed}" if sealed else ""
            text = f"{team(game, side)} will try{using}: {shortened(game['plans'][side], 300)}"
            audience = EVERYONE if plans_are_open(game) else Audience(seats=(side,), sealed=True)
            blocks.append(Paragraph(text, audience=audience))
    return blocks
