"""A new version that forfeits in real games gives way to the last good one."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from hegemon.bots.models import Bot, Version
from hegemon.ladders.entries import update_entries
from hegemon.ladders.models import Entry, Ladder

from .checks import queue_check_for_new_sizes

MIN_FORFEITS = 3
_FORFEITS_OFTEN = Q(games__lte=20 * F("forfeits"))  # 5% of its games; also true with no games


def replace_failing_versions() -> None:
    for entry in _failing().select_related("version__bot"):
        _go_back(entry.pk, entry.version.bot)


def _failing() -> QuerySet[Entry]:
    good = _good(OuterRef("ladder"), OuterRef("version__bot"), OuterRef("version__number"))
    on_trial = Entry.objects.filter(active=True, ladder__retired=False, version__is_on_trial=True)
    return on_trial.filter(_FORFEITS_OFTEN, Exists(good), forfeits__gte=MIN_FORFEITS)


def _good(
    ladder: Ladder | OuterRef, bot: Bot | OuterRef, before: int | OuterRef
) -> QuerySet[Entry]:
    earlier = Entry.objects.filter(ladder=ladder, version__bot=bot, version__number__lt=before)
    able = earlier.filter(rest_reason="", version__set_aside="").exclude(version__source="")
    return able.exclude(_FORFEITS_OFTEN)


@transaction.atomic
def _go_back(entry_id: int, bot: Bot) -> None:
    contest = bot.contest and bot.contest.lock()  # a contest's lock comes before its bots'
    bot = bot.lock()
    if (entry := _failing().filter(pk=entry_id).first()) is None:  # its owner was quicker
        return
    failing = entry.version
    if contest and not _may_change_entry(contest, failing):
        Version.objects.filter(pk=failing.pk).update(is_on_trial=False)
        return
    bot.current = _good(entry.ladder, bot, failing.number).latest("version__number").version
    bot.save(update_fields=["current"])
    reason = (
        f"{failing} forfeited {entry.forfeits} of its {entry.games} games on {entry.ladder}, "
        f"so the site went back to v{bot.current.number}."
    )
    skipped = bot.versions.filter(number__gt=bot.current.number, number__lte=failing.number)
    skipped.filter(status=Version.Verdict.PASSED).update(set_aside=reason, is_on_trial=False)
    update_entries(bot)
    queue_check_for_new_sizes(bot.current)
    if contest:
        contest.record(None, f"set aside a version of {bot.owner}: {reason}")


def _may_change_entry(contest: Any, version: Version) -> bool:
    """Only while the team can still answer it, and never what an organiser loaded for them."""
    team = contest.registrations.get(team=version.bot.owner)
    is_loaded = hasattr(version, "submission")
    return not (is_loaded or contest.concluded or timezone.now() > team.deadline)
