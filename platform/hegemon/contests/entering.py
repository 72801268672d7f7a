"""Uploading to a contest, and which version is a team's entry."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import BinaryIO

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from arena.bundles.bundle import BundleLimits
from hegemon.accounts.models import User
from hegemon.bots.models import Bot, Version
from hegemon.lib.refusals import Refused
from hegemon.lib.times import as_utc_text
from hegemon.uploads import owner_actions, receiving

from . import arrivals, joining, practice
from .models import Contest, Member, Registration

# An upload that arrived in time has no row until it is unpacked and stored.
STORING_TIME = timedelta(seconds=30)


def upload(
    user: User,
    contest: Contest,
    name: str,
    file: BinaryIO,
    file_name: str,
    *,
    bot: Bot | None = None,
) -> Version:
    arrived = timezone.now()
    if arrived < contest.opens:
        raise Refused(f"{contest} opens at {as_utc_text(contest.opens)}.", HTTPStatus.FORBIDDEN)
    registration = joining.registration_of(user, contest, arrived)
    _require_in_time(registration, arrived)
    terms = receiving.UploadTerms(
        registration.team,
        arrived,
        limits_of(contest),
        contest.languages,
        contest.ladder.model_names,
    )
    version = receiving.upload(
        user, name, file, file_name, bot=bot, ladders=[contest.ladder], terms=terms
    )
    with transaction.atomic():  # a ruling may have come while it was being stored
        practice.update_ladder(contest.lock().registrations.get(pk=registration.pk))
    return version


def limits_of(contest: Contest) -> BundleLimits:
    most = min(contest.upload_mib, settings.BUNDLE_LIMITS.upload_mib)
    return replace(settings.BUNDLE_LIMITS, upload_mib=most)


@transaction.atomic
def choose_entry(user: User, registration: Registration, version: Version | None) -> None:
    """The entry also plays in practice. With None, it is again the latest version that passed."""
    registration.contest.lock()
    registration.refresh_from_db()
    _require_in_time(registration, timezone.now())
    if version is not None and not version.is_playable:
        raise Refused(f"{version} has not passed its check. Choose a version that has.")
    if version is not None:
        owner_actions.play_version(version)
    else:
        # All the bots' locks come before the ladder's, as they do when a check ends.
        for bot in [bot.lock() for bot in registration.team.bots.order_by("pk")]:
            owner_actions.play_latest(bot)
    registration.chosen = version
    registration.save(update_fields=["chosen"])
    choice = version or "its latest version that passed"
    registration.contest.record(user, f"made {choice} the entry of {registration}")


def may_choose_entry(registration: Registration) -> bool:
    is_over = timezone.now() > registration.deadline or registration.contest.concluded
    return not is_over and not registration.disqualified


def entries(contest: Contest) -> dict[Registration, Version | None]:
    """Every team that has members, with its entry. A disqualified team has none."""
    candidates = candidate_entries(contest)
    return {team: None if team.disqualified else each for team, each in candidates.items()}


def candidate_entries(contest: Contest) -> dict[Registration, Version | None]:
    """As `entries`, but as if nobody were disqualified."""
    passed = arrivals.in_time(contest).filter(status=Version.Verdict.PASSED).exclude(source="")
    own = passed.filter(bot__owner=OuterRef("team")).values("pk")
    registrations = _with_members(contest).annotate(
        entry=Coalesce(
            Subquery(own.filter(pk=OuterRef("chosen"))[:1]), Subquery(own.filter(set_aside="")[:1])
        )
    )
    versions = Version.objects.select_related("bot", "submission").in_bulk(
        [each.entry for each in registrations if each.entry]
    )
    return {each: versions.get(each.entry) for each in registrations}


def entries_on_record(contest: Contest) -> dict[Registration, Version | None]:
    """As `entries`, with those that were deleted after their deadline and can play no more."""
    held = Version.objects.filter(chosen_by__contest=contest, chosen_by__disqualified="", source="")
    deleted = {version.bot.owner_id: version for version in held.select_related("bot")}
    return {team: entry or deleted.get(team.team_id) for team, entry in entries(contest).items()}


def unsettled(contest: Contest) -> dict[Registration, str]:
    """The teams whose entry can still change, each with the reason."""
    checking = Version.objects.filter(status=Version.Verdict.CHECKING).exclude(source="")
    in_contest = checking.filter(bot__owner__registration__contest=contest)
    waiting = set(in_contest.values_list("bot__owner", flat=True))
    reasons, questions = {}, arrivals.questions(contest)
    for registration in _with_members(contest).filter(disqualified=""):
        if not contest.concluded and (reason := why_still_open(registration.deadline)):
            reasons[registration] = reason
        elif registration.team_id in waiting:
            reasons[registration] = "has an upload whose check is not over"
        elif registration in questions:
            reasons[registration] = questions[registration].text
    return reasons


def late_uploads(contest: Contest) -> QuerySet[Version]:
    """Those that arrived after their team's deadline as it now stands."""
    late = arrivals.uploads(contest).filter(arrivals.IS_TOO_LATE)
    return late.filter(bot__owner__registration__in=_with_members(contest))


def last_in_vain(
    contest: Contest, entries: Mapping[Registration, Version | None]
) -> dict[int | None, Version]:
    """By team id, its last upload that cannot be an entry, unless its entry came later."""
    in_vain = Q(status=Version.Verdict.FAILED) | arrivals.IS_TOO_LATE | arrivals.IS_VOID
    uploads = arrivals.uploads(contest).filter(in_vain | ~Q(set_aside="")).order_by("uploaded")
    since = {team.team_id: entry.uploaded for team, entry in entries.items() if entry}
    last = {
        team: pk
        for team, pk, uploaded in uploads.values_list("bot__owner", "pk", "uploaded")
        if uploaded >= since.get(team, uploaded)
    }
    versions = Version.objects.select_related("bot", "submission").in_bulk(last.values())
    return {version.bot.owner_id: version for version in versions.values()}


def contests_open_to(user: User) -> list[Contest]:
    """The contests to which this person can upload now."""
    places = Member.objects.filter(user=user).select_related("contest", "registration__contest")
    return [member.contest for member in places.order_by("contest__deadline") if member.may_upload]


def why_still_open(deadline: datetime) -> str:
    """Why an upload for this deadline can yet appear. Empty if none can."""
    if timezone.now() <= deadline:
        return f"may upload until {as_utc_text(deadline)}"
    if timezone.now() <= deadline + STORING_TIME:
        return f"may have a last upload on its way, for up to {STORING_TIME.seconds} seconds"
    return ""


def _with_members(contest: Contest) -> QuerySet[Registration]:
    has_members = Exists(Member.objects.filter(registration=OuterRef("pk")))
    return contest.registrations.filter(has_members).select_related("team").order_by("team__name")


def _require_in_time(registration: Registration, moment: datetime) -> None:
    if registration.disqualified:
        problem = f"{registration} is disqualified: {registration.disqualified}"
    elif moment > registration.deadline or registration.contest.concluded:
        problem = (
            f"The deadline was {as_utc_text(registration.deadline)}. An organiser can extend it."
        )
    else:
        return
    raise Refused(problem, HTTPStatus.FORBIDDEN)
