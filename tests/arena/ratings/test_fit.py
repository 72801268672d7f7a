import math
from random import Random
from statistics import fmean

import pytest

from arena.ratings import bradley_terry
from arena.ratings.fit import Fit
from arena.ratings.totals import LadderTotals
from arena.results import MatchResult
from benchmarks.ratings_intervals import FAR_ANCHOR, coverage
from benchmarks.ratings_simulation import play_deal

from .cast import bot, bots, duel, fit, match


def width(rating):
    return rating.high - rating.low


def random_matches(truth, players, deals, seed=0):
    rng = Random(seed)
    tables = (rng.sample(range(len(truth)), players) for _ in range(deals))
    return [MatchResult(table, play_deal([truth[each] for each in table], rng)) for table in tables]


def test_ten_to_one_is_four_hundred_points_above_the_anchor():
    anchor, other = fit(bots(2), duel(1, 0, won=1000, lost=100)).ratings.values()
    assert (anchor.low, anchor.elo, anchor.high) == (1500, 1500, 1500)
    assert other.elo == pytest.approx(1900, abs=1)
    assert (other.games, other.score, other.forfeit_rate) == (2200, 10 / 11, 0)


def test_a_tie_is_half_a_win():
    ties = [match((0, 1), (1, 1), (1, 1))] * 20
    won = duel(1, 0, won=10)
    assert fit(bots(2), won + ties).ratings == fit(bots(2), won + duel(0, 1, split=20)).ratings


def test_the_order_of_results_rows_and_entrants_changes_nothing():
    matches = random_matches(range(0, 600, 50), 3, 150)
    assert fit(bots(12), matches).ratings == fit(bots(12)[::-1], matches[::-1]).ratings


def test_intervals_know_that_the_games_of_a_deal_go_together():
    def interval(**deals):
        return width(fit(bots(2), duel(1, 0, **deals)).ratings[1])

    independent = interval(won=250, split=500, lost=250)
    binomial = 2 * 1.96 * 400 / math.log(10) / math.sqrt(2000 / 4)
    assert binomial < independent < 1.1 * binomial
    assert interval(won=500, lost=500) == pytest.approx(independent * math.sqrt(2), rel=0.01)
    assert 0 < interval(split=1000) < independent / 5


@pytest.mark.parametrize("players", [2, 3, 4])
def test_intervals_cover_the_truth(players):
    truth = [0, -150, -50, 30, 100, 200]
    errors = [
        (rating.elo - 1500 - truth[version]) / (width(rating) / 3.92)
        for seed in range(40)
        for version, rating in fit(
            bots(6), random_matches(truth, players, 60, seed)
        ).ratings.items()
        if version
    ]
    assert 0.75 < math.sqrt(sum(error**2 for error in errors) / len(errors)) < 1.15


def test_a_far_anchor_does_not_blur_the_places_among_rivals():
    ladders = [coverage(FAR_ANCHOR._replace(games=1000), seed) for seed in range(8)]
    assert all(each.margin_among_rivals < 80 < 250 < each.margin_from_anchor for each in ladders)
    assert fmean(each.among_rivals for each in ladders) > 0.85


def test_bots_that_win_or_lose_everything_get_finite_ratings_and_wide_intervals():
    _, winner, loser = fit(bots(3), duel(1, 0, won=500) + duel(2, 0, lost=500)).ratings.values()
    assert 1900 < winner.low < winner.elo < winner.high < 4000
    assert loser.elo == pytest.approx(3000 - winner.elo, abs=0.1)
    assert width(winner) > 500


def test_an_island_is_ordered_within_itself_but_unsure_against_the_anchor():
    fitted = fit(bots(4), duel(0, 1, won=50, lost=50) + duel(2, 3, won=150, lost=50))
    assert fitted.tells_apart(2, 3)
    assert not fitted.tells_apart(2, 0)
    assert width(fitted.ratings[2]) > 5 * width(fitted.ratings[1])


def test_a_new_version_starts_at_its_predecessor_and_moves_on_its_own_games():
    entrants = [bot(0), bot(1, active=False), bot(2, owner_id=1, predecessor_id=1)]
    history = duel(1, 0, won=150, lost=50)
    _, old, new = fit(entrants, history).ratings.values()
    assert (new.elo, new.games, new.score) == (old.elo, 0, None)
    assert width(new) > 5 * width(old)

    _, old_later, broken = fit(entrants, history + duel(2, 0, lost=20)).ratings.values()
    assert broken.elo < 1000
    assert old_later.elo == pytest.approx(old.elo, abs=5)


def test_retired_versions_link_those_who_never_met():
    entrants = [bot(0), bot(1, active=False), bot(2)]
    matches = duel(1, 0, won=400, lost=40) + duel(2, 1, won=400, lost=40)
    assert fit(entrants, matches).ratings[2].elo == pytest.approx(2300, abs=10)


@pytest.mark.parametrize("predecessors", [(2, 1), (1, 2), (99, 1)])
def test_looping_or_unknown_predecessors_do_no_harm(predecessors):
    entrants = [bot(0), *(bot(n, predecessor_id=p) for n, p in enumerate(predecessors, 1))]
    ratings = fit(entrants, duel(1, 0, won=150, lost=50)).ratings
    assert ratings[1].elo == pytest.approx(1690, abs=3)
    assert width(ratings[2]) < 3000


def test_feeding_a_bot_its_owners_losers_does_not_lift_it():
    entrants = [bot(0), bot(1), bot(2, owner_id=1)]
    honest = duel(1, 0, won=20, lost=20) + duel(2, 0, won=20, lost=20)
    assert fit(entrants, honest + duel(1, 2, won=500)).ratings[1].elo == 1500


def test_rows_of_versions_that_are_not_entrants_are_ignored():
    strangers = duel(1, 5, won=50) + duel(1, 99, won=50)
    ratings = fit([bot(0), bot(1), bot(7)], duel(0, 1, split=5) + strangers).ratings
    assert {rating.elo for rating in ratings.values()} == {1500}


def test_with_no_anchor_those_who_have_played_average_1500():
    ratings = fit(bots(3, anchor=False), duel(0, 1, won=30, lost=10)).ratings
    assert ratings[0].elo > 1580
    assert ratings[0].elo + ratings[1].elo == pytest.approx(3000, abs=0.02)


def test_of_several_anchors_the_active_one_counts():
    ratings = fit([bot(0), bot(1, anchor=True, active=False)], duel(0, 1, won=5)).ratings
    assert ratings[0].elo == 1500 > ratings[1].elo


def test_a_ladder_too_large_for_dense_matrices_gets_nearly_the_same_answer(monkeypatch):
    rng = Random(0)
    entrants = [bot(version, active=version < 40) for version in range(500)]
    matches = random_matches([rng.gauss(0, 150) for _ in entrants], 2, 12_000)
    totals = LadderTotals(matches)
    rows = totals.version_rows(), totals.pair_rows()
    exact = Fit(entrants, *rows).ratings
    monkeypatch.setattr(bradley_terry, "DENSE_NODES", 60)
    for version, rating in Fit(entrants, *rows).ratings.items():
        assert rating.elo == pytest.approx(exact[version].elo, abs=0.02)
        assert width(rating) == pytest.approx(width(exact[version]), rel=0.2)


def test_a_long_chain_of_sweeps_converges():
    matches = [each for weaker in range(24) for each in duel(weaker + 1, weaker, won=99)]
    elos = [rating.elo for rating in fit(bots(25), matches).ratings.values()]
    assert elos == sorted(set(elos))
    assert elos[1] - elos[0] == pytest.approx(elos[-1] - elos[-2], abs=0.05)
