from hegemon.jobs.models import Capacity

from . import finals, milestones, practice
from .models import Contest


def advance(contest: Contest, capacity: Capacity) -> None:
    """One contest's share of a tick."""
    if contest.is_frozen and not contest.has_frozen_table:
        practice.freeze_if_due(contest)
    finals.announce_if_due(contest)
    # A few at a time keep every worker busy, and leave the ladder its turn in the queue.
    if capacity.workers:
        milestones.measure(contest, most_at_once=2 + capacity.workers // 2)
