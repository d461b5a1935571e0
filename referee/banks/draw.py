"""The banks a session has added, and drawing a fresh question from them."""

import hashlib
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import Path, PurePath
from random import Random
from typing import Any

from referee.banks.locations import located
from referee.banks.question import Bank, BankQuestion
from referee.core.errors import Advice, BadInput, Remedy
from referee.core.values import folded
from referee.files import shell
from referee.files.disk import read_bytes

_READING = ("format", "encoding", "columns", "answers_from")
"""How a file is read, as `read_bank` names it."""

_REFERS_TO_OTHERS = re.compile(
    r"""\b(
        above | below | both | neither | the\ (others?|rest)
        | of\ (these|those|them) | (these|those)\ (answers|options|choices)
        | (options?|answers?|choices?)\ [a-f1-6]
        | [a-f1-6]\ (and|or)\ [a-f1-6]
        | [a-f1-6]\ ?&\ ?[a-f1-6]
        | [a-f1-6]\ ?,\ ?((and|or)\ )?[a-f1-6] (?![^()]*\))  # "A, C", but not "max(a, c)"
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)


def read(file: Path, how: Mapping[str, Any]) -> tuple[Bank, str]:
    """A bank and its file's fingerprint. A walk-through reruns, so the last few are kept."""
    mark = hashlib.sha256(read_bytes(file)).hexdigest()
    return _read(file, mark, **{key: how.get(key) for key in _READING}), mark


@lru_cache(maxsize=8)
def _read(file: Path, mark: str, **how: Any) -> Bank:
    from referee.banks.read import read_bank

    return read_bank(file, **how)


def pool(
    banks: Mapping[str, Mapping[str, Any]], folder: PurePath, warn: Callable[[str], None]
) -> list[BankQuestion]:
    """The questions of every bank that can be read. `warn` is told of any that cannot."""
    found: list[BankQuestion] = []
    for name in sorted(banks):
        added = banks[name]
        try:
            bank, mark = read(located(name, folder), added)
        except BadInput as error:
            again = Remedy("settle that and draw from it", "bank.add", shell.quote(name))
            warn(Advice(f"A bank is left out. {error}", again))
            continue
        if added.get("sha256", mark) != mark:
            warn(f"{name} has changed since it was added; it is used as it is now.")
        fixed = {key: added[key] for key in ("domain", "tier") if key in added}
        found.extend(q._replace(**fixed) if fixed else q for q in bank.questions)
    return found


def draw(
    questions: Sequence[BankQuestion],
    domain: str | None,
    tier: int,
    seen: Collection[str],
    rng: Random,
) -> BankQuestion | None:
    """An unseen question in the domain, at the nearest tier that has one, its choices shuffled."""
    domains = {question.domain for question in questions}
    fitting = {each for each in domains if not each or not domain or folded(each) == folded(domain)}
    fresh = [q for q in questions if q.domain in fitting and q.text not in seen]
    if not fresh:
        return None
    nearest = min(abs((q.tier or tier) - tier) for q in fresh)
    drawn = rng.choice([q for q in fresh if abs((q.tier or tier) - tier) == nearest])
    if drawn.keeps_order or _order_matters(drawn.choices):
        return drawn
    return drawn._replace(choices=tuple(rng.sample(drawn.choices, len(drawn.choices))))


def _order_matters(choices: Sequence[str]) -> bool:
    """Whether a choice refers to the others, as "All of the above" and "A and B" do.

    A bare "All" or "None" is taken to do so only when at least two choices come before it.
    """
    if any(folded(choice) in ("all", "none") for choice in choices[2:]):
        return True
    return any(_REFERS_TO_OTHERS.search(choice) for choice in choices)
