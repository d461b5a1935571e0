"""Target: roll 2d6, and score a hit if it reaches the target. A whole game, made to be copied."""

from referee.core import values
from referee.core.chapters import Chapter, Play, Record, event_grids
from referee.core.command import AGAIN, Game, command, finish, under_way
from referee.core.display import EVERYONE, Figure, Scoreboard, SideScore
from referee.core.fields import Dice, Inputs, rolled
from referee.core.form import Form
from referee.core.result import HouseRules, Key, Result, changed
from referee.core.stats import THE_GAME, Fact, Roster
from referee.core.table import GameState, Section, Table
from referee.core.values import Data


class TargetState(GameState):
    rolls: int
    hits: int


STATE = Section("target", TargetState)
TARGET = Key("number", int)
TWO_D6 = Dice("2d6", range(2, 13))
ROLL = rolled("roll", "The total", values.whole(2, 12), TWO_D6)


@command("target.start", "", [AGAIN])
def start(table: Table, inputs: Inputs) -> Result:
    """Begin a game."""
    table.put(STATE, TargetState(over=False, rolls=0, hits=0))
    return Result(f"Roll {table.rules[TARGET]} or more to hit.")


def ask_roll(form: Form) -> None:
    under_way(form, STATE)
    if form.ask(ROLL.reading(lambda raw: raw if raw == "2d6" else ROLL.parse(raw))) == "2d6":
        form.keep(ROLL, form.once("roll", lambda dice: dice.randint(1, 6) + dice.randint(1, 6)))


@command("target.roll", "9", [ROLL], key="r", ask=ask_roll)
def roll(table: Table, inputs: Inputs) -> Result:
    """Rule one roll. Give its total, or 2d6 to have it rolled."""
    game, total, target = under_way(table, STATE), inputs[ROLL], table.rules[TARGET]
    hit, before = total >= target, game["hits"]
    game["rolls"] += 1
    game["hits"] += hit
    return Result(
        f"{total} {'hits' if hit else 'misses'}.",
        changed("Hits", before, game["hits"]),
        [table.rules.step("T1", f"The roll is {total}, and the target is {target}.", TARGET)],
        {"total": total, "hit": hit},
    )


@command("target.end", "", key="e")
def end(table: Table, inputs: Inputs) -> Result:
    """Finish the game."""
    return Result(score(finish(table, STATE)))


def score(game: TargetState) -> str:
    return f"{game['hits']} of {game['rolls']} hit."


def board(state: Data, rules: HouseRules) -> Result:
    game = STATE.of(state)
    side = SideScore("table", "The table", [Figure("Hits", game["hits"], game["rolls"])])
    blocks = [Scoreboard([side], audience=EVERYONE)]
    return Result(f"Target: {score(game)}", data=dict(game), blocks=blocks)


def record(play: Play) -> Record:
    game = STATE.of(play.moments[-1].after)
    return Record(score(game), turns=game["rolls"])


GAME = Game(
    name="target",
    commands=[roll, start, end],
    sections=[STATE],
    board=board,
    stage=lambda game: "" if game["over"] else f"Roll {game['rolls'] + 1}",
    stage_keys=["rolls"],
    chapter=lambda play: Chapter(record(play).result, [], event_grids("Rolls", play.of("roll"))),
    record=record,
    roster=Roster(
        names=lambda state: [THE_GAME],
        facts=lambda state, rules, name: [Fact("Hits", "hits", STATE.of(state)["hits"])],
        took_part=lambda moment: [],
    ),
)
