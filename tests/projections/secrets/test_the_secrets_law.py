"""Two campaigns that differ only in secret entries send the players the same bytes."""

import pytest
from msgspec.structs import replace

from inkledger.entries import Verdict
from inkledger.history import snapshots
from inkledger.secrecy import secrets
from inkledger.secrecy.judging import judge, rejudging
from tests.projections.secrets.pairs import hold_to_the_law, seeds

STEPS = 70


@pytest.fixture(autouse=True)
def frequent_snapshots(monkeypatch):
    monkeypatch.setattr(snapshots, "EVERY", 10)


@pytest.mark.parametrize("seed", seeds(6))
def test_campaigns_that_differ_only_in_secrets_send_the_same_bytes(seed):
    assert "secret" in hold_to_the_law(seed, STEPS)


def test_the_law_is_tried_with_every_kind_of_step():
    assert hold_to_the_law(1, 200) == {"secret", "correction", "reveal", "edit", "merge"}


def hidden_events_are_folded(monkeypatch):
    monkeypatch.setattr(Verdict, "events_of", lambda verdict, entry: verdict.events or entry.events)


def the_true_state_is_shown(monkeypatch):
    monkeypatch.setattr(secrets.Secrets, "public", lambda self, s: s)


def the_true_events_are_told(monkeypatch):
    monkeypatch.setattr(judge, "_told", lambda entry, s, public: entry.events)


def a_reveal_teaches_the_whole_truth(monkeypatch):
    real = rejudging.learned
    monkeypatch.setattr(rejudging, "learned", lambda old, new, s: real(old, None, s))


def a_hidden_entrys_note_is_told(monkeypatch):
    real = secrets.Secrets._as_told

    def as_told(self, entry, verdict, *more):
        return real(self, entry, replace(verdict, causes=()) if entry.note else verdict, *more)

    monkeypatch.setattr(secrets.Secrets, "_as_told", as_told)


@pytest.mark.parametrize(
    "plant",
    [
        hidden_events_are_folded,
        the_true_state_is_shown,
        the_true_events_are_told,
        a_reveal_teaches_the_whole_truth,
        a_hidden_entrys_note_is_told,
    ],
)
def test_a_planted_leak_is_caught(plant, monkeypatch, tmp_path):
    plant(monkeypatch)
    with pytest.raises((AssertionError, LookupError)):
        for seed in range(30):
            (tmp_path / str(seed)).mkdir()
            monkeypatch.chdir(tmp_path / str(seed))
            hold_to_the_law(seed, STEPS)
