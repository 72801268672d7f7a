"""A contest's practice ladder: who is on it, and its frozen table."""

from django.db import transaction

from hegemon.ladders.entries import update_entries
from hegemon.ladders.models import ENTRY_TOTALS, Entry, Rating
from hegemon.rankings import publishing
from hegemon.rankings.totals import count_new_matches
from hegemon.uploads.checks import queue_check_for_new_sizes

from .models import Contest, FrozenTotals, Registration


def update_ladder(registration: Registration) -> None:
    """A team's bots practise while it has members and is not disqualified."""
    plays = not registration.disqualified and registration.members.exists()
    # All the bots' locks come before the ladder's, as they do when a check ends.
    for bot in [bot.lock() for bot in registration.team.bots.order_by("pk")]:
        bot.ladders.set([registration.contest.ladder_id] if plays else [])
        update_entries(bot)
        if bot.current:
            queue_check_for_new_sizes(bot.current)


def close_ladder(contest: Contest) -> None:
    """Cancel the future games, and publish the table of those that were played."""
    [ladder] = contest.ladder.row().lock()
    ladder.matches.all().unfinished().rated().cancel()
    while ladder.matches.all().uncounted().exists():
        count_new_matches(ladder)
    publishing.refit(ladder)


@transaction.atomic
def freeze_if_due(contest: Contest) -> None:
    contest = contest.lock()
    if contest.has_frozen_table or not contest.is_frozen:
        return
    [ladder] = contest.ladder.row().lock()
    disqualified = _disqualified_teams(contest)

    def fields(entry: Entry) -> dict[str, int]:
        bot = entry.version.bot
        # A team that is reinstated during the freeze must come back to the frozen table.
        is_struck = bot.owner_id in disqualified and bot.current_id == entry.version_id
        totals = {name: getattr(entry, name) for name in ENTRY_TOTALS}
        return totals | {"active": entry.active or (is_struck and not bot.withdrawn)}

    entries = ladder.entries.select_related("version__bot").defer("tallies")
    FrozenTotals.objects.create(
        contest=contest,
        entries={entry.pk: fields(entry) for entry in entries},
        pairs=publishing.rows_of(ladder),
    )
    contest.has_frozen_table = True
    contest.save(update_fields=["has_frozen_table"])
    publish_frozen_table(contest)
    contest.record(None, "froze the table")


def publish_frozen_table(contest: Contest) -> None:
    """The caller holds the contest's lock."""
    totals = FrozenTotals.objects.get(contest=contest)
    ladder, disqualified = contest.ladder, _disqualified_teams(contest)
    entries = [
        entry
        for entry in ladder.entries.select_related("version__bot").defer("tallies")
        if str(entry.pk) in totals.entries
    ]
    for entry in entries:
        entry.scored = 0  # a table that was frozen long ago has no scores
        for name, value in totals.entries[str(entry.pk)].items():
            setattr(entry, name, value)
        entry.active &= entry.version.bot.owner_id not in disqualified
    ratings = publishing.rate(ladder, entries, totals.pairs)
    for rating in ratings:
        rating.frozen = True
    ladder.ratings.filter(frozen=True).delete()
    Rating.objects.bulk_create(ratings)


def drop_frozen_table(contest: Contest) -> None:
    """The caller holds the contest's lock."""
    FrozenTotals.objects.filter(contest=contest).delete()
    contest.ladder.ratings.filter(frozen=True).delete()
    contest.has_frozen_table = False
    contest.save(update_fields=["has_frozen_table"])


def _disqualified_teams(contest: Contest) -> set[int]:
    return set(contest.registrations.exclude(disqualified="").values_list("team", flat=True))
