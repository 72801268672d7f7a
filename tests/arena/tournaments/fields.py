"""Made-up entries, and tournaments played out on paper."""

import random

from arena.results import GameResult
from arena.seating import Layout
from arena.tournaments.plan import Competitor, Format, Plan
from arena.tournaments.state import TournamentState
from hegemon_kit.rules import rank

SECRET = bytes(range(32))
FILLER = Competitor(0, "house:greedy", "house")
KINDS = [
    *((name, players) for name in (Format.ROUND_ROBIN, Format.SWISS) for players in (2, 3, 4)),
    (Format.KNOCKOUT, 2),
]


def plan_of(kind, size, players=2, deals=1, **more):
    entries = tuple(Competitor(n, f"bot {n}", f"hash {n}") for n in range(1, size + 1))
    more = {"game": "any"} | more if players == 1 else more
    return Plan(kind, entries, players, deals, filler=FILLER if players > 2 else None, **more)


def seatings(match):
    layout = Layout(len(match.table))
    return [layout.seated(match.table, game) for game in range(layout.games)]


def lowest_id_wins(match):
    return [rank([-entry for entry in seats], ()) for seats in seatings(match)]


def first_seat_wins(match):
    return [range(1, len(seats) + 1) for seats in seatings(match)]


def by_chance(match):
    luck = random.Random(match.deal.secret)
    return [rank([luck.randrange(3) for _ in seats], ()) for seats in seatings(match)]


def games_of(ranks_by_seat):
    return [
        GameResult.from_seats(game, [(each, False, None) for each in ranks])
        for game, ranks in enumerate(ranks_by_seat)
    ]


def play_out(plan, play=by_chance, secret=SECRET, results=(), rulings=(), until_round=None):
    results = dict(results)
    while True:
        state = TournamentState(plan, secret, results, rulings)
        if not state.awaited or state.round == until_round:
            return state, results
        results |= {number: games_of(play(match)) for number, match in state.awaited.items()}


def ranks_of(state):
    return {row.entry.id: row.rank for row in state.standings}
