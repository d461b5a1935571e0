"""The commands before a roll: `choose`, `inject`, `plan`, `seal`, `reveal` and `buy`."""

from collections.abc import Mapping, Sequence
from functools import partial

from referee.core import values
from referee.core.command import begun, command, under_way
from referee.core.display import REFEREE, Brief, shortened
from referee.core.errors import Advice, BadInput, Illegal, flag, objection
from referee.core.fields import Field, Inputs, Option, Syntax, Takes, named, number, stored, switch
from referee.core.form import COPY, Details, Form, ask_copy, copy_name
from referee.core.result import Repeated, Result, changed
from referee.core.table import Table
from referee.core.values import among, folded, in_order, listed, match, matches, suggestion
from referee.games.situation import participants, scenes, view
from referee.games.situation.exercise.exercises import Card, Choice, Inject, verbatim
from referee.games.situation.participants import PLANS, SIDE, USE
from referee.games.situation.rules import SIDES, Side, pay
from referee.games.situation.scenes import ROUND, SCENE
from referee.games.situation.state import (
    SITUATION,
    Item,
    Prepared,
    SituationState,
    budgets,
    choices,
    deck,
    held,
    injects,
    item_name,
    plans_are_open,
    team,
)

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
    if not (offered := choices(own.scene)):
        raise BadInput(f"Round {own.number} has no choice to make.")
    return offered


def ask_choose(form: Form) -> None:
    own = scenes.ask_round(form, participants.current(form)[0])
    options = [Option(name) for name in _offered(own)]
    form.pick(CHOICE, options, "choice of this round", seat="defenders")


@command(
    "situation.choose", '"Declare an incident"', (CHOICE, ROUND, SCENE), key="c", ask=ask_choose
)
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
    return Result(
        f"{team(game, 'defenders')} choose: {name}.",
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
    has_text = form.value(TEXT) is not None
    if not has_text and not written and form.gave(TITLE):
        raise BadInput(none)
    if not has_text and written and (title := _ask_title(form, written, handed)):
        usual = written[title].get("to", EVERYBODY)
        form.keep(TO, form.value(audience._replace(depends_on=[TITLE.name]), usual))
    else:
        form.keep(TITLE, form.value(TITLE.reading(values.name_or_none)) or None)
        form.ask(TEXT, text="What does it say?", needs=none)
        teams = [Option(side, team(game, side)) for side in SIDES]
        options = [Option(EVERYBODY, "Everybody"), *teams]
        to = form.value(audience, EVERYBODY, text="Who gets it?", options=options, also_ask=True)
        form.keep(TO, to)
    if (found := _inject_in(own, Inputs(form.inputs))) in handed:
        raise BadInput(f"That is already with {view.readers(found)}.")


def _ask_title(form: Form, written: Mapping[str, Inject], handed: Sequence[Inject]) -> str:
    """One of the exercise's injects, or "" for one of the referee's own."""

    def read(raw: object) -> str:
        return match(str(raw), written, "inject of this round") if raw else ""

    options = []
    for title, each in written.items():
        out = "It has been handed out." if each in handed else ""
        options.append(Option(title, f"{title}, for {view.readers(each)}", out=out))
    options.append(Option("", "One of your own", "0"))
    return form.ask(TITLE.reading(read), text="Which inject?", options=options)


def _read_audience(game: SituationState, raw: object) -> str:
    if folded(str(raw)) in (EVERYBODY, "everyone"):
        return EVERYBODY
    return participants.read_side(game, raw)


@command(
    "situation.inject",
    '--text "A journalist rings" --to defenders',
    (TITLE, TEXT, TO, ROUND, SCENE),
    key="h",
    label="hand out",
    ask=ask_inject,
)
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


PLAN = Field("plan", "What the team will try", values.remark, Syntax.ARGUMENT)
WITHHOLD = stored("withhold", "whether a correction must keep it secret", bool)


def _unrolled(own: scenes.OwnRound) -> Prepared:
    if own.prepared is None:
        raise Illegal("SR9", f"It is a plan for round {own.number}, which would be rolled by then.")
    return own.prepared


def _ask_secrecy(form: Form, prepared: Prepared) -> None:
    """Store that a plan is secret as it is given, so that no correction before it opens it."""
    prepared.pop("withheld", None)
    form.keep(WITHHOLD, form.value(WITHHOLD) or not plans_are_open(prepared) or None)


def _settle_secrecy(inputs: Inputs, prepared: Prepared) -> None:
    prepared.pop("withheld", None)
    if inputs.get(WITHHOLD) and plans_are_open(prepared):
        prepared["withheld"] = True


def ask_plan(form: Form) -> None:
    game, _ = participants.current(form)
    prepared = _unrolled(scenes.ask_round(form, game))
    for side in SIDES:
        if words := form.ask(PLANS[side], prepared["plans"].get(side, ""), seat=side):
            prepared["plans"][side] = words
    _ask_secrecy(form, prepared)


@command(
    "situation.plan",
    '--attacker-plan "Phish the help desk"',
    (*PLANS.values(), WITHHOLD, ROUND, SCENE),
    key="p",
    ask=ask_plan,
    sealed=list(PLANS.values()),
)
def plan(table: Table, inputs: Inputs) -> Result:
    """Note what each team says it will try in the coming round."""
    game, steps = participants.current(table)
    own = scenes.own_round(table, game, inputs)
    prepared = _unrolled(own)
    plans = prepared["plans"]
    old, were_open = dict(plans), plans_are_open(prepared)
    planners = [side for side in SIDES if inputs.has(PLANS[side])]
    if not planners:
        raise BadInput("No plan was given.", flag("give one", "--attacker-plan or --defender-plan"))
    plans |= {side: inputs[PLANS[side]] for side in planners if inputs[PLANS[side]]}
    _settle_secrecy(inputs, prepared)
    is_open, changes = plans_are_open(prepared), []
    for side in planners if is_open else ():
        was, now = old.get(side, ""), plans.get(side, "")
        if was not in ("", now) and not were_open:
            was = "sealed"  # a plan that was replaced in secret is never shown
        changes += changed(f"{side.title()}' plan", shortened(was), shortened(now))
    who = listed([team(game, side) for side in planners])
    return Result(
        f"Plans noted for round {own.number}.{'' if is_open else ' It stays secret for now.'}",
        changes,
        steps,
        {"round": own.number},
        summary=f"Plans noted for {who}",
        stage=f"Round {own.number}",
    )


def ask_seal(form: Form) -> None:
    game, _ = participants.current(form)
    prepared = _unrolled(scenes.ask_round(form, game))
    side = participants.ask_side(form, game)
    prepared["plans"][side] = form.ask(PLAN, seat=side, intro=lambda: view.briefs(game, side))
    own = participants.among(game, held(game, side))._replace(depends_on=[SIDE.name])
    (form.ask if own.options else form.value)(own, many=True, seat=side)
    _ask_secrecy(form, prepared)


@command(
    "situation.seal",
    'defenders "Ring the supplier" --use Honeypot',
    (SIDE, PLAN, USE, WITHHOLD, ROUND, SCENE),
    key="s",
    ask=ask_seal,
    sealed=[PLAN, USE],
)
def seal(table: Table, inputs: Inputs) -> Result:
    """Commit a team to a plan and its items, in secret until both teams have.

    The round's roll uses the sealed items. Sealing again replaces what the team sealed before.
    """
    game, steps = participants.current(table)
    own = scenes.own_round(table, game, inputs)
    prepared, side = _unrolled(own), participants.side_in(inputs)
    chosen = participants.named_in(inputs, held(game, side))
    reminders = participants.check_use(table.rules, game, own.scene, side, chosen)
    prepared["plans"][side] = inputs[PLAN]
    prepared.setdefault("sealed", {})[side] = chosen
    _settle_secrecy(inputs, prepared)
    is_open = plans_are_open(prepared)
    waiting = "The plans are open." if is_open else "It stays secret for now."
    return Result(
        f"{team(game, side)} have sealed a plan. {waiting}",
        steps=steps,
        data={"round": own.number, "side": side, "items": in_order(chosen), "open": is_open},
        reminders=reminders if is_open else [],
        summary=f"{team(game, side)} seal a plan",
        stage=f"Round {own.number}",
    )


def ask_reveal(form: Form) -> None:
    prepared = scenes.ask_round(form, begun(form, SITUATION)).prepared
    if prepared is None or not prepared["plans"] or plans_are_open(prepared):
        raise BadInput("No plan is secret now, so there is nothing to reveal.")


@command("situation.reveal", "", (ROUND, SCENE), key="v", ask=ask_reveal)
def reveal(table: Table, inputs: Inputs) -> Result:
    """Show a sealed plan to everybody, without waiting for the other team's."""
    own = scenes.own_round(table, begun(table, SITUATION), inputs)
    if own.prepared:
        own.prepared["revealed"] = bool(own.prepared["plans"])
        own.prepared.pop("withheld", None)
    return Result("The referee reveals the plans.", data={"round": own.number})


ITEM = named("item", "The item's name")
COST = number("cost", "Its price in points", values.points)._replace(depends_on=("side", "item"))
BONUS = COST._replace(name="bonus", label="Its modifier", parse=values.modifier)
DECK_ONLY = switch("deck only", "Offer nothing but the deck, as a phone does", Syntax.PASSING)


def ask_buy(form: Form) -> None:
    game, _ = participants.current(form)
    scenes.stay_as_played(form, game)
    under_way(form, SITUATION, "SR3")
    side = participants.ask_side(form, game)
    cards = {card["name"]: card for card in deck(game) if card["side"] == side}
    if not form.value(DECK_ONLY):
        cards |= _bought_before(form, game, side)
    name = _ask_item(form, game, side, cards)
    if card := cards.get(name):
        form.keep(COST, participants.ask_preset(form, COST, card["cost"]))
        form.keep(BONUS, participants.ask_preset(form, BONUS, card["bonus"]))
    else:
        details = Details(seat=side)
        if cards and not form.gave(COST):
            details["needs"] = (
                f"{values.quoted(name)} is not for sale to the {side.title()}, so it needs "
                f"--cost and --bonus. {suggestion(name, cards, '')}".strip()
            )
        pay(game[side], form.ask(COST, **details), f"The {side.title()}")
        form.ask(BONUS, **details)
    ask_copy(form, SITUATION, name, game["items"], bare=True)


@command(
    "situation.buy",
    "defenders Honeypot --cost 20 --bonus 3",
    (SIDE, ITEM, COST, BONUS, COPY),
    key="b",
    ask=ask_buy,
)
def buy(table: Table, inputs: Inputs) -> Result:
    """Buy an item, to be held until a roll uses it.

    An item in the exercise's deck, or one that was bought before, needs no --cost or --bonus.
    """
    game, steps = participants.current(table)
    if not scenes.ran_out(game):  # a purchase stands if a correction ends the story sooner (SR8)
        under_way(table, SITUATION, "SR3")
    side, base = participants.side_in(inputs), inputs[ITEM]
    cost, bonus, before = inputs[COST], inputs[BONUS], game[side]
    game[side] = pay(before, cost, f"The {side.title()}")
    name = copy_name(inputs, game["items"], bare=True)
    game["items"][name] = Item(side=side, bonus=bonus)
    if name != base:
        game["items"][name]["of"] = base
    shown = item_name(game, name)
    steps.append(table.rules.step("SR4", "An item is paid for now and held until it is used."))
    bought = f"{team(game, side)} buy {shown} ({bonus:+}) for {cost}"
    return Result(
        f"{bought}.",
        [*changed(team(game, side), before, game[side]), Repeated(shown, "none", "held")],
        steps,
        {"item": name, **budgets(game)._asdict()},
        summary=f"{bought}, leaving {game[side]}",
    )


def _ask_item(form: Form, game: SituationState, side: Side, cards: Mapping[str, Card]) -> str:
    """Ask which item. With a price or a modifier, a short name is taken for a new item's."""

    def read(raw: object) -> str:
        typed = ITEM.parse(raw)
        found = [name for name in cards if folded(name) == folded(typed)]
        if not (found or form.gave(COST) or form.gave(BONUS)):
            found = matches(typed, cards)
        return among(typed, found) if found else typed

    options = [_for_sale(card, game[side]) for card in cards.values() if card["side"] == side]
    other = "Another item: type its name" if options else ""
    text = f"Which item? {team(game, side)} have {game[side]}." if options else ""
    return form.ask(ITEM.reading(read), text=text, options=options, other=other, seat=side)


def _bought_before(table: Table, game: SituationState, side: Side) -> dict[str, Card]:
    """What has been bought by name and price. A team's own latest price outranks the other's."""
    in_deck = {folded(card["name"]) for card in deck(game)}
    earlier: dict[str, Card] = {}
    for paid in (e["inputs"] for e in table.timeline().events if e["kind"] == "situation.buy"):
        key = folded(paid["item"])
        ours_already = key in earlier and earlier[key]["side"] == side
        if key not in in_deck and (paid["side"] == side or not ours_already):
            earlier[key] = Card(
                name=paid["item"], side=paid["side"], cost=paid["cost"], bonus=paid["bonus"]
            )
    return {card["name"]: card for card in earlier.values()}


def _for_sale(card: Card, points: int) -> Option:
    """An item's line in the menu, which is marked out if the team cannot pay for it."""
    name, cost = card["name"], card["cost"]
    label = f"{name}: {card['bonus']:+} for {view.card_kinds(card)}, costs {cost}."
    too_dear = objection(pay, points, cost, "")
    out = f"{name} costs {cost}, and they have {points} (SR4)." if too_dear else ""
    return Option(name, label, out=out, about=card.get("text", ""))
