from pathlib import Path
from typing import Any

from referee.banks.question import Bank
from referee.banks.read import read_bank


def bank_of(path: Path, text: str, **flags: Any) -> Bank:
    path.write_bytes(text.encode())
    return read_bank(path, **flags)


def answers(bank: Bank) -> list[str]:
    return [" + ".join(question.answers) for question in bank.questions]


def reasons(bank: Bank) -> str:
    return "\n".join(f"{where}: {why}" for where, why in bank.skipped)
