"""What the rules make of a table's record. For a Python folder, a worker works that out."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypedDict, TypeVar

from arena.deals import Deal
from arena.players.player import Conditions
from arena.replays.files import dump_replay, load_replay
from arena.replays.recording import Recording
from hegemon.games.models import GameVersion
from hegemon.jobs import errands
from hegemon_kit.playthrough import Clock
from hegemon_kit.rules import Json

Answer = TypeVar("Answer")


class Turn(TypedDict):
    record: str
    waiting: list[int]
    forfeited: list[int]
    is_over: bool
    moves: int


def turn_of(recording: Recording) -> Turn:
    return Turn(
        record=dump_replay(recording.replay).decode(),
        waiting=list(recording.waiting()),
        forfeited=list(recording.game.forfeited),
        is_over=recording.game.result is not None,
        moves=len(recording.moves),
    )


def task(run: Callable[..., Answer]) -> errands.Task[..., Answer]:
    """Its first argument is the id of the game's version."""
    return errands.Task(run, keep=timedelta(minutes=1))


def by_rules(version: GameVersion, work: errands.Task[..., Answer], *arguments: Any) -> Answer:
    """Raises GameError or Refused."""
    return (work if version.has_python_folder else work.run)(version.pk, *arguments)


def recording_of(version: int, record: str) -> Recording:
    return Recording(load_replay(record.encode(), _source(version)))


@task
def dealt(version: int, names: list[str], clock: list[int], options: Json, secret: str) -> Turn:
    conditions = Conditions(_source(version), Clock(*clock), options=options)
    return turn_of(Recording.new(names, conditions, Deal(bytes.fromhex(secret))))


@task
def taken_over(version: int, record: str, moves: int, names: list[str]) -> Turn:
    replay = load_replay(record.encode(), _source(version))
    return turn_of(Recording.taken_over(replay, moves, names))


@task
def resigned(version: int, record: str, seat: int) -> Turn | None:
    """None if that seat is out already."""
    if seat in (recording := recording_of(version, record)).game.forfeited:
        return None
    recording.put_out({seat: "resigned"})
    return turn_of(recording)


def _source(version: int) -> str:
    return GameVersion.objects.get(pk=version).source
