import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import click

from arena.contestants import name_of
from arena.replays.files import dump_replay, load_replay
from arena.replays.format import InvalidReplay
from arena.text import counted, printable

from ._api import BotOnSite, GameOnSite, Site, SiteError, Unavailable
from ._games import progress_bar
from ._login import current_site
from ._replays import writing


@click.command()
@click.argument("name", metavar="[BOT]", required=False)
@click.option("--losses", is_flag=True, help="Only the games that it lost.")
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    default=100,
    show_default=True,
    metavar="N",
    help="Look at its newest N games.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="fetched",
    show_default=True,
    help="Write game-17.json, game-17.seat0.log and so on into this folder.",
)
def fetch(name: str | None, losses: bool, limit: int, out: Path) -> None:
    """Download a bot's replays and its own logs. Those that you already have are skipped.

    BOT is a bot's name, its id, OWNER/NAME or the address of its page. Leave it out for your only
    bot. Of another's bot you get the replays, and no logs.
    A file that the site cannot read is skipped and named, and the exit code is 1.

    \b
    Example:
      hegemon fetch my_bot --losses
      hegemon fetch house:master --limit 2000
    """
    site = current_site()
    mine = list(site.my_bots())
    bot = _find(site, mine, name)
    own = bot if bot.id in {one.id for one in mine} else None
    games = list(islice(site.games(bot, only_lost=losses), limit + 1))
    skipped: list[str] = []
    with writing(out), progress_bar() as bar:
        out.mkdir(parents=True, exist_ok=True)
        downloads = bar.track(games[:limit], description="Fetching")
        new = sum(_download(site, own, game, out, skipped) for game in downloads)

    present = sum((out / f"game-{game.id}.json").exists() for game in games[:limit])
    found = counted(present, "loss" if losses else "game")
    click.echo(printable(f"{out} has {found} of {bot.name}, {new} new."))
    if games[limit:]:
        click.echo("There are older ones: raise --limit.")
    for reason in skipped:
        click.echo(f"Skipped: {reason}", err=True)
    if skipped:
        sys.exit(1)


def _find(site: Site, mine: list[BotOnSite], name: str | None) -> BotOnSite:
    found = [bot for bot in mine if name in (None, bot.name)]
    found = found or [bot for bot in mine if name == str(bot.id)]
    if name and not found:
        # People also name it as they did for `submit`: in any letter case, or by its path.
        meant = {name.casefold(), name_of(Path(name).resolve()).casefold()}
        own = [bot for bot in mine if bot.name.casefold() in meant]
        may_name_an_owner = "/" in name and not Path(name).exists()
        found = (_find_public(site, name) if may_name_an_owner or not own else []) or own
    if len(found) == 1:
        return found[0]
    if name and found:
        choices = ", ".join(f"{bot.owner}/{bot.name} (id {bot.id})" for bot in found)
        raise SiteError(f"Several bots have that name. Give the id of one: {choices}.")
    cause = f"{site.address} shows you no bot called {name}. " if name else ""
    if not mine:
        raise SiteError(
            f"{cause}You have no bot on {site.address}. Upload one with `hegemon submit BOT`."
        )
    yours = ", ".join(f"{bot.name} (id {bot.id})" for bot in mine)
    raise SiteError(f"{cause}Name one of your bots: {yours}.")


def _find_public(site: Site, name: str) -> list[BotOnSite]:
    if number := re.fullmatch(rf"([0-9]+)|{re.escape(site.address)}/bots/([0-9]+)(/.*)?", name):
        with suppress(SiteError):  # the number may be a name
            return [site.bot(int(number[1] or number[2]))]
    owner, _, own_name = name.partition("/")
    named = site.bots_named(own_name) if own_name else []
    owned = [bot for bot in named if bot.owner.casefold() == owner.casefold()]
    return owned or site.bots_named(name)


def _download(
    site: Site, own: BotOnSite | None, game: GameOnSite, folder: Path, skipped: list[str]
) -> bool:
    """Whether anything was new. File names are made of numbers, never of a site's text."""
    seats = (seat.seat for seat in game.seats if own and seat.bot_id == own.id)
    sources: dict[str, Callable[[], bytes]] = {
        f"game-{game.id}.seat{seat}.log": partial(_log, site, game, seat) for seat in seats
    }
    sources[f"game-{game.id}.json"] = partial(_replay, site, game)
    files = {}
    for name, download in sources.items():
        try:
            if not (folder / name).exists():
                files[name] = download()
        except Unavailable as error:
            skipped.append(error.message)

    for name, content in files.items():
        # Renamed into place, or half a file would be skipped for ever after a Ctrl-C.
        draft = folder / f".{name}.part"
        draft.write_bytes(content)
        draft.replace(folder / name)
    return bool(files)


def _log(site: Site, game: GameOnSite, seat: int) -> bytes:
    return printable(site.log(game, seat)).encode()


def _replay(site: Site, game: GameOnSite) -> bytes:
    try:
        return dump_replay(load_replay(site.replay(game)))
    except InvalidReplay as error:
        raise SiteError(f"The site's replay of game {game.id} is faulty: {error}") from None
