"""When an account is deleted, the reasons for resting its bots go, because they quote the code."""

from django.dispatch import receiver

from hegemon.accounts.deletion import team_abandoned
from hegemon.accounts.models import Team

from .models import Entry


@receiver(team_abandoned)
def delete_rest_reasons(team: Team, **_: object) -> None:
    Entry.objects.filter(version__bot__owner=team).update(rest_reason="")
