from .cast import bot, bots, duel, fit


def order(table):
    return [line.entrant.id for line in table]


def test_an_empty_ladder_has_an_empty_table():
    assert fit([], []).standings() == []


def test_a_ladder_with_no_games_lists_everyone_as_provisional():
    table = fit(bots(3), []).standings()
    assert [(line.rank, line.rating.elo, line.rating.provisional) for line in table] == [
        (rank, 1500, True) for rank in (1, 2, 3)
    ]


def test_a_lucky_start_does_not_top_the_table_but_a_long_run_does():
    established = duel(1, 0, won=60, lost=20)
    table = fit(bots(4), established + duel(2, 1, won=5)).standings()
    assert order(table) == [1, 0, 2, 3]
    assert table[2].rating.elo > table[0].rating.elo
    assert order(fit(bots(4), established + duel(2, 1, won=20)).standings()) == [2, 1, 0, 3]


def test_retired_versions_are_rated_but_not_listed():
    fitted = fit([bot(0), bot(1, active=False)], duel(1, 0, won=30, lost=10))
    assert order(fitted.standings()) == [0]
    assert fitted.ratings[1].elo > 1650


def test_lines_that_the_data_cannot_tell_apart_are_marked():
    matches = duel(1, 0, won=150, lost=50) + duel(2, 1, won=52, lost=48)
    table = fit(bots(3), matches).standings()
    assert [(line.entrant.id, line.level_with_above) for line in table] == [
        (2, False),
        (1, True),
        (0, False),
    ]


def test_overlapping_intervals_can_still_be_told_apart():
    first, second, _ = fit(
        bots(3), duel(1, 0, won=15, lost=5) + duel(2, 1, won=600, lost=400)
    ).standings()
    assert first.rating.low < second.rating.elo
    assert not second.level_with_above
