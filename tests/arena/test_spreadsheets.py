import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.spreadsheets import InvalidTable, Row, csv_file, csv_line, decode, read_rows, safe_cell


@pytest.mark.parametrize(
    "text", ["=1", "+1", "-1", "@a", " =1", "\t=1", "\uff1d1", "a;=1", 'a;"=1']
)
def test_no_delimiter_makes_a_formula_of_a_safe_cell(text):
    for cell in re.split("[;\t]", safe_cell(text)):
        assert not cell.strip('" ').startswith(tuple("=+-@\uff1d"))


def test_ordinary_cells_are_written_as_they_are():
    assert csv_line(["o'neil-2", -5, None, True, "a,b"]) == 'o\'neil-2,-5,,1,"a,b"\r\n'


@settings(max_examples=100)
@given(st.text("a=-'\",;\t\r\n é").map(str.strip))
def test_text_comes_back_as_it_was(text):
    [row] = read_rows(csv_line(["id", "name"]) + csv_line([1, text]), ["id", "name"])
    assert row.text("name") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_needs_no_guess(encoding):
    assert decode("name\nZoë 将軍".encode(encoding)) == ("name\nZoë 将軍", None)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Zoë", "cp1252"),
        ("Générale\nHélène Lefèvre", "cp1252"),
        ("Jürgen Müller", "cp1252"),
        ("林", "cp932"),
        ("Student ID,Email\n山田 太郎,1,s1@example.edu\n佐藤 健,2,s2@example.edu", "cp932"),
        ("将軍", "cp932"),
        ("ボット", "cp932"),
    ],
)
def test_a_legacy_encoding_is_guessed_and_owned_up_to(text, encoding):
    assert decode(f"name\n{text}\n".encode(encoding)) == (f"name\n{text}\n", encoding)


def test_an_encoding_can_be_named():
    assert decode("Царь".encode("cp1251"), "cp1251") == ("Царь", None)


@pytest.mark.parametrize(
    ("data", "encoding", "complaint"),
    [
        (b"PK\x03\x04", None, "workbook"),
        (b"\xff\xfea", None, "not valid utf-16"),
        (b"a", "klingon", "not a text encoding"),
    ],
)
def test_what_is_not_text_is_refused(data, encoding, complaint):
    with pytest.raises(InvalidTable, match=complaint):
        decode(data, encoding)


def test_titles_blank_rows_and_the_spelling_of_the_header_make_no_difference():
    header = " Team ID ;NAME;Note"
    text = f'sep=;\rNames, by team\r\r{header}\r1; "a\rb"\r;;\r{header}\r2;c;d;;\r'
    rows = [row for row in read_rows(text, ["team_id", "name"]) if not row.above_header]
    assert [(row.line, row.integer("team_id"), row.text("name")) for row in rows] == [
        (5, 1, "a\rb"),
        (9, 2, "c"),
    ]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("1,2\n", "no line is a header with id, name"),
        ("id,name,Name\n", "line 1: two columns are named name"),
        ("id,name\n1,Doe, Jo\n", "line 2 has more cells than the header"),
        ('id,name\n1,"a\n2,b\n', "line 2: a quote is never closed"),
        ('id,name\n1,"' + "a\n" * 100_000, "line 2: a quote is never closed"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_table_is_refused(text, complaint):
    with pytest.raises(InvalidTable, match=complaint):
        list(read_rows(text, ["id", "name"]))


@pytest.mark.parametrize(
    "cell", ["1234", "1,234", "1.234", "1\u202f234", "1'234", "1234.0", "1.234,00", "1,234E+03"]
)
def test_whole_numbers_may_be_formatted(cell):
    assert Row(1, {"id": cell}).integer("id") == 1234


@pytest.mark.parametrize(
    "cell", ["", "1.5", "12,34", "-1", "1.23E+03", "1.55E+01", "9" * 19, "###"]
)
def test_other_numbers_are_refused(cell):
    with pytest.raises(InvalidTable, match=r"line 3: id is .* whole number"):
        Row(3, {"id": cell}).integer("id")


def test_booleans_may_be_in_the_spreadsheets_language_but_not_vague():
    cells = ["TRUE", "Wahr", "1,00", "FAUX", "0.0"]
    assert [Row(1, {"on": cell}).boolean("on") for cell in cells] == [True] * 3 + [False] * 2
    with pytest.raises(InvalidTable, match="Write 1 or 0"):
        Row(1, {"on": "10"}).boolean("on")


def test_a_file_has_a_byte_order_mark_only_where_excel_needs_one():
    assert csv_file([["rank", "name"], [1, "ada"]]) == b"rank,name\r\n1,ada\r\n"
    assert csv_file([["山田"]]) == "\ufeff山田\r\n".encode()
