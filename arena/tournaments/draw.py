"""All that the secret decides: the lots, the deals and the order round each table."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from arena.play.deals import Deal, derive
from arena.play.referee import rotate

from .plan import Disqualification, Plan

SECRET_BYTES = 32

Results = Mapping[int, Sequence[Sequence[int]]]
"""For each whole match, by its number: every game's ranks by seat, in the order of `seatings`."""

Fingerprints = Mapping[int, Sequence[str]]
"""For each whole match, by its number: every game's `engine.statistics.repeats.fingerprint`."""


def new_secret() -> bytes:
    return secrets.token_bytes(SECRET_BYTES)


def commitment(secret: bytes) -> str:
    """What to publish before play."""
    return hashlib.sha256(secret).hexdigest()


def deal_of(secret: bytes, number: int) -> Deal:
    return Deal(derive(secret, f"deal {number}"))


class Match(NamedTuple):
    """One deal at one table. Show none of its games until all of them are finished."""

    number: int
    """From 1, perhaps with gaps. Once drawn, a number always means this table and this deal."""
    round: int
    table: tuple[int, ...]
    """Entries' ids. The filler's may stand more than once."""
    deal: Deal

    @property
    def seatings(self) -> list[list[int]]:
        """Who sits where in each of its games."""
        return [rotate(self.table, rotation) for rotation in range(len(self.table))]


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
        self.results = results
        self.fingerprints = fingerprints or {}
        self.disqualifications = disqualifications
        self.by_lot = _by_lot(plan, secret)
        self.round = 1
        self.matches: dict[int, Match] = {}
        self.pending: list[Match] = []
        self.byes: dict[int, list[int]] = {}
        self._secret = secret
        self._in_play = set(self.remaining(after_round=1))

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
        if len(self._in_play.intersection(entries)) > 1:
            self.pending += [match for match in matches if match.number not in self.results]
        return matches

    def numbers(self, table: int) -> range:
        """The numbers of a table's matches, where tables are counted from 0."""
        return range(table * self.plan.deals + 1, (table + 1) * self.plan.deals + 1)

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
