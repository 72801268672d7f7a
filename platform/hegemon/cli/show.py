from itertools import groupby
from operator import attrgetter
from pathlib import Path

import click

from arena.replays.story import narrate

from ._game_options import replay_game_option
from ._replays import one_line, open_replay, seating


@click.command()
@click.argument("path", metavar="REPLAY", type=Path)
@click.option("--seat", type=int, metavar="N", help="Show only what this seat could see.")
@replay_game_option
def show(path: Path, seat: int | None, game: str | None) -> None:
    """Print a game as text. The numbers are the moves' ids, as in logs and in `hegemon rerun`.

    \b
    Example:
      hegemon show games/0001.json --seat 0
    """
    replay = open_replay(path, seat, game)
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
