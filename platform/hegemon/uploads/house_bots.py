"""The house bots as rows, so that they play like any other."""

from django.db import transaction

from arena import house
from arena.bundles.bundle import BundleError
from arena.bundles.unpacking import unpack
from hegemon.bots import sources
from hegemon.bots.models import Bot, Version
from hegemon.games.models import HostedGame
from hegemon.jobs.models import Trust
from hegemon.ladders.entries import update_entries
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused


def install_house_bots(game: HostedGame | None = None) -> None:
    """Put a game's, or every game's, on its open ladders. One that changed gets a new version."""
    for each in [game] if game else HostedGame.objects.with_rules():
        for name, bot in house.house_bots(each.current.source).items():
            try:
                _install(each, name, bot)
            except BundleError as error:
                raise Refused(f"The game's bots/{bot.source.name} is not a bot. {error}") from None


@transaction.atomic
def _install(game: HostedGame, name: str, house_bot: house.HouseBot) -> None:
    latest = game.current
    bot = Bot.objects.get_or_create(
        owner=None, name=house.PREFIX + name, game=game, season=latest.season
    )[0].lock()
    with sources.scratch_folder() as folder:
        bundle = unpack(house_bot.source, folder)
        # The anchor always keeps its first version, or every rating would lose its meaning.
        if bot.current is None or (bot.current.digest != bundle.digest and name != latest.anchor):
            version = sources.store(bundle)
            version.trust, version.status = Trust.HOUSE, Version.Verdict.PASSED
            sources.add_version(bot, version)
            bot.current = version
    bot.source_is_public = house_bot.is_public
    bot.save()
    bot.current.passed_sizes = sorted({*bot.current.passed_sizes, *latest.rules.table_sizes})
    bot.current.save(update_fields=["passed_sizes"])
    bot.ladders.add(*Ladder.objects.open().filter(game=game.name, game_version__season=bot.season))
    update_entries(bot)
