import io
import zipfile
from datetime import datetime

import pytest

from arena.bundles.bundle import BundleError
from arena.courses.downloads import read_zip
from arena.courses.submissions import open_submissions

GOOD, HELPER, OLD = "import helper\n", "MOVE = 0\n", "broken(\n"
METADATA = """\
submission_9: {":submitters": [{":name": Ada Li, ":sid": 0071}]}
submission_10:
  :created_at: 2026-11-29 10:00:00.000000000 Z
  :submitters:
  - :name: Ada Li
    :sid: 0071
submission_11:
  :submitters:
  - :name: Bo
  - :name: Cy
"""


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


PACKED = zipped({"main.py": GOOD})
DOWNLOADS = {
    "Canvas": (
        ["bo", "liada"],
        {
            "liada_5_801_main.py": OLD,
            "liada_5_1802_main-1.py": GOOD,
            "liada_5_1803_helper-12.py": HELPER,
            "bo_LATE_6_804_my_bot_2_345_.zip": PACKED,
            "bo_LATE_6_805_report.pdf": "%PDF",
        },
    ),
    "Moodle": (
        ["Bo", "Ada Li"],
        {
            "Ada Li_5_assignsubmission_file_/main.py": GOOD,
            "Ada Li_5_assignsubmission_file_/helper.py": HELPER,
            "Ada Li_5_assignsubmission_onlinetext_/onlinetext.html": "<p>",
            "Bo_6_assignsubmission_file_bot.zip": PACKED,
        },
    ),
    "Blackboard": (
        ["s_bo", "Ada Li"],
        {
            "Task_1_s_ada_attempt_2026-11-28-10-00-00_old.py": OLD,
            "Task_1_s_ada_attempt_2026-11-29-10-00-00.txt": "Name: Ada Li (s_ada)\r\nTask: 1",
            "Task_1_s_ada_attempt_2026-11-29-10-00-00_main.py": GOOD,
            "Task_1_s_ada_attempt_2026-11-29-10-00-00_helper.py": HELPER,
            "Task_1_s_ada_attempt_2026-11-30-10-00-00.txt": "Only a comment",
            "Task_1_s_bo_poging_2026-11-29-10-00-00_bot.zip": PACKED,
        },
    ),
    "Brightspace": (
        ["Bo", "Ada Li"],
        {
            "index.html": "<html>",
            "5-30 - Ada Li - Nov 30, 2026 1205 AM/main.py": GOOD,
            "5-30 - Ada Li - Nov 30, 2026 1205 AM/helper.py": HELPER,
            "5-30 - Ada Li - Nov 9, 2026 900 PM/main.py": OLD,
            "6-30 - Bo - Dec 1, 2026 900 AM - bot.zip": PACKED,
        },
    ),
    "Gradescope": (
        ["Bo & Cy", "Ada Li"],
        {
            "export/submission_metadata.yml": METADATA,
            "export/submission_10/main.py": GOOD,
            "export/submission_10/helper.py": HELPER,
            "export/submission_9/main.py": OLD,
            "export/submission_11/main.py": GOOD,
        },
    ),
    "": (["Bo", "Ada Li"], {"Ada Li/main.py": GOOD, "Ada Li/helper.py": HELPER, "Bo.zip": PACKED}),
}


@pytest.mark.parametrize("is_zipped", [True, False])
@pytest.mark.parametrize("platform", DOWNLOADS)
def test_each_student_gives_their_last_attempt_with_their_own_names(tmp_path, platform, is_zipped):
    (other, ada), files = DOWNLOADS[platform]
    (source := tmp_path / "download.zip").write_bytes(zipped(files | {"__MACOSX/._x": ""}))
    if not is_zipped:
        zipfile.ZipFile(source).extractall(source := tmp_path / "download")
    with open_submissions(source) as found:
        named = {each.name: each for each in found.submissions}
        assert (found.platform, named.keys()) == (platform, {ada, other})
        assert all(each.digest for each in found.submissions)
        written = {path.name: path.read_text() for path in named[ada].path.iterdir()}
        assert written == {"main.py": GOOD, "helper.py": HELPER}


def test_a_broken_submission_stops_no_other_and_namesakes_stay_apart(tmp_path):
    files = {
        "Bo_1_assignsubmission_file/main.py": GOOD,
        "Bo_2_assignsubmission_file/main.py": "damaged",
        "Cy_3_assignsubmission_file/../../main.py": GOOD,
        "Di_4_assignsubmission_onlinetext/onlinetext.html": "Sorry",
        "Ed_5_assignsubmission_file/a": "",
        "Ed_5_assignsubmission_file/a/main.py": GOOD,
    }
    (tmp_path / "all.zip").write_bytes(zipped(files).replace(b"damaged", b"DAMAGED"))
    with open_submissions(tmp_path / "all.zip") as found:
        assert [each.name for each in found.submissions if each.digest] == ["Bo (1)"]
    causes = {"Bo (2)": "damaged", "Cy": "leads outside", "Di": "no files", "Ed": "both be named"}
    assert all(cause in found.unreadable[name] for name, cause in causes.items())


def attempts_in(files):
    return read_zip(io.BytesIO(zipped(files))).attempts


def test_canvas_keeps_a_number_that_the_student_wrote():
    names = ["main-2.py", "book-3.txt", "layer-1.npy", "layer-2.npy"]
    [attempt] = attempts_in({f"bo_6_80{n}_{x}": "open('book-3.txt')" for n, x in enumerate(names)})
    assert list(attempt.files) == ["main.py", *names[1:]]


@pytest.mark.parametrize(
    "stamp",
    [
        *("Feb 3, 2026 105 PM", "February 3, 2026 1_05 p.m.", "3 February, 2026 1305"),
        *("3 févr. 2026 13h05", "3 de febrero de 2026 1305", "2026-02-03 1305"),
        "Feb 3, 2026 105\u202fPM",
    ],
)
def test_brightspace_dates_are_read_in_any_spelling(stamp):
    [attempt] = attempts_in({f"5-30 - Li - Wu - {stamp}/main.py": GOOD})
    assert (attempt.name, attempt.time) == ("Li - Wu", datetime(2026, 2, 3, 13, 5))


def test_the_last_attempt_is_not_guessed_from_ambiguous_dates():
    days = ("03-02-2026", "02-03-2026")
    [attempt] = attempts_in({f"5-30 - Bo - {day} 1305/main.py": GOOD for day in days})
    assert "cannot be read" in attempt.problem


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Name,ID", "not a zip"),
        (PACKED[:-30], "cut off"),
        (zipped({"submission_1/main.py": "", "submission_metadata.yml": "a: ["}), "names the"),
    ],
    ids=range(3),
)
def test_a_wrong_file_is_refused(data, cause):
    with pytest.raises(BundleError, match=cause):
        read_zip(io.BytesIO(data))
