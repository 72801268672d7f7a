"""When an account is deleted, it leaves its contests, and the grades that it earned stay."""

from django.dispatch import receiver
from django.utils import timezone

from hegemon.accounts.deletion import account_closing, teams_with_only
from hegemon.accounts.models import User

from . import entering, membership
from .models import Member, new_code


@receiver(account_closing)
def leave_contests(user: User, **_: object) -> None:
    for team in teams_with_only(user):
        entering.keep_graded_entry(team)
    for member in Member.objects.filter(user=user).select_related("contest"):
        member.contest.record(None, f"noted that {member} deleted their account")
        is_graded = timezone.now() > (member.registration or member.contest).deadline
        if member.name or member.student_id or is_graded or member.contest.concluded:
            # A roster's line and a grade are the organisers' record. The old link must end.
            member.name, member.invitation, member.made_account = str(member), new_code(), False
            member.save(update_fields=["name", "invitation", "made_account"])
        else:
            membership.hand_on_extension(member)
            member.delete()
