"""What a correction did, as a receipt."""

from collections.abc import Container
from itertools import pairwise

from msgspec.structs import replace

from inkledger.core.lifetimes import State
from inkledger.corrections.disclosure import Disclosure
from inkledger.corrections.effects import effects
from inkledger.corrections.verdicts import Rejudged
from inkledger.entries import Edit, Entry
from inkledger.history.moments import Place
from inkledger.history.receipts import Change, Effect, Receipt, changes, receipt, remarks
from inkledger.secrecy.remarks import published, revealed_already, with_secrecy
from inkledger.secrecy.secrets import some_entries

_MOST_STEPS = 200  # of an edit, whose values at the time are given


def correction_receipt(
    entry: Entry, judged: Rejudged, disclosure: Disclosure, kept: set[int], dry_run: bool
) -> Receipt:
    """`kept` are the entries that it marks secret, lest they surface."""
    walked, plan = judged.walked, judged.plan
    base = receipt(entry, plan.now, walked.state, dry_run)
    is_single = len({*plan.out, *plan.drafts} - kept) == 1
    said, hidden = list[str](), None
    for new in judged.revised.values():
        if new.number in plan.drafts and new.number not in kept:
            own = _remarks(new, judged, judged.verdicts.out(walked.state) if new.verdict else ())
            if is_single:
                said, hidden = [*remarks(new), *own.remarks], own.hidden
            elif new.command != getattr(walked.was.get(new.number), "command", None):
                said += [f"Entry {new.number}: {remark}" for remark in own.remarks]
    if any(each.command.is_boundary for each in (*plan.out.values(), *plan.drafts.values())):
        from inkledger.corrections.renumbering import strayed_synopses

        said += strayed_synopses(plan.history, judged.history, walked.reach)
    said += (
        f"Entry {number}, your own telling of that short, is hidden with entry {cause.entries[0]}."
        for number, cause in judged.tied.items()
    )
    if late := _told_late(judged):
        said.append(f"The players get {some_entries(late)} only through a later reveal.")
    names, kept = {**plan.now.names, **walked.state.names}, kept - plan.steps.keys()
    listed = [
        replace(effect, what="kept secret") if effect.entry in kept else effect
        for effect in effects(entry, judged.was, names)
    ]
    if moved := [effect.entry for effect in listed if effect.what == "moved"]:
        where = _destinations(moved, judged)
        listed = [replace(e, sentence=e.sentence + where.get(e.entry, "")) for e in listed]
    steps = _MOST_STEPS if isinstance(entry.command, Edit) else int(is_single)
    then = () if moved else _at_the_time(walked.then[:steps])
    others = (each for each in disclosure.hidden if each.number not in plan.drafts)
    listed += (Effect(each.number, "hidden", each.sentence(names)) for each in others)
    return replace(
        base,
        remarks=(*said, *base.remarks, *plan.remarks),
        effects=(*listed, *published(disclosure.published, names)),
        then=() if then == base.changes else then,
        hidden=hidden,
    )


def _told_late(judged: Rejudged) -> list[int]:
    """Returns the unmarked entries that it puts among those that a reveal brings out."""
    hidden = [
        number
        for number, new in judged.revised.items()
        if new.verdict and new.verdict.causes and not new.secret
        if not (number in judged.was and judged.old.of(judged.was[number]).causes)
    ]
    out = judged.verdicts.out(judged.walked.state) if hidden else ()
    return [number for number in hidden if number in out]


def _at_the_time(points: list[tuple[State, State]]) -> tuple[Change, ...]:
    """Each value that the changes move, as of the last change after which it differs."""
    by_owner: dict[str, dict[str, Change]] = {}
    for point in points:
        for change in changes(*point):
            by_owner.setdefault(change.owner, {})[change.track] = change
    return tuple(change for own in by_owner.values() for change in own.values())


def _destinations(moved: list[int], judged: Rejudged) -> dict[int, str]:
    """Where each moved entry goes, in words."""
    history, walked, follows = judged.history, judged.walked, {}
    for base in {judged.revised[number].position[0] for number in moved}:
        run = [history.before((base,)), *history.entries(base - 1, base)]
        follows.update({b.number: a.number for a, b in pairwise(filter(None, run))})
    found = {}
    for number in moved:
        was, now = (Place.of(s[number]) for s in (walked.stored_before, walked.corrected_before))
        scene = f"in {now}" if was == now else f"from {was} to {now}"
        found[number] = f" ({scene}, now after entry {follows[number]})"
    return found


def _remarks(new: Entry, judged: Rejudged, out: Container[int]) -> Receipt:
    """Returns a bare receipt with the cautions and the secrecy of one entry that it changed."""
    walked, number = judged.walked, new.number
    is_typed = number in judged.plan.steps
    own = [*new.command.cautions(walked.corrected_before[number])] if is_typed else []
    old = judged.was.get(number)
    if old and old.command != new.command and new.tell and new.tell == old.tell:
        own.append(f"Recaps keep your words for it: “{new.tell}” Change them with --tell.")
    own += revealed_already(number, walked.state) if new.secret and number in out else ()
    bare = Receipt(number, "", (), tuple(own))
    if new.verdict is None or number in out:
        return bare
    verdict = replace(
        new.verdict, withheld=tuple(w for w in new.verdict.withheld if w.source not in out)
    )
    names = {**walked.state.names, **judged.names.get(number, {})}
    return with_secrecy(bare, new, verdict, names, judged.verdicts)
