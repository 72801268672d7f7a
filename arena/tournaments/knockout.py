"""A seeded bracket. Each tie is between two entries, and the filler takes any other seats."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, islice, repeat
from typing import Literal, NamedTuple

from arena.results import Scoring, Tally

from .cross_table import Meeting
from .draw import Draw

EXTRA_DEALS = 10

Decision = Literal["games", "extra deals", "seed", "bye", "walkover"]
Pair = tuple[int | None, int | None]


class Tie(NamedTuple):
    entries: Pair
    """Upper and lower line. None is a bye, or a winner who is not yet known."""
    seeds: Pair
    points: tuple[Fraction, Fraction]
    """Games won, a drawn game counting half. Where scores count, the sum of its scores."""
    matches: tuple[int, ...]
    winner: int | None
    decided_by: Decision | None
    """None while it is open. If both entries are disqualified, a walkover has no winner."""


Bracket = list[list[Tie]]
"""Every round, the final last. The winners of ties 2n and 2n + 1 meet in the next round's tie n."""


def draw_brackets(draw: Draw) -> Iterator[Bracket]:
    """Each step draws as far as the results allow, and gives the bracket as it then stands."""
    seeded = dict.fromkeys([*draw.plan.seeding, *draw.by_lot])
    seeds = {entry: seed for seed, entry in enumerate(seeded, 1)}
    by_seed = dict(enumerate(seeded, 1))
    lines = [by_seed.get(seed) for seed in _seeds_from_top_to_bottom(len(seeds))]
    first_numbers = count(1, draw.plan.deals + EXTRA_DEALS)
    bracket: Bracket = []
    while ties := _paired(lines, seeds):
        draw.begin_round(len(bracket) + 1)
        in_play = set(draw.remaining(after_round=draw.round))
        firsts = list(islice(first_numbers, len(ties)))
        while True:
            numbered = zip(ties, firsts, strict=True)
            ties = [_decide_tie(draw, tie, first, seeds, in_play) for tie, first in numbered]
            if byes := [tie.winner for tie in ties if tie.decided_by == "bye"]:
                draw.byes[draw.round] = [entry for entry in byes if entry is not None]
            if not draw.awaited:
                break
            yield [*bracket, *_with_later_rounds(ties, seeds)]
        bracket.append(ties)
        lines = [tie.winner for tie in ties]
    yield from repeat(bracket)


def _with_later_rounds(ties: list[Tie], seeds: dict[int, int]) -> Iterator[list[Tie]]:
    while ties:
        yield ties
        ties = _paired([tie.winner for tie in ties], seeds)


def _paired(lines: list[int | None], seeds: dict[int, int]) -> list[Tie]:
    """Empty when one line is left."""
    return [_unplayed(pair, seeds) for pair in zip(lines[::2], lines[1::2], strict=False)]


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
    if not _is_played(draw, tie, present):
        return tie
    if tie.points[0] == tie.points[1]:
        return tie._replace(winner=min(present, key=seeds.__getitem__), decided_by="seed")
    sign = 1 if draw.plan.ranked_by == "wins" else draw.scoring.value_sign
    return tie._replace(
        winner=present[sign * tie.points[1] > sign * tie.points[0]],
        decided_by="extra deals" if len(tie.matches) > draw.plan.deals else "games",
    )


def _play(draw: Draw, tie: Tie, pair: list[int], first: int) -> Tie:
    """Draw what the tie still needs, and bring its points up to date."""
    numbers = () if tie.matches else tuple(range(first, first + draw.plan.deals))
    draw.ties.setdefault((pair[0], draw.round), Tally(pair[0]))
    while True:
        draw.seat(pair, numbers)
        matches = tie.matches + numbers
        tie = tie._replace(points=_points(draw, pair, matches), matches=matches)
        may_go_on = len(tie.matches) < draw.plan.deals + EXTRA_DEALS
        if tie.points[0] != tie.points[1] or not _is_played(draw, tie, pair) or not may_go_on:
            return tie
        numbers = (first + len(tie.matches),)


def values_in(draw: Draw, entry: int, numbers: Sequence[int]) -> list[float]:
    """Its total in each of a tie's matches. Only the tie's own games say how bad a forfeit is."""
    matches = [draw.scored_matches[number] for number in numbers if number in draw.scored_matches]
    scoring = Scoring(draw.plan.shape, (game for match in matches for game in match.games))
    return [
        math.fsum(scoring.values(game)[match.entries.index(entry)] for game in match.games)
        for match in matches
    ]


def _points(draw: Draw, pair: list[int], numbers: Sequence[int]) -> tuple[Fraction, Fraction]:
    if draw.plan.ranked_by != "wins":
        upper, lower = (Fraction(math.fsum(values_in(draw, entry, numbers))) for entry in pair)
        return upper, lower
    met = draw.meetings[pair[0]].get(pair[1], Meeting())
    return met.won + Fraction(met.drawn, 2), met.lost + Fraction(met.drawn, 2)


def _is_played(draw: Draw, tie: Tie, pair: list[int]) -> bool:
    met = draw.meetings[pair[0]].get(pair[1], Meeting())
    return met.games == len(tie.matches) * draw.plan.layout.games
