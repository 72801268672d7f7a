"""The numerics of a Bradley-Terry fit on a graph, in natural log-odds.

Nodes are numbered from 0. The last node is held at strength 0, and every other must be joined
to it by some path.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

DENSE_NODES = 1100
"""The most nodes that get a row each in a dense matrix. Time grows with its cube."""
_SHARED_ROWS = 200

# A Newton step that moves no edge's log-odds by more than 1.79 always raises the likelihood.
_MAX_STEP_LENGTH = 1.75
_LAST_STEP = 1e-3  # the error left is about its square
_MAX_STEPS = 200


@dataclass(frozen=True)
class Graph:
    """Edge e joins nodes first[e] and second[e]."""

    nodes: int
    first: Integers
    second: Integers

    def across(self, values: Floats) -> Floats:
        """For each edge, its first node's value less its second's."""
        return values[self.first] - values[self.second]

    def net(self, flows: Floats) -> Floats:
        """For each node, the sum over edges where it is first, less those where it is second."""
        return _sums(self.first, flows, self.nodes) - _sums(self.second, flows, self.nodes)

    def degrees(self, weights: Floats) -> Floats:
        return _sums(self.first, weights, self.nodes) + _sums(self.second, weights, self.nodes)

    def laplacian(self, weights: Floats) -> Floats:
        """The dense Laplacian, without the row and column of the node that is held."""
        size = self.nodes
        half = _sums(self.first * size + self.second, -weights, size * size).reshape(size, size)
        matrix: Floats = half + half.T
        matrix.flat[:: size + 1] -= matrix.sum(axis=1)
        return matrix[:-1, :-1]


def win_chance(lead: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-lead))
    return chance


def most_likely_strengths(graph: Graph, games: Floats, wins: Floats) -> Floats:
    """Newton's method, given each edge's games and the wins of its first node."""
    strengths = np.zeros(graph.nodes)
    leads = np.zeros(len(games))
    for _ in range(_MAX_STEPS):
        chance = win_chance(leads)
        expected = games * chance
        step = _solve(graph, expected * (1 - chance), graph.net(wins - expected))
        moves = graph.across(step)
        longest = np.abs(moves).max()
        damping = _MAX_STEP_LENGTH / max(longest, _MAX_STEP_LENGTH)
        strengths += damping * step
        leads += damping * moves
        if longest < _LAST_STEP:
            break
    return strengths


def least_squares(graph: Graph, weights: Floats, gaps: Floats) -> Floats:
    """The values whose differences across the edges come nearest to these gaps."""
    values = np.zeros(graph.nodes)
    for _ in range(_MAX_STEPS):
        step = _solve(graph, weights, graph.net(weights * (gaps - graph.across(values))))
        values += step
        if np.abs(step).max() <= 1e-6 * np.abs(values).max():
            break
    return values


class Covariance:
    """The sandwich estimate of the strengths' covariance.

    `information` is what the model expects each edge's wins to vary by, and `variance` is what
    they do vary by. Past `DENSE_NODES`, the least important nodes share rows with their
    neighbours in number: each then has its group's error, plus an independent one of its own.
    """

    def __init__(
        self, graph: Graph, information: Floats, variance: Floats, importance: Floats
    ) -> None:
        self.local_variance = (graph.degrees(variance) / graph.degrees(information) ** 2)[:-1]
        """Each node's variance if all the other strengths were known."""
        self._row = np.arange(graph.nodes)
        self._own = np.zeros(graph.nodes - 1)
        if graph.nodes > DENSE_NODES + _SHARED_ROWS:
            order = np.argsort(-importance, kind="stable")
            shared = np.sort(order[DENSE_NODES:])
            self._row[order[:DENSE_NODES]] = np.arange(DENSE_NODES)
            self._row[shared] = DENSE_NODES + np.arange(len(shared)) * _SHARED_ROWS // len(shared)
            self._row[-1] = DENSE_NODES + _SHARED_ROWS
            self._own[shared] = self.local_variance[shared]
            graph = Graph(int(self._row[-1]) + 1, self._row[graph.first], self._row[graph.second])
        bread = np.linalg.inv(graph.laplacian(information))
        self._matrix = bread @ graph.laplacian(variance) @ bread

    def against(self, weights: Floats) -> Floats:
        """The variance of each strength less a weighted mean of them all."""
        row = self._row[:-1]
        row_weights = _sums(row, weights, len(self._matrix))
        with_mean = self._matrix @ row_weights
        shared = (self._matrix.diagonal() - 2 * with_mean + row_weights @ with_mean)[row]
        own = self._own * (1 - 2 * weights) + self._own @ weights**2
        variances: Floats = np.maximum(shared + own, 0.0)
        return variances

    def between(self, first: int, second: int) -> float:
        """The variance of the difference between two nodes' strengths."""
        matrix, one, other = self._matrix, self._row[first], self._row[second]
        shared = matrix[one, one] + matrix[other, other] - 2 * matrix[one, other]
        return max(float(shared + self._own[first] + self._own[second]), 0.0)


def _sums(index: Integers, values: Floats, size: int) -> Floats:
    return np.bincount(index, values, size).astype(np.float64, copy=False)


def _solve(graph: Graph, weights: Floats, target: Floats) -> Floats:
    """Solve Laplacian x = target, with the last node held at 0."""
    solution = np.zeros(graph.nodes)
    if graph.nodes <= DENSE_NODES:
        solution[:-1] = np.linalg.solve(graph.laplacian(weights), target[:-1])
        return solution

    # Conjugate gradients, scaled by the diagonal. A rough answer will do: Newton corrects it.
    scale = 1 / graph.degrees(weights)
    residual = target - target.mean()
    direction = scale * residual
    size = residual @ direction
    enough = max(size * 1e-4, 1e-18)
    for _ in range(graph.nodes):
        if size <= enough:
            break
        image = graph.net(weights * graph.across(direction))
        length = size / (direction @ image)
        solution += length * direction
        residual -= length * image
        scaled = scale * residual
        size, previous = residual @ scaled, size
        direction = scaled + size / previous * direction
    solution -= solution[-1]
    return solution
