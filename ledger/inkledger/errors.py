"""Everything that can go wrong, each with a cause, a next step and an exit status."""

from collections.abc import Sequence


class LedgerError(Exception):
    """Nothing was written. `hint` says what to do next."""

    status = 1

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return self.message


class Refused(LedgerError):
    """A rule forbids the command. `entry` used up the limit, if one did."""

    def __init__(
        self,
        rule: str,
        cause: str,
        hint: str = "",
        *,
        entry: int | None = None,
        overridable: bool = False,
    ) -> None:
        where = f" (entry {entry})" if entry else ""
        super().__init__(f"{rule}: {cause}{where}.", hint)
        self.rule = rule
        self.entry = entry
        self.overridable = overridable


class Blocked(Refused):
    """Later play relied on what a correction would change."""

    def __init__(self, cause: str, hint: str, blockers: Sequence[tuple[int, str, str]]) -> None:
        super().__init__("Corrections", cause, hint)
        self.blockers = blockers  # each entry's number, its sentence, and why it could not stand


class BadUsage(LedgerError):
    """The request itself cannot be understood."""

    status = 2


class StorageError(LedgerError):
    """The campaign cannot be read or written."""

    status = 3


class Damaged(StorageError):
    """A stored entry is missing, altered or unreadable."""

    def __init__(self, entry: int, fault: str) -> None:
        super().__init__(
            f"Entry {entry} {fault}.",
            "Bring back a backup with `restore`, or keep what is readable with `salvage`.",
        )
        self.entry = entry


class NewerRelease(StorageError):
    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what} was written by a newer release of inkledger.", "Upgrade inkledger to open it."
        )
