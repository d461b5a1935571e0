"""A sealed plan stays off every shared screen."""

import pytest

from tests.driving import run


@pytest.mark.parametrize(
    "sealing", ["seal defenders SECRET --use Net", "plan --defender-plan SECRET"]
)
def test_a_sealed_plan_is_shown_only_when_asked_for_until_it_is_opened(night, sealing):
    night("situation buy defenders Net --cost 1 --bonus 1")
    shown = [night.text(f"situation {sealing}")]
    looks = ("status", "why 2", "why 2 --json", "log --all --json", "report --format csv")
    shown += [run(line).out for line in (*looks, f"amend 2 situation {sealing}", "why")]
    assert not [text for text in shown if "SECRET" in text or '"use' in text or "--use" in text]
    assert "SECRET" in night.text("situation brief")
    night("situation reveal")
    assert all("SECRET" in run(line).out for line in ("status", "why 2", "report --format csv"))


def test_status_leaves_briefs_and_notes_to_the_brief(night):
    night("situation start --exercise invoice")
    for words in ("For the Attackers alone", "For the referee alone", "Quillmere"):
        assert words in night.text("situation brief") and words not in night.text("status")
