"""What a receipt says of an entry's secrecy."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from inkledger.core.decider import Event, Names
from inkledger.core.lifetimes import State
from inkledger.core.records import listed
from inkledger.entries import Cause, Entry, Verdict
from inkledger.history.in_force import History
from inkledger.history.moments import Moment
from inkledger.history.receipts import Effect, Receipt, receipt
from inkledger.rules.reveals import Reveal
from inkledger.secrecy.secrets import Secrets, entries_in_words, in_words, some_entries
from inkledger.secrecy.verdicts import Verdicts


def with_secrecy(
    receipt: Receipt, entry: Entry, verdict: Verdict, names: Names, verdicts: Verdicts
) -> Receipt:
    """`names` are those that the players know, and the true ones of anyone else."""
    if not verdict.causes and not verdict.withheld and verdict.events is None:
        return receipt
    own = (words.cause for words in verdict.withheld if words.entry == entry.number and words.texts)
    causes = verdict.causes or (() if entry.public else tuple(own))
    earlier = verdicts.in_force({words.entry for words in verdict.withheld} - {entry.number})
    remarks = (*receipt.remarks, *_remarks(entry, verdict, causes, names), *_taken(earlier))
    return replace(receipt, remarks=remarks, hidden=in_words(causes) or None)


def _remarks(
    entry: Entry, verdict: Verdict, causes: tuple[Cause, ...], names: Names
) -> Iterator[str]:
    number, kinds = entry.number, {cause.kind for cause in causes}
    is_partly = verdict.command or (entry.command.outlasts_its_words and not verdict.causes)
    if kinds - {"marked"}:
        yield f"{'Partly hidden' if is_partly else 'Hidden'} from the players: {in_words(causes)}."
        if "names" in kinds and not entry.secret:
            yield f"If it only seems to, publish it: `amend {number} --no-secret`."
    elif kinds and is_partly:
        yield "Only its words are secret. Mark each entry that the players must not see."
    if verdict.events and kinds != {"marked"}:
        told = _sentence(entry, verdict.events, names)
        if verdict.causes or told != _sentence(entry, entry.events, names):
            yield f"The players, who lack a secret, are told: {told}"
    for words in verdict.withheld:
        if words.entry == number and not (words.texts or verdict.causes or entry.public):
            yield (
                f"The players see this name, which is like {words.name}, a secret of entry"
                f" {words.source}. To hide it: `amend {number} --secret`."
            )
    if verdict.causes and verdict.names:
        yield f"Whatever names {listed(verdict.names, 'or')} is hidden."


def _sentence(entry: Entry, events: Iterable[Event], names: Names) -> str:
    """What the players would read of those events, without the GM's note."""
    shown = tuple(event for event in events if event.for_players())
    return Entry(entry.number, "", entry.command, shown).sentence(names)


def _taken(earlier: list[Entry]) -> Iterator[str]:
    """What becomes of the earlier entries that name a new secret."""
    if taken := sorted(entry.number for entry in earlier if not (entry.public or entry.secret)):
        yield (
            f"That takes words from earlier entries too: {some_entries(taken)}."
            " `amend ENTRY --no-secret` gives them back."
        )
    if kept := sorted(entry.number for entry in earlier if entry.public):
        yield (
            f"The players keep words that name it, being vouched for: {some_entries(kept)}."
            " `amend ENTRY --secret` hides them."
        )


def with_revelations(receipt: Receipt, entry: Entry, history: History, s: State) -> Receipt:
    """Lists all that a reveal brings out. `history` is the one just before it."""
    if not isinstance(entry.command, Reveal) or not entry.verdict or entry.verdict.causes:
        return receipt
    secrets, out = Secrets(history), {told.entry for told in entry.verdict.out}
    taken = (w.entry for own in secrets.verdicts.withheld.values() for w in own if w.source in out)
    told, remarks = [], [*receipt.remarks]
    for each in secrets.verdicts.in_force({*out, *taken}):
        withheld = secrets.words_withheld(each)
        left = [cause for cause in withheld if not out.issuperset(cause.entries)]
        if each.number in out:
            is_told = not left or each.command.outlasts_its_words
            remarks += [f"Words of entry {each.number} stay hidden: {in_words(left)}."] * bool(left)
        else:
            is_told = not left and secrets.causes(each) == withheld != ()
        if is_told:
            told.append(each)
    if waiting := [number for number in entry.command.secrets if number not in out]:
        remarks.append(f"Still hidden, for another secret's sake: {entries_in_words(waiting)}.")
    remarks += _under_old_names(told, entry.verdict, s)
    return replace(receipt, effects=published(told, s.names), remarks=tuple(remarks))


def _under_old_names(told: Iterable[Entry], reveal: Verdict, s: State) -> Iterator[str]:
    """Whom a reveal brings in, though a renaming of theirs stays secret."""
    known = reveal.learned.state.names if reveal.learned else {}
    for who in (f"id:{each.number}" for each in told):
        if who in known and known[who] != s.names[who]:
            yield f"The players know {s.names[who]} only as {known[who]}."


def receipt_of(moment: Moment, secrets: Secrets) -> Receipt:
    """Returns the receipt of an entry in force, with its secrecy as it is now."""
    entry = moment.entry
    found = receipt(entry, moment.before, moment.after)
    if (verdict := secrets.verdicts.of(entry)).causes and not secrets.why(entry):
        return found
    names = {**moment.after.names, **secrets.public(moment.after).names}
    return with_secrecy(found, entry, verdict, names, secrets.verdicts)


def published(entries: Iterable[Entry], names: Names) -> tuple[Effect, ...]:
    """With the GM's own sentence for each, which is what a recap prints."""
    return tuple(
        Effect(e.number, "published", e.sentence(names) + f" (told as “{e.tell}”)" * bool(e.tell))
        for e in entries
    )


def revealed_already(number: int, s: State) -> Iterator[str]:
    if reveal := s.revealed.get(str(number)):
        yield f"The players get it, as entry {reveal} revealed it. `undo {reveal}` hides it."
