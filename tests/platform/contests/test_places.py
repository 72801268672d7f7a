"""The ways in which a person's row, team or extension used to get lost, as pages do them."""

from importlib import import_module

import pytest
from django.apps import apps
from django.test import Client
from django.urls import reverse

from hegemon import access
from hegemon.accounts.deletion import delete_account
from hegemon.contests import exports, joining, personal_links, rulings, teams
from hegemon.contests.models import Member, Registration
from hegemon.lib.times import as_utc_text

from . import course
from .course import HOUR, confirm, effects, enrol, enter, entry_of, place_of, preview

OWLS = "name,id,team\nAda Ash,1,Owls\nBo Li,2,Owls\n"
BATS = "Cy Ng,3,Bats\nDi Ox,4,Bats\n"


def teams_of(contest):
    return {str(each): str(each.registration or "") for each in contest.members.all()}


def link_of(team):
    return f"/contests/course/team/join/{team.invitation}/"


def invitation_of(name):
    return personal_links.invitation_path(Member.objects.get(name=name))


@pytest.fixture
def later(contest):
    return (contest.deadline + HOUR).replace(second=0)


@pytest.mark.parametrize("way", ["team link", "personal link", "move", "roster"])
def test_an_extension_goes_with_its_person(
    contest, teacher, desk, ada, bob, browser_of, later, way
):
    rulings.extend(teacher, place_of(ada, contest), later)
    team, browser = joining.registration_of(bob, contest), browser_of(ada)
    match way:
        case "team link":
            confirm(browser, browser.post(link_of(team)))
        case "personal link":
            enrol(desk, OWLS)
            confirm(browser, browser.post(invitation_of("Ada Ash")))
        case "move":
            page = place_of(ada, contest).get_absolute_url()
            confirm(desk, desk.post(page, {"act": "move", "team": team.pk}))
        case "roster":
            for user in (ada, bob):
                contest.members.filter(user=user).update(username=user.username)
            enrol(desk, "username,team\nada,Owls\nbob,Owls")
    member = place_of(ada, contest)
    assert member.registration.members.count() == 2
    assert member.extension == member.registration.deadline == later


def test_a_teammate_who_loses_a_shared_extension_is_named_first(
    contest, teacher, desk, ada, bob, later
):
    teams.join_team(bob, joining.registration_of(ada, contest))
    rulings.extend(teacher, place_of(ada, contest), later)
    reply = desk.post(place_of(ada, contest).get_absolute_url(), {"act": "move"})
    assert effects(reply) == [("bob", "extension", as_utc_text(later), "none")]
    delete_account(ada)
    assert place_of(bob, contest).extension == later


def test_an_early_upload_comes_along_to_the_rosters_team(contest, desk, ada, browser_of):
    version, browser = enter(ada, contest), browser_of(ada)
    enrol(desk, OWLS)
    warning = browser.post(invitation_of("Ada Ash"))
    assert "leaves the team ada for Owls" in warning.text
    assert "Bo Li" not in warning.text
    assert contest.members.count() == 3
    confirm(browser, warning)
    assert teams_of(contest) == {"Ada Ash": "Owls", "Bo Li": "Owls"}
    assert entry_of(ada, contest) == version
    assert version.entries.get().active


def test_an_early_upload_never_replaces_the_entry_of_the_rosters_team(
    contest, desk, ada, outsider, browser_of
):
    enrol(desk, OWLS)
    browser_of(outsider).post(invitation_of("Bo Li"))
    theirs, browser = enter(outsider, contest, "owl"), browser_of(ada)
    enter(ada, contest)
    warning = browser.post(invitation_of("Ada Ash"))
    assert effects(warning) == [("You", "entry", "scout v1 of ada", "owl v1 of Owls")]
    confirm(browser, warning)
    assert entry_of(ada, contest) == theirs


def test_a_personal_link_is_no_way_out_of_a_disqualification(
    contest, teacher, desk, ada, browser_of
):
    rulings.disqualify(teacher, place_of(ada, contest), "Copied")
    enrol(desk, OWLS)
    browser = browser_of(ada)
    warning = browser.post(invitation_of("Ada Ash"))
    assert "They stay in ada, because it is disqualified" in warning.text
    confirm(browser, warning)
    assert place_of(ada, contest).registration.disqualified


@pytest.mark.parametrize("column", ["username\nAda Ash,1,ADA", "email\nAda Ash,1,ada@example.edu"])
def test_a_roster_gives_no_place_for_what_an_account_says_of_itself(contest, desk, ada, column):
    ada.email = "ada@example.edu"
    ada.save()
    enrol(desk, f"name,id,{column}")
    rows = contest.members.order_by("pk").values_list("name", "student_id", "user")
    assert list(rows) == [("", "", ada.pk), ("Ada Ash", "1", None)]
    assert "joined by itself, and may be" in desk.get("/contests/course/people/").text


def test_an_account_named_as_a_roster_row_takes_it_only_when_an_organiser_says_so(contest, desk):
    enrol(desk, "name,username\nAda Ash,ada")
    listed, ada = contest.members.get(), course.entrant(contest, "ada")
    version = enter(ada, contest)
    assert "joined by itself, and may be" in desk.get("/contests/course/people/").text
    merge = {"act": "merge", "merge-person": place_of(ada, contest).pk}
    confirm(desk, desk.post(listed.get_absolute_url(), merge))
    assert (contest.members.get(), entry_of(ada, contest)) == (listed, version)


def test_importing_again_undoes_neither_a_new_name_nor_a_move(contest, teacher, desk, outsider):
    enrol(desk, OWLS)
    teams.claim(outsider, Member.objects.get(name="Ada Ash"))
    teams.name_team(outsider, contest, "Hawks")
    teams.move(teacher, Member.objects.get(name="Bo Li"), None)
    assert "Bo Li has moved" in preview(desk, OWLS).text
    enrol(desk, f"{OWLS}Cy Ng,3,Owls")
    assert teams_of(contest) == {"Ada Ash": "Hawks", "Bo Li": "Bo Li", "Cy Ng": "Hawks"}
    assert "are one team" in preview(desk, "id,team\n1,Owls\n9,Hawks").text


def test_two_people_swap_between_full_teams_by_roster_or_on_their_page(contest, desk):
    enrol(desk, OWLS + BATS)
    before = teams_of(contest)
    enrol(desk, "id,team\n1,Bats\n3,Owls")
    assert teams_of(contest) == before | {"Ada Ash": "Bats", "Cy Ng": "Owls"}
    ada, cy = (Member.objects.get(student_id=each) for each in "13")
    reply = desk.post(ada.get_absolute_url(), {"act": "swap", "swap-person": cy.pk}, follow=True)
    assert "Ada Ash is in the team Owls, and Cy Ng is in the team Bats." in reply.text
    assert teams_of(contest) == before
    assert len(preview(desk, "id,team\n2,Bats\n9,Owls").context["problems"]) == 2


@pytest.mark.parametrize("way", ["move", "remove", "invite again"])
def test_whoever_is_put_out_of_a_team_cannot_return_by_its_link(
    contest, teacher, ada, bob, browser_of, way
):
    team = joining.registration_of(ada, contest)
    teams.join_team(bob, team)
    version, member = enter(ada, contest), place_of(bob, contest)
    match way:
        case "move":
            teams.move(teacher, member, None)
        case "remove":
            teams.remove(teacher, member)
        case "invite again":
            personal_links.invite_again(teacher, member)
    joining.join(bob, contest)
    assert "Ask the team for its current link" in browser_of(bob).post(link_of(team)).text
    assert not access.may_read_source(bob, version.bot)


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ({"student_id": "\uff12"}, "Bo Li has the student ID 2."),
        ({"email": "BO@example.edu"}, "Bo Li has the email bo@example.edu."),
        ({"email": "nonsense"}, "is not an email address"),
    ],
)
def test_details_are_a_persons_own_and_well_formed(contest, desk, typed, complaint):
    enrol(desk, "name,id,email\nAda Ash,1,\nBo Li,2,bo@example.edu")
    ada = Member.objects.get(student_id="1")
    reply = desk.post(ada.get_absolute_url(), {"act": "details", "name": "Ada"} | typed)
    assert (reply.status_code, complaint in reply.text) == (400, True)
    assert Member.objects.get(student_id="1").name == "Ada Ash"


def test_someone_who_has_not_joined_is_named_everywhere(contest, teacher, desk, later):
    enrol(desk, "name\nEd Po")
    rulings.extend(teacher, contest.members.get(), later)
    course.close(contest)
    told = [rulings.obstacles_to_conclusion(contest), exports.grade_sheet(contest)]
    rulings.disqualify(teacher, contest.members.get(), "Left")
    for each in (*told, exports.log(contest)):
        assert "Ed Po" in str(each)
        assert "not joined" not in str(each)


def test_the_message_about_an_extension_says_what_was_done(contest, teacher, ada, bob, later):
    def extend(user, until):
        return rulings.extend(teacher, place_of(user, contest), until)

    last = later + HOUR
    assert extend(ada, None) == "ada has no extension to take back, so nothing changed."
    assert not contest.acts.filter(what__contains="extension")
    assert extend(ada, last) == f"You extended the deadline of ada to {as_utc_text(last)}."
    assert extend(ada, last) == "ada already has this extension, so nothing changed."
    assert extend(ada, later) == f"You shortened the extension of ada to {as_utc_text(later)}."
    teams.join_team(bob, place_of(ada, contest).registration)
    assert extend(bob, last).endswith("Their team shares it.")
    assert extend(bob, None) == (
        f"You took back the extension of bob. The team's deadline is {as_utc_text(later)}, by the "
        "extension of ada."
    )
    course.close(contest)
    assert "That time has passed" in extend(ada, contest.deadline + HOUR / 2)


def test_someone_with_an_extension_is_offered_an_upload(contest, teacher, ada, bob, browser_of):
    course.close(contest)
    rulings.extend(teacher, place_of(ada, contest), contest.deadline + 2 * HOUR)
    for user, is_offered in ((ada, True), (bob, False)):
        browser = browser_of(user)
        overview = browser.get("/contests/course/").text
        assert ('?contest=course">Upload a bot' in overview) == is_offered
        assert ('?contest=course">Upload<' in overview) == is_offered
        assert ("upload to the contest" in browser.get(reverse("upload")).text) == is_offered


def test_a_team_link_before_the_invitation_says_what_to_do(contest, ada, outsider, browser_of):
    link = link_of(joining.registration_of(ada, contest))
    for browser in (browser_of(outsider), Client()):
        for path in (link, "/contests/none/team/join/none/"):
            text = browser.get(path, follow=True).text
            assert "First follow the invitation" in text
            assert contest.name not in text


def test_a_roster_is_sent_once_and_imported_once(contest, desk):
    shown = preview(desk, OWLS)
    [(address, _)] = shown.redirect_chain
    assert "Import 2 rows" in desk.get(address).text
    sent = {"previewed": shown.context["previewed"]}
    desk.post("/contests/course/people/roster/import/", sent)
    again = desk.post("/contests/course/people/roster/import/", sent, follow=True)
    assert "These rows were imported already." in again.text
    assert contest.acts.filter(what__startswith="imported").count() == 1
    assert desk.get(address).url == "/contests/course/people/roster/"


def test_a_stored_team_gives_its_extension_to_its_members_and_remembers_its_first_name(
    contest, desk, outsider, later
):
    enrol(desk, OWLS)
    teams.claim(outsider, Member.objects.get(name="Ada Ash"))
    for name in ("Up to You", "Hawks"):
        teams.name_team(outsider, contest, name)
    Registration.objects.update(extension=later, roster_name="")
    migration = import_module("hegemon.contests.migrations.0003_fill_personal_extensions")
    for operation in migration.Migration.operations:
        operation.code(apps, None)
    assert [each.extension for each in contest.members.all()] == [later, later]
    assert Registration.objects.get().roster_name == "Owls"
