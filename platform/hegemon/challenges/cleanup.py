"""When an account is deleted, the challenges that its bots play in are stopped."""

from django.db.models import Q
from django.dispatch import receiver

from hegemon.accounts.deletion import team_abandoned
from hegemon.accounts.models import Team

from .models import Challenge


@receiver(team_abandoned)
def stop_challenges(team: Team, **_: object) -> None:
    involved = Q(challenger__bot__owner=team) | Q(opponent__bot__owner=team)
    for challenge in Challenge.objects.filter(involved, series__over=False):
        challenge.series.end()
