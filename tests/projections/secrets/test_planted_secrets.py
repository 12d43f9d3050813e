"""Secrets are planted all through a campaign, and none is found in what the players are sent."""

import random
from contextlib import suppress

import click
import pytest
from msgspec.structs import replace

from inkledger import Campaign, LedgerError, Refused
from inkledger.core.fields import describe
from inkledger_cli.language.registry import WRITES
from inkledger_projections.viewpoint import PlayersViewpoint
from tests.examples import BEFORE_ANY_SEASON, PRELUDES, STAGE
from tests.lines import OPENING, random_words, request_for
from tests.projections.sent import (
    BUT_REVEAL,
    MARKER,
    everything_shown,
    unhashed,
)
from tests.support import CAST, Gm

PLAYING_ON = [
    "season start",
    "session start",
    "want progress Pip onward",
    "chase round tie",
    "scene Later",
    "note Onward",
    "session end",
    "season finale --resolve Pip --override short",
]


def play_on(campaign, lines):
    for line in lines:
        with suppress(Refused):
            request_for(line).execute(campaign)


def planted(campaign, write):
    """The command in its help's example, with the marker in every text field that will take it.

    The others, such as a date, accept only words that the ledger knows already.
    """
    command = request_for(write.example).command
    for name, field in describe(write.command).items():
        if field.type is str and not field.choices:
            text = f"{MARKER}=2" if name == "stat" else f"{MARKER} {name}"
            marked = replace(command, **{name: (text,) if field.many else text})
            with suppress(LedgerError):
                campaign.preview(marked, override="planted")
                command = marked
    return command


@pytest.mark.parametrize("path", WRITES)
def test_a_marker_in_every_text_field_of_a_secret_command_is_never_shown(path):
    stage = "" if path in BEFORE_ANY_SEASON else STAGE + PRELUDES.get(path, "")
    marks = {"note": f"{MARKER} note", "override": f"{MARKER} reason", "star": True}
    with Campaign.founding("staged", dry_run=True) as campaign:
        for line in filter(None, ["init Test", *stage.splitlines()]):
            request_for(line).execute(campaign)
        campaign.execute(planted(campaign, WRITES[path]), secret=True, **marks)
        play_on(campaign, PLAYING_ON)
        assert MARKER.lower() not in everything_shown(campaign, gm=False).lower()
        assert f"{MARKER} note" in everything_shown(campaign, gm=True)


@pytest.mark.parametrize(
    "track", ["title", "season-title", "scene-title", "Pip:want", "Pip:billing"]
)
def test_words_set_by_hand_in_secret_are_never_shown(gm, track):
    gm(f"set {track} {MARKER} --secret", "note Onward")
    with Campaign.open(gm.location) as campaign:
        assert MARKER not in everything_shown(campaign, gm=False)


@pytest.mark.parametrize("seed", range(6))
def test_any_history_can_be_told_and_keeps_its_secrets(seed):
    rng = random.Random(seed)
    with Campaign.founding("random", dice=rng, dry_run=True) as campaign:
        play_on(campaign, ["init Test", *OPENING, f"npc add {MARKER} --might 1 --secret"])
        for _ in range(300):
            with suppress(LedgerError, click.UsageError):
                asked = request_for(random_words(rng, campaign.state, BUT_REVEAL))
                note = MARKER if asked.secret else rng.choice([None, "drops the tuba"])
                replace(asked, note=note, star=rng.random() < 0.3).execute(campaign)
        play_on(campaign, ["session end"])
        assert MARKER not in everything_shown(campaign, gm=False)
        assert MARKER in everything_shown(campaign, gm=True)
        # Each public state is built from the last one, and must equal one built from nothing.
        history = campaign.history()
        stepping = PlayersViewpoint(history)
        for moment in history.moments():
            assert list(stepping.seen([moment])) == list(PlayersViewpoint(history).seen([moment]))


# A line that starts with ! is played only in the campaign that has secrets.
SEASON = """
npc add Grimsby
!npc add "Madame Zenobia" --might 2 --willpower 2 --secret
!want set Mo "Find the heir" --secret
!want set Pip "Burn the lot" --secret
bond set Pip Mo 1
bond set Mo Dottie -1
session start Pilot --date 2026-09-04
!scene "A cellar" --secret
!note "A plot is laid" --secret --star
scene Rooftop
roll Pip Charm --result "success, breakthrough" --note "charms the pigeons"
!hit Madame 30 --note "she falls" --star
!note "Zenobia is watching"
!bond shift Pip Madame +1 --note "a fellow schemer"
!bond shift Pip Mo -1 --secret --note "a private doubt"
!bond shift Dottie Pip +1 --secret
!want progress Mo "A locket turns up" --star
!want progress Pip "Buys matches"
hit Mo 30
scene Alley
!chase start Dottie Madame
!chase round pursuer --note "a rustle of silk" --star
!chase trap quarry success
!chase dodge fail
!chase abort
bond shift Pip Mo +1 --note "shared a pie"
!studio add "madame zenobia buys the studio"
studio add "A new canteen"
session end --shtick Pip
session start Encore --date 2026-09-11
scene Stage
!bond shift Mo Dottie -1 --secret
!scene Stage
bond shift Mo Dottie +1
favor award Mo
session end
season finale --change "A roof" --override short
!want set Dottie "Vanish" --secret
"""


RECAPS = ["season 1", "session 1", "session 2", "studio", "previously", "previously 1"]


def played(path, *, secrets):
    gm = Gm(path)
    lines = [
        line.lstrip("!") for line in SEASON.split("\n") if line and (secrets or line[0] != "!")
    ]
    gm("init Test", CAST, *lines)
    return gm


def test_a_recap_with_secrets_equals_the_recap_without_them_but_for_the_hash():
    plain, secretive = played("a.inkledger", secrets=False), played("b.inkledger", secrets=True)
    for recap in RECAPS:
        for form in ("", "--format html", "--format discord", "--json"):
            assert unhashed(secretive, f"{recap} {form}") == unhashed(plain, f"{recap} {form}")
    for_the_gm = secretive("recap season --gm").out
    for words in ("A plot is laid", "Madame Zenobia", "a private doubt", "A locket turns up"):
        assert words in for_the_gm
    assert "It holds secrets" in for_the_gm
