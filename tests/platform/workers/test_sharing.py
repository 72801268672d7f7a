"""The workers are shared by time. Matches are played on paper, and take their expected time."""

from collections import Counter

import pytest

from hegemon.accounts.models import User
from hegemon.bots.models import Version
from hegemon.jobs.models import Capacity, Priority, Trust
from hegemon.matches.models import Match
from hegemon.matches.queueing import QueueFeeder
from hegemon.rankings.scheduled_work import advance
from hegemon.workers.worker import Worker
from tests import bots
from tests.platform.making import passed_version, upload

ONE_WORKER = Capacity(workers=1)


def play_on_paper(feed, seconds):
    """Yields each match that one worker takes in that time."""
    worker = Worker()
    while seconds > 0:
        feed()
        match = worker._claim(Trust.ANYONE)
        match.finish()
        seconds -= match.seconds
        yield match


def lanes_of(ladder, version, **lanes):
    """Feeds each lane, given as the seconds of its matches and its weight."""

    def feed():
        for lane, (seconds, weight) in lanes.items():
            endless = iter(lambda: Match.between(ladder, [version] * 2), None)
            QueueFeeder(lane, {version.pk: seconds / 4}, ONE_WORKER, weight).fill(endless)

    return feed


def time_by_lane(matches):
    used = Counter()
    for match in matches:
        used[match.lane] += match.seconds
    return used


def test_lanes_get_time_by_weight_whatever_the_length_of_their_matches(ladder, greedy):
    feed = lanes_of(ladder, greedy.current, slow=(20, 1), quick=(4, 1), final=(8, 4))
    used = time_by_lane(play_on_paper(feed, 240))
    assert used == pytest.approx({"slow": 40, "quick": 40, "final": 160}, abs=8)


def test_a_lane_that_comes_late_has_saved_up_nothing(ladder, greedy):
    list(play_on_paper(lanes_of(ladder, greedy.current, early=(50, 1)), 500))
    feed = lanes_of(ladder, greedy.current, early=(50, 1), late=(50, 1))
    assert time_by_lane(play_on_paper(feed, 500)) == pytest.approx(
        {"early": 250, "late": 250}, abs=50
    )


def enter(name, seconds_in_check):
    version = passed_version(User.objects.create_user(name))
    Version.objects.filter(pk=version.pk).update(seconds_in_check=seconds_in_check)
    return version.pk


def test_quick_newcomers_go_first_and_never_meet_a_slow_one_in_their_first_game(ladder):
    slow = {enter(f"slow{number}", 9) for number in range(3)}
    quick = {enter(f"quick{number}", 0.01) for number in range(6)}
    for _ in range(3):
        advance(ladder, Capacity(workers=2))
    urgent = Match.objects.filter(priority=Priority.DEBUT)
    first_seated = {version for match in urgent for version in match.slots}
    assert first_seated >= quick
    assert not first_seated & slow
    with_slow = [match for match in Match.objects.all() if slow & set(match.slots)]
    assert len(with_slow) == 2  # one for each worker, however many want a first game
    assert not any(quick & set(match.slots) for match in with_slow)


def test_house_bots_count_as_quick_where_only_slow_bots_have_been_timed(ladder):
    enter("slow", 9)
    advance(ladder, ONE_WORKER)
    assert max(match.seconds for match in Match.objects.filter(lane=f"ladder {ladder.pk}")) < 1


def test_a_check_times_the_bot(owner, worker):
    thinker = bots.source(decide=f"time.sleep(0.002)\n{bots.ANSWER}")
    version = upload(owner, source=thinker)
    worker.work()
    version.refresh_from_db()
    assert version.seconds_in_check > 0.01
