import io

import openpyxl
import pytest

from arena.courses import gradebooks
from arena.courses.columns import read_layout
from arena.courses.rosters import roster_of

# Each file has @ where the grade goes, and 10 as its full marks.
FILES = {
    "Canvas": (
        "Student,ID,SIS User ID,Quiz (1),Bot (44),Final Score\n"
        "    Points Possible,,,5.00,10.00,(r)\n"
        '"Núñez, Ada",5,0017,"a ""b""\nc",@,=1+1\n\n"Student, Test",6,,,,',
        "utf-8",
        "7.5",
    ),
    "Blackboard": (
        '\ufeff"Last Name"\t"Student ID"\t"Bot [Total Pts: 10 Score] |9"\r\n'
        '"Núñez"\t"0017"\t"@"\r\n',
        "utf-16-be",
        "7.5",
    ),
    "Brightspace": (
        "\ufeffOrgDefinedId,Bot Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\r#17,@,#",
        "utf-8",
        "7.5",
    ),
    "Moodle in German": (
        'Vollständiger Name,Bewertung,Bestwertung\r\n"Ada Núñez",@,"10,00"\r\n',
        "cp1252",
        '"7,5"',
    ),
    "Excel in German": (
        "sep=;\nName;Bot <MaxPoints:10>;x\n Ada Núñez ;@;007\n;;\n",
        "cp1252",
        "7,5",
    ),
}


def filled(data, place):
    layout = read_layout(data)
    target = gradebooks.Target(place, "=Bots, 1", gradebooks.decimal_mark(layout))
    return gradebooks.fill(data, layout, target, {roster_of(layout).students[0].line: 7.5})


@pytest.mark.parametrize("platform", FILES)
def test_only_the_cell_of_the_grade_changes(platform):
    text, encoding, grade = FILES[platform]
    data = text.replace("@", "").encode(encoding)
    layout = read_layout(data)
    place = gradebooks.likely_column(layout, "Bot")
    assert gradebooks.full_marks(layout, place) == 10
    assert filled(data, place) == text.replace("@", grade).encode(encoding)


def test_the_only_empty_column_for_grades_is_offered_and_a_full_one_is_not():
    data = b"Quiz,Name,Task\n5,Points Possible,10\n4,Ada,%s"
    assert gradebooks.likely_column(read_layout(data % b""), "Bot") == 2
    assert gradebooks.likely_column(read_layout(data % b"9"), "Bot") is None


def test_bytes_that_an_encoding_would_not_give_back_are_kept():
    data = "氏名,学籍番号,点\r\n山田 花子".encode("cp932") + b"\xfb\xfc,17"
    assert filled(data, 2) == data + b",7.5"


def test_a_new_column_goes_last_or_before_brightspaces_end_mark():
    assert filled(b"Name,ID\nAda,1\nBo\n", None) == b'Name,ID,"\'=Bots, 1"\nAda,1,7.5\nBo,,\n'
    assert filled(b"ID,End-of-Line Indicator\n#1,#", None) == (
        b'ID,"\'=Bots, 1 Points Grade",End-of-Line Indicator\n#1,7.5,#'
    )


def test_a_workbook_keeps_its_other_sheets_formulas_and_formats():
    book = openpyxl.Workbook()
    for row in (["Name", "ID", "Twice"], ["Ada", 17, "=2*B2"]):
        book.active.append(row)
    book.active["B2"].number_format = "0000"
    book.create_sheet("Notes")["A1"] = "Keep me"
    book.save(content := io.BytesIO())
    book = openpyxl.load_workbook(io.BytesIO(filled(content.getvalue(), None)))
    sheet = book.active
    assert list(sheet.values) == [("Name", "ID", "Twice", "=Bots, 1"), ("Ada", 17, "=2*B2", 7.5)]
    assert (sheet["D1"].data_type, sheet["B2"].number_format) == ("s", "0000")
    assert book["Notes"]["A1"].value == "Keep me"
