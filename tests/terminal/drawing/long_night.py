"""A night of every command that records, with long names and the longest built-in texts.

As a program it plays the night in one process, as a shell would in many. After each command it
prints that command's result as JSON between two marks, where a test can take it off the stream.
"""

import json
import shlex
import sys

from referee.core.display import Brief, Judgement
from referee.games.situation.exercise import exercises
from referee.terminal import cli
from referee.terminal.drawing import results
from tests.driving import run

MARK = "\x1e"
ANN, BO = "Annabella-Wilhelmina Featherstonehaugh", "Bonaventure Maximilian Oyelaran-Whitby"
WORDS = "Nobody rang the supplier back on the number that we already had. " * 4


def _is_over():
    return json.loads(run("status --json").out)["situation"]["over"]


def _exercise(name, rolls):
    exercise = exercises.read(name)
    yield f"situation start --exercise {name} --attacker-name '{ANN}' --defender-name '{BO}'"
    item = max(exercise["deck"], key=lambda card: len(card["name"]))
    yield shlex.join(["situation", "buy", item["side"], item["name"]])
    yield shlex.join(["situation", "roll", *rolls.split(), "--use", item["name"]])
    yield f"situation roll {rolls} --debrief '{WORDS}'"
    while not _is_over():
        yield f"situation roll {rolls}"


def commands():
    yield "new"
    yield f"about --objective '{WORDS}' --attendees '{ANN}, {BO}'"
    yield from f"""\
situation start --exercise ransomware --attacker-name '{ANN}' --defender-name '{BO}'
situation choose 'Ring back and reset'
situation inject 'The help desk ticket'
situation seal defenders '{WORDS}'
situation reveal
situation plan --attacker-plan '{WORDS}'
situation roll 14+3 9
situation debrief '{WORDS}'
situation finding '{WORDS}' --rating major-gaps
situation adjust attackers --by -5
situation roll 3 19 --dry-run
situation end
note '{WORDS}' --action --owner '{ANN}'
actions edit 1 --owner '{BO}'
actions done 1
rules set quiz.miss_hp=1 strike.base_load=100
strike start '{ANN}' '{BO}'
strike load cards.toml
strike card 'Senior Deputy Assistant Reactor Guard atk=2 hp=4'
strike deploy ann 'Junior Watchman + Weston SMG' --ready
strike deploy bon conscript --ready
strike deploy bon conscript --ready
strike deploy bon conscript --ready
strike deploy bon ranger --ready
strike equip ranger 'Hacking Device'
strike station watchman
strike unstation watchman
strike station watchman
strike facility ann 'The Very Old Armory by the North Gate' --integrity 4
strike grant armory watchman --hp 1
strike shift
strike resolve 'conscript 1' reactor --blocker watchman
strike raid ann
strike base-load ann --raid 50
strike lockdown ann
strike adjust ann --heat-by 150
strike end --winner ann
bank add longest.toml
quiz start '{ANN}' '{BO}' --difficulty junior --size large
quiz player Cy
quiz class Frontend --domain Backend
quiz unit ann Security --privilege-escalation
quiz unit bon Backend --firewall
quiz unit bon QA --test-suite
quiz adjust ann --bp-by 9
quiz attack security backend --hex-tier 2 --hex-domain QA --answers right,wrong,right
quiz turn ann
quiz attack security qa --hex-tier 2 --hex-domain QA --answers right,right,wrong,right
quiz turn ann
quiz base security bon --answers right
quiz end
bank drop longest.toml
hex start skirmish --seed 1
hex fight tank infantry --cover --armed
hex special D3 E3
undo
hex repair B3
undo
hex buy infantry A3
undo
hex attack D3 E3
hex move B2 E1
hex react B3 SE
hex build factory B3
hex end-turn
hex adjust red --money 90
hex auto
hex demolish B3
hex end
hex start frontier --computer blue --seed 1
hex auto
hex auto
hex auto
undo
redo
hex end
amend 8 situation roll 1+1 20+3
undo
next --title 'Week two'""".splitlines()
    for name in exercises.built_in():
        for rolls in ("20+3 1+1", "1+1 20+3"):
            yield from _exercise(name, rolls)
            yield "next"  # a short session is quicker to read


def main():
    shown, show = [], results.show

    def noting(catalog, request, done):
        shown.append(done)
        show(catalog, request, done)

    results.show = noting
    for line in commands():
        shown.clear()
        status = cli.run([*shlex.split(line), "--no-ask"])
        facts = {"line": line, "status": status}
        for done in shown:
            result = done.result
            facts |= {
                "kind": done.entry["kind"],
                "recorded": bool(done.event),
                "verdict": result.verdict,
                "changes": result.shown_changes,
                "steps": [step.text for step in result.shown_steps],
                "aloud": [b.text for b in result.blocks if isinstance(b, Brief)]
                + [b.text + b.explanation for b in result.blocks if isinstance(b, Judgement)][-1:],
            }
        sys.stdout.write(f"{MARK}{json.dumps(facts)}{MARK}")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
