"""What a ladder does when its game's own code fails, which is no bot's fault.

It waits longer after each failure, so that other games keep the workers. A failed match does not
count, so a bot could gain by making the game fail when it is losing: a bot that the failures follow
is held. While no game finishes at all, bots rest one by one.
"""

from collections import Counter
from datetime import timedelta
from math import comb
from statistics import fmean
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from hegemon.jobs.models import Status
from hegemon.ladders.models import HELD, REST_REASON, Entry, Ladder

from .models import Match, MatchQuerySet
from .resting import FORFEITED

ERRORS_BEFORE_A_REST = 3
_RECENT_MATCHES, _RECENT_FAILURES = 5000, 100
_TOO_RARE_FOR_CHANCE = 0.01
_MAX_PAUSE_SECONDS = 600
_NOBODY_WAITS = Q(is_rated=True) | Q(series__over=True)


class _Failure(NamedTuple):
    seated: set[int]
    last_to_answer: set[int]
    """Bots' ids, so that a new version does not start with a clean record."""


@transaction.atomic
def note(match: Match) -> None:
    """For a rated match."""
    [ladder] = match.ladder.row().lock()
    if ladder.retired or ladder.game_version_id != match.game_version_id:  # fixed while it ran
        return
    errors = ladder.game_errors_in_a_row + 1
    pause = timedelta(seconds=min(2**errors, _MAX_PAUSE_SECONDS))
    ladder.row().update(game_errors_in_a_row=errors, paused_until=timezone.now() + pause)
    ladder.matches.filter(status=Status.WAITING, is_rated=True).cancel()
    Match.objects.filter(pk=match.pk).update(failed_after=match.failed_after)

    seated = ladder.entries.filter(version__in=match.slots, rest_reason="")
    chances = _chances_of_bad_luck(ladder, match)
    peoples = seated.exclude(version__bot__owner=None).order_by("games")
    suspect = min(peoples or seated, key=lambda entry: chances[entry.version.bot_id], default=None)
    if peoples and suspect and chances[suspect.version.bot_id] < _TOO_RARE_FOR_CHANCE:
        seated.filter(pk=suspect.pk).update(rest_reason=HELD)
    elif suspect and errors % ERRORS_BEFORE_A_REST == 0:
        seated.filter(pk=suspect.pk).update(rest_reason=REST_REASON)


def _chances_of_bad_luck(ladder: Ladder, match: Match) -> dict[int, float]:
    """For each of the match's bots: how likely it is that a game which failed at random would
    fail as often in its matches, or as often right after its answers."""
    bot_of = dict(ladder.entries.values_list("version", "version__bot"))

    def bots(versions: list[int] | None) -> set[int]:
        return {bot_of[version] for version in versions or () if version in bot_of}

    played = ladder.matches.filter(is_rated=True, game_version=match.game_version_id)
    finished = played.filter(status=Status.FINISHED).order_by("-id").values_list("slots", flat=True)
    failed = played.failed_by_game().order_by("-id").values_list("slots", "failed_after")
    failures = [
        _Failure(bots(slots), bots(after) or bots(slots))
        for slots, after in [(match.slots, match.failed_after), *failed[:_RECENT_FAILURES]]
    ]
    tables = [*map(bots, finished[:_RECENT_MATCHES]), *(each.seated for each in failures)]
    matches = Counter(bot for table in tables for bot in table)
    chances = {}
    for bot in failures[0].seated:
        own, share = [each for each in failures if bot in each.seated], matches[bot] / len(tables)
        by_turn = fmean(len(each.last_to_answer) / len(each.seated) for each in own)
        followed = sum(bot in each.last_to_answer for each in own)
        chance = min(
            _at_least(len(own), len(failures), share),
            _at_least(followed, len(failures), share * by_turn),
        )
        chances[bot] = chance if len(own) >= ERRORS_BEFORE_A_REST else 1
    return chances


def _at_least(hits: int, tries: int, p: float) -> float:
    return sum(comb(tries, k) * p**k * (1 - p) ** (tries - k) for k in range(hits, tries + 1))


def held(game: str) -> list[Entry]:
    """Also those that rest. A bot that fails every match rests before it could be held."""
    entries = Entry.objects.filter(ladder__game=game, rest_reason__in=(HELD, REST_REASON))
    return list(entries.filter(active=True).select_related("version__bot", "ladder"))


def unmended() -> MatchQuerySet:
    """The matches that a game has failed, except those of a version that is no longer played."""
    is_replaced = Q(ladder__retired=True) | ~Q(game_version=F("ladder__game_version"))
    is_past = Q(ladder__practice_for__concluded=True) | (is_replaced & _NOBODY_WAITS)
    return Match.objects.failed_by_game().exclude(is_past)


def forget(ladder: Ladder) -> None:
    """Once its game has another version. The caller holds the ladder's lock."""
    ladder.row().update(game_errors_in_a_row=0, paused_until=None)
    # Forfeits too may have come from the old version's faults. If not, the bot soon rests again.
    resting = Q(rest_reason__in=(REST_REASON, HELD)) | Q(rest_reason__startswith=FORFEITED)
    ladder.entries.filter(resting).update(rest_reason="", recent_forfeits="")
    ladder.matches.filter(_NOBODY_WAITS).failed_by_game().cancel()
    ladder.revise()
