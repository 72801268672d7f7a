import pytest
from django.utils import timezone

from arena.deals import Deal
from hegemon import access
from hegemon.contests import grades, rulings
from hegemon.contests.models import Measurement
from hegemon.jobs.models import Status
from hegemon.lib.refusals import Refused
from hegemon.matches.models import Match
from hegemon_kit.games import find_game

from . import course
from .course import HOUR, enter, place_of


def deals(version, *, is_grade):
    series = Measurement.objects.get(version=version, is_grade=is_grade).challenge.series
    return [match.deal for match in series.matches.order_by("number")]


def test_practice_is_on_fresh_deals_and_every_grade_on_the_secrets(contest, ada, bob):
    first, second = enter(ada, contest), enter(bob, contest)
    course.add_milestone(contest, percent=50)
    course.measure(contest)
    course.close(contest)
    course.measure(contest, wins=lambda match: match.number == 0 and first.pk in match.slots)

    secrets_deals = [Deal.numbered(bytes.fromhex(contest.secret), number) for number in (1, 2)]
    assert deals(first, is_grade=True) == deals(second, is_grade=True) == secrets_deals
    practice = {*deals(first, is_grade=False), *deals(second, is_grade=False)}
    assert len(practice - set(secrets_deals)) == 4
    trials = [line.trials[0] for line in grades.lines(contest)]
    assert [(each.measurement.percent, each.is_met) for each in trials] == [(50, True), (0, False)]


def test_with_secrets_entries_share_a_milestones_deals_but_meet_none_twice(
    contest, ada, bob, monkeypatch
):
    monkeypatch.setattr(find_game("civ"), "paired_deals", False)
    entries = enter(ada, contest), enter(bob, contest)
    course.add_milestone(contest, 60), course.add_milestone(contest, 70)
    course.close(contest)
    course.measure(contest)
    first, second = (
        sorted(
            deal.secret
            for match in Match.objects.filter(series__challenge__challenger=entry)
            for _, deal in match.layout.seatings(match.slots, match.deal, match.dealing)
        )
        for entry in entries
    )
    assert first == second
    assert len(set(first)) == len(first) == 8


def test_a_late_entry_gets_the_deals_on_which_others_were_graded(contest, ada, bob, monkeypatch):
    first, second = enter(ada, contest), enter(bob, contest)
    course.add_milestone(contest)
    course.close(contest)
    course.measure(contest)
    Measurement.objects.filter(version=second).delete()
    monkeypatch.setattr(find_game("civ"), "paired_deals", False)
    course.measure(contest)
    assert deals(first, is_grade=True) == deals(second, is_grade=True)
    assert {match.dealing for match in Match.objects.filter(is_rated=False)} == {"paired"}


def test_a_new_upload_calls_off_the_old_ones_measurement(contest, ada):
    course.add_milestone(contest)
    enter(ada, contest)
    course.advance(contest)
    newer = enter(ada, contest)
    course.advance(contest)
    assert {match.slots[0] for match in Match.objects.unfinished()} == {newer.pk}


def test_a_class_is_measured_a_few_at_a_time(contest, ada, bob):
    enter(ada, contest), enter(bob, contest)
    course.add_milestone(contest, 60), course.add_milestone(contest, 70)
    course.advance(contest), course.advance(contest)
    assert Measurement.objects.count() == 2
    course.measure(contest)
    assert [line.met for line in grades.lines(contest)] == [2, 2]


def test_a_grade_that_an_outage_broke_off_resumes_and_keeps_its_losses(contest, ada):
    enter(ada, contest)
    course.add_milestone(contest)
    course.close(contest)
    course.advance(contest)
    course.finish(Match.objects.get(number=0), is_won=False)
    Match.objects.filter(number=1).update(status=Status.FAILED)
    course.advance(contest)
    assert grades.lines(contest)[0].provisional == "is being measured"
    course.measure(contest)
    assert [each.scores(0) for each in Measurement.objects.get().challenge.matches] == [
        [0, 0],
        [1, 1],
    ]


def test_the_deals_stay_secret_until_the_last_extension_is_graded(
    contest, teacher, ada, bob, browser_of
):
    enter(ada, contest), enter(bob, contest)
    course.add_milestone(contest, deals=1)
    course.close(contest)
    rulings.extend(teacher, place_of(bob, contest), timezone.now() + HOUR)
    course.measure(contest)
    assert not access.games(ada).filter(concealed=True).exists()
    assert access.games(teacher).filter(concealed=True).count() == 2
    with pytest.raises(Refused, match="bob may upload until"):
        rulings.conclude(teacher, contest)
    rulings.extend(teacher, place_of(bob, contest), None)
    with pytest.raises(Refused, match="1 measurement to go"):
        rulings.conclude(teacher, contest)
    course.measure(contest)
    assert contest.secret not in browser_of(ada).get("/contests/course/").text

    rulings.conclude(teacher, contest)
    assert access.games(ada).filter(concealed=True).count() == 4
    assert contest.secret in browser_of(ada).get("/contests/course/").text
    with pytest.raises(Refused, match="is concluded"):
        rulings.extend(teacher, place_of(bob, contest), timezone.now() + HOUR)


def test_a_team_reinstated_after_the_conclusion_is_graded(contest, teacher, ada):
    version = enter(ada, contest)
    course.add_milestone(contest)
    rulings.disqualify(teacher, place_of(ada, contest), "Copied")
    course.close(contest)
    rulings.conclude(teacher, contest)
    rulings.reinstate(teacher, place_of(ada, contest), "Appeal upheld")
    assert Measurement.objects.get(is_grade=True).version == version


def test_a_student_is_told_why_the_graded_games_are_hidden(contest, ada, browser_of):
    enter(ada, contest)
    course.add_milestone(contest)
    course.close(contest)
    course.measure(contest)
    page = browser_of(ada).get(Measurement.objects.get().challenge.get_absolute_url())
    assert "hidden until the contest is concluded" in page.text
