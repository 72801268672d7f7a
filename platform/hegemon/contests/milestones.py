"""Measures each entry against each milestone: for practice, and after its deadline for the grade.

Practice is on fresh deals. Every grade is on the same deals, which come from the contest's secret.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from arena.deals import derive
from arena.seating import Dealing
from hegemon.accounts.models import User
from hegemon.bots.models import Version
from hegemon.challenges import running as challenges
from hegemon.jobs.models import Status
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused
from hegemon.matches.models import Match, Series

from . import entering
from .models import Contest, Measurement, Milestone, Registration

MAX_MILESTONES = 20


class MilestoneStatus(NamedTuple):
    """Where a team stands with a milestone."""

    milestone: Milestone
    version: Version | None
    is_grade: bool
    measurement: Measurement | None

    @property
    def is_pending(self) -> bool:
        can_play = self.version is not None and self.version.is_playable
        return can_play and not (self.measurement and self.measurement.is_complete)

    @property
    def is_met(self) -> bool:
        return self.measurement is not None and self.measurement.is_met


def takes_percent(ladder: Ladder) -> bool:
    """Where the margin between rivals counts, a share of wins would reward the wrong play."""
    return ladder.by_wins or not ladder.has_rivals


@transaction.atomic
def add(
    who: User,
    contest: Contest,
    opponent: Version | None,
    percent: int,
    deals: int,
    mean_score: float | None = None,
) -> Milestone:
    """A `mean_score` takes the place of the `percent`."""
    contest = contest.lock()
    contest.require_unconcluded()
    if contest.milestones.count() >= MAX_MILESTONES:
        raise Refused(f"A contest has at most {MAX_MILESTONES} milestones. Remove one first.")
    if opponent is None and (mean_score is None or contest.ladder.has_rivals):
        raise Refused("This target needs a house bot, and the game has none. Add one to the game.")
    if opponent and not contest.ladder.admits(opponent.bot):
        raise Refused(f"{opponent} does not play this contest's game. Choose a bot that does.")
    target = {"mean_score": mean_score} | ({"percent": percent} if mean_score is None else {})
    milestone = Milestone(contest=contest, opponent=opponent, deals=deals, **target)
    if mean_score is None and not takes_percent(contest.ladder):
        raise Refused("This game is ranked by score, and not by wins. Give a mean score.")
    if mean_score is None and contest.ladder.has_rivals and percent > 100:
        raise Refused("Nobody can beat more than 100% of their opponents. Give a lower score.")
    if str(milestone) in map(str, contest.milestones.select_related("opponent__bot")):
        raise Refused("The contest has this milestone. To change its deals, remove it first.")
    milestone.save()
    contest.record(who, f'set the milestone "{milestone}", over {milestone.extent}')
    return milestone


@transaction.atomic
def remove(who: User, milestone: Milestone) -> None:
    contest = milestone.contest.lock()
    contest.require_unconcluded()
    for series in Series.objects.filter(challenge__measurement__milestone=milestone, over=False):
        series.end()
    contest.record(who, f'removed the milestone "{milestone}"')
    milestone.delete()


def statuses(
    contest: Contest, entries: Mapping[Registration, Version | None]
) -> dict[Registration, list[MilestoneStatus]]:
    milestones = list(contest.milestones.select_related("opponent__bot"))
    measurements = Measurement.objects.filter(
        milestone__contest=contest, version__in=[entry for entry in entries.values() if entry]
    ).select_related("challenge__series")
    known = {(each.milestone_id, each.version_id, each.is_grade): each for each in measurements}
    now = timezone.now()

    def trial(registration: Registration, milestone: Milestone) -> MilestoneStatus:
        version, is_grade = entries[registration], contest.concluded or now > registration.deadline
        measurement = known.get((milestone.pk, version.pk, is_grade)) if version else None
        if measurement:
            measurement.milestone = milestone  # which knows its contest
        if version and not version.is_playable and measurement and not measurement.is_complete:
            measurement = None  # cut short by the deletion, so its score is no grade
        return MilestoneStatus(milestone, version, is_grade, measurement)

    return {team: [trial(team, milestone) for milestone in milestones] for team in entries}


def measure(contest: Contest, most_at_once: int | None = None) -> None:
    """Start what is missing, and cancel what an upload, a deadline or a ruling has outdated."""
    # Most ticks find nothing to do, and should take no lock.
    if not contest.milestones.exists() or not any(_next_steps(contest, most_at_once)):
        return
    with transaction.atomic():
        contest = contest.lock()
        outdated, due = _next_steps(contest, most_at_once)
        for series in outdated:
            series.end()
        for trial in due:
            if trial.measurement:
                _resume(trial.measurement.challenge.series)
            else:
                _start(contest, trial)


def _next_steps(
    contest: Contest, most_at_once: int | None
) -> tuple[list[Series], list[MilestoneStatus]]:
    every = (
        trial for row in statuses(contest, entering.entries(contest)).values() for trial in row
    )
    pending = [trial for trial in every if trial.is_pending]
    under_way = [trial for trial in pending if _is_under_way(trial)]
    outdated = Series.objects.filter(
        over=False, challenge__measurement__milestone__contest=contest
    ).exclude(challenge__measurement__in=[trial.measurement for trial in under_way])
    # One that waits at its owner's cap must not keep the others from their turn.
    postponed = Match.objects.filter(
        status=Status.WAITING, strikes=0, not_before__gt=timezone.now()
    )
    stuck = Measurement.objects.filter(challenge__series__in=postponed.values("series"))
    busy = len(under_way) - (stuck.filter(milestone__contest=contest).count() if under_way else 0)
    room = None if most_at_once is None else max(0, most_at_once - busy)
    waiting = (each for each in pending if not _is_under_way(each))
    return list(outdated), _in_turn(_without_game_errors(contest, waiting))[:room]


def _without_game_errors(
    contest: Contest, waiting: Iterable[MilestoneStatus]
) -> list[MilestoneStatus]:
    """One that the game's own code broke off would break again, so it waits for the operator."""
    failed = contest.ladder.matches.filter(is_rated=False).failed_by_game()
    broken = set(failed.values_list("series", flat=True))
    return [
        trial
        for trial in waiting
        if not (trial.measurement and trial.measurement.challenge.series_id in broken)
    ]


def _is_under_way(trial: MilestoneStatus) -> bool:
    return trial.measurement is not None and not trial.measurement.challenge.series.over


def _in_turn(waiting: Iterable[MilestoneStatus]) -> list[MilestoneStatus]:
    """One that broke off goes last, so that it cannot hold up the others by breaking again."""
    return sorted(
        waiting,
        key=lambda trial: (
            trial.measurement is not None,
            not trial.is_grade,
            trial.version.pk if trial.version else 0,
        ),
    )


def _start(contest: Contest, trial: MilestoneStatus) -> None:
    milestone, version = trial.milestone, trial.version
    assert version is not None
    secret, dealing = _deals_of_grades(contest, milestone) if trial.is_grade else ("", None)
    sides = version, milestone.opponent or version  # a challenge has two
    challenge = challenges.create(
        *sides, contest.ladder, milestone.deals, dealing, requested=False, secret=secret
    )
    milestone.measurements.create(version=version, is_grade=trial.is_grade, challenge=challenge)


def _deals_of_grades(contest: Contest, milestone: Milestone) -> tuple[str, Dealing]:
    """The same for all entries, so that none has better luck."""
    if first := milestone.measurements.filter(is_grade=True).first():
        return first.challenge.secret, Dealing(first.challenge.series.dealing)
    if (dealing := Dealing.of(contest.ladder.game_version.rules)) is Dealing.PAIRED:
        return contest.secret, dealing
    # Or an entry would meet each deal again at the next milestone.
    return derive(bytes.fromhex(contest.secret), f"milestone {milestone.pk}").hex(), dealing


def _resume(series: Series) -> None:
    """The deals that were played still count: an outage must not give a second chance."""
    unplayed = series.matches.filter(status__in=[Status.FAILED, Status.CANCELLED])
    unplayed.update(status=Status.WAITING, strikes=0, not_before=timezone.now())
    series.over = False
    series.save(update_fields=["over"])
