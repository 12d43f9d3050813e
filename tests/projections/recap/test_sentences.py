"""No sentence guesses at the grammar of a name or a note."""

import random
import re
from contextlib import suppress

import click
import pytest

from inkledger import Campaign, LedgerError
from inkledger.entries import EVENTS
from inkledger_projections.recap import phrases, recap, turns
from inkledger_projections.recap.phrases import PHRASES, Phrase, require_phrases
from inkledger_projections.recap.spans import typed
from tests.lines import OPENING, random_words, request_for

PROSE = ("synopsis", "describe")


def every_wording():
    tables = (PHRASES, vars(turns), turns.ROUNDS, turns.ENDINGS)
    found = (value for table in tables for value in table.values() if isinstance(value, Phrase))
    return [wording for phrase in found for wording in (phrase.sentence, phrase.tag)]


def test_no_verb_has_to_agree_with_a_name():
    agreeing = r"\{(?!tries|skill)\w+\}”?,? (is|are|was|were|has|have|does|\w+[^s]s)\b"
    assert re.search(agreeing, "{quarry} runs for it")
    assert [wording for wording in every_wording() if re.search(agreeing, wording)] == []


def test_an_event_with_no_phrase_is_named_with_what_it_needs(monkeypatch):
    monkeypatch.setattr(phrases, "PHRASES", {event: PHRASES[event] for event in EVENTS[1:]})
    with pytest.raises(TypeError, match=f"for {EVENTS[0].__name__}. Add a line.*NOT_NEWS"):
        require_phrases(EVENTS)


def test_a_phrase_uses_only_what_its_event_has():
    extras = {"quarry", "pursuers", "by", "want"}
    for event, phrase in PHRASES.items():
        used = {*re.findall(r"\{(\w+)", phrase.sentence + phrase.tag + phrase.context)}
        assert used <= {*event.__struct_fields__, *extras}, event


@pytest.mark.parametrize("seed", range(3))
def test_any_entry_can_be_starred_and_told_with_its_note(seed):
    rng = random.Random(seed)
    with Campaign.create("random.inkledger", "Random", dice=rng) as campaign:
        with campaign.batch():
            for line in OPENING:
                request_for(line).execute(campaign)
            notes = []
            for step in range(500):
                words = random_words(rng, campaign.state)
                if words[0] in PROSE:
                    continue
                with suppress(LedgerError, click.UsageError):
                    request_for([*words, "--star", "--note", f"n{step}n"]).execute(campaign)
                    notes += [f"n{step}n"] * ("--omit" not in words)
        seasons = range(1, campaign.state.season + 1)
        text = "".join(recap(campaign, "season", number, gm=True) for number in seasons)
    assert len(notes) > 100
    assert [note for note in notes if note not in text] == []


@pytest.mark.parametrize(
    "note", ["piano", "swaps the plans", "bailiffs all fall over", "Ben left early.", "钢琴掉了。"]
)
def test_a_note_leads_as_it_was_typed_whatever_it_is(gm, note):
    gm(["gag", "spend", "Pip", "--note", note], ["strain", "gain", "Mo", "3", "--note", note])
    text = gm(["note", note], "recap session").out
    assert f"\n**Pip:** {note} · *Gag*\n\n**Mo:** {note} · *Strain*\n\n{note}\n" in text


@pytest.mark.parametrize(
    ("line", "lead"),
    [("xp Pip, Mo 5", "**Pip and Mo:** "), ("set gag 2", ""), ("bond set Pip Mo 1", "**Pip:** ")],
)
def test_bookkeeping_is_not_news_unless_it_is_starred(gm, line, lead):
    number = gm.entry(f'{line} --note "forgot last week"')
    assert "forgot" not in gm("recap session").out + gm("recap season").out
    assert f"★ {lead}forgot last week" in gm(f"amend {number} --star", "recap session").out


def test_a_name_that_ends_in_a_full_stop_gets_no_second_one(gm):
    gm('rename Dottie "Wile E."', "session end --shtick Wile")
    for scope in ("session", "season", "studio", "previously"):
        text = gm(f"recap {scope}").out
        assert "Wile E." in text
        assert "E.." not in text


def test_a_starred_shift_of_the_audience_names_its_toon(gm):
    gm("audience start", "audience shift +1 --by Dottie --star", "audience shift -1 --by Mo --star")
    assert re.findall("★ (.*)", gm("recap session").out) == [
        "The Audience cheered for Dottie.",
        "The Audience groaned at Mo.",
    ]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("hit Pip,Mo 7 --note bitten", "**Pip and Mo:** bitten · *took a hit*"),
        (
            "hit Pip,Dottie 13 --note oof",
            "**Pip and Dottie:** oof · *took a hit, Dottie Wiped Out*",
        ),
        ("hit Mo 6 --by Pip --note pin", "**Pip:** pin · *hit Mo*"),
        ("hit Mo 30 --by Pip", "Mo got Wiped Out by Pip, the season's first to go."),
        ("hit Pip,Mo 30", "Pip and Mo got Wiped Out, the season's first to go."),
        ("bond shift Pip Mo +1 --both --star", "★ Pip and Mo warmed to each other."),
        ("bond shift Pip Mo -1 --both --note pie", "**Pip and Mo:** pie · *cooler to each other*"),
        ("want progress Pip poster", "**Pip:** poster · *toward “Top billing”*"),
        ("hammerspace Mo ladder --token --note wet", "**Mo:** ladder — wet · *from Hammerspace*"),
    ],
)
def test_a_line_names_everyone_that_it_is_about(gm, line, told):
    assert told in gm(line, "recap session").out.splitlines()


def test_story_text_cannot_be_printed_raw():
    with pytest.raises(TypeError, match="written by a format"):
        print(f"{typed('pie')}")
