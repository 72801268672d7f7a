import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.courses.columns import read_layout
from arena.courses.rosters import Student, roster_of
from arena.courses.sheets import MAX_BYTES, MAX_STUDENTS
from arena.spreadsheets import InvalidTable
from tests.arena.bundles.archives import zipped

HEADER = "Name,Student ID,Email\n"
ADA = "Ada Núñez,0017,ada@example.edu\n"


def read_roster(data):
    return roster_of(read_layout(data))


EXPORTS = {
    "PrairieLearn": (
        b"UID,UIN,Name,Role\nbo@example.edu,A0018,Bo Bell,Student\n",
        Student(2, "Bo Bell", "A0018", "bo@example.edu", "", ""),
    ),
    "a registry with preferred names": (
        b"Course,Last Name,Preferred/First Name,Campus ID\n101,Bell,Bo,bbell\n",
        Student(2, "Bo Bell", "", "", "bbell", ""),
    ),
    "a registry with short titles": (
        b"ACCT,SNUM,CWL,LAST,PREF_NAME\na1b2,1018,bbell,Bell,Bo\nTotal,1018\n",
        Student(2, "Bo Bell", "1018", "", "bbell", ""),
    ),
    "a registry with legal names": (
        b"Legal First Name,First Name,Legal Last Name,Stu Num,UID\nBoris,Bo,Bell,1018,bb123\n",
        Student(2, "Bo Bell", "1018", "", "bb123", ""),
    ),
    "WeBWorK": (
        b"# Field order: student_id,last_name,first_name,status,user_id\n"
        b"0018,Bell,Bo,C,bo\n0019,Ng,Cy,D,cy\n",
        Student(2, "Bo Bell", "0018", "", "bo", ""),
    ),
    "Moodle": (
        '"First name","Last name","ID number","Email address",Groups\n'
        "Ada,Núñez,0017,Ada@Example.edu,Red\n".encode("utf-8-sig"),
        Student(2, "Ada Núñez", "0017", "ada@example.edu", "", "Red"),
    ),
    "Canvas": (
        b"Student,ID,SIS User ID,SIS Login ID,Section,Quiz (12)\n,,,,,Manual Posting\n"
        b'    Points Possible,,,,,10\n"Bell, Bo",5,0018,bo@example.edu,A,9\n'
        b'"Student, Test",6,,0a1b2c,A,\n',
        Student(4, "Bell, Bo", "0018", "bo@example.edu", "bo@example.edu", ""),
    ),
    "Blackboard": (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\r\n'
        '"Bell"\t"Bo"\t"bb1"\t"0018"\r\n'.encode("utf-16"),
        Student(2, "Bo Bell", "0018", "", "bb1", ""),
    ),
    "Google Classroom": (
        b"Last Name,First Name,Email Address,Quiz\nDate,,,1 May\nPoints,,,100\n"
        b"Bell,Bo,bo@example.edu,90\n",
        Student(4, "Bo Bell", "", "bo@example.edu", "", ""),
    ),
    "a Japanese registry": (
        "履修者名簿\r\n担当,氏名\r\n\r\nNo.,学籍番号,氏\u3000名,班\r\n"
        "1,\uff12\uff11E1234,髙橋\u3000一,1班\r\n".encode("cp932"),
        Student(5, "髙橋 一", "21E1234", "", "", "1班"),
    ),
    "Moodle in Japanese": (
        "名,姓,メールアドレス\n太郎,山田,taro@example.ac.jp\n".encode(),
        Student(2, "山田 太郎", "", "taro@example.ac.jp", "", ""),
    ),
    "Excel in German": (
        'sep=;\nE-MAIL;name;Vorname;Matrikelnummer\n;;;\n-;Dürr;Cy;="0019"\n'.encode("cp1252"),
        Student(4, "Cy Dürr", "0019", "", "", ""),
    ),
    "Brightspace": (
        b"OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
        b"#0018,#bb1,Bell,Bo,#\n#9,#Demo.Student,ZZStudent,ZZDemo,#\n",
        Student(2, "Bo Bell", "0018", "", "bb1", ""),
    ),
    "Canvas with split names": (
        b"LastName,FirstName,ID,SIS User ID,SIS Login ID\n  Points Possible,,,,\n"
        b"Bell,Bo,5,0018,bb1\nStudent,Test,6,,0a1b2c\n",
        Student(3, "Bo Bell", "0018", "", "bb1", ""),
    ),
    "GitHub Classroom": (
        b"identifier,github_username,github_id,name\n0018,,,\n",
        Student(2, "0018", "0018", "", "", ""),
    ),
    "Gradescope": (
        b"Name,SID,Role\nBo Bell,0018,Student\nCy,1,Instructor\nDi,2,TA\n",
        Student(2, "Bo Bell", "0018", "", "", ""),
    ),
    "Moodle in German": (
        b"Vorname;Nachname;ID-Nummer;Gruppen\nBo;Bell;0018;Rot\n",
        Student(2, "Bo Bell", "0018", "", "", "Rot"),
    ),
    "Moodle's worksheet": (
        b"Identifier,Full name,Email address,Group\n"
        b"Participant 9,Bo Bell,bo@example.edu,Default group\n",
        Student(2, "Bo Bell", "", "bo@example.edu", "", ""),
    ),
    "a whole name beside its half": (
        b"Name,Last name,Student ID\nBo Bell,Bell,123 456 789\n",
        Student(2, "Bo Bell", "123 456 789", "", "", ""),
    ),
    "no header": (
        b"Bell, Bo;bo@example.edu;student\n",
        Student(1, "Bell, Bo", "", "bo@example.edu", "", ""),
    ),
    "a heading and no header": (
        b"Year,2027\nBo Bell,,bo@example.edu",
        Student(2, "Bo Bell", "", "bo@example.edu", "", ""),
    ),
    "no header and no email": (b"0018,Bo,Bell,student", Student(1, "Bo Bell", "0018", "", "", "")),
    "titles in another language": (
        "Nimi,Sähköposti\nBo Bell,bo@example.edu".encode(),
        Student(2, "Bo Bell", "", "bo@example.edu", "", ""),
    ),
    "a list of names": (b"name\nBo Bell\n", Student(2, "Bo Bell", "", "", "", "")),
    "an empty column of IDs": (
        b"Name,ID number\nBo Bell,\n",
        Student(2, "Bo Bell", "", "", "", ""),
    ),
    "a copy from a page": (
        "Name,ID\nPoints\xa0Possible,\nBo Bell,18\n---,---\nTotal,18".encode(),
        Student(3, "Bo Bell", "18", "", "", ""),
    ),
    "a mail program": (
        b"email\nBo <bo@example.edu>",
        Student(2, "bo@example.edu", "", "bo@example.edu", "", ""),
    ),
}


@pytest.mark.parametrize("source", EXPORTS)
def test_a_roster_is_read_as_its_platform_saves_it(source):
    data, student = EXPORTS[source]
    roster = read_roster(data)
    assert (roster.students, roster.problems) == ([student], [])


def test_a_workbook_is_read_as_it_is_shown_from_the_sheet_with_the_students():
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me first"
    sheet = book.create_sheet("Class")
    for row in (["Games 101"], [], ["Name", "SID"], ["Ada", 17], ["Bo", 20240018.0, "repeats"]):
        sheet.append(row)
    sheet["B4"].number_format = "0000"
    book.save(content := io.BytesIO())
    roster = read_roster(content.getvalue())
    assert [each[:3] for each in roster.students] == [(4, "Ada", "0017"), (5, "Bo", "20240018")]
    assert "Only the sheet 'Class' is read." in roster.notes


def xlsx_of(sheets):
    book = openpyxl.Workbook()
    for state, rows in sheets.items():
        sheet = book.create_sheet(state)
        sheet.sheet_state = state
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def ods_of(sheets):
    def tag(name, inside="", attributes=""):
        return f"<{name} {attributes}>{inside}</{name}>"

    def cell(text):
        return tag("table:table-cell", tag("text:p", text), 'office:value-type="string"')

    styles = tables = ""
    for state, rows in sheets.items():
        shown = f'table:display="{str(state == "visible").lower()}"'
        properties = tag("style:table-properties", attributes=shown)
        styles += tag("style:style", properties, f'style:name="{state}" style:family="table"')
        body = "".join(tag("table:table-row", "".join(map(cell, row))) for row in rows)
        tables += tag("table:table", body, f'table:name="{state}" table:style-name="{state}"')
    document = tag("office:automatic-styles", styles) + tag("office:spreadsheet", tables)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", tag("manifest:manifest"))
        archive.writestr("content.xml", tag("office:document-content", document))
    return content.getvalue()


@pytest.mark.parametrize("saved", [xlsx_of, ods_of])
def test_a_hidden_sheet_is_not_read(saved):
    last_term = [["Name", "SID", "Email"], ["Cy", "3", "cy@example.edu"]]
    roster = read_roster(saved({"hidden": last_term, "visible": [["Name", "SID"], ["Ada", "17"]]}))
    assert [each[:3] for each in roster.students] == [(2, "Ada", "17")]


def test_one_far_cell_is_refused_and_takes_none_of_our_memory():
    far = (
        '<table:table-row table:number-rows-repeated="48000"><table:table-cell/></table:table-row>'
        '<table:table-row><table:table-cell table:number-columns-repeated="1000"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    near = zipfile.ZipFile(io.BytesIO(ods_of({"visible": [["Name", "SID"], ["Ada", "17"]]})))
    end = b"</table:table>"
    files = {name: near.read(name).replace(end, far.encode() + end) for name in near.namelist()}
    with pytest.raises(InvalidTable, match="far from the table"):
        read_roster(zipped(files))


def test_corrections_outrank_the_guess_and_find_the_header():
    data = b"Kurssi 2027\nNimi,Tunnus,ID\nBo Bell,bb1,5\n"
    layout = read_layout(data, corrections={"nimi": "name", "tunnus": "username", "id": ""})
    assert roster_of(layout).students == [Student(3, "Bo Bell", "", "", "bb1", "")]


def test_what_is_assumed_or_passed_over_is_told():
    notes = " ".join(read_roster(("Class list\n" + HEADER + ADA).encode("cp1252")).notes)
    assert all(part in notes for part in ("cp1252", "Line 1 is above", '"Student ID"'))


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("Bo,0017,", 'Line 2 has the same student id, "0017"'),
        ("Bo,,ADA@example.edu", "Line 2 has the same email"),
        ("Bo,,", "no student id or email"),
        ("Bo,1,bo@example", "not one email address"),
        ("Bo,1,a@example.edu; b@example.edu", "not one email address"),
        ("Bo,1.23E+09,", 'turned the student id into "1.23E+09"'),
        ('Bo,"1,23E+09",', "turned the student id"),
        ('Bo,"20,240,018",', "turned the student id"),
        ("Bo,#N/A,", "garbled"),
        ("B\0o,1,", r'"B\x00o" is garbled'),
        ("Bell, Bo,1,bo@example.edu", "more cells than the header"),
        ('"Bo,1,\nCy",2,', "several lines"),
        ("B" * 200 + ",1,", "over 150 characters"),
    ],
)
def test_a_bad_row_is_named_and_the_others_are_kept(row, complaint):
    roster = read_roster(f"{HEADER}{ADA}{row}\nDi,20.0,\n".encode())
    [problem] = roster.problems
    assert (problem.line, complaint in problem.message) == (3, True)
    assert [student.student_id for student in roster.students] == ["0017", "20"]


REFUSED = {
    "workbook": b"PK\3\4\x14\0",
    "no line near the top is a header": b"Dear class,\nthe deadline has moved.",
    "not a table": b"%PDF-1.7",
    "is empty": b"\n,,\n",
    "no student follows": HEADER.encode(),
    'two columns are titled "email"': b"Email,email\na@example.edu,b@example.edu",
    "line 2: a quote is never closed": f'{HEADER}"{ADA}{ADA}'.encode(),
    "over 4 MiB": bytes(MAX_BYTES + 1),
    "over 5,000 rows": b"id\n" + b"\n".join(b"%d" % n for n in range(MAX_STUDENTS + 1)),
}


@pytest.mark.parametrize("complaint", REFUSED)
def test_a_file_that_is_no_roster_is_refused(complaint):
    with pytest.raises(InvalidTable, match=complaint):
        read_roster(REFUSED[complaint])


@settings(max_examples=100)
@given(st.binary() | st.text('a1@.,;"\t\r\n\0\x1b').map(lambda text: (HEADER + text).encode()))
def test_any_bytes_give_our_own_error_or_text_that_is_safe_to_store(data):
    try:
        roster = read_roster(data)
    except InvalidTable:
        return
    texts = [*roster.notes, *(problem.message for problem in roster.problems)]
    texts += [text for student in roster.students for text in student[1:]]
    assert not {"\0", "\x1b"} & set("".join(texts))
    assert all(student.name for student in roster.students)


@pytest.mark.parametrize("status", ["D", "Dropped", "withdrawn"])
def test_a_student_who_has_dropped_the_course_is_pointed_out(status):
    roster = read_roster(f"Name,SID,Status\nAda,17,Enrolled\nBo,18,{status}".encode())
    assert [student.name for student in roster.students] == ["Ada"]
    assert f'Line 3 has dropped the course, and is skipped: "Bo, 18, {status}".' in roster.notes
