"""A program that turns a workbook on standard input into JSON: each sheet's rows of text.

It is a process of its own because the reader allocates a sheet's whole rectangle. Two cells in
opposite corners of a tiny file would otherwise take hundreds of megabytes, or abort inkledger.
"""

import io
import json
import sys
from contextlib import suppress
from itertools import islice
from typing import cast

from python_calamine import CalamineError, CellError, SheetVisibleEnum, load_workbook

MEMORY = 140_000_000
UNREADABLE = 65  # the exit status that says so


def _text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def main(most_rows: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # not every system has this limit
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sheets = []
    try:
        book = load_workbook(io.BytesIO(sys.stdin.buffer.read()))
        for about in book.sheets_metadata:
            cells = book.get_sheet_by_name(about.name, load_merged_cells=False)
            rows = cells.to_python(skip_empty_area=False, preserve_errors=True)
            texts = (
                (number, list(map(_text, row)))
                for number, row in enumerate(cast(list[list[object]], rows), 1)
            )
            filled = islice((row for row in texts if "".join(row[1]).strip()), most_rows)
            sheets.append((about.name, list(filled), about.visible != SheetVisibleEnum.Visible))
    except CalamineError as error:
        print(error)
        sys.exit(UNREADABLE)
    json.dump(sheets, sys.stdout)


if __name__ == "__main__":
    main(int(sys.argv[1]))
