"""Nothing secret reaches the players: not its words, and not its shadow."""

import json
import os
import re
import shutil

import pytest
from msgspec.structs import replace

from inkledger import Campaign
from inkledger.history import snapshots
from inkledger_projections.season import season_view
from inkledger_projections.table import table_view
from inkledger_projections.viewpoint import viewpoint_at
from tests.manual import ROOT
from tests.projections.sent import (
    MARKER,
    everything_sent,
    everything_shown,
    page,
    shown,
)
from tests.support import CAST, Gm


def test_a_bond_shows_as_it_would_without_its_secret_shifts_held_within_three(gm):
    gm("bond set Pip Mo 1", "bond shift Pip Mo -1 --secret")
    gm(*["scene\nbond shift Pip Mo +1 --override fast"] * 3)
    assert list(shown(gm).bond.values()) == [3]
    assert "+4" not in gm("recap season --format html").out


def test_the_pools_stay_true_after_a_secret_spend(gm):
    gm("gag spend Pip --secret --note bribe")
    recap = gm("recap session").out
    assert (shown(gm).gag, shown(gm).chaos) == (2, 2)
    assert "bribe" not in recap
    assert "spent" not in recap


def test_the_gm_is_shown_which_npcs_are_still_secret(gm):
    npc = gm.entry("npc add Zenobia --secret")
    assert "Zenobia · secret" in gm("show studio").out
    assert "secret" not in gm(f"reveal {npc}", "show studio").out


@pytest.mark.parametrize("recap", ["session", "season", "studio"])
def test_what_was_made_secret_later_does_not_show_at_an_earlier_entry(gm, recap):
    note = gm.entry(f"note {MARKER} --star")
    gm("note Afterwards", f"amend {note} --secret")
    for_players = gm(f"recap {recap} --at {note}").out
    assert MARKER not in for_players
    assert "Afterwards" not in for_players
    assert MARKER in gm(f"recap {recap} --at {note} --gm").out


@pytest.mark.parametrize("recap", ["season 1", "season --at 6", "season --at s1e1", "studio 1"])
def test_a_secret_npc_is_hidden_in_notes_from_before_they_were_added(gm, recap):
    gm('note "Zenobia is coming" --star', "session end", "season finale --override short")
    gm("season start", "npc add Zenobia --secret")
    assert "Zenobia" not in gm(f"recap {recap}").out


def test_a_secret_title_stays_out_of_file_names(blank):
    blank(f"season start {MARKER} --secret", f"session start {MARKER} --secret")
    files = blank("recap folder out --json").json["files"]
    assert files == [os.path.join("out", f"{n}.md") for n in ("index", "studio", "s01", "s01e01")]


def test_a_secret_name_hides_the_words_that_the_gm_typed_and_not_the_rules_own(gm):
    gm('npc add "Doctor Strain" --secret', 'strain gain Pip 3 --note "a long day"')
    gm('note "Strain twirls his moustache"')
    recap = gm("recap session").out
    assert "a long day" in recap
    assert "moustache" not in recap


def test_a_secret_toon_is_missing_from_the_roll_call(blank):
    blank(CAST, "toon add Zenobia --might 1 --willpower 1 --secret")
    blank("session start --absent Zenobia --star", "arrive Zenobia")
    blank("session end --shtick Zenobia --shtick Pip")
    recap = blank("recap session").out
    assert "Zenobia" not in recap
    assert "Shtick honors went to Pip." in recap


def test_a_ruling_shows_the_players_no_entry_number(gm):
    gm('ruling "The pie lands" --beside 5 --star')
    assert "entry 5" not in gm("recap session").out
    assert "The pie lands" in gm("recap session").out


@pytest.mark.parametrize(
    "note", ["ZARKOV did it", "it was zarkov", "Fox was here", "Mr. Big watches", "two Zeppelins"]
)
def test_a_secret_name_is_caught_as_people_really_type_it(gm, note):
    gm(*(f"npc add {name} --secret" for name in ("Doctor Zarkov", "The Fox", "Mr Big", "Zeppelin")))
    gm(f"note {note} --star", "note The doctor has a big hat --star")
    recap = gm("recap session").out
    assert note not in recap
    assert "The doctor has a big hat" in recap


def test_what_follows_from_a_secret_chase_or_disguise_is_hidden_with_it(gm):
    gm("chase start Pip Mo --lead 3 --secret", "chase round quarry --star")
    gm("disguise wear Pip lampshade --secret", "disguise check Mo Pip --result blank --star")
    assert "★" not in gm("recap session").out
    assert len(gm("log --secret --json").json) == 4


@pytest.mark.parametrize(
    ("public", "secret"),
    [
        ("counter add Pies", "counter move Pies +2"),
        ("vehicle add Sled --hull 8", "vehicle board Sled Pip"),
        ("note Hush", "fall start Pip"),
        ("note Hush", "mode off-set"),
        ("note Hush", "phase escalation"),
        ("note Hush", "cover Pip --ranged 1"),
        ("note Hush", "retire Mo"),
        ("note Hush", "rename Mo Maurice"),
        ("chase start Pip Mo", "chase trap quarry success"),
        ("bit add Pip Burn --limit scene", "bit use Pip Burn"),
        ("npc add Heckler --one-shot", "npc down Heckler"),
        ("npc add Mayor --might 2", "hit Mayor 5"),
        ("disguise wear Pip lampshade", "disguise remove Pip"),
        ("audience start", "audience shift -2"),
    ],
)
def test_a_secret_move_leaves_the_players_page_as_it_was(gm, public, secret):
    gm(public)
    before = page(gm)
    entry = gm.entry(f"{secret} --secret")
    assert page(gm) == before
    gm(f"reveal {entry}")
    open_handed = Gm("open.inkledger")
    open_handed("init Test", CAST, "session start Pilot --date 2026-09-04", public, secret)
    with Campaign.open(gm.location) as revealed, Campaign.open(open_handed.location) as plain:
        cards = [table_view(viewpoint_at(c, gm=False).state) for c in (revealed, plain)]
    assert replace(cards[0], title=None) == replace(cards[1], title=None)


@pytest.mark.parametrize(
    ("secret", "follower"),
    [
        ("fall start Pip", "fall land Pip 3"),
        ("wall aware Pip", "wall address Pip --result success"),
        ("bit add Pip Burn", "bit use Pip Burn"),
        ("bit add Pip Burn", "roll Pip Charm --result success --bit Burn"),
        ("bond set Pip Mo 1", "bond assist Pip Mo"),
        ("counter add Doom", "counter move Doom 5"),
        ('want set Pip "Burn the lot" --override plot', "want progress Pip Matches"),
    ],
)
def test_what_relies_on_a_secret_is_hidden_and_its_receipt_names_the_cause(gm, secret, follower):
    gm("npc add Bystander --secret")
    root = gm.entry(f"{secret} --secret")
    gm("bond set Mo Dottie 1 --secret")
    receipt = gm(f"{follower} --note {MARKER} --star --json").json
    assert receipt["hidden"] == f"it relies on the secret of entry {root}"
    assert receipt["hidden"] in gm("log --secret").out
    assert MARKER not in gm("recap session").out + page(gm)
    assert MARKER in gm(f"reveal {root}").out
    assert MARKER in gm("recap session").out


def test_an_open_entry_is_told_as_if_no_secret_had_forestalled_it_and_the_gm_hears_so(gm):
    gm("npc add Mayor --might 2", "hit Mayor 40 --secret")
    assert re.search("are told: .* Mayor is Wiped Out.", gm("hit Mayor 40").out)
    assert "Mayor is Wiped Out" in page(gm)


def test_words_hidden_by_mistake_can_be_published(gm):
    gm('npc add "The Mole" --secret')
    receipt = gm('scene "A mole of sugar"').out
    assert "it names The Mole, a secret of entry 6" in receipt
    assert "sugar" not in page(gm)
    gm(re.search("`(amend .*)`", receipt)[1])
    assert "sugar" in page(gm)


@pytest.mark.parametrize(
    "change",
    ["amend 8 npc add Yves", "rename Zenobia Yves", "rename Zenobia Yves --secret"],
)
def test_a_secrets_former_name_stays_hidden(gm, change):
    gm(
        'scene "The lair of Zenobia"',
        'condition add Pip "Zenobia-struck"',
        "npc add Zenobia --secret",
    )
    gm('note "Zenobia hid it"', change)
    assert "names Zenobia" in gm('note "It was Zenobia"').out
    with Campaign.open(gm.location) as campaign:
        assert "Zenobia" not in everything_shown(campaign, gm=False) + page(gm)


def test_a_finales_public_change_is_not_lost_with_the_secret_want_that_it_resolves(gm):
    gm(f"want set Mo {MARKER} --secret", "session end")
    gm("season finale --change Roofed --resolve Mo --resolve Pip --override short")
    recap = gm("recap season").out
    assert "Roofed" in recap
    assert MARKER not in recap
    with Campaign.open(gm.location) as campaign:
        wants = season_view(viewpoint_at(campaign, gm=False), 1).wants
    assert [(want.who, want.resolved) for want in wants] == [("Pip", True)]


def test_a_row_that_is_the_gms_and_an_npcs_sheet_never_leave(gm):
    gm(f"npc add Mayor --might 2 --look Portly --stat {MARKER}=2", f"gear add Mayor {MARKER}")
    gm(f"bit add Mayor Gavel --effect {MARKER}", "wall aware Pip", "wall conceal Pip")
    gm("disguise wear Mo hat", "disguise check Mayor Mo --result failure")
    with Campaign.open(gm.location) as campaign:
        s = viewpoint_at(campaign, gm=False).state
    assert MARKER not in repr(s) and "Portly" in repr(s)
    assert (s.awareness, s.concealing, s.fooled_by) == ({}, {}, {})


def test_a_campaign_of_format_1_shows_the_players_nothing_that_was_hidden_from_them():
    folder = ROOT / "tests/ledger/storage/golden/format1"
    hidden = set(json.loads((folder / "facts.json").read_bytes())["hidden"])
    with Campaign.open(shutil.copy(folder / "campaign.sqlite", "old.inkledger")) as campaign:
        told = [m for m in viewpoint_at(campaign, gm=False).moments() if m.entry.events]
        shown = everything_shown(campaign, gm=False)
    # The clock moves for everyone, without whatever was secret about it.
    assert {m.sentence for m in told if m.entry.number in hidden} <= {
        "The short wraps.",
        "The next round opens.",
        "Cut to the next scene.",
    }
    assert not re.search("Vesuvia|Salamander|Zeppelin|Doom|vault|understudy|waiter", shown)
    assert "twin" in shown


def test_a_move_that_only_reorders_the_cast_reorders_it_for_the_players(gm, monkeypatch):
    monkeypatch.setattr(snapshots, "EVERY", 3)
    gm("npc add Gus", "note one", "note two", "note three", "note Hush --secret", "note four")
    gm("note five", "move 6 1", "verify")
    assert next(iter(shown(gm).names.values())) == "Gus"


def test_the_reason_for_letting_play_stand_is_the_gms_alone(gm):
    gm("gag spend Pip --secret", "chaos spend", "chaos spend", f"undo 6 --let-stand {MARKER}")
    with Campaign.open(gm.location) as campaign:
        assert MARKER not in "".join(everything_sent(campaign).values())
    assert "gains" not in page(gm)


def test_a_secret_thread_hides_its_name_and_its_tags_and_no_public_entry(gm):
    gm(f"thread open {MARKER} --secret", f"note the camera is empty --thread {MARKER}")
    gm(f"note Mo took it --secret --thread {MARKER}")
    with Campaign.open(gm.location) as campaign:
        sent = "".join(everything_sent(campaign).values())
    assert "camera is empty" in sent and MARKER.lower() not in sent.lower() and "took" not in sent
    told = gm(f"reveal --thread {MARKER}", f"recap thread {MARKER}").out
    assert "camera is empty" in told and "Mo took it" in told


def test_doing_in_public_what_was_done_in_secret_shows(gm):
    gm("disguise wear Pip lampshade --secret", "scene", "note Later", "disguise wear Pip lampshade")
    assert "disguised (lampshade)" in page(gm)


def test_a_public_entry_is_told_as_it_would_have_gone_with_no_secret(gm):
    gm("npc add Mayor --might 2", "hit Mayor 9 --net --secret", f"rename Mo {MARKER} --secret")
    assert "Wiped Out" in gm("hit Mayor 9 --net").out
    gm(f"rename {MARKER} Maurice")
    assert "Mayor is hit for 9." in page(gm)
    assert "Mo is now called Maurice." in page(gm)
    assert not re.search(f"Wiped Out|{MARKER}", page(gm))


def test_the_gms_own_sentence_cannot_name_a_secret(gm):
    gm("npc add Zenobia --secret", 'gag spend Pip --tell "Zenobia pays."')
    assert "Zenobia" not in gm("recap session").out + page(gm)


def test_public_play_goes_on_reaching_the_players_while_a_secret_stands(gm):
    mayor = f"id:{gm.entry('npc add Mayor --might 2')}"
    gm("npc add Zenobia --secret", "hit Mayor 5 --net")
    assert shown(gm).elasticity == {mayor: 7}
    gm("wall aware Pip", "wall address Pip --result success")
    gm("roll Pip Charm --result success --secret")
    assert shown(gm).banked_die
    gm("roll Pip Charm --result success")
    assert not shown(gm).banked_die


def test_a_secret_talent_never_puts_elasticity_above_the_maximum_that_the_players_know(gm):
    gm("talent add Pip Hardy --elasticity 5 --secret", "scene", "hit Pip 1 --net")
    assert gm["Pip:elasticity"] == 17
    assert table_view(shown(gm)).toons[0].elasticity == 13


def test_a_newcomer_added_openly_after_an_undo_is_not_said_to_be_hidden(gm):
    assert "Whatever names Vesuvia is hidden" in gm("npc add Vesuvia --secret").out
    gm("undo")
    assert "idden" not in gm("npc add Vesuvia").out
    assert "No entry" in gm("log --secret").out and "Vesuvia" in gm("recap studio").out


def test_a_receipt_says_what_the_players_get_of_an_entry_that_is_partly_hidden(gm):
    gm("npc add Vesuvia --secret", "npc add Grim --might 2 --willpower 2", "hit Grim 11 --secret")
    assert "are told: Grim is hit for 4, and 3 gets through.\n" in gm("hit Grim 4").out
    assert "Partly hidden" in gm('scene Framed --note "by Vesuvia"').out
    assert "Framed" in page(gm) and "Vesuvia" not in page(gm)


def test_a_want_that_turns_out_to_name_a_secret_is_still_open(gm):
    gm('want set Pip "to find Vesuvia" --override new', 'want progress Pip "a map"')
    gm("npc add Vesuvia --secret")
    recap = gm("recap season").out
    assert "a map" in recap and "Vesuvia" not in recap
