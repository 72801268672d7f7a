"""The running result of a series between the same few bots."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.ratings.fingerprints import fingerprint
from arena.referee import rotate
from arena.reports.diagnosis import explain
from arena.reports.report import Report
from arena.series import Played
from hegemon_kit.game import score
from hegemon_kit.statistics.repeats import Repeats
from hegemon_kit.statistics.sequential import Score, score_interval


@dataclass
class Line:
    name: str
    scores_by_deal: defaultdict[int, list[float]] = field(default_factory=lambda: defaultdict(list))
    wins: int = 0
    forfeits: Counter[str] = field(default_factory=Counter)
    first_forfeit: tuple[int, Report] | None = None
    """The game's number, from 0, and what happened."""
    repeats: Repeats = field(default_factory=Repeats)

    @property
    def score(self) -> Score:
        return score_interval(self.scores_by_deal.values(), self.repeats.evidence_share)


class Scoreboard:
    """Takes the games of `paired_fixtures` in any order."""

    def __init__(self, names: Sequence[str]) -> None:
        self.repeats = Repeats()
        self.lines = [Line(name, repeats=self.repeats) for name in names]
        self.games = 0

    def add(self, played: Played) -> None:
        number, fixture, record = played
        deal, rotation = divmod(number, len(self.lines))
        self.games += 1
        self.repeats.add([fingerprint(record.replay, record.used_chance)])
        for seat, line in enumerate(rotate(self.lines, rotation)):
            points = score(record.ranks, seat)
            line.scores_by_deal[deal].append(points)
            line.wins += points == 1
            if seat in record.faults:
                line.forfeits[record.faults[seat].reason] += 1
                if line.first_forfeit is None or number < line.first_forfeit[0]:
                    line.first_forfeit = number, explain(fixture, record, seat)
