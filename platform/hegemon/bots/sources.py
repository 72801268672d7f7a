"""Keeping versions' source in the file store."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max

from arena.bundles.bundle import Bundle
from arena.bundles.packing import pack

from .models import Bot, Version


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="hegemon-") as folder:
        yield Path(folder) / "bot"


def store(bundle: Bundle, model: str = "") -> Version:
    """Put the source in the store, and return a version of it that is yet to be added to a bot."""
    with tempfile.TemporaryFile() as packed:
        pack(bundle, packed)
        name = default_storage.save(f"sources/{secrets.token_hex(16)}.zip", File(packed))
    return Version(
        source=name,
        digest=bundle.digest,
        runtime=bundle.runtime,
        model=model,
        notes=list(bundle.notes),
        packages=None,
    )


def add_version(bot: Bot, version: Version) -> None:
    """The caller holds a lock that keeps others from numbering this bot's versions."""
    version.bot = bot
    version.number = bot.versions.aggregate(last=Max("number", default=0))["last"] + 1
    version.save()


def delete_on_commit(name: str) -> None:
    """A store that fails is logged, and undoes nothing."""
    # Not a partial: Django needs the callback's __qualname__ to log the failure.
    transaction.on_commit(lambda: default_storage.delete(name), robust=True)
