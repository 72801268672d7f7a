"""Who plays which case next, on a solo or cooperative ladder.

The ladder numbers its cases from 0, and deals case n as `Deal.numbered(secret, n)`. The secret is
never shown, and serves nothing else. A version plays a case at most once, and only if the case was
opened after the version was entered. So nothing that a replay, a log or an earlier version has
shown can be in a bot that is rated on it, and every replay may be public at once.

A newcomer therefore needs new cases. The leader and two of its neighbours play those too, which
links it to the table. Nobody else plays again.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from random import Random

import numpy as np

from .active_entrants import ActiveEntrants, as_elo
from .records import PROVISIONAL_GAMES, Entrant, Estimate

_COMPANIONS = 2
_NEIGHBOURS = 6


def choose_cases(
    entrants: Iterable[Entrant],
    estimates: Mapping[int, Estimate],
    dealt: Iterable[tuple[int, int]],
    *,
    first_cases: Mapping[int, int],
    opened: int,
    count: int,
    rng: Random,
    lower_is_better: bool = False,
) -> list[tuple[int, int]]:
    """About `count` games, each a version and a case; those with the fewest games come first.

    `opened` is how many cases the ladder has ever queued. Under the ladder's lock, raise it past
    the cases returned, and never lower it. `first_cases` has, for each active version, what
    `opened` was when it was entered. `dealt` has each version and case that is queued or played,
    at least for the active versions. `lower_is_better` is of the estimates, so it is false for
    relative scores. A settled ladder still gets games: ask `is_settled(players=1, by_score=True)`.
    """
    field = ActiveEntrants(entrants, as_elo(estimates))
    if not field.ids:
        return []
    played: defaultdict[int, set[int]] = defaultdict(set)
    for version, case in dealt:
        played[version].add(case)
    known = np.flatnonzero(field.games >= PROVISIONAL_GAMES)
    leader = known[:1] if lower_is_better else known[-1:]
    field.games = np.array([len(played[version]) for version in field.ids], float)

    games: list[tuple[int, int]] = []
    while len(games) < count:
        settled = field.settled()
        bot = int(np.lexsort((field.games, settled))[0])
        version, seated = field.ids[bot], {bot}
        newest_first = range(opened - 1, first_cases[version] - 1, -1)
        case = next((case for case in newest_first if case not in played[version]), opened)
        if case == opened:
            opened += 1
            others = np.setdiff1d(known, [bot, *leader])
            gaps = np.abs(field.strength[others] - field.strength[bot])
            near = others[np.argsort(gaps, kind="stable")[:_NEIGHBOURS]].tolist()
            seated.update(leader.tolist(), rng.sample(near, min(_COMPANIONS, len(near))))
        for each in sorted(seated, key=lambda each: each != bot):
            games.append((field.ids[each], case))
            played[field.ids[each]].add(case)
            field.games[each] += 1
    return games
