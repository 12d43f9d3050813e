"""Threads of plot: a clue, a place or a faction that entries can be tagged with."""

from inkledger.core.decider import Command, Event, Outcome
from inkledger.core.fields import Name, NewName, Thread
from inkledger.core.lifetimes import State
from inkledger.core.names import caseless, require_free_name
from inkledger.core.records import put
from inkledger.errors import Refused
from inkledger.rules.cast import new_id

OPEN, CLOSED = "open", "closed"


class ThreadOpened(Event, frozen=True):
    thread: Thread
    name: Name
    says = "The thread “{name}” is opened"
    is_play = False

    def evolve(self, s: State) -> None:
        s.names = put(s.names, self.thread, self.name)
        s.thread = put(s.thread, self.thread, OPEN)


class ThreadClosed(Event, frozen=True):
    thread: Thread
    says = "The thread “{thread}” is closed"
    is_play = False

    def evolve(self, s: State) -> None:
        s.thread = put(s.thread, self.thread, CLOSED)


class OpenThread(Command, frozen=True):
    """The whole name of a closed thread opens that one again."""

    name: NewName
    needs_session = False

    def refers_to(self, s: State) -> str | None:
        """The thread that has its name already, if one does."""
        return next((t for t in s.thread if caseless(s.name(t)) == caseless(self.name)), None)

    def decide(self, s: State) -> Outcome:
        if (thread := self.refers_to(s)) and s.thread[thread] == CLOSED:
            yield ThreadOpened(thread, s.name(thread))
        else:
            require_free_name(s, self.name)
            yield ThreadOpened(new_id(s), self.name)


class CloseThread(Command, frozen=True):
    thread: Thread
    needs_session = False

    def decide(self, s: State) -> Outcome:
        if s.thread[self.thread] == CLOSED:
            cause = f"“{s.name(self.thread)}” is closed already"
            raise Refused("Threads", cause, "`thread open` with its whole name opens it again.")
        yield ThreadClosed(self.thread)
