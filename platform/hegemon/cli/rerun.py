import json
import re
from functools import partial
from pathlib import Path

import click

from arena import contestants
from arena.models.transcript import Recorded
from arena.players import protocol
from arena.players.logs import as_text, log_beside, read_log
from arena.replays.replay import Replay
from arena.rerun import Answer, Rerun, guesses, recorded_access, transcript, with_replies
from arena.text import counted
from hegemon_kit.playthrough import move_of
from hegemon_kit.refereed import NO_MOVES, starts_its_bots
from hegemon_kit.rules import Json

from . import INTERRUPTED, _games
from ._game_options import replay_game_option
from ._replays import open_replay, seating

_MAX_DIFFERENCES_SHOWN = 10


@click.command()
@click.argument("path", metavar="REPLAY", type=Path)
@click.argument("bot", required=False)
@click.option(
    "--seat",
    type=int,
    metavar="N",
    help="The seat whose messages are sent. [default: the seat with BOT's name]",
)
@click.option("--move", type=int, metavar="M", help="Stop after this move, and show its answer.")
@click.option("--print", "only_print", is_flag=True, help="Write the messages, and run no bot.")
@click.option(
    "--patience",
    type=click.IntRange(1, 86_400),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for an answer.",
)
@click.option(
    "--log",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The seat's log, which has its model's replies. [default: the one beside REPLAY]",
)
@_games.sandbox_option
@replay_game_option
def rerun(
    path: Path,
    bot: str | None,
    seat: int | None,
    move: int | None,
    only_print: bool,
    patience: int,
    log: Path | None,
    sandbox: str,
    game: str | None,
) -> None:
    """Send a bot the messages that a seat got, with no clock, and say where its answers differ.

    The messages follow the recorded game, whatever the bot answers now. Its log goes to stderr.
    A model's replies come from the game's log, so no provider is asked.
    Exit 1 means that an answer differs, or that the bot failed.

    \b
    Examples:
      hegemon rerun games/0001.json my_bot --seat 0 --move 12
      hegemon rerun games/0001.json --seat 0 --print | python3 my_bot/main.py
    """
    replay = open_replay(path, seat, game)
    if starts_its_bots(replay.rules):
        raise click.ClickException(NO_MOVES)
    if seat is None:
        seat = _seat_of(bot, replay)
    messages = _until(move, list(transcript(replay, seat)))
    for guess in guesses(replay, seat):
        _games.note(guess, "yellow")
    replies = Recorded(text for _, text in (read_log(log) if log else log_beside(path, seat)))
    if only_print:
        if bot and not contestants.is_bare_model(bot):
            messages[0] |= _parameters(bot, replay)
        if replay.rules.speaks_text:
            sent = [each["view"]["text"].encode() for each in messages if "view" in each]
        else:
            sent = list(map(protocol.encode, with_replies(messages, replies)))
        click.echo(b"".join(sent), nl=False)
        return
    if bot is None:
        raise click.UsageError("name a BOT to run, or give --print.")
    if replay.is_refereed and not game:
        raise click.UsageError("name the game's folder with --game, so that the bot can be built.")

    exit_code = 0
    with _games.open_series(sandbox) as series:
        recorded = replay.players[seat].packages or ()
        access = partial(recorded_access, replies=replies)
        contestant = _games.load(
            series.sandbox, bot, game or replay.game, preferred_versions=recorded, access=access
        )
        if contestant.model and not replies.budget:
            _games.note("No reply of a model was found. Name the seat's log with --log.", "yellow")
        if recorded and set(recorded) != set(now := contestant.program.packages):
            then = f"The game was played with {', '.join(recorded)}"
            _games.note(f"{then}, but this run has {', '.join(now) or 'no packages'}.", "yellow")
        run = Rerun(replay, seat, contestant)
        try:
            run.run(series.sandbox, messages, patience * 1000)
        except KeyboardInterrupt:
            exit_code = INTERRUPTED

    click.echo(as_text(run.log), nl=False, err=True)
    if replies.other_prompts:
        first = f"At move {replies.other_prompts[0]}, the prompt is not the one in the log."
        _games.note(f"{first} It got the recorded reply all the same.", "yellow")
    _print_answers(run.answers, move)
    if run.failure:
        click.secho(f"Failed ({run.failure.reason})", fg="red", bold=True)
        click.echo(run.failure)
    elif exit_code:
        click.echo(f"Stopped at {'the start' if run.move is None else f'move {run.move}'}.")
    if exit_code or run.failure or any(answer.differs for answer in run.answers):
        raise SystemExit(exit_code or 1)


def _parameters(bot: str, replay: Replay) -> Json:
    try:
        _, values = contestants.parameters_of(bot, replay.source or replay.game)
    except contestants.Unplayable as error:
        raise click.ClickException(str(error.report)) from None
    return {"parameters": values} if values else {}


def _seat_of(bot: str | None, replay: Replay) -> int:
    name = bot
    try:
        if bot and not contestants.is_bare_model(bot):
            name, _ = contestants.locate(bot, replay.source or replay.game)
    except contestants.Unplayable as error:
        raise click.ClickException(str(error.report)) from None
    # A site's replays add the version, as in "my_bot v3".
    names = [re.sub(r" v\d+$", "", player.name) for player in replay.players]
    seats = [seat for seat, seated in enumerate(names) if seated == name]
    if len(seats) != 1:
        raise click.UsageError(f"choose a --seat: {seating(replay)}.")
    return seats[0]


def _until(move: int | None, messages: list[Json]) -> list[Json]:
    if move is None:
        return messages
    places = {move_of(message): at for at, message in enumerate(messages) if "id" in message}
    if move not in places:
        nearest = sorted(sorted(places, key=lambda other: abs(other - move))[:3])
        raise click.BadParameter(
            f"this seat was not asked for move {move}. "
            f"Its nearest moves: {', '.join(map(str, nearest)) or 'none'}.",
            param_hint="--move",
        )
    return messages[: places[move] + 1]


def _print_answers(answers: list[Answer], move: int | None) -> None:
    differences = [answer for answer in answers if answer.differs]
    shown = differences[:_MAX_DIFFERENCES_SHOWN]
    shown += [
        last
        for last in answers[-1:]
        if last not in shown and (last.move == move or last.recorded is None)
    ]
    for answer in shown:
        then = (
            "the seat forfeited"
            if answer.recorded is None
            else f"was {json.dumps(answer.recorded)}"
        )
        now = json.dumps(answer.action)
        click.echo(f"Move {answer.move}: {then}, now {now} in {answer.ms:,.0f} ms")

    compared = counted(sum(answer.recorded is not None for answer in answers), "answer")
    if differences:
        click.secho(
            f"Differences: {len(differences)} in {compared}, first at move {differences[0].move}.",
            bold=True,
        )
    elif answers:
        click.secho(f"The same as the replay in {compared}.", bold=True)
    if differences[1:]:
        click.echo("In a bot with a memory or random choices, the first may cause the others.")
