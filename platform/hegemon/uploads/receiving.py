"""Taking in an upload, the same way from the page and from the API."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from typing import BinaryIO

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from arena.bundles import parameters, settings_file
from arena.bundles.bundle import BundleError, BundleLimits
from arena.bundles.unpacking import unpack_file
from hegemon.accounts.models import Team, User
from hegemon.bots import languages, naming, sources
from hegemon.bots.models import Bot, Version
from hegemon.games.models import HostedGame
from hegemon.jobs.models import Presence, Role, Trust
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused, limit_rate
from hegemon.uploads import cleanup

from .checks import queue_check
from .owner_actions import require_game, require_room, require_uploaded

logger = logging.getLogger(__name__)


class NameInUse(Refused):
    def __init__(self, bot: Bot) -> None:
        super().__init__(
            f"You already have a bot named {bot}. Choose another name, or confirm that this is a "
            f"new version of {bot}.",
            HTTPStatus.CONFLICT,
        )


@dataclass(frozen=True)
class UploadTerms:
    """What a contest settles about an upload."""

    owner: Team
    arrived: datetime
    limits: BundleLimits
    runtimes: Collection[str]
    models: Collection[str]


def upload(
    user: User,
    name: str,
    file: BinaryIO,
    file_name: str,
    *,
    bot: Bot | None = None,
    ladders: Sequence[Ladder] | None = None,
    terms: UploadTerms | None = None,
    game: str | None = None,
    may_replace: bool = True,
) -> Version:
    """Add a version to the owner's bot of this name, making the bot if needed. Raises Refused.

    A `bot` that is given takes the name first.
    Without `ladders`, a new bot asks for the open ones and an old one keeps its choice.
    If nothing else says which game it is for, the upload itself may.
    """
    game = game_of_upload(game, bot, ladders or ())
    if bot:
        require_uploaded(bot)
    if terms is None:
        owner = bot.owner if bot and bot.owner else user.own_team()
        terms = UploadTerms(
            owner, timezone.now(), settings.BUNDLE_LIMITS, languages.TITLES, settings.MODELS
        )
    name, trust = naming.clean_name(name), Trust.STAFF if user.is_staff else Trust.ANYONE
    _require_a_safe_place_to_run(trust)
    with transaction.atomic():
        user.lock()  # or uploads sent together would be counted as one
        limit_rate("upload", user.pk, settings.UPLOADS_PER_HOUR, 3600)

    version, game = _unpack_and_store(file, file_name, terms, game)
    version.uploaded, version.uploaded_by, version.trust = terms.arrived, user, trust
    try:
        with transaction.atomic():
            if bot is not None:
                naming.rename(Bot.objects.get(pk=bot.pk), name)  # a copy, as it may be undone
            bot = find_or_make(terms.owner, name, game, may_replace=may_replace or bot is not None)
            if ladders is not None:
                bot.ladders.set(ladders)
            elif not bot.versions.exists():
                bot.ladders.set(Ladder.objects.open().filter(game=game))
            sources.add_version(bot, version)
            queue_check(version)
            cleanup.prune(bot)
    except Refused:
        default_storage.delete(version.source.name or "")
        raise
    return version


def game_of_upload(named: str | None, bot: Bot | None, ladders: Sequence[Ladder]) -> str | None:
    """The name of the one game that all of these mean, if they mean any. Raises Refused."""
    implied = bot.game_id if bot else ladders[0].game if ladders else None
    if not (named or implied):
        return None
    game = HostedGame.objects.named(named or implied).name
    if bot and bot.game_id != game:
        raise Refused(f"{bot} plays {bot.game_id}. For {game}, upload a new bot.")
    require_game(game, ladders)
    return game


def _require_a_safe_place_to_run(trust: Trust) -> None:
    workers = Presence.objects.alive(Role.WORKER)
    unfit = workers.filter(confined=False, least_trust__gt=trust)
    if 0 < unfit.count() == workers.count():
        raise Refused(
            "This site cannot confine bots, so only staff can upload. Its operator can run "
            "`hegemon doctor` to see how to fix that, or allow all uploads with "
            "HEGEMON_ALLOW_UNCONFINED=1.",
            HTTPStatus.FORBIDDEN,
        )


def _unpack_and_store(
    file: BinaryIO, file_name: str, terms: UploadTerms, game: str | None
) -> tuple[Version, str]:
    try:
        with sources.scratch_folder() as folder:
            bundle = unpack_file(file, file_name, folder, terms.limits)
            model = languages.admit(bundle, terms.runtimes, terms.models)
            game = HostedGame.objects.named(
                game or settings_file.game_of(folder, bundle.entry)
            ).name
            settings_file.require_game(bundle, game)
            parameters.read_parameters(bundle)
            return sources.store(bundle, model), game
    except Refused:
        raise
    except BundleError as error:
        raise Refused(str(error)) from None
    except Exception:  # each storage back end has errors of its own
        logger.exception("An upload could not be stored")
        raise Refused(
            "The site could not store the upload, through no fault of yours. Try again soon.",
            HTTPStatus.SERVICE_UNAVAILABLE,
        ) from None


def find_or_make(
    owner: Team, name: str, game: str, *, may_replace: bool = True, is_remote: bool = False
) -> Bot:
    Team.objects.select_for_update(no_key=True).get(pk=owner.pk)
    bot = naming.find_named(owner.bots.filter(game=game, is_remote=is_remote), name)
    if bot and not may_replace:
        raise NameInUse(bot)
    if bot is None or bot.withdrawn:  # a version that passes brings it back
        require_room(owner)
    return bot.lock() if bot else owner.bots.create(name=name, game_id=game, is_remote=is_remote)
