"""Jobs that the platform could not finish, and what staff can do about them."""

from typing import NamedTuple

from django.db import transaction

from hegemon.bots.models import Check, Version
from hegemon.ladders.models import Entry, Ladder
from hegemon.matches.models import Match

MOST_LISTED = 25
_MOST_AT_ONCE = 1000
_NEWEST_FIRST = ("-priority", "-id")  # the order of the queue's index


class FailedMatch(NamedTuple):
    match: Match
    versions: list[Version]


def failed_checks() -> list[Check]:
    failed = Check.objects.failed().select_related("version__bot")
    return list(failed.order_by(*_NEWEST_FIRST)[:MOST_LISTED])


def failed_matches() -> list[FailedMatch]:
    failed = Match.objects.failed().select_related("ladder")
    matches = list(failed.order_by(*_NEWEST_FIRST)[:MOST_LISTED])
    seated = {version for match in matches for version in match.slots}
    versions = Version.objects.select_related("bot").in_bulk(seated)
    return [FailedMatch(match, [versions[slot] for slot in match.slots]) for match in matches]


def retry_checks(**which: int) -> int:
    return Check.objects.filter(**which).retry()


@transaction.atomic
def retry_matches(**which: int) -> tuple[int, int]:
    """How many went back into the queue, and how many were dropped as no longer wanted."""
    failed = Match.objects.filter(**which).failed().select_related("series")
    matches = list(failed.order_by(*_NEWEST_FIRST)[:_MOST_AT_ONCE])
    # Locked, so that no version retires between this look and the retry.
    ladders = Ladder.objects.filter(pk__in={match.ladder_id for match in matches}).lock()
    active = set(
        Entry.objects.filter(ladder__in=ladders, active=True).values_list("ladder", "version")
    )

    def is_wanted(match: Match) -> bool:
        if match.series:
            return not match.series.over
        # A retired version's source may be gone, and it would be blamed for that.
        return all((match.ladder_id, version) in active for version in match.slots)

    wanted = [match.pk for match in matches if is_wanted(match)]
    unwanted = {match.pk for match in matches}.difference(wanted)
    return (
        Match.objects.filter(pk__in=wanted).retry(),
        Match.objects.filter(pk__in=unwanted).failed().cancel(),
    )
