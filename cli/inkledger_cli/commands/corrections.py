"""Correcting the past."""

import re
from collections.abc import Sequence
from typing import Any

import click
from msgspec.structs import asdict, replace

from inkledger import (
    Amend,
    BadUsage,
    Blocked,
    Campaign,
    Edit,
    Insert,
    Merge,
    MoveEntry,
    Receipt,
    Redo,
    Unchanged,
    Undo,
)
from inkledger.core.decider import Command
from inkledger.core.lifetimes import State
from inkledger.history.places import read_place, read_range
from inkledger_cli.language.confirming import carry_out
from inkledger_cli.language.grammar.words import key
from inkledger_cli.language.params import FILE, NUMBER, WORDS, Leaf
from inkledger_cli.language.script import option_name, quoted
from inkledger_cli.language.writing import Request, Writing, option
from inkledger_cli.output.console import Console
from inkledger_cli.output.quoting import shell_word

LONGEST_TEXT = 20_000_000  # bytes; unlike a script that is run, an edit is held whole
_ONLY_FOR_PLAY = ("tell", "omit", "public", "threads")
_DRY_RUN = click.Option(["--dry-run"], is_flag=True)
_NEW_MARKS = Leaf(
    "amend",
    example='amend 14 --star --note "the last clean cup"',
    params=[
        option("--note", ""),
        click.Option(["--star/--no-star"], default=None),
        click.Option(["--secret/--no-secret"], default=None),
        option("--tell", ""),
        click.Option(["--omit/--no-omit"], default=None),
        click.Option(["--thread", "threads"], type=WORDS, multiple=True),
        click.Option(["--no-thread", "no_threads"], type=WORDS, multiple=True),
        _DRY_RUN,
    ],
)
_SCRIPT = Leaf(
    "insert",
    example="insert 14 --file night.txt",
    params=[option("--file", "", type=FILE, required=True), _DRY_RUN],
)


class Range(click.ParamType[tuple[int, int | None]]):
    name = "entry"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[int, int | None]:
        if (found := read_range(str(value))) is None:
            self.fail(f'"{value[:40]}" is neither an entry nor a range such as 14..20.', param, ctx)
        return found


class OrPlace(click.ParamType[Any]):
    """A place such as s1e3 stays text, for only the history knows its entries."""

    name = "entry"

    def __init__(self, entry: click.ParamType[Any]) -> None:
        self.entry = entry

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return str(value) if read_place(str(value)) else self.entry.convert(value, param, ctx)


class PlacedRequest(Request, frozen=True):
    """An insert or a move that names `what` it moves, or `where` to, by a place."""

    what: str | None = None
    where: str | None = None

    def execute(self, campaign: Campaign) -> Receipt:
        from inkledger.corrections.scopes import end_of, span_of
        from inkledger.corrections.standing import standing

        history, command = campaign.history(), self.command
        assert isinstance(command, Insert | MoveEntry)
        if self.what:
            first, last = span_of(history, self.what)
            command = replace(command, entry=first, last=last)
        if self.where:
            lead = (
                command if isinstance(command, Insert) else standing(history, command.entry).draft()
            )
            command = replace(command, after=end_of(history, self.where, lead.command))
        return Request.execute(replace(self, command=command), campaign)


class TextRequest(Request, frozen=True):
    """An edited text or, with `after`, a script to insert."""

    text: str = ""
    after: int | str | None = None

    def execute(self, campaign: Campaign) -> Receipt:
        from inkledger_cli.language.editing import execute

        assert isinstance(self.command, Edit)
        own = ("after", "dry_run", "note", "star", "secret", "override")
        options = {name: getattr(self, name) for name in own}
        options |= {"let_stand": self.command.let_stand, "cascade": self.command.cascade}
        return execute(campaign, self.text, **options)


class Correcting(Writing):
    """A correction. When it is blocked, it gives each way through as a line to copy."""

    asks_first = False

    def __init__(self, name: str | None, **more: Any) -> None:
        super().__init__(name, **more)
        self.params = [p for p in self.params if p.name not in _ONLY_FOR_PLAY]
        self.params[-1:-1] = [
            option("--let-stand", "Keep later play that would block it.", metavar="REASON"),
            click.Option(["--cascade"], is_flag=True, help="Undo later play that would block it."),
        ]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = list(args)
        return super().parse_args(ctx, args)

    def request(self, params: dict[str, Any]) -> Request:
        values = dict(params)
        options = {name: values.pop(name) for name in ("let_stand", "cascade")}
        request = super().request(values)
        return replace(request, command=replace(request.command, **options))

    def invoke(self, ctx: click.Context) -> None:
        request = self.request_at(ctx.params, ctx.obj.campaign.state)
        try:
            if not carry_out(ctx.obj, request, self.asks_first):
                ctx.obj.say(["Nothing was written."])
        except Blocked as blocked:
            self.offer_ways(ctx.obj, blocked, ctx.meta["typed"])
            raise
        except Unchanged as unchanged:
            if not isinstance(request.command, Edit | Merge):
                raise
            say_unchanged(ctx.obj, unchanged, request.as_json)

    def offer_ways(self, console: Console, blocked: Blocked, typed: Sequence[str]) -> None:
        words = [copyable(word, console) for word in typed]
        lines = []
        for way in blocked.ways:
            extra = [word for word in way.words if word not in words]
            line = [*words, *extra] if self.allow_interspersed_args else [*extra, *words]
            lines.append(f"{way.summary}: `{self.name} {' '.join(line)}`.")
        blocked.hint = " ".join(lines) or blocked.hint


def copyable(word: str, console: Console) -> str:
    """Quoted for wherever the GM is typing. Their own shell would act on a $ in double quotes."""
    if word in ("-", "+1") or (option_name(word) and "=" not in word):
        return word
    if console.in_shell or re.fullmatch(r"[\w .,:=/+-]*", word):
        return quoted(word)
    return shell_word(word)


def say_unchanged(console: Console, unchanged: Unchanged, as_json: bool) -> None:
    said = f"Nothing was written: {unchanged.cause}. {unchanged.hint}".rstrip()
    console.show(None, as_json, lambda _: [said])


class Placing(Correcting):
    """`amend` and `insert`: options before ENTRY are the correction's, the rest the command's."""

    allow_interspersed_args = False

    def request_at(self, params: dict[str, Any], s: State) -> Request:
        values = dict(params)
        entry, words = values.pop("entry"), list(values.pop("words"))
        words += ["--file", file] if (file := values.pop("file", None)) else []
        if not words:
            raise BadUsage("The command to insert is missing.", f"For example: {self.example}")
        if late := next((w for w in words if key(w) in ("--let-stand", "--cascade")), None):
            hint = f"Type it straight after `{self.name}`."
            raise BadUsage(f"{late} belongs to the correction, so it goes before ENTRY.", hint)
        if not option_name(words[0]):
            inner = self._command(entry, words, s)
        elif self.name == "amend":
            marks = _NEW_MARKS.make_context("amend", words).params
            shared = {name: marks.pop(name) for name in ("dry_run", "as_json")}
            inner = Request(Amend(entry, **marks), **shared)
        else:
            from inkledger_cli.output.files import read_text

            options = _SCRIPT.make_context("insert", words).params
            text = read_text(options.pop("file"), LONGEST_TEXT)
            inner = TextRequest(Edit(), text=text, after=entry, **options)
        outer = asdict(self.request({**values, "placed": inner.command}))
        return replace(inner, **{name: value for name, value in outer.items() if value})

    def _command(self, entry: int | str, words: list[str], s: State) -> Request:
        from inkledger_cli.language.placing import amended, game_line, inserted

        line = game_line(words, s, f"{self.name} {entry}")
        number, place = (0, entry) if isinstance(entry, str) else (entry, None)
        placed = amended(line, number) if self.name == "amend" else inserted(line, number)
        request = Request(placed, dry_run=line.dry_run, as_json=line.as_json)
        return PlacedRequest(**asdict(request), where=place) if place else request

    def build(self, values: dict[str, Any]) -> Command:
        command: Command = values["placed"]
        return command


class Moving(Correcting):
    def request(self, params: dict[str, Any]) -> Request:
        entry, after = params["entry"], params["after"]
        what, where = (each if isinstance(each, str) else None for each in (entry, after))
        numbers = {"entry": (0, None) if what else entry, "after": 0 if where else after}
        request = super().request(params | numbers)
        return (
            PlacedRequest(**asdict(request), what=what, where=where) if what or where else request
        )


@click.command(cls=Correcting, example="undo 14")
@click.argument("entry", type=Range(), required=False, metavar="[ENTRY|FIRST..LAST]")
def undo(entry: tuple[int, int | None] | None) -> Undo:
    """Take back the latest entry, or any ENTRY or range, however old.

    Repeat it to walk back. Straight after an undo of something older, it takes back that undo.
    Nothing is deleted: a correction is appended, and every value reads as if the entry had never
    been typed.
    """
    return Undo(entry[0], last=entry[1]) if entry else Undo()


@click.command(cls=Correcting, example="redo")
@click.argument("entry", type=NUMBER, required=False)
def redo(entry: int | None) -> Redo:
    """Bring back what was undone last, or ENTRY, with whatever was undone along with it."""
    return Redo(entry)


@click.command(cls=Placing, example="amend 14 strain gain Mo 6")
@click.argument("entry", type=NUMBER)
@click.argument("words", nargs=-1, required=True, type=click.UNPROCESSED, metavar="COMMAND...")
def amend() -> None:
    """Replace what ENTRY did with COMMAND, in its place in the history.

    To change only its marks, type them in place of COMMAND: --note TEXT, --star, --no-star,
    --secret, --no-secret, --tell TEXT (the recap's sentence for it), --omit (from recaps),
    --no-omit, --thread NAME or --no-thread NAME. Options before ENTRY belong to the correction.
    """


@click.command(cls=Placing, example="insert 14 strain gain Dottie 8")
@click.argument("entry", type=OrPlace(NUMBER), metavar="ENTRY|PLACE")
@click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="COMMAND...")
@click.option("--file", type=FILE, metavar="FILE", help="A whole script, in place of COMMAND.")
def insert() -> None:
    """Place a forgotten COMMAND, or a script of them, just after ENTRY.

    With a PLACE such as s1e3, play goes last in that session, and a new session after it.
    Options before ENTRY belong to the correction itself.
    """


@click.command(cls=Moving, example="move 14 9")
@click.argument("entry", type=OrPlace(Range()), metavar="ENTRY|FIRST..LAST|PLACE")
@click.argument("after", type=OrPlace(NUMBER))
def move(entry: tuple[int, int | None], after: int) -> MoveEntry:
    """Move an entry, or a range, to just after another. Each keeps its number, dice and marks.

    Either may be a place such as s1e3. Play goes last in that session, and a session after it.
    """
    return MoveEntry(entry[0], after, entry[1])
