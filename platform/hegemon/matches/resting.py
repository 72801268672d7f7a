"""A bot that keeps forfeiting wastes the workers and teaches its owner nothing new."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction

from arena.reports.report import Report
from hegemon.bots.models import Version
from hegemon.ladders.models import Entry, Ladder
from hegemon.lib.storage import DamagedFile
from hegemon.matches.models import Match, Seat

RECENT_GAMES = 20
MAX_FORFEITS = 10
# Entries are found by these texts, so a new wording needs a data migration.
FORFEITED = "It forfeited"
_DAMAGED_SOURCE = (
    "The site's copy of its source is missing or damaged. This is the site's fault, and it lost no "
    "game. It plays again when the operator restores the file, or when you upload it again."
)


def note_games(entry: Entry, seats: Sequence[Seat]) -> None:
    """Remember these games, and rest the entry if they call for it. The caller saves it."""
    marks = "".join("1" if seat.forfeit else "0" for seat in seats)
    entry.recent_forfeits = recent = (entry.recent_forfeits + marks)[-RECENT_GAMES:]
    reports = [seat.report for seat in seats if seat.forfeit and seat.report]
    if reports and recent.count("1") >= MAX_FORFEITS and not entry.version.bot.is_house:
        entry.rest_reason = (
            f"{FORFEITED} {recent.count('1')} of its last {len(recent)} games. "
            f"{reports[-1].summary} {reports[-1].cure}"
        )


@transaction.atomic
def note_damaged_source(version: Version) -> None:
    """Its rated matches are cancelled, so that they delay no other bot."""
    entries = Entry.objects.filter(version=version, active=True, rest_reason="")
    Ladder.objects.filter(pk__in=entries.values("ladder")).lock()
    entries.update(rest_reason=_DAMAGED_SOURCE)
    Match.objects.unfinished().rated().seating(version.pk).cancel()


def with_damaged_source() -> list[Version]:
    entries = Entry.objects.filter(active=True, rest_reason=_DAMAGED_SOURCE)
    return list(Version.objects.filter(pk__in=entries.values("version")).select_related("bot"))


def wake_restored() -> None:
    for version in with_damaged_source():
        with suppress(DamagedFile), version.open_source(), transaction.atomic():
            entries = Entry.objects.filter(version=version, rest_reason=_DAMAGED_SOURCE)
            for ladder in Ladder.objects.filter(pk__in=entries.values("ladder")).lock():
                ladder.revise()
            entries.update(rest_reason="")


def note_failed_build(match: Match, version: Version, report: Report) -> None:
    """Such a version never gets a game, so pairing would ask for one for ever."""
    if not version.bot.is_house:
        match.ladder.entries.filter(version=version).update(
            rest_reason=f"It passed its check, but does not build now. {report.summary} "
            "Upload it again to see the compiler's messages, or ask the staff what has changed."
        )
