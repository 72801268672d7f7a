"""Feeds a tournament's matches to the queue a few at a time, so that other work gets its turn."""

from collections.abc import Iterator

from django.db import transaction
from django.utils import timezone

from arena.deals import Deal
from hegemon.bots.models import Version
from hegemon.jobs.models import Capacity, Status
from hegemon.matches.models import Match
from hegemon.matches.queueing import QueueFeeder

from . import states
from .advancing import review
from .models import Stage, Tournament
from .rulings import drop_deleted_entries

MAX_FAILING_MATCHES = 100
"""With this many matches failing, the fault is probably the site's, so no more are queued."""
MAX_GAME_ERRORS = 5

# Its share of the workers, where a busy ladder has 1. People are waiting for a final.
_WEIGHT, _WEIGHT_OF_A_FINAL = 3, 30
_MAX_AT_ONCE = 500


def advance(tournament: Tournament, capacity: Capacity) -> None:
    """One tournament's share of a tick."""
    drop_deleted_entries(tournament)
    with states.up_to_date(tournament) as state:
        played = state.played
        if played > tournament.played:
            Tournament.objects.filter(pk=tournament.pk, played__lt=played).update(played=played)
        if played != tournament.reviewed and (
            tournament.review_after <= timezone.now() or _has_run_dry(tournament)
        ):
            review(tournament, state)
    with transaction.atomic():
        tournament = tournament.lock()
        if tournament.stage == Stage.RUNNING:
            _feed(tournament, capacity)
        elif tournament.stage == Stage.PAUSED:
            hold(tournament)  # a worker may have handed a match back


def hold(tournament: Tournament) -> None:
    tournament.matches.filter(status=Status.WAITING).update(status=Status.HELD)


def _has_run_dry(tournament: Tournament) -> bool:
    return not tournament.pairings.exists() and not tournament.matches.unfinished().exists()


def _feed(tournament: Tournament, capacity: Capacity) -> None:
    unplayed = tournament.matches.filter(status__in=[Status.WAITING, Status.FAILED])
    if unplayed.filter(strikes__gt=0).count() >= MAX_FAILING_MATCHES:
        return
    if unplayed.failed_by_game().count() >= MAX_GAME_ERRORS:
        return
    paces = {int(version): seconds for version, seconds in tournament.paces.items()}
    weight = _WEIGHT_OF_A_FINAL if tournament.is_final else _WEIGHT
    feed = QueueFeeder(str(tournament.series), paces, capacity, weight)
    if queued := feed.fill(_next_matches(tournament)):
        tournament.pairings.filter(number__lte=queued[-1].number).delete()


def _next_matches(tournament: Tournament) -> Iterator[Match]:
    pairings = list(tournament.pairings.order_by("number")[:_MAX_AT_ONCE])
    names = {entry.id: entry.name for entry in tournament.plan.participants}
    versions = Version.objects.in_bulk({abs(entry) for each in pairings for entry in each.table})
    for pairing in pairings:
        yield Match.between(
            tournament.ladder,
            [versions[abs(entry)] for entry in pairing.table],
            Deal.numbered(tournament.secret, tournament.plan.deal_number(pairing.number)),
            tournament.series,
            number=pairing.number,
            names=[names[entry] for entry in pairing.table],
        )
