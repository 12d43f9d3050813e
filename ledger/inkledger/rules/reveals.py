"""A reveal: the moment in the story at which a secret comes out."""

from typing import Self

from msgspec.structs import replace

from inkledger.core.decider import Command, Context, Event, Names, Outcome
from inkledger.core.fields import Anyone, EntryRef, Text, Thread
from inkledger.core.lifetimes import State
from inkledger.core.records import put
from inkledger.errors import Refused


class SecretRevealed(Event, frozen=True):
    """`told` is never stored: a viewpoint fills it with the sentences that come out."""

    entry: int
    told: tuple[Text, ...] = ()

    def evolve(self, s: State) -> None:
        s.revealed = put(s.revealed, str(self.entry), s.entry)

    def tell(self, names: Names) -> str:
        if not self.entry:
            return " ".join(["A secret is out.", *self.told])
        return f"The secret of entry {self.entry} is out"


class Reveal(Command, frozen=True):
    """Lets out `entry` and any `more`, the secret character `who`, or a `thread`'s secrets.

    Once stored, `entry` and `more` are all the secrets that were meant. Only format 2 has `along`.
    """

    entry: EntryRef | None = None
    along: tuple[EntryRef, ...] = ()
    more: tuple[EntryRef, ...] = ()
    who: Anyone | None = None
    thread: Thread | None = None
    needs_session = False
    takes_retired = True

    @property
    def secrets(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys((self.entry, *self.more))) if self.entry else self.more

    def prepare(self, s: State, context: Context) -> Self:
        if not (self.secrets or self.who or self.thread):
            hint = "Give a secret's entry or name, or --thread. `log --secret` lists them."
            raise Refused("Secrets", "nothing is named to reveal", hint)
        self._require_unrevealed(s)
        if not context.to_reveal:
            return self
        # What the reveal that it replaces let out is no secret now, but was one in its place.
        old = context.amending if isinstance(context.amending, Reveal) else Reveal()
        kept = {*self.secrets} & {*old.secrets}
        new = tuple(number for number in self.secrets if number not in kept)
        thread = None if kept and self.thread == old.thread else self.thread
        first, *more = sorted({*kept, *context.to_reveal(new, self.who, thread)})
        return replace(self, entry=first, more=tuple(more), along=(), who=None)

    def decide(self, s: State) -> Outcome:
        self._require_unrevealed(s)
        yield from map(SecretRevealed, self.secrets)

    def _require_unrevealed(self, s: State) -> None:
        for secret in self.secrets:
            if by := s.revealed.get(str(secret)):
                cause = f"entry {secret} is revealed already"
                raise Refused("Secrets", cause, "Undo that reveal to hide it again.", entry=by)
