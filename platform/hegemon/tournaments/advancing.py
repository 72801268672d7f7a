"""Works out from the stored games where a tournament stands, and what it must play next."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta

import msgspec
from django.db import transaction
from django.utils import timezone

from arena.tournaments import Format, State, assess
from arena.tournaments.cross_table import meetings
from arena.tournaments.draw import Results
from hegemon.jobs.models import Status
from hegemon.matches.models import Game, Seat

from . import archives, brackets
from .models import Pairing, Place, Stage, Tournament

# After a review the next waits this many times as long as it took, so that they stay a small cost.
_REST_AFTER_REVIEW = 20
_MAX_PAIRINGS = 5000
_FIGURES = [field.name for field in Place._meta.fields if not (field.is_relation or field.unique)]


def review(tournament: Tournament) -> None:
    """No lock is held while thinking. If a ruling or another review comes first, this is void."""
    began = time.monotonic()
    results, forfeits = _stored_results(tournament)
    state = assess(
        tournament.plan,
        tournament.secret,
        results,
        tournament.disqualifications,
        _fingerprints(tournament),
    )
    places = list(_places(tournament, state, results, forfeits))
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
            if not state.pending:
                end(latest, Stage.FINISHED)
                latest.record(None, "finished")
        if latest.stage == Stage.FINISHED:
            archives.queue_packing(latest)
        latest.revision += 1
        latest.played = latest.reviewed = len(results)
        latest.expected = len(results) + len(state.pending) + _undrawn(latest, state)
        latest.round, latest.rounds = state.round, state.rounds
        latest.bracket = brackets.to_json(state.bracket)
        rest = timedelta(seconds=_REST_AFTER_REVIEW * (time.monotonic() - began))
        latest.review_after = timezone.now() + rest
        latest.save()


def end(tournament: Tournament, stage: Stage) -> None:
    """The caller holds its lock. From here on its secret is public, so no match may finish."""
    tournament.stage, tournament.finished = stage, timezone.now()
    tournament.save(update_fields=["stage", "finished"])
    tournament.pairings.all().delete()
    tournament.matches.cancel()
    tournament.series.end()


def has_unplayed_matches(tournament: Tournament) -> bool:
    results, _ = _stored_results(tournament)
    return bool(
        assess(tournament.plan, tournament.secret, results, tournament.disqualifications).pending
    )


def _stored_results(tournament: Tournament) -> tuple[Results, Counter[int]]:
    """With each version's forfeits. One query, so that it sees all of a match or none."""
    players = range(tournament.plan.players)
    results: defaultdict[int, list[list[int]]] = defaultdict(
        lambda: [[0 for _ in players] for _ in players]
    )
    forfeits: Counter[int] = Counter()
    seats = Seat.objects.filter(game__match__series=tournament.series_id).values_list(
        "game__match__number", "game__rotation", "number", "rank", "version", "forfeit"
    )
    for match, rotation, seat, rank, version, forfeit in seats:
        results[match or 0][rotation][seat] = rank
        forfeits[version] += bool(forfeit)
    return dict(results), forfeits


def _fingerprints(tournament: Tournament) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    games = Game.objects.filter(match__series=tournament.series_id)
    for match, fingerprint in games.values_list("match__number", "fingerprint"):
        found.setdefault(match or 0, []).append(fingerprint)
    return found


def _places(
    tournament: Tournament, state: State, results: Results, forfeits: Counter[int]
) -> Iterator[Place]:
    met = meetings(state.matches.values(), results)
    for position, row in enumerate(state.standings):
        entry = row.entry.id
        low, high = row.interval or (None, None)
        yield Place(
            tournament=tournament,
            version_id=entry,
            position=position,
            rank=row.rank,
            score=None if row.score is None else float(row.score),
            low=low,
            high=high,
            close_in_words=row.close_in_words,
            tie_break=row.tie_break,
            games=row.games,
            forfeits=forfeits[entry],
            disqualified=row.disqualified or "",
            byes=[number for number, resting in state.byes.items() if entry in resting],
            meetings_json=msgspec.to_builtins(dict(met[entry]), str_keys=True),
        )


def _line_up(tournament: Tournament, state: State) -> None:
    """Make the queue and the pairings agree with what is pending."""
    pending = {match.number: match for match in state.pending}
    unplayed = tournament.matches.filter(status__in=set(Status) - {Status.FINISHED})
    numbers = unplayed.values_list("number", flat=True)
    dropped = unplayed.filter(number__in=[number for number in numbers if number not in pending])
    dropped.cancel()  # first, so that no worker finishes one while it is being deleted
    dropped.delete()

    since = tournament.matches.filter(number__gte=min(pending, default=0))
    made = set(since.values_list("number", flat=True)) if pending else set()
    wanted = set(sorted(pending.keys() - made)[:_MAX_PAIRINGS])
    lined_up = set(tournament.pairings.values_list("number", flat=True))
    tournament.pairings.filter(number__in=lined_up - wanted).delete()
    Pairing.objects.bulk_create(
        Pairing(tournament=tournament, number=number, table=pending[number].table)
        for number in wanted - lined_up
    )


def _undrawn(tournament: Tournament, state: State) -> int:
    """The matches of the rounds to come, if nobody else is disqualified and no tie is level."""
    plan = tournament.plan
    if plan.format == Format.KNOCKOUT:
        return plan.deals * sum(map(len, state.bracket[state.round :]))
    latest = sum(match.round == state.round for match in state.matches.values())
    return latest * (state.rounds - state.round)
