"""The A/B test of `hegemon compare`, for functions."""

from functools import partial
from itertools import count
from random import Random
from typing import NamedTuple

from .game import Game
from .games import DEFAULT_GAME
from .local_games import Bot, NamedGame, play_game, rules_of
from .openings import obstacle, usual_length
from .rules import Json
from .sequential import DEFAULT_MAX_GAMES, ScoreTest, new_test
from .sides import shape_of
from .statistics import lead, pairs_deals, shares


class ComparisonResult(NamedTuple):
    verdict: str
    """Of the new bot: "better", "worse" or "undecided"."""
    elo: float | None
    """None in a game that is ranked by score."""
    interval: tuple[float, float] | None
    """Of `elo`, or else of `score`. None if the games were too few."""
    score: float
    """The share of opponents beaten. In a game that is ranked by score, its mean less the old's."""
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
    openings: int | None = None,
) -> ComparisonResult:
    """Play with `new` on each side and `old` on the others, until the answer is clear.

    With one side, each of the two plays every deal. `openings` is a number of random first
    moves; by default, a game without chance has a few.
    """
    random, rules = Random(seed), rules_of(game)
    players = rules.table_sizes[0] if players is None else players
    shape = shape_of(rules, players, options)
    test = new_test(shape, max_games)
    if max_games < test.games_a_match:
        raise ValueError(f"max_games must be at least {test.games_a_match}, the games of one match")
    if openings is None:
        openings = usual_length(rules, players, options or {})
    elif openings and (reason := obstacle(rules, players, options or {})):
        raise ValueError(f"{rules.name} cannot have openings, as {reason}")
    play = partial(play_game, game=rules, options=options, openings=openings)

    def lead_of(side: int, scores: list[float]) -> float:
        is_relative = shape.ranked_by == "relative"
        return lead(shares(scores, shape.lower_is_better) if is_relative else scores, side)

    def side_scores(played: Game) -> list[float]:
        return shape.side_scores(played.current_scores() or [])

    def match() -> tuple[list[float], list[str]]:
        deal, figures, fingerprints = random.getrandbits(64), [], []
        if len(shape.sides) == 1:
            both = (play([bot] * players, deal) for bot in (new, old))
            return [lead_of(0, [side_scores(played)[0] for played in both])], []
        for own, seats in enumerate(shape.sides):
            bots = [new if seat in seats else old for seat in range(players)]
            played = play(bots, deal if pairs_deals(rules) else deal + own)
            if shape.ranked_by == "wins":
                figures.append(shape.value(played.result.ranks, [], seats[0]))
            else:
                figures.append(lead_of(own, side_scores(played)))
            fingerprints.append("" if played.has_used_chance() else repr((own, played.account(0))))
        return figures, fingerprints

    test.run(match() for _ in count())
    score = test.lead if isinstance(test, ScoreTest) else test.score
    return ComparisonResult(test.verdict.value, test.elo, test.interval, score, test.games)
