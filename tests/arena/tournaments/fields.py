"""Made-up entries, and tournaments played out on paper."""

import random

from arena.tournaments import Entry, Format, Plan, assess
from hegemon_kit.game import rank

SECRET = bytes(range(32))
FILLER = Entry(0, "house:greedy", "house")
KINDS = [
    *((name, players) for name in (Format.ROUND_ROBIN, Format.SWISS) for players in (2, 3, 4)),
    (Format.KNOCKOUT, 2),
]


def plan_of(kind, size, players=2, deals=1, **more):
    entries = tuple(Entry(n, f"bot {n}", f"hash {n}") for n in range(1, size + 1))
    return Plan(kind, entries, players, deals, filler=FILLER if players > 2 else None, **more)


def lowest_id_wins(match):
    return [rank([-entry for entry in seats], ()) for seats in match.seatings]


def first_seat_wins(match):
    return [range(1, len(seats) + 1) for seats in match.seatings]


def by_chance(match):
    luck = random.Random(match.deal.secret)
    return [rank([luck.randrange(3) for _ in seats], ()) for seats in match.seatings]


def play_out(plan, play=by_chance, secret=SECRET, results=(), rulings=(), until_round=None):
    results = dict(results)
    while (state := assess(plan, secret, results, rulings)).pending and state.round != until_round:
        results |= {match.number: play(match) for match in state.pending}
    return state, results


def ranks_of(state):
    return {row.entry.id: row.rank for row in state.standings}
