"""Works out from the stored games where a tournament stands, and what it must play next."""

import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

import msgspec
from django.db import transaction
from django.utils import timezone

from arena.tournaments.plan import Format, tables_in_a_round
from arena.tournaments.standings import pair_means
from hegemon.jobs.models import Status

from . import archives, brackets
from .models import Pairing, Place, Stage, Tournament
from .states import StoredState

# After a review the next waits this many times as long as it took, so that they stay a small cost.
_REST_AFTER_REVIEW = 20
_MAX_PAIRINGS = 5000
_FIGURES = [field.name for field in Place._meta.fields if not (field.is_relation or field.unique)]


def review(tournament: Tournament, state: StoredState | None = None) -> None:
    """No lock is held while thinking. If a ruling or another review comes first, this is void.

    Without a state that is up to date, it reads all the games.
    """
    state = state or StoredState(tournament)
    began = time.monotonic()
    places = list(_places(tournament, state))
    with transaction.atomic():
        latest = tournament.lock()
        if latest.revision != tournament.revision:
            return
        Place.objects.bulk_create(
            places,
            update_conflicts=True,
            unique_fields=["tournament", "version"],
            update_fields=_FIGURES,
        )
        if not latest.is_over:
            _line_up(latest, state)
            if not state.awaited:
                end(latest, Stage.FINISHED)
                latest.record(None, "finished")
        if latest.stage == Stage.FINISHED:
            archives.queue_packing(latest)
        latest.revision += 1
        latest.played = latest.reviewed = state.played
        latest.expected = state.played + len(state.awaited) + _undrawn(latest, state)
        latest.round, latest.rounds = state.round, state.rounds
        latest.bracket = brackets.to_json(state.bracket)
        rest = timedelta(seconds=_REST_AFTER_REVIEW * (time.monotonic() - began))
        latest.review_after = timezone.now() + rest
        latest.save()
    state.revision = latest.revision


def end(tournament: Tournament, stage: Stage) -> None:
    """The caller holds its lock. From here on its secret is public, so no match may finish."""
    tournament.stage, tournament.finished = stage, timezone.now()
    tournament.save(update_fields=["stage", "finished"])
    tournament.pairings.all().delete()
    tournament.matches.cancel()
    tournament.series.end()


def has_unplayed_matches(tournament: Tournament) -> bool:
    return bool(StoredState(tournament).awaited)


def _places(tournament: Tournament, state: StoredState) -> Iterator[Place]:
    means = _means(state)
    for position, row in enumerate(state.standings):
        entry = row.entry.id
        low, high = row.interval or (None, None)
        yield Place(
            tournament=tournament,
            version_id=entry,
            position=position,
            rank=row.rank,
            score=None if row.score is None else float(row.score),
            mean=row.mean,
            low=low,
            high=high,
            close_in_words=row.close_in_words,
            tie_break=row.tie_break,
            games=row.games,
            forfeits=state.forfeits[entry],
            disqualified=row.disqualified or "",
            byes=[number for number, resting in state.byes.items() if entry in resting],
            meetings_json=msgspec.to_builtins(dict(state.meetings[entry]), str_keys=True),
            means_json=None if state.plan.ranked_by == "wins" else means[entry],
        )


def _means(state: StoredState) -> dict[int, dict[int, float]]:
    means: dict[int, dict[int, float]] = defaultdict(dict)
    if state.plan.pairs:
        for (entry, partner), mean in pair_means(state).items():
            means[entry][partner] = mean
    elif state.plan.ranked_by != "wins":
        for entry, met in state.meetings.items():
            means[entry] = {other: float(state.mean_against(entry, other)) for other in met}
    return means


def _line_up(tournament: Tournament, state: StoredState) -> None:
    """Make the queue and the pairings agree with what is pending."""
    pending = state.awaited
    unplayed = tournament.matches.filter(status__in=set(Status) - {Status.FINISHED})
    queued = set(unplayed.values_list("number", flat=True))
    dropped = unplayed.filter(number__in=[number for number in queued if number not in pending])
    dropped.cancel()  # first, so that no worker finishes one while it is being deleted
    dropped.delete()

    wanted = set(islice((number for number in pending if number not in queued), _MAX_PAIRINGS))
    lined_up = set(tournament.pairings.values_list("number", flat=True))
    tournament.pairings.filter(number__in=lined_up - wanted).delete()
    just_played = tournament.matches.filter(number__in=wanted - lined_up)
    Pairing.objects.bulk_create(
        Pairing(tournament=tournament, number=number, table=pending[number].table)
        for number in wanted - lined_up - set(just_played.values_list("number", flat=True))
    )


def _undrawn(tournament: Tournament, state: StoredState) -> int:
    """The matches of the rounds to come, if nobody else is disqualified and no tie is level."""
    plan = tournament.plan
    if plan.format == Format.KNOCKOUT:
        return plan.deals * sum(map(len, state.bracket[state.round :]))
    if plan.format == Format.ROUND_ROBIN:
        return 0
    tables = tables_in_a_round(
        len(plan.entries) - len(tournament.disqualifications), plan.layout.slots
    )
    return plan.deals * tables * (state.rounds - state.round)
