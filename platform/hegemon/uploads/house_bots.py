"""The house bots as rows, so that they play like any other."""

from django.conf import settings
from django.db import transaction

from arena import house
from arena.bundles import prompt_files, settings_file
from arena.bundles.bundle import BundleError
from arena.bundles.unpacking import unpack
from arena.models import catalog
from hegemon.bots import sources
from hegemon.bots.models import Bot, Version
from hegemon.games.models import HostedGame
from hegemon.jobs.models import Trust
from hegemon.ladders.entries import update_entries
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused
from hegemon_kit.refereed import starts_its_bots


def install_house_bots(game: HostedGame | None = None) -> None:
    """Put a game's, or every game's, on its open ladders. One that changed gets a new version."""
    for each in [game] if game else HostedGame.objects.with_rules():
        for name, bot in house.house_bots(each.current.source).items():
            try:
                _install(each, house.PREFIX + name, bot)
            except BundleError as error:
                raise Refused(f"The game's bots/{bot.source.name} is not a bot. {error}") from None
        _install_models(each)


@transaction.atomic
def _install_models(game: HostedGame) -> None:
    """Each listed model is a house bot too."""
    listed = {} if starts_its_bots(game.current.rules) else settings.MODELS
    for bot in Bot.objects.house_of(game.current).filter(name__startswith=catalog.PREFIX):
        bot = bot.lock()
        bot.withdrawn = bot.name.removeprefix(catalog.PREFIX) not in listed
        bot.save(update_fields=["withdrawn"])
        update_entries(bot)
    for name, model in listed.items():
        with sources.scratch_folder() as folder:
            folder.mkdir()
            files = prompt_files.files_of(name)
            # So that another model under the same name is a new version, with a new rating.
            files[settings_file.NAME] += f"# {model.fingerprint}\n"
            for file, text in files.items():
                (folder / file).write_text(text)
            _install(game, catalog.PREFIX + name, house.HouseBot(folder, ""), name)


@transaction.atomic
def _install(game: HostedGame, name: str, house_bot: house.HouseBot, model: str = "") -> None:
    latest = game.current
    bot = Bot.objects.get_or_create(owner=None, name=name, game=game, season=latest.season)[
        0
    ].lock()
    with sources.scratch_folder() as folder:
        bundle = unpack(house_bot.source, folder)
        # The anchor always keeps its first version, or every rating would lose its meaning.
        is_anchor = name == house.PREFIX + latest.anchor
        if bot.current is None or (bot.current.digest != bundle.digest and not is_anchor):
            version = sources.store(bundle, model)
            version.trust, version.status = Trust.HOUSE, Version.Verdict.PASSED
            sources.add_version(bot, version)
            bot.current = version
    bot.source_is_public = house_bot.is_public
    bot.save()
    bot.current.passed_sizes = sorted({*bot.current.passed_sizes, *latest.rules.table_sizes})
    bot.current.save(update_fields=["passed_sizes"])
    ladders = Ladder.objects.open() | Ladder.objects.remote()
    bot.ladders.add(*ladders.filter(game=game.name, game_version__season=bot.season))
    update_entries(bot)
