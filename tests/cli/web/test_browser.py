"""The screen in a browser, used as a GM would use it."""

from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.benchmarks.web import serving
from tests.cli.web.browsing import (
    button,
    card,
    dialog,
    gm_screen,
    go_to,
    open_entry,
    pick,
    press,
    said,
    tap,
    visiting,
)


@pytest.fixture
def at(gm):
    with serving(gm.location) as addresses:
        yield addresses


def test_a_session_is_played_while_the_players_view_follows(gm, browser, at):
    with visiting(browser, at["gm"]) as page, visiting(browser, at["players"]) as house:
        button(card(page, "Pip"), "Gag").click()
        expect(house.locator("#gag h2")).to_have_text("Gag 2")
        expect(house.locator("#chaos .token")).to_have_count(2)

        tap(page, button(card(page, "Mo"), "Hit"), "8", "Record")
        expect(card(house, "Mo").locator(".elasticity")).to_contain_text("5/12")

        button(card(page, "Pip"), "Bonds").click()
        tap(page, button(page.get_by_role("listitem", name="To Mo"), "Warms"))
        expect(house.locator(".story")).to_contain_text("Pip warms to Mo")

        page.get_by_label("Note", exact=True).fill("The tuba is a spy")
        page.locator("#jot").get_by_label("Secret").check()
        button(page, "Note it").click()
        said(page, "The tuba is a spy")
        roll = "Charm", "+ Success", "+ Success", "+ Bane", "Record"
        tap(page, button(card(page, "Dottie"), "Roll"), *roll)
        expect(house.locator(".story")).to_contain_text("passes Charm (2 Successes, 1 Bane)")
        assert "tuba" not in house.content()

        go_to(page, "History")
        page.locator("#lines").get_by_text("Mo is hit").click()
        button(page, "Undo…").click()
        expect(page.locator(".preview")).to_contain_text("Mo Elasticity 5 → 12")
        assert gm["Mo:elasticity"] == 5
        tap(page, button(page, "Confirm"))
        expect(card(house, "Mo").locator(".elasticity")).to_contain_text("12/12")
        expect(page.locator("#lines s")).to_contain_text("Mo is hit")

        go_to(page, "Session")
        gm("roll Pip Charm --result success --in-shtick")
        button(page, "End session").click()
        expect(page.get_by_role("dialog").get_by_label("Pip")).to_be_checked()
        button(page, "Record").click()
        expect(house.locator("h1")).to_have_text("Between sessions")
        assert [gm[track] for track in ("Pip:xp", "Mo:xp", "Pip:bond:Mo")] == [2, 1, 1]

        button(page, "Recap").click()
        with page.expect_download() as saving:
            page.get_by_role("link", name="Web page").first.click()
        recap = Path(saving.value.path()).read_text("utf-8")
    assert saving.value.suggested_filename == "session-s1e1.html"
    assert "Pilot" in recap and "tuba" not in recap


def test_a_chase_and_the_audience_are_run_from_their_tracks(gm, page):
    button(page, "Track the Audience").click()
    button(page, "Caused by…").click()
    dialog(page).get_by_label("Mo", exact=True).first.check()
    press(page, "Record")
    expect(page.locator("#audience .here")).to_have_text("+1")
    button(page, "Start a chase").click()
    page.get_by_role("group", name="Quarry").get_by_label("Pip").check()
    page.get_by_role("group", name="Pursuers").get_by_label("Mo").check()
    button(page, "Record").click()
    button(page, "Quarry wins").click()
    expect(page.locator("#chase .here")).to_contain_text("Gaining ground")
    gm("chase trap quarry success")
    button(page, "Runs into it").click()
    expect(page.locator("#chase .here")).to_contain_text("Almost gone")
    button(page, "Quarry wins").click()
    expect(page.locator("h1")).to_have_text("Scene 2")
    assert (gm["last-chase"], gm["Mo:favor"]) == ("escaped", 1)


def test_a_write_from_elsewhere_arrives_without_disturbing_what_is_being_typed(gm, page):
    note = page.get_by_label("Note", exact=True)
    note.press_sequentially("half a th")
    gm("gag spend Pip", "audience start")
    expect(page.locator("#audience")).to_be_visible()
    page.keyboard.type("ought")
    expect(note).to_have_value("half a thought")

    button(page, "Cut").click()
    page.get_by_label("Title").press_sequentially("The ro")
    gm("chaos spend")
    expect(page.locator("#lines")).to_contain_text("Chaos Point")
    page.keyboard.type("of\n")
    expect(page.locator("h1")).to_have_text("The roof")
    expect(note).to_have_value("half a thought")


def test_a_receipt_takes_words_and_an_entry_can_be_amended_or_followed(gm, page):
    tap(page, button(card(page, "Mo"), "Strain"), "4", "Record")
    button(page, "Add words").click()
    page.get_by_label("Words to keep with it").fill("the kettle")
    button(page, "Record").click()
    line = page.locator("#lines").get_by_text("Mo takes 4 Strain: the kettle.")
    line.click()
    button(page, "Amend").click()
    expect(page.get_by_label("Amount")).to_have_value("4")
    page.get_by_label("Amount").fill("6")
    tap(page, button(page, "Preview"), "Confirm")
    page.locator("#lines").get_by_text("Mo takes 6 Strain: the kettle.").click()
    press(page, "Insert after")
    pick(page, "chaos generate")
    tap(page, button(page, "Preview"), "Confirm")
    assert (gm["Mo:strain"], gm["chaos"]) == (6, 2)
    button(page.locator("#receipt"), "Undo").click()
    expect(page.locator("#lines s")).to_contain_text("Chaos")
    assert gm["chaos"] == 1


def test_the_keyboard_alone_is_enough(gm, page):
    page.keyboard.press("g")
    expect(page.get_by_role("radio", name="Pip")).to_be_focused()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    said(page, "Mo spends a Gag Token")
    expect(button(page, "Spend a Gag Token")).to_be_focused()
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("xp gr\n")
    expect(page.get_by_role("radio", name="Pip")).to_be_focused()
    page.keyboard.press("Space")
    page.get_by_label("Amount").press_sequentially("5\n")
    said(page, "XP 0 → 5")
    page.keyboard.type("nthat's a cut\n")
    said(page, "that's a cut")
    expect(page.get_by_label("Note", exact=True)).to_have_value("")


def test_a_hit_or_a_roll_takes_six_keys_beyond_its_numbers_or_one_line(gm, page):
    def keys(opener, rest):
        page.keyboard.press(opener)
        expect(dialog(page).locator("input:focus")).to_be_visible()
        for key in rest.split():
            page.keyboard.press(key)

    keys("h", "m Tab 7 Enter")
    said(page, "Mo is hit for 7")
    keys("r", "d Tab a Tab 2 s Enter")
    said(page, "Dottie passes Athletics (2 Successes)")
    keys("/", "")
    page.keyboard.type("strain gain pip 3")
    expect(page.locator("#finder .reading")).to_contain_text("Amount 3")
    assert gm["Pip:strain"] == 0
    page.keyboard.press("Enter")
    said(page, "Pip takes 3 Strain")

    keys("/", "z z z")
    expect(dialog(page).get_by_text("No command matches")).to_be_visible()
    page.get_by_role("searchbox").fill("end season")
    page.keyboard.press("Enter")
    expect(dialog(page).locator("h2")).to_have_text("Finale")
    press(page, "Close")

    note = page.get_by_label("Note", exact=True)
    page.locator("#jot").get_by_label("Secret").check()
    note.press_sequentially("hit pip 4\n")
    expect(note).to_have_value("")
    note.press_sequentially("round the corner comes a truck\n")
    said(page, "truck")
    hit, words = gm("log --json").json[-2:]
    assert (hit["kind"], hit["secret"], words["kind"]) == ("Hit", True, "Note")


def test_threads_are_opened_tagged_and_closed(gm, page):
    button(page, "Open a thread").click()
    dialog(page).get_by_label("Name").fill("Pink crumbs")
    press(page, "Record")
    button(card(page, "Pip"), "Gag").click()
    page.locator("#receipt").get_by_title("Tag it with this thread").click()
    said(page, "Amends entry 7")
    button(card(page, "Mo"), "Hit").click()
    dialog(page).get_by_label("Pink crumbs").check()
    tap(page, button(dialog(page), "3"), "Record")
    open_entry(page, 7)
    tap(page, dialog(page).get_by_role("button", name="Pink crumbs", pressed=True))
    open_entry(page, 5)
    tap(page, dialog(page).get_by_role("button", name="Pink crumbs"))
    expect(page.locator("#lines li", has_text="Pilot").last).to_contain_text("Pink crumbs")
    go_to(page, "Season")
    thread = card(page, "Pink crumbs")
    tap(page, button(thread, "Close"), "Record")
    thread.get_by_role("link", name="4 entries in Short 1").click()
    expect(page.locator("#lines")).to_contain_text("Mo is hit")
    assert "Gag Token" not in gm("log --thread crumbs").out


def test_a_scene_is_named_in_place_and_xp_buys_the_skill_itself(gm, page):
    gm("hit Mo 5", "xp grant Pip 5")
    button(page, "Scene 1").click()
    dialog(page).get_by_label("Title").fill("The lobby")
    press(page, "Record")
    expect(page.locator("h1")).to_have_text("The lobby")
    assert gm["Mo:elasticity"] == 8
    gm("session end")
    button(card(page, "Pip"), "Spend XP").click()
    press(page, "A skill", "Charm")
    page.get_by_label("Rank").fill("1")
    press(page, "Record")
    expect(page.locator(".missing")).to_contain_text("XP cost")
    page.get_by_label("XP cost").fill("5")
    tap(page, button(page, "Record"))
    assert (gm["Pip:skill:Charm"], gm["Pip:xp"]) == (1, 1)


def test_a_page_says_so_when_the_server_has_gone(gm, browser):
    with (
        ExitStack() as server,
        visiting(browser, server.enter_context(gm_screen(gm.location))) as page,
    ):
        server.close()
        expect(page.get_by_role("alert")).to_contain_text("lost touch")
