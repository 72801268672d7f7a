"""The house bots as rows, so that they play like any other."""

from django.db import transaction

from arena import contestants, house
from arena.bundles import unpack
from engine.games import DEFAULT_GAME, GAMES
from hegemon.bots import sources
from hegemon.bots.models import Bot, Version
from hegemon.jobs.models import Trust
from hegemon.ladders.entries import update_entries
from hegemon.ladders.models import Ladder

ANCHOR_NAME = house.PREFIX + house.ANCHOR


def install_house_bots() -> None:
    """Put them on every open ladder. One that a release has changed gets a new version."""
    for short_name in house.HOUSE_BOTS:
        name, path = contestants.locate(house.PREFIX + short_name)
        with transaction.atomic(), sources.scratch_folder() as folder:
            bot = Bot.objects.get_or_create(owner=None, name=name)[0].lock()
            bundle = unpack(path, folder)
            # The anchor always keeps its first version, or every rating would lose its meaning.
            if bot.current is None or (bot.current.digest != bundle.digest and name != ANCHOR_NAME):
                version = sources.store(bundle)
                version.trust, version.status = Trust.HOUSE, Version.Verdict.PASSED
                version.passed_sizes = list(GAMES[DEFAULT_GAME].table_sizes)
                sources.add_version(bot, version)
                bot.current, bot.source_is_public = version, True
                bot.save()
            bot.ladders.add(*Ladder.objects.open())
            update_entries(bot)
