"""Which secrets a reveal means, and why one cannot come out yet."""

from collections.abc import Iterator

from inkledger.core.decider import Numbers
from inkledger.core.lifetimes import State
from inkledger.entries import Cause, Entry
from inkledger.errors import Refused
from inkledger.history.in_force import History
from inkledger.secrecy.judging.judge import Judge
from inkledger.secrecy.secrets import Secrets, in_words

_RULE, _LISTED = "Secrets", "`log --secret` lists those that are."


def to_reveal(history: History, typed: Numbers, who: str | None, thread: str | None) -> Numbers:
    """Returns the marked entries behind the typed ones, a character and a thread."""
    s, secrets = history.state, Secrets(history)
    named = [*typed, *(_of_character(secrets, s, who) if who else ())]
    marked = list(_of_thread(secrets, s, thread)) if thread else []
    if thread and not marked and not named:
        if thread in secrets.shown(s).names:
            raise Refused(_RULE, f"“{s.name(thread)}” has no secret to reveal", _LISTED)
        named = [int(thread[3:])]  # it is hidden for another secret's sake
    for number in named:
        secrets.history.stored(number)
        if not (entry := secrets.verdicts.entry(number)):
            raise Refused(_RULE, f"entry {number} is not in force", "`log --secret` lists secrets.")
        _require_revealable(secrets, entry, {*named, *marked})
        marked += [number] * entry.secret
    return tuple(sorted(set(marked)))


def _of_character(secrets: Secrets, s: State, who: str) -> list[int]:
    """Its entry, or the secret that gave it its name."""
    if who not in secrets.shown(s).names:
        return [int(who[3:])]
    if roots := secrets.roots(s, "names", who):
        return roots
    raise Refused(_RULE, f"{s.name(who)} is no secret", _LISTED)


def _of_thread(secrets: Secrets, s: State, thread: str) -> Iterator[int]:
    history, opening = secrets.history, secrets.verdicts.entry(int(thread[3:]))
    start = opening.position[0] - 1 if opening else 0
    # An entry from before its opening can only have been tagged by a correction.
    earlier = secrets.verdicts.in_force(history.revisions(1, start))
    for entry in (*earlier, *history.entries(start)):
        if entry.secret and thread in entry.named() and str(entry.number) not in s.revealed:
            yield entry.number


def _require_revealable(secrets: Secrets, entry: Entry, along: set[int]) -> None:
    number, causes = entry.number, secrets.causes(entry)
    if not causes:
        was_hidden = secrets.verdicts.of(entry).causes
        cause = "has come out with a reveal already" if was_hidden else "is no secret"
        raise Refused(_RULE, f"entry {number} {cause}", "" if was_hidden else _LISTED)
    judge, s = Judge(secrets.verdicts), secrets.history.state
    others = [cause for cause in causes if cause.kind != "marked"]
    waiting = [
        source
        for cause in others
        for source in cause.entries
        if source not in along and not judge.is_seen(Cause(cause.kind, (source,)), s)
    ]
    if waiting or not (entry.secret or along.intersection(n for c in others for n in c.entries)):
        first = secrets.verdicts.in_force(waiting)[:1]
        hint = "".join(f"Reveal that first: `reveal {each.number}`. " for each in first)
        if any(cause.kind == "names" for cause in others) and not entry.secret:
            hint += f"To publish its words where they stand: `amend {number} --no-secret`."
        raise Refused(_RULE, f"entry {number} is hidden, as {in_words(others)}", hint.strip())
