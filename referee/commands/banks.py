"""`bank check`, `bank add` and `bank drop`."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import Any, TypedDict

from referee.banks import draw
from referee.banks.locations import STARTER, located, stored_name
from referee.banks.question import Bank, BankQuestion, TwoReadings
from referee.core import values
from referee.core.command import command, lookup
from referee.core.display import Block, Grid, Heading, Paragraph, Style, shortened
from referee.core.errors import Advice, BadInput, flag
from referee.core.fields import (
    ENCODING,
    Field,
    Inputs,
    Option,
    Syntax,
    named,
    number,
    path,
    stored,
    switch,
)
from referee.core.form import Form, require_one
from referee.core.result import Result
from referee.core.table import BANKS, Table
from referee.core.values import Data, counted, folded, in_order, match
from referee.files.columns import (
    Reading,
    UnknownColumns,
    Wanted,
    columns_field,
    pick_columns,
    pick_reading,
    refuse,
    spelled,
)


class _Held(TypedDict):
    sha256: str
    questions: int


FILE = path("file", "The question file, or `starter`", Syntax.ARGUMENT)
FORMAT = named("format", "csv, tsv, xlsx, ods, toml, json, gift, aiken or xml", Syntax.OPTION)
COLUMNS = columns_field("question=A,answer=F")
ANSWERS_FROM = Field(
    "answers_from",
    "Whether answers that are numbers count the choices from 0 or 1, or are their text",
    lambda raw: "text" if folded(str(raw)) == "text" else values.whole(0, 1)(raw),
    metavar="0|1|text",
)
_IS_RIGHT = switch("is right", "Is that right?", Syntax.PASSING)
DOMAIN = named("domain", "The domain of every question in it", Syntax.OPTION)
TIER = number("tier", "The tier of every question in it", values.whole(1, 3))
READ = stored("read", "what the file held", _Held)
_READING: tuple[Field[Any], ...] = (FORMAT, ENCODING, COLUMNS, ANSWERS_FROM)
_PARTS = (
    Wanted("question", "the question"),
    Wanted("answer", "the right answer"),
    Wanted("choices", "the choices", many=True),
)
_TIERS = (1, 2, 3)
_SAMPLES, _LISTED = 3, 20


def _file(form: Form) -> str:
    typed = form.ask(
        FILE, options=[Option(STARTER, "The starter bank")], other="Type a file's path"
    )
    return STARTER if folded(typed) == STARTER else typed


def _read(form: Form, typed: str) -> tuple[Bank, str, bool]:
    """The bank, its fingerprint, and whether the host has agreed to a question as it was read."""
    file = located(typed, Path()) if typed == STARTER else Path(typed)
    how = {field.name: form.value(field) for field in _READING}
    try:
        bank, mark = draw.read(file, how)
        # With choices and no header, only a person can be sure of the columns.
        if bank.unconfirmed and not form.ask(_IS_RIGHT, True, intro=lambda: _first_question(bank)):
            raise UnknownColumns("Say which column is which.", bank.unconfirmed, {}, "", "MAP")
        return bank, mark, form.gave(_IS_RIGHT)
    except TwoReadings as doubt:
        flags = _ask_which_way(form, file, how, _each_way({}, doubt), doubt)
    except UnknownColumns as doubt:
        if form.gave(COLUMNS):
            raise
        flags = _ask_which_way(form, file, how, _ways_picked(form, doubt), doubt)
    return *draw.read(file, how | flags), True


def _first_question(bank: Bank) -> list[Block]:
    return [Heading("The first question, as it was read"), *_shown(bank.questions[0])]


def _each_way(flags: Data, doubt: TwoReadings) -> list[Data]:
    return [flags | {ANSWERS_FROM.name: way} for way in doubt.ways]


def _ways_picked(form: Form, doubt: UnknownColumns) -> list[Data]:
    """Each thing that the host's answers may mean: the choices may be only the wrong ones."""
    doubt.guess = {"choices": doubt.guess.get("wrong", ()), **doubt.guess}
    picked = pick_columns(form, doubt, _PARTS)
    maps = [picked]
    answers = doubt.outline.columns[picked["answer"][0]]
    are_letters = all(re.fullmatch("[A-Ja-j]", answer) for answer in answers[1:] or answers)
    if picked["choices"] and not are_letters:
        maps.append({"wrong" if field == "choices" else field: picked[field] for field in picked})
    if not picked["choices"] and doubt.outline.what == "key":
        # the choices may say for themselves which is right
        maps.append({"question": picked["question"]})
    return [{COLUMNS.name: spelled(each)} for each in maps]


def _ask_which_way(form: Form, file: Path, how: Data, ways: list[Data], doubt: BadInput) -> Data:
    """Read the file with each way's flags, and show the first question on which they disagree."""
    found, failures = [], []
    while ways:
        flags, *ways = ways
        try:
            bank, _ = draw.read(file, how | flags)
            found.append([(flags, question) for question in bank.questions])
        except BadInput as failure:
            failures.append(failure)
            if isinstance(failure, TwoReadings):
                ways = _each_way(flags, failure) + ways
    if not found:
        refuse(form, failures[0], doubt)
    alike = list(zip(*found, strict=False))
    differing = (each for each in alike if len({_gist(question) for _, question in each}) > 1)
    readings: dict[object, Reading] = {}
    for flags, example in next(differing, alike[0]):
        label = f"The answer is {shortened(_answer(example), 40)}"
        readings.setdefault(_gist(example), Reading(flags, label, _shown(example)))
    return pick_reading(form, list(readings.values()), doubt)


def _gist(question: BankQuestion) -> object:
    return question.text, question.answers, frozenset(question.choices)


def _answer(question: BankQuestion) -> str:
    return (" and " if question.needs_all else " / ").join(question.answers)


def _shown(question: BankQuestion) -> list[Block]:
    lines = [f"Answer: {shortened(_answer(question), 300)}"]
    if question.choices:
        lines.insert(0, f"Choices: {shortened(' | '.join(question.choices), 300)}")
    if question.explanation:
        lines.append(f"Explanation: {shortened(question.explanation, 300)}")
    asked = Paragraph(shortened(question.text, 300), Style.STRONG)
    return [asked, *(Paragraph(line, indent=2) for line in lines)]


def _skipped(bank: Bank) -> list[Block]:
    more = len(bank.skipped) - _LISTED
    blocks: list[Block] = [Grid(("", ""), bank.skipped[:_LISTED], "Skipped")]
    if more > 0:
        blocks.append(Paragraph(Advice(f"And {more:,} more.", flag("list them all", "--json"))))
    return blocks if bank.skipped else []


def _counts(bank: Bank) -> list[Block]:
    counts = Counter((question.domain or "", question.tier) for question in bank.questions)
    domains = in_order({domain for domain, _ in counts})

    def cell(domain: str, tier: int) -> object:
        fits = sum(counts[each, at] for each in (domain, "") for at in (tier, None))
        return counts[domain, tier] if fits else "none!"

    headers, most = ("Domain", "Tier 1", "Tier 2", "Tier 3", "Any tier"), 2 * _LISTED
    rows = [(d or "(any)", *(cell(d, t) for t in _TIERS), counts[d, None]) for d in domains[:most]]
    blocks: list[Block] = [Grid(headers, rows, "Counts")]
    if len(domains) > most:
        blocks.append(Paragraph(f"And {len(domains) - most:,} more domains."))
    if any("none!" in row[1:] for row in rows):
        note = "none! marks a hole: the nearest tier is drawn there instead."
        blocks.append(Paragraph(note, Style.ASIDE))
    return blocks


@lookup("bank.check", "starter", (FILE, *_READING))
def check(form: Form) -> Result:
    """Show what is read from a question file, what is skipped, and how many there are."""
    bank, *_ = _read(form, _file(form))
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


def ask_add(form: Form) -> None:
    name = _file(form)
    bank, mark, is_agreed = _read(form, name)
    if name != STARTER:
        form.blocks += ([] if is_agreed else _first_question(bank)) + _skipped(bank)
        name = _already_added(form, name) or stored_name(Path(name), form.session.folder)
    form.keep(FILE, values.note(name))
    form.keep(READ, {"sha256": mark, "questions": len(bank.questions)})
    form.gather([DOMAIN, TIER])


@command("bank.add", "starter", (FILE, *_READING, DOMAIN, TIER, READ), ask=ask_add)
def add(table: Table, inputs: Inputs) -> Result:
    """Ask this file's questions in the quiz from now on.

    `starter` is the built-in bank.
    """
    name, held = inputs[FILE], inputs[READ]
    how = {field.name: inputs.get(field) for field in (*_READING, DOMAIN, TIER)}
    mark = {} if name == STARTER else {"sha256": held["sha256"]}  # a release may add to it
    table.section(BANKS, {})[name] = values.plain(mark | how)
    verdict = f"Added {counted(held['questions'], 'question')} from {Path(name).name}."
    return Result(verdict, data={"added": held["questions"]})


def _already_added(form: Form, typed: str) -> str | None:
    """The name under which the session has this file, if it has it."""
    for name in BANKS.get(form.state) or ():
        if os.path.realpath(located(name, form.session.folder)) == os.path.realpath(typed):
            return name
    return None


def ask_drop(form: Form) -> None:
    banks, what = sorted(BANKS.get(form.state) or ()), "bank in this session"

    def read(raw: object) -> str:
        typed = values.file_name(raw)
        return (typed not in banks and _already_added(form, typed)) or match(typed, banks, what)

    options = [Option(name) for name in banks]
    if not form.gave(FILE):
        require_one(options, what)
    form.ask(FILE.reading(read), options=options)


@command("bank.drop", "starter", (FILE,), ask=ask_drop)
def drop(table: Table, inputs: Inputs) -> Result:
    """Stop asking a bank's questions."""
    banks = table.section(BANKS) or {}
    del banks[inputs.among(FILE, banks, "bank in this session")]
    return Result(f"No more questions will come from {Path(inputs[FILE]).name}.")
