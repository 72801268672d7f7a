import subprocess
import sys
from itertools import repeat
from random import Random

import pytest

from benchmarks.ratings_simulation import play_deal
from benchmarks.sequential import interval
from benchmarks.sequential import run_test as run
from hegemon_kit.rules import score
from hegemon_kit.sequential import MAX_GAP, ScoreTest, SequentialTest, Verdict
from hegemon_kit.statistics import shares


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
    assert won.interval_in_words == f"+{won.interval[0]:.0f} or more"
    assert lost.interval_in_words == f"-{won.interval[0]:.0f} or less"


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


def test_it_stops_at_the_last_whole_match_and_asks_for_no_more():
    deals = iter([[1, 1, 0]] * 3 + [[1, 1, 1]])
    test = run(deals, 3, max_games=10)
    assert list(deals) == [[1, 1, 1]]
    assert (test.games, test.verdict) == (9, Verdict.UNDECIDED)
    assert test.elo == pytest.approx(120.4, abs=0.1)


def test_more_games_look_for_a_smaller_gain():
    assert run(repeat([1, 0]), max_games=25_000).interval[1] < 10


def test_before_the_first_deal_nothing_is_known():
    test = SequentialTest()
    assert (test.elo, test.interval) == (0, (-MAX_GAP, MAX_GAP))
    assert interval([]) == (0.5, 0, 1)


def test_a_scores_interval_follows_the_deals_and_not_the_games():
    assert interval([[1, 1], [0, 0]] * 200) == pytest.approx((0.5, 0.451, 0.549), abs=1e-3)
    assert interval([[1, 0]] * 400) == pytest.approx((0.5, 0.4975, 0.5025), abs=1e-3)


def test_a_few_wins_leave_room_for_doubt():
    points, low, high = interval([[1, 1], [1, 1], [1]])
    assert points == high == 1
    assert 0.4 < low < 0.6


def test_it_does_not_load_numpy():
    code = "import sys, hegemon_kit.sequential; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_by_score_equal_bots_are_seldom_called_different_and_a_small_lead_is_found():
    rng = Random(0)

    def verdicts(gain, runs):
        leads = (([1000 * rng.gauss(gain)], []) for _ in repeat(0))
        return [ScoreTest(2, 1000, False).run(leads).verdict for _ in range(runs)]

    assert verdicts(0, 100).count(Verdict.UNDECIDED) >= 95
    assert verdicts(-0.25, 30) == [Verdict.WORSE] * 30


def test_by_score_a_few_matches_prove_nothing_and_copies_stop_early():
    assert ScoreTest(2, 38, False).run(repeat(([1], []))).interval is None
    assert ScoreTest(2, 1000, False).run(repeat(([0], []))).games == 200


@pytest.mark.parametrize(
    ("scores", "higher", "lower"),
    [
        ([10, 40, None], [0.25, 1, 0], [1, 0.25, 0]),
        ([-10, -40], [1, 0.25], [0.25, 1]),
        ([-5, 0, 5], [0, 0, 1], [1, 0, 0]),
        ([0, 0, 3], [0, 0, 1], [1, 1, 0]),
        ([None], [0], [0]),
    ],
)
def test_a_relative_score_is_from_0_to_1_whatever_the_signs(scores, higher, lower):
    assert (shares(scores, False), shares(scores, True)) == (higher, lower)
