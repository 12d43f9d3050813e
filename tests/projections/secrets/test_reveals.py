"""A reveal brings out its own secret, in its own session, and no other."""

import re

import pytest

from inkledger import Campaign
from inkledger_projections.viewpoint import viewpoint_at
from tests.projections.sent import MARKER, everything_shown, page, shown, unhashed
from tests.support import CAST, Gm


def test_revealing_an_npc_brings_in_everything_that_named_them(gm):
    npc = gm.entry("npc add Zenobia --secret")
    gm('bond shift Pip Zenobia +1 --note "a fellow schemer"', 'note "Zenobia waves"')
    assert "Zenobia" not in gm("recap season").out
    gm(f"reveal {npc}")
    recap = gm("recap season").out
    assert "a fellow schemer" in recap
    assert "Zenobia waves" in recap


def test_revealing_a_want_brings_in_its_progress(gm):
    want = gm.entry('want set Mo "Find the heir" --secret')
    gm('want progress Mo "A locket"')
    assert "locket" not in gm("recap season").out
    gm(f"reveal {want}")
    assert re.search("Find the heir.*A locket", gm("recap season").out, re.DOTALL)


def test_a_reveal_is_told_in_its_own_session_and_earlier_recaps_stay(gm):
    gm('note "Somebody signs as Zenobia"')
    npc = gm.entry("npc add Zenobia --might 2 --secret")
    gm('note "Zenobia hid the marmalade"', "note Unrelated --secret", "session end")
    earlier = unhashed(gm, "session 1")
    gm("session start Encore")
    published = [effect["entry"] for effect in gm(f"reveal {npc} --json").json["effects"]]
    assert published == [npc - 1, npc, npc + 1]
    assert unhashed(gm, "session 1") == earlier
    told = gm("recap session 2").out
    assert "marmalade" in told
    assert "signs as" in told
    assert "Unrelated" not in told
    assert gm('note "Zenobia bows" --json').json["hidden"] is None
    assert "marmalade" not in gm("undo", "undo", "recap session 2").out


def test_a_reveal_brings_out_nothing_that_another_secret_hides(gm):
    first, second = (
        gm.entry("npc add Zenobia --might 2 --secret"),
        gm.entry("npc add Yves --secret"),
    )
    gm("bond set Zenobia Yves 1 --note twins", "hit Zenobia 3 --net")
    gm(f"npc edit Zenobia --might 4 --look {MARKER} --secret", "hit Zenobia 4 --net --secret")
    gm(f"reveal {first}")
    with Campaign.open(gm.location) as campaign:
        s = viewpoint_at(campaign, gm=False).state
        assert (s.bond, s.sheets[f"id:{first}"].max_elasticity) == ({}, 12)
        assert s.elasticity[f"id:{first}"] == 9
        assert not re.search(f"Yves|twins|{MARKER}", everything_shown(campaign, gm=False))
    assert "twins" in gm(f"reveal {second}", "recap session").out


def test_a_reveal_says_whose_words_wait_for_a_later_secret(gm):
    gm("note Yves did it --secret", 'toon add Zed --might 1 --willpower 1 --want "Yves" --secret')
    receipt = gm("npc add Yves --secret", "reveal 6 7").out
    assert re.findall(r"Words of entry (\d) stay hidden: it names Yves", receipt) == ["6", "7"]
    assert re.findall(r"published (\d)", receipt) == ["7"]


def test_a_name_is_public_once_either_of_its_two_secrets_is_out(gm):
    gm("gear add Pip Dagger --secret", "gear add Mo Dagger --secret", "reveal 7")
    assert "bloody" in gm("note the dagger is bloody", "recap session").out
    assert "bloody" not in gm("undo 8", "recap session").out


def test_a_reveal_says_if_a_newer_name_stays_secret(gm):
    gm("npc add Stranger --secret", "rename Stranger Grimsby --secret")
    assert "know Grimsby only as Stranger" in gm("reveal Grimsby").out
    assert "Grimsby" not in gm("recap session").out


def test_a_secret_reveal_is_not_said_to_reach_the_players(gm):
    gm("note pears --secret", "reveal 6 --secret")
    assert "players get it" not in gm("amend 6 note apples").out


def test_a_receipt_shows_the_players_version_if_it_is_about_someone_else(gm):
    gm("vehicle add Sled --hull 8", "vehicle board Sled --driver Pip")
    gm("vehicle board Sled --driver Mo --secret")
    assert re.search("are told: .*tab of Pip", gm("vehicle bill Sled 40 --earnings 10").out)


def test_a_thread_that_another_secret_hides_says_which(gm):
    gm("npc add Zolt --secret", 'thread open Heist --note "Zolt plans it"')
    assert "`reveal 6`" in gm.attempt("reveal --thread Heist").err


def test_a_hidden_reveals_note_comes_out_with_it(gm):
    gm("npc add Zolt --secret", "note lied --secret", 'reveal 7 --note "Zolt tips them off"')
    recap = gm("reveal Zolt", "recap session").out
    assert "tips them off" in recap and "entry" not in recap


def test_a_secret_want_is_told_as_resolved_and_the_rest_of_its_finale_is_no_twist(gm):
    gm('want set Mo "Marry the cook" --secret', "session end")
    gm('season finale --resolve Mo --change "A roof" --override short')
    roofs = gm("recap season").out.count("A roof")
    recap = gm("reveal 6", "recap season").out
    assert "The wait was over for Mo: “Marry the cook”" in recap
    assert recap.count("A roof") == roofs


@pytest.mark.parametrize(("line", "entry"), [("move 7 8", 8), ("insert 6 note Zolt hums", 9)])
def test_a_correction_says_what_it_leaves_for_a_reveal_to_tell(gm, line, entry):
    gm("npc add Zolt --secret", "reveal Zolt", "note Zolt runs")
    assert f"get entry {entry} only through a later reveal" in gm(line).out


def test_revealing_one_of_two_secret_shifts_moves_the_bond_by_that_one(gm):
    gm("bond set Pip Mo 0")
    first = gm.entry("bond shift Pip Mo -1 --secret")
    gm("scene", "bond shift Pip Mo -1 --secret", f"reveal {first}")
    with Campaign.open(gm.location) as campaign:
        assert list(viewpoint_at(campaign, gm=False).state.bond.values()) == [-1]


def test_a_revealed_toon_has_been_at_the_table_all_along(blank):
    toon = blank.entry("toon add Zenobia --might 1 --willpower 1 --secret")
    blank(CAST, "session start", f"reveal {toon}")
    assert "Zenobia" in page(blank)
    assert "absent" not in page(blank)


@pytest.mark.parametrize(
    ("entry", "says"), [(5, "no secret"), (7, "`reveal 6`"), (8, "not in force"), (99, "no entry")]
)
def test_only_a_marked_entry_in_force_can_be_revealed(gm, entry, says):
    gm("npc add Zenobia --secret", "note Zenobia", "note Slip --secret", "undo")
    assert says in gm.refused(f"reveal {entry}")


def test_a_revealed_npcs_bond_to_one_who_is_still_secret_stays_out(gm):
    first = gm.entry("npc add Zenobia --secret")
    gm("npc add Yves --secret", "bond set Zenobia Yves 0", "bond provoke Zenobia Yves --override x")
    gm("bond assist Yves Zenobia --override x", f"reveal {first}")
    assert f"id:{first + 1}" not in repr(shown(gm))


def test_what_is_made_secret_after_a_reveal_leaves_that_reveal_too(gm):
    npc = gm.entry("npc add Zenobia --secret")
    note = gm.entry(f'note "Zenobia says {MARKER}"')
    assert MARKER in gm(f"reveal {npc}", "recap session").out
    gm(f"amend {note} --secret")
    assert MARKER not in gm("recap session").out + page(gm)


def test_a_reveals_note_may_name_what_it_lets_out(gm):
    npc = gm.entry("npc add Zenobia --secret")
    assert "steps out" in gm(f'reveal {npc} --note "Zenobia steps out"', "recap session").out


def test_a_reveal_that_is_itself_hidden_does_not_claim_to_publish(gm):
    npc = gm.entry("npc add Zenobia --secret")
    receipt = gm("npc add Yves --secret", f'reveal {npc} --note "Yves tells all" --json').json
    assert "Yves" in receipt["hidden"]
    assert not receipt["effects"]


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        (["counter move Pies 2 --secret", "counter move Pies 1"], 14),
        (["counter move Pies 2 --secret"], 13),
        (["counter move Pies 2 --secret", "set counter:Pies 7"], 10),
    ],
)
def test_revealing_one_move_of_a_counter_keeps_the_other_secret(gm, lines, count):
    gm("counter add Pies --start 10", *lines)
    gm(f"reveal {gm.entry('counter move Pies 3 --secret')}")
    assert [timed.value for timed in shown(gm).counts.values()] == [count]


@pytest.mark.parametrize(
    "line", ["insert 5 npc add Zenobia's Cook", "move 7 5", "move 6 7", "undo 6"]
)
def test_no_correction_brings_in_a_newcomer_who_is_named_after_a_secret(gm, line):
    gm("npc add Zenobia --secret", "npc add Zenobia's Butler", line)
    assert "Zenobia" not in gm("recap studio").out


def test_the_gm_is_shown_everyday_play_that_relies_on_a_lasting_secret(gm):
    gm("retire Mo", "unretire Mo --secret", 'xp grant Mo 1 --note "back pay"')
    assert "back pay" not in gm("recap session").out
    assert "back pay" in gm("log --secret").out


@pytest.mark.parametrize("correction", ["insert", "amend"])
def test_a_reveal_tells_what_a_later_correction_hid_on_its_account(gm, correction):
    npc, note = gm.entry("npc add Zenobia --secret"), gm.entry("note Quiet")
    gm(f"reveal {npc}", f"{correction} {note} note Zenobia hid the marmalade")
    assert "marmalade" in gm("recap session").out


def test_amending_a_hidden_entry_to_name_a_revealed_secret_does_not_publish_it(gm):
    npc = gm.entry("npc add Zenobia --secret")
    gm("npc add Yves --secret")
    note = gm.entry("note Yves hid the marmalade")
    gm(f"reveal {npc}", f"amend {note} note Zenobia hid the marmalade")
    assert "marmalade" not in gm("recap session").out


@pytest.mark.parametrize("publish", ["reveal 6", "amend 6 --no-secret"])
def test_what_is_published_is_listed_with_the_words_that_a_recap_will_print(gm, publish):
    gm('note "The safe is open" --secret --tell "The code is 4471"')
    assert "The code is 4471" in gm(f"{publish} --dry-run").out


def test_what_is_revealed_cannot_be_marked_and_a_rewording_says_that_the_players_get_it(gm):
    gm("note jam --secret", "reveal 6")
    assert "`undo 7` hides it" in gm.refused("amend 6 --secret")
    assert "`undo 7` hides it" in gm.refused("amend 6 note poison --secret")
    assert "`undo 7` hides it" in gm("amend 6 note poison").out


def test_either_of_two_secrets_with_one_surname_can_come_out_alone(gm):
    gm('npc add "Vesuvia Blackwood" --secret', 'npc add "Edna Blackwood" --secret', "reveal 7")
    recap = gm("recap studio").out
    assert "Edna Blackwood" in recap and "Vesuvia" not in recap
    gm('npc add "Vesuvia Blackwood’s Butler" --secret')
    assert "reveal 6" in gm.refused("reveal 9")


def test_a_revealed_shift_does_not_show_a_tracker_that_was_opened_in_secret(gm):
    gm("audience start --secret", "audience shift -1 --secret", "reveal 7")
    with Campaign.open(gm.location) as campaign:
        assert viewpoint_at(campaign, gm=False).state.reaction is None
        gm("reveal 6")
        assert viewpoint_at(campaign, gm=False).state.reaction == -1


def test_a_reveal_shows_no_number_that_never_was(gm):
    gm("counter add Doom", "counter move Doom +1 --secret", "counter move Doom +5 --secret")
    gm("set counter:Doom 2", "reveal 7")
    assert [timed.value for timed in shown(gm).counts.values()] == [2]


def test_revealing_a_condition_does_not_give_away_its_secret_cure(gm):
    gm("condition add Pip Cursed --secret", "condition remove Pip Cursed --secret", "reveal 6")
    assert "Cursed" in page(gm)


def test_several_secrets_and_a_character_come_out_as_one_entry(gm):
    gm("npc add Zenobia --secret", "note one --secret", "note Zenobia waves", "note two --secret")
    assert [e["entry"] for e in gm("reveal 7 9 --json").json["effects"]] == [7, 9]
    assert [e["entry"] for e in gm("reveal Zenobia --json").json["effects"]] == [6, 8]
    assert "is no secret" in gm.refused("reveal Zenobia")


@pytest.mark.parametrize("move", ["move 7 5", "move 6 7"])
def test_a_note_that_is_moved_ahead_of_its_secret_still_comes_out_with_it(gm, move):
    gm("npc add Zenobia --secret", "note Zenobia hid the marmalade", move)
    assert "marmalade" not in gm("recap session").out
    assert "marmalade" in gm("reveal Zenobia", "recap session").out


def test_a_toon_whose_words_are_freed_does_not_enter_twice(gm):
    gm("npc add Zenobia --secret", 'toon add Zed --might 1 --willpower 1 --shtick "fears Zenobia"')
    assert gm("reveal Zenobia", "recap session").out.count("Enter Zed") == 1


@pytest.mark.parametrize("is_ours", [True, False])
def test_a_reveal_in_one_copy_publishes_no_words_from_the_other(gm, is_ours):
    gm("note butler --secret", "backup l.bak")
    revealing, rewording = (gm, Gm("l.bak")) if is_ours else (Gm("l.bak"), gm)
    revealing("reveal 6")
    rewording(f"amend 6 note {MARKER}")
    assert "revealed in one copy, and reworded in the other" in gm.refused("merge l.bak")


def test_a_cause_that_is_out_is_no_longer_given(gm):
    gm("npc add Zenobia --secret", "npc add Yves --secret", "note Zenobia weds Yves", "reveal 6")
    assert gm("log --text weds --json").json[0]["hidden"] == "it names Yves, a secret of entry 7"
    assert "idden" not in gm("insert 5 note Zenobia is early").out
