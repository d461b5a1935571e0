"""The commands that move a round's story before its roll: `choose` and `inject`."""

from collections.abc import Mapping, Sequence
from functools import partial

from referee.core import values
from referee.core.command import Command
from referee.core.display import REFEREE, Brief, shortened
from referee.core.errors import Advice, BadInput, flag
from referee.core.fields import Field, Inputs, Option, Takes, named
from referee.core.form import Form
from referee.core.names import folded, match
from referee.core.result import Result
from referee.core.table import Table
from referee.games.situation import participants, scenes, view
from referee.games.situation.exercise.exercises import Choice, Inject, verbatim
from referee.games.situation.rules import SIDES
from referee.games.situation.scenes import ROUND, SCENE
from referee.games.situation.state import SituationState, injects, team

MOST_INJECTS = 50
"""In one round."""
EVERYBODY = "everybody"


def _handout(raw: object) -> str:
    return verbatim(raw) or values.remark("")


CHOICE = named("choice", "What do the Defenders choose?")
TITLE = named("title", "The inject's title")
TEXT = Field("text", "The words of an inject of your own", _handout, metavar="TEXT")
TO = Field(
    "to", "Who gets it: a team, or everybody", str, metavar="TEAM", carried=True, takes=Takes.NAME
)


def _offered(own: scenes.OwnRound) -> dict[str, Choice]:
    if own.scene is None or "choices" not in own.scene:
        raise BadInput(f"Round {own.number} has no choice to make.")
    return {each["name"]: each for each in own.scene["choices"]}


def ask_choose(form: Form) -> None:
    own = scenes.ask_round(form, participants.current(form)[0])
    options = [Option(name) for name in _offered(own)]
    form.pick(CHOICE, options, "choice of this round", seat="defenders")


def choose(table: Table, inputs: Inputs) -> Result:
    """Record the Defenders' choice in the coming round. Choosing again replaces it."""
    game, _ = participants.current(table)
    own = scenes.own_round(table, game, inputs)
    offered = _offered(own)
    name = inputs.among(CHOICE, offered, "choice of this round")
    assert own.decided
    own.decided["choice"] = name
    if own.prepared is None:  # the story goes on from its round, which has already been rolled
        scenes.find_next(game)
    words = offered[name].get("text", "")
    verdict = f"{team(game, 'defenders')} choose: {name}."
    return Result(
        verdict,
        data={"round": own.number, "choice": name, "text": words},
        # The screens have these words from the scoreboard, and should not get them twice.
        blocks=[Brief("", words)] if words else [],
        stage=f"Round {own.number}",
    )


def _written(own: scenes.OwnRound) -> dict[str, Inject]:
    """The exercise's injects for a round, by title."""
    return {each["title"]: each for each in own.scene.get("injects", ())} if own.scene else {}


def ask_inject(form: Form) -> None:
    game, _ = participants.current(form)
    own = scenes.ask_round(form, game)
    written, handed = _written(own), injects(own.prepared) if own.prepared else []
    audience = TO.reading(partial(_read_audience, game))
    none = Advice(f"Round {own.number} has no inject.", flag("give your own", "--text"))
    if form.value(TEXT) is None and not written and form.gave(TITLE):
        raise BadInput(none)
    if TEXT.name not in form.inputs and written and (title := _ask_title(form, written, handed)):
        usual = written[title].get("to", EVERYBODY)
        form.keep(TO, form.value(audience._replace(depends_on=[TITLE.name]), usual))
    else:
        form.keep(TITLE, form.value(TITLE.reading(lambda raw: raw and TITLE.parse(raw))) or None)
        form.ask(TEXT, text="What does it say?", needs=none)
        teams = [Option(side, team(game, side)) for side in SIDES]
        options = [Option(EVERYBODY, "Everybody"), *teams]
        form.keep(TO, form.also_ask(audience, EVERYBODY, text="Who gets it?", options=options))
    if (found := _inject_in(own, Inputs(form.inputs))) in handed:
        raise BadInput(f"That is already with {view.readers(found)}.")


def _ask_title(form: Form, written: Mapping[str, Inject], handed: Sequence[Inject]) -> str:
    """One of the exercise's injects, or "" for one of the referee's own."""

    def read(raw: object) -> str:
        return match(str(raw), written, "inject of this round") if raw else ""

    options = [
        Option(
            title,
            f"{title}, for {view.readers(each)}",
            out="It has been handed out." if each in handed else "",
        )
        for title, each in written.items()
    ]
    options.append(Option("", "One of your own", "0"))
    return form.ask(TITLE.reading(read), text="Which inject?", options=options)


def _read_audience(game: SituationState, raw: object) -> str:
    if folded(str(raw)) in (EVERYBODY, "everyone"):
        return EVERYBODY
    return participants.side_reader(game)(raw)


def inject(table: Table, inputs: Inputs) -> Result:
    """Hand out one of the round's injects, or one that you have just thought of.

    Give your own with --text. Only its audience sees it, and it stays on their screens until the
    round is rolled.
    """
    game, steps = participants.current(table)
    own = scenes.own_round(table, game, inputs)
    found = _inject_in(own, inputs)
    if own.prepared:
        handed = own.prepared.setdefault("handed", {})
        if len(handed) >= MOST_INJECTS:
            raise BadInput(f"A round takes at most {MOST_INJECTS} injects.")
        handed[str(len(handed) + 1)] = found
    title = found.get("title", "")
    told = f"An inject for {view.readers(found)}"
    return Result(
        f"{told}: {title}." if title else f"{told}.",
        steps=steps,
        data={
            "round": own.number,
            "title": title,
            "to": found.get("to", EVERYBODY),
            "text": found["text"],
        },
        blocks=[view.handout(found)._replace(title="", audience=REFEREE)],
        summary=f"{told}: {title or shortened(found['text'])}",
        stage=f"Round {own.number}",
        audience=view.handout(found).audience,
    )


def _inject_in(own: scenes.OwnRound, inputs: Inputs) -> Inject:
    to = inputs.among(TO, (*SIDES, EVERYBODY), "audience")
    if inputs.has(TEXT):
        return view.addressed(inputs.get(TITLE, ""), inputs[TEXT], to)
    if not _written(own):
        raise BadInput(f"Round {own.number} has no inject.")
    title = inputs.among(TITLE, _written(own), "inject of this round")
    return view.addressed(title, _written(own)[title]["text"], to)


COMMANDS = (
    Command(
        "situation.choose",
        choose,
        'situation choose "Declare an incident"',
        (CHOICE, ROUND, SCENE),
        key="c",
        ask=ask_choose,
    ),
    Command(
        "situation.inject",
        inject,
        'situation inject --text "A journalist rings" --to defenders',
        (TITLE, TEXT, TO, ROUND, SCENE),
        key="h",
        label="hand out",
        ask=ask_inject,
    ),
)
