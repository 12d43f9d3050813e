"""What a page posts: a form's values, read as one of the ledger's own commands."""

from hashlib import sha256
from random import Random
from typing import Any
from urllib.parse import parse_qsl

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from starlette.datastructures import QueryParams

from inkledger import Amend, BadUsage, Campaign, Edit, Insert, Merge, Receipt
from inkledger.core.decider import Command
from inkledger.core.fields import Between, Field, in_range, whole_number
from inkledger.discovery import other_copies
from inkledger.entries import Correcting
from inkledger_cli.language import editing
from inkledger_cli.language.reading import may_be_marked_secret
from inkledger_cli.web.forms.actions import Action, action_at

MARKS = {"note": str, "star": bool, "secret": bool, "tell": str, "omit": bool}
ONE_SENDING = ("tap", "age", "proof", "quick")  # how it is sent, and no part of what it says
_MOST_VALUES = 2000


class Submission(Struct, frozen=True):
    values: QueryParams
    action: Action
    command: Command
    note: str | None = None
    star: bool = False
    secret: bool = False
    override: str | None = None
    dry_run: bool = False
    seed: str | None = None  # for dice, so that a preview shows those that are then saved
    tell: str | None = None
    omit: bool = False
    threads: tuple[str, ...] = ()

    @property
    def is_correction(self) -> bool:
        return isinstance(self.command, Correcting)

    @property
    def is_previewed(self) -> bool:
        """New words, and a receipt's Undo, need a preview only if they do more than they say."""
        is_slight = self.action.path == "words" or "quick" in self.values
        return (self.is_correction or self.action.previewed) and not is_slight

    def proof(self, head_hash: str) -> str:
        """What Confirm must bring back: these very values, on this very ledger."""
        said = sorted((k, v) for k, v in self.values.multi_items() if k not in ONE_SENDING)
        return sha256(msgspec.json.encode([head_hash, said])).hexdigest()

    def execute(
        self, campaign: Campaign, by: str | None = None, *, public: bool = False
    ) -> Receipt:
        if isinstance(edit := self.command, Edit):  # its lines can be read only in their places
            return editing.execute(
                campaign,
                self.values["text"],
                let_stand=edit.let_stand,
                cascade=edit.cascade,
                dry_run=self.dry_run,
            )
        if isinstance(self.command, Merge) and self.command.other not in copies_of(campaign):
            raise BadUsage("That is not a copy in this campaign's folder.", "Load the page again.")
        return campaign.execute(
            self.command,
            note=self.note,
            star=self.star,
            secret=self.secret,
            override=self.override,
            tell=self.tell,
            omit=self.omit,
            threads=self.threads,
            public=public,
            by=by,
            dice=Random(self.seed) if self.seed else None,
            dry_run=self.dry_run,
        )


def copies_of(campaign: Campaign) -> list[str]:
    """The files that a page may merge."""
    return other_copies(str(path)) if (path := campaign.store.path) else []


def read_values(body: bytes) -> QueryParams:
    """An empty field counts as none."""
    try:
        pairs = parse_qsl(body.decode(), errors="strict", max_num_fields=_MOST_VALUES)
    except ValueError:
        raise BadUsage("That is not one of this page's forms.", "Load the page again.") from None
    return QueryParams([(name, text) for name, text in pairs if text.strip()])


def read_submission(body: bytes) -> Submission:
    values = read_values(body)
    action = action_at(values.get("do"))
    command, marks = _command(action, values), _marks(values)
    override, threads = values.get("override"), tuple(values.getlist("threads"))
    given = {name: mark for name, mark in marks.items() if mark}
    # The note box takes typed lines too, so a GM may type the mark there.
    if "jotted" in values and not marks["secret"] and may_be_marked_secret(values.get("text", "")):
        hint = "Tick Secret. If the players may read it, type /note and your words in quotes."
        raise BadUsage("That note may be meant as a secret.", hint)
    if "amend" in values:
        # Only what the GM changed, so that a mark made elsewhere meanwhile is not lost.
        was = _marks(values, "was.")
        changed = {name: mark for name, mark in marks.items() if mark != was[name]}
        tagged = values.getlist("was.threads")
        changed["threads"] = tuple(thread for thread in threads if thread not in tagged)
        changed["no_threads"] = tuple(thread for thread in tagged if thread not in threads)
        command = Amend(
            _number(values["amend"], "The entry"), command, override=override, **changed
        )
    elif command is None:
        raise BadUsage("Words need an entry.", "Open one in History.")
    elif "insert" in values:
        command = Insert(
            _number(values["insert"], "The entry"),
            command,
            override=override,
            threads=threads,
            **given,
        )
    if isinstance(command, Correcting):
        command = replace(command, let_stand=values.get("let_stand"), cascade="cascade" in values)
        return Submission(values, action, command)
    return Submission(values, action, command, override=override, threads=threads, **given)


def _marks(values: QueryParams, prefix: str = "") -> dict[str, Any]:
    return {name: kind(values.get(prefix + name, "").strip()) for name, kind in MARKS.items()}


def _command(action: Action, values: QueryParams) -> Command | None:
    given = {}
    for name, field in action.fields.items():
        if texts := values.getlist(name):
            given[name] = _value(field, texts, action.label(name))
        elif field.required:
            raise BadUsage(f"“{action.label(name)}” is needed.", "Fill it in.")
    try:
        made = msgspec.convert(given, action.command)
    except msgspec.ValidationError:
        raise BadUsage("That is not one of the form's choices.", "Load the page again.") from None
    if action.make:
        return action.make(**given)
    assert isinstance(made, Command)
    return made


def _value(field: Field, texts: list[str], label: str) -> Any:
    if field.type is bool:
        return True
    if field.many and not field.choices:
        texts = [part for text in texts for part in text.split(",") if part.strip()]
    elif not field.many and len(texts) != field.arity:
        raise BadUsage(f"“{label}” takes {'both' if field.arity > 1 else 'one value'}.")
    items: list[Any] = [text.strip() for text in texts]
    if field.type is int:
        items = [_number(text, f"“{label}”") for text in items]
        if isinstance(field.kind, Between):
            items = [in_range(number, f"“{label}”", field.kind) for number in items]
    return items if field.many or field.arity > 1 else items[0]


def _number(text: str, what: str) -> int:
    if (number := whole_number(text)) is None:
        raise BadUsage(f"{what} takes a whole number.", "Type one.")
    return number
