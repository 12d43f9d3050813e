"""The past in a browser: searching it, correcting it and proofreading its recaps."""

import re
import shutil

from playwright.sync_api import expect

from tests.cli.web.browsing import (
    button,
    card,
    caught_up,
    dialog,
    go_to,
    open_entry,
    press,
    tap,
)
from tests.support import Gm

GOLD = "rgb(234, 181, 60)"


def test_history_searches_explains_and_rewinds(gm, page):
    gm("hit Mo 8 --note anvil", "strain gain Mo 3", "hit Mo 3 --note pie")
    go_to(page, "History")
    page.get_by_role("searchbox").fill("ANVIL")
    expect(page.locator("#lines li")).to_have_count(1)
    elasticity = card(page, "Mo").get_by_title("Why Mo elasticity")
    page.get_by_role("slider").fill("6")
    expect(elasticity).to_have_text("5")
    gm("note anvils")
    expect(page.locator("#lines li")).to_have_count(2)
    elasticity.click()
    expect(page.locator(".postings li").first).to_contain_text("12 → 5")
    expect(page.locator(".postings")).not_to_contain_text("pie")
    expect(button(page, "As corrected")).to_have_css("background-color", GOLD)
    expect(button(page, "As known then")).not_to_have_css("background-color", GOLD)


def test_words_typed_before_the_scripts_arrive_are_searched_for(gm, page):
    gm("hit Mo 8 --note anvil", "hit Mo 3 --note pie")
    waiting = []
    page.route("**/history.js", lambda route: waiting.append(route))
    with page.expect_request("**/history.js"):
        page.get_by_role("link", name="History").click()
    page.get_by_role("searchbox").fill("anvil")
    waiting[0].continue_()
    expect(page.locator("#lines li")).to_have_count(1)


def test_the_slider_follows_the_order_of_play(gm, page):
    gm("hit Mo 3", "bond shift Pip Mo +1", "hit Mo 4", "session end", "session start Sequel")
    gm("insert 6 strain gain Mo 2", "move 8 5", "note late")
    go_to(page, "History")
    for step, number in enumerate([8, 6, 11, 7, 9], 6):
        page.get_by_role("slider").fill(str(step))
        expect(page.locator(".then-entry")).to_contain_text(f"Entry {number} ")
        if number == 11:
            expect(card(page, "Mo").locator(".gauges")).to_have_text(re.compile(r"7/12.*2/", re.S))
    expect(page.get_by_role("region", name="Bonds")).to_contain_text("to Mo +1")


def test_history_outlives_the_session_that_it_shows(gm, page):
    gm("session end", "session start Sequel")
    go_to(page, "History")
    page.get_by_label("Place").select_option(label="Session 2: Sequel")
    expect(page.locator("#lines li")).to_have_count(1)
    for line in ("undo 7", "redo"):
        gm(line)
        caught_up(page, gm)
    page.get_by_role("slider").fill("2")
    expect(page.locator(".then-entry")).to_contain_text("Entry 2 ")


def test_a_sync_conflict_is_offered_as_a_merge_with_its_preview(gm, page):
    copy = Gm(shutil.copy(gm.location, "test (conflicted copy).inkledger"))
    copy("hit Mo 8")
    gm("gag spend Pip")
    button(page, "Merge it…").click()
    expect(page.locator(".preview")).to_contain_text("Mo is hit")
    tap(page, button(page, "Confirm"))
    assert (gm["Mo:elasticity"], gm["gag"]) == (5, 2)


def test_the_address_holds_the_place_in_history(gm, page):
    gm("hit Mo 8", "hit Mo 3", "session end", "session start Sequel", "undo 6")
    go_to(page, "History")
    page.get_by_role("slider").fill("6")
    elasticity = card(page, "Mo").get_by_title("Why Mo elasticity")
    expect(elasticity).to_have_text("10")
    page.get_by_label("As known then").check()
    expect(elasticity).to_have_text("3")
    go_to(page, "Studio")
    page.go_back()
    page.reload()
    expect(page.get_by_role("slider")).to_have_value("7")
    expect(elasticity).to_have_text("3")
    expect(page.locator(".ticks text")).to_have_text(["1·1", "1·2"])
    page.get_by_label("Place").select_option(label="Session 1: Pilot")
    expect(page.get_by_role("slider")).to_have_value("8")
    expect(page.locator("#lines")).not_to_contain_text("Sequel")


def test_a_session_is_edited_as_text(gm, page):
    gm("hit Mo 8", "gag spend Pip")
    button(page, "Edit as text").click()
    text = page.get_by_label("The entries")
    text.fill(text.input_value().replace("hit Mo 8", "hit Nobody 3") + "session end\n")
    press(page, "Preview")
    dialog(page).get_by_role("button", name="Line 6").click()
    page.keyboard.type("6 hit Pip 3")
    press(page, "Preview")
    expect(page.locator(".preview")).to_contain_text("was: Mo is hit")
    gm("amend 7 --star")
    press(page, "Confirm")
    expect(text).to_have_value(re.compile("hit Pip 3\n7 .*--star"))
    tap(page, button(page, "Preview"), "Confirm")
    expect(page.locator("h1")).to_have_text("Between sessions")
    assert "Pip is hit for 3" in gm("log").out and "Gag Token" in gm("log --star").out

    button(page, "Edit as text").click()
    text.fill("abandoned")
    press(page, "Close")
    gm("session start Sequel")
    button(page, "Edit as text").click()
    expect(text).to_have_value(re.compile("Sequel"))


def test_a_blocked_undo_opens_its_blockers_and_lets_later_play_stand(gm, page):
    gm("xp grant Pip 5", "xp spend Pip 5 lessons")
    open_entry(page, 6)
    press(page, "Undo…")
    page.locator(".refusal").get_by_role("button", name="lessons").click()
    expect(dialog(page).get_by_role("heading")).to_have_text("Entry 7")
    press(page, "← Back")
    page.get_by_label("Reason to let it stand").fill("we had played on")
    tap(page, button(page, "Let it stand…"), "Confirm")
    assert "lessons" in gm("log").out and "we had played on" in gm("audit").out


def test_entries_are_moved_and_a_range_is_undone(gm, page):
    gm("note first", "note second", "note third")
    open_entry(page, 6)
    press(page, "Move")
    page.get_by_label("To just after entry").fill("8")
    tap(page, button(page, "Preview"), "Confirm")
    assert [line["entry"] for line in gm("log --json").json][-3:] == [7, 8, 6]
    open_entry(page, 7)
    press(page, "Undo…")
    expect(page.locator(".preview")).to_contain_text("second")
    page.get_by_label("Through entry").fill("8")
    tap(page, button(page, "Preview"), "Confirm")
    assert [line["entry"] for line in gm("log --json").json][-2:] == [5, 6]


def test_a_recap_is_reworded_where_it_is_read(gm, page):
    gm('note "The soup bites" --star', 'note "The tuba sulks" --star', "session end")
    button(page, "Recap").click()
    proofs = page.locator(".proofs")
    proofs.get_by_role("button", name="soup bites").click()
    expect(page.get_by_label("In the recap, say")).to_have_value(re.compile(r"^The soup bites\.?$"))
    page.get_by_label("In the recap, say").fill("Dinner fought back.")
    press(page, "Record")
    expect(proofs).to_contain_text("Dinner fought back.")
    proofs.get_by_role("button", name="tuba sulks").click()
    page.get_by_label("Leave out of recaps").check()
    press(page, "Record")
    expect(proofs.locator("s")).to_contain_text("tuba")
    press(page, "Rewrite it all")
    box = page.get_by_label("In words")
    expect(box).to_have_value(re.compile("Dinner fought back"))
    box.fill("A night to forget.\n\nSo we did.")
    press(page, "Record", "Rewrite the synopsis")
    expect(box).to_have_value("A night to forget.\n\nSo we did.")
    assert "night to forget" in (recap := gm("recap session").out) and "fought" not in recap
    press(page, "← Back", "Remove it…", "Confirm")
    expect(proofs).to_contain_text("Dinner fought back.")
    assert "night to forget" not in (recap := gm("recap session").out) and "tuba" not in recap


def test_a_recap_says_why_a_reworded_sentence_has_gone(gm, page):
    gm("npc add Mole --secret", 'note "The soup bites" --star', "session end")
    button(page, "Recap").click()
    page.locator(".proofs").get_by_role("button", name="soup bites").click()
    page.get_by_label("In the recap, say").fill("The Mole bit.")
    press(page, "Record")
    expect(dialog(page).locator(".preview")).to_contain_text("it names Mole")
    expect(page.locator(".proofs")).not_to_contain_text("Mole")
