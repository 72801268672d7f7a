"""When an account is deleted, it leaves its contests, and the grades that it earned stay.

So does the work that it handed in, for as long as a grade may be questioned.
"""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from hegemon.accounts.deletion import account_closing, team_abandoned, teams_with_only
from hegemon.accounts.models import Team, User
from hegemon.bots.models import Version

from . import entering, membership
from .models import Member, Registration, new_code

EVIDENCE_TIME = timedelta(days=365)


def evidence(user: User) -> dict[Version, datetime]:
    """What would outlast this account in the hands of organisers, and until when."""
    held: dict[Version, datetime] = {}
    for team in Registration.objects.filter(team__in=teams_with_only(user)):
        entry, until = _handed_in(team), team.deadline + EVIDENCE_TIME
        own = Version.objects.filter(bot__owner=team.team_id).exclude(source="").order_by("pk")
        graded = Q(pk=entry and entry.pk) | Q(places__tournament__is_final=True)
        if until > timezone.now():
            held |= dict.fromkeys(own.filter(graded | Q(submission__isnull=False)), until)
    return held


@transaction.atomic
def delete_old_evidence() -> None:
    expired = Version.objects.filter(held_until__lt=timezone.now())
    abandoned = list(Team.objects.filter(pk__in=expired.values("bot__owner"), members=None))
    expired.update(held_until=None)
    for team in abandoned:
        team_abandoned.send(Team, team=team)


def _handed_in(team: Registration) -> Version | None:
    """Until it is due, an entry is its author's to take back."""
    is_due = timezone.now() > team.on_time_until or team.disqualified
    return entering.candidate_entries(team.contest).get(team) if is_due else None


@receiver(account_closing)
def leave_contests(user: User, **_: object) -> None:
    for team in Registration.objects.filter(team__in=teams_with_only(user)).order_by("contest"):
        team.contest = team.contest.lock()
        team.chosen = _handed_in(team)  # so that its grade outlasts its source
        team.save(update_fields=["chosen"])
    held = evidence(user)
    for version, until in held.items():
        Version.objects.filter(pk=version.pk).update(held_until=until)
    graded = {version.bot.contest for version in held}
    for member in Member.objects.filter(user=user).select_related("contest"):
        member.contest.record(None, f"noted that {member} deleted their account")
        is_over = timezone.now() > (member.registration or member.contest).deadline
        is_graded = is_over or member.contest.concluded or member.contest in graded
        if member.name or member.student_id or is_graded:
            # A roster's line and a grade are the organisers' record. The old link must end.
            member.name, member.invitation, member.made_account = str(member), new_code(), False
            member.save(update_fields=["name", "invitation", "made_account"])
        else:
            membership.hand_on_extension(member)
            member.delete()
