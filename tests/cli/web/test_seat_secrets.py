"""The secrets law, for what a seat posts as well as what it loads."""

import random
import re
import shutil
from contextlib import suppress

import click
import pytest

from inkledger import Campaign, LedgerError
from inkledger_cli.web.players.public import Following, Public
from inkledger_cli.web.seats.moves import SEAT_ACTIONS
from tests.cli.web.test_seats import button, press, said, seated
from tests.cli.web.visitor import Visitor, words
from tests.ledger.storage.tools import put_row
from tests.lines import OPENING, random_words, request_for, routine
from tests.support import Gm

PUBLIC = ("dice use genesys", "bit add Pip Encore --limit scene", "xp grant Pip 30", "gag grant 5")
SECRETS = (
    "npc add Quagga --might 2 --secret",
    "toon add Pipistrelle --player Ana --might 1 --willpower 1 --secret",
    "bit add Pip Okapi --limit scene --secret",
    "skill set Pip Lockpicking 3 --characteristic Might --secret",
    "bond set Pip Mo 1 --secret",
    "condition add Pip Cursed --secret",
    "note Zebra --secret",
    "thread open Wombat --secret",
    "npc add Tapir --secret",
    "undo",
)
POSTS = [
    ("roll", {"who": "Pip", "skill": "Lock", "result": "success"}),
    ("roll", {"who": "Pip", "skill": "Lockpickng", "result": "success", "serves": "Mo"}),
    ("roll", {"who": "Pip", "skill": "Lockpicking", "difficulty": "easy"}),
    ("roll", {"who": "Pip", "skill": "Charm", "result": "success", "opposes": "Quagga"}),
    ("roll", {"who": "Pip", "skill": "Charm", "result": "success", "opposes": "id:7"}),
    ("gag spend", {"toon": "Pip", "note": "Is it Quagga?"}),
    ("gag spend", {"toon": "Pip", "note": "Or Tapir?"}),
    ("note", {"text": "I suspect Quagga, with the Okapi"}),
    ("gag spend", {"toon": "Pipistrelle"}),
    ("hammerspace", {"toon": "Pip", "prop": "a quagga"}),
    ("hammerspace", {"toon": "Pip", "prop": "another"}),
    ("bit use", {"who": "Pip", "bit": "Okapi"}),
    ("bit use", {"who": "Pip", "bit": "Encore"}),
    ("bit use", {"who": "Pip", "bit": "Encore"}),
    ("bond assist", {"who": "Pip", "other": "Mo"}),
    ("bond shift", {"who": "Pip", "other": "Q", "by": 1}),
    ("bit learn", {"toon": "Pip", "name": "Okapi"}),
    ("want set", {"who": "Pip", "text": "To meet Quagga"}),
]
RECAPS = [*(f"toon&toon={name}" for name in ("Pip", "Quagga", "Q", "id:7")), "session", "studio"]
RECAPS += ["thread&thread=Wombat", "thread"]


def all_that_ana_gets(location):
    with seated(location) as table:
        ana, got = table.ana, []
        for path, (_, seat) in SEAT_ACTIONS.items():
            got.append(ana.get("form", params={"do": path, seat.toon or "text": "Pip"}).text)
        for path, values in POSTS:
            got += [ana.do(path, **values).text, ana.get("").text, ana.get("stamp").text]
        move = button(ana, "Take back")["data"]["move"]
        got += [ana.post("words", data={"move": move, "note": "Quagga? Okapi?"}).text]
        got += [ana.get(page).text for page in ("", "words", "shelf")]
        got += [press(ana, "Take back").text, ana.get("").text]
        for query in RECAPS:
            got.append(re.sub("[0-9a-f]{64}", "", ana.get(f"recap?scope={query}").text))
        return got


def test_two_tables_that_differ_only_in_secrets_answer_a_seat_alike(gm):
    plain = Gm(shutil.copy(gm.location, "plain.inkledger"))
    gm(*SECRETS, *PUBLIC)
    plain(*PUBLIC)
    rich = all_that_ana_gets(gm.location)
    for one, other in zip(rich, all_that_ana_gets(plain.location), strict=True):
        assert one == other
    assert not re.search(r"id(:|%3A)\d|[Ee]ntry \d|Cursed|Zebra", "".join(rich))


def test_a_move_that_only_a_secret_blocks_is_refused_with_no_reason(gm):
    gm("hammerspace Pip 'the master key' --secret")
    with seated(gm.location) as table:
        blocked = table.ana.do("hammerspace", toon="Pip", prop="a mallet")
        assert said(blocked) == "Refused. Seats: that cannot be done just now. Talk to the GM."
        table.ben.do("hammerspace", toon="Mo", prop="a mallet")
        assert "free draw" in said(table.ben.do("hammerspace", toon="Mo", prop="an anvil"))


def test_no_page_is_sent_to_the_players_while_an_entry_is_lost_to_damage(gm):
    gm("note the butler did it", "amend 6 --secret", "note onward")
    put_row(gm, 7, b"")
    gm("salvage rescued.bak")
    with seated("rescued.bak") as table, Visitor(table.at["players"]) as tv:
        sent = [table.ana.get(page) for page in ("", "shelf", "recap?scope=session")]
        sent += [tv.get(""), table.ana.do("gag spend", toon="Pip")]
        assert not any(reply.is_success or "butler" in reply.text for reply in sent)
        assert "butler" in table.gm.get("").text
        assert "retype entry 7" in table.gm.get("recaps?scope=session").text
        Gm("rescued.bak")("undo 7", "amend 6 --secret")
        assert "onward" in tv.get("").text


def test_a_later_secret_takes_no_players_words_and_leaves_no_name_in_their_requests(gm):
    usher = gm.entry("npc add Usher")
    with seated(gm.location) as table:
        ana = table.ana
        ana.do("note", text="I suspect Quagga")
        ana.do("gag spend", toon="Pip")
        ana.post("words", data=button(ana, "Take back")["data"] | {"note": "for Quagga"})
        for by in (1, 2, -1):
            ana.do("bond shift", who="Pip", other="Usher", by=by)
        press(table.gm, "Accept")
        table.gm.post("decline", data={"request": 2, "reason": "Usher is not ready"})
        gm(f"amend {usher} --secret", "npc add Quagga --secret")
        page = ana.get("").text
    assert "suspect Quagga" in page and "for Quagga" in page
    assert "Usher" not in page and page.count("Shift a Bond.") == 4


def test_only_the_players_own_words_are_public_whatever_they_name(gm):
    gm("npc add Quagga --secret")
    with seated(gm.location) as table:
        ana = table.ana
        for rewording in ("--tell 'Quagga did it'", "--note 'Quagga did it'"):
            ana.do("gag spend", toon="Pip", note="a ladder")
            gm(f"amend {gm.head.number} {rewording}")
        ana.do("note", text="Who did it?")
        gm(f"amend {gm.head.number} note 'Quagga did it'")
        assert "Quagga" not in ana.get("").text + ana.get("recap?scope=session").text

        ana.do("want set", who="Pip", text="To meet Tapir")
        press(table.gm, "Accept", override="Why not")
        ana.do("hammerspace", toon="Pip", prop="a Tapir trap")
        before = ana.get("").text
        gm("npc add Tapir --secret")
        assert ana.get("").text == before and "To meet Tapir" in before


def test_a_number_that_moved_in_secret_shows_with_no_line_and_no_reason_does(gm):
    spend = gm.entry("gag spend Pip")
    gm("chaos spend", "chaos spend", f"undo {spend} --let-stand 'Pip is the mole'")
    gm("bond shift Pip Mo +2 --override 'the mole again'", "strain gain Pip 14 --secret")
    with seated(gm.location) as table:
        page = words(table.ana.get("").text)
    assert "14/12" in page and "Rattled" in page
    assert not re.search("mole|is Rattled|14 Strain", page)


@pytest.mark.parametrize("seed", range(3))
def test_following_the_ledger_shows_what_reading_it_afresh_would(seed):
    rng, following = random.Random(seed), Following()
    with Campaign.create("law.inkledger", "Law", dice=rng) as campaign:
        for line in OPENING:
            request_for(line).execute(campaign)
        for step in range(150):
            number = str(rng.randint(2, campaign.head.number))
            lines = [
                routine(rng),
                [["undo", number]],
                [["amend", number, "--secret"]],
                [["note", f"Xyz{step + 2}q is near"]],
                [["npc", "add", f"Xyz{step}q", "--secret"]],
                [random_words(rng, campaign.state) for _ in range(rng.randint(1, 2))],
            ]
            for line in rng.choices(lines, (1, 1, 1, 3, 3, 10))[0]:
                with suppress(LedgerError, click.UsageError):
                    request_for(line).execute(campaign)
            followed, fresh = following(campaign), Public(campaign.history())
            assert (followed.story, followed.scene) == (fresh.story, fresh.scene)
