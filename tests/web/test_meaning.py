"""A tap records what the referee meant, and asks first where a slip would cost most."""

import re
from pathlib import Path

from referee.core.display import Brief, Grid
from referee.core.fields import Option, Prompt, Reply
from referee.live.proposals import as_put_to_seat
from referee.web import rendering
from referee.web.server import Server
from referee.web.taps import Tap, answer_in, handle
from tests.web.test_referee_page import kinds


def test_a_reopened_roll_keeps_the_part_that_is_not_changed(night, served):
    night("situation start", "situation roll 5+1 9+2")
    referee = served.referee
    referee.tap("Amend event 2", "Correct it")
    assert 'name="modifier" value="+1"' in referee.text
    referee.tap("18", modifier="+1")
    referee.tap("Keep 9", modifier="4")
    assert "Record this?" in referee.text and "It was: Round 1" in referee.text
    assert "amend" not in kinds(night)
    referee.tap("Yes")
    assert night.events()[-1]["replacement"]["inputs"] == {"attack": "18+1", "defence": "9+4"}
    referee.tap("Amend event 2", "Correct it", "3", "3", "No")
    assert kinds(night).count("amend") == 1 and "data-prompt" not in referee.text.split("dice")[1]


def test_another_item_brings_its_own_price_and_the_last_step_shows_it(night, served):
    cards = [("Holiday rota", 5, 1), ("Master key", 25, 5)]
    items = [f'[[item]]\nname="{n}"\nside="attackers"\ncost={c}\nbonus={b}' for n, c, b in cards]
    Path("deck.toml").write_text("\n".join(['name="Deck"\n[[round]]\nbrief="One"', *items]))
    night("situation start --exercise deck.toml", "situation buy attackers Holiday")
    served.referee.tap("Amend event 2", "Correct it", "Attackers", "Master key")
    assert "Master key (+5) for 25" in served.referee.text
    served.referee.tap("Yes")
    assert night.events()[-1]["replacement"]["inputs"]["cost"] == 25


def test_a_direction_is_chosen_by_the_tile_that_lies_that_way(night, served):
    night("hex start skirmish")
    served.referee.tap("Overwatch", path="/tiles/D3")
    picks = re.findall(r'data-picks="(\w+)"', served.referee.text)
    assert sorted(picks) == ["C3", "C4", "D2", "D4", "E3", "E4"]


def test_undo_takes_back_half_an_answer_before_any_event(night, served):
    night("situation start", "situation roll 14 9")
    served.referee.tap("3", "Undo", "13")
    served.referee.tap("Confirm", die="7")
    assert kinds(night) == ["situation.start", "situation.roll", "situation.roll"]
    assert night.events()[-1]["inputs"] == {"attack": "13", "defence": "7"}


def test_a_keypad_is_not_headed_by_an_example_of_what_to_type(night, served):
    night("situation start")
    served.referee.tap("Roll")
    assert re.search(r'id="asked">[^<]*die and modifiers</h2>', served.referee.text)


def test_the_ready_dice_do_not_skip_a_warning_and_it_names_a_button(night, served):
    night("situation start --exercise invoice")
    served.referee.tap("14")
    assert "with this roll cancelled, tap “Choose”." in served.referee.text
    served.referee.tap("Cancel", "Choose", "Help her out", "14")
    assert "No choice is recorded" not in served.referee.text


def test_ending_the_game_and_the_night_ask_first(night, served):
    night("situation start")
    referee = served.referee
    referee.tap("End the game", "No, go back")
    assert kinds(night) == ["situation.start"]
    referee.tap("End the game", "Yes", "More", "Next")
    assert kinds(night) == ["situation.start", "situation.end"]
    referee.tap("Yes")
    assert len(list(Path().glob("session-*.toml"))) == 1


def test_an_action_is_made_of_the_last_words_and_only_once(night, served):
    night("note First")
    referee = served.referee
    assert "Make it an action" in referee.text
    night("situation start", "situation roll 14 9", "situation debrief Slow", "note 'Ring Sam'")
    referee.tap("Make it an action")
    while 'name="cancel"' in referee.text:
        filled = re.search(r'name="answer"[^>]* value="([^"]*)"', referee.text)[1]
        referee.tap("OK", answer=filled)
    assert night.events()[-1]["inputs"]["text"] == "Ring Sam"
    assert "Make it an action" not in referee.text
    referee.tap("More", "Actions", "Mark one done", "#1 Ring Sam")
    assert kinds(night)[-1] == "actions.done"


def without_token(served):
    """The referee's page less its link's random token, which may hold two hyphens."""
    return served.referee.text.replace(served.links.referee.rstrip("/").rpartition("/")[2], "")


def test_no_drops_a_command_that_cannot_go_on_without_a_yes(night, served):
    night("strike start Ann Bo", "strike raid Ann", "strike adjust Ann --hack 3")
    night("strike base-load Ann --heat 100")
    referee = served.referee
    referee.tap("Amend event 3", "Strike it out")
    assert "Strike it out too?" in referee.text and "--" not in without_token(served)
    referee.tap("No")
    assert "Nothing was changed" in referee.text and "Strike it out too?" not in referee.text
    referee.tap("Amend event 3", "Strike it out", "Yes")
    assert night.events()[-1]["voided"] == [4] and "Reset on the table" in referee.text


def test_the_log_is_paged_and_filtered_by_a_name_or_by_words(night, served):
    night("strike start Ann Bo", "strike deploy Bo watchman")
    night(*(f"note 'Line {n}.'" for n in range(30)))
    referee = served.referee

    def listed():
        return re.search(r'newest first">(.*?)</ol>', referee.text, re.DOTALL)[1]

    referee.tap("Log")
    assert listed().count("<li>") == 30 and "Line 29." in listed()
    referee.tap("Older")
    assert listed().count("<li>") == 2 and "strike.deploy" not in listed()
    referee.tap("Filter", sought="line 7")
    assert listed().count("<li>") == 1
    referee.tap("Bo")
    assert "in which Bo took part" in referee.text and "Watchman" in listed()


def test_a_teams_history_reaches_back_past_a_rename(night, served):
    night(
        "situation start --attacker-name Foxes", "situation buy attackers Lure --cost 5 --bonus 1"
    )
    night("situation adjust attackers --name Vixens")
    served.referee.tap("Vixens")
    assert "3 events in which Attackers took part" in served.referee.text


def test_a_phone_buys_only_from_its_deck_and_gets_its_whole_plan_back(night, served):
    night("situation start --exercise ransomware")
    red, plan = served.phone("Attackers"), "Ring the desk. " * 60 + "THE-END"
    red.tap("Buy an item")
    assert 'name="answer"' not in red.text
    invented = {name: value for name, value in red.form("Back").items() if name != "back"}
    assert "not one of the choices" in red.refused(invented | {"answer": "Magic"}, 422)
    red.tap("Cancel", "Seal a plan")
    red.tap("Send", answer=plan)
    assert plan in served.referee.text
    served.referee.tap("Take it")
    red.tap("Change the sealed plan")
    assert f">{plan}</textarea>" in red.text
    blue = served.phone("Defenders")
    blue.tap("Seal a plan")
    assert "THE-END" not in blue.received


def test_with_several_tables_the_page_and_the_report_say_which(night, served):
    night("new one.toml", "new two.toml")
    server = Server([Path("one.toml"), Path("two.toml")], port=0)
    try:
        referee = served.visitor(server.links()[1].referee)
        assert "Table 2 · two" in referee.text
        saved_as = referee.get("/downloads/report.md").headers["content-disposition"]
        assert saved_as.endswith('table-2-report.md"')
    finally:
        server.stop()


def macro(template, name, *arguments):
    module = rendering._environment().get_template(f"{template}.html.jinja").module
    return getattr(module, name)(*arguments)


def test_a_brief_keeps_its_lines_and_a_verbatim_one_its_spacing():
    text = "From:  <it@x>\n\n\n  Pay now"
    assert 'verbatim" dir="ltr">From:  &lt;it@x&gt;\n\n\n  Pay now<' in macro(
        "blocks", "brief", Brief("Mail", text, verbatim=True)
    )
    assert 'lines" dir="ltr">One\nTwo<' in macro("blocks", "brief", Brief("Scene", "One\nTwo"))


def test_on_a_phone_a_number_in_the_first_column_keeps_its_header():
    headers = ("Major breach", "Successful breach", "Minor breach")
    assert 'data-of="Major breach">0<' in macro("blocks", "grid", Grid(headers, [(0, 1, 2)]))


def test_a_right_to_left_name_keeps_its_direction_on_every_page(served):
    name, phone = "שלום Acme עולם", served.phone()
    phone.tap("Join", name=name)
    for page in (phone, served.tv, served.referee):
        assert set(re.findall(f'([^<]*)>[^<>"]*{name}', page.text)) == {'bdi dir="rtl"'}


def test_a_reply_of_several_is_a_checklist():
    reply = Reply("said", [Option("a"), Option("b"), Option("c")], False, bool, many=True)
    prompt = as_put_to_seat(Prompt("judged", "Right?", str, reply=reply))
    form = macro("controls", "prompt_form", prompt, "", "", {"prompt": ""})
    assert form.count('type="checkbox"') == 3
    tap = Tap(f"choice={handle('a')}&choice={handle('c')}".encode())
    assert answer_in(tap, prompt) == ["a", "c"]


def test_a_later_event_that_cannot_stand_is_listed_without_advice_about_flags(night, served):
    night("situation start --exercise invoice", "situation inject 'The phone log'")
    served.referee.tap("Amend event 1", "Strike it out")
    assert "Round 1 has no inject." in served.referee.text and "--" not in without_token(served)
    assert "--text" not in night.fails("amend 1 --void")
