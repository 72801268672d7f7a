"""Uploading to a contest, and which version is a team's entry."""

from dataclasses import replace
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import BinaryIO

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from hegemon.accounts.models import User
from hegemon.bots import uploads
from hegemon.bots.models import Version
from hegemon.refusals import Refused

from . import teams
from .models import Contest, Registration

# An upload that arrived in time has no row until it is unpacked and stored.
STORING_TIME = timedelta(seconds=30)


def upload(user: User, contest: Contest, name: str, file: BinaryIO, file_name: str) -> Version:
    arrived = timezone.now()
    if arrived < contest.opens:
        raise Refused(f"{contest} opens at {spelled(contest.opens)}.", HTTPStatus.FORBIDDEN)
    registration = teams.registration_of(user, contest)
    _require_in_time(registration, arrived)
    most = min(contest.upload_mib, settings.BUNDLE_LIMITS.upload_mib)
    limits = replace(settings.BUNDLE_LIMITS, upload_mib=most)
    terms = uploads.Terms(registration.team, arrived, limits, contest.languages)
    return uploads.upload(user, name, file, file_name, ladders=[contest.ladder], terms=terms)


@transaction.atomic
def choose_entry(user: User, registration: Registration, version: Version | None) -> None:
    """With None, the entry is again the latest version that passed."""
    _require_in_time(registration, timezone.now())
    if version is not None and not version.is_playable:
        raise Refused(f"{version} has not passed its check. Choose a version that has.")
    registration.chosen = version
    registration.save(update_fields=["chosen"])
    choice = version or "its latest version that passed"
    registration.contest.record(user, f"made {choice} the entry of {registration}")


def entries(contest: Contest) -> dict[Registration, Version | None]:
    """Every team, with its entry if it has one that can play."""
    registrations = list(contest.registrations.select_related("team").order_by("team__name"))
    in_time: dict[int | None, list[Version]] = {each.team_id: [] for each in registrations}
    deadlines: dict[int | None, datetime] = {each.team_id: each.deadline for each in registrations}
    passed = Version.objects.filter(bot__owner__in=in_time, status=Version.Verdict.PASSED)
    for version in passed.exclude(source="").select_related("bot").order_by("uploaded", "id"):
        if version.uploaded <= deadlines[version.bot.owner_id]:
            in_time[version.bot.owner_id].append(version)

    def entry(registration: Registration) -> Version | None:
        versions = [] if registration.disqualified else in_time[registration.team_id]
        chosen = [version for version in versions if version.pk == registration.chosen_id]
        return next(reversed(chosen or versions), None)

    return {registration: entry(registration) for registration in registrations}


def unsettled(contest: Contest) -> dict[Registration, str]:
    """The teams whose entry can still change, each with the reason."""
    checking = Version.objects.filter(status=Version.Verdict.CHECKING).exclude(source="")
    in_contest = checking.filter(bot__owner__registration__contest=contest)
    waiting = set(in_contest.values_list("bot__owner", flat=True))
    reasons = {}
    for registration in contest.registrations.filter(disqualified="").select_related("team"):
        if timezone.now() <= registration.deadline:
            reasons[registration] = f"may upload until {spelled(registration.deadline)}"
        elif timezone.now() <= registration.deadline + STORING_TIME:
            reasons[registration] = "may have a last upload on its way"
        elif registration.team_id in waiting:
            reasons[registration] = "has an upload whose check is not over"
    return reasons


def spelled(moment: datetime) -> str:
    """For messages and the log, which have no reader's zone to go by."""
    return f"{moment.astimezone(timezone.get_fixed_timezone(0)):%Y-%m-%d %H:%M:%S} UTC"


def _require_in_time(registration: Registration, moment: datetime) -> None:
    if registration.disqualified:
        problem = f"{registration} is disqualified: {registration.disqualified}"
    elif moment > registration.deadline or registration.contest.concluded:
        problem = f"The deadline was {spelled(registration.deadline)}. An organiser can extend it."
    else:
        return
    raise Refused(problem, HTTPStatus.FORBIDDEN)
