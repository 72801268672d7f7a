"""A fault in a game's own code is nobody's but the operator's."""

import pytest
from django.utils import timezone

from hegemon.bots.models import Bot, Check
from hegemon.challenges import running as challenges
from hegemon.contests import milestones
from hegemon.jobs.models import Capacity
from hegemon.ladders.models import REST_REASON, Ladder
from hegemon.matches import game_errors
from hegemon.matches.models import Match, Seat
from hegemon.operations import failures
from hegemon.operations.hosting import add_game
from hegemon.rankings.matchmaking import queue_matches
from tests.games import changed_referee
from tests.platform import making
from tests.platform.contests import course

ONE_WORKER = Capacity(1, 0)


@pytest.fixture
def broken(db, folder):
    return add_game(str(folder("self.stones -= action", "self.stones /= 0"))).version


def causes(client):
    return client.get("/healthz?games").json().get("causes", [])


def test_an_upload_waits_for_the_fixed_game(broken, folder, owner, staff, worker, browser_of):
    version, desk = making.upload(owner, game="heap"), browser_of(staff)
    assert worker.work()
    assert not worker.work()
    version.refresh_from_db()
    assert (version.status, version.report) == ("checking", None)
    assert "own code failed" in browser_of(owner).get(version.get_absolute_url()).text
    assert "game" in causes(desk)
    assert "ZeroDivisionError" in desk.get("/status/").text

    add_game(str(folder()))
    assert worker.work()
    version.refresh_from_db()
    assert version.status == "passed"
    assert "game" not in causes(desk)
    assert not Check.objects.failed()


def test_two_failing_games_are_one_cause(broken, tmp_path, owner, worker, client):
    add_game(changed_referee(tmp_path / "nim", "number > 1 and 1 / 0"))
    for game in ("heap", "nim"):
        making.upload(owner, game=game)
        assert worker.work()
    assert (Check.objects.failed().count(), causes(client).count("game")) == (2, 1)


def test_a_page_that_meets_the_fault_names_it(heap, worker, client, monkeypatch, caplog):
    random = Bot.objects.house_of(heap).get(name="house:random")
    monkeypatch.setattr(heap.rules, "__init__", lambda *_: 1 / 0)
    reply = client.post(f"/bots/{random.pk}/play/")
    assert reply.status_code == 503
    assert "own code failed" in reply.text
    assert "ZeroDivisionError" in caplog.text
    assert "ZeroDivisionError" not in reply.text


def test_a_ladder_slows_down_and_stops_and_rates_nothing(
    broken, folder, owner, staff, worker, client, browser_of
):
    entry = making.passed_version(owner, game="heap").entries.get(ladder__slug="heap-2p")
    ladders = entry.ladder.row()
    for _ in range(game_errors.ERRORS_BEFORE_A_REST):
        queue_matches(ladders.get(), ONE_WORKER)
        assert worker.work()
        ladders.update(paused_until=ladders.get().paused_until + course.HOUR)
        queue_matches(ladders.get(), ONE_WORKER)
        assert not Match.objects.unfinished()
        ladders.update(paused_until=timezone.now())
    assert Match.objects.failed().count() == 3
    assert not Seat.objects.exists()
    resting = entry.ladder.entries.get(rest_reason=REST_REASON).version
    assert "game" in causes(client)
    assert f"Matches of {resting} kept failing" in browser_of(staff).get("/status/").text

    add_game(str(folder()), keep_ratings=True)
    assert not entry.ladder.entries.exclude(rest_reason="")
    assert "game" not in causes(client)


def test_a_fix_that_comes_during_a_tick_gets_no_match_of_the_old_version(broken, folder, owner):
    making.passed_version(owner, game="heap")
    as_the_tick_began = Ladder.objects.get(slug="heap-2p")
    add_game(str(folder()), keep_ratings=True)
    queue_matches(as_the_tick_began, ONE_WORKER)
    assert not Match.objects.unfinished()


@pytest.mark.parametrize("clear", ["retry", "add again"])
def test_a_failure_of_the_old_version_raises_no_alarm_after_the_fix(
    broken, folder, owner, worker, client, clear
):
    making.passed_version(owner, game="heap")
    ladders = Ladder.objects.filter(slug="heap-2p")
    add_game(str(folder()), keep_ratings=True)
    queue_matches(ladders.get(), ONE_WORKER)
    Match.objects.update(game_version=broken)
    assert worker.work()
    assert Match.objects.failed_by_game()
    assert "game" not in causes(client)
    assert ladders.values_list("game_errors_in_a_row", "paused_until").get() == (0, None)

    failed = Match.objects.failed().get()
    failures.retry() if clear == "retry" else add_game(str(folder()))
    failed.refresh_from_db()
    assert failed.status == "cancelled"


def test_a_check_that_is_running_when_the_fix_comes_starts_again(broken, folder, owner):
    check = making.upload(owner, game="heap").checks.get()
    assert check.claim("a worker")
    add_game(str(folder()))
    check.fail_by_game("the old version's fault")
    assert Check.objects.due().get() == check


def test_a_milestone_waits_until_its_contest_gets_the_fixed_game(broken, folder, staff, worker):
    contest = course.new_contest(staff, game="heap")
    course.enter(course.entrant(contest, "ada"), contest)
    random = Bot.objects.house_of(broken).get(name="house:random").current
    milestone = milestones.add(staff, contest, random, 50, 1)

    def play():
        milestones.measure(contest)
        challenges.advance(milestone.measurements.get().challenge, ONE_WORKER)
        has_worked = worker.work()
        challenges.advance(milestone.measurements.get().challenge, ONE_WORKER)
        return has_worked

    assert play()
    assert not play()
    fixed = add_game(str(folder()), keep_ratings=True, contests=["course"]).version
    assert Ladder.objects.get(slug="course").game_version == fixed
    assert play()
    assert milestone.measurements.get().is_complete
    assert contest.acts.last().what == "changed the game from heap v1 to heap v2"
