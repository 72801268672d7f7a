"""How long games are expected to take."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import median_low

from arena.seating import Layout
from hegemon.bots.models import Version

from .models import Ladder

Paces = Mapping[int, float]
"""By version, the seconds that its side costs in one game."""

# What a bot's clock does not show: starting its process, refereeing, and storing the game.
_SECONDS_AROUND_A_SEAT = 0.03
_SECONDS_IF_NONE_IS_TIMED = 0.1


def on_ladder(ladder: Ladder, versions: Iterable[int]) -> Paces:
    """By each version's games there, or else by its check."""
    known = {each.pk: each.expected_seconds for each in Version.objects.filter(pk__in=versions)}
    played = ladder.entries.filter(version__in=known, games__gt=0)
    for version, seconds, games in played.values_list("version", "seconds", "games"):
        known[version] = seconds / games
    return from_thinking(known)


def from_thinking(seconds: Mapping[int, float | None]) -> Paces:
    """A version that was never timed is taken to be typical."""
    timed = [each for each in seconds.values() if each is not None]
    typical = median_low(timed or [_SECONDS_IF_NONE_IS_TIMED])
    return {
        version: (typical if each is None else each) + _SECONDS_AROUND_A_SEAT
        for version, each in seconds.items()
    }


def seconds_a_match(table: Sequence[float]) -> float:
    """From the pace of each slot."""
    return Layout(len(table)).games * sum(table)
