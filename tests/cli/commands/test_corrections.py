from pathlib import Path

import pytest

from tests.support import Gm


def test_a_refusal_lists_every_entry_that_relied_on_it(gm):
    gm(
        "gag spend Pip",
        "gag spend Mo",
        "chaos spend",
        "chaos spend",
        "chaos spend",
        "undo 7 --cascade",
    )
    assert gm.refused("undo 6") == (
        "Refused: Corrections: 1 later entry could not stand.\n"
        "  9  The GM spends a Chaos Point.\n"
        "     Chaos: the GM's pool is empty.\n"
        'Hint: Let it stand: `undo 6 --let-stand "REASON"`. Undo it too: `undo 6 --cascade`.\n'
    )


def test_a_dry_run_shows_what_would_be_restated_and_what_would_move(gm):
    gm("hit Pip 7", "hit Pip 11")
    assert gm("amend --dry-run 6 hit Pip 3").out == (
        "8  Amends entry 6.   Pip Elasticity 0 → 3, Wiped Out yes → no\n"
        "   amended 6: Pip is hit for 3, and 1 gets through.\n"
        "     was: Pip is hit for 7, and 5 gets through.\n"
        "   restated 7: Pip is hit for 11, and 9 gets through.\n"
        "     was: Pip is hit for 11, and 9 gets through. Pip is Wiped Out.\n"
        "   At the time: Pip Elasticity 8 → 12\n"
        "   Dry run: nothing was written.\n"
    )
    gm("amend 6 hit Pip 3 --dry-run")
    assert gm.head.number == 7


def faces(gm, number):
    return gm(f"log {number} --json").json["command"]["faces"]


@pytest.mark.parametrize(
    "amendment",
    [
        "roll Mo Pratfall --pool yyggppkk",
        "roll Pip Charm",
        "--star",
        "roll Pip Charm --pool kkppggyy --auto 1",
    ],
)
def test_an_amendment_that_leaves_the_dice_alone_keeps_their_faces(gm, amendment):
    gm("dice use genesys", "roll Pip Athletics --pool yyggppkk")
    rolled = faces(gm, 7)
    gm(f"amend 7 {amendment}")
    assert faces(gm, 7) == rolled


def test_an_amendment_to_other_dice_rolls_those(gm):
    gm("dice use genesys", "roll Pip Athletics --pool gg", "amend 7 roll Pip Athletics --pool ggp")
    assert [die for die, _ in faces(gm, 7)] == ["ability", "ability", "trial"]


def test_a_roll_whose_modifiers_change_is_flagged_and_never_rolled_again(gm):
    gm("dice use genesys", "audience start", "audience shift +3", "roll Pip Charm --pool ggp")
    rolled = faces(gm, 9)
    assert "flagged 9" in gm("undo 8").out
    assert faces(gm, 9) == rolled

    def flagged():
        return [f["entry"] for f in gm("audit --json").json["findings"] if f["kind"] == "modifiers"]

    assert flagged() == [9]
    assert "flagged" not in gm("redo").out
    assert flagged() == []


def test_a_roll_from_the_sheet_is_flagged_when_the_sheet_is_corrected(gm):
    gm("dice use genesys", "skill set Pip Leadership 1", "roll Pip Leadership --difficulty hard")
    assert "flagged 8" in gm("amend 7 skill set Pip Leadership 3").out
    assert "due 2 proficiency, 1 ability, 3 trial" in gm("audit").out


def line(gm, number):
    return gm(f"log {number} --json").json["line"]


def test_marks_change_without_retyping_and_outlive_another_amendment(gm):
    gm(
        "strain gain Pip 2 --note first",
        "amend 6 strain gain Mo 2",
        "amend 6 --star --note second",
        "undo 7",
    )
    assert (line(gm, 6)["sentence"], line(gm, 6)["star"]) == ("Pip takes 2 Strain: second.", True)
    gm(["amend", "6", "--note", "", "--no-star"])
    assert (line(gm, 6)["sentence"], line(gm, 6)["star"]) == ("Pip takes 2 Strain.", False)


def test_an_amendment_never_reveals_by_accident(gm):
    gm("note Hush --secret", "amend 6 studio add Hush")
    assert line(gm, 6)["secret"]
    gm("amend 6 --no-secret")
    assert not line(gm, 6)["secret"]


def test_amending_a_session_keeps_its_date(gm):
    gm('amend 5 session start "Second thoughts"')
    assert gm["date"] == "2026-09-04"


def test_the_newest_insert_comes_first_and_goes_by_its_own_number(gm):
    gm("note a", "note d", "insert 6 note c", "insert 6 note b", "insert 8 note c2")
    assert [row["entry"] for row in gm("log --json").json][5:] == [6, 9, 8, 10, 7]
    gm("amend 8 note C", "undo 9")
    assert [row["sentence"] for row in gm("log --json").json][5:] == ["a.", "C.", "c2.", "d."]


def test_an_undo_and_a_redo_can_themselves_be_undone(gm):
    gm("gag spend Pip", "undo", "undo 7")
    assert gm["gag"] == 2
    gm("undo 8")
    assert gm["gag"] == 3


def test_an_entry_number_means_as_known_then_and_a_place_as_corrected(gm):
    gm("strain gain Pip 8", "session end", "session start --date 2026-09-11", "undo 6")
    strain = [gm.tracks(at)["Pip:strain"] for at in ("7", "s1e1", "4 Sep 2026", "9")]
    assert strain == [4, 0, 0, 0]


def test_an_amendment_says_how_the_recap_will_tell_the_entry(gm):
    gm("gag spend Pip")
    assert "(now told as “Pip cheats”)" in gm('amend 6 --tell "Pip cheats"').out
    assert "(now left out of recaps)" in gm("amend 6 --omit").out
    assert "(no longer left out of recaps)" in gm("amend 6 --no-omit").out
    assert "(now vouched for as public)" in gm("amend 6 --no-secret").out


def test_a_secret_amendment_hides_its_entry(gm):
    gm("note the butler did it")
    assert "(now starred) (now secret)" in gm("amend --secret 6 --star").out


def test_a_new_note_on_a_note_replaces_its_text(gm):
    gm("note the tuba is a clue")
    assert "amended 6: the harp is a clue.\n" in gm('amend 6 --note "the harp is a clue"').out


def test_a_rank_that_was_bought_on_top_of_an_undone_one_is_flagged(gm):
    gm("xp grant Pip 15", "skill set Pip Charm 1 --xp 5", "skill set Pip Charm 2 --xp 10")
    assert "flagged 8: it was typed against" in gm("undo 7").out


def test_a_bare_undo_takes_back_an_undo_that_reached_into_the_past(gm):
    gm("xp grant Pip 10", "strain gain Mo 3", "undo 6", "undo")
    assert (gm["Pip:xp"], gm["Mo:strain"]) == (10, 3)
    gm("redo")
    assert (gm["Pip:xp"], gm["Mo:strain"]) == (0, 3)
    gm("undo", "undo")
    assert (gm["Pip:xp"], gm["Mo:strain"]) == (10, 0)


def test_a_bare_undo_passes_over_an_undo_of_what_was_then_the_latest(gm):
    gm("xp grant Pip 10", *["strain gain Mo 1"] * 40)
    gm(*(f"undo {number}" for number in range(46, 6, -1)), "undo")
    assert (gm["Pip:xp"], gm["Mo:strain"]) == (0, 0)


def test_shtick_xp_for_everyone_takes_in_a_toon_whom_a_correction_brings(gm):
    gm("session end", "session start absent mo", "session end shtick all", "insert 7 arrive mo")
    assert gm("get mo xp").out == "3\n"


def test_the_values_at_the_time_take_in_every_line_of_an_insert(gm):
    Path("night.txt").write_text("session start\nxp mo 2\nstrain pip 6\nsession end\n", "utf-8")
    receipt = gm("session end", "session start", "session end", "insert s1e1 --file night.txt").out
    (then,) = (line for line in receipt.splitlines() if "At the time" in line)
    assert "Mo XP 1 → 4" in then and "Strain 0 → 3" in then


def test_the_audit_counts_an_adjustment_ahead_of_the_play_that_it_lets_stand(gm):
    gm("backup b.bak", "gag pip", "gag pip", "gag pip")
    Gm("b.bak")("gag mo")
    assert "Mo spends a Gag Token. [Gag 1 → 0" in gm("merge b.bak --let-stand ok", "audit").out


def test_an_amendment_says_that_the_gms_sentence_stays(gm):
    gm('hit pip 5 --tell "Pip met a piano."')
    assert "Pip met a piano." in gm("amend 6 hit mo 5").out
    assert "Recaps keep" not in gm("amend 6 --star").out


@pytest.mark.parametrize("line", ["amend 6 gag mo --let-stand why", "insert 6 gag mo --cascade"])
def test_a_corrections_option_after_the_entry_is_sent_to_its_place(gm, line):
    gm("gag pip")
    assert "goes before ENTRY" in gm.attempt(line).err


def test_a_reveal_can_be_amended_to_let_out_more_or_less(gm):
    gm("note apples --secret", "note pears --secret", "reveal 6")
    recap = gm("amend 8 reveal 6 7", "recap session").out
    assert "apples" in recap and "pears" in recap
    assert "apples" not in gm("amend 8 reveal 7", "recap session").out


def test_a_chases_rounds_are_flagged_when_its_sides_are_swapped(gm):
    gm("chase start Pip Mo", "chase round pip")
    assert "flagged" not in gm("amend 6 chase start Pip Mo --lead 1").out
    assert "flagged 7" in gm("amend 6 chase start Mo Pip").out


def test_a_roll_is_flagged_when_the_characteristic_that_it_remembered_is_corrected(gm):
    roll = "roll Pip Athletics hard {} --result success".format
    gm("dice use genesys", roll("might"), roll(""))
    assert "flagged 8" in gm(f"amend 7 {roll('willpower')}").out


def test_everyone_aboard_is_whoever_turns_out_to_be_there(gm):
    gm("vehicle add Sled hull 8", "vehicle board Sled all", "vehicle hit Sled 9 --strain 2")
    assert gm("get mo strain").out == "2\n"
    assert gm("amend 5 session start --absent Mo", "get mo strain").out == "0\n"


def test_everyone_in_pursuit_is_whoever_turns_out_to_be_there(gm):
    assert "Pip, Mo and Dottie give chase" in gm("npc add Gus", "chase start Gus all").out
    assert "Pip and Dottie give chase" in gm("amend 5 session start --absent Mo").out
