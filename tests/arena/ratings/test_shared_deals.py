from collections import Counter
from random import Random

import pytest

from arena.ratings.files import json_lines, read_results
from arena.ratings.shared_deals import OpenDeals, luck_of
from arena.ratings.totals import LadderTotals
from arena.results import MatchResult, Scoring
from benchmarks.scores_simulation import RivalLadder

from .cast import bots
from .test_scores import DUEL, game, margins

SKILLS = [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5]


def played(luck=True):
    """Eight bots on 60 deals. Without luck, the tables of a deal have nothing in common."""
    ladder, matches = RivalLadder(SKILLS, 0, DUEL, is_paired=False), []
    for case in range(60):
        order = ladder.rng.sample(range(8), 8)
        for at in range(0, 8, 2):
            match = ladder.match(order[at : at + 2], case if luck else None)
            matches.append(match._replace(id=len(matches), case=case))
    return matches


def test_a_deal_goes_only_to_those_who_cannot_know_it():
    deals, rng, had = OpenDeals(), Random(0), Counter()
    for _ in range(1000):
        who = rng.sample("abcdefgh", 2)
        case = deals.take(set(who), 0)
        had.update((bot, case) for bot in who)
    assert set(had.values()) == {1}
    assert deals.opened < 320
    assert deals.opened == deals.take({"new", "newer"}, first_case=deals.opened)


def test_a_forfeit_changes_neither_its_own_luck_nor_adds_to_that_of_others():
    other = MatchResult((2, 3), [game(6, -6), game(3, -3)])
    for first, theirs in (game(9, -9), 3), (game(None, 50), 0):
        own = MatchResult((0, 1), [first, game(0, 0)])
        assert luck_of([own, other], Scoring(DUEL)) == [[3, -3], [theirs, -theirs]]


@pytest.mark.parametrize(("luck", "narrowing"), [(True, (0.2, 0.5)), (False, (0.97, 1.01))])
def test_luck_is_taken_off_ratings_as_far_as_it_is_shared_and_never_off_means(luck, narrowing):
    matches = played(luck)
    shared, plain = margins(8, matches), margins(8, [each._replace(case=None) for each in matches])
    assert narrowing[0] < shared.gap_margin(0, 7) / plain.gap_margin(0, 7) < narrowing[1]
    for bot, rating in shared.ratings.items():
        assert rating.mean == pytest.approx(plain.ratings[bot].mean)
        assert rating.value == pytest.approx(SKILLS[bot], abs=shared.gap_margin(0, 7) * 1.5)


def test_totals_are_the_same_in_steps_and_from_a_shuffled_file():
    matches, rng, stored = played(), Random(0), {}
    rng.shuffle(matches)
    for at, match in enumerate(matches):
        others = [each for each in matches[:at] if each.case == match.case]
        for row in LadderTotals([match], shape=DUEL, other_tables=others).margin_rows():
            stored[row[:2]] = (row.plus(stored[row[:2]]) if row[:2] in stored else row).sums
    lines = list(json_lines(bots(8), matches, shape=DUEL))
    rng.shuffle(lines)
    read = read_results("".join(lines)).totals.margin_rows()
    assert {row[:2]: pytest.approx(row.sums) for row in read} == stored
