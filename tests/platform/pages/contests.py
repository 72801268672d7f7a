"""A contest's ladder, for tests of what public pages keep to themselves."""

from datetime import timedelta

from django.utils import timezone

from hegemon.contests.models import Contest
from hegemon.ladders.models import Ladder


def practice_ladder(slug, *, member=None, is_private=False, is_frozen=False):
    now, day = timezone.now(), timedelta(days=1)
    ladder = Ladder.objects.create(slug=slug, name=f"The {slug} cup")
    contest = Contest.objects.create(
        slug=slug,
        name=ladder.name,
        ladder=ladder,
        upload_mib=1,
        is_private=is_private,
        opens=now - day,
        deadline=now + day,
        freezes=now if is_frozen else None,
        has_frozen_table=is_frozen,
    )
    if member:
        contest.members.create(user=member)
    return ladder
