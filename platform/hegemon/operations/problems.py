"""What keeps games from finishing, each with its cause and its fix."""

import shutil
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from hegemon.bots.models import Check
from hegemon.jobs.kinds import every_kind
from hegemon.jobs.models import Job, Presence, Role, Status, Trust, current_capacity, lease
from hegemon.ladders.models import Entry
from hegemon.matches import game_errors, resting

_MIN_FREE_BYTES = 16 * 2**20
_FAILURES_IN_A_ROW = 3
_FAILURES_COUNT_FOR = timedelta(minutes=15)
_JOBS_LOOKED_AT = 200
_LEASES_UNTIL_STALLED = 3


class Problem(NamedTuple):
    cause: str
    """One word, which anyone may see."""
    text: str
    """For staff."""


def is_disk_full() -> bool:
    return shutil.disk_usage(settings.DATA).free < _MIN_FREE_BYTES


def find_problems(last_game: datetime | None) -> list[Problem]:
    if is_disk_full():  # then no process can even say that it is alive
        text = (
            f"The disk that holds `{settings.DATA}` is full, so nothing new can be stored. "
            "Free some space. Work then continues by itself."
        )
        return [Problem("disk", text)]
    stopped = list(_missing_parts()) or _stall(last_game)
    return [*stopped, *_failures(last_game), *_lost_files(), *_game_errors()]


def _missing_parts() -> Iterator[Problem]:
    notes = list(Presence.objects.alive(Role.SCHEDULER).values_list("note", flat=True))
    yield from (Problem("redis", note) for note in notes if note)
    if not notes:
        yield Problem(
            "scheduler",
            "No scheduler is running, so nothing is paired or rated. "
            "Start `hegemon serve` or `hegemon scheduler`.",
        )
    if not Presence.objects.ready_workers().exists():
        yield Problem(
            "workers",
            "No worker is ready, so nothing is checked or played. "
            "Start `hegemon worker`, or fix what its note says.",
        )
    elif current_capacity().least_trust == Trust.STAFF and (
        waiting := Presence.objects.ready_workers().filter(confined=True).first()
    ):
        yield Problem("workers", waiting.note)  # Docker is down.


def _stall(last_game: datetime | None) -> Iterator[Problem]:
    long_ago, kinds = timezone.now() - _LEASES_UNTIL_STALLED * lease(), every_kind().values()
    if (last_game and last_game > long_ago) or any(jobs.running().exists() for jobs in kinds):
        return
    least_trust = current_capacity().least_trust
    if any(jobs.due(least_trust).filter(not_before__lt=long_ago).exists() for jobs in kinds):
        yield Problem(
            "stalled",
            "Jobs are waiting, but no worker takes them. Check that the workers and the scheduler "
            "have the same `HEGEMON_REDIS_URL`, and read their logs.",
        )


def _failures(last_game: datetime | None) -> Iterator[Problem]:
    since = timezone.now() - _FAILURES_COUNT_FOR
    since = max(since, last_game or since)
    failing = [job for job in _jobs_in_trouble() if job.last_failure > since]
    if sum(job.strikes for job in failing) >= _FAILURES_IN_A_ROW:
        latest = max(failing, key=lambda job: job.last_failure)
        text = f"Jobs keep failing, and no game has finished since. The last error: {latest.error}"
        yield Problem("failures", text)


def _lost_files() -> Iterator[Problem]:
    """One damaged source stops one bot. When most are, there is nobody left to pair."""
    damaged = len(resting.with_damaged_source())
    if (
        damaged
        and 2 * damaged > Entry.objects.filter(active=True).values("version").distinct().count()
    ):
        yield Problem(
            "files",
            "Most bots' stored sources are missing or damaged. Check that the disk is mounted, "
            "and that `HEGEMON_DATA` and `HEGEMON_S3_URL` are the site's own.",
        )


def _game_errors() -> Iterator[Problem]:
    matches = game_errors.unmended()
    checks = Check.objects.failed_by_game()
    errors = dict(
        checks.order_by("-id").values_list("version__bot__game", "error")[:_JOBS_LOOKED_AT]
    )
    errors |= dict(matches.order_by("-id").values_list("ladder__game", "error")[:_JOBS_LOOKED_AT])
    for game, error in errors.items():
        held = "".join(
            f"Matches of {entry.version} kept failing, so it rests on {entry.ladder.slug}. "
            if entry.waits_for_the_game
            else f"The failures follow {entry.version}, so {entry.ladder.slug} holds it till then. "
            for entry in game_errors.held(game)
        )
        yield Problem(
            "game",
            f"The code of the game {game} has failed. Nothing was rated, and no bot was blamed. "
            "Find the fault with `hegemon game check`, giving each of the ladder's options with "
            "`--option`. Then add the fixed folder with `hegemon game add --keep-ratings`. "
            "For a contest, add `--contest SLUG`. "
            f"{held}{error}",
        )


def _jobs_in_trouble() -> Iterator[Job]:
    for jobs in every_kind().values():
        for status in (Status.WAITING, Status.RUNNING, Status.FAILED):
            chosen = jobs.filter(status=status, strikes__gt=0)
            yield from chosen.order_by("-priority", "-id")[:_JOBS_LOOKED_AT]
