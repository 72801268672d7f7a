"""Running totals: all that the fit needs to know of any number of matches.

Every column of a `VersionRow` or a `PairRow` is a sum of integers, so neither the order of the
results nor a recount can change a rating. Store them in 64 bits.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, combinations_with_replacement, compress
from operator import add, sub
from statistics import fmean
from typing import NamedTuple, Self, TypeVar

from arena.results import MatchResult, Scoring
from hegemon_kit.sides import Shape

from .shared_deals import luck_of

Key = TypeVar("Key")

STAKE_OF_A_GAME = 40
"""What one 2-player game adds to `PairRow.stake`."""

SQUARES_SCALE = 3
"""What the products in a `PairRow` must be divided by."""


def meeting_stake(players: int) -> int:
    """What one comparison of two seats in one game adds to `PairRow.stake`. Totals store it.

    The comparisons within one ranking of n players overlap: together they vary (n + 1) / 3 times
    as much as independent ones. So each weighs that much less, rounded down to an even number.
    Only 6 to 8 players need rounding, and the fit measures the true variance in any case.
    """
    return STAKE_OF_A_GAME // 2 * 3 // (players + 1) * 2


class VersionRow(NamedTuple):
    """One version's record. `version` is the key and the rest add up."""

    version: int
    games: int
    forfeits: int
    comparisons: int
    """One for each opponent in each game."""
    half_points: int
    """Two for each comparison won and one for each tied."""


class PairRow(NamedTuple):
    """The record between two versions. `first` < `second` are the key and the rest add up.

    The products are taken match by match, so they hold the variance between deals.
    """

    first: int
    second: int
    stake: int
    won: int
    """The part of `stake` that `first` took."""
    stake_squared: int
    stake_times_won: int
    won_squared: int
    repeats: int
    """k(k - 1) times the stake of a game that came k times. The pair's evidence share is
    stake / (stake + repeats)."""


class MarginRow(NamedTuple):
    """The scores of two rivals. `first` < `second` are the key.

    Store `sums` whole, as a list of floats, and join rows with `plus`.
    """

    first: int
    second: int
    sums: Sequence[float]
    """The lowest and the highest score, and then what adds up: matches, and repeats as in
    `PairRow`; the `Scoring.parts` of the first's score, the second's and the table's total; and the
    products of the parts of the first's lead, and of the total. Each match gives its means. Last,
    for `shared_deals`: the other tables, and the first's lead in luck: alone, squared, and times
    each part of its lead."""

    def lead(self, scoring: Scoring) -> float:
        """The first's mean score less the second's. `scoring` has seen the whole ladder."""
        _, _, matches, _, *parts = self.sums
        return (scoring.total(parts[:3]) - scoring.total(parts[3:6])) / matches

    def plus(self, earlier: Sequence[float]) -> Self:
        """With the `sums` of another row for this pair."""
        lowest, highest, *rest = zip(self.sums, earlier, strict=True)
        return self._replace(sums=[min(lowest), max(highest), *map(sum, rest)])


class CaseRow(NamedTuple):
    """A version's score on one deal of a solo or cooperative ladder. It never changes."""

    version: int
    case: int
    points: float | None
    """None if it forfeited."""


_NO_SCORES = [1e300, -1e300] + [0.0] * 23
_NO_LUCK = [0.0] * 6

VERSION_COLUMNS = VersionRow._fields[1:]
PAIR_COLUMNS = PairRow._fields[2:]


class LadderTotals:
    """Adds matches up. The rows of separate instances can be added column by column."""

    def __init__(
        self,
        matches: Iterable[MatchResult] = (),
        earlier: Mapping[str, int] | None = None,
        shape: Shape | None = None,
        other_tables: Iterable[MatchResult] = (),
    ) -> None:
        """`earlier` says how often each fingerprint came in totals that these will be added to.

        `other_tables` are the matches in those totals that share a deal with one of these.
        Without a shape, the ladder is ranked by wins.
        """
        self._shape = shape
        self._margins: dict[tuple[int, int], MarginRow] = {}
        self._cases: list[CaseRow] = []
        self._copies = Counter(earlier)
        self._versions: dict[int, tuple[int, ...]] = {}
        self._pairs: dict[tuple[int, int], tuple[int, ...]] = {}
        self._tables: defaultdict[int, list[MatchResult]] = defaultdict(list)
        self._tables_in_rows: dict[int, int] = {}
        """For each deal that has new tables, how many it had before."""
        for match in other_tables:
            self._tables[match.case or 0].append(match)
        for match in matches:
            self.add(match)

    def add(self, match: MatchResult) -> None:
        """Count a whole match."""
        players, games, versions = len(match.entries), len(match.games), sorted(set(match.entries))
        half_point = meeting_stake(players) // 2
        # As comparisons overlap, the variance that pairs show one by one is too small.
        overlap = len(versions) + 1
        earlier_copies = 0
        for fingerprint in filter(None, match.fingerprints):
            earlier_copies += self._copies[fingerprint]
            self._copies[fingerprint] += 1

        half_points = dict.fromkeys(versions, 0)
        for first, second in combinations(versions, 2):
            outcomes = match.half_points(first, (second,))
            available, taken = 2 * len(outcomes), sum(outcomes)
            half_points[first] += taken
            half_points[second] += available - taken
            stake, won = available * half_point, taken * half_point
            products = (overlap * stake * stake, overlap * stake * won, overlap * won * won)
            repeats = 2 * earlier_copies * stake // games
            _accumulate(self._pairs, (first, second), (stake, won, *products, repeats))

        if self._shape and self._shape.ranked_by != "wins":
            self._add_scores(match, Scoring(self._shape, match.games), 2 * earlier_copies / games)

        for version in versions:
            own = match.entries.count(version)
            comparisons = games * own * (players - own)
            record = (games, match.forfeits(version), comparisons, half_points[version])
            _accumulate(self._versions, version, record)

    def _add_scores(self, match: MatchResult, scoring: Scoring, repeats: float) -> None:
        if len(match.entries) == 1:
            assert match.case is not None
            [version], [game] = match.entries, match.games
            points = None if game.forfeits[0] else game.points[0]
            self._cases.append(CaseRow(version, match.case, points))
            return
        if match.case is not None:
            self._tables_in_rows.setdefault(match.case, len(self._tables[match.case]))
            self._tables[match.case].append(match)
        self._add_margins(match, scoring, repeats)

    def _add_margins(self, match: MatchResult, scoring: Scoring, repeats: float) -> None:
        means = _mean_parts(match, scoring)
        total = [sum(means[version][part] for version in match.entries) for part in range(3)]
        # JSON has no infinity, and `Scoring` takes a lowest above the highest for no score at all.
        extremes = min(scoring.lowest, 1e300), max(scoring.highest, -1e300)
        for first, second in combinations(sorted(means), 2):
            lead = list(map(sub, means[first], means[second]))
            sums = [*extremes, 1, repeats, *means[first], *means[second], *total]
            self._join(MarginRow(first, second, sums + products(lead) + products(total) + _NO_LUCK))

    def _add_luck(self, tables: Sequence[MatchResult], sign: int) -> None:
        if not self._shape or len(tables) < 2:
            return
        scoring = Scoring(self._shape)
        for match, by_slot in zip(tables, luck_of(tables, scoring), strict=True):
            means = _mean_parts(match, scoring)
            luck = {
                version: fmean(compress(by_slot, (each == version for each in match.entries)))
                for version in means
            }
            for first, second in combinations(sorted(means), 2):
                lead, gap = map(sub, means[first], means[second]), luck[first] - luck[second]
                sums = len(tables) - 1, gap, gap * gap, *(gap * part for part in lead)
                self._join(MarginRow(first, second, _NO_SCORES + [sign * each for each in sums]))

    def _join(self, row: MarginRow) -> None:
        before = self._margins.get(row[:2])
        self._margins[row[:2]] = row.plus(before.sums) if before else row

    def rows_to_fit(self) -> Sequence[PairRow | MarginRow | CaseRow]:
        """The kind that `fit_for` takes with this shape."""
        if self._shape is None or self._shape.ranked_by == "wins":
            return self.pair_rows()
        return self.margin_rows() if self._shape.sides[1:] else self.case_rows()

    def margin_rows(self) -> list[MarginRow]:
        """A new table changes the luck of the earlier ones, so their pairs have rows too."""
        while self._tables_in_rows:
            case, before = self._tables_in_rows.popitem()
            self._add_luck(self._tables[case][:before], -1)
            self._add_luck(self._tables[case], 1)
        return list(self._margins.values())

    def case_rows(self) -> list[CaseRow]:
        return self._cases

    def version_rows(self) -> list[VersionRow]:
        return [VersionRow(version, *sums) for version, sums in self._versions.items()]

    def pair_rows(self) -> list[PairRow]:
        return [PairRow._make(pair + sums) for pair, sums in self._pairs.items()]


def _mean_parts(match: MatchResult, scoring: Scoring) -> dict[int, list[float]]:
    by_version: dict[int, list[Sequence[float]]] = {version: [] for version in match.entries}
    for game in match.games:
        for slot, version in enumerate(match.entries):
            by_version[version].append(scoring.ranked_parts(game, slot))
    return {key: list(map(fmean, zip(*own, strict=True))) for key, own in by_version.items()}


def products(parts: Sequence[float]) -> list[float]:
    return [one * other for one, other in combinations_with_replacement(parts, 2)]


def _accumulate(table: dict[Key, tuple[int, ...]], key: Key, values: tuple[int, ...]) -> None:
    table[key] = tuple(map(add, table[key], values)) if key in table else values
