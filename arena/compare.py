"""The A/B test on one machine: is the bot in the first slot better than that in the others?"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice

from arena.reports.scoreboard import Scoreboard
from arena.series import LocalSeries, Played
from hegemon_kit.statistics import SequentialTest


def run_test(
    test: SequentialTest,
    board: Scoreboard,
    series: LocalSeries,
    seed: int,
    on_game: Callable[[Played], object],
) -> None:
    """Games count in the order of their deals.

    In the order of their finishing, quick wins would count first, and the answer would depend on
    the number of jobs.
    """

    def matches(finished: Iterable[Played]) -> Iterator[tuple[list[float], list[str]]]:
        early: dict[int, Played] = {}
        for result in finished:
            early[result.number] = result
            while played := early.pop(board.games, None):
                match = board.add(played)
                on_game(played)
                if len(match.games) == board.layout.games:
                    yield match.scores(0), match.fingerprints

    most = test.max_games - test.max_games % board.layout.games
    with closing(series.play(islice(board.fixtures(seed), most))) as finished:
        test.run(matches(finished))
