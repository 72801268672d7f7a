"""Which tables a ladder should play next, and when it has played enough.

Nothing is remembered between calls. Every share of the workers is a matter of chance, so it
holds whether tables are asked for one at a time or by the hundred.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from random import Random
from typing import NamedTuple

import numpy as np

from arena.seating import Layout

from .active_entrants import ActiveEntrants, as_elo, information
from .bradley_terry import Floats
from .records import PROVISIONAL_GAMES, TABLE_SIZES, Entrant, Estimate
from .totals import STAKE_OF_A_GAME, meeting_stake

# A table's first bot is drawn by urgency, which is 1 for the bot with the most to tell.
_FOCUS = 6  # the power of its gain, relative to that bot's
_MIN_URGENCY = 0.002
_NEWCOMER_URGENCY = 1000.0
_SETTLED_DISCOUNT = 1e-6

# Its opponents are drawn by a power of a game's information: this one favours about 50 Elo
# either way. Random ones tie the ends of the scale together, and expose rock-paper-scissors.
_CLOSENESS = 24
_RANDOM_OPPONENTS = 0.1, 0.25  # the share of tables, rising over...
_RANDOM_OPPONENTS_GAMES = 100, 200  # ...these games of the first bot
_REPEAT_DISCOUNT = 0.05  # for a house bot that is already at the table
_FELLOW_DEBUT = 100.0  # one table can serve two debuts

_MAX_DEALS = 8
_GAMES_PER_DEAL = 60  # a table gets one more deal for so many games of its least known bot
_MAX_TABLE_SECONDS = 30.0


class Lineup(NamedTuple):
    """Versions by slot, and how many deals (that is, matches) they are to play in a row."""

    versions: tuple[int, ...]
    deals: int = 1


def choose_tables(
    entrants: Iterable[Entrant],
    estimates: Mapping[int, Estimate],
    queued: Iterable[Lineup],
    *,
    players: int,
    count: int,
    rng: Random,
    exhausted: Iterable[tuple[int, int]] = (),
    by_score: bool = False,
) -> list[Lineup]:
    """`count` tables, debuts first; none if the active entrants cannot fill one.

    `estimates` is by version id, and may be stale or lack new versions. `queued` is all that is
    waiting, being played, or finished but not yet in `estimates`. `exhausted` has the pairs of
    versions whose evidence share is at most `EXHAUSTED_SHARE`. `players` is the number of sides,
    and `by_score` says that the estimates are not Elo.
    """
    if players not in TABLE_SIZES:
        raise ValueError(f"a table seats 2 to {TABLE_SIZES[-1]} players, not {players}")
    field = ActiveEntrants(entrants, as_elo(estimates) if by_score else estimates, exhausted)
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
    entrants: Iterable[Entrant],
    estimates: Mapping[int, Estimate],
    *,
    players: int,
    exhausted: Iterable[tuple[int, int]] = (),
    by_score: bool = False,
) -> bool:
    """Whether every active version has played enough, or no table can be filled.

    With one side, `players` is 1.
    """
    field = ActiveEntrants(entrants, as_elo(estimates) if by_score else estimates, exhausted)
    return not field.can_fill(players) or bool(field.settled().all())


class _Matchmaker:
    """Draws tables, counting each as played before it draws the next. Bots index the field."""

    def __init__(self, field: ActiveEntrants, players: int, rng: Random) -> None:
        self._field, self._players, self._rng = field, players, rng
        self._games = Layout(players).games
        self._bots = {version: bot for bot, version in enumerate(field.ids)}
        self._confusion = field.misorder_risk()
        self._information = field.best_information()
        self._discount = np.where(field.settled(), _SETTLED_DISCOUNT, 1)
        # While a whole ladder is new, nobody is a newcomer.
        median_games = np.sort(field.games)[len(field.games) // 2]
        self._newcomer_games = min(PROVISIONAL_GAMES, median_games / 3)
        owners = int(field.owner.max()) + 1
        self._largest_share = min(max(4 / owners, 0.25), 0.4)

    def expect(self, table: Lineup) -> None:
        field = self._field
        seated = {self._bots[version] for version in table.versions if version in self._bots}
        games = table.deals * self._games
        for bot in seated:
            gaps = field.strength[list(seated - {bot})] - field.strength[bot]
            learnt = (
                games * information(gaps).sum() * meeting_stake(self._players) / STAKE_OF_A_GAME
            )
            field.variance[bot] /= 1 + field.variance[bot] * learnt
            field.games[bot] += games

    def debuts(self, count: int) -> list[Lineup]:
        """One deal against quick opponents for each version that has had none.

        Owners take turns, and one owner's debuts stop at about half of the tables.
        """
        field = self._field
        waiting = np.flatnonzero(field.games == 0).tolist()
        self._rng.shuffle(waiting)
        seen: Counter[int] = Counter()
        turns = {}
        for bot in waiting:
            turns[bot] = seen[field.owner[bot]]
            seen[field.owner[bot]] += 1
        tables: list[Lineup] = []
        for bot in sorted(waiting, key=turns.__getitem__):
            if len(tables) < count and turns[bot] <= count // 2 and field.games[bot] == 0:
                appeal = information(field.strength - field.strength[bot])
                appeal[field.games == 0] *= _FELLOW_DEBUT
                slowness = np.maximum(field.seconds / (2 * field.seconds.min()), 1)
                tables.append(self._seat(bot, appeal / slowness**8, share=1))
        return tables

    def next_table(self) -> Lineup:
        field = self._field
        learnt = field.variance * self._information
        gain = self._confusion * field.variance * learnt / (1 + learnt)
        urgency = ((gain / gain.max()) ** _FOCUS + _MIN_URGENCY) * self._discount
        urgency[field.games < self._newcomer_games] = _NEWCOMER_URGENCY
        first = self._draw(urgency / field.seconds, self._deals([]), self._largest_share)
        appeal = 1 / field.seconds
        at_random = np.interp(field.games[first], _RANDOM_OPPONENTS_GAMES, _RANDOM_OPPONENTS)
        if self._rng.random() >= at_random:
            appeal *= information(field.strength - field.strength[first]) ** _CLOSENESS
        return self._seat(first, appeal, self._largest_share)

    def _seat(self, first: int, appeal: Floats, share: float) -> Lineup:
        """Draw opponents for `first`: one bot of an owner, though a house bot may repeat."""
        field = self._field
        seated = [first]
        weights = np.where(field.owner == field.owner[first], 0, appeal)
        while len(seated) < self._players:
            bot = self._draw(field.prefer_new_games(first, weights), self._deals(seated), share)
            seated.append(bot)
            if field.house[bot]:
                weights[bot] *= _REPEAT_DISCOUNT
            else:
                weights[field.owner == field.owner[bot]] = 0
            if len(seated) == 2 and field.house[first]:
                weights[first] = _REPEAT_DISCOUNT * weights.max() or 1
        self._rng.shuffle(seated)  # rotating the seats never changes who follows whom
        deals = int(self._deals(seated[1:])[seated[0]])
        table = Lineup(tuple(field.ids[bot] for bot in seated), deals)
        self.expect(table)
        return table

    def _deals(self, seated: list[int]) -> Floats:
        """How many deals the table would play if each bot joined it."""
        field = self._field
        games = np.minimum(field.games, min((field.games[bot] for bot in seated), default=np.inf))
        seconds = self._games * (field.seconds + sum(field.seconds[bot] for bot in seated))
        deals: Floats = np.minimum(1 + games // _GAMES_PER_DEAL, _MAX_TABLE_SECONDS // seconds)
        return np.minimum(np.maximum(deals, 1), _MAX_DEALS)

    def _draw(self, weights: Floats, deals: Floats, share: float) -> int:
        """Draw a bot by weight, but so that no owner expects more than `share` of the time."""
        owner = self._field.owner
        time = np.bincount(owner, weights * deals * self._field.seconds)
        if time.max() > share * time.sum():
            ceiling = _ceiling(time[time > 0].tolist(), share)
            weights = weights * (ceiling / np.maximum(time, ceiling))[owner]
        running = weights.cumsum()
        return int(running.searchsorted((1 - self._rng.random()) * running[-1]))


def _ceiling(amounts: list[float], share: float) -> float:
    """Where to cut the amounts so that none exceeds `share` of their sum, or else all are equal."""
    ranked = sorted(amounts, reverse=True)
    for cut in range(1, len(ranked)):
        if cut * share >= 1:
            break
        ceiling = share * sum(ranked[cut:]) / (1 - cut * share)
        if ceiling >= ranked[cut]:
            return ceiling
    return ranked[-1]
