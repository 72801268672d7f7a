"""Rosters, invitations and password resets."""

import csv
import io
import re
from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.urls import reverse

from hegemon import access
from hegemon.accounts.models import User
from hegemon.contests import grades, rulings, teams

from . import course
from .course import enrol, preview

PEOPLE = "/contests/course/people/"
ROSTER = """\
Games 101: class list

学籍番号;氏名;Email;Team
007;山田 花子;hanako@example.edu;Owls
008;Bo Li;bo@example.edu;\uff4fwls
009;Cy Ng;cy@example.edu;Owls
010;Di Ox;not an address;
011;Ed Po;ed@example.edu;
"""


def links_in(reply):
    rows = csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig")))
    return {row["Name"]: urlsplit(row["Link"]).path for row in rows}


def sign_up(link, username, email=""):
    password = "correct horse battery"
    form = {"username": username, "email": email, "password1": password, "password2": password}
    browser = Client()
    return browser, browser.post(link, form)


@pytest.fixture
def invitations(contest, desk):
    enrol(desk, ROSTER)
    return links_in(desk.get(f"{PEOPLE}invitations.csv"))


def test_the_preview_names_each_bad_row_and_makes_nothing(contest, desk):
    reply = preview(desk, ROSTER, "cp932")
    assert re.findall(r"<strong>Line (\d+)", reply.text) == ["6", "7"]
    assert "The team Owls is full" in reply.text
    assert "山田 花子" in reply.text
    assert "Import 3 good rows" in reply.text
    assert not contest.members.exists()
    assert "workbook" in preview(desk, "PK\x03\x04").text
    assert desk.post(f"{PEOPLE}roster/import/", {"previewed": "x"}).status_code == 400


def correct_columns(desk, reply, **fields):
    form = reply.context["columns_form"]
    sent = {field.name: field.value() for field in form} | {"act": "columns"} | fields
    return desk.post(f"{PEOPLE}roster/?preview", sent, follow=True)


def test_corrected_columns_are_remembered_for_the_next_file_and_the_next_course(
    contest, desk, teacher
):
    reply = preview(desk, "Nimi,Tunnus,ID\nBo Li,bo,5")
    assert reply.context["steps"][0].student[1:5] == ("5", "5", "", "")
    assert "Choose it for only one" in correct_columns(desk, reply, column_1="student_id").text
    reply = correct_columns(desk, reply, column_0="name", column_1="username", column_2="")
    assert reply.context["steps"][0].student[1:5] == ("Bo Li", "", "", "bo")
    assert not contest.members.exists()

    course.new_contest(teacher, "next")
    rows = {"rows": "ID,Muu,Tunnus,Nimi\n6,x,cy,Cy Ng"}
    reply = desk.post("/contests/next/people/roster/", rows, follow=True)
    assert reply.context["steps"][0].student[1:5] == ("Cy Ng", "", "", "cy")


def test_a_sheet_in_which_nothing_is_recognised_can_be_explained(contest, desk, ada):
    reply = preview(desk, "Nimi\nBo Li")
    assert "no column is known" in reply.text
    reply = correct_columns(desk, reply, header_line=1, column_0="name")
    assert [step.student.name for step in reply.context["steps"]] == ["Bo Li"]
    assert "1 entrant not in these rows will stay" in reply.text


def test_columns_are_not_applied_to_a_file_that_another_tab_has_sent(contest, desk):
    old = preview(desk, "Name,ID\nBo,5")
    preview(desk, "ID,Name\n5,Bo")
    assert "another file" in correct_columns(desk, old, column_0="team").text
    contest.refresh_from_db()
    assert contest.column_corrections == {}


def test_importing_again_updates_people_and_doubles_nobody(contest, desk, invitations):
    enrol(desk, ROSTER)
    enrol(desk, "email,name\nBO@example.edu,Bo Lee\nfay@example.edu,Fay")
    enrol(desk, "student id,team\n011,Bats")
    members = contest.members.order_by("pk")
    assert list(members.values_list("name", "student_id", "registration__team__name")) == [
        ("山田 花子", "007", "Owls"),
        ("Bo Lee", "008", "Owls"),
        ("Ed Po", "011", "Bats"),
        ("Fay", "", None),
    ]
    clashes = "id,email\n007,bo@example.edu\n099,ed@example.edu"
    mixed, other_id = preview(desk, clashes).context["problems"]
    assert "mixes the details of Bo Lee and 山田 花子" in mixed.message
    assert "with the student id 011" in other_id.message


def test_a_personal_link_makes_one_account_even_where_sign_up_is_closed(
    contest, invitations, settings
):
    settings.OPEN_SIGNUP = False
    User.objects.create_user("other")
    link = invitations["Bo Li"]
    assert "Invitation for Bo Li" in Client().get(link).text
    assert "already" in sign_up(link, "other")[1].text
    browser, _ = sign_up(link, "bo")
    assert "Owls" in browser.get("/contests/course/team/").text
    assert browser.get(link).url == "/contests/course/"
    assert sign_up(link, "thief")[1].status_code == 404
    assert not User.objects.filter(username="thief").exists()


def test_the_link_for_everybody_works_until_it_is_replaced_or_the_deadline(
    contest, desk, outsider, browser_of
):
    link = f"/join/{contest.invitation}/"
    browser_of(outsider).get(link)
    assert not contest.members.exists()
    browser_of(outsider).post(link)
    assert contest in access.contests(outsider)
    desk.post(f"{PEOPLE}link/")
    assert Client().get(link).status_code == 404
    course.close(contest)
    assert "is closed" in sign_up(f"/join/{contest.invitation}/", "late")[1].text


def test_someone_who_came_in_by_the_other_link_keeps_their_bots(
    contest, ada, invitations, browser_of
):
    version = course.enter(ada, contest)
    assert browser_of(ada).post(invitations["Ed Po"]).status_code == 302
    assert str(course.place_of(ada, contest)) == "Ed Po"
    assert course.entry_of(ada, contest) == version
    assert access.owns(ada, version.bot)
    assert "This link is for Bo Li" in browser_of(ada).post(invitations["Bo Li"]).text


def test_a_reset_link_sets_the_password_of_an_account_that_the_roster_made(
    contest, desk, invitations
):
    sign_up(invitations["Bo Li"], "bo")
    [link] = links_in(desk.post(f"{PEOPLE}password-resets.csv")).values()
    browser, password = Client(), "another long password"
    browser.post(browser.get(link).url, {"password1": password, "password2": password})
    assert User.objects.get(username="bo").check_password(password)
    assert contest.acts.filter(what="made password-reset links for 1 account").exists()


def test_no_organiser_gets_a_link_to_any_other_account(
    contest, desk, invitations, outsider, staff, browser_of
):
    def can_reset(username):
        member = contest.members.get(user__username=username)
        reply = desk.post(member.get_absolute_url(), {"act": "reset"})
        in_sheet = str(member) in links_in(desk.post(f"{PEOPLE}password-resets.csv"))
        assert ("/password/reset/key/" in reply.text) == in_sheet
        return in_sheet

    staff.email = "staff@example.edu"
    staff.save()
    enrol(desk, "username,email\nstaff,staff@example.edu")
    assert not contest.members.filter(user=staff).exists()

    browser_of(outsider).post(invitations["Ed Po"])
    assert not can_reset("outsider")
    assert sign_up(f"/join/{contest.invitation}/", "walk-in")[0].post(invitations["山田 花子"]).url
    assert not can_reset("walk-in")

    sign_up(invitations["Bo Li"], "bo")
    bo, elsewhere = User.objects.get(username="bo"), course.new_contest(staff, "elsewhere")
    assert can_reset("bo")
    place = teams.join(bo, elsewhere)
    assert not can_reset("bo")
    place.delete()
    elsewhere.organisers.add(bo)
    assert not can_reset("bo")
    elsewhere.organisers.remove(bo)
    User.objects.filter(pk=bo.pk).update(is_staff=True)
    assert not can_reset("bo")


def test_a_new_invitation_moves_a_place_with_its_bots_to_another_account(contest, desk, ada):
    version, place = course.enter(ada, contest), course.place_of(ada, contest)
    desk.post(f"{place.get_absolute_url()}invite/")
    assert contest not in access.contests(ada)
    assert not access.owns(ada, version.bot)
    sign_up(links_in(desk.get(f"{PEOPLE}invitations.csv"))["ada"], "ada-again")
    assert access.owns(User.objects.get(username="ada-again"), version.bot)


def test_ids_that_a_spreadsheet_stripped_of_zeros_are_named_so(desk, invitations):
    [problem] = preview(desk, "id,email\n8,bo@example.edu").context["problems"]
    assert "008 of Bo Li has lost its leading zeros" in problem.message


def test_an_organiser_who_tries_a_link_is_warned(desk, invitations, outsider, browser_of):
    warning, link = "you take the place of Bo Li", invitations["Bo Li"]
    assert warning in desk.get(link).text
    assert warning not in browser_of(outsider).get(link).text


def test_a_team_that_a_ruling_made_takes_the_name_of_whoever_joins(contest, teacher, invitations):
    member = contest.members.get(name="Ed Po")
    rulings.extend(teacher, member, contest.deadline + course.HOUR)
    sign_up(invitations["Ed Po"], "ed")
    assert str(contest.members.get(name="Ed Po").registration) == "ed"


def test_a_full_teams_link_says_so(contest, ada, bob, browser_of):
    team = teams.registration_of(ada, contest)
    link = reverse("contest-join-team", args=[contest.slug, team.invitation])
    assert "Join the team</button>" in browser_of(bob).get(link).text
    teams.join_team(course.entrant(contest, "cleo"), team)
    assert "This team is full" in browser_of(bob).get(link).text


def test_a_removal_can_be_undone_as_its_message_says(contest, teacher, desk, ada):
    entry, member = course.enter(ada, contest), course.place_of(ada, contest)
    assert "entry also leaves the sources" in desk.get(member.get_absolute_url()).text
    reply = desk.post(f"{member.get_absolute_url()}remove/", follow=True)
    assert "move them into ada" in reply.text
    assert grades.lines(contest) == []

    enrol(desk, "name\nAda")
    move = {"act": "move", "team": member.registration_id}
    course.confirm(desk, desk.post(contest.members.get().get_absolute_url(), move))
    assert [line.entry for line in grades.lines(contest)] == [entry]
