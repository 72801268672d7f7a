"""When an account is deleted, its bots' logs and reports go, because they quote the code."""

from django.db.models import Q
from django.dispatch import receiver

from hegemon.accounts.deletion import team_abandoned
from hegemon.accounts.models import Team
from hegemon.bots.models import Version
from hegemon.bots.sources import delete_on_commit

from .files import IS_GRADED
from .models import KeptGame, Seat


@receiver(team_abandoned)
def delete_logs(team: Team, **_: object) -> None:
    private = Seat.objects.filter(bot__owner=team).exclude(log="", failure__isnull=True)
    private = private.exclude(IS_GRADED & Q(version__held_until__isnull=False))
    for name in private.exclude(log="").values_list("log", flat=True):
        delete_on_commit(name)
    private.update(log="", failure=None)
    own = set(Version.objects.filter(bot__owner=team).values_list("pk", flat=True))
    kept = KeptGame.objects.values_list("pk", "match__slots")
    KeptGame.objects.filter(pk__in=[pk for pk, slots in kept if own.intersection(slots)]).delete()
