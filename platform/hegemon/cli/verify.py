from pathlib import Path

import click

from arena.replay_files import read_replay
from arena.text import counted, printable
from engine.replay import InvalidReplay


@click.command()
@click.argument("paths", metavar="REPLAY...", nargs=-1, required=True, type=Path)
def verify(paths: tuple[Path, ...]) -> None:
    """Play replays again by the rules. Exit 1 names the first wrong move or result of each.

    \b
    Example:
      hegemon verify games/*.json
    """
    failures = 0
    for path in paths:
        try:
            replay = read_replay(path)
            replay.verify()
        except InvalidReplay as error:
            failures += 1
            click.echo(printable(f"{path}: {error}"), err=True)
        else:
            moves, result = counted(len(replay.moves), "move"), replay.result
            click.echo(
                printable(
                    f"{path}: OK, {moves}, ended by {result['reason']}, ranks {result['ranks']}"
                )
            )
    if failures:
        raise SystemExit(1)
