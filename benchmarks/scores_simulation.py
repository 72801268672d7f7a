"""Ladders by score, of imaginary bots whose truth is known, with the real fit and pairing."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from random import Random
from statistics import fmean

import numpy as np

from arena.ratings.case_choice import choose_cases
from arena.ratings.cases import CaseFit
from arena.ratings.margins import MarginFit
from arena.ratings.pairing import choose_tables
from arena.ratings.records import Entrant, Estimate
from arena.ratings.shared_deals import OpenDeals
from arena.ratings.table import Ratings
from arena.ratings.totals import LadderTotals
from arena.results import GameResult, MatchResult
from hegemon_kit.sides import Shape, rivals

DEAL_LUCK = 4.0
"""A deal's standard deviation, where that of a bot's own play is about 1."""
_ERRATIC = 0.65, 1.0, 1.3
_SKILL_TO_COST = 20

SOLO = Shape(((0,),), "score")
RELATIVE = Shape(((0,),), "relative", lower_is_better=True)


def by_score(sides: int) -> Shape:
    return rivals(sides)._replace(ranked_by="score")


class _Ladder:
    """Version ids index `skills`. Version 0 is the anchor."""

    def __init__(self, skills: Sequence[float], seed: int, shape: Shape) -> None:
        self.skills, self.shape, self.rng = skills, shape, Random(seed)
        self.entrants: list[Entrant] = []
        self.totals = LadderTotals(shape=shape)
        self.estimates: dict[int, Estimate] = {}
        self.games = 0
        self.first_cases: dict[int, int] = {}

    def enter(self, count: int) -> None:
        for bot in range(len(self.entrants), len(self.entrants) + count):
            self.entrants.append(Entrant(bot, bot, f"bot {bot}", owner_id=bot, anchor=bot == 0))

    def noise(self, bot: int) -> float:
        """Some bots are twice as erratic as others."""
        return self.rng.gauss(0, _ERRATIC[bot % 3])

    def _noted(self, fit: Ratings) -> Ratings:
        self.estimates = {version: rating.estimate for version, rating in fit.ratings.items()}
        return fit


class RivalLadder(_Ladder):
    """A bot takes the share `taken` of its skill from its rivals. At 1, scores add up to 0."""

    def __init__(
        self,
        skills: Sequence[float],
        seed: int,
        shape: Shape,
        taken: float = 1.0,
        is_paired: bool = True,
        gifts: float = 0.0,
    ) -> None:
        super().__init__(skills, seed, shape)
        self.taken, self.is_paired = taken, is_paired
        self.gifts = [self.rng.gauss(0, gifts) for _ in skills]
        """What each adds to the score of everyone at its table."""
        self.deals: dict[tuple[int, int], list[float]] = {}
        self.open_deals = OpenDeals()

    def enter(self, count: int) -> None:
        super().enter(count)
        for entrant in self.entrants:
            self.first_cases.setdefault(entrant.id, self.open_deals.opened)

    def truth(self) -> list[float]:
        return [self._expected(bot, [0]) for bot in range(len(self.skills))]

    def truth_in_a_round_robin(self) -> list[float]:
        bots = set(range(len(self.skills)))
        return [self._expected(bot, bots - {bot}) for bot in sorted(bots)]

    def _expected(self, bot: int, rivals: Collection[int]) -> float:
        others = len(self.shape.sides) - 1
        theirs = fmean(others * self.gifts[one] - self.taken * self.skills[one] for one in rivals)
        return self.skills[bot] + self.gifts[bot] + theirs

    def fresh_round(self) -> list[float]:
        """Each bot's score in one game, at tables drawn by lot."""
        order, sides = (
            self.rng.sample(range(len(self.skills)), len(self.skills)),
            len(self.shape.sides),
        )
        games = (self.match(order[at : at + sides]).games[0] for at in range(0, len(order), sides))
        points = dict(zip(order, (own for game in games for own in game.points), strict=True))
        return [points[bot] or 0 for bot in range(len(order))]

    def match(self, versions: Sequence[int], deal: int | None = None) -> MatchResult:
        sides, games = len(versions), []
        for game in range(sides):
            if not (game and self.is_paired):
                luck = [self.rng.gauss(0, DEAL_LUCK) for _ in versions]
                luck = luck if deal is None else self.deals.setdefault((deal, game), luck)
            form = [
                self.skills[bot] + self.noise(bot) + luck[(slot - game) % sides]
                for slot, bot in enumerate(versions)
            ]
            gift = sum(self.gifts[bot] for bot in versions)
            points = [gift + own - self.taken * (sum(form) - own) / (sides - 1) for own in form]
            ranks = [1 + sum(other > own for other in points) for own in points]
            games.append(GameResult(ranks, [False] * sides, points))
        return MatchResult(versions, games, case=deal)

    def _rated_match(self, versions: Sequence[int]) -> MatchResult:
        if self.is_paired:
            return self.match(versions)
        first_case = max(self.first_cases[bot] for bot in versions)
        case = self.open_deals.take(set(map(str, versions)), first_case)
        return self.match(self.rng.sample(versions, len(versions)), case)

    def tick(self, games: int) -> Ratings:
        sides, target = len(self.shape.sides), self.games + games
        for table in choose_tables(
            self.entrants,
            self.estimates,
            [],
            players=sides,
            count=math.ceil(games / sides),
            rng=self.rng,
            by_score=True,
        ):
            for _ in range(table.deals * (self.games < target)):
                self.totals.add(self._rated_match(table.versions))
                self.games += sides
        rows = self.totals.version_rows(), self.totals.margin_rows()
        return self._noted(MarginFit(self.entrants, *rows, self.shape))


class SoloLadder(_Ladder):
    """In a relative game the scores are costs, and a case's size multiplies them."""

    def __init__(self, skills: Sequence[float], seed: int, shape: Shape) -> None:
        super().__init__(skills, seed, shape)
        self.luck: defaultdict[int, float] = defaultdict(lambda: self.rng.gauss(0, DEAL_LUCK))

    def enter(self, count: int) -> None:
        super().enter(count)
        for entrant in self.entrants:
            self.first_cases.setdefault(entrant.id, len(self.luck))

    def truth(self) -> list[float]:
        """A relative score's is from many cases that all play."""
        if self.shape != RELATIVE:
            return list(self.skills)
        noise = np.random.default_rng(0).normal(size=(20_000, len(self.skills)))
        form = self.skills + noise * np.resize(_ERRATIC, len(self.skills))
        shares = np.exp((form - form.max(axis=1, keepdims=True)) / _SKILL_TO_COST)
        return list(shares.mean(axis=0))

    truth_in_a_round_robin = truth

    def fresh_round(self) -> list[float]:
        """Each bot's score on a case of its own, with higher better."""
        sign = -1 if self.shape.lower_is_better else 1
        return [
            sign * self._points(bot, self.rng.gauss(0, DEAL_LUCK))
            for bot in range(len(self.skills))
        ]

    def match(self, versions: Sequence[int], deal: int) -> MatchResult:
        game = GameResult([1], [False], [self._points(versions[0], self.luck[deal])])
        return MatchResult(versions, [game], case=deal)

    def _points(self, bot: int, luck: float) -> float:
        form = self.skills[bot] + self.noise(bot) + luck
        return math.exp(-form / _SKILL_TO_COST) if self.shape == RELATIVE else form

    def tick(self, games: int) -> Ratings:
        dealt = [row[:2] for row in self.totals.case_rows()]
        for bot, case in choose_cases(
            self.entrants,
            self.estimates,
            dealt,
            first_cases=self.first_cases,
            opened=len(self.luck),
            count=games,
            rng=self.rng,
        ):
            self.totals.add(self.match([bot], case))
            self.games += 1
        rows = self.totals.version_rows(), self.totals.case_rows()
        return self._noted(CaseFit(self.entrants, *rows, self.shape))
