"""Each tournament's state, kept in the scheduler's memory so that each game is read once.

Nothing here is a record: after a restart or a ruling, a new state reads all the games again.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from arena.tournaments.state import TournamentState
from hegemon.jobs.models import Status
from hegemon.matches.models import Match
from hegemon.matches.results import games_by

from .models import Tournament

# Matches are queued in order, so few of those before the latest are still awaited.
_ASKED_BY_NUMBER = 500


class StoredState(TournamentState):
    def __init__(self, tournament: Tournament) -> None:
        self.revision, self._series = tournament.revision, tournament.series_id
        results = games_by("number", series=self._series)
        self.played = len(results)
        super().__init__(tournament.plan, tournament.secret, results, tournament.disqualifications)

    def catch_up(self) -> None:
        first = list(islice(self.awaited, _ASKED_BY_NUMBER))
        finished = Match.objects.filter(series=self._series, status=Status.FINISHED)
        found = set(finished.filter(number__in=first).values_list("number", flat=True))
        if len(first) < len(self.awaited):
            later = finished.filter(number__gt=max(first)).values_list("number", flat=True)
            found.update(number for number in later if number in self.awaited)
        if found:
            self.add(games_by("number", series=self._series, number__in=found))
            self.played += len(found)


_kept: dict[str, StoredState] = {}
"""By the tournament's secret."""


@contextmanager
def up_to_date(tournament: Tournament) -> Iterator[StoredState]:
    """The state is kept for the next tick, unless an error leaves it in doubt."""
    state = _kept.pop(tournament.secret_hex, None)
    if state and state.revision == tournament.revision:
        state.catch_up()
    else:
        state = StoredState(tournament)
    yield state
    _kept[tournament.secret_hex] = state


def keep_only(tournaments: Iterable[Tournament]) -> None:
    for secret in _kept.keys() - {tournament.secret_hex for tournament in tournaments}:
        _kept.pop(secret, None)
