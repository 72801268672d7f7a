"""The organisers' corrections of a sheet's columns, kept for their next file and next course."""

from django.db import transaction

from arena.courses.columns import Corrections
from hegemon.accounts.models import User

from .models import Contest


def recall(who: User, contest: Contest) -> Corrections:
    contests = [*who.organised_contests.order_by("pk").only("column_corrections"), contest]
    return {key: meaning for each in contests for key, meaning in each.column_corrections.items()}


@transaction.atomic
def remember(contest: Contest, corrections: Corrections) -> None:
    contest = contest.lock()
    contest.column_corrections |= corrections
    contest.save(update_fields=["column_corrections"])
