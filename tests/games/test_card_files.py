from pathlib import Path

import openpyxl
import pytest

from referee.games.strike.card_files import read_cards

CARDS = {
    "card": {"Sapeur Émile": {"atk": 2, "hp": 3, "raider": True, "hack": 1}},
    "gear": {"Vest": {"hp": 1}},
}
TOML = '# Ours\n[[card]]\nname = "Sapeur Émile" # the new one\natk = 2\nhp = 3\nraider = true\nhack = 1\n\n[[gear]]\nname = "Vest"\nhp = 1\n'


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8", newline="")
    return Path(name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.toml", TOML),
        ("a.toml", "\ufeff" + TOML.replace("\n", "\r\n").replace("atk", "ATK")),
        (
            "a.csv",
            "name,kind,atk,hp,hack,raider\nSapeur Émile,personnel,2,3,1,yes\nVest,gear,,1,,\n",
        ),
        (
            "a.csv",
            "Our cards\r\n\r\nHP;Card;Attack;Keywords;Type;Art\r\n3;Sapeur Émile;2,00;RAIDER, HACK 1;;x\r\n;;;;\r\n+1;Vest;-;;Gear;y",
        ),
        (
            "a.tsv",
            "Name\tType\tATK\tHP\tHack\tRaider\nSapeur Émile\tUnit\t2\t3\t1\tX\nVest\tEquipment.\t\t1\n",
        ),
    ],
)
def test_files_as_people_save_them(name, text):
    assert read_cards(saved(name, text)).shelves == CARDS


def test_a_workbook():
    book = openpyxl.Workbook()
    for row in (
        ["Name", "Kind", "ATK", "HP", "HACK", "Raider"],
        ["Sapeur Émile", None, 2.0, 3, 1, True],
        ["Vest", "gear", None, 1],
    ):
        book.active.append(row)
    book.create_sheet("Read me").append(["Our cards, second printing"])
    book.save("a.xlsx")
    assert read_cards(Path("a.xlsx")).shelves == CARDS


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("a.csv", "name,atk\nSapper,two\n", "line 2"),
        ("a.csv", "name,atk\nSapper,1\nsapper,2\n", "also at line 2"),
        ("a.csv", "name,traits\nSapper,raidr\n", "raider"),
        ("a.csv", "Sapper,1,2\n", "header"),
        ("a.csv", "name,atk\n=SUM(A1),1\n", "cannot name a card"),
        ("a.toml", '[[card]]\nname = "Sapper"\natck = 1\n', "atk"),
        ("a.toml", "[[card]]\natk = 1\n", "name"),
        ("a.toml", "[[card]\n", "line 1"),
        ("a.toml", "", "no cards"),
    ],
)
def test_a_bad_file_records_nothing(night, name, text, says):
    assert says in night.fails(f"strike load {saved(name, text)}")


def test_the_session_stands_without_the_file(night):
    night(f"strike start A B --cards {saved('ours.toml', TOML)}")
    Path("ours.toml").unlink()
    night("strike deploy A 'sapeur + vest' --ready")
    assert night("strike resolve sapeur reactor --hack")["hack"] == 1
    assert night("verify")["disagreements"] == []


@pytest.mark.parametrize(
    ("name", "text", "kept"),
    [
        ("ours.toml", TOML, "# the new one"),
        ("ours.csv", "Our cards\nName;ATK;Artist\nSapeur Émile;2;Mo\n", "Mo"),
    ],
)
def test_what_play_teaches_is_saved_beside_what_the_file_held(night, name, text, kept):
    path = saved(name, text)
    night(f"strike load {path}", "strike resolve 'sapeur hp=3' 'Senior Guard atk=2 hp=4'")
    night(f"strike cards --save {path}")
    cards = read_cards(path).shelves["card"]
    assert cards["Senior Guard"] == {"atk": 2, "hp": 4}
    assert cards["Sapeur Émile"].items() >= {"atk": 2, "hp": 3}.items()
    assert kept in path.read_text(encoding="utf-8")


def test_what_is_not_a_card_is_passed_over_aloud(night):
    path = saved("a.csv", "Name,Type,ATK,Flavour\nClerk,,1,Dull\nArmory,Facility,,\nTotal,,1,\n")
    found = night(f"strike load {path}")
    assert found["card"] == 1
    assert all(word in " ".join(found["reminders"]) for word in ("Flavour", "Facility", "Total"))


def test_saving_never_changes_what_the_file_says(night):
    path = saved("a.csv", "Name;ATK;HP;Traits\nClerk;1;;raider\n")
    night(
        f"strike load {path}",
        "strike card 'Clerk raider=no hp=4'",
        "strike card 'Clerk hp=1' --gear",
    )
    saved("a.csv", "Name;ATK;HP;Traits\nClerk;3;;raider\n")
    assert "Clerk" in night(f"strike cards --save {path}")["reminders"][0]
    assert read_cards(path).shelves == {
        "card": {"Clerk": {"atk": 3, "hp": 4, "raider": True}},
        "gear": {"Clerk": {"hp": 1}},
    }
    assert "Clerk;3;4;raider" in path.read_text(encoding="utf-8")
