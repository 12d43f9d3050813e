"""Keeping a campaign safe: checks, copies, and the whole ledger out and in."""

import os
import sys
from collections.abc import Iterator
from typing import BinaryIO

import click

from inkledger import backups, limits, transfer, verification
from inkledger.records import counted
from inkledger.storage import is_url, without_passwords
from inkledger.storage.store import Head
from inkledger_cli.desk import Desk
from inkledger_cli.files import opened, replacing, too_large
from inkledger_cli.params import at_option, leaf
from inkledger_cli.text.layout import printable_json

_PATH = click.Path(readable=False, allow_dash=True)
SECRETS = "It holds the GM's secrets."


def _report(desk: Desk, as_json: bool, head: Head, where: str, *lines: str, **more: object) -> None:
    where = without_passwords(where)
    if as_json:
        desk.say_json({"entries": head.number, "head": head.hash, "location": where, **more})
    else:
        held = counted(head.number, "entry", "entries")
        desk.say([f"{where} holds {held}. {SECRETS}", f"Head hash: {head.hash}", *lines])


@leaf("verify", scriptable=False)
@click.option("--head", metavar="HASH", help="Check that the history still holds this head hash.")
@click.option("--repair", is_flag=True, help="Rebuild the snapshots first. No entry is touched.")
@at_option
def verify(desk: Desk, head: str | None, repair: bool, at: str | None, as_json: bool) -> None:
    """Check every hash, that no entry is missing, and the snapshots against a replay."""
    store = desk.campaign.store
    if repair:
        with store.writing():
            verification.rebuild_snapshots(store)
    verdict = verification.verify(store, head, desk.campaign.history(at).last if at else None)
    if as_json:
        desk.say_json(verdict)
    elif verdict.ok:
        entries = counted(verdict.entries, "entry", "entries")
        found = [f"That hash is entry {verdict.head_found_at}'s."] if head else []
        sound = f"Sound: {entries} and {counted(verdict.snapshots, 'snapshot')}."
        desk.say([sound, f"Head hash: {verdict.head}", *found, verification.BLIND_SPOT])
    else:
        desk.say(f"Fault: {fault}" for fault in verdict.faults)
    if not verdict.ok:
        desk.warn(f"{store.label} did not pass. {verdict.faults[0].partition('. ')[0]}.")
        raise click.exceptions.Exit(1)


@leaf("backup safe-copy.bak", scriptable=False)
@click.argument("to", metavar="FILE_OR_URL", type=_PATH)
def backup(desk: Desk, to: str, as_json: bool) -> None:
    """Make a consistent copy, even while others write. It never overwrites.

    The copy is a whole campaign with the same head hash, so this also moves a campaign to or from
    PostgreSQL.
    """
    _report(desk, as_json, backups.backup(desk.campaign.store, to), to)


@leaf("restore safe-copy.bak", scriptable=False)
@click.argument("source", metavar="BACKUP", type=_PATH)
def restore(desk: Desk, source: str, as_json: bool) -> None:
    """Put a backup in the campaign's place. The current file is kept beside it."""
    location = desk.location
    desk.close()
    head, kept = backups.restore(source, location)
    lines = [f"The file that was there is now {kept}."] if kept else []
    _report(desk, as_json, head, location, *lines, kept=kept)


@leaf("salvage rescued.bak", scriptable=False)
@click.argument("to", metavar="NEW_FILE", type=_PATH)
def salvage(desk: Desk, to: str, as_json: bool) -> None:
    """Copy what is readable in a damaged campaign file into a new one."""
    from inkledger.salvage import salvage as rescue

    if is_url(desk.location):
        raise click.UsageError("Salvage reads a file; for PostgreSQL, use the server's backups.")
    done = rescue(desk.location, to)
    lines = [f"{done.kept:,} were readable. Any after entry {done.kept + len(done.lost)} are gone."]
    for numbers, what in (
        (done.lost, "Lost; retype with `amend`"),
        (done.struck, "Undone; `redo` them after that"),
    ):
        if numbers:
            lines.append(f"{what}: {', '.join(map(str, numbers))}")
    _report(desk, as_json, done.head, to, *lines, lost=done.lost, struck=done.struck)


@leaf("export jsonl -o ledger.jsonl", scriptable=False)
@click.option("-o", "--output", metavar="FILE", type=_PATH, help="Default: standard output.")
@at_option
def export_jsonl(desk: Desk, output: str | None, at: str | None, as_json: bool) -> None:
    """Write the complete ledger, one entry a line. It holds the GM's secrets."""
    store = desk.campaign.store
    upto = desk.campaign.history(at).last if at else store.head().number
    lines = transfer.export_lines(store, upto)
    if output and output != "-":
        with replacing(output) as draft, open(draft, "wb") as file:
            file.writelines(lines)
        _report(desk, as_json, Head(upto, store.hash_at(upto)), output)
        return
    if sys.stdout.isatty():
        desk.say(printable_json(line.decode().rstrip()) for line in lines)
    else:
        sys.stdout.buffer.writelines(lines)
    desk.warn(f"The export is the whole ledger. {SECRETS}")


@leaf("-c copy.bak import jsonl ledger.jsonl", scriptable=False)
@click.argument("file", type=_PATH)
def import_jsonl(desk: Desk, file: str, as_json: bool) -> None:
    """Make the campaign that -c names from an export, with the same head hash."""
    stem = os.path.splitext(os.path.basename(file))[0] if file != "-" else "campaign"
    location = desk.named or f"{stem}.inkledger"
    with opened(file) as source:
        if file != "-" and os.path.getsize(file) > limits.LEDGER_FILE:
            raise too_large(file, limits.LEDGER_FILE)
        head = transfer.import_lines(_lines(desk, file, source), location)
    _report(desk, as_json, head, location)


def _lines(desk: Desk, name: str, source: BinaryIO) -> Iterator[bytes]:
    for number, line in enumerate(iter(lambda: source.readline(limits.SCRIPT_FILE), b""), 1):
        if len(line) == limits.SCRIPT_FILE:
            raise too_large(f"line {number} of {name}", limits.SCRIPT_FILE)
        if not number % 1000:
            desk.progress.reading(number)
        yield line
