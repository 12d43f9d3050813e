"""One small roster, and what reading a file gives."""

import pytest

from inkledger import Refused
from inkledger_cli.roster.reading import read_roster

ROWS = [["Name", "Might", "Willpower"], ["Zoë", 3, 2], ["Señor Fuse", 1, 4]]


TOONS = [dict(zip(("name", "might", "willpower"), row, strict=True)) for row in ROWS[1:]]


def read(data, **options):
    return read_roster(data.encode() if isinstance(data, str) else data, "cast", **options)


def toons(data, **options):
    rows = read(data, **options).candidates
    assert not [fault for row in rows for fault in row.faults]
    return [row.values for row in rows]


def refusal(data, **options):
    with pytest.raises(Refused) as caught:
        read(data, **options)
    return f"{caught.value} {caught.value.hint}"
