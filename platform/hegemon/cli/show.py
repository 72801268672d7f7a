from itertools import groupby
from operator import attrgetter
from pathlib import Path

import click

from arena.replays.exports import EXPORTS, Occasion
from arena.replays.replay import Replay
from arena.replays.story import narrate

from ._game_options import replay_game_option
from ._replays import one_line, open_replay, replay_files, seating


@click.command()
@click.argument("paths", metavar="REPLAY...", type=Path, nargs=-1, required=True)
@click.option("--seat", type=int, metavar="N", help="Show only what this seat could see.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", *(export.suffix for export in EXPORTS.values())], False),
    default="text",
    help="pgn is for chess, and sgf for Go. Several replays, or a folder, then make one file.",
)
@replay_game_option
def show(paths: tuple[Path, ...], seat: int | None, form: str, game: str | None) -> None:
    """Print a game as text. The numbers are the moves' ids, as in logs and in `hegemon rerun`.

    \b
    Example:
      hegemon show games/0001.json --seat 0
    """
    if not (files := replay_files(paths) if paths[1:] or paths[0].is_dir() else paths):
        raise click.UsageError("there is no replay here. Name a .json file that `play` wrote.")
    for path in files:
        replay = open_replay(path, seat, game)
        if form == "text":
            _tell(replay, seat)
        elif (export := EXPORTS.get(replay.game)) and export.suffix == form:
            click.echo(export.write(replay, Occasion()).encode(), nl=False)
        else:
            own = f"Use --format {export.suffix}." if export else "Leave --format out."
            raise click.UsageError(one_line(f"{path} is a game of {replay.game}. {own}"))


def _tell(replay: Replay, seat: int | None) -> None:
    story = narrate(replay, seat)

    click.echo(f"Seats: {seating(replay)}")
    for sentence in story.opening:
        click.echo(one_line(sentence))
    for chapter, lines in groupby(story.lines, attrgetter("chapter")):
        click.secho(f"\n{chapter}", bold=True)
        for line in lines:
            click.secho(
                f"{line.move:>5}  {one_line(line.text)}", fg="red" if line.is_forfeit else None
            )
    click.echo("\n".join(["", *map(one_line, story.final_position), ""]))
    click.secho(one_line(story.ending), bold=True)
