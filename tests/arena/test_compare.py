from dataclasses import dataclass
from itertools import islice
from types import SimpleNamespace

import pytest

from arena.compare import run_test
from arena.players.bot import Contestant
from arena.players.player import Conditions
from arena.reports.scoreboard import Scoreboard
from arena.series import Played
from hegemon_kit.sequential import SequentialTest
from hegemon_kit.sides import rivals

NEW, OLD = Contestant("new", None), Contestant("old", None)


@dataclass
class Scripted:
    """NEW wins as the deal decides, and each batch of games finishes backwards."""

    jobs: int
    win_rate: float

    def play(self, fixtures):
        waiting = enumerate(fixtures)
        while batch := list(islice(waiting, self.jobs)):
            for number, fixture in reversed(batch):
                luck = fixture.deal.bot_seed(fixture.seats.index(NEW)) / 2**31
                rank = 1 if luck < self.win_rate else 3
                ranks = [rank if seat is NEW else 2 for seat in fixture.seats]
                replay = SimpleNamespace(result={"ranks": ranks}, forfeits=[])
                record = SimpleNamespace(
                    faults={}, error_in_copies="", replay=replay, used_chance=True, usage={}
                )
                yield Played(number, fixture, record)


def compared(series, players=2, max_games=1000):
    board = Scoreboard([NEW, *[OLD] * (players - 1)], Conditions(), rivals(players))
    test, numbers = SequentialTest(players, max_games), []
    run_test(test, board, series, 1, lambda played: numbers.append(played.number))
    assert numbers == list(range(test.games))
    return test


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(("win_rate", "verdict"), [(0.7, "better"), (0.3, "worse")])
def test_it_stops_early_with_the_same_answer_in_any_order_of_finishing(players, win_rate, verdict):
    alone, crowded = (compared(Scripted(jobs, win_rate), players) for jobs in (1, 7))
    assert alone.verdict == verdict
    assert (alone.games, alone.elo) == (crowded.games, crowded.elo)
    assert alone.games < 300


def test_it_plays_only_whole_deals():
    assert compared(Scripted(jobs=5, win_rate=0.5), players=3, max_games=11).games == 9
