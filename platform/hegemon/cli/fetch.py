import sys
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import click

from arena.contestants import name_of
from arena.play.replay_files import dump_replay, load_replay
from arena.text import counted, printable
from engine.replay import InvalidReplay

from ._api import Bot, Game, Site, SiteError, Unavailable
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

    BOT is the name or the id of one of your bots on the site. If you have only one, leave it out.
    A file that the site cannot read is skipped and named, and the exit code is 1.

    \b
    Example:
      hegemon fetch my_bot --losses
    """
    site = current_site()
    bot = _find(site, name)
    games = list(islice(site.games(bot, only_lost=losses), limit + 1))
    skipped: list[str] = []
    with writing(out), progress_bar() as bar:
        out.mkdir(parents=True, exist_ok=True)
        downloads = bar.track(games[:limit], description="Fetching")
        new = sum(_download(site, bot, game, out, skipped) for game in downloads)

    present = sum((out / f"game-{game.id}.json").exists() for game in games[:limit])
    found = counted(present, "loss" if losses else "game")
    click.echo(printable(f"{out} has {found} of {bot.name}, {new} new."))
    if games[limit:]:
        click.echo("There are older ones: raise --limit.")
    for reason in skipped:
        click.echo(f"Skipped: {reason}", err=True)
    if skipped:
        sys.exit(1)


def _find(site: Site, name: str | None) -> Bot:
    bots = list(site.my_bots())
    if not bots:
        raise SiteError(f"You have no bot on {site.address}. Upload one with `hegemon submit BOT`.")
    found = [bot for bot in bots if name in (None, bot.name)]
    found = found or [bot for bot in bots if name == str(bot.id)]
    # People also name it as they did for `submit`: in any letter case, or by its path.
    meant = {name.casefold(), name_of(Path(name).resolve()).casefold()} if name else set()
    found = found or [bot for bot in bots if bot.name.casefold() in meant]
    if len(found) != 1:
        yours = ", ".join(f"{bot.name} (id {bot.id})" for bot in bots)
        raise SiteError(f"Name one of your bots: {yours}.")
    return found[0]


def _download(site: Site, bot: Bot, game: Game, folder: Path, skipped: list[str]) -> bool:
    """Whether anything was new. File names are made of numbers, never of a site's text."""
    seats = (seat.seat for seat in game.seats if seat.bot_id == bot.id)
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


def _log(site: Site, game: Game, seat: int) -> bytes:
    return printable(site.log(game, seat)).encode()


def _replay(site: Site, game: Game) -> bytes:
    try:
        return dump_replay(load_replay(site.replay(game)))
    except InvalidReplay as error:
        raise SiteError(f"The site's replay of game {game.id} is faulty: {error}") from None
