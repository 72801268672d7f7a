from hegemon.jobs.capacity import Capacity

from .models import Contest


def advance(contest: Contest, capacity: Capacity) -> None:
    """One contest's share of a tick."""
