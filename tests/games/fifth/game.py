"""Target: roll 2d6, and score a hit if it reaches the target. A whole game, made to be copied."""

from referee.core import values
from referee.core.audience import EVERYONE
from referee.core.command import AGAIN, Command, Game, finish, make_way, under_way
from referee.core.display import Figure, Scoreboard, SideScore
from referee.core.event_grids import event_grids
from referee.core.explain import Key
from referee.core.fields import Dice, rolled
from referee.core.records import Record
from referee.core.result import Result, changed
from referee.core.roster import THE_GAME, Fact, Roster
from referee.core.sections import GameState, Section
from referee.core.story import Chapter


class TargetState(GameState):
    rolls: int
    hits: int


STATE = Section("target", TargetState)
TARGET = Key("number", int)
TWO_D6 = Dice("2d6", range(2, 13))
ROLL = rolled(
    "roll", "The total", lambda raw: raw if raw == "2d6" else values.whole(2, 12)(raw), TWO_D6
)


def start(call):
    """Begin a game."""
    make_way(call, STATE)
    call.put(STATE, TargetState(over=False, rolls=0, hits=0))
    return Result(f"Roll {call.rules[TARGET]} or more to hit.")


def roll(call):
    """Rule one roll. Give its total, or 2d6 to have it rolled."""
    game, total, target = under_way(call, STATE), call.ask(ROLL), call.rules[TARGET]
    if total == TWO_D6.name:
        total = call.once("roll", lambda dice: dice.randint(1, 6) + dice.randint(1, 6))
        call.keep(ROLL, total)
    hit, before = total >= target, game["hits"]
    game["rolls"] += 1
    game["hits"] += hit
    return Result(
        f"{total} {'hits' if hit else 'misses'}.",
        changed("Hits", before, game["hits"]),
        [call.rules.step("T1", f"The roll is {total}, and the target is {target}.", TARGET)],
        {"total": total, "hit": hit},
    )


def end(call):
    """Finish the game."""
    return Result(score(finish(call, STATE)))


def score(game):
    return f"{game['hits']} of {game['rolls']} hit."


def board(state, rules):
    game = STATE.of(state)
    side = SideScore("table", "The table", [Figure("Hits", game["hits"], game["rolls"])])
    blocks = [Scoreboard([side], audience=EVERYONE)]
    return Result(f"Target: {score(game)}", data=dict(game), blocks=blocks)


def record(play):
    game = STATE.of(play.moments[-1].after)
    return Record(score(game), turns=game["rolls"])


def chapter(play):
    return Chapter(record(play).result, [], event_grids("Every roll", play.of("roll")))


GAME = Game(
    name="target",
    commands=[
        Command("target.roll", roll, "target roll 9", [ROLL], key="r"),
        Command("target.start", start, "target start", [AGAIN]),
        Command("target.end", end, "target end", key="e"),
    ],
    start="target.start",
    end="target.end",
    sections=[STATE],
    board=board,
    stage=lambda game: "" if game["over"] else f"Roll {game['rolls'] + 1}",
    stage_keys=["rolls"],
    chapter=chapter,
    record=record,
    roster=Roster(
        names=lambda state: [THE_GAME],
        facts=lambda state, rules, name: [Fact("Hits", "hits", STATE.of(state)["hits"])],
        took_part=lambda moment: [],
    ),
)
