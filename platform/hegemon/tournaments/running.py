"""Feeds a tournament's matches to the queue a few at a time, so that other work gets its turn."""

from itertools import groupby

from django.db import transaction
from django.utils import timezone

from arena.tournaments.draw import deal_of
from hegemon.bots.models import Version
from hegemon.jobs.capacity import Capacity
from hegemon.jobs.models import Status
from hegemon.matches.models import Match, new_batch

from .models import Pairing, Stage, Tournament
from .pace import seconds_a_match
from .reviewing import review
from .rulings import drop_deleted_entries

MOST_IN_TROUBLE = 100
"""With this many matches failing, the fault is hardly theirs, and no more are sent after them."""

# The queue is first come, first served, so this sets the tournament's share of the workers.
_SECONDS_AHEAD = 4.0
_MOST_AT_ONCE = 500


def advance(tournament: Tournament, capacity: Capacity) -> None:
    """One tournament's share of a tick."""
    drop_deleted_entries(tournament)
    played = tournament.matches.filter(status=Status.FINISHED).count()
    if played > tournament.played:
        Tournament.objects.filter(pk=tournament.pk, played__lt=played).update(played=played)
    if played != tournament.reviewed and (
        tournament.review_after <= timezone.now() or _has_run_dry(tournament)
    ):
        review(tournament)
    with transaction.atomic():
        tournament = tournament.lock()
        if tournament.stage == Stage.RUNNING:
            _queue(tournament, _next_pairings(tournament, capacity))
        elif tournament.stage == Stage.PAUSED:
            hold(tournament)  # a worker may have handed a match back


def hold(tournament: Tournament) -> None:
    tournament.matches.filter(status=Status.WAITING).update(status=Status.HELD)


def _has_run_dry(tournament: Tournament) -> bool:
    return not tournament.pairings.exists() and not tournament.matches.unfinished().exists()


def _next_pairings(tournament: Tournament, capacity: Capacity) -> list[Pairing]:
    unplayed = list(tournament.matches.filter(status__in=[Status.WAITING, Status.FAILED]))
    sound = [match for match in unplayed if not match.strikes]
    if len(unplayed) - len(sound) >= MOST_IN_TROUBLE:
        return []
    room = capacity.workers * _SECONDS_AHEAD
    room -= sum(seconds_a_match(tournament, match.slots) for match in sound)
    chosen: list[Pairing] = []
    for pairing in tournament.pairings.order_by("number")[:_MOST_AT_ONCE]:
        if room <= 0 and len(sound) + len(chosen) >= capacity.workers:
            break
        chosen.append(pairing)
        room -= seconds_a_match(tournament, pairing.table)
    return chosen


def _queue(tournament: Tournament, pairings: list[Pairing]) -> None:
    if not pairings:
        return
    names = {entry.id: entry.name for entry in tournament.plan.cast}
    versions = Version.objects.in_bulk({abs(entry) for each in pairings for entry in each.table})
    matches: list[Match] = []
    for _, at_one_table in groupby(pairings, key=lambda pairing: set(pairing.table)):
        batch = new_batch()  # a worker stays with its batch, so one must not grow tick by tick
        matches += (
            Match.between(
                tournament.ladder,
                [versions[abs(entry)] for entry in pairing.table],
                deal_of(tournament.secret, pairing.number),
                tournament.series,
                number=pairing.number,
                names=[names[entry] for entry in pairing.table],
                batch=batch,
            )
            for pairing in at_one_table
        )
    Match.objects.bulk_create(matches)
    tournament.pairings.filter(number__lte=pairings[-1].number).delete()
