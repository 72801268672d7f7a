from collections import Counter
from random import Random

import pytest

from arena.ratings.pairing import Lineup, choose_tables, is_settled
from arena.ratings.records import Estimate
from benchmarks.ratings_simulation import SimulatedLadder

from .cast import bot, bots

HOUSE_SECONDS = 0.05, 0.05, 0.1, 3.0


def house():
    return [bot(n, owner_id=None, seconds_per_game=time) for n, time in enumerate(HOUSE_SECONDS)]


def known(*elos, deviation=20, games=200):
    return {version: Estimate(elo, deviation, games) for version, elo in enumerate(elos)}


def choose(entrants, estimates, *, queued=(), players=2, count=1, seed=0):
    return choose_tables(
        entrants, estimates, queued, players=players, count=count, rng=Random(seed)
    )


def many(entrants, estimates, players=2, calls=100):
    """As a site asks: a few at a time."""
    return [
        table
        for seed in range(calls)
        for table in choose(entrants, estimates, players=players, count=4, seed=seed)
    ]


def seats(tables):
    return Counter(version for table in tables for version in table.versions)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_table_has_active_bots_of_different_owners_and_only_house_bots_repeat(players):
    entrants = [bot(0, owner_id=None), *(bot(n, owner_id=n % 2) for n in range(1, 7))]
    entrants.append(bot(7, active=False))
    tables = many(entrants, known(1500, 1400, 1600, -3000, 9000), players, calls=25)
    assert len(tables) == 100
    assert {0, 5, 6} <= set(seats(tables)) <= set(range(7))
    for versions, _ in tables:
        owners = [version % 2 for version in versions if version]
        assert len(versions) == players
        assert len(set(owners)) == len(owners) > 0


@pytest.mark.parametrize(
    ("entrants", "players"),
    [([], 2), (house()[:1], 4), (bots(5, owner_id=1), 2), (bots(3), 4)],
)
def test_a_ladder_that_cannot_fill_a_table_is_idle(entrants, players):
    assert choose(entrants, {}, players=players) == []
    assert is_settled(entrants, {}, players=players)


def test_one_house_bot_fills_the_table_of_a_lone_upload():
    tables = many([bot(0, owner_id=None), bot(1)], known(1500, 1500), players=4, calls=5)
    assert {tuple(sorted(table.versions)) for table in tables} == {(0, 0, 0, 1)}


@pytest.mark.parametrize("players", [2, 4])
def test_a_new_version_gets_one_deal_at_once_against_quick_opponents(players):
    entrants = [*house(), bot(4, active=False), bot(5, predecessor_id=4)]
    for seed in range(30):
        [table] = choose(entrants, known(1500, 1000, 1700, 1900, 1900), players=players, seed=seed)
        assert 5 in table.versions
        assert 3 not in table.versions
        assert table.deals == 1


def test_a_version_whose_debut_is_queued_lets_another_go_first():
    queued = [Lineup((0, 4)), Lineup((1, 99))]
    for seed in range(10):
        [table] = choose(
            [*house(), bot(4), bot(5)], known(1500, 1000, 1700, 1900), queued=queued, seed=seed
        )
        assert 5 in table.versions


def test_one_owners_many_debuts_do_not_hold_up_anothers():
    entrants = [*house(), *(bot(n, owner_id=1) for n in range(4, 50)), bot(50)]
    for seed in range(10):
        assert 50 in seats(choose(entrants, known(1500, 1000, 1700, 1900), count=2, seed=seed))


def test_a_provisional_version_is_at_many_tables_even_if_it_wins_everything():
    estimates = known(*range(1000, 2000, 20)) | {50: Estimate(3000, 300, 10)}
    assert seats(many(bots(51), estimates))[50] > 80  # of 400; an equal share is 16


def test_games_go_to_bots_that_may_be_misordered_yet_every_pair_meets():
    tables = many(bots(12), known(1500, 1505, 1510, 1515, *range(1700, 2900, 150), games=150))
    assert min(seats(tables)[n] for n in range(4)) > 3 * max(seats(tables)[n] for n in range(7, 12))
    assert set(seats(tables)) == set(range(12))


def test_a_hopeless_bot_gets_few_games_however_wide_its_interval():
    estimates = known(*range(1500, 1700, 20)) | {10: Estimate(200, 350, 100)}
    played = seats(many(bots(11), estimates))
    assert played[10] < played.total() / 11 / 3


def test_an_owner_of_most_of_the_bots_does_not_get_most_of_the_games():
    entrants = [*bots(10), *(bot(n, owner_id=99) for n in range(10, 60))]
    estimates = known(*[1500] * 10) | dict.fromkeys(range(10, 60), Estimate(1500, 150, 4))
    played = seats(table for table in many(entrants, estimates) for _ in range(table.deals))
    assert sum(played[n] for n in range(10, 60)) < 0.4 * played.total()


@pytest.mark.parametrize("players", [2, 4])
def test_a_slow_bot_takes_under_half_of_the_time_even_when_it_has_most_to_tell(players):
    entrants = [bot(n, owner_id=None, seconds_per_game=0.1 + 2 * (n == 3)) for n in range(4)]
    estimates = known(1500, 1000, 1700, games=5000) | {3: Estimate(1710, 150, 6)}
    time = Counter()
    for versions, deals in many(entrants, estimates, players):
        for version in versions:
            time[version] += deals * entrants[version].seconds_per_game
    assert 0.05 < time[3] / time.total() < 0.5


def test_well_known_quick_bots_get_several_deals_together_and_slow_ones_do_not():
    def deals(seconds):
        [table] = choose(bots(2, seconds_per_game=seconds), known(1500, 1500, games=500))
        return table.deals

    assert (deals(0.05), deals(20)) == (8, 1)


def games_to_settle(ladder):
    while not is_settled(ladder.entrants, ladder.estimates, players=ladder.players):
        assert ladder.games < 20_000
        ladder.tick(100)
    return ladder.games


def test_two_equal_bots_settle_all_the_same():
    assert 1000 <= games_to_settle(SimulatedLadder([0, 0], seed=1)) < 1200


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_house_bots_settle_and_an_upload_wakes_the_ladder(players):
    ladder = SimulatedLadder([0, -500, 200, 400], 1, players, house())
    assert games_to_settle(ladder) < 5000
    assert sorted(range(4), key=ladder.estimates.get) == [1, 0, 2, 3]
    assert not is_settled([*house(), bot(4)], ladder.estimates, players=players)


def test_rock_paper_and_scissors_come_out_level():
    class Circle(SimulatedLadder):
        def play(self, table):
            first, second = table.versions
            self.truth = {first: 300 if (first - second) % 3 == 1 else -300, second: 0}
            super().play(table)

    ladder = Circle([0, 0, 0], seed=0)
    games_to_settle(ladder)
    elos = [estimate.elo for estimate in ladder.estimates.values()]
    assert max(elos) - min(elos) < 80
