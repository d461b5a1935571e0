"""The commands that move a round's story before its roll: `choose` and `inject`."""

from referee.core import values
from referee.core.audience import REFEREE
from referee.core.call import Call
from referee.core.command import Command
from referee.core.display import Brief, shortened
from referee.core.errors import BadInput
from referee.core.fields import Field, Option, Takes, named
from referee.core.names import folded
from referee.core.result import Result
from referee.games.situation import participants, view
from referee.games.situation.exercise_format import verbatim
from referee.games.situation.rules import SIDES
from referee.games.situation.scenes import SCENE
from referee.games.situation.state import Inject, SituationState, choices, coming_scene, team

MOST_INJECTS = 50
"""In one round."""
EVERYBODY = "everybody"


def _handout(raw: object) -> str:
    return verbatim(raw) or values.remark("")


CHOICE = named("choice", "What do the Defenders choose?")
TITLE = named("title", "The inject's title")
TEXT = Field("text", "The words of an inject of your own", _handout, metavar="TEXT")
TO = Field("to", "Who gets it: a team, or everybody", str, metavar="TEAM", takes=Takes.NAME)


def choose(call: Call) -> Result:
    """Record the Defenders' choice in the coming round. Choosing again replaces it."""
    game, _ = participants.in_round(call)
    offered = choices(game)
    if not offered:
        raise BadInput(f"Round {game['round'] + 1} has no choice to make.")
    options = [Option(name) for name in offered]
    name = call.pick(CHOICE, options, "choice of this round", seat="defenders")
    game["story"]["choice"] = name
    words = offered[name].get("text", "")
    return Result(
        f"{team(game, 'defenders')} choose: {name}.",
        data={"round": game["round"] + 1, "choice": name, "text": words},
        # The screens have these words from the scoreboard, and should not get them twice.
        blocks=[Brief("", words)] if words else [],
    )


def inject(call: Call) -> Result:
    """Hand out one of the round's injects, or with --text one that you have just thought of.

    Only its audience sees it, and it stays on their screens until the round is rolled.
    """
    game, steps = participants.in_round(call)
    handed = game.setdefault("injects", [])
    if len(handed) >= MOST_INJECTS:
        raise BadInput(f"A round takes at most {MOST_INJECTS} injects.")
    found = _prepared(call, game) or _improvised(call, game)
    if found in handed:
        call.refuse_if_new(f"That is already with {view.readers(found)}; `status` shows it.")
    handed.append(found)
    title = found.get("title", "")
    told = f"An inject for {view.readers(found)}"
    return Result(
        f"{told}: {title}." if title else f"{told}.",
        steps=steps,
        data={
            "round": game["round"] + 1,
            "title": title,
            "to": found.get("to", EVERYBODY),
            "text": found["text"],
        },
        blocks=[view.handout(found)._replace(title="", audience=REFEREE)],
        summary=f"{told}: {title or shortened(found['text'])}",
        audience=view.handout(found).audience,
    )


def _prepared(call: Call, game: SituationState) -> Inject | None:
    """The exercise's inject that the referee means, or None for one of their own."""
    played = coming_scene(game)
    prepared = {each["title"]: each for each in (played.get("injects", ()) if played else ())}
    if call.gave(TEXT) or call.reopened(TEXT):
        return None
    if not prepared and (call.gave(TITLE) or not call.mode.prompting):
        raise BadInput(f"Round {game['round'] + 1} has no inject; give your own with --text.")
    if not prepared:
        return None
    options = [
        Option(title, f"{title}, for {view.readers(each)}", out=_handed(game, each))
        for title, each in prepared.items()
    ]
    options.append(Option("", "One of your own", "0"))

    def read(raw: object) -> str:
        return call.match(raw, list(prepared), "inject of this round") if raw else ""

    title = call.ask(TITLE._replace(parse=read), text="Which inject?", options=options)
    if not title:
        return None
    if not call.gave(TO) and title != call.corrected(TITLE):
        return prepared[title]
    to = call.value(_audience(game), prepared[title].get("to", EVERYBODY))
    return _addressed(title, prepared[title]["text"], to)


def _handed(game: SituationState, prepared: Inject) -> str:
    return "It has been handed out." if prepared in game["injects"] else ""


def _improvised(call: Call, game: SituationState) -> Inject:
    """A correction that names no audience keeps the one that the inject had."""
    titled = call.flagged(TITLE) or call.mode.replaying or call.reopened(TEXT)
    title = call.value(TITLE, "") if titled else ""
    if not title:
        call.inputs.pop(TITLE.name, None)
    text = call.ask(TEXT, text="What does it say?")
    options = [Option(EVERYBODY, "Everybody"), *(Option(side, team(game, side)) for side in SIDES)]
    usual = call.mode.recorded_result.get("to", EVERYBODY)
    if call.flagged(TEXT):
        to = call.value(_audience(game), usual)
    else:
        to = call.ask(_audience(game), usual, text="Who gets it?", options=options)
    call.keep(TO, to)
    return _addressed(title, text, to)


def _audience(game: SituationState) -> Field[str]:
    def read(raw: object) -> str:
        if folded(str(raw)) in (EVERYBODY, "everyone"):
            return EVERYBODY
        return participants.side_reader(game)(raw)

    return TO._replace(parse=read)


def _addressed(title: str, text: str, to: str) -> Inject:
    found = Inject(title=title, text=text) if title else Inject(text=text)
    for side in SIDES:
        if to == side:
            found["to"] = side
    return found


COMMANDS = (
    Command(
        "situation.choose",
        choose,
        'situation choose "Declare an incident"',
        (CHOICE, SCENE),
        key="c",
    ),
    Command(
        "situation.inject",
        inject,
        'situation inject --text "A journalist rings" --to defenders',
        (TITLE, TEXT, TO, SCENE),
        key="h",
        label="hand out",
    ),
)
