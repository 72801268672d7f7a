import json
from collections.abc import Sequence
from pathlib import Path

import click

from arena.replays.replay import Replay
from arena.replays.story import narrate
from arena.reviews import judging
from arena.reviews.judging import GameReview
from arena.text import counted, printable
from hegemon_kit.rules import GameError
from sandbox.interface import SandboxError

from . import _games
from ._game_options import replay_game_option
from ._replays import one_line, open_replay, replay_files, seating

_BARS, _CHART_WIDTH = "▁▂▃▄▅▆▇█", 60
_MOVES_SHOWN, _HABITS_SHOWN = 5, 8


@click.command()
@click.argument("paths", metavar="REPLAY...", nargs=-1, required=True, type=Path)
@click.option("--seat", type=int, metavar="N", help="Judge only this seat.")
@click.option("--bot", metavar="NAME", help="Sum up this bot's costly habits, in any seat.")
@replay_game_option
@_games.json_option
def review(
    paths: tuple[Path, ...], seat: int | None, bot: str | None, game: str | None, as_json: bool
) -> None:
    """Show the moves that cost most in a game, or a bot's costly habits in many.

    A move is judged only on what its seat could know. A REPLAY may be a folder of replays.

    \b
    Examples:
      hegemon review games/0001.json --seat 0
      hegemon review games --bot my_bot
    """
    if not (files := replay_files(paths)):
        raise click.ClickException(printable(f"{paths[0]} holds no replay. Name a .json file."))
    if bot is not None and seat is not None:
        raise click.UsageError("give --seat or --bot, not both.")
    if bot is None and len(files) > 1:
        raise click.UsageError("for several replays, say whose moves to judge with --bot NAME.")
    try:
        if bot is not None:
            return _print_habits(
                {file: open_replay(file, None, game) for file in files}, bot, as_json
            )
        replay = open_replay(files[0], seat, game)
        found = judging.review(replay, None if seat is None else [seat])
    except (judging.NoReview, GameError, SandboxError) as error:
        raise click.ClickException(printable(str(error))) from None
    if not as_json:
        return _print_review(replay, found, seat)
    whole = found.to_json()
    return click.echo(json.dumps(whole if seat is None else {"moves": whole["moves"]}))


def _print_review(replay: Replay, found: GameReview, only_seat: int | None) -> None:
    told = {line.move: line.text for line in narrate(replay).lines if not line.is_forfeit}
    for seat, player in enumerate(replay.players):
        if only_seat not in (None, seat):
            continue
        click.secho(f"Seat {seat}, {one_line(player.name)}", bold=True)
        if only_seat is None and found.chances:
            click.echo(f"  Chance of winning: {_chart([row[seat] for row in found.chances])}")
        costly = found.costliest(seat)
        cut = f" These are the worst {_MOVES_SHOWN}; --json has all." * (len(costly) > _MOVES_SHOWN)
        click.echo(f"  {counted(len(costly), 'costly move')}.{cut}")
        for move in costly[:_MOVES_SHOWN]:
            click.echo(f"  Move {move.move} costs {move.loss:.0%}: {one_line(told[move.move])}")
            click.secho(f"    {one_line(move.lesson)}", fg="green")
    click.echo(one_line(found.legend))


def _chart(chances: Sequence[float]) -> str:
    width = min(_CHART_WIDTH, len(chances))
    shown = (chances[(column + 1) * len(chances) // width - 1] for column in range(width))
    return "".join(_BARS[round(chance * (len(_BARS) - 1))] for chance in shown)


def _print_habits(replays: dict[Path, Replay], bot: str, as_json: bool) -> None:
    seats = [
        (path, seat)
        for path, replay in replays.items()
        for seat, player in enumerate(replay.players)
        if player.name == bot
    ]
    if not seats:
        first = seating(next(iter(replays.values())))
        raise click.BadParameter(
            f"nobody has that name. The first game has {first}.", param_hint="--bot"
        )
    with _games.progress_bar() as bar:
        played = [
            (path, judging.review(replays[path], [seat]), seat)
            for path, seat in bar.track(seats, description="Reviewing")
        ]
    habits = judging.costly_habits(played)
    if as_json:
        rows = [
            habit._asdict()
            | {
                "examples": [
                    {"replay": str(path), **move._asdict()} for path, move in habit.examples
                ]
            }
            for habit in habits
        ]
        return click.echo(json.dumps({"games": len(played), "habits": rows}))
    cut = f" These are the worst {_HABITS_SHOWN}; --json has all." * (len(habits) > _HABITS_SHOWN)
    click.echo(f"{counted(len(habits), 'costly habit')} in {counted(len(played), 'game')}.{cut}")
    for habit in habits[:_HABITS_SHOWN]:
        cost = f"{counted(habit.times, 'time')}, at an average cost of {habit.mean_loss:.0%}"
        click.echo(f"\n{click.style(one_line(habit.name), bold=True)}: {cost}")
        for path, move in habit.examples:
            click.echo(
                one_line(f"  {path}, move {move.move}, costs {move.loss:.0%}. {move.lesson}")
            )
    return None
