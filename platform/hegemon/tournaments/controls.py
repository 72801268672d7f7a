"""What an organiser can do to a tournament's course."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from hegemon.accounts.models import User
from hegemon.jobs.models import Status
from hegemon.lib.refusals import Refused

from . import advancing, running
from .models import Archive, Stage, Tournament


@contextmanager
def _changing(
    user: User, tournament: Tournament, verb: str, *stages: Stage
) -> Iterator[Tournament]:
    with transaction.atomic():
        tournament = tournament.lock()
        if tournament.stage not in stages:
            raise Refused(f"{tournament} is {tournament.stage} now, so nothing was done.")
        tournament.record(user, verb)
        yield tournament


def start(user: User, tournament: Tournament) -> None:
    """For one that may be a contest's final, call `contests.finals.start`."""
    with _changing(user, tournament, "started", Stage.ANNOUNCED) as tournament:
        tournament.stage = Stage.RUNNING
        tournament.started = tournament.resumed = timezone.now()
        tournament.save()


def withdraw(user: User, tournament: Tournament) -> None:
    """Nothing has been drawn or played, so nothing is kept but the line in the log."""
    with _changing(user, tournament, "withdrew", Stage.ANNOUNCED) as tournament:
        series = tournament.series
        tournament.delete()
        series.delete()


def pause(user: User, tournament: Tournament) -> None:
    """Matches that a worker has begun are played to their end."""
    with _changing(user, tournament, "paused", Stage.RUNNING) as tournament:
        tournament.stage = Stage.PAUSED
        tournament.save()
        running.hold(tournament)


def resume(user: User, tournament: Tournament) -> None:
    with _changing(user, tournament, "resumed", Stage.PAUSED) as tournament:
        tournament.stage, tournament.resumed = Stage.RUNNING, timezone.now()
        tournament.save()
        tournament.matches.filter(status=Status.HELD).update(status=Status.WAITING)


def cancel(user: User, tournament: Tournament) -> None:
    with _changing(user, tournament, "cancelled", Stage.RUNNING, Stage.PAUSED) as tournament:
        advancing.end(tournament, Stage.CANCELLED)
        advancing.review(tournament)


def retry(user: User, tournament: Tournament) -> None:
    """Try again what failed: the same matches on the same deals, or the packing of the archive."""
    stages = Stage.RUNNING, Stage.PAUSED, Stage.FINISHED
    with _changing(user, tournament, "retried what had failed in", *stages) as tournament:
        Archive.objects.filter(tournament=tournament).retry()
        if not tournament.is_over:
            status = Status.HELD if tournament.stage == Stage.PAUSED else Status.WAITING
            tournament.stuck_matches().update(status=status, strikes=0, not_before=timezone.now())
