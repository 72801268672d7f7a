import io
import re
from zipfile import ZipFile

import openpyxl
import pytest
import xlsxwriter

from arena.courses import gradebooks
from arena.courses.columns import read_layout
from arena.courses.rosters import roster_of
from arena.spreadsheets import InvalidTable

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


def test_another_tasks_column_is_not_chosen_for_being_empty():
    data = b"Name,Quiz (3),Final Exam (12)\nPoints Possible,5,10\nAda,4,"
    assert gradebooks.likely_column(read_layout(data), "Bot") is None


def test_only_a_decision_in_words_is_a_ruling():
    cells = ["EX", "Excused", "", "-", "7,5", "85 %", "Needs Grading"]
    assert list(filter(gradebooks.is_ruling, cells)) == ["EX", "Excused"]


def test_moodles_column_is_found_behind_its_kind():
    data = b"Name,Assignment: Bots (Real),Assignment: Bot (Real)\nAda,-,-"
    assert gradebooks.likely_column(read_layout(data), "Bot") == 2


def test_full_marks_may_have_a_mark_for_thousands():
    data = b"Name;A [Total Pts: 1,000 Score];B;C;D\nPoints Possible;;1,000.00;1.000,00;10,000\nAda"
    layout = read_layout(data)
    assert [gradebooks.full_marks(layout, at) for at in (1, 2, 3, 4)] == [1000, 1000, 1000, 10]


def test_bytes_that_an_encoding_would_not_give_back_are_kept():
    data = "氏名,学籍番号,点\r\n山田 花子".encode("cp932") + b"\xfb\xfc,17"
    assert filled(data, 2) == data + b",7.5"


def test_a_new_column_goes_last_or_before_brightspaces_end_mark():
    assert filled(b"Name,ID\nAda,1\nBo\n", None) == b'Name,ID,"\'=Bots, 1"\nAda,1,7.5\nBo,,\n'
    assert filled(b"ID,End-of-Line Indicator\n#1,#", None) == (
        b'ID,"\'=Bots, 1 Points Grade",End-of-Line Indicator\n#1,7.5,#'
    )


SHEET, BOOK = "xl/worksheets/sheet2.xml", "xl/workbook.xml"
GRADES = {3: 7.5, 5: 2 / 3, 6: 10}


def workbook(change=lambda xml: xml):
    """The grades go in column C, whose cells are formatted, missing, and text."""
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet("Notes").write("A1", "Keep me")
        sheet = book.add_worksheet("Class")
        sheet.write_row("A2", ["Name", "ID", "Bot", "Twice"])
        for line, name in zip(GRADES, ("Ada", "Bo", "Cy"), strict=True):
            sheet.write_row(f"A{line}", [name, line])
            sheet.write_formula(f"D{line}", f"=2*B{line}", value=2 * line)
        sheet.write_blank("C3", None, book.add_format({"num_format": "0.0"}))
        sheet.write("C6", "-")
        sheet.merge_range("A7:B7", "")
        sheet.insert_textbox("F2", "A drawing")
    with ZipFile(changed := io.BytesIO(), "w") as archive:
        for name, part in parts(content.getvalue()).items():
            archive.writestr(name, change(part.decode()) if name in (SHEET, BOOK) else part)
    return changed.getvalue()


def parts(data):
    archive = ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def filled_workbook(data, place):
    return gradebooks.fill(data, read_layout(data), gradebooks.Target(place, "=A & <B>"), GRADES)


def sheet_of(data, **how):
    return openpyxl.load_workbook(io.BytesIO(data), read_only=True, **how)["Class"]


WRITERS = {
    "as Excel": lambda xml: xml,
    "with prefixes": lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace(
        "xmlns=", "xmlns:x="
    ),
    "with few addresses": lambda xml: re.sub(r' r="([ABC]\d|3|6)"(?<!"C6")', "", xml),
    "with no calculation settings": lambda xml: re.sub("<calcPr.*?>", "", xml),
    "with no calculation asked for": lambda xml: xml.replace('OnLoad="1"', 'OnLoad="0"'),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_only_the_cells_of_the_grades_change_in_a_workbook(writer):
    after = filled_workbook(before := workbook(WRITERS[writer]), 2)
    rows = [row for row in sheet_of(after, data_only=True).values if any(row)]
    assert rows[1:] == [("Ada", 3, 7.5, 6), ("Bo", 5, 0.67, 10), ("Cy", 6, 10, 12)]
    sheet = sheet_of(after)
    assert (sheet["C3"].number_format, sheet["D3"].value) == ("0.0", "=2*B3")

    old, new = parts(before), parts(after)
    assert re.search(rb'sheets><(x:)?calcPr[^>]* fullCalcOnLoad="1"/></', new[BOOK])
    assert new[SHEET].partition(b'<row r="7"')[2] == old[SHEET].partition(b'<row r="7"')[2]
    assert {"xl/drawings/drawing1.xml", "xl/sharedStrings.xml"} < old.keys() == new.keys()
    assert {name for name in old if old[name] != new[name]} <= {SHEET, BOOK}


def test_only_the_formulas_that_depend_on_the_grades_lose_their_results():
    outdated = ["=SUM('A''s'!$B:$C)", "=A1*2", "=SUM(Grades)", '=INDIRECT("C3")', "{=MAX(A1:A2)}"]
    current = ["=SUM('A''s'!B3:B6)", "=F1&H2"]
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet("A's").write_column("A2", ["Name", "Ada", "Bo", "Cy", "Di"])
        book.define_name("Grades", "='A''s'!$C$3:$C$6")
        summary = book.add_worksheet("Class")
        for at, formula in enumerate(outdated + current):
            summary.write_formula(0, at, formula, value=9)
    after = filled_workbook(content.getvalue(), 2)
    assert list(sheet_of(after, data_only=True).values) == [(None,) * 5 + (9, 9)]
    assert sheet_of(after)["B1"].value == "=A1*2"


def test_a_workbooks_new_column_has_its_title_as_text():
    sheet = sheet_of(filled_workbook(workbook(), None))
    assert [row[4] for row in sheet.values][1:6] == ["=A & <B>", 7.5, None, 0.67, 10]
    assert sheet["E2"].data_type == "s"


def test_a_formula_or_a_merged_cell_is_not_overwritten():
    with pytest.raises(InvalidTable, match="D3 has a formula"):
        filled_workbook(workbook(), 3)
    with pytest.raises(InvalidTable, match="C5 is merged"):
        filled_workbook(workbook(lambda xml: xml.replace('ref="A7:B7"', 'ref="B5:C5"')), 2)
