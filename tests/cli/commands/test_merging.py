import datetime
import re
import shutil
from pathlib import Path

import pytest

from inkledger import Campaign
from inkledger.maintenance.salvage import salvage
from inkledger.rules.harm import GainStrain
from tests.support import Gm

MERGE = "merge laptop.inkledger"


@pytest.fixture
def laptop(gm):
    gm("xp grant Pip 1")
    shutil.copy(gm.location, "laptop.inkledger")
    return Gm("laptop.inkledger")


def test_a_merge_brings_the_other_copys_play_once(gm, laptop):
    gm("npc add Grim")
    laptop("npc add Usher", "bond shift Mo Usher +1", "ruling fair --beside 8", "note no", "undo")
    before = laptop.head
    gm(f"{MERGE} --dry-run", MERGE)
    assert gm["Mo:bond:Usher"] == 1 and "Ruling on entry 9" in gm("log").out
    assert "nothing to add" in gm(MERGE).out
    assert laptop.head == before
    laptop("amend 8 bond shift Mo Usher -1", "note later")
    gm(MERGE)
    laptop(["merge", gm.location])
    assert gm["Mo:bond:Usher"] == -1 and laptop.tracks() == gm.tracks()
    assert "nothing to add" in gm(MERGE).out


def test_a_merge_is_one_step_of_undo_and_can_be_made_again(gm, laptop):
    laptop("undo 6", "xp grant Mo 2")
    gm(MERGE, "undo")
    assert (gm["Pip:xp"], gm["Mo:xp"]) == (1, 0)
    gm(MERGE)
    assert (gm["Pip:xp"], gm["Mo:xp"]) == (0, 2)


def test_a_merge_that_is_made_again_and_also_redone_reaches_the_other_copy_once(gm, laptop):
    laptop("xp grant Mo 2")
    gm(MERGE, "undo", MERGE, "redo 8")
    laptop(["merge", gm.location])
    assert "nothing to add" in laptop(["merge", gm.location]).out
    assert "nothing to add" in gm(MERGE).out
    assert gm["Mo:xp"] == laptop["Mo:xp"] == 4


def test_an_amendment_that_clashes_with_ours_is_set_aside_whole_and_told(gm, laptop):
    gm("amend 6 xp grant Pip 2")
    laptop('amend 6 xp grant Pip 3 --star --tell "Pip strikes gold"')
    assert (
        "Set aside, as both copies amended entry 6. In laptop.inkledger, entry 6 is:"
        " Pip is granted 3 XP. (amount 3; starred; told as “Pip strikes gold”)"
    ) in gm(MERGE).out
    assert "6  xp grant Pip 2\n" in gm("edit --print").out


def test_of_two_amendments_that_clash_a_secret_one_stands(gm, laptop):
    gm("amend 6 xp grant Pip 2")
    laptop("amend 6 xp grant Pip 3 --secret")
    assert "Here it was: Pip is granted 2 XP." in gm(MERGE).out
    assert "6  xp grant Pip 3 --secret\n" in gm("edit --print").out


def test_amendments_of_different_things_are_both_kept(gm, laptop):
    gm("thread open Debts", "amend 6 --star --thread Debts")
    laptop("thread open Crumbs", "amend 6 xp grant Pip 3 --thread Crumbs")
    gm(MERGE)
    assert "6  xp grant Pip 3 --star --thread Debts --thread Crumbs\n" in (
        gm("edit --print").out.replace('"', "")
    )


def test_an_undo_and_an_amendment_of_one_entry_leave_ours_and_tell_theirs(gm, laptop):
    gm("undo 6")
    laptop("amend 6 --note tips")
    assert "was undone here. In laptop.inkledger, entry 6 is: Pip is granted 1 XP: tips." in (
        gm(MERGE).out
    )
    assert "undid entry 6, which was amended here" in laptop(["merge", gm.location]).out
    assert (gm["Pip:xp"], laptop["Pip:xp"]) == (0, 1)


@pytest.mark.parametrize("is_ours_public", [True, False])
def test_words_that_were_only_ever_secret_are_not_published(gm, laptop, is_ours_public):
    gm('note "a tuba" --secret')
    shutil.copy(gm.location, laptop.location)
    one, other = (gm, laptop) if is_ours_public else (laptop, gm)
    one("amend 7 --no-secret")
    other('amend 7 note "the marmalade"')
    gm(MERGE)
    assert "marmalade" not in gm("recap session").out


def test_their_no_secret_comes_over_and_so_does_its_undo(gm, laptop):
    gm('npc add "Big Bad Wolf" --secret', 'note "a wolf whistle"')
    shutil.copy(gm.location, laptop.location)
    laptop("amend 8 --no-secret")
    assert "published 8" in gm(MERGE).out and "whistle" in gm("recap session").out
    laptop("undo")
    gm(MERGE)
    assert "whistle" not in gm("recap session").out


def test_older_play_goes_first(gm, laptop):
    gm("session end", "session start")
    long_ago = datetime.datetime(2000, 1, 1, tzinfo=datetime.UTC)
    with Campaign.open(laptop.location, clock=lambda: long_ago) as campaign:
        campaign.execute(GainStrain("Pip", 8))
    gm(MERGE)
    assert gm["Pip:strain"] == 4


def test_a_point_that_both_copies_spent_can_be_let_stand(gm, laptop):
    gm("chaos spend --note here")
    laptop("chaos spend --note there")
    assert f'`{MERGE} --let-stand "REASON"`' in gm.refused(MERGE)
    gm(f"{MERGE} --let-stand twice")
    assert (gm["gag"], gm["chaos"]) == (5, 0)


@pytest.fixture
def later(laptop, monkeypatch):
    """The same line typed in the same second would be the very same entry."""

    def type_there(*lines):
        tomorrow = datetime.datetime.now(datetime.UTC) + datetime.timedelta(1)
        with monkeypatch.context() as patch:
            patch.setitem(Campaign.open.__kwdefaults__, "clock", lambda: tomorrow)
            laptop(*lines)

    return type_there


def test_boundaries_that_both_copies_recorded_count_once(gm, laptop, later):
    gm("strain gain Pip 8", "session end", "session start --date 2030-01-02", "xp grant Pip 5")
    later("strain gain Mo 6", "session end --shtick Mo", "session start Two --date 2030-01-02")
    later("strain gain Mo 1")
    assert "Both copies recorded entry 8, and it counts once." in gm(MERGE).out
    assert [gm[track] for track in ("session", "session-title")] == [2, "Two"]
    assert [gm[track] for track in ("Pip:strain", "Mo:strain", "Mo:xp")] == [4, 4, 2]
    assert "nothing to add" in gm(MERGE).out
    gm("amend 9 session start Deux --date 2030-01-03")
    laptop(["merge", gm.location])
    assert laptop.tracks() == gm.tracks()


def test_a_session_that_both_ended_has_the_awards_and_notes_of_both(gm, later):
    gm("session end --shtick Pip --note pies")
    later("session end --shtick Mo --note anvils")
    gm(MERGE)
    assert '--shtick Pip --shtick Mo --note "pies / anvils"' in gm("edit --print").out


def test_where_two_records_of_a_newcomer_differ_ours_stands_and_theirs_is_told(gm, later):
    gm("toon add Zed --might 1 --willpower 1")
    later("toon add zed --might 4 --willpower 1 --player Di")
    assert "entry 7 is: zed joins the cast. (might 4; willpower 1; player Di)" in gm(MERGE).out
    assert (gm["Zed:characteristic:Might"], gm["Zed:player"]) == (1, "Di")


def played(gm):
    """The lines after the fork, without their numbers."""
    lines = gm("edit all --print").out.split("xp grant Pip 1\n")[1].splitlines()
    return [line.split(maxsplit=1)[1].replace('"', "") for line in lines]


def test_each_copys_play_stays_in_its_own_scene(gm, later):
    gm("note a", "scene Kitchen", "bond shift Pip Mo +1 --note soup", "session end")
    later("note b", "scene Roof", "bond shift Pip Mo +1 --note catch")
    assert "may be" not in gm(MERGE).out
    assert played(gm) == [
        *("note a", "note b", "scene Kitchen", "bond shift Pip Mo 1 --note soup"),
        *("scene Roof", "bond shift Pip Mo 1 --note catch", "session end"),
    ]


def test_a_scene_that_one_copy_undid_stays_if_the_other_played_in_it(gm, laptop):
    gm("scene Kitchen")
    shutil.copy(gm.location, laptop.location)
    gm("undo", "scene Roof", "note a")
    laptop("note b")
    assert "One copy undid entry 7. It stays" in gm(MERGE).out
    assert played(gm) == ["scene Kitchen", "note b", "scene Roof", "note a"]


def test_their_play_goes_along_with_a_scene_that_we_moved(gm, laptop):
    gm("scene A", "note a", "scene B", "note b", "scene C", "note c")
    shutil.copy(gm.location, laptop.location)
    gm("move 11..12 6")
    laptop("note d", "scene E")
    gm(MERGE)
    assert "".join(line[-1] for line in played(gm)) == "CcdAaBbE"


def test_a_thread_that_both_opened_is_one_with_the_tags_of_both(gm, later):
    gm("thread open Crumbs", "note a --thread Crumbs")
    later("npc add Grim", "thread open crumbs", "note b --thread Crumbs")
    gm(MERGE)
    assert {"note a --thread Crumbs", "note b --thread Crumbs"} < {*played(gm)}


def test_what_can_happen_only_once_blocks_and_a_cascade_sets_it_aside(gm, later):
    gm("retire Mo")
    later("retire Mo --note tired", "note b")
    told = gm.refused(MERGE)
    assert "7  In laptop.inkledger: Mo retires" in told and f"`{MERGE} --cascade`" in told
    told = gm(f"{MERGE} --cascade").out
    assert "struck 8: Mo retires from the show: tired." in told and "undo 8" not in told
    assert "nothing to add" in gm(MERGE).out
    assert "Mo retires from the show: tired" in gm("verify", "log 8").out
    gm("undo")
    assert played(gm) == ["retire Mo"]


def test_a_refusal_numbers_the_other_copys_entries_as_that_copy_does(gm, later):
    later("retire Mo")
    gm("note a", "note b", "scene Roof", "retire Mo")
    assert "(entry 7 of the other copy)." in gm.refused(MERGE)


def test_a_newcomer_whom_both_copies_added_is_one_and_stays_secret(gm, later):
    gm("note first", "npc add Vesuvia", "scene Roof")
    later("npc add Vesuvia --secret", "scene Roof", "bond shift Mo Vesuvia +1")
    scene = gm["scene"]
    gm(MERGE)
    assert (gm["Mo:bond:Vesuvia"], gm["scene"]) == (1, scene)
    assert "Vesuvia" not in gm("recap session").out


def test_newcomers_whom_both_added_join_at_the_earlier_place(gm, laptop, later):
    gm("npc add Grim", "npc add Usher", "session end", "toon add Zed --might 1 --willpower 1")
    later("npc add Usher", "npc add Grim", "bond shift Mo Usher +1")
    later("toon add Zed --might 1 --willpower 1", "strain gain Zed 4")
    gm(MERGE)
    assert (gm["Mo:bond:Usher"], gm["Zed:strain"]) == (1, 2)
    laptop(["merge", gm.location])
    assert laptop.tracks() == gm.tracks()


def test_what_may_have_happened_twice_is_kept_twice_and_pointed_out(gm, later):
    gm("xp grant Mo 2")
    later("xp grant Mo 2")
    assert "Entry 8 may be entry 7 again: Mo is granted 2 XP. If so, `undo 8`." in gm(MERGE).out
    assert gm["Mo:xp"] == 4


def test_play_stays_in_its_session_whichever_copy_merges(gm, laptop, later):
    gm("session end", "session start")
    later("strain gain Pip 8")
    shutil.copy(gm.location, "desk.inkledger")
    gm(MERGE)
    laptop("merge desk.inkledger")
    assert gm["Pip:strain"] == laptop["Pip:strain"] == 4


def test_nights_go_by_their_dates(gm, later):
    for type_in, days in ((gm, "13"), (later, "24")):
        for day in days:
            type_in("session end", f"session start Night{day} --date 2030-01-0{day}")
        type_in("session end")
    gm(MERGE)
    assert re.findall(r"Night(.)", gm("edit all --print").out) == list("1234")


def test_their_synopsis_stays_with_its_short_when_that_is_renumbered(gm, laptop, later):
    gm("session end", "session start Ours --date 2030-01-01", "session end")
    later("session end", "session start Theirs --date 2030-01-08", "session end")
    later("session start --date 2030-01-15", "synopsis Soup --session 2")
    gm(MERGE)
    laptop(["merge", gm.location])
    for copy in (gm, laptop):
        assert "Synopsis of s1e3: Soup" in copy("log").out


def test_a_sync_conflict_says_so_and_is_merged_where_it_lies(gm, laptop):
    laptop("xp grant Mo 2")
    copies = [f"test.sync-conflict-{n}.inkledger" for n in "12"]
    shutil.copy(laptop.location, copies[0])
    shutil.move(laptop.location, copies[1])
    folder = Gm("")
    told = folder.attempt("status").err
    assert "copies of one campaign" in told and f'`merge "{copies[0]}"`' in told
    Gm("other.inkledger")("init Other")
    assert "several campaigns" in folder.attempt("status").err
    for copy in copies:
        assert f"keep test.inkledger. Delete {copy}," in folder(f"merge {copy}").out
    assert gm["Mo:xp"] == 2


def test_a_campaign_that_is_merged_with_itself_is_not_to_be_deleted(gm):
    assert "Delete" not in gm(["merge", gm.location]).out


def test_a_jsonl_export_is_merged_like_its_campaign(gm, laptop):
    laptop("xp grant Mo 2", "export jsonl -o laptop.jsonl")
    assert "Merges laptop.jsonl" in gm("merge laptop.jsonl").out and gm["Mo:xp"] == 2
    assert "nothing to add" in gm(MERGE).out
    Path("laptop.jsonl").write_bytes(Path("laptop.jsonl").read_bytes()[:-30])
    assert "not a whole entry" in gm.refused("merge laptop.jsonl")


def test_a_different_campaign_is_refused_though_it_has_the_same_title(gm):
    Gm("laptop.inkledger")('init "Test Pictures"', "note hello")
    assert "a different campaign" in gm.refused(MERGE)


def test_what_the_other_copy_hid_stays_hidden(gm, laptop):
    laptop("npc add Vesuvia --secret", "note Vesuvia hid the marmalade --star", "undo 7")
    gm(MERGE)
    assert "marmalade" not in gm("recap session").out


def test_a_salvaged_copy_is_refused_rather_than_doubled(gm, laptop):
    path = Path(laptop.location)
    path.write_bytes(path.read_bytes().replace(b"Pilot", b"Pivot"))
    salvage(laptop.location, "salvaged.inkledger")
    assert "was salvaged" in gm.refused("merge salvaged.inkledger")


def order(gm):
    return "".join(re.findall(r"note \"?(\w)\"?$", gm("edit all --print").out, re.MULTILINE))


@pytest.fixture
def five_notes(gm, laptop):
    """Entries 7 to 11."""
    gm(*(f"note {letter}" for letter in "abcde"))
    shutil.copy(gm.location, laptop.location)


def test_where_both_moved_an_entry_ours_stands(gm, laptop, five_notes):
    gm("move 7 9")
    laptop("move 7 11", "note f")
    assert "Both copies moved entry 7" in gm(MERGE).out
    assert order(gm) == "bcadef"


def test_an_entry_that_they_brought_back_and_moved_can_be_corrected_here(gm, laptop, five_notes):
    gm("undo 7")
    shutil.copy(gm.location, laptop.location)
    laptop("redo 7", "move 7 11")
    gm(MERGE, "amend 7 note z")
    assert order(gm) == "bcdez"


def test_what_they_inserted_stays_behind_when_we_moved_the_entry_before_it(gm, laptop, five_notes):
    gm("move 7 11")
    laptop("insert 7 note x")
    gm(MERGE)
    assert order(gm) == "xbcdea"


def test_a_session_stays_in_the_season_in_which_it_was_played(gm, later):
    gm("session end", "season finale --override early", "season start")
    gm("session start Late --date 2030-02-01")
    later("session end", "session start Early --date 2030-01-01", "favor award Pip", "session end")
    gm(MERGE)
    assert "Early" in gm("show season 1").out and gm["Pip:favor"] == 0


def test_a_night_that_was_never_ended_blocks_the_next(gm, later):
    gm("session end", "session start Open --date 2030-01-01")
    later("session end", "session start Next --date 2030-01-08", "session end")
    assert "one is open already" in gm.refused(MERGE)
    gm("session end", MERGE)
    assert gm["session"] == 3


def test_what_they_inserted_inside_a_run_that_we_moved_goes_along(gm, laptop, five_notes):
    gm("move 7..8 11")
    laptop("insert 7 note x")
    gm(MERGE)
    assert order(gm) == "cdeaxb"


def test_a_finale_that_both_held_is_one_though_they_played_once_more_before_it(gm, laptop, later):
    gm("session end", "season finale --override early")
    later("session end", "session start Extra --date 2030-01-01", "session end")
    later("season finale --override early")
    gm(MERGE)
    assert gm("edit all --print").out.count("season finale") == 1
    assert "Extra" in gm("show season 1").out


def test_play_of_the_same_second_is_ordered_alike_in_both_copies(gm, laptop, monkeypatch):
    noon = datetime.datetime(2030, 1, 1, 12, tzinfo=datetime.UTC)
    monkeypatch.setitem(Campaign.open.__kwdefaults__, "clock", lambda: noon)
    gm("note a")
    laptop("note b")
    shutil.copy(gm.location, "before.inkledger")
    gm(MERGE)
    laptop("merge before.inkledger")
    assert order(gm) == order(laptop) == "ab"
