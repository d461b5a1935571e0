"""`bank check`, `bank add` and `bank drop`."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from typing_extensions import TypedDict

from referee.banks import draw
from referee.banks.locations import STARTER, located, stored_name
from referee.banks.question import Bank, BankQuestion, TwoReadings
from referee.core import values
from referee.core.call import Call, require_one
from referee.core.command import Command, Use
from referee.core.display import Block, Grid, Heading, Paragraph, Style, shortened
from referee.core.errors import BadInput
from referee.core.fields import ENCODING, Field, Form, Option, named, number, path, stored
from referee.core.names import counted, folded, in_order
from referee.core.result import Result
from referee.core.sections import BANKS
from referee.core.values import Data
from referee.engine.requests import AnyCommand


class _Held(TypedDict):
    sha256: str
    questions: int


FILE = path("file", "The question file, or `starter`", Form.ARGUMENT)
FORMAT = named("format", "csv, tsv, xlsx, ods, toml, json, gift, aiken or xml", Form.OPTION)
COLUMNS = Field(
    "columns", "Which column holds what, as in question=A,answer=F", values.note, metavar="MAP"
)
ANSWERS_FROM = number(
    "answers_from", "Whether answer numbers count from 0 or 1", values.whole(0, 1)
)
DOMAIN = named("domain", "The domain of every question in it", Form.OPTION)
TIER = number("tier", "The tier of every question in it", values.whole(1, 3))
READ = stored("read", "what the file held", _Held)
_READING: tuple[Field[Any], ...] = (FORMAT, ENCODING, COLUMNS, ANSWERS_FROM)
_TIERS = (1, 2, 3)
_SAMPLES, _LISTED = 3, 20


def _file(call: Call) -> str:
    typed = call.ask(
        FILE, options=[Option(STARTER, "The starter bank")], other="Type a file's path"
    )
    return STARTER if folded(typed) == STARTER else typed


def _how(call: Call) -> Data:
    return {field.name: value for field in _READING if (value := call.value(field)) is not None}


def _read(call: Call, typed: str) -> tuple[Bank, str]:
    """Where the file can be read two ways, a terminal asks, and the command then runs again."""
    file = located(typed, Path()) if typed == STARTER else Path(typed)
    try:
        return draw.read(file, _how(call))
    except TwoReadings as doubt:
        (field,) = (field for field in _READING if field.name == doubt.flag)
        if call.will_ask(field):
            _ask_which_reading(call, file, field, doubt.ways)
        raise


def _ask_which_reading(call: Call, file: Path, field: Field[Any], ways: Sequence[object]) -> None:
    readings: dict[object, list[BankQuestion]] = {}
    for way in ways:
        with suppress(BadInput):
            readings[way] = draw.read(file, _how(call) | {field.name: way})[0].questions
    if not readings:
        return
    options: list[Option] = []
    intro: list[Block] = [Paragraph("The file can be read in more than one way.")]
    examples = _first_to_differ(list(readings.values()))
    for way, example in zip(readings, examples, strict=True):
        key = str(way if field is ANSWERS_FROM else len(options) + 1)
        answer = shortened(" / ".join(example.answers), 40)
        options.append(Option(way, f"The answer is {answer}", key))
        intro += [Heading(f"With {field.flag} {way}"), *_shown(example)]
    call.ask(field, text="Which is right?", options=options, intro=lambda: intro)


def _first_to_differ(readings: list[list[BankQuestion]]) -> Sequence[BankQuestion]:
    """A question as each reading gives it: the first on which they do not agree."""
    alike = list(zip(*readings, strict=False))
    return next((each for each in alike if len(set(each)) > 1), alike[0])


def _shown(question: BankQuestion) -> list[Block]:
    lines = [f"Answer: {shortened(' / '.join(question.answers), 300)}"]
    if question.choices:
        lines.insert(0, f"Choices: {shortened(' | '.join(question.choices), 300)}")
    asked = Paragraph(shortened(question.text, 300), Style.STRONG)
    return [asked, *(Paragraph(line, indent=2) for line in lines)]


def _skipped(bank: Bank) -> list[Block]:
    if not bank.skipped:
        return []
    more = len(bank.skipped) - _LISTED
    blocks: list[Block] = [Grid(("", ""), bank.skipped[:_LISTED], "Skipped")]
    if more > 0:
        blocks.append(Paragraph(f"And {more:,} more; `bank check --json` lists all."))
    return blocks


def _counts(bank: Bank) -> list[Block]:
    counts = Counter((question.domain or "", question.tier) for question in bank.questions)
    domains = in_order({domain for domain, _ in counts})

    def cell(domain: str, tier: int) -> object:
        fits = sum(counts[each, at] for each in (domain, "") for at in (tier, None))
        return counts[domain, tier] if fits else "none!"

    rows = [
        (d or "(any)", *(cell(d, t) for t in _TIERS), counts[d, None])
        for d in domains[: _LISTED * 2]
    ]
    blocks: list[Block] = [
        Grid(("Domain", "Tier 1", "Tier 2", "Tier 3", "Any tier"), rows, "Counts")
    ]
    if len(domains) > len(rows):
        blocks.append(Paragraph(f"And {len(domains) - len(rows):,} more domains."))
    if any("none!" in row[1:] for row in rows):
        blocks.append(
            Paragraph("none! marks a hole: the nearest tier is drawn there instead.", Style.ASIDE)
        )
    return blocks


def check(call: Call) -> Result:
    """Show what is read from a question file, what is skipped, and how many there are."""
    bank, _ = _read(call, _file(call))
    blocks = [block for question in bank.questions[:_SAMPLES] for block in _shown(question)]
    return Result(
        f"Read {counted(len(bank.questions), 'question')} as {bank.format}; "
        f"skipped {len(bank.skipped):,}.",
        data={
            "format": bank.format,
            "questions": [question._asdict() for question in bank.questions],
            "skipped": [skipped._asdict() for skipped in bank.skipped],
        },
        blocks=[*blocks, *_counts(bank), *_skipped(bank)],
    )


def add(call: Call) -> Result:
    """Ask this file's questions in the quiz from now on. `starter` is the built-in bank."""
    name, blocks = _file(call), list[Block]()
    if call.mode.replaying:
        held = call.ask(READ)
    else:
        bank, mark = _read(call, name)
        held = {"sha256": mark, "questions": len(bank.questions)}
        if name != STARTER:
            blocks = [Heading("The first question, as it was read"), *_shown(bank.questions[0])]
            blocks += _skipped(bank)
            name = _already_added(call, name) or stored_name(Path(name), call.mode.folder)
        call.keep(FILE, values.note(name))
        call.keep(READ, held)
    fixed = {"domain": call.value(DOMAIN), "tier": call.value(TIER)}
    mark_of = {} if name == STARTER else {"sha256": held["sha256"]}  # a release may add to it
    call.section(BANKS, {})[name] = values.plain(mark_of | _how(call) | fixed)
    verdict = f"Added {counted(held['questions'], 'question')} from {Path(name).name}."
    return Result(verdict, data={"added": held["questions"]}, blocks=blocks)


def _already_added(call: Call, typed: str) -> str | None:
    """The name under which the session has this file, if it has it."""
    for name in BANKS.get(call.state) or ():
        if os.path.realpath(located(name, call.mode.folder)) == os.path.realpath(typed):
            return name
    return None


def drop(call: Call) -> Result:
    """Stop asking a bank's questions."""
    banks = call.section(BANKS) or {}
    what = "bank in this session"

    def read(raw: object) -> str:
        typed = values.file_name(raw)
        by_path = None if call.exact_names or typed in banks else _already_added(call, typed)
        return by_path or call.match(typed, list(banks), what)

    options = [Option(name) for name in sorted(banks)]
    if not call.gave(FILE):
        require_one(options, what)
    name = call.ask(FILE._replace(parse=read), options=options)
    del banks[name]
    return Result(f"No more questions will come from {Path(name).name}.")


COMMANDS: Sequence[AnyCommand] = (
    Command("bank.check", check, "bank check starter", (FILE, *_READING), Use.LOOKS),
    Command("bank.add", add, "bank add starter", (FILE, *_READING, DOMAIN, TIER, READ)),
    Command("bank.drop", drop, "bank drop starter", (FILE,)),
)
