"""No generated file is misread in silence, and what is suggested is nearly always right."""

import re
from collections import Counter

from referee.banks.read import read_bank
from referee.core.errors import BadInput
from tests.banks.generated import Question, written


def is_true(bank, truth):
    """Whether nothing false was read, and every question is either read or named as skipped."""
    read = [Question(q.text, " + ".join(q.answers), frozenset(q.choices)) for q in bank.questions]
    return set(read) <= set(truth) and len(read) + len(bank.skipped) >= len(truth)


def outcome(seed, folder):
    file = written(seed)
    path = folder / file.name
    path.write_text(file.text, "utf-8", newline="")
    try:
        return "read" if is_true(read_bank(path), file.truth) else "misread"
    except BadInput as refusal:
        flag = re.search(r"as in --columns '?([\w=,+]+?)'?, which", str(refusal))
    if flag is None:
        return "asked"
    try:
        is_right = is_true(read_bank(path, columns=flag[1]), file.truth)
    except BadInput as refusal:
        is_right = "--answers-from" in str(refusal)
    return "well suggested" if is_right else "badly suggested"


def test_a_file_is_read_rightly_or_asked_about(tmp_path):
    outcomes = {seed: outcome(seed, tmp_path) for seed in range(1000)}
    assert [seed for seed, found in outcomes.items() if found == "misread"] == []
    counts = Counter(outcomes.values())
    assert counts["well suggested"] >= 19 * counts["badly suggested"]
    assert counts["well suggested"] > 100
    assert counts["read"] > 400
