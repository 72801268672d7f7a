"""Disqualifying an entry, and taking that back."""

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from arena.tournaments.plan import Disqualification
from hegemon.accounts.models import Team, User
from hegemon.lib.refusals import Refused

from . import advancing
from .models import Place, Stage, Tournament


@transaction.atomic
def disqualify_team(team: Team, reason: str) -> None:
    for place in _places_of(team):
        _disqualify(place, reason)


@transaction.atomic
def reinstate_team(team: Team) -> list[Tournament]:
    """Returns the tournaments in which it is too late for that."""
    too_late = [place for place in _places_of(team) if not _reinstate(place)]
    for place in too_late:  # it stays out, but is no longer accused
        _disqualify(place, "The ruling was withdrawn, but too late for it to play.")
    return list(dict.fromkeys(place.tournament for place in too_late))


@transaction.atomic
def disqualify(user: User, place: Place, reason: str) -> None:
    """From this tournament alone."""
    _require_own_ruling(place.tournament)
    _disqualify(place, reason)
    place.tournament.record(user, f"disqualified {place} from", f": {reason}")


@transaction.atomic
def reinstate(user: User, place: Place) -> None:
    _require_own_ruling(place.tournament)
    if not _reinstate(place):
        raise Refused(
            f"{place.tournament} has continued without {place}, so it cannot come back. "
            "To let it play, hold another tournament."
        )
    place.tournament.record(user, f"reinstated {place} in")


def drop_deleted_entries(tournament: Tournament) -> None:
    """Otherwise its later opponents would get wins that its earlier opponents did not."""
    for place in tournament.places.filter(version__source="", disqualified=""):
        with transaction.atomic():
            _disqualify(place, "Its owner deleted it before the end.")
            tournament.record(None, f"took {place}, which its owner had deleted, out of")


def _require_own_ruling(tournament: Tournament) -> None:
    if tournament.is_final:
        raise Refused(
            "A final follows its contest's rulings. Disqualify or reinstate the team there."
        )
    if tournament.stage == Stage.CANCELLED:
        raise Refused(f"{tournament} was cancelled, and has no result to change.")


def _places_of(team: Team) -> QuerySet[Place]:
    places = Place.objects.filter(version__bot__owner=team)
    return places.exclude(tournament__stage=Stage.CANCELLED).order_by("tournament")


def _disqualify(place: Place, reason: str) -> None:
    tournament = place.tournament.lock()
    rulings = {ruling.entry: ruling for ruling in tournament.disqualifications}
    earlier = rulings.get(place.version_id)
    since = earlier.round if earlier else tournament.round
    rulings[place.version_id] = Disqualification(place.version_id, reason, since)
    tournament.disqualifications_json = msgspec.to_builtins(list(rulings.values()))
    _apply(tournament, place, reason)


def _reinstate(place: Place) -> bool:
    tournament = place.tournament.lock()
    rulings = {ruling.entry: ruling for ruling in tournament.disqualifications}
    if (ruling := rulings.pop(place.version_id, None)) is None:
        return True
    tournament.disqualifications_json = msgspec.to_builtins(list(rulings.values()))
    is_drawn_without_it = tournament.rounds > 1 and ruling.round < tournament.round
    if is_drawn_without_it or (tournament.is_over and advancing.has_unplayed_matches(tournament)):
        return False
    _apply(tournament, place, reason="")
    return True


def _apply(tournament: Tournament, place: Place, reason: str) -> None:
    tournament.revision += 1
    tournament.save()
    Place.objects.filter(pk=place.pk).update(disqualified=reason)
    if tournament.started:
        advancing.review(tournament)
