"""All that the secret decides: the lots, the deals and the order round each table."""

import hashlib
import math
import secrets
from collections import Counter
from collections.abc import Iterable, Sequence

from arena.deals import Deal, derive

from .match import Fingerprints, Match, Results
from .plan import Disqualification, Plan
from .totals import Totals

SECRET_BYTES = 32


def new_secret() -> bytes:
    return secrets.token_bytes(SECRET_BYTES)


def commitment(secret: bytes) -> str:
    """What to publish before play."""
    return hashlib.sha256(secret).hexdigest()


def deal_of(secret: bytes, number: int) -> Deal:
    return Deal(derive(secret, f"deal {number}"))


class Draw:
    """What every format works from, and the matches that it has drawn so far."""

    def __init__(
        self,
        plan: Plan,
        secret: bytes,
        results: Results,
        disqualifications: Sequence[Disqualification],
        fingerprints: Fingerprints | None = None,
    ) -> None:
        self.plan = plan
        self.results = dict(results)
        self.disqualifications = disqualifications
        self.by_lot = _by_lot(plan, secret)
        self.round = 1
        self.matches: dict[int, Match] = {}
        self.awaited: dict[int, Match] = {}
        self.byes: dict[int, list[int]] = {}
        self.totals = Totals(counted=self.remaining(after_round=math.inf))
        self._secret = secret
        self._fingerprints = fingerprints or {}
        self._in_play = set(self.remaining(after_round=1))

    @property
    def pending(self) -> list[Match]:
        return list(self.awaited.values())

    def add(self, results: Results, fingerprints: Fingerprints) -> None:
        """Results of awaited matches."""
        self.results.update(results)
        for number in results:
            self._count(self.awaited.pop(number), fingerprints)

    def begin_round(self, number: int) -> None:
        self.round = number
        self._in_play = set(self.remaining(after_round=number))

    def remaining(self, after_round: float) -> list[int]:
        """The entries not disqualified by the end of that round, in the order of their lots."""
        out = {ruling.entry for ruling in self.disqualifications if ruling.round <= after_round}
        return [entry for entry in self.by_lot if entry not in out]

    def seat(self, entries: Sequence[int], numbers: Iterable[int]) -> list[Match]:
        """Draw these matches for one table. With under two entries in play, none is waited for."""
        fillers = [self.plan.filler.id] if self.plan.filler else []
        table = [*entries, *fillers * (self.plan.players - len(entries))]
        matches = [self._match(table, number) for number in numbers]
        self.matches.update((match.number, match) for match in matches)
        is_contested = len(self._in_play.intersection(entries)) > 1
        for match in matches:
            if match.number in self.results:
                self._count(match, self._fingerprints)
            elif is_contested:
                self.awaited[match.number] = match
        return matches

    def numbers(self, table: int) -> range:
        """The numbers of a table's matches, where tables are counted from 0."""
        return range(table * self.plan.deals + 1, (table + 1) * self.plan.deals + 1)

    def _count(self, match: Match, fingerprints: Fingerprints) -> None:
        all_new = [""] * self.plan.players
        self.totals.add(match, self.results, fingerprints.get(match.number, all_new))

    def _match(self, table: list[int], number: int) -> Match:
        deal = deal_of(self._secret, number)
        if len(table) > 2:  # rotation alone would leave each bot the same neighbours
            places = sorted(range(len(table)), key=lambda at: derive(deal.secret, f"place {at}"))
            table = [table[place] for place in places]
        return Match(number, self.round, tuple(table), deal)


def _by_lot(plan: Plan, secret: bytes) -> list[int]:
    """Lots follow the source's hash, so an id tells only identical programs apart."""
    copies: Counter[str] = Counter()
    lots = {}
    for entry in sorted(plan.entries, key=lambda entry: entry.id):
        lots[entry.id] = derive(secret, f"lot {entry.digest} {copies[entry.digest]}")
        copies[entry.digest] += 1
    return sorted(lots, key=lots.__getitem__)
