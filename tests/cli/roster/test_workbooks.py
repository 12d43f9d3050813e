"""Rosters in xlsx and ods workbooks."""

import io
import re
import sys
import zipfile
from ctypes.util import find_library

import openpyxl
import pytest

from tests.cli.roster.rosters import ROWS, TOONS, read, refusal, toons
from tests.support import WINDOWS

# python-calamine links this library: https://learn.microsoft.com/windows/win32/seccng/processprng
pytestmark = pytest.mark.skipif(
    WINDOWS and not find_library("bcryptprimitives"),
    reason="this Wine lacks BCryptPrimitives.dll, which Windows 8 and later have",
)


ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("table", "office", "text")
)


def xlsx(hidden=(), **sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def zipped(members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def ods(rows, repeated=1):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    opening = f'<table:table-row table:number-rows-repeated="{repeated}">'
    body = "".join(f"{opening}{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    return ods_of(body)


def ods_of(body):
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table {ODF} table:name="Cast">{body}</table:table>',
        }
    )


def test_a_workbooks_roster_is_found_on_any_sheet_with_its_own_row_numbers():
    data = xlsx(Notes=[["Name", "Snack"]], Cast=[[], ["The cast"], *([None, *r] for r in ROWS)])
    assert toons(data) == TOONS
    assert [row.row for row in read(data).candidates] == [4, 5]


def test_an_open_document_sheet_is_read():
    assert toons(ods(ROWS)) == TOONS


def test_two_sheets_with_rosters_need_a_choice_unless_one_is_hidden():
    sheets = {"Villains": [ROWS[0], ["Grimsby", 1, 1]], "Toons": ROWS}
    assert '"Villains" and "Toons". Choose one with --sheet' in refusal(xlsx(**sheets))
    assert toons(xlsx(**sheets), worksheet="toons") == TOONS
    assert toons(xlsx(hidden=["Villains"], **sheets)) == TOONS


def edited(rows, merge=(), hide=()):
    book, saved = openpyxl.load_workbook(io.BytesIO(xlsx(Cast=rows))), io.BytesIO()
    for cells in merge:
        book["Cast"].merge_cells(cells)
    for row in hide:
        book["Cast"].row_dimensions[row].hidden = True
    book.save(saved)
    return saved.getvalue()


def test_a_merged_cell_counts_for_each_of_its_rows():
    rows = [["Name", "Scores", None, "Player"], [None, *ROWS[0][1:]], ["Party A"]]
    rows += [[*ROWS[1], "Ana"], [], ROWS[2]]
    data = edited(rows, merge=["A1:A2", "B1:C1", "D1:D2", "A3:D3", "A4:A5", "D4:D6"])
    assert toons(data) == [toon | {"player": "Ana"} for toon in TOONS]


def test_a_cell_merged_across_two_columns_is_not_guessed():
    (row,) = read(edited([[*ROWS[0], "XP", "Armor"], [*ROWS[1], 2]], merge=["D2:E2"])).candidates
    assert row.faults == ["Armor is merged with the cell to its left."]


def test_a_hidden_row_is_skipped_and_pointed_out():
    data = edited([*ROWS, ["Yam", 1, "?"]], hide=[4])
    assert toons(data) == TOONS
    assert read(data).remarks == ["Row 4 (Yam) is hidden or struck out, and is skipped."]


def test_a_formula_with_no_saved_value_is_not_read_as_empty():
    data = xlsx(Cast=[[*ROWS[0], "XP", "Snack"], [*ROWS[1], "=5+7", "=1"], ["=A2", "=1", "=1"]])
    assert [len(row.faults) for row in read(data).candidates] == [1, 3]
    assert "XP is a formula with no saved value" in read(data).candidates[0].faults[0]


@pytest.mark.parametrize(("value", "xp"), [("12", 12), ("0", None)])
def test_a_formulas_saved_value_is_read_unless_it_is_a_placeholder(value, xp):
    with zipfile.ZipFile(io.BytesIO(xlsx(Cast=[[*ROWS[0], "XP"], [*ROWS[1], "=5+7"]]))) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    saved = {k: re.sub("<v ?/>|<v></v>", f"<v>{value}</v>", part) for k, part in parts.items()}
    assert read(zipped(saved)).candidates[0].values.get("xp") == xp


def test_an_open_document_has_merged_cells_hidden_rows_and_formulas_too():
    def row(cells, more="", marks=""):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return (
            f"<table:table-row {marks}>{''.join(map(cell.format, cells))}{more}</table:table-row>"
        )

    ana = 'table:number-rows-spanned="2" office:value-type="string"><text:p>Ana</text:p>'
    body = row([*ROWS[0], "Player"]) + row(ROWS[1], f"<table:table-cell {ana}</table:table-cell>")
    body += row(ROWS[2], "<table:covered-table-cell/>")
    body += row(["Yam", 1, 1], marks='table:visibility="collapse"')
    roster = read(ods_of(body + row(["Zed", 1], '<table:table-cell table:formula="of:=1"/>')))
    assert [row.values.get("player") for row in roster.candidates] == ["Ana", "Ana", None]
    assert "no saved value" in roster.candidates[2].faults[0]
    assert roster.remarks == ["Row 4 (Yam) is hidden or struck out, and is skipped."]


def test_a_worksheets_row_that_is_struck_out_is_not_read():
    book = openpyxl.Workbook()
    for row in (*ROWS, ["Yam", 1, 1]):
        book.active.append(row)
    book.active["A4"].font = openpyxl.styles.Font(strike=True)
    book.save(saved := io.BytesIO())
    assert toons(saved.getvalue()) == TOONS
    assert read(saved.getvalue()).remarks == [
        "Row 4 (Yam) is hidden or struck out, and is skipped."
    ]


def test_a_workbooks_formula_error_is_not_read_as_empty():
    (row,) = read(xlsx(Cast=[[*ROWS[0], "XP"], [1930, 3.0, 2, "#DIV/0!"]])).candidates
    assert row.values["name"] == "1930"
    assert "XP holds the formula error #DIV/0!" in row.faults[0]


@pytest.mark.parametrize("start", [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"])
def test_a_workbook_that_is_cut_short_is_called_damaged(start):
    assert "damaged" in refusal(start + b" cut short")


def test_too_long_a_worksheet_is_refused_and_never_cut_off():
    assert "over 1,000 rows" in refusal(xlsx(Cast=ROWS + ROWS[1:] * 600))


def test_a_zip_bomb_is_refused_unopened():
    assert "unpacks to over 50 MB" in refusal(zipped({"xl/workbook.xml": bytes(51_000_000)}))


@pytest.mark.skipif(sys.platform != "linux", reason="Windows and macOS lack a limit on data size")
def test_a_tiny_file_with_a_vast_sheet_is_refused():
    assert "too vast" in refusal(ods([["x"] * 30], repeated=1_000_000))
