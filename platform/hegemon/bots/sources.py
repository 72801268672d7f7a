"""Keeping versions' source, and letting it go."""

import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max

from arena.bundles import Bundle, pack
from hegemon.matches.models import Match

from .models import Bot, Version


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="hegemon-") as folder:
        yield Path(folder) / "bot"


def store(bundle: Bundle) -> Version:
    """Put the source in the store, and return a version of it that is yet to be added to a bot."""
    with tempfile.TemporaryFile() as packed:
        pack(bundle, packed)
        name = default_storage.save(f"sources/{secrets.token_hex(16)}.zip", File(packed))
    return Version(
        source=name, digest=bundle.digest, runtime=bundle.runtime, notes=list(bundle.notes)
    )


def add_version(bot: Bot, version: Version) -> None:
    """The caller holds a lock that keeps others from numbering this bot's versions."""
    version.bot = bot
    version.number = bot.versions.aggregate(last=Max("number", default=0))["last"] + 1
    version.save()


def let_old_sources_go(bot: Bot) -> None:
    """Keep the latest sources and any that is in use. Results and replays always stay."""
    kept = bot.versions.exclude(source="").order_by("-number")
    last_passed = kept.filter(status=Version.Verdict.PASSED).first()
    discard(
        version
        for version in kept[settings.VERSIONS_KEPT :]
        if version not in (bot.current, last_passed)
        and not version.chosen_by.exists()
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


def delete_on_commit(name: str) -> None:
    """A store that fails is logged, and undoes nothing."""
    # Not a partial: Django needs the callback's __qualname__ to log the failure.
    transaction.on_commit(lambda: default_storage.delete(name), robust=True)
