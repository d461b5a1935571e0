"""Sharing out unquoted words, as in `14 + 3 9`, among the arguments that take a roll."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any

from referee.core.errors import BadInput
from referee.core.fields import Field
from referee.files import shell

_MAX_WORDS = 100
_SHOWN = 4


def shared_out(fields: Sequence[Field[Any]], words: Sequence[str]) -> Sequence[str]:
    """The words as one text for each field, or for the first few. Each field's reader decides."""
    if len(words) <= len(fields) and not _faults(fields, words):
        return words
    if len(words) > _MAX_WORDS:
        raise BadInput(f"Rolls take at most {_MAX_WORDS} words; this has {len(words):,}.")
    splits = list(_splits(words, len(fields)))
    readings = [split for split in splits if not _faults(fields, split)]
    if len(readings) > 1:
        shown = " or ".join(shell.join(reading) for reading in readings[:_SHOWN])
        raise BadInput(f"Those rolls could be read as {shown}; put quotes around each roll.")
    if readings:
        return readings[0]
    # The split with the most good rolls is nearest to what was meant, so its reader explains.
    return max(reversed(splits), key=lambda split: len(split) - len(_faults(fields, split)))


def _splits(words: Sequence[str], most: int) -> Iterator[list[str]]:
    for count in range(most):
        for cuts in combinations(range(1, len(words)), count):
            yield [" ".join(words[start:end]) for start, end in pairwise((0, *cuts, len(words)))]


def _faults(fields: Sequence[Field[Any]], texts: Sequence[str]) -> list[BadInput]:
    faults = []
    for field, text in zip(fields, texts, strict=False):
        try:
            field.parse(text)
        except BadInput as fault:
            faults.append(fault)
    return faults
