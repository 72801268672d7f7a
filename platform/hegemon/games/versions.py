"""Storing a game, or its next version."""

from contextlib import suppress
from pathlib import Path

from django.core.files.storage import default_storage

from arena import house
from arena.game_tools.folder_trial import files_not_public
from arena.game_tools.starting import require_start
from arena.game_tools.trial import Case
from arena.games import find_game, has_python_rules
from arena.games.examinations import HIDDEN_CHANCE
from arena.games.files import FOLDERS, imported_packages, packages_of
from arena.rules import fairness
from hegemon.lib.refusals import Refused
from hegemon_kit.games import is_name
from hegemon_kit.rules import GameError, InvalidSetup, Json

from . import folders
from .models import GameVersion, HostedGame, without_defaults


def store(source: str, options: Json, *, keep_ratings: bool = False) -> GameVersion | None:
    """Returns None if the site has just this already. Call it in a transaction. Raises Refused."""
    rules = find_game(source)
    game = HostedGame.objects.get_or_create(name=rules.name)[0]
    last = game.latest
    version = GameVersion(game=game, anchor=rules.anchor)
    version.options = _options(source, last.options if last else {}, options)
    contents = None
    if is_name(source):
        version.bundled = source
    else:
        contents = folders.read(Path(rules.folder or source))
        version.digest, version.rules_digest = contents.digest, contents.rules_digest
        version.packages = list(packages_of(Path(source)) if has_python_rules(source) else ())

    if last is None:
        version.number = 1
    elif _same(last, version, "bundled", "digest", "options"):
        return None
    else:
        is_same_game = keep_ratings or _same(last, version, "bundled", "rules_digest", "options")
        version.number, version.season = last.number + 1, last.season + (not is_same_game)
    if contents:
        version.file = folders.store(contents)
    try:
        _require_working(version)
        if contents and rules.perfect_information:
            _require_sound_copies(version)
    except Refused:
        if version.file.name:
            default_storage.delete(version.file.name)
        raise
    version.save()
    game.latest = version
    game.save()
    copy_words(game)
    return version


def record_packages(version: GameVersion) -> None:
    """Of a version that was stored when games ran beside Hegemon, with all that is installed."""
    folder = Path(version.source)
    version.packages = list(imported_packages(folder) if has_python_rules(folder) else ())
    version.save(update_fields=["packages"])


def copy_words(game: HostedGame) -> None:
    """Into the row, so that a page can name a game without running its code."""
    rules = game.current.rules
    game.title, game.tagline, game.credit = rules.title, rules.tagline, rules.credit
    game.save(update_fields=["title", "tagline", "credit"])


def _options(source: str, earlier: Json, chosen: Json) -> Json:
    """Earlier choices hold until they are changed."""
    rules = find_game(source)
    kept = {key: value for key, value in earlier.items() if key in rules.defaults}
    try:
        for players in rules.table_sizes:
            require_start(source, kept | chosen, players)
        return without_defaults(rules, kept | chosen)
    except InvalidSetup as error:
        raise Refused(f"The options do not fit: {error}. Set them with --option.") from None


def _same(first: GameVersion, second: GameVersion, *fields: str) -> bool:
    return all(getattr(first, field) == getattr(second, field) for field in fields)


def _require_working(version: GameVersion) -> None:
    try:
        bots = house.house_bots(version.source)
    except GameError as error:
        raise Refused(
            "The game does not load from its stored copy, which has only the files beside game.py "
            f"and in {', '.join(FOLDERS)}. Move there what it needs.\n{error}"
        ) from None
    if version.anchor and version.anchor not in bots:
        raise Refused(
            f'The game\'s anchor, "{version.anchor}", is not one of its house bots: '
            f"{', '.join(bots) or 'it has none'}."
        )


def _require_sound_copies(version: GameVersion) -> None:
    """Bots get its rules and all its chance, which must neither fail them nor tell a secret."""
    source, sizes = version.source, version.rules.table_sizes
    if fairness.has_hidden_chance(source, sizes, version.options):
        raise Refused(HIDDEN_CHANCE)
    with suppress(GameError):  # it fails with all its files too, as `hegemon game check` tells
        if missing := files_not_public(Case(source, version.options, sizes[0], 0)):
            raise Refused(missing)
