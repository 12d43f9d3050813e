"""A proofread recap stays proofread: rewording or leaving out a line changes that line alone."""

import random
from contextlib import suppress

import click
import pytest

from inkledger import Campaign, LedgerError, Refused, Undo
from inkledger.entries import Amend
from inkledger.rules.reveals import Reveal
from inkledger.rules.vehicles import AddVehicle
from inkledger_projections.recap import tell
from inkledger_projections.recap.story import Passage
from inkledger_projections.viewpoint import viewpoint_at
from tests.lines import OPENING, random_words, request_for

WORDS = "Something else entirely"


def every_recap(campaign):
    """Each as a list of its headings and passages."""
    seen = viewpoint_at(campaign, gm=False)
    s, found = seen.state, {}
    shorts = {(m.after.season, m.after.session) for m in seen.moments() if m.after.session}
    asked = [("studio", None, None, None)]
    asked += [("season", season, None, None) for season in {season for season, _ in shorts}]
    asked += [(scope, *short, None) for short in shorts for scope in ("session", "previously")]
    asked += [("toon", None, None, who) for who in s.sheets]
    asked += [("thread", None, None, thread) for thread in s.thread]
    for scope, season, session, who in asked:
        with suppress(Refused):
            story = tell(seen, scope, season, session, toon=who, thread=who)
            parts = [story.opening, story.closing]
            for chapter in story.chapters:
                parts.append((chapter.title, chapter.kicker))
                parts += [block for block in chapter.blocks if isinstance(block, Passage)]
            found[scope, season, session, who] = parts
    return found


def is_line_of(part, number):
    return isinstance(part, Passage) and part.entry == number


def is_heading(part):
    return type(part) is tuple or getattr(part, "tone", None) in ("scene", "twist")


def amended(campaign, number, **marks):
    campaign.execute(Amend(number, **marks))
    after = every_recap(campaign)
    campaign.execute(Undo(campaign.history().last))
    return after


def assert_only_its_own_line_changes(campaign, number, before):
    reworded = amended(campaign, number, tell=WORDS)
    for key, parts in before.items():
        if any(is_line_of(part, number) for part in parts):
            assert len(reworded[key]) == len(parts), key
            for old, new in zip(parts, reworded[key], strict=True):
                if is_line_of(old, number):
                    assert (new.wording, new.tone, new.context) == (WORDS, old.tone, old.context)
                else:
                    assert new == old, key
    command = campaign.history().in_force([number])[0].command
    if isinstance(command, Reveal):
        return  # to leave out a reveal is to leave out what it brings out
    for key, parts in amended(campaign, number, omit=True).items():
        if isinstance(command, AddVehicle) and key[0] == "studio":
            continue  # its note is also the garage's description of it
        # A heading goes with the last of its lines.
        others = [part for part in before[key] if not is_line_of(part, number)]
        assert [x for x in parts if not is_heading(x)] == [x for x in others if not is_heading(x)]
        assert all(part in others for part in parts if type(part) is tuple), key


def lines_in(recaps):
    parts = (part for parts in recaps.values() for part in parts)
    return sorted({part.entry for part in parts if isinstance(part, Passage) and part.entry})


def test_every_line_of_every_recap_of_a_mystery(lighthouse):
    with Campaign.open(lighthouse.location) as campaign:
        before = every_recap(campaign)
        assert len(lines_in(before)) > 20
        for number in lines_in(before):
            assert_only_its_own_line_changes(campaign, number, before)


@pytest.mark.parametrize("seed", range(2))
def test_lines_of_random_play(seed):
    rng = random.Random(seed)
    with Campaign.create("random.inkledger", "Random", dice=rng) as campaign:
        with campaign.batch():
            for line in OPENING:
                request_for(line).execute(campaign)
            for step in range(150):
                note = ["--note", f"note {step} of many words"] * (rng.random() < 0.5)
                with suppress(LedgerError, click.UsageError):
                    request_for([*random_words(rng, campaign.state), *note]).execute(campaign)
        before = every_recap(campaign)
        for number in rng.sample(lines_in(before), 8):
            assert_only_its_own_line_changes(campaign, number, before)


def test_what_the_gm_edits_is_exactly_what_is_replaced(lighthouse):
    with Campaign.open(lighthouse.location) as campaign:
        seen = viewpoint_at(campaign, gm=False)
        blocks = [block for x in tell(seen, "session", 1, 1).chapters for block in x.blocks]
        lines = [block for block in blocks if isinstance(block, Passage) and block.entry]
    before = lighthouse("recap session s1e1").out.rpartition("<!--")[0]
    lighthouse(*(["amend", str(line.entry), "--tell", line.wording] for line in lines))
    assert lighthouse("recap session s1e1").out.rpartition("<!--")[0] == before
    (tasting,) = (line for line in lines if "tastes" in line.wording)
    lighthouse(["amend", str(tasting.entry), "--tell", tasting.wording.replace("tastes", "licks")])
    assert lighthouse("recap session s1e1").out.startswith(before.replace("tastes", "licks"))
    assert tasting.wording == "Pip Sprocket: tastes the dust. it is wing · Science, in Shtick"


def test_a_want_whose_step_is_left_out_is_not_still_waiting(gm):
    assert "still waiting" in gm("recap season").out
    assert "waiting" not in gm("want progress Pip poster --omit", "recap season").out
