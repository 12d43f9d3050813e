import pytest

from inkledger import BadUsage, Campaign, Refused, Undo, values
from inkledger.rules.harm import Hit
from inkledger.rules.journal import Note
from inkledger.rules.tokens import SpendGagToken


@pytest.fixture
def campaign(gm):
    with Campaign.open(gm.location) as opened:
        yield opened


def test_a_preview_is_the_receipt_without_the_entry(campaign):
    preview = campaign.preview(SpendGagToken("pip"))
    assert campaign.head.number == 5
    assert campaign.execute(SpendGagToken("pip")).changes == preview.changes


def test_a_batch_lands_whole_or_not_at_all(campaign):
    with pytest.raises(Refused), campaign.batch():
        campaign.execute(SpendGagToken("Pip"))
        campaign.execute(Undo())
        campaign.execute(SpendGagToken("Nobody"))
    assert (campaign.head.number, values(campaign.state)["gag"]) == (5, 3)


def test_an_open_campaign_sees_other_writers(campaign, gm):
    assert campaign.state.gag == 3
    gm("gag spend Mo")
    assert campaign.execute(SpendGagToken("Pip")).entry == 7
    assert campaign.state.gag == 1


@pytest.mark.parametrize("command", [Hit("Pip", "7"), Hit("Pip", True), Hit(2, 7), Note(None)])
def test_a_value_of_the_wrong_type_is_never_stored(campaign, command):
    with pytest.raises(BadUsage):
        campaign.execute(command)


def test_the_fast_reader_agrees_with_the_librarys_own(campaign):
    campaign.execute(Undo())
    store = campaign.store
    assert list(store.entries(0, 6)) == list(store.events.get(store.campaign))
