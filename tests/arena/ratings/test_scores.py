from collections import Counter
from random import Random

import pytest

from arena.ratings.cases import CaseFit, greatest_losses
from arena.ratings.files import csv_lines, json_lines, read_results
from arena.ratings.margins import MarginFit
from arena.ratings.totals import LadderTotals
from arena.results import GameResult, MatchResult
from arena.spreadsheets import InvalidTable, Row
from benchmarks.scores_simulation import RELATIVE, SOLO, RivalLadder, SoloLadder, by_score

from .cast import bots

DUEL = by_score(2)


def game(*points):
    """None is a forfeit."""
    return GameResult([1] * len(points), [own is None for own in points], points)


def margins(number, matches, shape=DUEL):
    totals = LadderTotals(matches, shape=shape)
    return MarginFit(bots(number), totals.version_rows(), totals.margin_rows(), shape)


def duels(first, second, *points, times=25):
    return [MatchResult((first, second), [game(*points)] * 2)] * times


def solo_matches(scores):
    return [
        MatchResult([version], [game(points)], 1000 * version + case, case=case)
        for version, by_case in enumerate(scores)
        for case, points in by_case.items()
    ]


def cases(scores, shape=SOLO):
    totals = LadderTotals(solo_matches(scores), shape=shape)
    return CaseFit(bots(len(scores)), totals.version_rows(), totals.case_rows(), shape)


def values(fit):
    return pytest.approx([rating.value for rating in fit.ratings.values()], abs=0.02, rel=0.002)


def order(fit):
    return [line.entrant.id for line in fit.standings()]


def test_a_rating_is_what_it_would_win_from_the_anchor_whoever_it_met():
    fit = margins(3, duels(1, 0, 3, -3) + duels(2, 1, 1, -1))
    assert values(fit) == [0, 3, 4]
    assert [rating.mean for rating in fit.ratings.values()] == [-3, 1, 1]
    assert (order(fit), fit.ratings[1].elo) == ([2, 1, 0], None)


def test_scoring_much_counts_and_not_only_beating_the_rival():
    spoiler = duels(2, 0, 2, 1) + duels(2, 1, 2, 1)
    assert order(margins(3, duels(0, 1, 9, 10) + spoiler)) == [1, 0, 2]


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("scores", [(5, -5), (100, 120), (-100, -120), (0.5, 0.5)])
def test_forfeiting_at_once_is_worst_and_robs_nobody(lower, scores):
    matches = duels(0, 1, *scores) + duels(0, 2, 0, None) + duels(1, 2, 0, None)
    fit = margins(3, matches, DUEL._replace(lower_is_better=lower))
    assert order(fit)[-1] == 2
    sign = -1 if lower else 1
    assert all(sign * fit.ratings[at].mean >= sign * scores[at] for at in (0, 1))


def test_rows_of_separate_totals_join_to_those_of_one():
    matches = duels(0, 1, 2, -2, times=1) + duels(1, 0, None, 1, times=1)
    [one], [other], [both] = (
        LadderTotals(part, shape=DUEL).margin_rows() for part in (matches[:1], matches[1:], matches)
    )
    assert one.plus(other.sums) == both


@pytest.mark.parametrize("number", [0, 1, 3])
def test_a_ladder_with_no_games_has_a_table(number):
    for fit in margins(number, []), cases([{}] * number), cases([{}] * number, RELATIVE):
        assert [line.rating.mean for line in fit.standings()] == [None] * number


def test_a_newcomer_on_harder_cases_gets_its_fair_place():
    fit = cases([{0: 100, 1: 110, 2: 0, 3: 10}, {0: 95, 1: 105}, {2: 2, 3: 12}])
    assert values(fit) == [55, 50, 57]
    assert order(fit) == [2, 0, 1]
    assert fit.ratings[2].mean == 7


def test_on_the_same_cases_ratings_are_means_and_luck_cancels():
    rng = Random(1)
    luck = [rng.gauss(0, 100) for _ in range(50)]
    fit = cases([{at: own + gain + rng.gauss() for at, own in enumerate(luck)} for gain in (0, 2)])
    assert values(fit) == [rating.mean for rating in fit.ratings.values()]
    assert fit.tells_apart(0, 1)
    assert fit.ratings[0].deviation < 0.3
    assert 20 < fit.ratings[0].high - fit.ratings[0].value < 40


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (SOLO, [15, 5]),
        (SOLO._replace(worst_score=-10), [15, 0]),
        (SOLO._replace(lower_is_better=True), [15, 25]),
        (RELATIVE, [1, 0.5]),
    ],
)
def test_a_failed_case_has_the_worst_score(shape, expected):
    fit = cases([{0: 10, 1: 20}, {0: 10, 1: None}], shape)
    assert (values(fit), order(fit)) == (expected, [0, 1])


def test_a_new_leader_lowers_the_shares_of_those_who_never_met_it():
    old, new = dict.fromkeys(range(5), 10), dict.fromkeys(range(5, 10), 10)
    scores = [old | new, dict.fromkeys(old, 20), dict.fromkeys(new, 20), dict.fromkeys(new, 5)]
    assert values(cases(scores, RELATIVE)) == [0.5, 0.25, 0.25, 1]


def test_the_greatest_losses_come_first_and_failures_before_them():
    own, best = {0: 9, 1: None, 2: 50, 3: 7, 4: 1}, {0: 10, 1: 3, 2: 55, 3: 6}
    assert [loss.case for loss in greatest_losses(own, best, SOLO)] == [1, 2, 0]
    assert [loss.case for loss in greatest_losses(own, best, RELATIVE)] == [1, 3]


def test_a_newcomer_plays_only_new_cases_and_few_play_them_with_it():
    ladder = SoloLadder([bot / 2 for bot in range(13)], 1, SOLO)
    ladder.enter(12)
    ladder.tick(1200)
    shown = len(ladder.luck)
    ladder.enter(1)
    ladder.tick(100)
    fit = ladder.tick(100)
    rows = ladder.totals.case_rows()
    assert len({row[:2] for row in rows}) == len(rows)
    assert min(row.case for row in rows if row.version == 12) == shown
    assert max(Counter(row.case for row in rows if row.case >= shown).values()) <= 4
    assert order(fit) == list(range(12, -1, -1))


@pytest.mark.parametrize("sides", [2, 3])
def test_a_ladder_of_rivals_finds_the_truth(sides):
    ladder = RivalLadder(range(6), 1, by_score(sides))
    ladder.enter(6)
    fit = [ladder.tick(100) for _ in range(8)][-1]
    assert [rating.value for rating in fit.ratings.values()] == pytest.approx(range(6), abs=0.5)


@pytest.mark.parametrize("write", [csv_lines, json_lines])
@pytest.mark.parametrize("shape", [RELATIVE, DUEL._replace(worst_score=-13.5)])
def test_a_file_holds_the_scores_and_their_ranking(write, shape):
    matches = solo_matches([{0: -1.5, 1: None}, {0: 1e-7}])
    if len(shape.sides) == 2:
        matches = [MatchResult((0, 1), [game(-2.5, 2.5), game(None, 0)], 1)]
    lines = list(write(bots(2), matches, shape=shape))
    results, totals = (
        read_results("".join(lines).lstrip("\ufeff")),
        LadderTotals(matches, shape=shape),
    )
    assert results.shape == shape
    assert results.totals.case_rows() == totals.case_rows()
    assert results.totals.margin_rows() == totals.margin_rows()
    with pytest.raises(InvalidTable, match="no row says how they are ranked"):
        read_results("".join(line for line in lines if "ranking" not in line).lstrip("\ufeff"))


def test_points_may_have_a_decimal_comma_unless_it_could_part_thousands():
    assert Row(1, {"points": "-12,5"}).number("points") == -12.5
    with pytest.raises(InvalidTable, match="may part thousands"):
        Row(1, {"points": "1,234"}).number("points")
