"""Gives a bot its model for a job, and has the job wait when that model cannot be asked."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

from django.conf import settings
from django.core.cache import cache
from django.db import models
from django.utils import timezone

from arena import cores
from arena.models.accounts import Unavailable
from arena.models.line import ModelAccess
from arena.players.bot import Contestant
from hegemon.bots.models import Version

from .caps import CapReached, Payer, SiteAccount, forget_replies
from .models import SITE

logger = logging.getLogger(__name__)

_SECONDS_AFTER_A_FAULT = 30
# A version waits longer than its job, so that it gets no further job while that one is stuck.
_SECONDS_TO_SPARE = 60
_PROVIDERS_FAULT = "The provider of its model has failed, and the site will try again."


def with_model(
    bot: Contestant, version: Version, tokens: int, job: models.Model, payer: Payer, game: int = 0
) -> Contestant:
    if not (model := settings.MODELS.get(version.model)):
        return bot
    return replace(bot, model=ModelAccess(model, tokens, SiteAccount(job, payer, game)))


@contextmanager
def waiting_for_models(job: models.Model, versions: Sequence[Version]) -> Iterator[None]:
    """Wrap all of a job. It is postponed, however often, and no attempt counts as failed."""
    asking = [version for version in versions if version.model]
    try:
        yield
    except Unavailable as error:
        seconds = max(error.seconds, _SECONDS_AFTER_A_FAULT)
        if isinstance(error, CapReached):
            waiting = [one for one in asking if error.payer in (SITE, Payer.owner_of(one.bot).name)]
        else:
            waiting = [one for one in asking if one.model == error.model]
            note_fault(error)
        until = timezone.now() + timedelta(seconds=seconds + _SECONDS_TO_SPARE)
        rows = Version.objects.filter(pk__in=[version.pk for version in waiting])
        rows.update(waits_until=until, waits_for=public_reason(error))
        raise cores.Postponed(seconds) from None
    if asking:
        forget_replies(job)


def public_reason(error: Unavailable) -> str:
    """A provider's own words may be about the operator's account."""
    return str(error) if isinstance(error, CapReached) else _PROVIDERS_FAULT


def note_fault(error: Unavailable) -> None:
    logger.warning("%s", error)
    seconds = max(error.seconds, _SECONDS_AFTER_A_FAULT) + _SECONDS_TO_SPARE
    cache.set(f"model-fault-{error.model}", str(error), seconds)


def latest_faults() -> list[str]:
    """For staff."""
    return list(cache.get_many([f"model-fault-{name}" for name in settings.MODELS]).values())
