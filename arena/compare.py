"""The A/B test on one machine: is the new bot better than the old?"""

from collections.abc import Generator
from contextlib import closing
from itertools import islice

from arena.ratings.fingerprints import fingerprint
from arena.referee import Conditions, Contestant
from arena.reports.scoreboard import Scoreboard
from arena.series import Played, Series, paired_fixtures
from hegemon_kit.statistics.sequential import SequentialTest


class Comparison:
    """The new bot takes one seat, and the old bot all the others."""

    def __init__(self, new: Contestant, old: Contestant, players: int, max_games: int) -> None:
        self._table = [new, *[old] * (players - 1)]
        self.test = SequentialTest(players, max_games)
        self.board = Scoreboard([contestant.name for contestant in self._table])
        self._fingerprints: list[str] = []

    @property
    def forfeits(self) -> tuple[int, int]:
        """The new bot's, and the old bot's."""
        new, *old = (line.forfeits.total() for line in self.board.lines)
        return new, sum(old)

    def run(
        self, series: Series, conditions: Conditions, seed: int | None
    ) -> Generator[Played, None, None]:
        """Yield each game once it is counted, until the test is finished.

        Games count in the order of their deals. In the order of their finishing, quick wins would
        count first, and the answer would depend on the number of jobs.
        """
        players, most = self.test.players, self.test.max_games
        fixtures = islice(paired_fixtures(self._table, conditions, seed), most - most % players)
        early: dict[int, Played] = {}
        with closing(series.play(fixtures)) as results:
            for result in results:
                early[result.number] = result
                while played := early.pop(self.board.games, None):
                    self._count(played)
                    yield played
                    if self.test.finished:
                        return

    def _count(self, played: Played) -> None:
        self.board.add(played)
        self._fingerprints.append(fingerprint(played.record.replay, played.record.used_chance))
        scores = self.board.lines[0].scores_by_deal[played.number // self.test.players]
        if len(scores) == self.test.players:
            self.test.add(scores, self._fingerprints)
            self._fingerprints = []
