from arena.ratings.totals import STAKE_OF_A_GAME, LadderTotals, VersionRow
from arena.results import GameResult, MatchResult

from .cast import duel, match


def test_a_win_and_a_tie_are_three_quarters_of_the_stake():
    totals = LadderTotals([match((9, 4), (2, 1), (1, 1))])
    [row] = totals.pair_rows()
    assert (row.first, row.second) == (4, 9)
    assert (row.stake, row.won) == (2 * STAKE_OF_A_GAME, 1.5 * STAKE_OF_A_GAME)
    assert sorted(totals.version_rows()) == [VersionRow(4, 2, 0, 2, 3), VersionRow(9, 2, 0, 2, 1)]


def test_rows_of_separate_matches_add_up_to_the_rows_of_both():
    matches = duel(1, 2, won=1) + duel(2, 1, split=1)
    [one], [other] = (LadderTotals([each]).pair_rows() for each in matches)
    [both] = LadderTotals(matches).pair_rows()
    assert both[2:] == tuple(a + b for a, b in zip(one[2:], other[2:], strict=True))
    assert {type(cell) for cell in both} == {int}


def test_a_house_bot_in_several_slots_is_not_compared_with_itself():
    games = [GameResult((1, 2, 3), (False, False, False))] * 2 + [
        GameResult((1, 2, 2), (False, True, True))
    ]
    totals = LadderTotals([MatchResult((1, 7, 7), games)])
    assert [row[:2] for row in totals.pair_rows()] == [(1, 7)]
    assert totals.version_rows() == [VersionRow(1, 3, 0, 6, 12), VersionRow(7, 3, 1, 6, 0)]
