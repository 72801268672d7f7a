"""Running totals of the matches, from which a table is made without reading any of them again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from hegemon_kit.statistics.repeats import Repeats
from hegemon_kit.statistics.sequential import Score, interval_of_totals

from .cross_table import CrossTable
from .match import Match, Results, pairwise_results


class Sample:
    """One entry's matches against the opponents that count, as far as its interval needs them."""

    def __init__(self) -> None:
        self.matches = 0
        self._totals: Counter[tuple[float, int]] = Counter()
        self._repeats = Repeats()

    def add(self, scores: Sequence[float], fingerprints: Sequence[str]) -> None:
        self.matches += 1
        self._totals[sum(scores), len(scores)] += 1
        self._repeats.add(fingerprints)

    @property
    def score(self) -> Score:
        return interval_of_totals(self._totals, self._repeats.evidence_share)


class Totals:
    def __init__(self, counted: Iterable[int]) -> None:
        self.meetings = CrossTable()
        self.samples: defaultdict[int, Sample] = defaultdict(Sample)
        self.samples_by_round: defaultdict[tuple[int, int], Sample] = defaultdict(Sample)
        """By entry and round."""
        self._counted = set(counted)

    def add(self, match: Match, results: Results, fingerprints: Sequence[str]) -> None:
        self.meetings.add(match, results)
        scores = defaultdict(list)
        for entry, opponent, halves in pairwise_results(match, results):
            if entry in self._counted and opponent in self._counted:
                scores[entry].append(halves / 2)
        for entry, own in scores.items():
            self.samples[entry].add(own, fingerprints)
            self.samples_by_round[entry, match.round].add(own, fingerprints)
