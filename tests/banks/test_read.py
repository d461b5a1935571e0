from pathlib import Path

import pytest

from referee.banks.read import read_bank
from referee.core.errors import BadInput
from tests.banks.support import answers, bank_of


@pytest.mark.parametrize(
    ("name", "text", "format"),
    [
        ("bank.txt", "Why?\t{\n\t=So\t#good\n}", "gift"),
        ("bank.txt", "What is {}?\nA.\tSo\nB.\tNo\nANSWER: A", "aiken"),
        ("bank.txt", "What is {x}?\tSo", "tsv"),
        ("BANK.CSV", "Why?,So", "csv"),
    ],
)
def test_format_is_found(tmp_path: Path, name: str, text: str, format: str) -> None:
    bank = bank_of(tmp_path / name, text)
    assert (bank.format, answers(bank)) == (format, ["So"])


@pytest.mark.parametrize("name", ["bank.txt", "bank.dat"])
def test_format_can_be_named(tmp_path: Path, name: str) -> None:
    with pytest.raises(BadInput, match="--format"):
        bank_of(tmp_path / name, "Why?,So")
    assert answers(bank_of(tmp_path / name, "Why?,So", format="CSV")) == ["So"]


def test_encodings(tmp_path: Path) -> None:
    path = tmp_path / "bank.gift"
    path.write_bytes("Where?{=Café}".encode("utf-16"))
    assert answers(read_bank(path)) == ["Café"]
    path.write_bytes("Where?{=Café}".encode("cp1252"))
    with pytest.raises(BadInput, match="--encoding"):
        read_bank(path)
    assert answers(read_bank(path, encoding="windows-1252")) == ["Café"]
