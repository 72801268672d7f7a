import hashlib
from pathlib import Path

import click

from arena.players.logs import log_beside
from arena.text import printable
from hegemon.web.viewer.data import Private, viewer_data
from hegemon.web.viewer.offline import offline_page
from hegemon.web.viewer.review import review_now

from ._browser import open_in_browser
from ._game_options import replay_game_option
from ._replays import open_replay


@click.command()
@click.argument("path", metavar="REPLAY", type=Path)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the page to this file, and open no browser.",
)
@click.option("--no-logs", is_flag=True, help="Leave the logs out, for a page to share.")
@click.option("--review", is_flag=True, help="Mark the costly moves, each with a better one.")
@replay_game_option
def view(
    path: Path, out: Path | None, no_logs: bool, game: str | None, review: bool = False
) -> None:
    """Watch a replay in a browser, as one HTML file that works offline.

    Logs next to the replay, such as 0001.seat0.log, are shown with each move. They are
    then part of the file. Without --out, the file is kept in ~/hegemon-views.

    \b
    Example:
      hegemon view games/0001.json
    """
    replay = open_replay(path, None, game)
    seats = range(len(replay.players))
    try:
        if out and out.is_file() and (out.samefile(path) or not _is_a_page(out)):
            problem = printable(f"{out} exists and is not a web page; name a new file.")
            raise click.BadParameter(problem, param_hint="--out")
        logs = {seat: [] if no_logs else log_beside(path, seat) for seat in seats}
        private = {seat: Private(log) for seat, log in logs.items()}
        data = viewer_data(replay, private=private)
        page = offline_page(data | {"review": review_now(replay)} if review else data, game)
        target = out or _private_file(page)
        target.write_bytes(page.encode())
    except OSError as error:
        raise click.FileError(printable(str(error.filename or out)), error.strerror) from None

    click.echo(printable(f"Wrote {target}"))
    if logged := ", ".join(f"seat {seat}" for seat, log in logs.items() if log):
        click.echo(f"It holds private logs ({logged}). To share it, add --no-logs.", err=True)
    if out is None and not open_in_browser(target):
        click.echo("No browser could be started; open the file yourself.", err=True)


def _is_a_page(out: Path) -> bool:
    if out.suffix.lower() in (".html", ".htm"):
        return True
    with out.open("rb") as file:
        return file.read(9) in (b"", b"<!doctype")


def _private_file(page: str) -> Path:
    """A browser from a snap can read neither /tmp nor a hidden folder."""
    folder = Path.home() / "hegemon-views"
    folder.mkdir(mode=0o700, exist_ok=True)
    file = folder / f"{hashlib.sha256(page.encode()).hexdigest()[:16]}.html"
    file.touch(mode=0o600)
    return file
