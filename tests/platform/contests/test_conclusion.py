"""Warnings on the way to the conclusion, and corrections after it."""

import pytest
from django.utils import timezone

from arena.players.logs import Passage
from hegemon.accounts.models import User
from hegemon.bots.models import Version
from hegemon.contests import exports, grades, personal_links, rulings, teams
from hegemon.contests.models import FinalRequest
from hegemon.jobs.models import Capacity
from hegemon.lib.refusals import Refused
from hegemon.matches import files
from hegemon.matches.models import Game, Seat
from hegemon.operations.housekeeping import Housekeeping
from hegemon.rankings import scheduled_work as ladders
from hegemon.tournaments.models import Tournament
from tests.platform import making
from tests.platform.tournaments import cast, playing

from . import course
from .course import HOUR, confirm, effects, enrol, enter, entry_of, place_of, preview

NEW_FINAL = (
    "/tournaments/new/?contest=course",
    {"who": "final", "format": "round-robin", "deals": 1},
)


def column(contest, title):
    contest.refresh_from_db()
    header, *rows = exports.grade_sheet(contest)
    return [row[header.index(title)] for row in rows]


def last_act(contest):
    return str(contest.acts.latest("pk"))


@pytest.fixture
def closed(contest, ada, bob):
    enter(ada, contest, "bot-1")
    enter(bob, contest, "bot-2")
    course.add_milestone(contest)
    course.close(contest)
    course.measure(
        contest, wins=lambda match: match.series.challenge.challenger.bot.name == "bot-1"
    )
    return contest


@pytest.fixture
def concluded(closed, teacher):
    playing.play_out(cast.started(closed))
    rulings.conclude(teacher, closed)
    closed.refresh_from_db()
    return closed


def test_the_logs_of_graded_games_never_expire(concluded, ada, bob):
    entries = [entry_of(user, concluded) for user in (ada, bob)]
    practice = making.finished_match(concluded.ladder, entries)
    for seat in Seat.objects.select_related("game__match"):
        seat.log = files.save("logs", seat.game.match, files.pack_log([Passage(0, "why")]))
        seat.save()
    Game.objects.update(finished=timezone.now() - 24 * 31 * HOUR)
    assert Housekeeping().expire_logs() == Seat.objects.filter(game__match=practice).count()
    graded = Seat.objects.exclude(game__match=practice)
    assert {seat.game.concealed for seat in graded} == {True, False}
    assert all(map(files.log_of, graded))


def test_concluding_with_no_final_asks_first_and_stops_the_ladder(closed, desk):
    ladder, capacity = closed.ladder, Capacity(workers=2)
    ladders.advance(ladder, capacity)
    assert ladder.matches.all().unfinished().exists()
    warning = desk.post("/contests/course/now/conclude/")
    assert "nobody will have a final rank" in warning.text
    closed.refresh_from_db()
    assert not closed.concluded
    confirm(desk, warning)
    ladders.advance(type(ladder).objects.get(pk=ladder.pk), capacity)
    assert not ladder.matches.all().unfinished().exists()


def test_an_earlier_deadline_names_the_uploads_that_it_voids(contest, desk, ada):
    first, second = enter(ada, contest), enter(ada, contest)
    Version.objects.filter(pk=first.pk).update(uploaded=timezone.now() - 3 * HOUR)
    form = desk.get("/contests/course/settings/").context["form"]
    sent = {each.name: each.value() or "" for each in form}
    sent |= {"act": "save", "deadline": f"{timezone.now() - HOUR:%FT%R}"}
    warning = desk.post("/contests/course/settings/", sent)
    assert "1 upload already made will be too late" in warning.text
    assert effects(warning) == [("ada", "entry", "scout v2 of ada", "scout v1 of ada")]
    assert entry_of(ada, contest) == second

    enter(ada, contest)
    outdated = confirm(desk, warning)
    assert "has changed since you saw the preview" in outdated.text
    confirm(desk, outdated)
    assert entry_of(ada, contest) == first
    assert last_act(contest).endswith("entry from scout v3 of ada to scout v1 of ada")


def test_taking_back_an_extension_names_the_upload_that_it_voids(contest, teacher, desk, ada):
    course.close(contest)
    rulings.extend(teacher, place_of(ada, contest), timezone.now() + HOUR)
    course.upload(ada, contest)
    sent = {"act": "extend", "time_zone": "UTC"}
    assert (
        "1 upload already made" in desk.post(place_of(ada, contest).get_absolute_url(), sent).text
    )


def test_a_move_after_the_conclusion_shows_the_grades_and_needs_a_reason(concluded, desk, ada, bob):
    move = {"act": "move", "team": place_of(ada, concluded).registration_id}
    warning = desk.post(place_of(bob, concluded).get_absolute_url(), move)
    assert effects(warning)[:3] == [
        ("bob", "entry", "bot-2 v1 of bob", "bot-1 v1 of ada"),
        ("bob", "60% against house:greedy", "0.0% (not met)", "100.0% (met)"),
        ("bob", "final rank", "2 (0.0%)", "1 (100.0%)"),
    ]
    assert "Reason for the correction" in confirm(desk, warning, correction=" ").text
    assert column(concluded, "Final rank") == [1, 2]
    confirm(desk, warning, correction="They worked as a pair")
    assert column(concluded, "Final rank") == [1, 1]
    assert last_act(concluded) == "teacher corrected the concluded contest: They worked as a pair"


def test_every_other_change_after_the_conclusion_needs_a_reason_too(concluded, teacher, desk, ada):
    page, before = place_of(ada, concluded).get_absolute_url(), exports.grade_sheet(concluded)
    for reply in (
        desk.post(f"{page}remove/"),
        desk.post(page, {"act": "details", "name": "Someone else"}),
        desk.post(page, {"act": "disqualify", "reason": "Copied"}),
        enrol(desk, "username,team\nada,Owls\nbob,Owls"),
        preview(desk, "name\nA newcomer"),
    ):
        assert "Reason for the correction" in reply.text
    with pytest.raises(Refused, match="Give a reason"):
        teams.remove(teacher, place_of(ada, concluded))
    assert exports.grade_sheet(concluded) == before
    enrol(desk, "name\nA newcomer", correction="Enrolled late")
    assert concluded.members.count() == 3


def test_after_the_conclusion_a_personal_link_shows_a_grade_and_changes_none(
    concluded, desk, ada, outsider, browser_of
):
    enrol(desk, "name\nEd Po", correction="Enrolled late")
    link = personal_links.invitation_path(concluded.members.get(name="Ed Po"))
    assert "would change a grade" in browser_of(ada).post(link).text
    assert browser_of(outsider).post(link).status_code == 302


def test_a_final_after_the_conclusion_counts_only_once_it_is_adopted(concluded, desk):
    assert (
        "This final changes no grade"
        in desk.post("/tournaments/new/estimate/?contest=course", NEW_FINAL[1]).text
    )
    later = cast.started(concluded, name="Second final")
    playing.play_out(later)
    for place in later.places.all():
        place.rank = 3 - place.rank
        place.save()
    assert column(concluded, "Final rank") == [1, 2]
    assert "Adopt its ranks" in desk.get("/contests/course/grades/").text
    warning = desk.post("/contests/course/now/adopt-final/")
    assert [effect[:2] for effect in effects(warning)] == [
        ("ada", "final rank"),
        ("bob", "final rank"),
    ]
    confirm(desk, warning, correction="A worker was faulty")
    assert column(concluded, "Final rank") == [2, 1]


def test_the_admin_site_changes_nothing_of_a_contest(contest, ada, browser_of):
    admin = browser_of(User.objects.create_superuser("root"))
    team = teams.registration_of(ada, contest).team_id
    for path in (
        f"ladders/ladder/{contest.ladder_id}/change/",
        f"accounts/team/{team}/change/",
        f"accounts/team/{team}/delete/",
    ):
        assert admin.post(f"/admin/{path}", {"move_ms": 1}).status_code == 403


def test_the_practice_rank_counts_entries_alone(contest, ada, bob, greedy):
    spare, first, second = enter(ada, contest, "spare"), enter(ada, contest), enter(bob, contest)
    for table in ([spare, greedy.current], [greedy.current, first], [first, second]):
        for _ in range(3):
            making.finished_match(contest.ladder, table)
    making.publish(contest.ladder)
    assert grades.lines(contest)[0].rating.rank > 2
    assert column(contest, "Practice rank") == [1, 2]


def test_a_final_waits_for_the_last_check(contest, desk, ada, bob):
    enter(ada, contest)
    last = course.upload(bob, contest)
    course.close(contest)
    assert "as soon as the last check has ended" in desk.post(*NEW_FINAL, follow=True).text
    course.advance(contest)
    assert not Tournament.objects.exists()
    course.pass_check(last)
    assert rulings.obstacles_to_conclusion(contest) == ["A final is waiting to be announced."]
    course.advance(contest)
    assert Tournament.objects.get(is_final=True).places.filter(version=last).exists()
    assert not FinalRequest.objects.exists()


def test_a_final_that_waited_in_vain_says_why(contest, desk, ada, bob):
    enter(ada, contest)
    last = course.upload(bob, contest)
    course.close(contest)
    desk.post(*NEW_FINAL)
    Version.objects.filter(pk=last.pk).update(status=Version.Verdict.FAILED)
    course.advance(contest)
    assert "could not be announced. A tournament needs 2" in desk.get("/contests/course/").text
    desk.post("/contests/course/now/withdraw-final/")
    assert not FinalRequest.objects.exists()
