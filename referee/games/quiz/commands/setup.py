"""Starting and ending a match, and bringing players, units and classes into it."""

from referee.core import values
from referee.core.call import Call
from referee.core.command import AGAIN, Command, finish, make_way, under_way
from referee.core.copies import COPY, new_copy
from referee.core.errors import BadInput
from referee.core.explain import Step
from referee.core.fields import Field, Form, Option, Takes, each, named, switch
from referee.core.names import distinct, folded, listed, matches, suggestion
from referee.core.result import Change, Result, changed
from referee.core.sections import BANKS
from referee.games.quiz import keys, state, view
from referee.games.quiz.fields import AP, BP, CAP, DIFFICULTY, HP, PLAYER, SIZE, SURGE
from referee.games.quiz.participants import pick_player
from referee.games.quiz.rules import Unit
from referee.games.quiz.state import ABILITIES, OWN_CLASSES, QUIZ, Ability, QuizState


def _read_names(raw: object) -> list[str]:
    if isinstance(raw, str):
        raw = [name for name in raw.split(",") if name.strip()]
    return each(values.name)(raw)


PLAYERS = Field(
    "players",
    "The players in turn order, with commas between",
    _read_names,
    Form.ARGUMENTS,
    takes=Takes.NAME,
)
STARTER = switch("starter", "Draw questions from the starter bank?")
NEW_PLAYER = named("player", "The player's name")
CLASS = named("class_name", "Which class?")
DOMAIN = named("domain", "The domain of its questions", Form.OPTION)
NAME = named("name", "A name for the unit", Form.OPTION)
HAS = {ability: switch(ability, f"It has {title}") for ability, title in ABILITIES.items()}


def _seat(call: Call, table: QuizState, name: str, bp: int | None) -> list[Step]:
    distinct([*table["order"], *table["units"], name], "players or units")
    steps = []
    if bp is None:
        bp = call.rules[keys.START_BP]
        steps.append(call.rules.step("setup", f"A player starts with {bp} BP.", keys.START_BP))
    table["order"].append(name)
    table["players"][name] = state.Player(bp=bp, base=True, right=0, asked=0)
    table.setdefault("to_play", name)
    return steps


def start(call: Call) -> Result:
    """Begin a tracked match, at one difficulty and size."""
    make_way(call, QUIZ)
    table = QuizState(
        difficulty=call.ask(DIFFICULTY),
        order=[],
        players={},
        units={},
        fallen={},
        turn=1,
        over=False,
    )
    size = call.ask(SIZE, suggested="small") if call.mode.prompting else call.value(SIZE)
    if size:
        table["size"] = size
    steps = []
    for name in call.ask(PLAYERS, list[str]()):
        steps += _seat(call, table, name, None)
    if BANKS.get(call.state):
        starter = call.value(STARTER, False)
    else:
        starter = call.ask(STARTER, False, suggested=True)
    if starter:
        call.section(BANKS, {}).setdefault("starter", {})
    call.put(QUIZ, table)
    between = f" between {listed(table['order'])}" if table["order"] else ""
    following = "give each player a unit" if table["order"] else "add the players, then their units"
    return Result(
        f"A new {table['difficulty'].title()} match{between}.",
        steps=steps[:1],
        reminders=[f"Next, {following}."],
    )


def player(call: Call) -> Result:
    """Seat one more player."""
    table = under_way(call, QUIZ)
    name = call.ask(NEW_PLAYER)
    steps = _seat(call, table, name, call.value(BP))
    return Result(f"{name} joins with {table['players'][name]['bp']} BP.", steps=steps)


def unit(call: Call) -> Result:
    """Give a player a unit. Its abilities then apply in every attack until they are cleared."""
    table = under_way(call, QUIZ)
    owner = pick_player(call, table, state.standing(table))
    class_name = _pick_class(call, owner)
    active = _active_abilities(call, class_name)
    full = call.rules[keys.UNIT_HP]
    cap = call.value(CAP, max(full, call.value(HP, full)))
    hp, ap = call.value(HP, cap), call.value(AP, call.rules[keys.UNIT_AP])
    fighter = state.with_abilities(Unit(hp, cap, ap, call.value(SURGE, 0)), active)
    if hp > cap:
        raise BadInput("--hp is over --cap; raise the cap or lower the HP.")
    taken = [*table["units"], *table["fallen"], *table["order"]]
    given = call.value(NAME)
    name = new_copy(call, QUIZ.name, given or class_name, taken, bare=bool(given))
    table["units"][name] = state.tracked_unit(fighter, owner, class_name, turn_ap=ap)
    steps = []
    if CAP.name not in call.inputs:
        steps.append(call.rules.step("setup", f"Its HP cap is {values.plain(cap)}.", keys.UNIT_HP))
    if AP.name not in call.inputs:
        steps.append(call.rules.step("setup", f"Its AP is {ap}.", keys.UNIT_AP))
    joins = Change(name, "not in play", f"{values.plain(hp)} HP, {ap} AP")
    return Result(f"{owner} fields {name}.", [joins], steps, {"unit": name})


def _pick_class(call: Call, owner: str) -> str:
    known = state.classes(call.state)
    if call.gave(CLASS):
        typed = call.value(CLASS._replace(parse=str), "")
        if not matches(typed, known):
            hint = f"{suggestion(typed, known)} `quiz class NAME` adds one."
            raise BadInput(f"No class matches {values.quoted(typed)}. {hint}")
    return call.pick(CLASS, [Option(name) for name in known], "class", seat=owner)


def _active_abilities(call: Call, class_name: str) -> list[Ability]:
    """A checklist offers the class's own abilities, and a flag may give it any other."""
    usual = state.usual_abilities(call.state, class_name)
    checklist = [HAS[ability] for ability in usual]
    ticked = call.ticked(checklist, "Which abilities are active?", ask=not call.flagged(CLASS))
    active = [ability for ability in usual if ticked.has(HAS[ability])]
    return active + [
        ability for ability in HAS if ability not in usual and call.value(HAS[ability])
    ]


def add_class(call: Call) -> Result:
    """Add a class of the group's own, or map a class to a domain of your question bank."""
    typed, known = call.ask(CLASS._replace(label="The class's name")), state.classes(call.state)
    name = next((each for each in known if folded(each) == folded(typed)), typed)
    domain = call.ask(DOMAIN, known.get(name, name))
    call.section(OWN_CLASSES, {})[name] = domain
    return Result(
        f"{name} units answer in {domain}.", changed(f"{name}, domain", known.get(name), domain)
    )


def end(call: Call) -> Result:
    """Finish the match and sum it up."""
    table = finish(call, QUIZ)
    winner = f" {table['winner']} wins." if "winner" in table else ""
    return Result(
        f"Match over.{winner}", reminders=[view.score(table, name) for name in table["order"]]
    )


UNIT = Command(
    "quiz.unit",
    unit,
    "quiz unit Ann Backend --firewall",
    (PLAYER, CLASS, NAME, HP, CAP, AP, SURGE, *HAS.values(), COPY),
    key="f",
    label="field a unit",
)
ADD_PLAYER = Command(
    "quiz.player", player, "quiz player Cy --bp 5", (NEW_PLAYER, BP), key="p", label="add a player"
)
ADD_CLASS = Command(
    "quiz.class", add_class, 'quiz class Frontend --domain "Science: Computers"', (CLASS, DOMAIN)
)
START = Command(
    "quiz.start",
    start,
    "quiz start Ann Bo --difficulty junior --size small --starter",
    (PLAYERS, DIFFICULTY, SIZE, STARTER, AGAIN),
    key="S",
)
END = Command("quiz.end", end, "quiz end", key="E")
