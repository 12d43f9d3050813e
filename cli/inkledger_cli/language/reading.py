"""The one way in which a line is read, whoever typed it and wherever."""

from collections.abc import Sequence
from datetime import date
from random import Random

import click
from msgspec import Struct

from inkledger import BadUsage, Entry, Refused
from inkledger.core.decider import Context
from inkledger.core.fields import clean, find_threads
from inkledger.core.lifetimes import State
from inkledger.rules.founding import SetTrack
from inkledger_cli.language.choosing import choose
from inkledger_cli.language.dispatch import bad_usage
from inkledger_cli.language.grammar.line import Line
from inkledger_cli.language.grammar.parser import readings
from inkledger_cli.language.grammar.refusals import likeliest as likeliest
from inkledger_cli.language.grammar.refusals import offering, respelt
from inkledger_cli.language.registry import WRITES
from inkledger_cli.language.script import as_words, asks_for_help
from inkledger_cli.language.spelling import spell
from inkledger_cli.language.tree import command_at
from inkledger_cli.language.writing import MARKS, Request, Writing


class Reading(Struct, frozen=True):
    request: Request
    line: str  # the same request, spelled out in full


def read(line: str | Sequence[str], s: State, before: str = "") -> Request:
    """What a writing line asks for. `s` shows where its names end; the ledger finds whose they are.

    `before` is what stood in front of it, such as `amend 14`, for the lines that a refusal offers.
    """
    return request_of(*choose(as_words(line) or [""], lambda: s, before), s)


def request_of(path: str, words: list[str], reading: Line | None, s: State) -> Request:
    """From what `choose` gives."""
    if reading:
        return WRITES[path].request(reading.values)
    if not isinstance(command := command_at(path), Writing) or asks_for_help(words):
        what = "--help" if asks_for_help(words) else path
        raise BadUsage(f"`{what}` writes no entry, so it cannot go there.", "Run it on its own.")
    try:
        return command.read(words, s)
    except click.UsageError as error:
        raise bad_usage(error) from None


def may_be_marked_secret(note: str) -> bool:
    """Whether `note` and these words would be a secret, or be refused since they might be."""
    if "secret" not in note.lower():
        return False
    try:
        lines = readings(WRITES["note"].signature, as_words(note), State)
    except BadUsage:
        return True
    return any("secret" in line.values for line in lines)


def understand(line: str, s: State) -> Reading:
    """Read a writing line as it is being typed. After a `LedgerError`, ask `likeliest`."""
    path, words, reading = choose(as_words(line) or [""], lambda: s)
    if reading and "file" in reading.values:
        raise BadUsage("No file is read from here.", "Type the text, or use the command line.")
    request = request_of(path, words, reading, s)
    try:
        command = clean(s, request.command) if reading else request.command
        if isinstance(command, SetTrack):  # which is spelled from the track that it finds
            command = command.prepare(s, Context(Random(), date.today()))
    except Refused as refusal:
        raise offering(refusal, [respelt(reading)]) from None
    marks = {mark.name: getattr(request, mark.name) for mark in MARKS if mark.name != "dry_run"}
    marks["threads"] = find_threads(s, request.threads)
    return Reading(request, spell(Entry(0, "", command, **marks), s.names))
