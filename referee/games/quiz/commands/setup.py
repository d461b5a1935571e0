"""A match's course: its start, its players, its end, and what it hands on."""

import re
from collections.abc import Sequence

from referee.banks import locations
from referee.core import values
from referee.core.command import AGAIN, command, finish, under_way
from referee.core.fields import Inputs, each, named, number, several, switch
from referee.core.form import Form, without_comma
from referee.core.result import HouseRules, Move, Result, Step, changed
from referee.core.table import BANKS, HOUSE, HandedOn, Handover, Table
from referee.core.values import Data, counted, distinct, folded, listed
from referee.games.quiz import keys, state, view
from referee.games.quiz.cards import questions_in
from referee.games.quiz.commands.units import (
    FIRST_UNITS,
    ZERO_DAY,
    agree_zero_day,
    ask_first_units,
    field_first_units,
)
from referee.games.quiz.participants import BP, DIFFICULTY, SIZE
from referee.games.quiz.rules import ASSUMED_SIZE, ranking
from referee.games.quiz.state import ASKED_BEFORE, CLASS_ABILITIES, OWN_CLASSES, QUIZ, QuizState

PLAYERS = several(named("players", "The players in turn order, with commas between"))
TURN_BP = number("turn_bp", "BP that a player gains each turn", values.stat)
STARTER = switch("starter", "Draw questions from the starter bank?")
NEW_PLAYER = named("player", "The player's name")


def _read_names(raw: object, known: Sequence[str]) -> list[str]:
    """Commas part names: Mary Ann, Bo. A comma within one of several quoted names is its own.

    A known name stays whole, even "Lee, Ann" or "Sam and Priya".
    """
    words = each(str)(raw)
    parting = any(word.endswith(",") or ("," in word and " " not in word) for word in words)
    if set(words) <= set(known) or not (parting or len(words) == 1):
        return PLAYERS.parse(words)
    pieces = _around_known(" ".join(words), known if len(words) == 1 else ())
    names: list[str] = []
    for place, piece in enumerate(pieces):
        names += [piece] if place % 2 else filter(str.strip, piece.split(","))
    if len(names) > 1 and pieces[-1].strip(", "):  # Ann, Bo and Cy
        names[-1:] = filter(str.strip, f" {names[-1]}".split(" and ", 1))
    return PLAYERS.parse(names)


def _around_known(text: str, known: Sequence[str]) -> list[str]:
    """A text in pieces, of which every second is a known name with a comma or "and" in it."""
    joined = [name for name in known if "," in name or " and " in name]
    whole = "|".join(map(re.escape, sorted(joined, key=len, reverse=True)))
    pattern = rf"(?:^|, ?(?:and )?| and )({whole})(?= ?,| and |$)"
    return re.split(pattern, " ".join(text.split()), flags=re.IGNORECASE) if joined else [text]


def _seat(rules: HouseRules, game: QuizState, name: str, bp: int | None) -> list[Step]:
    distinct([*game["order"], *game["units"], name], "players or units")
    steps = []
    if bp is None:
        bp = rules[keys.START_BP]
        steps.append(rules.step("setup", f"A player starts with {bp} BP.", keys.START_BP))
    game["order"].append(name)
    game["players"][name] = state.Player(bp=bp, base=True, right=0, asked=0)
    game.setdefault("to_play", name)
    return steps


def ask_start(form: Form) -> None:
    form.ask(DIFFICULTY)
    form.ask(SIZE, ASSUMED_SIZE)
    players = _ask_players(form)
    form.value(TURN_BP, form.rules[keys.TURN_BP], also_ask=True)
    (form.value if BANKS.get(form.state) else form.ask)(STARTER, suggested=True)
    form.value(ZERO_DAY)
    ask_first_units(form, players)


def _ask_players(form: Form) -> list[str]:
    joined = list(form.session.names)
    starts = (inputs for kind, inputs in form.session.past(False) if kind == start.kind)
    known = [*joined, *(name for inputs in starts for name in inputs.get(PLAYERS.name, ()))]

    def read(raw: object) -> list[str]:
        """An answer is read once, so that a phone that joins later cannot change it."""
        return form.once(f"players in {raw!r}", lambda _: _read_names(raw, known))

    names = form.ask(PLAYERS.reading(read), list[str](), suggested=joined or None)
    distinct(names, "players or units")
    return names


@command(
    "quiz.start",
    "Ann Bo --difficulty junior --size small --starter",
    (PLAYERS, DIFFICULTY, SIZE, TURN_BP, STARTER, ZERO_DAY, FIRST_UNITS, AGAIN),
    key="S",
    ask=ask_start,
)
def start(table: Table, inputs: Inputs) -> Result:
    """Begin a match, and keep its score.

    --turn-bp sets the house rule quiz.turn_bp, which is paid from the first `quiz turn`.
    --zero-day no takes Zero Day from every Security unit, in later matches too.
    """
    rules = table.rules
    game = QuizState(
        difficulty=inputs[DIFFICULTY], order=[], players={}, units={}, fallen={}, turn=1, over=False
    )
    if size := inputs.get(SIZE):
        game["size"] = size
    steps = []
    for name in inputs.get(PLAYERS) or []:
        steps += _seat(rules, game, name, None)
    turn_bp = inputs.get(TURN_BP, rules[keys.TURN_BP])
    if changes := changed("BP each turn", rules[keys.TURN_BP], turn_bp):
        table.section(HOUSE, {})[f"{QUIZ.name}.{keys.TURN_BP.name}"] = turn_bp
    if inputs[STARTER]:
        table.section(BANKS, {}).setdefault(locations.STARTER, {})
    changes += agree_zero_day(table, inputs)
    units = field_first_units(table, inputs, game)
    table.put(QUIZ, game)
    steps = steps[:1]
    if units:
        hp, ap = values.plain(rules[keys.UNIT_HP]), rules[keys.UNIT_AP]
        text = f"A unit starts with {hp} HP and {ap} AP."
        steps.append(rules.step("setup", text, keys.UNIT_HP, keys.UNIT_AP))
    between = f" between {listed(game['order'])}" if game["order"] else ""
    verdict = f"A new {game['difficulty'].title()} match{between}."
    fielded = [view.owned(name, game["units"][name]["owner"]) for name in units]
    return Result(
        verdict,
        changes,
        steps,
        {"units": units} if units else {},
        summary=f"{verdict} In play: {listed(fielded)}." if units else verdict,
        follow_ups=[_what_next(game), Move("load your own questions", "bank.add", key="L")],
    )


def _what_next(game: QuizState) -> Move:
    if not game["order"]:
        return Move("add the players, then their units", "quiz.player", key="p")
    if not all(state.units_of(game, name) for name in game["order"]):
        return Move("give each player a unit", "quiz.unit", key="f")
    return Move("turn on an ability, such as a Firewall", "quiz.adjust", key="j")


def ask_newcomer(form: Form) -> None:
    game = under_way(form, QUIZ)
    seated = set(map(folded, game["order"]))
    waiting = (name for name in form.session.names if folded(name) not in seated)
    form.ask(without_comma(NEW_PLAYER), suggested=next(waiting, None))
    form.value(BP)


@command(
    "quiz.player", "Cy --bp 5", (NEW_PLAYER, BP), key="p", label="add a player", ask=ask_newcomer
)
def player(table: Table, inputs: Inputs) -> Result:
    """Seat one more player."""
    game, name = under_way(table, QUIZ), inputs[NEW_PLAYER]
    steps = _seat(table.rules, game, name, inputs.get(BP))
    return Result(f"{name} joins with {game['players'][name]['bp']} BP.", steps=steps)


@command("quiz.end", "", key="E")
def end(table: Table, inputs: Inputs) -> Result:
    """Finish the match and rank the players."""
    game = finish(table, QUIZ)
    places = ranking(state.positions(game))
    rule = "Players are ranked by whether their base stands, then by HP on the board, then by BP."
    return Result(
        f"Match over. {view.leaders(game)}".strip(),
        steps=[table.rules.step("QR13", rule)],
        data={"ranking": [{"place": place, "player": name} for name, place in places.items()]},
        blocks=view.ranking_grids(game),
    )


def hand_on(handover: Handover) -> HandedOn:
    sections: dict[str, Data] = {}
    said = []
    if banks := BANKS.get(handover.state):
        sections[BANKS.name] = {_moved(name, handover): how for name, how in banks.items()}
        said.append(counted(len(banks), "bank"))
    if classes := OWN_CLASSES.get(handover.state):
        sections[OWN_CLASSES.name] = classes
        said.append(counted(len(classes), "class", "classes"))
    if abilities := CLASS_ABILITIES.get(handover.state):
        sections[CLASS_ABILITIES.name] = abilities
        if any(abilities.values()):
            said.append("the abilities that classes start with")
    if asked := _asked(handover):
        sections[ASKED_BEFORE.name] = {"questions": asked}
        said.append(f"{counted(len(asked), 'question')} already asked")
    game = QUIZ.get(handover.state)
    return HandedOn(sections, said, (game and game["order"]) or handover.attendees)


def _moved(bank: str, handover: Handover) -> str:
    """A bank's path as seen from the new night's folder."""
    if bank == locations.STARTER:
        return bank
    return locations.stored_name(locations.located(bank, handover.folder), handover.new_folder)


def _asked(handover: Handover) -> list[str]:
    """Every question asked on any night, in the order in which each was last asked."""
    newest_first = [
        text for _, inputs in handover.past(True) for text in reversed(questions_in(inputs))
    ]
    newest_first += sorted(handover.spent)
    if earlier := ASKED_BEFORE.get(handover.state):
        newest_first += reversed(earlier["questions"])
    return list(reversed(dict.fromkeys(newest_first)))
