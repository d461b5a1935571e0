"""`bank check`, `bank add` and `bank drop`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from typing_extensions import TypedDict

from referee.banks import draw
from referee.banks.question import Bank, UnsettledNumbers
from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.display import Block, Grid, Paragraph, Style, shortened
from referee.core.fields import ENCODING, Field, Form, Option, named, number, path, stored
from referee.core.names import counted, folded, in_order
from referee.core.result import Result
from referee.core.sections import BANKS
from referee.core.values import Table
from referee.engine.requests import AnyCommand


class _Held(TypedDict):
    sha256: str
    questions: int


FILE = path("file", "The question file, or `starter`", Form.ARGUMENT)
FORMAT = named("format", "csv, tsv, xlsx, ods, toml, json, gift or aiken", Form.OPTION)
COLUMNS = Field(
    "columns", "Which column is what: question=Frage,answer=B", values.note, metavar="MAP"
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


def _name(call: Call) -> str:
    typed = call.ask(FILE)
    return draw.STARTER if folded(typed) == draw.STARTER else typed


def _how(call: Call) -> Table:
    return {field.name: value for field in _READING if (value := call.value(field)) is not None}


def _read(call: Call, name: str) -> tuple[Bank, str]:
    try:
        return draw.read(name, _how(call))
    except UnsettledNumbers as doubt:
        options = [Option(0, doubt.from_zero, "0"), Option(1, doubt.from_one, "1")]
        intro = [
            Paragraph("The file's answer numbers could count from 0 or from 1."),
            Paragraph(doubt.example, Style.STRONG),
        ]
        call.ask(
            ANSWERS_FROM,
            text="Which is right?",
            options=options,
            intro=lambda: intro,
            needs=str(doubt),
        )
        raise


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
    """Show what is read from a question file, what is skipped, and where it is thin."""
    name = _name(call)
    bank, _ = _read(call, name)
    blocks: list[Block] = []
    for question in bank.questions[:_SAMPLES]:
        blocks.append(Paragraph(shortened(question.text, 300), Style.STRONG))
        if question.choices:
            blocks.append(
                Paragraph(f"Choices: {shortened(' | '.join(question.choices), 300)}", indent=2)
            )
        blocks.append(
            Paragraph(f"Answer: {shortened(' / '.join(question.answers), 300)}", indent=2)
        )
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
    """Draw this file's questions in quiz attacks from now on. `starter` is the built-in bank."""
    name, blocks = _name(call), []
    if call.mode.replaying:
        held = call.ask(READ)
    else:
        bank, mark = _read(call, name)
        name = name if name == draw.STARTER else str(Path(name).resolve())
        held, blocks = {"sha256": mark, "questions": len(bank.questions)}, _skipped(bank)
        call.keep(FILE, values.note(name))
        call.keep(READ, held)
    fixed = {"domain": call.value(DOMAIN), "tier": call.value(TIER)}
    mark_of = {} if name == draw.STARTER else {"sha256": held["sha256"]}  # a release may add to it
    call.section(BANKS, {})[name] = values.plain(mark_of | _how(call) | fixed)
    verdict = f"Added {counted(held['questions'], 'question')} from {Path(name).name}."
    return Result(verdict, data={"added": held["questions"]}, blocks=blocks)


def drop(call: Call) -> Result:
    """Stop drawing from a bank."""
    banks = call.section(BANKS) or {}
    name = call.pick(FILE, [Option(name) for name in sorted(banks)], "bank in this session")
    del banks[name]
    return Result(f"No more questions will come from {Path(name).name}.")


COMMANDS: Sequence[AnyCommand] = (
    Command("bank.check", check, "bank check starter", (FILE, *_READING), Use.LOOKS),
    Command("bank.add", add, "bank add starter", (FILE, *_READING, DOMAIN, TIER, READ)),
    Command("bank.drop", drop, "bank drop starter", (FILE,)),
)
