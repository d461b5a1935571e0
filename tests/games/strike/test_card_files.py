from pathlib import Path

import openpyxl
import pytest

from referee.games.strike.card_file.reading import read_cards
from tests.driving import ROOT
from tests.screen import Screen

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
        ("a.csv", "Who,ATK\nSapper,2\n", "stats but no Name"),
        ("a.csv", "name,atk\nSapper,1\nsapper,2\n", "line 2 and line 3"),
        ("a.csv", "Ours\nName,Might\nSapper,2\n", "no ATK or HP. Its columns are 'Name', 'Might'"),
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


def test_saving_keeps_a_facility_that_has_no_name_yet(night):
    path = saved("a.toml", "[[facility]]\nintegrity = 3\n")
    assert night("strike card 'Clerk hp=4'", f"strike cards --save {path}")["saved"] == 1
    assert read_cards(path).shelves["card"] == {"Clerk": {"hp": 4}}
    assert "integrity = 3" in path.read_text(encoding="utf-8")


def test_saving_fills_in_every_copy_of_a_card(night):
    path = saved("a.csv", "Name,ATK,HP\nClerk,1,\nClerk,1,\n")
    night(f"strike load {path}", "strike card 'Clerk hp=4'", f"strike cards --save {path}")
    assert path.read_text(encoding="utf-8").splitlines()[1:] == ["Clerk,1,4", "Clerk,1,4"]


def test_saving_to_a_list_of_creatures_keeps_them_all(night):
    path = saved("a.csv", "Name,Type,ATK,HP\nMole,Beast,2,3\nVole,Beast,1,\n")
    night(f"strike load {path}", "strike card 'Vole hp=2'", "strike card 'Clerk atk=1 hp=4'")
    night("strike card 'Axe atk=1' --gear", f"strike cards --save {path}")
    assert read_cards(path).shelves == {
        "card": {
            "Mole": {"atk": 2, "hp": 3},
            "Vole": {"atk": 1, "hp": 2},
            "Clerk": {"atk": 1, "hp": 4},
        },
        "gear": {"Axe": {"atk": 1}},
    }


def sample(name):
    path = ROOT.parent / "shared" / "samples" / "hosts" / name
    if not path.exists():
        pytest.skip("the hosts' sample files are not here")
    return path


def test_a_hosts_list_with_traits_of_its_own():
    found = read_cards(sample("cards-traits.csv"))
    assert found.shelves["card"] == {
        "Gate Warden": {"atk": 1, "hp": 4, "guard": True},
        "Roof Runner": {"atk": 2, "hp": 1, "raider": True},
        "Night Porter": {"atk": 0, "hp": 2},
        "Copycat Clerk": {"hp": 2},
    }
    said = " ".join(found.passed_over)
    assert all(words in said for words in ("'Nimble'", "'Sleepless'", "'Old Hand'", "ATK 'X'"))


def test_a_hosts_list_with_no_stats(night):
    message = night.fails(["strike", "load", str(sample("cards-no-stats.csv"))])
    assert "Name but no ATK or HP" in message
    assert "'Name', 'Cost', 'Might', 'Stamina'" in message


@pytest.mark.parametrize(
    ("name", "text", "stats", "named"),
    [
        ("a.csv", "Name,Power,Toughness\nMole,2,3", {"atk": 2, "hp": 3}, ""),
        ("a.csv", "Name,Power,Attack,Health\nMole,9,2,3", {"atk": 2, "hp": 3}, "'Power'"),
        ("a.csv", "Name,ATK\nMole,1\n,1", {"atk": 1}, "line 3 has no name"),
        ("a.csv", "Name,ATK,HP\nMole,*,1+X", {}, "HP '1+X'"),
        ("a.csv", "Name,ATK,Traits\nMole,1,Armor Piercing", {"atk": 1}, "'Armor Piercing'"),
        ("a.csv", "Name,Traits\nMole,raidr", {}, "Did you mean raider?"),
        ("a.csv", "Name,Traits\nMole,guard HACK +1", {"guard": True, "hack": 1}, ""),
        ("a.csv", "Name,Traits\nMole,Chainbreaker/DEFENSE", {"pack": True, "defense": True}, ""),
        ("a.csv", "Name,Chainbreaker,Defense\nMole,x,yes", {"pack": True, "defense": True}, ""),
        ("a.csv", "Name,ATK,Defense\nMole,2,1", {"atk": 2}, "'Defense'"),
        ("a.csv", "Name,ATK\nMole,1\nMole+,2", {"atk": 1}, "'Mole+' cannot name a card"),
        ("a.csv", "Name,ATK\nMole,1\nMole,1", {"atk": 1}, ""),
        ("a.csv", "Name,ATK,HP\nMole,3000,1", {"hp": 1}, "'3000' (a stat is at most 1,000)"),
        ("a.csv", "Name,Attack (ATK),Health Points\nMole,2,3", {"atk": 2, "hp": 3}, ""),
        (
            "a.csv",
            "Name,Type,ATK,HP\nMole,Beast,2,3\nAxe,Gear,1,\nBow,Weapon,1,\nHeal,Event,0,0",
            {"atk": 2, "hp": 3},
            "'Beast'",
        ),
        ("a.toml", '[[card]]\nname = "Mole"\npower = 2\nnimble = true', {"atk": 2}, "'nimble'"),
        ("a.toml", '[[card]]\nname = "Mole"\natk = "X"\nhp = 1', {"hp": 1}, "ATK 'X'"),
    ],
)
def test_what_cannot_be_read_is_named_and_the_rest_is_kept(name, text, stats, named):
    found = read_cards(saved(name, text))
    assert found.shelves["card"] == {"Mole": stats}
    assert named in " ".join(found.passed_over)
    assert bool(found.passed_over) == bool(named)


FACILITIES = {
    "Armory": {"integrity": 4, "grants": {"hp": 1, "armor": True}},
    "Pump House": {"integrity": 3},
}


@pytest.mark.parametrize(
    "text",
    [
        'Name,Kind,Integrity,GRANTS\nArmory,Facility,4,"HP +1, Armor"\nPump House,facility,3,',
        "Name;Type;HP;Grants\nArmory;Facility;4;+1 HP and ARMOR\nPump House;Facility;3;-",
        "Name;Type;HP;Grants\nArmory;Facility;4;hp=1 armor\nPump House;Facility;3;Guards get +1 HP",
    ],
)
def test_facilities_in_a_sheet(text):
    assert read_cards(saved("a.csv", text)).shelves["facility"] == FACILITIES


@pytest.mark.parametrize("copy", ["b.toml", "b.csv"])
def test_a_facility_from_a_card_file_needs_only_its_name(night, copy):
    frozen = ROOT / "tests" / "formats" / "cards-1-facilities.toml"
    night(["strike", "start", "A", "B", "--cards", str(frozen)], "strike deploy A watchman")
    assert night("strike facility A arm")["facility"] == "Armory"
    night(
        "strike facility B 'pump house' --integrity 5", "strike facility B Arm --new --integrity 1"
    )
    board = night.status("strike")
    integrity = {name: site["integrity"] for name, site in board["facilities"].items()}
    assert integrity == {"Armory": 4, "Pump House": 5, "Arm": 1}
    assert board["players"]["A"]["units"]["Junior Watchman 1"]["hp"] == 4
    assert night("verify")["disagreements"] == []
    night(f"strike cards --save {copy}")
    assert read_cards(Path(copy)).shelves["facility"] == FACILITIES


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "Name,Power,HP\nMole,X,\n"), ("a.toml", '[[card]]\nname = "Mole"\npower = "X"\n')],
)
def test_saving_keeps_a_stat_that_was_passed_over(night, name, text):
    night(f"strike load {saved(name, text)}", "strike card 'Mole atk=2 hp=3'")
    assert "Mole" in night(f"strike cards --save {name}")["reminders"][0]
    assert read_cards(Path(name)).shelves["card"] == {"Mole": {"hp": 3}}


def test_another_games_list_loads_its_rows_that_have_stats(night):
    Path("c.csv").write_text("Name,Type,Power,Toughness\nBear,Creature,2,2\nBolt,Instant,,\n")
    assert night("strike load c.csv")["card"] == 1


TEXTS = {
    "card": {"Night Porter": "+1 ATK while it is the only one of your Personnel."},
    "gear": {"Torch": "Look at the top card of your deck."},
    "facility": {"Canteen": "Heal 1 at each Shift End."},
}


@pytest.mark.parametrize("copy", ["b.toml", "b.csv"])
def test_a_cards_text_is_loaded_listed_saved_and_kept_for_the_next_night(night, copy):
    night(["strike", "load", str(ROOT / "tests" / "formats" / "cards-1-text.toml")])
    assert "Heal 1 at each Shift End." in night.text("strike cards")
    night(f"strike cards --save {copy}")
    assert read_cards(Path(copy)).shelves["text"] == TEXTS
    assert ",+1 ATK" not in Path(copy).read_text("utf-8")  # a spreadsheet would work it out
    assert night(f"strike cards --save {copy}")["saved"] == 0
    assert night("verify")["disagreements"] == []
    night("next")
    assert night("strike cards")["gear"]["Torch"]["text"] == TEXTS["gear"]["Torch"]


def test_text_is_given_to_whatever_has_that_name(night):
    night("strike start A B", "strike facility A Armory --integrity 4")
    night("strike card 'Vest hp=1' --gear --text Warm.", "strike card vest --text Hot.")
    night("strike card ranger --text Scouts.", "strike card armory --text Arms.")
    night("strike card 'Night Guard' --text Wakes.", "strike card Shed --facility --text Dry.")
    known = night("strike cards")
    assert known["gear"]["Vest"].items() >= {"hp": 1, "text": "Hot."}.items()
    assert known["cards"]["Federal Ranger"]["text"] == "Scouts."
    assert known["cards"]["Night Guard"]["text"] == "Wakes."
    assert known["facilities"] == {"Armory": {"text": "Arms."}, "Shed": {"text": "Dry."}}
    night("strike card 'Federal Ranger' --text ''")
    assert "text" not in night("strike cards")["cards"]["Federal Ranger"]
    assert night("verify")["disagreements"] == []


def test_a_name_with_two_sets_of_stats_is_left_out_alone():
    found = read_cards(saved("a.csv", "name,atk,hp\nCrab,1,4\nCrab,2,5\nMoth,3,2\n"))
    assert found.shelves["card"] == {"Moth": {"atk": 3, "hp": 2}}
    assert "Crab is left out, since line 2 and line 3" in found.passed_over[0]


@pytest.mark.parametrize(
    ("name", "text", "columns"),
    [
        ("a.csv", "name,type,atk,def\nCrab,Creature,1,4\n", "hp=def"),
        ("a.csv", "name,atk,hp,def\nCrab,1,9,4\n", "hp=D"),
        ("a.csv", "Our deck\nKarte,Angriff,Leben\nCrab,1,4\n", "name=karte,atk=angriff,hp=leben"),
        ("a.csv", "Karte,Angriff,Leben\nCrab,1,4\n", "name=A,atk=B,hp=C"),
        ("a.csv", "Crab,1,4\n", "name=1,atk=2,hp=3"),
        ("a.toml", '[[card]]\nname = "Crab"\natk = 1\ndef = 4\n', "hp=def"),
    ],
)
def test_columns(name, text, columns):
    assert read_cards(saved(name, text), None, columns).shelves["card"] == {
        "Crab": {"atk": 1, "hp": 4}
    }


def test_a_spare_column_of_numbers_is_named_with_its_flag(night):
    saved("a.csv", "cost,name,atk,def\n9,Crab,1,4\n")
    assert "--columns hp=def" in " ".join(night("strike load a.csv")["reminders"])


def test_a_terminal_asks_which_column_is_which(night):
    saved("a.csv", "Karte,Kosten,Angriff,Leben\nKrabbe,9,2,4\n")
    assert "--columns name=…,atk=…,hp=…" in night.fails("strike load a.csv")  # a cost may be either
    with Screen("strike", "load", "a.csv") as screen:
        for asked in ("the card's name?", "its ATK?", "its HP?", "Krabbe: atk=2 hp=4"):
            screen.see(asked)
            screen.press("\r")
        assert screen.status() == 0
    assert night.events()[0]["inputs"]["columns"] == "name=A,atk=C,hp=D"
    assert night("verify")["disagreements"] == []


def test_a_frozen_session_with_cards_text(calculator):
    frozen = ROOT / "tests" / "formats" / "session-1-card-text.toml"
    calculator.file.write_bytes(frozen.read_bytes())
    assert calculator("verify")["disagreements"] == []
    assert calculator("strike cards")["cards"]["Mole"]["text"] == "Digs under one Facility."
