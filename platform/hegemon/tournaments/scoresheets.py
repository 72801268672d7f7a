"""A tournament's results, added up in the scheduler's memory so that each game is read once.

Nothing here is a record: after a restart or a ruling, a new sheet reads all the games again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from arena.tournaments import assess
from arena.tournaments.match import Fingerprints, Results
from hegemon.jobs.models import Status
from hegemon.matches.models import Match, Seat

from .models import Tournament

# Matches are queued in order, so few of those before the latest are still awaited.
_ASKED_BY_NUMBER = 500


class Scoresheet:
    def __init__(self, tournament: Tournament) -> None:
        self.revision = tournament.revision
        self.played = 0
        self.forfeits: Counter[int] = Counter()
        """By version."""
        self._series, self._players = tournament.series_id, tournament.plan.players
        results, fingerprints = self._read()
        rulings = tournament.disqualifications
        self.state = assess(tournament.plan, tournament.secret, results, rulings, fingerprints)

    def catch_up(self) -> None:
        awaited = self.state.awaited
        first = list(islice(awaited, _ASKED_BY_NUMBER))
        finished = Match.objects.filter(series=self._series, status=Status.FINISHED)
        found = set(finished.filter(number__in=first).values_list("number", flat=True))
        if len(first) < len(awaited):
            later = finished.filter(number__gt=max(first)).values_list("number", flat=True)
            found.update(number for number in later if number in awaited)
        if found:
            self.state.add(*self._read(game__match__number__in=found))

    def _read(self, **conditions: Any) -> tuple[Results, Fingerprints]:
        """One query, so that it sees all of a match or none."""
        players = range(self._players)
        results: defaultdict[int, list[list[int]]] = defaultdict(
            lambda: [[0 for _ in players] for _ in players]
        )
        fingerprints: defaultdict[int, list[str]] = defaultdict(lambda: ["" for _ in players])
        seats = Seat.objects.filter(game__match__series=self._series, **conditions).values_list(
            *("game__match__number", "game__rotation", "game__fingerprint"),
            *("number", "rank", "version", "forfeit"),
        )
        for match, rotation, fingerprint, seat, rank, version, forfeit in seats:
            results[match or 0][rotation][seat] = rank
            fingerprints[match or 0][rotation] = fingerprint
            self.forfeits[version] += bool(forfeit)
        self.played += len(results)
        return results, fingerprints


_kept: dict[str, Scoresheet] = {}
"""By the tournament's secret."""


@contextmanager
def up_to_date(tournament: Tournament) -> Iterator[Scoresheet]:
    """The sheet is kept for the next tick, unless an error leaves it in doubt."""
    sheet = _kept.pop(tournament.secret_hex, None)
    if sheet and sheet.revision == tournament.revision:
        sheet.catch_up()
    else:
        sheet = Scoresheet(tournament)
    yield sheet
    _kept[tournament.secret_hex] = sheet


def keep_only(tournaments: Iterable[Tournament]) -> None:
    for secret in _kept.keys() - {tournament.secret_hex for tournament in tournaments}:
        _kept.pop(secret, None)
