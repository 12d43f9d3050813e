"""A synopsis names its short by number, so a session that comes or goes may give it another."""

from collections.abc import Iterator

from inkledger.history.in_force import History
from inkledger.history.places import Short, shorts
from inkledger.rules.synopses import SynopsisWritten, WriteSynopsis


def strayed_synopses(old: History, new: History, reach: int) -> Iterator[str]:
    """A remark for each that now opens a different short."""
    if not (were := _openings(old, reach)):
        return
    now, places = _openings(new, reach), {short.entry: short for short in shorts(new)}
    for number, was in were.items():
        if number in now and now[number].entry != was.entry:
            remark = (
                f"Entry {number}, the synopsis of {_title(was)}, now opens {_title(now[number])}."
            )
            if own := places.get(was.entry):
                place = f"s{own.season}e{own.session}"
                yield f"{remark} To mend that, give its line --session {place} in `edit {number}`."
            else:
                yield f"{remark} To drop it: `undo {number}`."


def _openings(history: History, reach: int) -> dict[int, Short]:
    """By the entry of each synopsis of a short that was written from that position on."""
    synopses = history.of_kind(WriteSynopsis, written_after=reach - 1)
    at = {(short.season, short.session): short for short in shorts(history)} if synopses else {}
    return {
        entry.number: at[event.season, event.session]
        for entry in synopses
        for event in entry.events
        if isinstance(event, SynopsisWritten) and (event.season, event.session) in at
    }


def _title(short: Short) -> str:
    return f"“{short.title}”" if short.title else f"the session of entry {short.entry}"
