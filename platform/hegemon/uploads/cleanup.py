"""When an account is deleted, its bots leave the ladders and lose their code."""

from django.dispatch import receiver

from hegemon.accounts.deletion import team_abandoned
from hegemon.accounts.models import Team
from hegemon.bots.models import Version

from . import old_sources, owner_actions


@receiver(team_abandoned)
def delete_code(team: Team, **_: object) -> None:
    for bot in [bot.lock() for bot in team.bots.order_by("pk")]:
        owner_actions.withdraw(bot)
        old_sources.discard(bot.versions.exclude(source=""))
        bot.versions.filter(status=Version.Verdict.CHECKING).update(status=Version.Verdict.FAILED)
        bot.versions.update(failure=None, notes=[])  # they quote the code
