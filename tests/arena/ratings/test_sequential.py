import subprocess
import sys
from itertools import repeat
from random import Random

import pytest

from benchmarks.ratings_simulation import play_deal
from hegemon_kit.game import score
from hegemon_kit.statistics.sequential import MAX_GAP, SequentialTest, Verdict, score_interval


def run(deals, players=2, **options):
    test = SequentialTest(players, **options)
    while not test.finished:
        test.add(next(deals))
    return test


def simulated(gain, players):
    rng = Random(0)
    while True:
        yield [score(game.ranks, 0) for game in play_deal([gain] + [0] * (players - 1), rng)]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_copies_of_a_deterministic_bot_are_soon_undecided(players):
    test = run(repeat([seat / (players - 1) for seat in range(players)]), players)
    low, high = test.interval
    assert (test.verdict, test.elo) == (Verdict.UNDECIDED, 0)
    assert -50 < low < 0 < high < 50
    assert test.games < 200


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_clean_sweep_is_a_quick_and_finite_verdict(players):
    won, lost = (run(repeat([points] * players), players) for points in (1, 0))
    assert (won.verdict, lost.verdict) == (Verdict.BETTER, Verdict.WORSE)
    assert 0 < won.interval[0] < won.elo < won.interval[1] == MAX_GAP
    assert lost.elo == pytest.approx(-won.elo)
    assert lost.interval == pytest.approx((-MAX_GAP, -won.interval[0]))
    assert won.games <= 10 * players


@pytest.mark.parametrize("players", [2, 4])
def test_equal_bots_are_seldom_called_different_and_fifty_points_are_found(players):
    equal, stronger = simulated(0, players), simulated(50, players)
    tests = [run(equal, players) for _ in range(30)]
    assert sum(test.verdict is not Verdict.UNDECIDED for test in tests) <= 2
    gains = [run(stronger, players) for _ in range(30)]
    assert sum(test.verdict is Verdict.BETTER for test in gains) >= 27
    for test in tests + gains:
        low, high = test.interval
        assert low < test.elo < high
        assert (low < 0 < high) == (test.verdict is Verdict.UNDECIDED)


def test_it_stops_at_the_last_whole_deal_and_ignores_stragglers():
    test = run(repeat([1, 1, 0]), 3, max_games=10)
    test.add([1, 1, 1])
    assert (test.games, test.verdict) == (9, Verdict.UNDECIDED)
    assert test.elo == pytest.approx(120.4, abs=0.1)


def test_more_games_look_for_a_smaller_gain():
    assert run(repeat([1, 0]), max_games=25_000).interval[1] < 10


def test_before_the_first_deal_nothing_is_known():
    test = SequentialTest()
    assert (test.elo, test.interval) == (0, (-MAX_GAP, MAX_GAP))
    assert score_interval([]) == (0.5, 0, 1)


def test_part_of_a_deal_is_refused():
    with pytest.raises(ValueError, match="3 games, not 2"):
        SequentialTest(3).add([1, 0])


def test_a_scores_interval_follows_the_deals_and_not_the_games():
    assert score_interval([[1, 1], [0, 0]] * 200) == pytest.approx((0.5, 0.451, 0.549), abs=1e-3)
    assert score_interval([[1, 0]] * 400) == pytest.approx((0.5, 0.4975, 0.5025), abs=1e-3)


def test_a_few_wins_leave_room_for_doubt():
    points, low, high = score_interval([[1, 1], [1, 1], [1]])
    assert points == high == 1
    assert 0.4 < low < 0.6


def test_it_does_not_load_numpy():
    code = "import sys, hegemon_kit.statistics.sequential; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
