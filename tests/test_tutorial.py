"""The tutorial, typed word for word into a terminal of 80 x 24."""

import re
from pathlib import Path

from tests.driving import ROOT
from tests.screen import ENTER, PAGE_DOWN, Screen

PAGE = ROOT / "docs" / "first-night.md"
NAMED_KEYS = {"Enter": ENTER, "PageDown": PAGE_DOWN}


def steps():
    """For each row of the page's tables: the bold words since the last row, and the row's keys."""
    bold = []
    for line in PAGE.read_text(encoding="utf-8").splitlines():
        bold += re.findall(r"\*\*(.+?)\*\*", line)
        assert line.count("**") % 2 == 0, f"keep bold words on one line: {line}"
        if line.startswith("| **"):
            keys = re.findall(r"`(.+?)`|(Enter|PageDown)", line.split("|")[2])
            yield bold, "".join(typed or NAMED_KEYS[named] for typed, named in keys)
            bold = []
    assert bold == [], "nothing is on the screen after the last key"


def test_the_tutorial_leads_from_an_empty_folder_to_a_report(calculator):
    with Screen(rows=24, columns=80) as screen:
        for bold, keys in steps():
            for words in bold:
                screen.see(words)
            assert [words for words in bold if words not in screen.text] == [], screen.text
            screen.press(keys)
        assert screen.status() == 0

    # The Hens pay 15 of 60, lose 15 and gain 8, then lose 5 and gain 9. The Foxes gain 15 and 5.
    report = next(Path().glob("session-*-report.html")).read_text(encoding="utf-8")
    opening = " ".join(re.sub("<.*?>", " ", report.partition("<body")[2]).split())[:1500]
    assert "Foxes (Attackers) 120 and Hens (Defenders) 42" in opening
    assert "Brief reception" in opening and "Sam" in opening
    calculator("verify")
