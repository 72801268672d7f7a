"""Bots' names. One owner's bots for one game differ by more than case."""

import unicodedata
from collections.abc import Iterable
from http import HTTPStatus

from django.db import transaction

from arena import house
from arena.models import catalog
from hegemon.accounts.models import Team
from hegemon.lib.refusals import Refused

from .models import NAME_LENGTH, Bot


def clean_name(name: str) -> str:
    """For bots and teams."""
    name = _normalised(name)
    if not 0 < len(name) <= NAME_LENGTH or not name.isprintable():
        raise Refused(f"A name must be 1 to {NAME_LENGTH} printable characters.")
    for prefix in (house.PREFIX, catalog.PREFIX):
        if name.lower().startswith(prefix):
            raise Refused(f'Only house bots have names that start with "{prefix}".')
    return name


def find_named(bots: Iterable[Bot], name: str) -> Bot | None:
    wanted = _normalised(name).casefold()
    return next((bot for bot in bots if bot.name.casefold() == wanted), None)


@transaction.atomic
def rename(bot: Bot, name: str) -> None:
    """Replays and tournaments keep the names that they were played under."""
    name = clean_name(name)
    if bot.contest and bot.contest.concluded and name != bot.name:
        raise Refused(f"{bot.contest} is concluded, so its bots keep their names.")
    owner = Team.objects.select_for_update(no_key=True, of=["self"]).get(bots=bot)
    alike = owner.bots.filter(game=bot.game_id, is_remote=bot.is_remote)
    if other := find_named(alike.exclude(pk=bot.pk), name):
        raise Refused(
            f"You have another bot named {other}. Choose a different name.", HTTPStatus.CONFLICT
        )
    bot.name = name
    bot.save(update_fields=["name"])


def _normalised(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())
