"""All that the secret decides: the lots, the deals and the order round each table."""

import hashlib
import math
import secrets
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from operator import add
from typing import NamedTuple

from arena.deals import Deal, derive
from arena.results import GameResult, MatchResult, Scoring, Tally

from .cross_table import CrossTable, Meeting, ScoreTable
from .luck import luck_by_pair
from .plan import Disqualification, Format, Plan

Results = Mapping[int, Sequence[GameResult]]
"""The games of each whole match, by its number."""

SECRET_BYTES = 32


def new_secret() -> bytes:
    return secrets.token_bytes(SECRET_BYTES)


def commitment(secret: bytes) -> str:
    """What to publish before play."""
    return hashlib.sha256(secret).hexdigest()


class DrawnMatch(NamedTuple):
    """Show none of its games until all of them are finished."""

    number: int
    """From 1, perhaps with gaps. Once drawn, a number always means this table and this deal."""
    round: int
    table: tuple[int, ...]
    """Entries' ids, by slot. The filler's may stand more than once. A pair shares one slot."""
    deal: Deal

    def seatings(self, plan: Plan) -> Iterator[tuple[list[int], Deal]]:
        return plan.layout.seatings(self.table, self.deal, plan.dealing)


class Draw:
    """What every format works from: the matches drawn so far, and their results added up."""

    def __init__(
        self,
        plan: Plan,
        secret: bytes,
        results: Results,
        disqualifications: Sequence[Disqualification],
    ) -> None:
        self.plan = plan
        self.disqualifications = disqualifications
        self.by_lot = _by_lot(plan, secret)
        self.round = 1
        self.matches: dict[int, DrawnMatch] = {}
        self.awaited: dict[int, DrawnMatch] = {}
        self.byes: dict[int, list[int]] = {}
        self.meetings: CrossTable = defaultdict(lambda: defaultdict(Meeting))
        self.forfeits: Counter[int] = Counter()
        self.scoring = Scoring(plan.shape)
        counted = self.remaining(after_round=math.inf)
        self.tallies = {entry: Tally(entry, (), self.scoring) for entry in counted}
        """Of the entries that count, against each other."""
        self.ties: dict[tuple[int, int], Tally] = {}
        """The same by entry and round, for those that a knockout asks for."""
        self.scored_matches: dict[int, MatchResult] = {}
        """By number. It is kept only where scores count."""
        self._margins: dict[tuple[int, int], list[Fraction]] = {}
        self._secret = secret
        self._results = dict(results)
        """Of matches that are yet to be drawn again."""
        self._in_play = set(self.remaining(after_round=1))

    def add(self, results: Results) -> None:
        """Results of awaited matches."""
        for number, games in results.items():
            self._count(self.awaited.pop(number), games)

    def begin_round(self, number: int) -> None:
        self.round = number
        self._in_play = set(self.remaining(after_round=number))

    def remaining(self, after_round: float) -> list[int]:
        """The entries not disqualified by the end of that round, in the order of their lots."""
        out = {ruling.entry for ruling in self.disqualifications if ruling.round <= after_round}
        return [entry for entry in self.by_lot if entry not in out]

    def seat(self, entries: Sequence[int], numbers: Iterable[int]) -> None:
        """Draw these matches for one table. None is waited for if it can matter to nobody."""
        fillers = [self.plan.filler.id] if self.plan.filler else []
        table = [*entries, *fillers * (self.plan.layout.slots - len(entries))]
        for number in numbers:
            match = self.matches[number] = self._match(table, number)
            if number in self._results:
                self._count(match, self._results.pop(number))
            elif self._is_contested(table):
                self.awaited[number] = match

    def numbers(self, table: int) -> range:
        """The numbers of a table's matches, where tables are counted from 0."""
        return range(table * self.plan.deals + 1, (table + 1) * self.plan.deals + 1)

    def mean_against(self, entry: int, opponent: int) -> Fraction:
        """What it scored in their games, where scores count. They must have met."""
        games, own, failed, walkovers = self._margins[entry, opponent]
        own += failed * Fraction(self.scoring.failed) + walkovers * Fraction(self.scoring.walkover)
        return own / games

    def score_table(self, counted: Sequence[int]) -> ScoreTable:
        """Where lower is better, its scores are negated."""
        wanted, by_wins = set(counted), self.plan.ranked_by == "wins"
        luck = luck_by_pair(self.plan, self.scored_matches, wanted)
        shares = {
            entry: {
                opponent: Fraction(2 * met.won + met.drawn, 2 * met.games)
                if by_wins
                else self.scoring.value_sign
                * (self.mean_against(entry, opponent) - luck.get((entry, opponent), 0))
                for opponent, met in self.meetings[entry].items()
                if opponent in wanted
            }
            for entry in counted
        }
        if by_wins:
            return ScoreTable(shares)
        every = [share for own in shares.values() for share in own.values()]
        table = ScoreTable(shares, sum(every, Fraction(0)) / max(len(every), 1))
        if (self.plan.format, self.plan.ranked_by) == (Format.SWISS, "score"):
            table.correct_for_opponents()
        return table

    def _is_contested(self, table: Sequence[int]) -> bool:
        return len(self._in_play.intersection(table)) >= min(len(table), 2)

    def _count(self, match: DrawnMatch, games: Sequence[GameResult]) -> None:
        result, present = MatchResult(match.table, games), set(match.table)
        if self.plan.ranked_by != "wins":
            self.scored_matches[match.number] = result
        if self.plan.layout.slots == 1:
            if len(match.table) == 1:
                self.forfeits[match.table[0]] += games[0].forfeits[0]
                if tally := self.tallies.get(match.table[0]):
                    tally.add(result)
            return
        if self.plan.ranked_by != "wins":
            self._count_margins(result)
        for entry in present:
            self.forfeits[entry] += result.forfeits(entry)
            opponents = present - {entry}
            for opponent in opponents:
                half_points = result.half_points(entry, (opponent,))
                self.meetings[entry][opponent].add(match.number, match.round, half_points)
            for tally in self.tallies.get(entry), self.ties.get((entry, match.round)):
                if tally:
                    tally.add(result, rivals=self.tallies.keys() & opponents)

    def _count_margins(self, match: MatchResult) -> None:
        """In fractions, so that the order of the results cannot change a rank."""
        scoring = self.scoring
        # A later ruling, or a result that came after one, must not change a round that is drawn.
        for game in match.games if self._is_contested(match.entries) else ():
            scoring.see(game)
        for entry in set(match.entries):
            slot = match.entries.index(entry)
            parts = zip(*(scoring.ranked_parts(game, slot) for game in match.games), strict=True)
            sums = [Fraction(len(match.games)), *(Fraction(math.fsum(part)) for part in parts)]
            for opponent in set(match.entries) - {entry}:
                before = self._margins.get((entry, opponent))
                self._margins[entry, opponent] = list(map(add, before, sums)) if before else sums

    def _match(self, table: list[int], number: int) -> DrawnMatch:
        deal = Deal.numbered(self._secret, self.plan.deal_number(number))
        own = f" in match {number}" * self.plan.is_duplicate  # each table draws its own lots
        if own or len(table) > 2:  # rotation alone would leave each bot the same neighbours
            places = sorted(
                range(len(table)), key=lambda at: derive(deal.secret, f"place {at}{own}")
            )
            table = [table[place] for place in places]
        return DrawnMatch(number, self.round, tuple(table), deal)


def _by_lot(plan: Plan, secret: bytes) -> list[int]:
    """Lots follow the source's hash, so an id tells only identical programs apart."""
    copies: Counter[str] = Counter()
    lots = {}
    for entry in sorted(plan.entries, key=lambda entry: entry.id):
        lots[entry.id] = derive(secret, f"lot {entry.digest} {copies[entry.digest]}")
        copies[entry.digest] += 1
    return sorted(lots, key=lots.__getitem__)
