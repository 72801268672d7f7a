"""A ladder's active entrants as pairing sees them: what each has yet to tell, and its cost."""

from collections.abc import Iterable, Mapping
from statistics import median_low

import numpy as np
from numpy.typing import NDArray

from hegemon_kit.statistics import ANCHOR_ELO, ELO_PER_LOG_ODDS, Z_95

from .bradley_terry import Floats, win_chance
from .records import PROVISIONAL_GAMES, Entrant, Estimate
from .table import owner_numbers

_UNKNOWN_DEVIATION = 400.0
_SEAT_SECONDS = 0.02  # what a seat costs in each game, however fast its bot thinks
_RIVALS = 30  # how many places up and down the table a version may be confused with

# A version has played enough at so many games or seconds of its own, whichever comes first.
_ENOUGH_WHEN_CLEAR = 200, 60.0
_ENOUGH_WHEN_CLOSE = 1000, 1800.0


class ActiveEntrants:
    """Arrays with an element for each active entrant, weakest first, in natural log-odds."""

    def __init__(
        self,
        entrants: Iterable[Entrant],
        estimates: Mapping[int, Estimate],
        exhausted: Iterable[tuple[int, int]] = (),
    ) -> None:
        rated = sorted(
            (_estimate(entrant, estimates), entrant.id, entrant)
            for entrant in entrants
            if entrant.active
        )
        active = [entrant for _, _, entrant in rated]
        elo, deviation, games = np.array([row[0] for row in rated], float).reshape(-1, 3).T
        self.ids = [entrant.id for entrant in active]
        self.strength: Floats = elo / ELO_PER_LOG_ODDS
        self.variance: Floats = (deviation.clip(1, _UNKNOWN_DEVIATION) / ELO_PER_LOG_ODDS) ** 2
        self.games: Floats = games
        self.owner = owner_numbers(active)
        self.house = np.array([entrant.owner_id is None for entrant in active], dtype=bool)
        self.anchor = np.array([entrant.anchor for entrant in active], dtype=bool)
        times = [entrant.seconds_per_game for entrant in active]
        typical = median_low([time for time in times if time is not None] or [0.0])
        self.seconds: Floats = _SEAT_SECONDS + np.array(
            [typical if time is None else time for time in times]
        )
        self._exhausted: dict[int, list[int]] = {}
        index = {version: bot for bot, version in enumerate(self.ids)}
        for first, second in exhausted:
            if first in index and second in index:
                self._exhausted.setdefault(index[first], []).append(index[second])
                self._exhausted.setdefault(index[second], []).append(index[first])

    def useful_opponents(self, bot: int) -> NDArray[np.bool_]:
        """Other owners' bots, except those with which it only repeats earlier games."""
        useful: NDArray[np.bool_] = self.owner != self.owner[bot]
        useful[self._exhausted.get(bot, [])] = False
        return useful

    def prefer_new_games(self, bot: int, weights: Floats) -> Floats:
        """The weights without its exhausted opponents, unless that leaves nobody."""
        if bot not in self._exhausted:
            return weights
        useful = weights * self.useful_opponents(bot)
        return useful if useful.any() else weights

    def can_fill(self, players: int) -> bool:
        owners = len(set(self.owner.tolist()))
        return owners >= players or (owners >= 2 and bool(self.house.any()))

    def settled(self) -> NDArray[np.bool_]:
        """Who has played enough. It takes longer while a neighbour is too close to call."""
        close = np.diff(self.strength) ** 2 < Z_95**2 * (self.variance[1:] + self.variance[:-1])
        unclear = self.anchor.copy()  # the anchor's error is in every interval
        unclear[1:] |= close
        unclear[:-1] |= close
        games, seconds = np.where(unclear[:, None], _ENOUGH_WHEN_CLOSE, _ENOUGH_WHEN_CLEAR).T
        enough: Floats = np.minimum(games, seconds / self.seconds).clip(min=PROVISIONAL_GAMES)
        for bot in self._exhausted:
            if not self.useful_opponents(bot).any():
                enough[bot] = PROVISIONAL_GAMES
        return self.games >= enough

    def misorder_risk(self) -> Floats:
        """How fast the expected number of misordered pairs falls with each one's variance."""
        size = len(self.ids)
        offsets = np.arange(-_RIVALS, _RIVALS + 1)
        rivals = np.arange(size)[:, None] + offsets
        exists = (rivals >= 0) & (rivals < size) & (offsets != 0)
        rivals %= size
        spread = self.variance[:, None] + self.variance[rivals]
        gaps = self.strength[:, None] - self.strength[rivals]
        density = np.exp(-0.7 * np.minimum(gaps**2 / spread, 25)) / spread
        # In a large field, the anchor's error matters to many more than its rivals.
        confusion: Floats = (density * exists).sum(axis=1)
        confusion[self.anchor] *= max(size / _RIVALS, 1)
        return confusion

    def best_information(self) -> Floats:
        """What a game with its nearest opponent tells of each: of a hopeless bot, little."""
        gaps = np.concatenate([[np.inf], np.diff(self.strength), [np.inf]])
        return information(np.minimum(gaps[1:], gaps[:-1]))


def information(gaps: Floats) -> Floats:
    """The Fisher information of one game across each gap. It never rounds to nothing."""
    chance = win_chance(np.minimum(np.abs(gaps), 10))
    return chance * (1 - chance)


def as_elo(estimates: Mapping[int, Estimate]) -> dict[int, Estimate]:
    """Ratings by score, on the scale where one game tells as much as one close game by wins."""
    rated = {version: each for version, each in estimates.items() if each.games}
    centre = median_low([each.elo for each in rated.values()] or [0.0])
    noises = [each.deviation * each.games**0.5 for each in rated.values() if each.deviation]
    scale = 2 * ELO_PER_LOG_ODDS / median_low(noises or [1e-6])
    return {
        version: Estimate(ANCHOR_ELO + scale * (value - centre), scale * deviation, games)
        for version, (value, deviation, games) in rated.items()
    }


def _estimate(entrant: Entrant, estimates: Mapping[int, Estimate]) -> Estimate:
    if entrant.id in estimates:
        return estimates[entrant.id]
    before = None if entrant.predecessor_id is None else estimates.get(entrant.predecessor_id)
    return Estimate(before.elo if before else ANCHOR_ELO, _UNKNOWN_DEVIATION, 0)
