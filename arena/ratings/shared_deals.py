"""Where each game has a fresh deal, different tables play the same ones, as in duplicate bridge.

The other tables then show how lucky each slot was. Slots must be drawn by lot for each match: that
makes an entry's expected luck 0, whoever sat at the other tables and whatever they did there.
"""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from statistics import fmean

from arena.results import MatchResult, Scoring

_MAX_TABLES = 8  # more would tell little more of a deal's luck
_MAX_OPEN = 100
_TABLES_OF_DOUBT = 0.5


@dataclass
class OpenDeals:
    """The deals that more tables may play. They are numbered and guarded as in `case_choice`."""

    opened: int = 0
    tables: dict[int, list[list[str]]] = field(default_factory=dict)
    """By deal: who was sent to each of its tables, whether or not the match was finished."""

    def take(self, who: Set[str], first_case: int) -> int:
        """A deal that is new to all of `who`, and was opened after the last of them was entered."""
        allowed = (
            (len(tables), case)
            for case, tables in self.tables.items()
            if case >= first_case and all(map(who.isdisjoint, tables))
        )
        earlier, case = min(allowed, default=(0, self.opened))
        self.opened = max(self.opened, case + 1)
        self.tables[case] = [*self.tables.get(case, ()), sorted(who)]
        if earlier + 1 == _MAX_TABLES:
            del self.tables[case]
        if len(self.tables) > _MAX_OPEN:
            del self.tables[min(self.tables)]
        return case


def luck_of(tables: Sequence[MatchResult], scoring: Scoring) -> list[list[float]]:
    """For the matches of one deal, by slot: how far above its table's mean it was at the others.

    A game with a forfeit tells the others nothing. A table's own games never change its luck, so
    taking luck off cannot make a forfeit pay.
    """
    luck = [[0.0] * len(match.entries) for match in tables]
    for games in zip(*(match.games for match in tables), strict=True):
        played = {
            at: scoring.values(game) for at, game in enumerate(games) if not any(game.forfeits)
        }
        for slot in range(len(luck[0])):
            leads = {at: values[slot] - fmean(values) for at, values in played.items()}
            total = math.fsum(leads.values())
            for at, own in enumerate(luck):
                others = len(leads) - (at in leads) + _TABLES_OF_DOUBT
                own[slot] += (total - leads.get(at, 0)) / others / len(tables[0].games)
    return luck


def luck_weight(covariance: float, variance: float) -> float:
    """How much of the luck to take off: what the games bear out, which may be none.

    Measure both within the matches of the same rivals, so that strength plays no part.
    """
    return min(max(covariance / variance, 0), 1 + _TABLES_OF_DOUBT) if variance > 0 else 0
