"""Deletes the source that nobody needs any more: that of old versions and of deleted accounts."""

from collections.abc import Iterable

from django.conf import settings
from django.dispatch import receiver

from hegemon.accounts.deletion import team_abandoned
from hegemon.accounts.models import Team
from hegemon.bots.models import Bot, Version
from hegemon.bots.sources import delete_on_commit
from hegemon.matches.models import Match

from . import owner_actions


@receiver(team_abandoned)
def delete_code(team: Team, **_: object) -> None:
    for bot in [bot.lock() for bot in team.bots.order_by("pk")]:
        owner_actions.withdraw(bot)
        owner_actions.publish_source(bot, False)
        discard(bot.versions.filter(held_until=None).exclude(source=""))
        bot.versions.filter(status=Version.Verdict.CHECKING).update(status=Version.Verdict.FAILED)
        bot.versions.update(failure=None, notes=[], note="", commit="")  # they quote the code


def prune(bot: Bot) -> None:
    """Keep the latest sources and any that is in use. Results and replays always stay."""
    kept = bot.versions.exclude(source="").order_by("-number")
    last_passed = kept.filter(status=Version.Verdict.PASSED).first()
    discard(
        version
        for version in kept[settings.VERSIONS_KEPT :]
        if version not in (bot.current, last_passed)
        and not version.chosen_by.exists()
        and not hasattr(version, "submission")  # a change of a contest's terms may make it count
        and version.status != Version.Verdict.CHECKING
        and not version.series.filter(over=False).exists()
    )


def discard(versions: Iterable[Version]) -> None:
    for version in versions:
        Match.objects.unfinished().rated().seating(version.pk).cancel()
        version.checks.all().cancel()
        Version.objects.filter(pk=version.pk).update(source="")
        if name := version.source.name:
            delete_on_commit(name)
