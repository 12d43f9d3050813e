"""What the history adds up to. Each view is a pure fold that returns frozen data."""

from msgspec import Struct


class View(Struct, frozen=True):
    pass
