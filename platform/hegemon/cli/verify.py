import json
import os
import re
from contextlib import nullcontext
from pathlib import Path

import click

from arena.replays.files import is_log
from arena.replays.format import InvalidReplay
from arena.replays.replay import Replay
from arena.text import counted, printable
from hegemon_kit.game import Confirmation
from hegemon_kit.refereed import starts_its_bots

from ._game_options import replay_game_option
from ._replays import one_line, verified_replay


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option(
    "--commitment",
    metavar="HASH",
    help="The hash that the tournament published before play. The archive's secret must match it.",
)
@replay_game_option
def verify(paths: tuple[Path, ...], commitment: str | None, game: str | None) -> None:
    """Check replays, or a tournament's archive, by the rules. Exit 1 names each one's first fault.

    \b
    Examples:
      hegemon verify games/*.json
      hegemon verify archive.zip
      hegemon verify archive.zip --game my_game/
    """
    if commitment is not None and not re.fullmatch("[0-9a-fA-F]{64}", commitment.strip()):
        raise click.UsageError("--commitment must be 64 hex digits. Copy the whole hash.")
    failures = 0
    # `games/*` names the logs too.
    for path in [path for path in paths if not is_log(path)] or paths:
        try:
            if path.is_dir() or _is_zip(path):
                summary = f"OK, {_verify_archive(path, commitment, game)}"
            elif commitment is not None:
                raise InvalidReplay("this is not a tournament's archive; leave out --commitment")
            else:
                summary = _verify_replay(path, game)
        except OSError as error:
            failures += 1
            click.echo(printable(f"{path}: cannot be read: {error.strerror}"), err=True)
        except InvalidReplay as error:
            failures += 1
            click.echo(printable(f"{path}: {error}"), err=True)
        else:
            click.echo(printable(f"{path}: {summary}"))
    if failures:
        raise SystemExit(1)


def _is_zip(path: Path) -> bool:
    if path.is_fifo():  # looking would use up its start
        return False
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def _verify_replay(path: Path, game: str | None) -> str:
    replay = verified_replay(path, game)
    moves, result = counted(len(replay.moves), "move"), replay.result
    summary = f"{moves}, ended by {result['reason']}, ranks {result['ranks']}"
    if replay.is_refereed and replay.can_confirm and not starts_its_bots(replay.rules):
        _confirm(replay)
        return f"OK, {summary}"
    if not (caveat := replay.record and replay.caveat()):
        return f"OK, {summary}"
    summary = f"{caveat.verdict.value}, {summary}. {caveat.text}"
    if caveat.verdict is Confirmation.DISPUTED:
        raise InvalidReplay(summary)
    return summary


def _confirm(replay: Replay) -> None:
    context = click.get_current_context()
    if "sandbox" not in context.meta:
        from ._games import open_series

        series = open_series(os.environ.get("HEGEMON_SANDBOX", "auto"))
        context.meta["sandbox"] = context.with_resource(series).sandbox
    replay.confirm(context.meta["sandbox"])


def _verify_archive(path: Path, published: str | None, game: str | None) -> str:
    # Only now, as a replay needs neither the arena nor a progress bar.
    from arena.tournaments.archive import MANIFEST
    from arena.tournaments.archive_files import InvalidArchive
    from arena.tournaments.state import in_words, tie_breaks
    from arena.tournaments.verification import verify_archive

    from ._games import progress_bar

    if path.is_dir() and not (path / MANIFEST).exists():
        raise InvalidReplay(
            f"this folder is not an unpacked archive: it has no {MANIFEST}; "
            "name the archive's zip file, or the replays in it, as in games/*.json"
        )
    try:
        with (
            nullcontext(path) if path.is_dir() else path.open("rb") as source,
            progress_bar() as bar,
        ):
            verified = verify_archive(
                source,
                published,
                lambda names: bar.track(names, description="Verifying"),
                game,
                _confirm,
            )
    except InvalidArchive as error:
        raise InvalidReplay(str(error)) from None

    plan = verified.plan
    advice = "as published" if published else "compare it with the one published before play"
    deals = f" and {counted(plan.deals, 'deal')}"
    lines = [
        f"{counted(verified.games, 'game')}; {in_words(plan)}, {len(plan.entries)} entries, "
        f"{counted(plan.players, 'player')}{deals * (plan.layout.slots > 1)} a table",
        *[f"Deals: {plan.dealing}"] * (plan.layout.slots > 1),
        f"Commitment: {verified.commitment} ({advice})",
    ]
    if plan.sides:
        lines.append(f"Seats by side: {json.dumps(plan.sides)}")
    if plan.ranked_by != "wins":
        lines.append(tie_breaks(plan)[0])
    if plan.options:
        lines.append(f"Options: {one_line(json.dumps(plan.options))}")
    for row in verified.standings:
        reason = "" if row.disqualified is None else f" (disqualified: {row.disqualified})"
        lines.append(f"{row.rank or '-':>4}  {one_line(row.entry.name + reason)}")
    return "\n".join(lines)
