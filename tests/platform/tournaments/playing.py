"""Tournaments played on paper: the lower a version's id, the better it does."""

from django.db import transaction

from hegemon.bots.models import Version
from hegemon.jobs.models import Capacity, Status
from hegemon.tournaments import running
from hegemon.tournaments.models import Stage, Tournament
from hegemon_kit.rules import rank
from tests.platform import making


def tick(tournament, workers=1):
    running.advance(Tournament.objects.get(pk=tournament.pk), Capacity(workers))
    tournament.refresh_from_db()


def waiting(tournament):
    return list(tournament.matches.filter(status=Status.WAITING).order_by("number"))


def lowest_id_wins(match):
    return rank([-version for version in match.slots], ())


@transaction.atomic
def finish(match, ranks=lowest_id_wins, **options):
    versions = Version.objects.select_related("bot").in_bulk(match.slots)
    table = [versions[version] for version in match.slots]
    making.finished_match(match.ladder, table, ranks(match), match=match, **options)


def play_out(tournament, ranks=lowest_id_wins, until_round=None):
    """To its end, but for packing the archive; or until that round is drawn."""
    tick(tournament, workers=50)
    while tournament.stage == Stage.RUNNING and tournament.round != until_round:
        matches = waiting(tournament)
        assert matches, "the tournament has stalled"
        for match in matches:
            finish(match, ranks)
        tick(tournament, workers=50)
    return tournament
