"""Deleting an account: its code goes, and every game that it played stays as it was.

Each app removes what it holds, in a `cleanup` module that receives these signals. The receivers
run inside the deletion's transaction, in the order of INSTALLED_APPS.
"""

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from hegemon.lib.refusals import Refused

from .models import Team, User

account_closing = Signal()
"""Sent with `user`, before anything is locked or removed."""

team_abandoned = Signal()
"""Sent with `team`, whose last member is being deleted. Its code and all that quotes it must go."""

REMAINING_COPIES = (
    "Copies of the code stay in the site's backups. Each of its workers removes its own copy "
    "within a minute, or when it next starts."
)


def teams_with_only(user: User) -> QuerySet[Team]:
    """A team that has other members is theirs as well, and keeps its bots."""
    shared = Team.members.through.objects.exclude(user=user).filter(team__members=user)
    return user.teams.exclude(pk__in=shared.values("team")).order_by("pk")


@transaction.atomic
def delete_account(user: User) -> None:
    _require_other_staff(user)
    account_closing.send(User, user=user)
    for team in list(user.teams.select_for_update(no_key=True, of=["self"]).order_by("pk")):
        team.members.remove(user)
        is_left_empty = not team.members.exists()
        if is_left_empty:
            team_abandoned.send(Team, team=team)
        if is_left_empty or team.name == user.username:
            team.name = f"{'deleted' if is_left_empty else 'team'} {team.pk}"
            team.save(update_fields=["name"])
    User.objects.filter(pk=user.pk).delete()


def _require_other_staff(user: User) -> None:
    staff = User.objects.filter(is_staff=True, is_active=True).order_by("pk")
    if user.is_staff and list(staff.select_for_update(no_key=True)) == [user]:
        raise Refused("This is the site's only staff account. Make someone else staff first.")
