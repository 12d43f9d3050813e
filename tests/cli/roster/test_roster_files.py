"""Rosters in text, as spreadsheets and editors save them."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkledger import BadUsage, Refused
from inkledger_cli.roster.reading import read_roster
from tests.cli.roster.rosters import ROWS, TOONS, read, refusal, toons

PLAIN = "Name,Might,Willpower\nZoë,3,2\nSeñor Fuse,1,4\n"


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", " , "),
        f"```csv\n{PLAIN}```\n",
        "sep=;\n" + PLAIN.replace(",", ";"),
        '"Friday" night, the cast\nName: to be decided\n\n' + PLAIN,
        PLAIN.replace("\n", "\n,,\n\n"),
        PLAIN.replace("Name,Might,Willpower", " CHARACTER ,might*,Will-Power (1-5)"),
        PLAIN.replace("3,2", "3.0,2.00E+00"),
        PLAIN.replace(",", ";").replace("3;2", "3,0;２"),
        PLAIN.replace("2\n", "2\nName,Might,Willpower\n# late arrivals\n"),
        PLAIN + "Total,4,6\nAverage,2,3\n",
        ",Willpower,Toon,Might\n,2,Zoë,3\n,4,Señor Fuse,1",
    ],
)
def test_the_layout_of_a_text_file_does_not_matter(text):
    assert toons(text) == TOONS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Zoë", "Señor", "Åsa", "João", "O’Hara", "½ Pint™", "Groß"])
def test_a_short_file_keeps_its_accents(name, encoding):
    data = f"Name\tMight\tWillpower\r\n{name}\t3\t2\r\n".encode(encoding)
    assert toons(data)[0]["name"] == name


def test_another_code_page_is_named_and_the_default_is_never_silent():
    data = "Name,Might,Willpower\nЖора,1,1".encode("cp1251")
    assert "--encoding" in read(data).remarks[0]
    assert toons(data, encoding="Windows-1251")[0]["name"] == "Жора"
    assert toons(PLAIN.encode("mac-roman"), encoding="macroman") == TOONS
    assert toons(PLAIN.encode("utf-16-le"), encoding="utf-16le") == TOONS
    with pytest.raises(BadUsage):
        read(data, encoding="klingon")


def test_name_beside_character_is_the_player():
    roster = read("Name,Character,Might,Willpower\nAna,Zoë,3,2")
    assert roster.candidates[0].values == TOONS[0] | {"player": "Ana"}
    assert '"Name" as the player' in roster.remarks[0]
    roster = read("Name,Toon,Player,Might,Willpower\nx,Zoë,Ana,3,2")
    assert (roster.candidates[0].values, roster.ignored) == (TOONS[0] | {"player": "Ana"}, ["Name"])


def test_ignored_columns_are_named_even_without_a_heading():
    assert read("Name,Snack,,Might,Willpower,\nZoë,pie,x,3,2,").ignored == ["Snack", "column 3"]


def test_toons_with_names_like_comments_and_totals_are_kept():
    text = "Name,Might,Willpower,Player\n#1 Fan,0,0,\nTotal,1,1,Ana"
    assert [toon["name"] for toon in toons(text)] == ["#1 Fan", "Total"]


@pytest.mark.parametrize("number", ["3.000", "1,500"])
def test_a_number_that_could_be_two_is_not_guessed(number):
    (row,) = read(f"Name;Might;Willpower;XP\nZoë;3;2;{number}").candidates
    assert "could be two numbers" in row.faults[0]


NOTE = """---
tags: [cast]
---
## Toons
Our cast, so far:

| **Name** | Might | Willpower | Shtick |
|:--|--:|:-:|---|
| [[people/zoe\\|Zoë]] | 3 | 2 | "Either" \\| *or*<br>both |
| [Señor Fuse](fuse.md) | `1` | 4 |

More to come, perhaps.
"""


def test_a_markdown_note_is_read_as_it_is_shown():
    assert toons(NOTE) == [TOONS[0] | {"shtick": '"Either" | or both'}, TOONS[1]]
    (row, _) = read(NOTE.replace('" \\|', '" |')).candidates
    assert (row.row, "more cells" in row.faults[0]) == (9, True)


@pytest.mark.parametrize(
    "rows",
    [
        "| Zoë %%a spy%% | 3 <!-- was 2 --> | 2 | %% ask Ana %%",
        "| ![[zoe.png\\|60]] [[Zoë]] | 3 | 2 |",
        '| ![a portrait](zoe.png) Zoë <img src="zoe.png"> | 3 | 2 |',
        "<!-- | The Eraser | 5 | 5 | -->\n| Zoë | 3 | 2 |",
        "%%\n| The Eraser | 5 | 5 |\n%%\n| Zoë | 3 | 2 |",
    ],
)
def test_comments_and_pictures_are_no_part_of_a_markdown_roster(rows):
    hidden = "%%\n\nName|Might|Willpower\n-|-|-\nGrimsby|1|1\n\n%%"
    note = f"Name|Might|Willpower\n-|-|-\n{rows}\n| Señor Fuse | 1 | 4 |\n\n{hidden}"
    assert toons(note) == TOONS


def test_a_markdown_roster_that_is_all_comment_has_no_toons():
    assert "Might" in refusal("%%\n\nName|Might|Willpower\n-|-|-\nGrimsby|1|1\n\n%%")


def test_a_note_with_comments_is_never_read_as_plain_cells():
    with pytest.raises(Refused, match="no Markdown table"):
        read_roster(b"|Name|Might|Willpower|Shtick|\n|Mo|1|1|Late %%a spy%%|", "cast.md")


def test_two_headings_with_rosters_need_a_choice():
    note = NOTE + "## Villains\nName|Might|Willpower\n-|-|-\nGrimsby|1|1\n"
    assert '"Toons" and "Villains"' in refusal(note)
    assert [toon["name"] for toon in toons(note, worksheet="villains")] == ["Grimsby"]


@pytest.mark.parametrize("between", ["\r\n", ""])
def test_joined_exports_keep_their_own_headers(between):
    one, two = "\ufeffName,Might,Willpower\r\nZoë,3,2", '\ufeff"Will",Toon,Might\r\n4,Señor Fuse,1'
    assert toons(one + between + two) == TOONS


@pytest.mark.parametrize("shtick", ['"Trust me," he says', '"Never closed'])
def test_in_plain_tsv_a_quote_is_only_text(shtick):
    text = f'Name\tMight\tWillpower\tShtick\nZoë\t3\t2\t{shtick}\nMo\t1\t1\tIs 12"\n'
    assert [toon["shtick"] for toon in toons(text)] == [shtick, 'Is 12"']


@pytest.mark.parametrize(
    ("headings", "xp"),
    [
        ("Experience,Available XP", 15),
        ("Total XP,XP (unspent)", 15),
        ("Total XP,XP", 15),
        ("XP,Remaining", 15),
        ("Total XP,Left", 15),
        ("Total XP,Spent XP", None),
    ],
)
def test_xp_is_what_is_left_to_spend(headings, xp):
    roster = read(f"Name,Might,Willpower,{headings}\nZoë,3,2,110,15")
    assert roster.candidates[0].values.get("xp") == xp
    assert xp or "No XP is read" in roster.remarks[0]


def test_xp_beside_spent_xp_is_not_guessed():
    assert "all the XP earned or" in refusal("Name,Might,Willpower,XP,XP spent\nZoë,3,2,110,95")
    assert "all the XP earned or" in refusal("Name,Might,Willpower,XP,Spent\nZoë,3,2,110,95")


@pytest.mark.parametrize("heading", ["PC Name", "Char. Name", "Character’s Name"])
def test_any_heading_for_the_toon_makes_name_the_players(heading):
    (toon,) = toons(f"Name,{heading},Might,Willpower\nAna,Zed,2,3")
    assert (toon["name"], toon["player"]) == ("Zed", "Ana")


def test_closing_sums_are_skipped_but_not_a_toon_called_max():
    text = PLAIN + "Average Joe,1,1\nMax,1,1\nParty total,6,8\nAvg.,2,2\nMax,3,4"
    assert [toon["name"] for toon in toons(text)][2:] == ["Average Joe", "Max"]


def test_what_is_struck_out_is_not_read():
    note = "|Name|Might|Willpower|\n|-|-|-|\n|Zoë|~~1~~ 3|2|\n|~~Yam~~|1|1|\n|Señor Fuse|1|4|"
    assert toons(note) == TOONS
    assert read(note).remarks == ["Row 4 (Yam) is hidden or struck out, and is skipped."]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "no header row"),
        (b"Zo\xc3\xab,3,2", "no header row"),
        (b"Name,Might\nZed,3", "row 1 of cast lacks Willpower"),
        (b"Name,Might,Willpower\n\n", "no toons"),
        (b"Name,Might,Willpower,Armor,Armour\nZed,1,1,1,2", "mean the same thing"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a workbook, nor text"),
    ],
)
def test_a_file_that_is_no_roster_is_told_why(data, words):
    assert words in refusal(data)


def test_too_many_rows_are_refused_and_never_cut_off():
    assert len(read(PLAIN + "Zed,1,1\n" * 998).candidates) == 1000
    assert "over 1,000 rows" in refusal(PLAIN + "Zed,1,1\n" * 999)
    assert "over 1,000 rows" in refusal(PLAIN + "# filler\n" * 2000 + "Zed,1,1")


def test_a_vast_markdown_note_is_refused_unparsed():
    assert "characters of Markdown" in refusal(NOTE * 1000)


_PIECES = st.sampled_from([*',;\t"\n\r#-.0359 \0ë', "Name", "Toon", "Might", "Willpower", "e9"])
_SOUP = st.lists(_PIECES, max_size=30).map("".join)


@settings(max_examples=300)
@given(st.sampled_from(["", "Name,Might,Willpower\n"]), st.binary() | _SOUP.map(str.encode))
def test_any_bytes_give_a_roster_or_a_clear_refusal(header, rest):
    try:
        roster = read(header.encode() + rest)
    except Refused as error:
        assert "cast" in error.message and error.hint
    else:
        assert roster.candidates
        assert all(row.faults or row.command().name for row in roster.candidates)


_NAMES = st.text(st.sampled_from([*"abZë猫,;|\"'<>=#"]), max_size=8).map("Z{}".format)


@given(
    st.lists(st.tuples(_NAMES, st.integers(0, 99), st.integers(0, 99)), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_a_spreadsheet_writes_is_read_back(rows, separator, quoting, encoding):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator, quoting=quoting).writerows([ROWS[0], *rows])
    assert [tuple(toon.values()) for toon in toons(saved.getvalue().encode(encoding))] == rows
