"""The A/B test of `hegemon compare`, for functions."""

from itertools import count
from random import Random
from typing import NamedTuple

from .games import DEFAULT_GAME
from .local_games import Bot, NamedGame, play_game, rules_of
from .rules import Json, score
from .statistics import DEFAULT_MAX_GAMES, SequentialTest, pairs_deals


class ComparisonResult(NamedTuple):
    verdict: str
    """Of the new bot: "better", "worse" or "undecided"."""
    elo: float
    interval: tuple[float, float]
    score: float
    games: int


def compare(
    new: Bot,
    old: Bot,
    *,
    players: int | None = None,
    max_games: int = DEFAULT_MAX_GAMES,
    seed: int | None = None,
    game: NamedGame = DEFAULT_GAME,
    options: Json | None = None,
) -> ComparisonResult:
    """Play with `new` in each seat and `old` in the others, until the answer is clear."""
    random, rules = Random(seed), rules_of(game)
    seats = range(rules.table_sizes[0] if players is None else players)
    if max_games < len(seats):
        raise ValueError(f"max_games must be at least {len(seats)}, the games of one match")

    def match() -> tuple[list[float], list[str]]:
        deal, scores, fingerprints = random.getrandbits(64), [], []
        for own in seats:
            bots = [new if seat == own else old for seat in seats]
            played = play_game(bots, deal if pairs_deals(rules) else deal + own, rules, options)
            scores.append(score(played.result.ranks, own))
            fingerprints.append("" if played.has_used_chance() else repr((own, played.account(0))))
        return scores, fingerprints

    test = SequentialTest(len(seats), max_games).run(match() for _ in count())
    return ComparisonResult(test.verdict.value, test.elo, test.interval, test.score, test.games)
