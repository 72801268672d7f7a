"""Ratings by score between rivals: what each would score in a game against the anchor.

A score is the table's mean plus a lead over it, and each of the two is fitted by least squares.
Leads show who takes from whom. Totals show who makes the cake larger, and in poker never vary.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from arena.results import Scoring
from hegemon_kit.sides import Shape

from .bradley_terry import Covariance, Floats, Graph, least_squares
from .records import Entrant
from .shared_deals import luck_weight
from .table import Ratings
from .totals import products

# Enough to place a version that has no games. More would pull hard across a gap that is sure.
_MATCHES_WITH_THE_PARENT = 1e-4
_POOLING = 10.0  # a pair's own variance outweighs the ladder's after so many matches
_ADAPTIVE_PAIRING = 1.05  # as in `fit`
_COLUMNS = np.cumsum([2, 1, 1, 3, 3, 3, 6, 6, 6])
_MAX_SWEEPS = 200
_SLOPE_TRUST = 4.0  # beforehand, the slope is a half, give or take a half


class MarginFit(Ratings):
    """From `VersionRow`s and `MarginRow`s. In a relative game, `mean` is the mean share."""

    def __init__(
        self,
        entrants: Iterable[Entrant],
        version_rows: Iterable[Sequence[int]],
        margin_rows: Iterable[Sequence[Any]],
        shape: Shape,
    ) -> None:
        super().__init__(
            entrants, version_rows, shape.lower_is_better and shape.ranked_by == "score"
        )
        if not self.entrants:
            return
        rows, size = list(margin_rows), len(self.entrants)
        counted, nodes = self._rivalries(np.array([row[:2] for row in rows], int).reshape(-1, 2))
        sums = np.array([row[2] for row in rows], float).reshape(-1, _COLUMNS[-1])[counted]
        extremes, counts, repeats, *parts, lead_products, total_products, shared = np.split(
            sums, _COLUMNS[:-1], axis=1
        )
        scoring = Scoring(shape)
        scoring.lowest = float(extremes[:, 0].min(initial=np.inf))
        scoring.highest = float(extremes[:, 1].max(initial=-np.inf))
        worth = [1, scoring.failed, scoring.walkover]
        squaring = np.array(products(worth)) * [1, 2, 2, 1, 2, 1]
        matches = counts[:, 0]
        first, second, totals = (each @ worth / matches for each in parts)

        self._sides = sides = len(shape.sides)
        self._pairs = pairs = Graph(size, nodes[:, 0], nodes[:, 1])
        self._weights = matches**2 / (matches + repeats[:, 0])
        origin = self._origin()
        other_tables, luck, luck_squared, *luck_times_parts = shared.T
        usual, again = luck / matches, matches > 1
        weight = luck_weight(
            (luck_times_parts[0] - usual * (parts[0] - parts[1])[:, 0]) @ again,
            (luck_squared - usual * luck) @ again,
        )
        explained = weight * (2 * np.dot(worth, luck_times_parts) - weight * luck_squared)
        leads = self._fit_leads(
            first - second - weight * usual,
            (lead_products @ squaring - explained) / matches,
        )
        gifts = self._fit_totals(totals, total_products @ squaring / matches)

        self._leads = leads
        gifts = self._drawn_to_a_line(gifts)
        # A rich deal raises the totals of all its tables at once.
        self._level_variance *= 1 + other_tables.sum() / (matches.sum() or 1)

        rivals = sides - 1
        values = (gifts + rivals * (gifts @ origin + leads - leads @ origin)) / sides
        own, centred = self._gift_variance, leads - self._middle
        variances = (
            self._lead_weight**2 * self._covariance.against(origin)
            + own * (1 + 2 * rivals * origin)
            + rivals**2 * (own @ origin**2)
            + self._slope_variance * (centred + rivals * centred @ origin) ** 2
            + self._level_variance
        ) / sides**2
        local = (self._lead_weight**2 * self._covariance.local_variance + own) / sides**2
        scored = pairs.degrees(matches * (first + second)) + pairs.net(matches * (first - second))
        means = scored / 2 / pairs.degrees(matches).clip(min=1)
        self._publish_scores(values, variances, local, means)

    def _gap_variance(self, first: int, second: int) -> float:
        leads = self._lead_weight**2 * self._covariance.between(first, second)
        slope = self._slope_variance * (self._leads[first] - self._leads[second]) ** 2
        return float(leads + slope + self._gift_variance[[first, second]].sum()) / self._sides**2

    def _fit_leads(self, means: Floats, mean_squares: Floats) -> Floats:
        pairs, field = self._pairs, len(self.entrants)
        graph = Graph(
            field + 1,
            np.concatenate([pairs.first, np.arange(field)]),
            np.concatenate([pairs.second, self._parents(field)]),
        )
        prior = np.full(field, _MATCHES_WITH_THE_PARENT)
        weights = np.concatenate([self._weights, prior])
        leads = least_squares(graph, weights, np.concatenate([means, np.zeros(field)]))
        # The pairs at one table overlap, so together they vary more than one by one.
        noise = self._noise(means, mean_squares, pairs.across(leads)) * self._sides / 2
        unknown = prior**2 * (mean_squares.mean() if len(means) else 0)
        variance = np.concatenate([self._weights * noise, unknown])
        self._covariance = Covariance(graph, weights, variance, self._importance())
        return leads[:-1]

    def _fit_totals(self, means: Floats, mean_squares: Floats) -> Floats:
        """What each adds to its table's total. Where games cannot tell, they add the same."""
        pairs, weights, sides = self._pairs, self._weights, self._sides
        met = pairs.degrees(weights).clip(min=1e-9)
        gifts = np.full(pairs.nodes, means @ weights / (weights.sum() or 1) / sides)
        for _ in range(_MAX_SWEEPS):
            gaps, sums = pairs.across(gifts), gifts[pairs.first] + gifts[pairs.second]
            theirs = (pairs.degrees(weights * sums) - pairs.net(weights * gaps)) / 2
            left = pairs.degrees(weights * means) - (sides - 1) * theirs - met * gifts
            step = np.where(met > 1e-9, left / met / sides, 0)
            gifts += step
            if np.abs(step).max() <= 1e-7 * np.abs(gifts).max():
                break
        # With more sides, a pair's total also holds what the others at its tables added.
        fitted = gifts[pairs.first] + gifts[pairs.second] if sides == 2 else means
        noise = self._noise(means, mean_squares, fitted)
        self._gift_variance = (sides - 1) * pairs.degrees(weights * noise) / met**2
        return gifts

    def _drawn_to_a_line(self, gifts: Floats) -> Floats:
        """Pairing cancels a deal's luck in a lead, but not in a total. So gifts are taken to follow
        leads, by a slope from 0 (all is taken from rivals) to 1 (none is), until games show more.
        """
        sides, leads, variance = self._sides, self._leads, self._gift_variance
        self._lead_weight = sides - 1.0
        self._middle = self._slope_variance = self._level_variance = 0.0
        if not (size := int(np.count_nonzero(variance))):
            return gifts
        # The fewer sit out, the harder it is to tell who added to a total.
        crowding = max(size - 1, 1) / max(size - sides, 1)
        trust = np.divide(1 / crowding, variance, out=np.zeros(len(gifts)), where=variance > 0)
        self._middle, level = leads @ trust / trust.sum(), gifts @ trust / trust.sum()
        centred = leads - self._middle
        self._slope_variance = 1 / (centred**2 @ trust + _SLOPE_TRUST)
        slope = ((centred * gifts) @ trust + _SLOPE_TRUST / 2) * self._slope_variance
        line = level + (slope := min(max(slope, 0), 1)) * centred

        freedom = max(size - 2, 1)
        excess = (gifts - line) ** 2 @ trust - freedom
        shown, possible = (
            max(excess + doubt * np.sqrt(2 * freedom), 0) / trust.sum() * trust
            for doubt in (-2, -1)
        )
        kept = shown / (1 + shown)
        self._lead_weight += slope * (1 - kept.sum() / size)
        self._gift_variance = crowding * variance * possible / (1 + possible)
        self._level_variance = sides / crowding / trust.sum()
        drawn: Floats = line + kept * (gifts - line)
        return drawn

    def _noise(self, means: Floats, mean_squares: Floats, fitted: Floats) -> Floats:
        """Each pair's variance in one match, drawn towards the ladder's."""
        weights = self._weights
        squares = weights * (mean_squares - 2 * means * fitted + fitted**2).clip(min=0)
        freedom = weights.sum() - min(len(weights), np.count_nonzero(self._games) - 1)
        # A first match fits exactly, and shows no variance. So begin as if all were luck.
        doubt = np.var(means) + np.mean(mean_squares) / 100 if len(means) else 0
        pooled = (squares.sum() + doubt / (1 + max(freedom, 0))) / max(freedom, 1)
        noise: Floats = (squares + _POOLING * pooled) / (weights + _POOLING - 1).clip(min=_POOLING)
        return noise * _ADAPTIVE_PAIRING
