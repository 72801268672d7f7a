"""A ladder of imaginary bots whose true ratings are known, run by the real fit and pairing.

True ratings come from a normal distribution. The first seat is worth 61 points, and 48% of a game's
luck comes with the deal. The ladder starts cold, sees only results, and refits at most every 30
games.
"""

import math
from collections.abc import Sequence
from random import Random
from statistics import NormalDist

import numpy as np

from arena.ratings.bradley_terry import Floats
from arena.ratings.fit import Fit
from arena.ratings.pairing import Lineup, choose_tables
from arena.ratings.records import Entrant, Estimate
from arena.ratings.totals import LadderTotals
from arena.results import GameResult, MatchResult
from hegemon_kit.statistics import ELO_PER_LOG_ODDS, EXHAUSTED_SHARE

BOTS = 30
SPREADS = (100, 200, 400)
FIRST_SEAT_ELO = 61
DEAL_SHARE = 0.48
"""The share of a game's luck that comes with the deal."""
GAMES_BETWEEN_FITS = 30

_normal_cdf = NormalDist().cdf


def true_ratings(seed: int, spread: float, bots: int = BOTS) -> Floats:
    return np.random.default_rng(seed).normal(0, spread, bots)


def kendall_tau(truth: Floats, ratings: Floats) -> Floats:
    """Along the last axis. A tie in `ratings` counts as half right."""
    first, second = np.triu_indices(truth.shape[-1], 1)
    agreement = np.sign(truth[..., first] - truth[..., second]) * np.sign(
        ratings[..., first] - ratings[..., second]
    )
    tau: Floats = agreement.mean(axis=-1)
    return tau


def play_deal(ratings: Sequence[float], rng: Random) -> list[GameResult]:
    """One deal in every rotation, between bots of these true ratings."""
    players = len(ratings)
    deal = [rng.gauss() for _ in range(1 if players == 2 else players)]
    games = []
    for rotation in range(players):
        luck = [
            _normal_cdf(math.sqrt(DEAL_SHARE) * dealt + math.sqrt(1 - DEAL_SHARE) * rng.gauss())
            for dealt in deal
        ]
        seats = [(slot + rotation) % players for slot in range(players)]
        # Logistic noise on one seat, or Gumbel noise on each, gives every pair the Elo odds.
        if players == 2:
            noise = [math.log((1 - luck[0]) / luck[0]), 0.0]
        else:
            noise = [-math.log(-math.log(each)) for each in luck]
        form = [
            (rating + FIRST_SEAT_ELO * (seat == 0)) / ELO_PER_LOG_ODDS + noise[seat]
            for rating, seat in zip(ratings, seats, strict=True)
        ]
        ranks = [1 + sum(other > own for other in form) for own in form]
        games.append(GameResult(ranks, [False] * players))
    return games


class SimulatedLadder:
    """Starts cold and sees only results. Version ids index `truth`; version 0 is the anchor."""

    def __init__(
        self,
        truth: Sequence[float],
        seed: int,
        players: int = 2,
        entrants: Sequence[Entrant] | None = None,
    ) -> None:
        self.truth, self.players, self.rng = truth, players, Random(seed)
        self.entrants = entrants or [
            Entrant(bot, bot, f"bot {bot}", owner_id=bot, anchor=bot == 0)
            for bot in range(len(truth))
        ]
        self.totals = LadderTotals()
        self.games = 0
        self.estimates: dict[int, Estimate] = {}
        self._deals_per_table = 1

    def tick(self, games: int = GAMES_BETWEEN_FITS) -> Fit:
        """Play at least so many games, in whole tables, and then refit."""
        played: list[Lineup] = []
        target, rows = self.games + games, self.totals.pair_rows()
        exhausted = [r[:2] for r in rows if r.stake <= (r.stake + r.repeats) * EXHAUSTED_SHARE]
        while self.games < target:
            count = math.ceil((target - self.games) / (self.players * self._deals_per_table))
            for table in choose_tables(
                self.entrants,
                self.estimates,
                played,
                players=self.players,
                count=count,
                rng=self.rng,
                exhausted=exhausted,
            ):
                if self.games < target:
                    self.play(table)
                    played.append(table)
        fit = Fit(self.entrants, self.totals.version_rows(), self.totals.pair_rows())
        self.estimates = {version: rating.estimate for version, rating in fit.ratings.items()}
        return fit

    def play(self, table: Lineup) -> None:
        for _ in range(table.deals):
            self.totals.add(self.match(table.versions))
        self.games += table.deals * self.players
        self._deals_per_table = table.deals

    def match(self, versions: Sequence[int]) -> MatchResult:
        return MatchResult(
            versions, play_deal([self.truth[version] for version in versions], self.rng)
        )
