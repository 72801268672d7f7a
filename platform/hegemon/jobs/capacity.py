from typing import NamedTuple

from .models import Presence, Trust


class Capacity(NamedTuple):
    """What the workers can take on just now."""

    workers: int
    least_trust: int = Trust.ANYONE


def current_capacity() -> Capacity:
    levels = list(Presence.objects.ready_workers().values_list("least_trust", flat=True))
    return Capacity(len(levels), min((level or 0 for level in levels), default=Trust.ANYONE))
