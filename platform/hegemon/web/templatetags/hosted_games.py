"""Words and links about a site's games. Every template has them, without `{% load %}`."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlencode

from django import template

from hegemon.games.models import GameVersion, HostedGame, as_assignments
from hegemon.ladders.models import Ladder
from hegemon.lib.storage import UnreadableFile
from hegemon_kit.extras import EXTRAS
from hegemon_kit.playthrough import Clock
from hegemon_kit.rules import GameError, InvalidSetup, Json

register = template.Library()
register.filter("assignments", as_assignments)


_WAYS_TO_A_GAME = [
    template.Variable(path)
    for path in (
        *("game_version.game_id", "bot.game_id", "ladder.game", "contest.ladder.game"),
        *(f"{thing}.ladder.game" for thing in ("game", "table", "tournament", "challenge")),
        "request.GET.game",
    )
]


@register.simple_tag(takes_context=True)
def page_game(context: template.Context) -> str:
    """The name of the game that a page is about, on a site that has several."""
    names = [game.name for game in context.get("hosted_games") or ()]
    for way in _WAYS_TO_A_GAME if names[1:] else ():
        with suppress(template.VariableDoesNotExist):
            if (name := way.resolve(context)) in names:
                return str(name)
    return ""


@register.simple_tag(takes_context=True)
def game_query(context: template.Context) -> str:
    """For a link that keeps its reader in that game."""
    return (name := page_game(context)) and f"?{urlencode({'game': name})}"


@register.filter
def query(version: GameVersion) -> str:
    """What follows the ? in the address of a page about just these rules."""
    return urlencode({"game": version.game_id, "rules": version.number})


@register.filter
def game_flag(version: GameVersion) -> str:
    """For a command on an author's machine, after `hegemon game fetch`."""
    if version.is_default_game:
        return ""
    return f" --game {shlex.quote(version.bundled or version.folder_name)}"


@register.filter
def packages_at_home(version: GameVersion) -> str:
    """What an author must install beside Hegemon to play it."""
    return f" {EXTRAS[family]}" if (family := version.bundled.partition(":")[0]) in EXTRAS else ""


@register.filter
def option_flags(options: Json) -> str:
    return "".join(f" --option {shlex.quote(each)}" for each in as_assignments(options))


def terms_flags(ladder: Ladder) -> str:
    """For playing at home with this ladder's options and clock."""
    flags = option_flags(ladder.options)
    try:
        usual = Clock(*ladder.game_version.rules.default_clock(ladder.options))
    except (GameError, InvalidSetup, UnreadableFile):  # the page must still open
        usual = Clock()
    if ladder.move_ms != usual.move_ms:
        flags += f" --move-ms {ladder.move_ms}"
    if ladder.bank_ms != usual.bank_ms:
        flags += f" --bank-ms {ladder.bank_ms}"
    if ladder.opening_moves:
        flags += f" --openings {ladder.opening_moves}"
    return flags


@register.filter
def with_game(ladder: Ladder, games: Sequence[HostedGame]) -> str:
    """Its name, and its game's too if the site has several."""
    titles = {game.name: game.title for game in games}
    is_clear = len(titles) < 2 or ladder.name.startswith(titles[ladder.game])
    return ladder.name if is_clear else f"{titles[ladder.game]}, {ladder.name}"


@register.filter
def without_game(ladder: Ladder, games: Sequence[HostedGame]) -> str:
    """Its name, for a page that already names the game."""
    titles = {game.name: game.title for game in games}
    return ladder.name.removeprefix(f"{titles.get(ladder.game)}, ")
