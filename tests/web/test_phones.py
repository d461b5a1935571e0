"""Seats, proposals and the timer, and what a phone or the TV is never sent."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from pathlib import Path

from referee.web import guard
from tests.screen import TAB, Screen, guided_table


def seal(phone, plan):
    phone.tap("Seal a plan")
    phone.tap("Send", answer=plan)


def asked(page):
    return re.search(r"Question (\d)", page.text)[1]


def choice(phone, text):
    return phone.form(re.search(rf"\w\) {text}", phone.text)[0])


def test_a_game_starts_from_those_who_joined_and_seats_them(night, served):
    names = ["<b>Ann</b>", 'Bo, "the Bold"']
    phones = [served.phone() for _ in names]
    for phone, name in zip(phones, names, strict=True):
        phone.tap("Join", name=name)
    assert "<b>Ann</b>" not in served.tv.get().text and names[0] in served.tv.text
    late = served.phone()
    assert "by that name" in late.refused(late.form("Join") | {"name": "<B>ANN</B>"}, 422)
    served.referee.tap("Quiz", "Junior", "Small")
    players = re.search(r'name="answer"[^>]* value="([^"]*)"', served.referee.get().text)[1]
    served.referee.tap("OK", answer=unescape(players))
    served.referee.tap("OK", answer="1")
    served.referee.tap("No", "None yet", "None yet")
    assert night.events()[-1]["inputs"]["players"] == names
    for phone, name in zip(phones, names, strict=True):
        assert f'data-seat="{name}"' in phone.text


def test_a_taken_seat_needs_the_referees_yes_and_can_be_freed(night, served):
    night("situation start")
    first, second = served.phone("Attackers"), served.phone("Attackers")
    assert "data-seat" not in second.text and "referee has to say yes" in second.text
    served.referee.tap("Refuse")
    assert "data-seat" not in second.text
    second.tap("Attackers")
    served.referee.tap("Let them in")
    assert 'data-seat="Attackers"' in first.text and 'data-seat="Attackers"' in second.text
    served.referee.tap("Phones", "Free the seat")
    assert "data-seat" not in first.text and "data-seat" in second.text


def test_in_a_game_without_seats_a_phone_shows_the_screen(night, served):
    night("strike start Ann Bo")
    text = served.phone().text
    assert 'data-side="Ann"' in text and "<form" not in text


def test_a_phone_with_no_seat_can_watch_the_map(night, served):
    night("hex start skirmish")
    assert 'data-tile="A4"' in served.phone().text


def test_a_purchase_is_recorded_only_when_the_referee_takes_it(night, served):
    night("situation start --exercise ransomware")
    phone, before = served.phone("Attackers"), night.content()
    phone.tap("Buy an item", "Holiday rota")
    assert night.content() == before and "With the referee" in phone.text
    served.referee.tap("Decline")
    assert "declined" in phone.text and night.content() == before
    phone.tap("Buy an item", "Holiday rota")
    take = served.referee.form("Take it")
    assert [served.referee.post(take).status_code for _ in range(2)] == [200, 409]
    assert [event["kind"] for event in night.events()] == ["situation.start", "situation.buy"]


def test_a_team_gives_its_roll_and_writes_the_debrief(night, served):
    night("situation start")
    attackers, defenders = served.phone("Attackers"), served.phone("Defenders")
    served.referee.tap("Roll")
    roll = attackers.form("Send") | {"die": "18", "modifier": "2"}
    assert "not yours" in defenders.refused(roll, 422)
    assert "no seat" in served.phone().refused(roll, 422)
    assert attackers.post(roll).status_code == 200
    assert "already in" in attackers.refused(roll | {"die": "20"}, 409)
    served.referee.tap("Take it")
    assert "closed" in attackers.refused(roll, 409)
    defenders.tap("Send", die="3")
    served.referee.tap("Take it")
    assert night.events()[-1]["inputs"] == {"attack": "18+2", "defence": "3"}
    defenders.tap("Write the debrief")
    defenders.tap("Send", answer="We never rang back")
    served.referee.tap("Take it")
    assert night.events()[-1]["inputs"]["text"] == "We never rang back"
    night("verify")


def test_two_phones_that_send_at_once_are_both_heard(night, served):
    night("situation start")
    phones = [served.phone("Attackers"), served.phone("Defenders")]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(seal, phones, ["Plan one", "Plan two"]))
    served.referee.tap("Take it", "Take it")
    assert "Plan one" in served.tv.text and "Plan two" in served.tv.text


def test_a_restart_keeps_a_phone_in_its_seat_and_in_its_draft(night, served):
    night("situation start")
    phone = served.phone("Defenders")
    phone.tap("Seal a plan")
    send = phone.form("Send") | {"answer": "Ring the supplier"}
    served.restart()
    assert [phone.post(send).status_code for _ in range(2)] == [200, 409]
    served.restart()
    served.referee.tap("Take it")
    assert night.events()[-1]["inputs"]["plan"] == "Ring the supplier"


def test_no_secret_is_sent_to_the_tv_or_the_other_team(night, served):
    night("situation start --exercise ransomware", "note SECRET-NOTE")
    content = night.events()[0]["inputs"]["content"]
    first, second = content["rounds"][:2]
    attackers, defenders, nobody = (
        served.phone("Attackers"),
        served.phone("Defenders"),
        served.phone(),
    )
    public = (served.tv, defenders, nobody)
    steps = [
        lambda: seal(attackers, "SECRET-PLAN"),
        lambda: served.referee.tap("Take it"),
        lambda: served.referee.tap("Plan"),
        lambda: served.referee.tap("OK"),
        lambda: served.referee.tap("Cancel", "Log"),
        lambda: served.referee.tap("Close", "Amend event 3", "Correct it"),
        lambda: served.referee.tap("Cancel", "Undo"),
        lambda: served.referee.tap("Redo", "Note"),
        lambda: served.referee.tap("OK", answer="SECRET-REMARK"),
    ]
    for step in steps:
        step()
        for page in (*public, attackers):
            page.get()
            with page.states() as states:
                page.received += next(states)
    never = [
        "SECRET-NOTE",
        "SECRET-REMARK",
        second["brief"][:40],
        "session.toml",
        served.links.referee[-32:],
    ]
    for page in (*public, attackers):
        assert [secret for secret in never if secret in page.received] == []
    for page in public:
        assert (
            "SECRET-PLAN" not in page.received
            and first["attackers_brief"][:40] not in page.received
        )
    assert (
        "SECRET-PLAN" in attackers.received and first["attackers_brief"][:40] in attackers.received
    )
    served.referee.tap("Reveal")
    assert "SECRET-PLAN" in served.tv.text


def test_no_path_of_a_loaded_file_is_sent_to_the_tv(night, served):
    Path("hidden").mkdir()
    for lines in (
        ["hex start skirmish", "hex show -o hidden/map.toml", "hex start hidden/map.toml --again"],
        [
            "situation exercises ransomware -o hidden/plot.toml",
            "situation start --exercise hidden/plot.toml",
        ],
        [
            "strike start Ann Bo",
            "strike card 'Clerk atk=1 hp=2'",
            "strike cards --save hidden/cards.toml",
            "strike load hidden/cards.toml",
        ],
        ["strike start Ann Bo --again --cards hidden/cards.toml"],
    ):
        for line in lines:
            night(line)
            served.tv.get()
    assert "hidden/" not in served.tv.received and ".toml" not in served.tv.received


def test_a_chosen_answer_is_marked_for_the_referee_and_recorded(night, served, quiz):
    ann, bo = served.phone("Ann"), served.phone("Bo")
    served.referee.tap("Attack", "Backend", "Security")
    n = asked(ann)
    assert "Your move" in ann.text and "Over to Ann" in bo.text
    assert ann.post(choice(ann, f"other-{n}")).status_code == 200
    assert '<span class="mark">Wrong</span>' in served.referee.text
    assert not re.search("Wrong<|nswer: |answer was", ann.text + ann.received + bo.text)
    served.referee.tap("Take it")
    inputs = night.events()[-1]["inputs"]
    assert (inputs["answers"], inputs["said"]) == ({"breach": "wrong"}, {"breach": f"other-{n}"})


def test_a_reply_outlives_an_offer_that_the_referee_takes_up(night, served, quiz):
    ann = served.phone("Ann")
    served.referee.tap("Attack", "Backend", "Security")
    ann.post(choice(ann, f"right-{asked(ann)}"))
    offers = re.findall(r'name="offer"[^>]*data-key="[fvx]">([^<]*)', served.referee.text)
    served.referee.tap(offers[0])
    assert '<span class="mark">Right</span>' in served.referee.text


def test_a_typed_answer_is_shown_beside_the_accepted_one(night, served):
    Path("bank.csv").write_text(
        "question,answer\nCapital of Peru?,Lima\nCapital of Chile?,Santiago\n"
    )
    night(
        "bank add bank.csv",
        "quiz start Ann Bo --difficulty junior --size small",
        "quiz unit Ann backend",
        "quiz unit Bo security",
    )
    ann = served.phone("Ann")
    served.referee.tap("Attack", "Backend", "Security")
    assert "Type your answer" in ann.refused(ann.form("Send") | {"answer": " "}, 422)
    ann.tap("Send", answer="Quito")
    page = served.referee.text
    assert (
        "<b>Quito</b>" in page
        and re.search("Answer: (Lima|Santiago)", page)
        and "Take it" not in page
    )
    assert not re.search("Lima|Santiago", ann.text + ann.received + served.tv.text)
    served.referee.tap("Wrong")
    assert night.events()[-1]["inputs"]["said"] == {"breach": "Quito"}


def test_a_player_can_back_out_at_breach(night, served, quiz):
    ann = served.phone("Ann")
    served.referee.tap("Attack", "Backend", "Security")
    ann.tap("Back out")
    served.referee.tap("Take it")
    assert night.events()[-1]["inputs"]["answers"] == {"breach": "back"}


def test_the_timer_tells_the_referee_and_rules_nothing(night, served, quiz, monkeypatch):
    ann = served.phone("Ann")
    served.referee.tap("30 s", "Attack", "Backend", "Security")
    before, later = night.content(), time.time() + 31
    assert 'data-seconds="30"' in served.tv.text and 'data-seconds="30"' in ann.text
    monkeypatch.setattr(time, "time", lambda: later)
    assert "Time is up" in served.referee.text and night.content() == before
    assert ann.post(choice(ann, f"right-{asked(ann)}")).status_code == 200
    served.referee.tap("Take it")
    assert 'data-seconds="30"' in served.tv.text


def test_a_seat_that_taps_too_fast_is_refused(night, served):
    night("situation start")
    phone = served.phone("Attackers")
    served.server._site._taps = guard.Allowance(3, 60)
    begin = phone.form("Seal a plan")
    assert [phone.post(begin).status_code for _ in range(4)] == [200, 200, 200, 429]
    served.phone("Defenders").tap("Seal a plan")


def test_striking_out_a_roll_does_not_open_the_next_rounds_sealed_plan(night, served):
    night("situation start", "situation seal attackers One", "situation seal defenders Two")
    night("situation roll 10 9", "situation seal attackers SECRET-PLAN", "amend 4 --void")
    assert "SECRET-PLAN" not in served.tv.text + served.phone("Defenders").text
    night("verify", "situation roll 10 9", "situation seal defenders Three")
    assert "SECRET-PLAN" in served.tv.text


def test_a_plan_that_was_sent_for_one_round_is_not_sealed_into_the_next(night, served):
    night("situation start")
    phone = served.phone("Attackers")
    seal(phone, "Too late")
    take = served.referee.form("Take it")
    night("situation roll 10 9")
    assert "round is over" in served.referee.refused(take, 409)
    assert "not taken: Seal a plan: Too late" in phone.text and len(night.events()) == 2


def test_a_renamed_player_keeps_their_seat(night, served, quiz):
    bo = served.phone("Bo")
    night("quiz adjust Bo --name Bodil")
    assert 'data-seat="Bodil"' in bo.text
    night("undo")
    assert 'data-seat="Bo"' in bo.text


def test_the_guided_table_lets_a_second_phone_into_a_seat(night, served, quiz):
    served.phone("Ann")
    with guided_table() as screen:
        second = served.phone("Ann")
        screen.answer("asks to sit as Ann", TAB).see_no("asks to sit")
    assert 'data-seat="Ann"' in second.text


def test_a_terminal_is_told_when_the_time_is_up(night, served, quiz):
    served.referee.post(served.referee.form("15 s") | {"seconds": "1"})
    with guided_table() as table, Screen("watch") as watch:
        table.press("a12").see("Time is up")
        watch.see("Time is up")


def test_a_seat_is_not_carried_into_the_next_game_by_a_name_that_nobody_chose(night, served):
    night("situation start --exercise invoice")
    phone = served.phone("Attackers")
    night("situation start --exercise invoice --again")
    assert "data-seat" not in phone.text and "For the Attackers alone" not in phone.text


def test_a_phone_keeps_its_seat_through_letter_case_a_new_name_and_a_corrected_start(night, served):
    phone = served.phone()
    phone.tap("Join", name="ann")
    night("quiz start Ann Bo --difficulty junior")
    assert 'data-seat="Ann"' in phone.text
    served.referee.tap("Off")  # the seats are saved, as they would be in a moment
    night("amend 1 quiz start Anne Bo --difficulty junior")
    assert 'data-seat="Anne"' in phone.text
    phone.post({"act": "name", "name": "Nan"})
    night("quiz start Bo Nan --difficulty junior --again")
    assert 'data-seat="Nan"' in phone.text


def test_a_latecomer_is_shown_to_the_referee_and_offered_as_a_player(night, served):
    night("quiz start Ann Bo --difficulty junior")
    served.phone().tap("Join", name="Cy")
    assert "Joined, with no seat: Cy" in served.referee.text
    served.referee.tap("Add a player")
    assert 'value="Cy"' in served.referee.text


def test_a_debrief_that_is_being_typed_outlasts_the_next_roll(night, served):
    night("situation start", "situation roll 19 2")
    phone = served.phone("Defenders")
    phone.tap("Write the debrief")
    night("situation roll 2 19")
    phone.tap("Send", answer="We were slow")
    served.referee.tap("Take it")
    assert night.events()[-1]["result"] == {"round": 1, "speaker": "defenders"}


def test_a_finding_after_the_last_round_and_its_undoing_leave_the_tv_as_it_is(night, served):
    night("situation start --rounds 1", "situation roll 19 2")

    def tv():
        return re.sub(r'data-(version|clock)="[^"]*"', "", served.tv.text)

    before = tv()
    served.referee.tap("Finding", "Major gaps")
    assert night.events()[-1]["kind"] == "situation.finding" and tv() == before
    night("undo")
    assert tv() == before


def test_the_open_log_stays_open_with_its_filter(night, served):
    night("note Pizza", "note Cake")
    served.referee.tap("Log")
    served.referee.tap("Filter", sought="pizza")
    night("note 'More pizza'")
    assert "2 events with “pizza”" in served.referee.text


def test_a_house_rule_is_picked_from_a_list_or_typed_as_it_is_written_and_the_tv_says_so(
    night, served
):
    served.referee.tap("Set a house rule", "situation.natural_20")
    served.referee.tap("OK", answer="8")
    night(["rules", "set", "hex.cover", "=", "2"], "situation roll 20 2")
    assert night.events()[0]["inputs"] == {"settings": {"situation.natural_20": 8}}
    assert "By a house rule: Natural 20: the Attackers gain 8" in served.tv.text


def test_an_exercise_s_title_and_a_quiz_s_timer_end_with_their_games(night, served):
    night("situation start --exercise invoice", "quiz start Ann Bo --difficulty junior")
    assert "The Friday invoice" not in served.tv.text
    served.referee.tap("30 s")
    assert 'class="timer' in served.tv.text
    night("hex start skirmish")
    assert 'class="timer' not in served.tv.text
