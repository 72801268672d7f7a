"""Who may play in a tournament, and in what order they are seeded."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q, QuerySet

from hegemon import access
from hegemon.accounts.models import User
from hegemon.bots.models import Bot, Version
from hegemon.contests import entering
from hegemon.contests.models import Contest
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused

_MOST_NAMED = 5


class Field(NamedTuple):
    versions: list[Version]
    left_out: list[str]
    """A sentence for each team or bot that one might expect among them."""


def of_final(contest: Contest) -> Field:
    if unsettled := entering.unsettled(contest):
        reasons = [f"{team} {reason}" for team, reason in unsettled.items()]
        more = f"; and {len(reasons) - _MOST_NAMED} more" if reasons[_MOST_NAMED:] else ""
        raise Refused(
            f"The entries are not frozen yet: {'; '.join(reasons[:_MOST_NAMED])}{more}. "
            "Wait for that, or hold a rehearsal meanwhile."
        )
    return of_teams(contest)


def of_teams(contest: Contest) -> Field:
    """Each team's entry as it is now."""
    entries = entering.entries(contest)
    field = _able(filter(None, entries.values()), contest.ladder)
    field.left_out.extend(
        f"{team} {'is disqualified' if team.disqualified else 'has no entry that can play'}."
        for team, version in entries.items()
        if version is None
    )
    return field


def of_ladder(ladder: Ladder) -> Field:
    entries = ladder.entries.filter(active=True).select_related("version__bot").defer("tallies")
    return _able((entry.version for entry in entries), ladder)


def of_bots(ids: Iterable[int], ladder: Ladder) -> Field:
    playing = Bot.objects.filter(pk__in=ids).values("current")
    return _able(Version.objects.filter(pk__in=playing).select_related("bot"), ladder)


def eligible_bots(user: User, contest: Contest | None) -> QuerySet[Bot]:
    """All that the organiser may see, but those of other contests, which play only there."""
    outside_contests = Q(owner__registration=None)
    here = Q(owner__registration__contest=contest, owner__registration__disqualified="")
    bots = access.bots(user).filter(outside_contests | here if contest else outside_contests)
    return bots.filter(withdrawn=False, current__source__gt="")


def seeding(ladder: Ladder, versions: list[Version]) -> tuple[int, ...]:
    """Strongest first. A version with no rated game is left to the lots."""
    rated = ladder.ratings.filter(frozen=False, games__gt=0, entry__version__in=versions)
    in_order = rated.order_by("-elo", "entry__version__digest")
    return tuple(in_order.values_list("entry__version", flat=True))


def _able(versions: Iterable[Version], ladder: Ladder) -> Field:
    field = Field([], [])
    for version in versions:
        if version.is_playable and ladder.players in version.passed_sizes:
            field.versions.append(version)
        else:
            field.left_out.append(f"{version} has not passed a check at {ladder.players} players.")
    return field
