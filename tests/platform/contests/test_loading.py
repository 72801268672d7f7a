"""Loading a learning platform's download of submissions."""

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.courses.attempts import Person
from hegemon.bots.models import Version
from hegemon.contests import grades, loading
from hegemon.contests.matching import Directory
from hegemon.contests.models import PendingDownload
from hegemon.jobs.models import Trust
from tests import bots
from tests.arena.courses.test_downloads import zipped

from . import course

NEW = "/contests/course/people/submissions/"
ROSTER = "Name,ID,Team\nAda Núñez,1,\nBo Li,2,\nBo Li,3,\nCy Ng,4,Owls\nDi Ox,5,Owls\nEd Po,6,"


@pytest.fixture(autouse=True)
def roster(contest, desk):
    course.enrol(desk, ROSTER)


def preview(desk, files):
    return desk.post(NEW, {"file": SimpleUploadedFile("all.zip", zipped(files))}, follow=True)


def load(desk, shown, **typed):
    seen = shown.context["preview"].fingerprint
    return desk.post(shown.wsgi_request.get_full_path(), {"seen": seen} | typed, follow=True)


def owners(contest):
    for version in Version.objects.filter(status=Version.Verdict.CHECKING):
        course.pass_check(version)
    return [line.member.student_id for line in grades.lines(contest) if line.entry]


def test_submissions_are_matched_previewed_loaded_and_logged(
    contest, staff, browser_of, settings, django_capture_on_commit_callbacks
):
    settings.UPLOADS_PER_HOUR = 1
    desk, source = browser_of(staff), bots.source()
    files = {f"{name}_{n}_80{n}_main.py": source for n, name in enumerate(["nunezada", "libo"])}
    files |= {
        "ngcy_3_803_main.py": f"#\n{source}",
        "oxdi_4_804_main.py": source,
        "poed_5_805_a.pdf": "%",
    }
    shown = preview(desk, files)
    assert "It could be Bo Li 2 or Bo Li 3." in shown.text
    assert "Load 4 submissions" in shown.text
    assert owners(contest) == []

    address, bo = shown.request["PATH_INFO"], contest.members.get(student_id="3")
    assert "Nothing has changed yet" in desk.post(address).text
    stored = PendingDownload.objects.get().file.name
    with django_capture_on_commit_callbacks(execute=True):
        assert "Loaded 5 submissions" in load(desk, desk.get(f"{address}?row-0={bo.pk}")).text
    assert owners(contest) == ["1", "3", "4", "5"]
    assert {each.trust for each in Version.objects.filter(uploaded_by=staff)} == {Trust.ANYONE}
    assert contest.acts.filter(what__startswith="loaded the submission of nunezada for Ada")
    assert not default_storage.exists(stored)
    again = preview(desk, files)
    assert (again.context["loaded"], again.text.count("has this submission already")) == (0, 3)


def test_the_preview_warns_of_an_entry_that_is_replaced(contest, desk, ada):
    course.enter(ada, contest)
    assert "but anyone can choose an account" in preview(desk, {"ada.py": "1", "6.py": "2"}).text
    contest.members.filter(user=ada).update(username="ada")
    shown = preview(desk, {"ada.py": f"# new\n{bots.source()}", "6.py": bots.source()})
    assert "ada has the entry scout v1, which this may replace." in shown.text
    load(desk, shown)
    assert owners(contest) == ["6", ""]
    assert str(course.entry_of(ada, contest)) == "scout v2"


@pytest.mark.parametrize("name", ["Owls", "Owls-Di Ox", "Owls - Di Ox"])
def test_a_groups_submission_goes_to_its_team(contest, desk, name):
    shown = preview(desk, {f"{name}_12_assignsubmission_file/main.py": bots.source()})
    assert [member.student_id for member in shown.context["absent"]] == ["1", "2", "3", "6"]
    load(desk, shown)
    assert owners(contest) == ["4", "5"]


def test_one_persons_id_with_anothers_name_matches_nobody(contest):
    people = [Person("Po, Ed", "01"), Person("Bo Li", "3"), Person("Cyrus", "4")]
    matches = Directory(contest.members.all()).find_all(people)
    assert [each.member and each.member.student_id for each in matches] == [None, "3", "4"]
    assert matches[0].note == "It mixes the details of Ada Núñez 1 and Ed Po 6."


@pytest.mark.parametrize("name", ["Bo Li", "Li, Bo Jun"])
def test_swapped_ids_match_nobody_though_the_names_share_a_word(contest, name):
    contest.members.create(name="Al Li", student_id="7")
    [match] = Directory(contest.members.all()).find_all([Person(name, "7")])
    assert match == (None, "It mixes the details of Al Li 7 and Bo Li 2 and Bo Li 3.")


def test_a_wrong_file_is_refused_and_a_forgotten_one_is_deleted(contest, desk):
    assert "not a zip" in desk.post(NEW, {"file": SimpleUploadedFile("a.zip", b"Name")}).text
    assert "no submissions" in preview(desk, {}).text
    address = preview(desk, {"a.py": "", "b.py": ""}).request["PATH_INFO"]
    PendingDownload.objects.update(created=contest.opens)
    loading.discard_old()
    assert desk.get(address).url == NEW
