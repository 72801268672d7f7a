"""Deleting an account: its code goes, and every game that it played stays as it was."""

import logging
from collections.abc import Sequence
from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet

from hegemon.bots import choices, sources
from hegemon.bots.models import Bot, Version
from hegemon.challenges.models import Challenge
from hegemon.contests import entering
from hegemon.contests.models import Member, new_code
from hegemon.ladders.models import Entry
from hegemon.matches.models import Seat
from hegemon.refusals import Refused

from .models import Team, User

logger = logging.getLogger(__name__)


def bots_that_go_with(user: User) -> QuerySet[Bot]:
    """A bot that has other owners is theirs as well, and stays."""
    shared = Team.members.through.objects.exclude(user=user).filter(team__members=user)
    return Bot.objects.filter(owner__members=user).exclude(owner__in=shared.values("team"))


@transaction.atomic
def delete_account(user: User) -> None:
    _require_other_staff(user)
    for team in Team.objects.filter(pk__in=bots_that_go_with(user).values("owner")).order_by("pk"):
        entering.hold_for_the_record(team)
    teams = list(user.teams.select_for_update(no_key=True, of=["self"]).order_by("pk"))
    for bot in bots_that_go_with(user).order_by("pk"):
        _empty(bot)
    for team in teams:
        team.members.remove(user)
        is_left_empty = not team.members.exists()
        if is_left_empty or team.name == user.username:
            team.name = f"{'deleted' if is_left_empty else 'team'} {team.pk}"
            team.save(update_fields=["name"])
    _leave_contests(user)
    User.objects.filter(pk=user.pk).delete()


def _require_other_staff(user: User) -> None:
    staff = User.objects.filter(is_staff=True, is_active=True).order_by("pk")
    if user.is_staff and list(staff.select_for_update(no_key=True)) == [user]:
        raise Refused("This is the site's only staff account. Make someone else staff first.")


def _empty(bot: Bot) -> None:
    """Logs and failure reports go too, for they quote the code."""
    choices.withdraw(bot)
    involved = Q(challenger__bot=bot) | Q(opponent__bot=bot)
    for challenge in Challenge.objects.filter(involved, series__over=False):
        challenge.series.end()
    sources.discard(bot.versions.exclude(source=""))
    bot.versions.filter(status=Version.Verdict.CHECKING).update(status=Version.Verdict.FAILED)
    bot.versions.update(failure=None, notes=[])
    Entry.objects.filter(version__bot=bot).update(rest_reason="")

    private = Seat.objects.filter(bot=bot).exclude(log="", failure__isnull=True)
    logs = list(private.exclude(log="").values_list("log", flat=True))
    private.update(log="", failure=None)
    transaction.on_commit(partial(_delete_files, logs))


def _delete_files(names: Sequence[str]) -> None:
    for name in names:
        try:
            default_storage.delete(name)
        except Exception:  # each storage back end has errors of its own
            logger.exception("A deleted account's %s could not be removed", name)


def _leave_contests(user: User) -> None:
    for member in Member.objects.filter(user=user).select_related("contest"):
        member.contest.record(None, f"noted that {member} deleted their account")
        if member.name or member.student_id:
            # A roster's line is the organisers' record. Its old link must not let anyone in.
            member.invitation, member.made_account = new_code(), False
            member.save(update_fields=["invitation", "made_account"])
        else:
            member.delete()
