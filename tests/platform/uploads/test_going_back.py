"""A version that passes its check and then forfeits does not keep the place of one that works."""

import pytest

from hegemon import submissions
from hegemon.contests import entering
from hegemon.contests.models import Submission
from hegemon.uploads.going_back import replace_failing_versions
from hegemon.workers.scheduler import tick
from tests.platform import making
from tests.platform.contests import course


@pytest.fixture
def play(ladder, greedy):
    """Matches of two games. Returns the number of the version that plays after them."""

    def play(version, *, clean=0, forfeited=0):
        where = version.bot.contest.ladder if version.bot.contest else ladder
        for forfeiting in [()] * clean + [(0,)] * forfeited:
            making.finished_match(where, [version, greedy.current], forfeiting=forfeiting)
        making.publish(where)
        replace_failing_versions()
        return where.entries.get(active=True, version__bot=version.bot).version.number

    return play


@pytest.fixture
def second(bot, owner, play):
    play(bot.current, clean=2)
    return making.passed_version(owner)


def test_it_goes_back_on_every_ladder_and_tells_only_the_owner(
    second, ladder, greedy, owner, outsider, browser_of, api_of
):
    for _ in range(2):
        making.finished_match(ladder, [second, greedy.current], forfeiting=[0])
    tick()
    assert not second.entries.filter(active=True)
    assert second.bot.versions.get(number=1).entries.filter(active=True).count() == 3

    told = "scout v2 forfeited 4 of its 4 games on 2 players, so the site went back to v1."
    path = f"/api/v1/bots/{second.bot_id}/versions/2"
    assert [api_of(each).get(path).json()["set_aside"] for each in (owner, outsider)] == [told, ""]
    assert told in browser_of(owner).get("/").text
    assert told not in browser_of(outsider).get(second.get_absolute_url()).text
    making.passed_version(owner)
    assert told not in browser_of(owner).get("/").text


def test_a_rare_forfeit_changes_nothing(second, play):
    assert play(second, forfeited=1) == 2
    assert play(second, clean=39, forfeited=1) == 2
    assert play(second, forfeited=1) == 1


def test_it_needs_an_earlier_version_that_has_played_well(bot, owner, play):
    assert play(bot.current, forfeited=2) == 1
    making.passed_version(owner)  # it never plays
    assert play(making.passed_version(owner), forfeited=2) == 3


def test_the_owners_choice_stands(second, owner, play):
    assert play(second, forfeited=2) == 1
    submissions.play_version(owner, second)
    assert play(second, forfeited=2) == 2


def test_an_upload_that_is_being_checked_still_takes_over(second, owner, play, worker):
    third = making.upload(owner, ladders=[second.bot.ladders.first()])
    assert play(second, forfeited=2) == 1
    assert worker.work()
    assert play(third) == 3


@pytest.fixture
def team(staff, play):
    """A contest, its entrant, and their third version. Only the first has played."""
    contest = course.new_contest(staff)
    ada = course.entrant(contest, "ada")
    play(course.enter(ada, contest), clean=2)
    course.enter(ada, contest)
    return contest, ada, course.enter(ada, contest)


def test_a_contests_entry_goes_back_too_until_the_team_pins_it(team, play):
    contest, ada, third = team
    assert play(third, forfeited=2) == course.entry_of(ada, contest).number == 1
    assert contest.acts.filter(what__contains="went back to v1")
    entering.choose_entry(ada, course.place_of(ada, contest).registration, None)
    assert play(third) == course.entry_of(ada, contest).number == 1
    submissions.play_version(ada, third)
    assert play(third, forfeited=2) == course.entry_of(ada, contest).number == 3


def test_what_was_the_entry_at_the_deadline_is_graded(team, play):
    contest, ada, third = team
    course.close(contest)
    assert play(third, forfeited=2) == course.entry_of(ada, contest).number == 3


def test_what_was_handed_in_on_a_learning_platform_is_graded(team, play):
    contest, ada, third = team
    Submission.objects.create(
        contest=contest, member=course.place_of(ada, contest), version=third, loaded=third.uploaded
    )
    assert play(third, forfeited=2) == 3
