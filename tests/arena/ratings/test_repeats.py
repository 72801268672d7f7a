from itertools import repeat
from random import Random
from statistics import fmean

import pytest

from arena.ratings.files import csv_lines, json_lines, read_results
from arena.ratings.fit import Fit
from arena.ratings.pairing import choose_tables, is_settled
from arena.ratings.records import Estimate
from arena.ratings.totals import LadderTotals, meeting_stake
from benchmarks import ratings_repeats
from benchmarks.sequential import interval
from hegemon_kit.sequential import SequentialTest, Verdict
from hegemon_kit.statistics import Repeats

from .cast import bot, bots, duel, fit, match


def marked(matches, name):
    def games(match):
        return [game._replace(fingerprint=f"{name} {n}") for n, game in enumerate(match.games)]

    return [each._replace(games=games(each)) for each in matches]


def counted(fingerprints):
    repeats = Repeats()
    repeats.add(fingerprints)
    return repeats


def ratings(matches):
    totals = LadderTotals(matches)
    return Fit(bots(2), totals.version_rows(), totals.pair_rows()).ratings


def test_copies_of_a_game_are_one_observation_and_games_with_chance_are_never_copies():
    assert counted("ab" * 7).evidence_share == 1 / 7
    assert (counted("aaab").evidence_share, counted("aaab").count) == (4 / 10, 2)
    assert (counted([""] * 9).evidence_share, counted([""] * 9).count) == (1, 0)


@pytest.mark.parametrize("deal", [(1, 1), (1, 0)])
def test_a_repeated_deal_has_the_interval_of_one_deal(deal):
    assert interval([deal] * 50, 1 / 50) == pytest.approx(interval([deal]))


def test_a_comparison_of_fixed_bots_stops_early_with_no_verdict():
    test = SequentialTest().run(repeat(([1, 1], ["a", "b"])))
    assert (test.verdict, test.games, test.repeats.exhausted) == (Verdict.UNDECIDED, 10, True)
    assert test.interval[0] < 0 < test.interval[1]


def test_repeats_do_not_move_a_rating_or_narrow_it():
    once, often = (ratings(marked(duel(1, 0, won=n), "a"))[1] for n in (1, 100))
    assert often[:4] == once[:4]
    assert often.games == 200


def test_a_common_game_weighs_more_than_a_rare_one():
    rating = ratings(marked(duel(1, 0, won=90), "a") + marked(duel(1, 0, lost=10), "b"))[1]
    assert rating.score == 0.9
    assert rating.low < 1500 < 1650 < rating.elo


def test_totals_are_the_same_whether_counted_at_once_or_in_parts():
    matches = marked(duel(1, 0, won=5), "a")
    parts = LadderTotals(matches[:2]), LadderTotals(matches[2:], {"a 0": 2, "a 1": 2})
    [whole] = LadderTotals(matches).pair_rows()
    assert sum(part.pair_rows()[0][-1] for part in parts) == whole[-1] == 4 * whole[2]


def test_pairing_avoids_exhausted_pairs_and_settles_when_only_those_are_left():
    known = {0: Estimate(1500, 90, 40), 1: Estimate(1500, 90, 40), 2: Estimate(2500, 90, 40)}
    tables = choose_tables(
        bots(3), known, [], players=2, count=50, rng=Random(0), exhausted=[(0, 1)]
    )
    assert all(2 in table.versions for table in tables)
    assert not is_settled(bots(3), known, players=2, exhausted=[(0, 1)])
    assert is_settled(bots(3), known, players=2, exhausted=[(0, 1), (0, 2), (1, 2)])
    new = dict.fromkeys(known, Estimate(1500, 90, 10))
    assert not is_settled(bots(2), new, players=2, exhausted=[(0, 1)])
    assert choose_tables(bots(2), new, [], players=2, count=1, rng=Random(0), exhausted=[(0, 1)])


@pytest.mark.parametrize(
    ("case", "seeds"), [("fixed_ladder", 3), ("fixed_round_robin", 5), ("fixed_comparison", 20)]
)
def test_intervals_hold_the_truth_only_because_repeats_are_detected(case, seeds):
    simulate = getattr(ratings_repeats, case)
    ours, naive = (fmean(simulate(seed, on) for seed in range(seeds)) for on in (True, False))
    assert naive < 0.8 < 0.88 < ours


def test_stored_totals_keep_their_scale():
    assert [meeting_stake(players) for players in range(2, 9)] == [40, 30, 24, 20, 16, 14, 12]


@pytest.mark.parametrize("players", range(2, 9))
def test_every_table_size_is_paired_rated_and_read_back(players):
    entrants = [bot(0, owner_id=None), bot(1), bot(2)]
    tables = choose_tables(entrants, {}, [], players=players, count=20, rng=Random(0))
    matches = [
        match(
            versions, *[[1 + sum(other > own for other in versions) for own in versions]] * players
        )
        for versions, _ in tables
    ]
    elos = [rating.elo for rating in fit(entrants, matches).ratings.values()]
    assert elos[0] < elos[1] < elos[2]

    header = next(csv_lines(entrants, matches, players=players))
    assert header.endswith(f",forfeit_{max(players, 4)}\r\n")
    matches = [marked([each], f"g{each.entries}")[0] for each in matches]
    with pytest.raises(ValueError, match="needs the columns"):
        list(csv_lines(entrants, matches))
    as_csv = csv_lines(entrants, matches, players=players, fingerprints=True)
    for lines in (as_csv, json_lines(entrants, matches)):
        totals = read_results("".join(lines).lstrip("\ufeff")).totals
        assert totals.pair_rows() == LadderTotals(matches).pair_rows()
