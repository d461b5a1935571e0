"""A Situation in words: verdicts and the scoreboard."""

from collections.abc import Sequence

from referee.core.display import (
    EVERYONE,
    REFEREE,
    Audience,
    Block,
    Brief,
    Figure,
    Grid,
    OpposedRoll,
    Paragraph,
    Piece,
    Scoreboard,
    SideScore,
    Style,
    Total,
    shortened,
)
from referee.core.result import Change, HouseRules, Result, Step, changed
from referee.core.values import Data, counted, listed
from referee.games.situation import scenes
from referee.games.situation.exercise import story
from referee.games.situation.exercise.exercises import Card, Inject, Scene
from referee.games.situation.participants import Said
from referee.games.situation.rules import (
    SIDES,
    STAKES,
    Budgets,
    Outcome,
    Round,
    Side,
    Speaker,
    total,
    windfall,
)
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


def ruling(
    game: SituationState, rules: HouseRules, before: Budgets, rolls: dict[Side, Said], ruled: Round
) -> Result:
    """A round's verdict, the points that it moved, and how each team's roll adds up."""
    alert, after = before.high_alert, ruled.after
    totals, sums, changes = [], [], []
    for side, start, end in zip(SIDES, before, after, strict=False):
        name, said, returned = team(game, side), rolls[side], 0
        if side == "defenders":
            said, returned = said.plus([("High Alert", alert)] if alert else []), ruled.returned
        natural, whole = windfall(said.roll, rules), total(said.roll)
        breach = end - start - natural - returned
        causes = (("natural 20", natural), ("breach", breach), ("return", returned))
        movements = [(cause, amount) for cause, amount in causes if amount]
        terms = [(label or "modifier", amount) for label, amount in said.terms]
        totals.append(Total(side, name, said.roll.die, terms, whole, start, movements, end))
        sums.append(f"{name} {said} = {whole}" if terms else f"{name} {said}")
        changes += changed(name, start, end)
    if alert or after.high_alert:  # even if they are equal, or the bonus would seem to have ended
        changes.append(Change("High Alert", str(alert), str(after.high_alert)))
    winner: Side = "attackers" if ruled.margin > 0 else "defenders"
    won = f"{ruled.outcome.label}: {team(game, winner)} win by {abs(ruled.margin)}."
    points = f"points {after.attackers} and {after.defenders}"
    return Result(
        won if ruled.margin else "A draw: the totals are level.",
        changes,
        blocks=[OpposedRoll(totals, winner if ruled.margin else None, EVERYONE)],
        summary=f"{ruled.outcome.label}, {' against '.join(sums)}; {points}",
    )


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


def card_kinds(card: Card) -> str:
    return listed(card.get("kinds", []), "or") or "any round"


def scene_step(rules: HouseRules, side: Side, modifier: int) -> Step:
    return rules.step("SR6", f"This round of the exercise gives the {side.title()} {modifier:+}.")


def scene_terms(played: Scene) -> str:
    """A round's kinds and modifiers, such as "phishing; Attackers +1"."""
    modifiers = {side: scene_modifier(played, side) for side in SIDES}
    parts = [", ".join(played.get("kinds", []))]
    parts += [f"{side.title()} {modifier:+}" for side, modifier in modifiers.items() if modifier]
    return "; ".join(part for part in parts if part)


def team_brief(played: Scene, side: Side) -> str:
    if side == "attackers":
        return played.get("attackers_brief", "")
    return played.get("defenders_brief", "")


def scene_blocks(number: int | str, played: Scene, sides: Sequence[Side] = SIDES) -> list[Block]:
    """A round's public brief, then each of these teams' own."""
    title = f"Round {number}: {played['title']}" if "title" in played else f"Round {number}"
    if terms := scene_terms(played):
        title += f" ({terms})"
    blocks: list[Block] = [Brief(title, played["brief"], EVERYONE)]
    for side in sides:
        if words := team_brief(played, side):
            blocks.append(Brief(f"For the {side.title()} alone", words, Audience(seats=(side,))))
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
    return Brief(title, inject["text"], Audience(seats=(inject["to"],)), verbatim=True)


def decision(game: SituationState) -> list[Block]:
    """The choice that the Defenders face in the coming round, or the one that they have made."""
    if names := undecided(game):
        listing = "\n".join(f"• {name}" for name in names)
        return [Brief(f"{team(game, 'defenders')} must choose", listing, EVERYONE)]
    made = choices(coming_scene(game)).get(choice_in(game, game["round"] + 1))
    return [Brief(f"Chosen: {made['name']}", made.get("text", ""), EVERYONE)] if made else []


def coming_round(game: SituationState) -> list[Block]:
    """Its briefs, handouts and choice. The referee also gets the notes and the injects left."""
    blocks = [*briefs(game, *SIDES), *map(handout, injects(game)), *decision(game)]
    if played := coming_scene(game):
        blocks += notes(played)
        handed = {each.get("title") for each in injects(game)}
        if left := [each for each in played.get("injects", ()) if each["title"] not in handed]:
            names = "; ".join(f"{each['title']}, to {readers(each)}" for each in left)
            blocks.append(Paragraph(f"You can hand out: {names}.", Style.ANSWER))
    return blocks


def ending_blocks(game: SituationState) -> list[Block]:
    blocks: list[Block] = []
    found, later = scenes.ending(game)
    if found:
        blocks.append(Brief(f"The ending: {found['title']}", found.get("text", ""), EVERYONE))
    if later:
        blocks.append(Brief("Afterwards", "\n".join(f"• {text}" for text in later), EVERYONE))
    return blocks


def notes(played: Scene) -> list[Block]:
    if "notes" not in played:
        return []
    return [Paragraph(f"For the referee alone: {played['notes']}", Style.ANSWER)]


def whole_scene(played: int | str, found: Scene) -> list[Block]:
    """For the referee alone, a round with the words of all its choices, injects and results."""
    blocks = scene_blocks(played, found) + notes(found)
    for choice in found.get("choices", ()):
        merit = f" (merit {choice['merit']})" if "merit" in choice else ""
        blocks.append(Brief(f"If they choose: {choice['name']}{merit}", choice.get("text", "")))
    for inject in found.get("injects", ()):
        title = f"To hand to {readers(inject)}: {inject['title']}"
        blocks.append(Brief(title, inject["text"], verbatim=True))
    results = {"a breach": Outcome.MINOR, "a stop": Outcome.STOPPED, "a draw": Outcome.DRAW}
    for result, outcome in results.items():
        if words := story.aftermath(found, outcome):
            blocks.append(Paragraph(f"After {result}: {words}"))
    return [block._replace(audience=REFEREE) for block in blocks] + to_ask(found)


def to_ask(found: Scene) -> list[Block]:
    return [Paragraph(f"Ask: {question}") for question in found.get("questions", ())]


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
    told = ending_blocks(game) if game["over"] else coming_round(game)
    blocks = [_scoreboard(game), *plans(game), *told]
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
