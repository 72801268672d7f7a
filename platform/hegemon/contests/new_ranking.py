"""A running contest whose game now has other sides, or another ranking. Its organisers choose."""

from django.db import transaction

from hegemon.accounts.models import User
from hegemon.lib.refusals import Refused
from hegemon.matches.models import Series
from hegemon.rankings import reranking

from . import milestones, practice
from .changes import changing
from .grades import latest_final
from .models import Contest, FrozenTotals, Measurement
from .previews import Consent


def adopt(who: User, contest: Contest, consent: Consent | None = None) -> None:
    with changing(who, contest, consent) as change:
        contest, ladder = change.contest, change.contest.ladder
        _require_choice(contest)
        keeps_games = reranking.keeps_its_games(ladder)
        reranking.change(ladder)
        ladder.refresh_from_db()
        if keeps_games and contest.has_frozen_table:
            rows = reranking.recounted_rows(ladder, until=contest.freezes)
            FrozenTotals.objects.filter(contest=contest).update(pairs=rows)
            practice.publish_frozen_table(contest)
        elif contest.has_frozen_table:
            practice.drop_frozen_table(contest)
            practice.freeze_if_due(contest)

        # Or teams that are measured before and after the change would be graded by different rules.
        measurements = Measurement.objects.filter(milestone__contest=contest)
        for series in Series.objects.filter(challenge__measurement__in=measurements, over=False):
            series.end()
        measurements.delete()
        if not milestones.takes_percent(ladder):
            change.warnings += [
                f'"{each}" still counts wins. You can replace it with a mean score.'
                for each in contest.milestones.filter(mean_score=None)
            ]
        if final := latest_final(contest):
            change.warnings.append(
                f"The grades keep the ranks of {final} until another final ends."
            )
        change.record("changed to the game's new ranking")


@transaction.atomic
def decline(who: User, contest: Contest) -> None:
    _require_choice(contest := contest.lock())
    Contest.objects.filter(pk=contest.pk).update(keeps_ranking=True)
    contest.record(who, "kept the ranking that the contest began with")


def _require_choice(contest: Contest) -> None:
    contest.require_unconcluded()
    if not reranking.is_outdated(contest.ladder):
        raise Refused(f"{contest} already has the ranking of its game.")
