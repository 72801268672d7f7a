"""Which tables a ladder should play next, and when it has played enough.

Nothing is remembered between calls. Every share of the workers is a matter of chance, so it
holds whether tables are asked for one at a time or by the hundred.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bradley_terry import Floats, win_chance
from .fit import ANCHOR_ELO, ELO_PER_LOG_ODDS, Z_95, owner_numbers
from .records import PROVISIONAL_GAMES, TABLE_SIZES, Entrant, Estimate

_RANDOM_SHARE = 0.12
_FOCUS = 2.0
_CLOSENESS = 3.0
_PROVISIONAL_BOOST = 30.0
_ANCHOR_BOOST = 2.0
_SETTLED_DISCOUNT = 0.05
_REPEAT_DISCOUNT = 0.05

_UNKNOWN_DEVIATION = 400.0
_QUICKEST_GAME = 0.05  # seconds that any seat costs, however fast its bot thinks

_FEWEST_DEALS, _MOST_DEALS = 2, 8
_GAMES_PER_DEAL = 40  # a table gets a deal for so many games of its least known bot
_LONGEST_TABLE = 30.0  # seconds

# A version has played enough at so many games or seconds of its own, whichever comes first.
_ENOUGH_WHEN_CLEAR = 200, 120.0
_ENOUGH_WHEN_CLOSE = 1000, 1800.0


class Table(NamedTuple):
    """Versions by slot, and how many deals (that is, matches) they are to play in a row."""

    versions: tuple[int, ...]
    deals: int = 1


def choose_tables(
    entrants: Iterable[Entrant],
    estimates: Mapping[int, Estimate],
    queued: Iterable[Table],
    *,
    players: int,
    count: int,
    rng: Random,
) -> list[Table]:
    """`count` tables, the most urgent first; none if the active entrants cannot fill one.

    `estimates` is by version id, and may be stale or lack new versions. `queued` is all that is
    waiting, being played, or finished but not yet in `estimates`.
    """
    if players not in TABLE_SIZES:
        raise ValueError(f"a table seats 2 to 4 players, not {players}")
    field = _Field(entrants, estimates)
    if not field.can_fill(players):
        return []
    matchmaker = _Matchmaker(field, players, rng)
    for table in queued:
        matchmaker.expect(table)
    tables = matchmaker.debuts(count)
    while len(tables) < count:
        tables.append(matchmaker.next_table())
    return tables


def is_settled(
    entrants: Iterable[Entrant], estimates: Mapping[int, Estimate], *, players: int
) -> bool:
    """Whether every active version has played enough, or no table can be filled."""
    field = _Field(entrants, estimates)
    return not field.can_fill(players) or bool(field.settled().all())


class _Field:
    """The active entrants as arrays, weakest first, in natural log-odds."""

    def __init__(self, entrants: Iterable[Entrant], estimates: Mapping[int, Estimate]) -> None:
        def estimate(entrant: Entrant) -> Estimate:
            if entrant.id in estimates:
                return estimates[entrant.id]
            before = (
                None if entrant.predecessor_id is None else estimates.get(entrant.predecessor_id)
            )
            return Estimate(before.elo if before else ANCHOR_ELO, _UNKNOWN_DEVIATION, 0)

        rated = sorted((estimate(each), each.id, each) for each in entrants if each.active)
        active = [entrant for _, _, entrant in rated]
        elo, deviation, games = np.array([row[0] for row in rated], float).reshape(-1, 3).T
        self.ids = [entrant.id for entrant in active]
        self.strength: Floats = elo / ELO_PER_LOG_ODDS
        self.variance: Floats = (deviation.clip(1, _UNKNOWN_DEVIATION) / ELO_PER_LOG_ODDS) ** 2
        self.games: Floats = games
        self.owner = owner_numbers(active)
        self.house = np.array([entrant.owner_id is None for entrant in active])
        self.anchor = np.array([entrant.anchor for entrant in active])
        known = sorted(
            each.seconds_per_game for each in active if each.seconds_per_game is not None
        )
        typical = known[(len(known) - 1) // 2] if known else 0.0
        seconds = [
            typical if each.seconds_per_game is None else each.seconds_per_game for each in active
        ]
        self.seconds: Floats = np.array(seconds) + _QUICKEST_GAME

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
        enough = np.minimum(games, seconds / self.seconds).clip(min=PROVISIONAL_GAMES)
        return np.greater_equal(self.games, enough)

    def confusion(self) -> Floats:
        """How fast the expected number of misordered pairs falls with each one's variance."""
        spread = self.variance[:, None] + self.variance
        gaps = self.strength[:, None] - self.strength
        density = np.exp(-0.5 * np.minimum(gaps * gaps / spread, 25)) / spread
        np.fill_diagonal(density, 0)
        total: Floats = density.sum(axis=1)
        return total


class _Matchmaker:
    """Draws tables, counting each as if its games had been played before it draws the next."""

    def __init__(self, field: _Field, players: int, rng: Random) -> None:
        self.field, self.players, self.rng = field, players, rng
        self.index = {version: index for index, version in enumerate(field.ids)}
        self.value = field.confusion() * np.where(field.anchor, _ANCHOR_BOOST, 1)
        self.value *= np.where(field.settled(), _SETTLED_DISCOUNT, 1)
        # What a game can tell of a bot depends on its nearest opponent: of a hopeless one, little.
        gaps = np.concatenate([[np.inf], np.diff(field.strength), [np.inf]])
        self.reach = _information(np.minimum(gaps[1:], gaps[:-1]))
        owners = int(field.owner.max()) + 1
        self.largest_share = min(max(4 / owners, 0.15), 0.4)

    def expect(self, table: Table) -> None:
        field = self.field
        seated = {self.index[version] for version in table.versions if version in self.index}
        games = table.deals * self.players
        for bot in seated:
            gaps = field.strength[list(seated - {bot})] - field.strength[bot]
            information = games * _information(gaps).sum() * 3 / (self.players + 1)
            field.variance[bot] /= 1 + field.variance[bot] * information
            field.games[bot] += games

    def debuts(self, count: int) -> list[Table]:
        """A short table against quick opponents for each version that has none, owners in turn."""
        field = self.field
        waiting = np.flatnonzero(field.games == 0).tolist()
        self.rng.shuffle(waiting)
        seen: Counter[int] = Counter()
        turn = {}
        for bot in waiting:
            turn[bot] = seen[field.owner[bot]]
            seen[field.owner[bot]] += 1
        tables: list[Table] = []
        quick = np.where(field.seconds <= 3 * field.seconds.min(), 1, 1e-9 / field.seconds**2)
        for bot in sorted(waiting, key=turn.__getitem__):
            if len(tables) < count and turn[bot] <= count // 2 and field.games[bot] == 0:
                tables.append(self._fill(bot, quick * self._closeness(bot), fair=False))
        return tables

    def next_table(self) -> Table:
        field = self.field
        gain = self.value * field.variance**2 * self.reach / (1 + field.variance * self.reach)
        urgency = (gain / gain.max()) ** _FOCUS + 1e-6
        urgency[field.games < PROVISIONAL_GAMES] += _PROVISIONAL_BOOST
        first = self._draw(self._fair(urgency / field.seconds))
        if self.rng.random() < _RANDOM_SHARE:
            return self._fill(first, 1 / field.seconds, fair=True)
        appeal = (gain + gain[first]) ** _FOCUS * self._closeness(first) / field.seconds
        return self._fill(first, appeal, fair=True)

    def _closeness(self, bot: int) -> Floats:
        return _information(self.field.strength - self.field.strength[bot]) ** _CLOSENESS

    def _fill(self, first: int, appeal: Floats, *, fair: bool) -> Table:
        """Seat opponents round `first`: one bot of an owner, though a house bot may repeat."""
        field = self.field
        seated = [first]
        weights = np.where(field.owner == field.owner[first], 0, appeal + 1e-200)
        while len(seated) < self.players:
            bot = self._draw(self._fair(weights) if fair else weights)
            seated.append(bot)
            if field.house[bot]:
                weights[bot] *= _REPEAT_DISCOUNT
            else:
                weights[field.owner == field.owner[bot]] = 0
            if len(seated) == 2 and field.house[first]:
                weights[first] = _REPEAT_DISCOUNT * appeal[first] + 1e-200
        self.rng.shuffle(seated)  # rotation keeps who follows whom
        deals = min(max(field.games[seated].min() // _GAMES_PER_DEAL, _FEWEST_DEALS), _MOST_DEALS)
        affordable = _LONGEST_TABLE // (self.players * field.seconds[seated].sum())
        table = Table(tuple(field.ids[bot] for bot in seated), int(max(min(deals, affordable), 1)))
        self.expect(table)
        return table

    def _fair(self, weights: Floats) -> Floats:
        """Scale down the owners who would take more than their share of this seat's time."""
        time = np.bincount(self.field.owner, weights * self.field.seconds)
        if time.max() <= self.largest_share * time.sum():
            return weights
        ranked = np.sort(time[time > 0])[::-1]
        ceiling = ranked[-1]
        for capped in range(1, min(len(ranked), int(1 / self.largest_share) + 1)):
            level = self.largest_share * ranked[capped:].sum() / (1 - capped * self.largest_share)
            if level >= ranked[capped]:
                ceiling = level
                break
        scaled: Floats = weights * (ceiling / np.maximum(time, ceiling))[self.field.owner]
        return scaled

    def _draw(self, weights: Floats) -> int:
        running = weights.cumsum()
        return int(running.searchsorted((1 - self.rng.random()) * running[-1]))


def _information(gaps: Floats) -> Floats:
    """The Fisher information of one game across each gap."""
    chance = win_chance(-np.minimum(np.abs(gaps), 20))
    return chance * (1 - chance)
