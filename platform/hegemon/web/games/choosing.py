"""Which game a page is about."""

from django.http import Http404, HttpRequest

from hegemon.games.models import GameVersion, HostedGame
from hegemon_kit.games import DEFAULT_GAME


def chosen_version(request: HttpRequest, name: str | None = None) -> GameVersion:
    """From ?game=NAME&rules=NUMBER. By default, the current version of the site's main game."""
    games = {game.name: game for game in HostedGame.objects.with_rules()}
    usual = DEFAULT_GAME if DEFAULT_GAME in games else next(iter(games), "")
    if (game := games.get(name or request.GET.get("game") or usual)) is None:
        raise Http404
    if not (number := request.GET.get("rules")):
        return game.current
    for version in game.versions.all():
        if str(version.number) == number:
            return version
    raise Http404
