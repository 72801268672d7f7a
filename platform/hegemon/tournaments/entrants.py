"""Who may play in a tournament, and in what order they are seeded."""

from collections.abc import Iterable
from typing import NamedTuple

from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Ladder


class Entrants(NamedTuple):
    versions: list[Version]
    left_out: list[str]
    """A sentence for each team or bot that one might expect among them."""


def of_ladder(ladder: Ladder) -> Entrants:
    entries = ladder.entries.filter(active=True).select_related("version__bot").defer("tallies")
    return able_to_play((entry.version for entry in entries), ladder)


def of_bots(ids: Iterable[int], ladder: Ladder) -> Entrants:
    playing = Bot.objects.filter(pk__in=ids).values("current")
    return able_to_play(Version.objects.filter(pk__in=playing).select_related("bot"), ladder)


def seeding(ladder: Ladder, versions: list[Version]) -> tuple[int, ...]:
    """Strongest first. A version with no rated game is left to the lots."""
    rated = ladder.ratings.filter(frozen=False, games__gt=0, entry__version__in=versions)
    in_order = rated.order_by(ladder.best_first, "entry__version__digest")
    return tuple(in_order.values_list("entry__version", flat=True))


def able_to_play(versions: Iterable[Version], ladder: Ladder) -> Entrants:
    field = Entrants([], [])
    for version in versions:
        if not ladder.admits(version.bot):
            field.left_out.append(f"{version} plays another game, or other rules.")
        elif version.is_playable and ladder.players in version.passed_sizes:
            field.versions.append(version)
        else:
            field.left_out.append(f"{version} has not passed a check at {ladder.players} players.")
    return field
