"""The A/B test on one machine: is the bot in the first slot better than that in the others?"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice

from arena.reports.scoreboard import Scoreboard
from arena.results import MatchResult, evidence
from arena.series import LocalSeries, Played
from hegemon_kit.sequential import ScoreTest, SequentialTest


def run_test(
    test: SequentialTest | ScoreTest,
    board: Scoreboard,
    series: LocalSeries,
    seed: int,
    on_game: Callable[[Played], object],
) -> None:
    """Games count in the order of their deals.

    In the order of their finishing, quick wins would count first, and the answer would depend on
    the number of jobs.
    """

    def matches(finished: Iterable[Played]) -> Iterator[MatchResult]:
        early: dict[int, Played] = {}
        for result in finished:
            early[result.number] = result
            while played := early.pop(board.games, None):
                match = board.add(played)
                on_game(played)
                if match:
                    yield match

    most = test.max_games - test.max_games % test.games_a_match
    with closing(series.play(islice(board.fixtures(seed), most))) as finished:
        test.run(evidence(matches(finished), board.scoring))
