"""When each upload arrived, as far as that is known, and what is left to ask the organisers.

Only facts are stored. Whether an upload is late is worked out here, from the terms now in force,
so it does not matter whether it was loaded before or after they were set.
"""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from django.db.models import Case, F, Func, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce, Greatest, Least

from hegemon.bots.models import Version

from .models import UNTIMED, Contest, Registration, Submission, Timing

LAST_FIRST = ("-arrived", "-uploaded", "-pk")
IS_TOO_LATE = Q(arrived__gt=F("closes"))
IS_VOID = Q(submission__timing=Timing.VOID)


class Question(NamedTuple):
    text: str
    """It follows the team's name."""
    submissions: list[Submission]


def uploads(contest: Contest) -> QuerySet[Version]:
    """With `arrived`. Where no time is known, that is the latest at which it would still count."""

    def extended(moment: datetime) -> Func:
        extension = Coalesce("bot__owner__registration__extension", Value(moment))
        return Greatest(extension, Value(moment))

    closes, due = extended(contest.deadline), extended(contest.on_time_until)
    arrived = Case(
        When(submission__timing=Timing.ON_TIME, then=Least("uploaded", due)),
        When(submission__timing__in=UNTIMED, then=Least("uploaded", closes)),
        default="uploaded",
    )
    own = Version.objects.filter(bot__owner__registration__contest=contest)
    return own.alias(closes=closes, arrived=arrived)


def in_time(contest: Contest) -> QuerySet[Version]:
    """Those that can be an entry if they pass, the last first."""
    return uploads(contest).exclude(IS_TOO_LATE | IS_VOID).order_by(*LAST_FIRST)


def of(version: Version) -> datetime | str:
    """Its time, or else what is known in words."""
    submission = getattr(version, "submission", None)
    return submission.timing if submission and submission.timing in UNTIMED else version.uploaded


def is_assumed(version: Version) -> bool:
    return hasattr(version, "submission") and version.submission.timing == Timing.ASSUMED


def read_again(contest: Contest) -> None:
    """After its time zone has changed."""
    timed = contest.submissions.filter(timing=Timing.TIMED, is_answered=False)
    for submission in timed.exclude(stated=None).select_related("version"):
        submission.set_arrival(submission.stated_arrival())


def questions(contest: Contest) -> dict[Registration, Question]:
    """The teams whose grade depends on something that no download has said."""
    doubtful = contest.submissions.filter(timing__in=[*UNTIMED, Timing.ASSUMED])
    owners = doubtful.values("version__bot__owner")
    teams = contest.registrations.filter(team__in=owners, disqualified="").exclude(members=None)
    if not (teams := teams.select_related("team").order_by("pk")):
        return {}
    usable = ~Q(status=Version.Verdict.FAILED) & (
        Q(source__gt="", set_aside="") | Q(chosen_by__isnull=False)
    )
    candidates, assumed = defaultdict(list), defaultdict(list)
    for version in in_time(contest).filter(usable).select_related("bot", "submission"):
        candidates[version.bot.owner_id].append(version)
    if not contest.concluded:  # then its grades stand until an organiser corrects them
        for version in uploads(contest).filter(usable, submission__timing=Timing.ASSUMED):
            assumed[version.bot.owner_id].append(version.submission)

    def ask(team: Registration) -> Question | None:
        if made_up := assumed[team.team_id]:
            return Question("has a submission whose time an earlier release made up", made_up)
        versions = candidates[team.team_id]
        pinned = [version for version in versions if version.pk == team.chosen_id]
        return _question(team, *pinned or versions) if versions else None

    return {team: question for team in teams if (question := ask(team))}


def _question(team: Registration, entry: Version, *others: Version) -> Question | None:
    if isinstance(of(entry), datetime):
        return None
    own = entry.submission
    loaded = (each.submission for each in others if hasattr(each, "submission"))
    rivals = [
        each
        for each in loaded
        if each.version
        and each.version.digest != entry.digest
        and not (each.member_id == own.member_id and each.loaded < own.loaded)
    ]
    if rivals:
        return Question("has several submissions, and the last is not known", [own, *rivals])
    if own.timing == Timing.ON_TIME or own.loaded <= team.on_time_until:
        return None
    if own.timing == Timing.LATE:
        return Question("has a submission that is marked late, but has no time", [own])
    return Question("has a submission that has no time", [own])
