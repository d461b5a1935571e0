import re
import shutil
from pathlib import Path

import pytest

from benchmarks.balance import breach_rate
from referee.games.situation.exercise import exercises
from referee.games.situation.game import GAME
from referee.games.situation.rules import SIDES, suits
from referee.session.store import Session
from tests.driving import ROOT, pick, standings
from tests.games.situation.walking import flowing, walk

SAMPLE = ROOT / "tests" / "formats" / "exercise-1.toml"
ROUND = '[[round]]\nbrief = "Go"\n'
ITEM = '[[item]]\nname = "MFA"\nside = "defenders"\ncost = 5\nbonus = 2\n'
NAMED = 'name = "Ours"\n'


def saved(text, name="ours.toml"):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.fixture
def laptop(night):
    shutil.copy(SAMPLE, "ours.toml")
    night("situation start --exercise ours.toml")
    Path("ours.toml").unlink()
    return night


def test_the_built_in_ones_are_listed(calculator):
    assert [pick(e, "name", "title", "rounds", "items") for e in calculator("situation exercises")["exercises"]] == [
        ("boardroom", "Bad news by noon", 4, 16),
        ("dependency", "A minor update", 6, 20),
        ("invoice", "The Friday invoice", 6, 20),
        ("ransomware", "The long weekend", 6, 20),
        ("stolen-key", "One public commit", 6, 20),
    ]  # fmt: skip


@pytest.mark.parametrize("name", exercises.built_in())
def test_a_built_in_one_is_whole_and_fair(name):
    exercise = exercises.read(name)
    assert "model-written" in exercise["credit"]
    for scene in exercise["rounds"]:
        assert {"title", "attackers_brief", "defenders_brief", "notes", "questions"} <= set(scene)
    for card in exercise["deck"]:
        assert any(suits(card.get("kinds", []), s["kinds"]) for s in exercise["rounds"])
    both = breach_rate(exercise, SIDES, 200)
    assert 0.35 <= both <= 0.65
    assert breach_rate(exercise, ["defenders"], 200) <= both - 0.08
    assert breach_rate(exercise, ["attackers"], 200) >= both + 0.08


def test_start_copies_it_in_and_sets_the_points_and_rounds(laptop):
    assert pick(laptop.status("situation"), "attackers", "defenders", "rounds") == (90, 60, 2)
    assert "left on the last train" in flowing(laptop.text("situation brief"))
    assert "Ring the desk at once" in flowing(laptop.text("situation brief"))
    assert "It turns up" in laptop.text("situation brief --round 2")
    assert GAME.about(Session(laptop.file).state) == {
        "title": "The lost laptop",
        "objective": "Practise reporting a loss at once",
    }
    laptop("amend 1 situation start --exercise ours.toml --defenders 40")
    assert laptop.status("situation")["defenders"] == 40
    assert laptop("verify")["disagreements"] == []


def test_a_prompted_setup_offers_the_exercises_first_and_then_asks_for_names(night):
    starting = walk(night, "start")
    offered = [o.value for o in starting.step().options]
    assert offered == ["boardroom", "dependency", "invoice", "ransomware", "stolen-key", ""]
    starting.answer("invoice")
    starting.answer("Foxes")
    assert starting.answer("Hens").event == 1


def test_a_rounds_modifier_is_added_and_explained_and_its_questions_follow(laptop):
    assert "+1 against +0" in laptop("situation odds")["verdict"]
    found = laptop("situation roll 10 10 --dry-run")
    assert (found["margin"], ("SR6", "ruling") in standings(found)) == (1, True)
    assert "Whom would you ring first?" in laptop.text("situation roll 10 10")
    assert "Whom would you ring first?" in repr(walk(laptop, "debrief").step().intro)
    assert laptop("situation roll 10 10")["margin"] == -2


def test_the_deck_is_a_menu_and_needs_no_price(laptop):
    options = walk(laptop, "buy", side="defenders").step().options
    assert [(o.value, bool(o.out)) for o in options] == [
        ("Encrypted disk", False),
        ("MFA", False),
        ("Armed guard", True),
    ]
    assert pick(laptop("situation buy defenders enc"), "item", "defenders") == (
        "Encrypted disk",
        45,
    )
    assert laptop("situation buy defenders mfa --cost 1")["defenders"] == 44
    laptop.forbids("situation buy defenders armed", "SR4")
    assert "not for sale to the Attackers" in laptop.fails("situation buy attackers MFA")
    assert laptop("verify")["disagreements"] == []


def test_sr7_limits_items_only_with_a_deck_and_reminds_of_the_wrong_kind(laptop):
    three = "situation roll 10 10 --use MFA --use 'MFA 2' --use 'MFA 3'"
    laptop(*["situation buy defenders MFA"] * 3)
    laptop.forbids(three, "SR7")
    allowed = f"{three} --rule situation.items_per_round=3"
    assert "MFA is meant for phishing rounds, and this one is theft" in flowing(
        laptop.text(allowed)
    )
    laptop("situation start --again", *["situation buy defenders MFA"] * 3)
    assert laptop(three)["margin"] == -6


def test_a_second_mfa_is_shown_as_mfa_unless_two_are_held(night):
    night("situation buy defenders MFA --cost 5 --bonus 2", "situation roll 7 5 --use mfa")
    bought = night("situation buy defenders MFA")
    assert (bought["item"], bought["verdict"]) == ("MFA 2", "Defenders buy MFA (+2) for 5.")
    assert night.status("situation")["items"] == {"MFA 2": {"side": "defenders", "bonus": 2}}
    assert "MFA 2" not in night.text("status")
    night("situation buy defenders 'MFA token' --cost 1 --bonus 1")
    assert night("situation roll 9 5 --use mfa --dry-run")["margin"] == 2
    assert "buy MFA 3" in night("situation buy defenders MFA")["verdict"]


def test_a_file_of_items_alone_is_a_deck_for_open_ended_play(night):
    night(f"situation start --exercise {saved(ITEM)}", "situation buy defenders MFA")
    assert pick(night.status("situation"), "rounds", "defenders") == (0, 95)


def test_a_file_as_people_type_it_reads_as_the_clean_one():
    typed = (
        '\ufeffTitle = " Ours "\r\nDefenders = "60"\r\n[[Rounds]]\r\n[[Rounds]]\r\nBrief = "Go"\r\n'
        '"Attacker Brief" = "Psst"\r\nnotes = ""\r\nKind = "Phone, Email"\r\nquestion = "Why?"\r\n'
        'attackers-mod = "+1"\r\n[Item]\r\nname = "MFA"\r\nside = "Defence"\r\nprice = 5.0\r\nbonus = "+2"'
    )
    assert exercises.read(saved(typed)) == {
        "title": "Ours",
        "defenders": 60,
        "rounds": [
            {
                "brief": "Go",
                "attackers_brief": "Psst",
                "kinds": ["phone", "email"],
                "attacker_mod": 1,
                "questions": ["Why?"],
            }
        ],
        "deck": [{"name": "MFA", "side": "defenders", "cost": 5, "bonus": 2}],
    }


def test_a_file_pasted_from_a_chat_reads_as_the_clean_one():
    pasted = f"```toml\n{ITEM}```\n".replace(" =", "\xa0=").replace("\n", "\r")
    assert exercises.read(saved(pasted)) == exercises.read(saved(ITEM))


FAULTS = {
    "needs `name`": ROUND,
    "needs a [[round]]": NAMED,
    "Round 2 ('Two') needs `brief`": NAMED + ROUND + '[[round]]\ntitle = "Two"',
    "Round 1 cannot take the key 'breif'. Did you mean brief": NAMED + '[[round]]\nbreif = "x"',
    "Round 1, `attacker_mod`": NAMED + ROUND + "attacker_mod = 1.5",
    "Round 1, `questions`": NAMED + ROUND + "questions = [[1]]",
    "belongs at the top": NAMED + ROUND + "defenders = 60",
    "[[round]]": NAMED + "rounds = 5",
    "Item 1 ('MFA') needs `cost`": ITEM.replace("cost = 5", ""),
    "Item 1 ('MFA'), `cost`": ITEM.replace("5", "-5"),
    "Item 1 ('MFA'), `side`": ITEM.replace("defenders", "us"),
    "items would be called 'mfa'": ITEM + ITEM.replace("MFA", "mfa"),
    "two spellings": ITEM + "price = 6",
    "straight quotes": "name = “Ours”",
    "101 rounds, and the limit is 100": NAMED + ROUND * 101,
    "501 items, and the limit is 500": ITEM * 501,
    "1 MB": "#" * 1_000_001,
}


@pytest.mark.parametrize("says", FAULTS)
def test_a_faulty_file_is_refused_by_place_and_key(night, says):
    assert says in night.fails(f"situation start --exercise {saved(FAULTS[says])}")


def test_a_file_at_the_limits_plays(night):
    items = "".join(ITEM.replace("MFA", f"Item {n}") for n in range(500))
    night(f"situation start --exercise {saved(NAMED + ROUND * 100 + items)}")
    assert night("situation buy defenders 'Item 499'")["defenders"] == 95


def test_a_copy_reads_as_its_original_and_spares_an_edited_one(calculator):
    calculator("situation exercises friday -o ours.toml")
    assert exercises.read("ours.toml") == exercises.read("invoice")
    Path("ours.toml").write_bytes(b"# Our edit\n" + Path("ours.toml").read_bytes())
    assert "--force" in calculator.fails("situation exercises ransomware -o ours.toml")
    assert "print" in calculator.fails("situation exercises invoice -o pack.pdf")


def test_the_pack_has_the_guide_and_a_card_for_each_item_and_keeps_text_as_text(calculator):
    text = SAMPLE.read_text(encoding="utf-8").replace("Encrypted", "<script>")
    calculator(f"situation exercises {saved(text)} -o pack.html")
    page = Path("pack.html").read_text(encoding="utf-8")
    assert page.count('class="cut card"') == 4
    assert all(words in page for words in ("Ring the desk at once", "&lt;script&gt; disk"))
    assert "15 for a successful breach (ahead by at least 5)" in page
    assert "<script>" not in page


def test_the_manuals_example_file_is_valid():
    manual = (ROOT / "docs" / "situation.md").read_text(encoding="utf-8")
    example, moving = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert exercises.read(saved(example))["deck"][0]["cost"] == 15
    assert exercises.read(saved(moving))["rounds"][1]["when"] == {"breached": ["The backups"]}
