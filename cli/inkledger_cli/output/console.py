"""The console is what commands share: the open campaign, and where their words go."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import IO, Any, TypeVar

import click
import msgspec

from inkledger import Campaign, LedgerError, Receipt, Refused
from inkledger.core.printable import printable, printable_json
from inkledger.discovery import discover
from inkledger.storage import without_passwords
from inkledger_cli.output import streams
from inkledger_cli.output.layout import Heading, fitted
from inkledger_cli.output.progress import Progress
from inkledger_cli.output.receipts import receipt_lines

T = TypeVar("T")


class Console:
    def __init__(self, location: str | None = None) -> None:
        self.chosen = location
        self.progress = Progress()
        self.held: IO[str] | None = None  # a script's output, until the script has landed
        self.deferred: list[Callable[[], None]] | None = None  # and the files that it writes
        self.landed = False  # set by a command that has written a file
        self.output_fault: OSError | None = None
        self.in_shell = False
        self._campaign: Campaign | None = None
        self._commits = 0  # the campaign's, when the command began

    @property
    def named(self) -> str | None:
        """The campaign that -c or the environment names, if either does."""
        return self.chosen or os.environ.get("INKLEDGER_CAMPAIGN") or None

    @property
    def location(self) -> str:
        return self.named or discover()

    @property
    def campaign(self) -> Campaign:
        if self._campaign is None:
            self._campaign = Campaign.open(self.location)
            self._campaign.store.on_page = self.progress.reading
        return self._campaign

    def close(self) -> None:
        if self._campaign:
            self._campaign.close()
            self._campaign, self._commits = None, 0

    def begin(self) -> None:
        """Before each command."""
        self.landed, self.output_fault = False, None
        self._commits = self._campaign.commits if self._campaign else 0

    @property
    def has_written(self) -> bool:
        """Whether the command's entries or files have landed."""
        return self.landed or bool(self._campaign and self._campaign.commits > self._commits)

    @contextmanager
    def batch(self, held: IO[str], *, dry_run: bool = False) -> Iterator[None]:
        """The campaign's batch. What is said goes to `held`, and files wait for it to land."""
        deferred: list[Callable[[], None]] = []
        self.held, self.deferred = held, deferred
        try:
            with self.campaign.batch(dry_run=dry_run):
                yield
        finally:
            self.held = self.deferred = None
        if not dry_run:
            for save in deferred:
                save()

    def write(self, text: str) -> None:
        """Text that is safe for a terminal already."""
        if self.held is not None:
            self.held.write(text)
        else:
            self.progress.clear()
            self._send(lambda: sys.stdout.write(text))

    def write_bytes(self, pieces: Iterable[bytes]) -> None:
        """For a pipe or a file, with the line ends as they are."""
        self.flush()
        self._send(lambda: sys.stdout.buffer.writelines(pieces))
        self.flush()

    def flush(self) -> None:
        self._send(sys.stdout.flush)

    def _send(self, action: Callable[[], object]) -> None:
        """A stream that fails does not stop the command, whose own outcome sets the status."""
        try:
            action()
        except OSError as error:
            self.output_fault = error

    def say(self, lines: Iterable[str], *, paged: bool = False, wrap: bool | None = None) -> None:
        """On a terminal, what is paged is wrapped too, unless `wrap` says otherwise."""
        wrap = paged if wrap is None else wrap
        terminal = streams.terminal_size(sys.stdout) if self.held is None else None
        bold = terminal and streams.shows_bold()
        room = terminal.columns if terminal and wrap else 0

        def set_out(line: str) -> str:
            text = fitted(printable(line), room) if room else printable(line)
            return f"\x1b[1m{text}\x1b[0m\n" if bold and type(line) is Heading else text + "\n"

        if paged and terminal and streams.has_pager():
            texts = map(set_out, lines)
            first = list(islice(texts, terminal.lines))
            if len(first) == terminal.lines:
                with self.progress.hidden():
                    click.echo_via_pager(chain(first, texts))
            else:
                self.write("".join(first))
            return
        remaining = iter(lines)
        while not self.output_fault and (chunk := list(islice(remaining, 500))):
            is_plain = not terminal and "".join(chunk).isprintable()  # so no line needs a look
            self.write("\n".join(chunk) + "\n" if is_plain else "".join(map(set_out, chunk)))

    def say_json(self, data: Any) -> None:
        # A word typed in quotes is a subclass of str, and `str.__str__` takes nothing else.
        plain = msgspec.to_builtins(data, enc_hook=str.__str__)
        # Unlike msgspec, json can write a file's name that is not UTF-8.
        self.write(printable_json(json.dumps(plain, ensure_ascii=False)) + "\n")

    def say_json_list(self, items: Iterable[Any]) -> None:
        """A long list, without holding it all."""
        remaining, opening = iter(items), "["
        while not self.output_fault and (chunk := list(islice(remaining, 500))):
            self.write(opening + printable_json(msgspec.json.encode(chunk).decode())[1:-1])
            opening = ","
        self.write("[]\n" if opening == "[" else "]\n")

    def show(
        self,
        data: T,
        as_json: bool,
        render: Callable[[T], Iterable[str]],
        *,
        paged: bool = True,
        wrap: bool | None = None,
    ) -> None:
        if as_json:
            self.say_json(data)
        else:
            self.say(render(data), paged=paged, wrap=wrap)

    def hand_over(self, receipt: Receipt, as_json: bool) -> None:
        self.show(receipt, as_json, receipt_lines, paged=False, wrap=True)
        self.pass_on_warnings()

    def pass_on_warnings(self) -> None:
        while self._campaign and self._campaign.warnings:
            self.warn(self._campaign.warnings.pop(0))

    def warn(self, line: str) -> None:
        self.progress.clear()
        text = printable(without_passwords(line))
        if terminal := streams.terminal_size(sys.stderr):
            text = fitted(text, terminal.columns)
        with suppress(OSError):  # there is nowhere left to report it
            print(text, file=sys.stderr, flush=True)

    def complain(self, error: LedgerError) -> None:
        self.warn(f"{'Refused' if isinstance(error, Refused) else 'Error'}: {error}")
        for line in error.details():
            self.warn(line)
        hint = error.hint
        if isinstance(error, Refused) and error.overridable:
            hint = f'{hint} To overrule it, add --override "REASON".'.strip()
        self.warn(f"Hint: {hint or '`status` shows where things stand.'}")
