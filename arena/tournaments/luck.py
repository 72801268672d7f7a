"""The luck of shared deals in a tournament. No sum here depends on the order of the results."""

import math
from collections import defaultdict
from collections.abc import Mapping, Set
from fractions import Fraction
from itertools import permutations
from statistics import fmean

from arena.ratings.shared_deals import luck_of, luck_weight
from arena.results import MatchResult, Scoring

from .plan import Plan

Played = Mapping[int, MatchResult]


def luck_by_match(plan: Plan, played: Played, counted: Set[int]) -> dict[int, list[float]]:
    """By match and slot, what to take off each game's value. Empty unless it is duplicate."""
    by_deal: defaultdict[int, dict[int, MatchResult]] = defaultdict(dict)
    for number, match in played.items() if plan.is_duplicate else ():
        if len(counted & set(match.entries)) > 1:
            by_deal[plan.deal_number(number)][number] = match
    scoring = Scoring(plan.shape)
    luck: dict[int, list[float]] = {}
    seen: defaultdict[tuple[int, ...], list[tuple[float, float]]] = defaultdict(list)
    for tables in by_deal.values():
        luck.update(zip(tables, luck_of(list(tables.values()), scoring), strict=True))
        for number, (entries, games, *_) in tables.items():
            for slot, entry in enumerate(entries):
                own = fmean(scoring.ranked_parts(game, slot)[0] for game in games)
                seen[entry, *sorted(entries)].append((luck[number][slot], own))
    centred = [
        (lucky - usual, own)
        for matches in seen.values()
        for usual in [fmean(lucky for lucky, _ in matches)]
        for lucky, own in matches
    ]
    weight = luck_weight(
        math.fsum(lucky * own for lucky, own in centred),
        math.fsum(lucky * lucky for lucky, _ in centred),
    )
    return {number: [weight * each for each in own] for number, own in luck.items()}


def luck_by_pair(plan: Plan, played: Played, counted: Set[int]) -> dict[tuple[int, int], Fraction]:
    by_pair: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
    for number, luck in luck_by_match(plan, played, counted).items():
        for (slot, entry), (_, other) in permutations(enumerate(played[number].entries), 2):
            by_pair[entry, other].append(luck[slot])
    return {pair: Fraction(fmean(own)) for pair, own in by_pair.items()}
