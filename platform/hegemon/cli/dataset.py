import re
from pathlib import Path

import click

from arena.datasets import Dataset
from arena.replays.files import read_replay
from arena.replays.format import InvalidReplay
from arena.text import counted, printable
from hegemon_kit.rules import GameError

from ._game_options import replay_game_option
from ._games import progress_bar
from ._replays import one_line, replay_files, writing


@click.command()
@click.argument(
    "paths", metavar="REPLAYS...", nargs=-1, required=True, type=click.Path(True, path_type=Path)
)
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), metavar="FILE.npz"
)
@click.option("--bot", metavar="NAME", help="Only this bot's decisions, in any of its versions.")
@click.option("--players", type=int, help="Only the games at this table size.")
@replay_game_option
def dataset(
    paths: tuple[Path, ...], out: Path, bot: str | None, players: int | None, game: str | None
) -> None:
    """Turn replays into numpy arrays, with a row for each decision.

    Name replays, or folders of them. The arrays are observation, mask, action, seat,
    game and score. An observation holds only what its seat could see.

    \b
    Example:
      hegemon dataset games/ --bot house:master --out master.npz
    """
    if out.suffix.lower() != ".npz":  # so that a forgotten name cannot cost a replay
        raise click.BadParameter("its name must end in .npz.", param_hint="--out")
    rows: Dataset | None = None
    names: set[str] = set()
    with progress_bar() as bar:
        for path in bar.track(replay_files(paths), description="Reading"):
            try:
                replay = read_replay(path, game)
                if players in (None, len(replay.players)):
                    names.update(player.name for player in replay.players)
                    rows = Dataset(replay) if rows is None else rows
                    rows.add(replay, lambda name: bot is None or _is_version_of(name, bot))
            except (InvalidReplay, GameError) as error:
                raise click.ClickException(printable(f"{path}: {error}")) from None
    if not rows:
        found = ", ".join(map(one_line, sorted(names)[:20]))
        cause = f"The bots in these games are: {found}." if names else "No replay fits."
        raise click.ClickException(f"There is no decision to write. {cause}")

    with writing(out), click.open_file(out, "wb", atomic=True) as file:
        rows.save(file)  # type: ignore[arg-type]
    click.echo(
        printable(f"Wrote {counted(len(rows), 'row')} from {counted(rows.games, 'game')} to {out}")
    )


def _is_version_of(name: str, bot: str) -> bool:
    """On a site, a replay names a version, such as "scout v3"."""
    return bot.casefold() in (name.casefold(), re.sub(r" v\d+$", "", name).casefold())
