"""Deleting the source of versions that nobody needs any more."""

from collections.abc import Iterable

from django.conf import settings

from hegemon.bots.models import Bot, Version
from hegemon.bots.sources import delete_on_commit
from hegemon.matches.models import Match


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
