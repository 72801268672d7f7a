"""A worker's built bots, and the removal of those whose source is deleted.

Equal sources share a build. So each version leaves a claim on it: an empty file beside the builds.
"""

import io
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, cast

from django.conf import settings

from arena import contestants
from arena.bundles.bundle import BundleLimits
from arena.players.bot import Contestant
from arena.reports.report import Report
from sandbox.cache import forget_unused, store_in
from sandbox.interface import Sandbox

from .models import Version

_MAX_REMEMBERED = 2000
_CLAIMS = "claims"
_SECONDS_TO_CLAIM = 2
_SECONDS_UNCLAIMED = 3600  # It may be unfinished, or from a release that left no claims.
# A bot that was accepted under earlier limits must still play under the current ones.
_STORED_LIMITS = BundleLimits(upload_mib=2**20, unpacked_mib=2**20, files=2**24)


class BuiltBots:
    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self._built: dict[tuple[int, str], Contestant] = {}

    def contestant(self, version: Version, game: str) -> Contestant:
        """The version, ready to play that game. It is fetched and built only once.

        Raises Unplayable, or UnreadableFile if the fault is the site's.
        """
        built = self._built.pop((version.pk, game), None)
        if not version.source:
            return self.forfeiting_stand_in(version, game)
        if version.model and version.model not in settings.MODELS:
            summary = f"The site no longer lists its model, {version.model}."
            raise contestants.Unplayable(Report("model", summary, "Choose another model."))
        if version.model:
            contestants.require_askable(game)
        if built is None or not built.program.folder.exists():
            built = self._build(version, game)
        self._built[version.pk, game] = built
        if len(self._built) > _MAX_REMEMBERED:
            del self._built[next(iter(self._built))]
        return replace(built, name=str(version))

    def _build(self, version: Version, game: str) -> Contestant:
        """A version's first build chooses its packages, for every worker and for good."""
        with version.open_source() as file:
            built = contestants.load_archive(
                self.sandbox, "", cast(BinaryIO, file), _STORED_LIMITS, game, version.packages
            )
        if built.program.digest:  # A prompt has no build.
            claims = built.program.folder.parent.with_name(_CLAIMS)
            claims.mkdir(exist_ok=True)
            (claims / f"{built.program.digest}.{version.pk}.{version.digest}").touch()
        if version.packages is None:
            chosen = list(built.program.packages)
            undecided = Version.objects.filter(pk=version.pk, packages__isnull=True)
            undecided.update(packages=chosen, notes=[*version.notes, *built.notes])
            version.refresh_from_db(fields=["packages", "notes"])
            if version.packages != chosen:  # Another worker was first.
                return self._build(version, game)
        return built

    def forfeiting_stand_in(self, version: Version, game: str) -> Contestant:
        """Takes the seat of a bot that cannot come, and forfeits, so that a tournament can end."""
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            archive.writestr("main.py", "raise SystemExit('It is deleted, or no longer builds.')")
        content.seek(0)
        return contestants.load_archive(self.sandbox, str(version), content, _STORED_LIMITS, game)


def remove_deleted_builds(cache: Path) -> None:
    """A build holds its source, so it goes with the last version that has that source."""
    store = store_in(cache)
    claims = {path: path.name.split(".") for path in store.with_name(_CLAIMS).glob("*.*.*")}
    numbers = {int(pk) for _, pk, _ in claims.values()}
    versions = Version.objects.only("source", "digest").in_bulk(numbers)
    kept, deleted = set[str](), set[str]()
    for claim, (build, pk, digest) in claims.items():
        version = versions.get(int(pk))
        if not (store / build).exists():
            claim.unlink(missing_ok=True)
        elif version and version.digest == digest:  # Otherwise the cache has served another site.
            (kept if version.source else deleted).add(build)

    def seconds(build: str) -> float | None:
        if build in kept:
            return None
        return _SECONDS_TO_CLAIM if build in deleted else _SECONDS_UNCLAIMED

    forget_unused(store, seconds)
