"""A seeded bracket. Each tie is between two entries, and the filler takes any other seats."""

from fractions import Fraction
from itertools import count
from typing import Literal, NamedTuple

from .draw import Draw, Match
from .scores import pairwise_results

EXTRA_DEALS = 10

Decision = Literal["games", "extra deals", "seed", "bye", "walkover"]
Pair = tuple[int | None, int | None]


class Tie(NamedTuple):
    entries: Pair
    """Upper and lower line. None is a bye, or a winner who is not yet known."""
    seeds: Pair
    points: tuple[Fraction, Fraction]
    """Games won, a drawn game counting half."""
    matches: tuple[int, ...]
    winner: int | None
    decided_by: Decision | None
    """None while it is open. If both entries are disqualified, a walkover has no winner."""


Bracket = list[list[Tie]]
"""Every round, the final last. The winners of ties 2n and 2n + 1 meet in the next round's tie n."""


def draw_knockout(draw: Draw) -> Bracket:
    seeded = dict.fromkeys([*draw.plan.seeding, *draw.by_lot])
    seeds = {entry: seed for seed, entry in enumerate(seeded, 1)}
    by_seed = dict(enumerate(seeded, 1))
    lines = [by_seed.get(seed) for seed in _seeds_from_top_to_bottom(len(seeds))]
    first_numbers = count(1, draw.plan.deals + EXTRA_DEALS)
    bracket: Bracket = []
    while len(lines) > 1:
        ties = [_unplayed(pair, seeds) for pair in zip(lines[::2], lines[1::2], strict=True)]
        if not draw.pending:
            draw.begin_round(len(bracket) + 1)
            in_play = set(draw.remaining(after_round=draw.round))
            ties = [_decide_tie(draw, tie, next(first_numbers), seeds, in_play) for tie in ties]
            if byes := [tie.winner for tie in ties if tie.decided_by == "bye"]:
                draw.byes[draw.round] = [entry for entry in byes if entry is not None]
        bracket.append(ties)
        lines = [tie.winner for tie in ties]
    return bracket


def _seeds_from_top_to_bottom(entries: int) -> list[int]:
    """The best seeds meet last, and face the lines that nobody fills."""
    seeds = [1]
    while len(seeds) < entries:
        seeds = [line for seed in seeds for line in (seed, 2 * len(seeds) + 1 - seed)]
    return seeds


def _unplayed(pair: Pair, seeds: dict[int, int]) -> Tie:
    upper, lower = (None if entry is None else seeds[entry] for entry in pair)
    return Tie(pair, (upper, lower), (Fraction(0), Fraction(0)), (), None, None)


def _decide_tie(draw: Draw, tie: Tie, first: int, seeds: dict[int, int], in_play: set[int]) -> Tie:
    present = [entry for entry in tie.entries if entry is not None]
    survivors = [entry for entry in present if entry in in_play]
    if len(present) == 2:
        tie = _play(draw, tie, present, first)
    if len(survivors) < 2:
        winner = survivors[0] if survivors else None
        return tie._replace(winner=winner, decided_by="bye" if survivors == present else "walkover")
    if any(number not in draw.results for number in tie.matches):
        return tie
    if tie.points[0] == tie.points[1]:
        return tie._replace(winner=min(present, key=seeds.__getitem__), decided_by="seed")
    return tie._replace(
        winner=present[tie.points[1] > tie.points[0]],
        decided_by="extra deals" if len(tie.matches) > draw.plan.deals else "games",
    )


def _play(draw: Draw, tie: Tie, pair: list[int], first: int) -> Tie:
    def points(matches: list[Match]) -> tuple[Fraction, Fraction]:
        won = dict.fromkeys(pair, 0)
        for match in matches:
            for entry, opponent, halves in pairwise_results(match, draw.results):
                if entry in won and opponent in won:
                    won[entry] += halves
        return Fraction(won[pair[0]], 2), Fraction(won[pair[1]], 2)

    first_extra = first + draw.plan.deals
    matches = draw.seat(pair, range(first, first_extra))
    for number in range(first_extra, first_extra + EXTRA_DEALS):
        upper, lower = points(matches)
        if upper != lower or any(match.number not in draw.results for match in matches):
            break
        matches += draw.seat(pair, [number])
    return tie._replace(points=points(matches), matches=tuple(match.number for match in matches))
