from hegemon.jobs.capacity import Capacity

from .models import Tournament


def advance(tournament: Tournament, capacity: Capacity) -> None:
    """One tournament's share of a tick."""
