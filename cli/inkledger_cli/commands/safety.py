"""Keeping a campaign safe: checks, copies, and the whole ledger out and in."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import BinaryIO

import click

from inkledger.core import limits
from inkledger.core.printable import printable_json
from inkledger.core.records import counted
from inkledger.maintenance import backups, transfer, verification
from inkledger.storage import is_url, without_passwords
from inkledger.storage.store import Head
from inkledger_cli.language.params import FILE, at_option, leaf
from inkledger_cli.output.console import Console
from inkledger_cli.output.files import SECRETS, opened, too_large
from inkledger_cli.output.manifest import LEDGER
from inkledger_cli.output.saving import save

_MOST_PROCESSES = 4  # for `verify`: each takes its own memory, and more would gain little


def _report(
    console: Console, as_json: bool, head: Head, where: str, *lines: str, **more: object
) -> None:
    where, console.landed = without_passwords(where), True
    if as_json:
        console.say_json({"entries": head.number, "head": head.hash, "location": where, **more})
    else:
        held = counted(head.number, "entry", "entries")
        console.say([f"{where} holds {held}, secrets included.", f"Head hash: {head.hash}", *lines])


@leaf("verify", scriptable=False)
@click.option("--head", metavar="HASH", help="Check that the history still holds this head hash.")
@click.option("--repair", is_flag=True, help="First rebuild snapshots and indexes, but no entry.")
@at_option
def verify(console: Console, head: str | None, repair: bool, at: str | None, as_json: bool) -> None:
    """Check every hash, that no entry is missing, and the snapshots against a replay."""
    store = console.campaign.store
    if repair:
        verification.repair(store)
    upto = console.campaign.history(at).last if at else None
    verdict = verification.verify(store, head, upto, min(os.cpu_count() or 1, _MOST_PROCESSES))
    if as_json:
        console.say_json(verdict)
    elif verdict.ok:
        entries = counted(verdict.entries, "entry", "entries")
        found = [f"That hash is entry {verdict.head_found_at}'s."] if head else []
        sound = f"Sound: {entries} and {counted(verdict.snapshots, 'snapshot')}."
        console.say(
            [sound, f"Head hash: {verdict.head}", *found, verification.BLIND_SPOT], wrap=True
        )
    else:
        console.say(f"Fault: {fault}" for fault in verdict.faults)
    if not verdict.ok:
        console.warn(
            f"{store.label} did not pass. {verdict.faults[0].partition('. ')[0].rstrip('.')}."
        )
        raise click.exceptions.Exit(1)


@leaf("backup safe-copy.bak", scriptable=False)
@click.argument("to", metavar="FILE_OR_URL", type=FILE)
def backup(console: Console, to: str, as_json: bool) -> None:
    """Make a consistent copy, even while others write. It never overwrites.

    The copy is a whole campaign with the same head hash, so this also moves a campaign to or from
    PostgreSQL.
    """
    if to in ("", "-"):
        raise click.UsageError("A backup needs a name; `export jsonl` writes to standard output.")
    _report(console, as_json, backups.backup(console.campaign.store, to), to)


@leaf("restore safe-copy.bak", scriptable=False)
@click.argument("source", metavar="BACKUP", type=FILE)
def restore(console: Console, source: str, as_json: bool) -> None:
    """Put a backup in the campaign's place. The current file is kept beside it.

    Without -c, an automatic backup goes back to the name that it was made from.
    """
    location = console.named or _restored_name(console, source)
    console.close()
    head, kept = backups.restore(source, location)
    lines = [f"The file that was there is now {kept}."] if kept else []
    _report(console, as_json, head, location, *lines, kept=kept)


def _restored_name(console: Console, source: str) -> str:
    name = os.path.basename(source)
    if own := re.fullmatch(r"(.+)\.(backup|before-restore|before-upgrade)-[0-9]+", name):
        return own[1]
    if any(found.lower().endswith(".inkledger") for found in os.listdir()):
        return console.location
    return _named_after(source)


def _named_after(source: str) -> str:
    nameless = source == "-" or is_url(source)
    stem = "campaign" if nameless else os.path.splitext(os.path.basename(source))[0]
    return f"{stem.removesuffix('.inkledger')}.inkledger"


@leaf("salvage rescued.bak", scriptable=False)
@click.argument("to", metavar="NEW_FILE", type=FILE)
def salvage(console: Console, to: str, as_json: bool) -> None:
    """Copy what is readable in a damaged campaign file into a new one."""
    from inkledger.maintenance.salvage import salvage as rescue

    if is_url(console.location):
        raise click.UsageError("Salvage reads a file; for PostgreSQL, use the server's backups.")
    done = rescue(console.location, to)
    lines = [f"The last readable entry was {done.last}. Any later ones are gone."]
    for numbers, what in (
        (done.lost, "Lost, so retype them with `amend`"),
        (done.struck, f"Undone for want of those, until `undo {done.head.number}`"),
        (done.unchecked, "Kept, though no hash is left to check them by"),
    ):
        if numbers:
            lines.append(f"{what}: {', '.join(_ranges(numbers))}")
    if set(done.lost) - {1}:
        lines.append("If one was a correction, make it again, and `undo` the lost one.")
        lines.append("The players are shown nothing until each lost entry is retyped or undone.")
    lines.append("`restore` puts it in the damaged file's place.")
    found = {name: getattr(done, name) for name in ("last", "lost", "struck", "unchecked")}
    _report(console, as_json, done.head, to, *lines, **found)


def _ranges(numbers: Sequence[int]) -> Iterator[str]:
    for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        yield f"{first}–{rest[-1]}" if rest else str(first)


@leaf("export jsonl -o ledger.jsonl", scriptable=False)
@click.option("-o", "--output", metavar="FILE", type=FILE, help="Default: standard output.")
@at_option
def export_jsonl(console: Console, output: str | None, at: str | None, as_json: bool) -> None:
    """Write the complete ledger, one entry a line. It holds the GM's secrets."""
    store = console.campaign.store
    upto = console.campaign.history(at).last if at else store.head().number
    lines = transfer.export_lines(store, upto)
    if output and output != "-":
        save(console, output, LEDGER, lines)
        _report(console, as_json, Head(upto, store.hash_at(upto)), output)
        return
    if sys.stdout.isatty():
        console.say(printable_json(line.decode().rstrip()) for line in lines)
    else:
        console.write_bytes(lines)
    console.warn(f"The export is the whole ledger. {SECRETS}")


@leaf("-c copy.bak import jsonl ledger.jsonl", scriptable=False)
@click.argument("file", type=FILE)
def import_jsonl(console: Console, file: str, as_json: bool) -> None:
    """Make the campaign that -c names from an export, with the same head hash."""
    location = console.named or _named_after(file)
    with opened(file) as source:
        if file != "-" and os.path.getsize(file) > limits.LEDGER_FILE:
            raise too_large(file, limits.LEDGER_FILE)
        head = transfer.import_lines(_lines(console, file, source), location, file)
    _report(console, as_json, head, location)


def _lines(console: Console, name: str, source: BinaryIO) -> Iterator[bytes]:
    size = 0
    for number, line in enumerate(iter(lambda: source.readline(limits.SCRIPT_FILE), b""), 1):
        if len(line) == limits.SCRIPT_FILE:
            raise too_large(f"line {number} of {name}", limits.SCRIPT_FILE)
        if (size := size + len(line)) > limits.LEDGER_FILE:  # a pipe's size is not known ahead
            raise too_large(name, limits.LEDGER_FILE)
        if not number % 1000:
            console.progress.reading(number)
        yield line
