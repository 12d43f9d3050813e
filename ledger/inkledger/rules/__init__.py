"""One file for each concept in the rulebook: its commands, its events and their arithmetic."""

import os
from importlib import import_module

# A file's commands and events become storable by being imported, so a new file needs no listing.
for _file in sorted(os.listdir(os.path.dirname(__file__))):
    if _file.endswith(".py") and not _file.startswith(("_", ".")):
        import_module(f"{__name__}.{_file[:-3]}")
