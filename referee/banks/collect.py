"""From a reader's entries to a bank: the checks that are the same for every format."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from referee.banks.answers import NO_SUCH_CHOICE, Way, settle
from referee.banks.entry import EVERY_CHOICE, Entry, Found, fold, quoted, tidy, tier_named
from referee.banks.question import Bank, BankQuestion, NotUnderstood, Skipped
from referee.banks.readable import readable
from referee.core.errors import BadInput
from referee.files.rows import MAX_ROWS

MAX_QUESTIONS = 50_000

_NO_VALUE = ("", "-", "–", "—", "n/a", "none", "null", "any")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def collect(found: Iterable[Found], format: str, source: object, answers_from: Way | None) -> Bank:
    items = [_checked(item) for item in islice(found, MAX_ROWS + 1)]
    if len(items) > MAX_ROWS:
        raise BadInput(f"{source} is over the limit of {MAX_ROWS:,} entries; split it.")
    bank = Bank([], [], format)
    for item in _questions(settle(items, answers_from, source)):
        if isinstance(item, Skipped):
            bank.skipped.append(item)
        else:
            bank.questions.append(item)
    if len(bank.questions) > MAX_QUESTIONS:
        raise BadInput(f"{source} is over the limit of {MAX_QUESTIONS:,} questions; split it.")
    if not bank.questions:
        raise _nothing_to_ask(bank, source)
    unanswered = [each for each in bank.skipped if NO_SUCH_CHOICE in each.why]
    if len(unanswered) > len(bank.questions) + 1:
        where, why = unanswered[0]
        raise NotUnderstood(f"most of its questions would be skipped, such as {where}: {why}")
    return bank


def _checked(item: Found) -> Found:
    if isinstance(item, Entry):
        item = readable(item)
    if isinstance(item, Skipped):
        return item
    entry = item._replace(
        text=tidy(item.text),
        answers=tuple(filter(None, map(tidy, item.answers))),
        choices=tuple(map(tidy, item.choices)),
        domain=" ".join(tidy(item.domain).split()),
        explanation=tidy(item.explanation),
    )
    if not entry.text:
        return Skipped(entry.where, "it has no question")
    if not entry.answers:
        return Skipped(entry.where, "it has no answer")
    if _HALF_CHARACTER.search(entry.explanation):
        entry = entry._replace(explanation="")
    if _HALF_CHARACTER.search("".join((entry.text, entry.domain, *entry.answers, *entry.choices))):
        return Skipped(entry.where, "it holds half of a character (a lone surrogate)")
    return entry


def _questions(items: Iterable[Found]) -> Iterator[BankQuestion | Skipped]:
    domains: dict[str, str | None] = dict.fromkeys(_NO_VALUE)  # the first spelling serves for all
    seen: dict[tuple[object, ...], str] = {}
    for item in items:
        if isinstance(item, Skipped):
            yield item
            continue
        tier = tier_named(item.tier)
        choices = tuple(dict.fromkeys(filter(None, item.choices)))
        # The same words with other choices are another question: "Which of these is prime?"
        options = frozenset(map(fold, choices))
        same = (fold(item.text), options, frozenset(map(fold, item.answers)))
        rival = (item.text, options)
        if tier is None and fold(item.tier) not in _NO_VALUE:
            why = f"its tier {quoted(item.tier)} is not 1 to 3, easy, medium or hard"
            yield Skipped(item.where, f"{why} (--columns tier= leaves tiers out)")
        elif len(choices) > 1 and set(choices) <= set(item.answers):
            yield Skipped(item.where, EVERY_CHOICE)
        elif same in seen:
            yield Skipped(item.where, f"it repeats {seen[same]}")
        elif rival in seen:
            yield Skipped(item.where, f"it repeats {seen[rival]}, with another answer")
        else:
            seen[same] = seen[rival] = item.where
            domain = domains.setdefault(fold(item.domain), item.domain)
            answers = tuple(dict.fromkeys(item.answers))
            yield BankQuestion(
                item.text,
                answers,
                choices if len(choices) > 1 else (),
                domain,
                tier,
                "" if fold(item.explanation) in _NO_VALUE else item.explanation,
                item.needs_all and len(answers) > 1,
                item.keeps_order,
            )


def _nothing_to_ask(bank: Bank, source: object) -> BadInput:
    fault = f"has no question to ask when read as {bank.format}"
    if not bank.skipped:
        return BadInput(f"{source} {fault}. Add some, or name another --format.")
    # Titles and notes come first, so the middle one is likelier to show the real cause.
    where, why = bank.skipped[len(bank.skipped) // 2]
    if len(bank.skipped) > 1 and all(skipped.why == why for skipped in bank.skipped):
        where = "every entry is skipped"
    elif len(bank.skipped) > 1:
        where = f"every entry is skipped, such as {where}"
    return NotUnderstood(f"it {fault}; {where}: {why}")
