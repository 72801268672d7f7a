"""Keeps a little work waiting on each ladder: enough to last until the next tick or two."""

import math
import random
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from statistics import fmean

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from arena.cores import SLOW_SECONDS
from arena.ratings.case_choice import choose_cases
from arena.ratings.pairing import Lineup, choose_tables, is_settled
from arena.ratings.records import PROVISIONAL_GAMES, Entrant, Estimate
from hegemon.jobs.models import Capacity, Priority
from hegemon.ladders import time_estimates
from hegemon.ladders.models import Entry, Ladder
from hegemon.matches.models import Match
from hegemon.matches.queueing import QueueFeeder
from hegemon.remote.models import Connection
from sandbox.options import pool_size

from .dealing import Dealer

# Slow bots share time with the quick ones by head count, but a few must not wait for ever.
_MIN_SLOW_SHARE = 0.25
# A container takes about 0.2 s to start. A table that needs new ones plays for longer than that.
_MIN_SECONDS_A_COLD_SEAT = 0.45
# They hold no worker, so nothing else would stop money from going on games that tell nothing new.
_MATCHES_AT_ONCE_WITH_A_MODEL = 4


def queue_matches(ladder: Ladder, capacity: Capacity) -> None:
    trickle_due = timezone.now() > ladder.paired_at + timedelta(seconds=settings.TRICKLE_SECONDS)
    if not capacity.workers or (ladder.idle and not trickle_due):
        return
    if ladder.paused_until and timezone.now() < ladder.paused_until:
        return
    field = _Field.of(ladder)
    if field.is_settled():
        # Unless it was revised meanwhile, or newcomers are yet to be counted.
        ladder.row().filter(revision=ladder.rated_revision).update(
            idle=True, settled=_is_sure(ladder)
        )
        if trickle_due and not field.queued:
            _feed(ladder, field, capacity, max_tables=1)
        return

    if ladder.is_remote:
        if any(free > 0 for free in field.room.values()):
            _feed(ladder, field, capacity)
        return
    slow = {version for version in field.entries if field.is_slow(version) or version in field.room}
    quick = field.without(slow)
    if not slow or quick.is_settled():
        _feed(ladder, field, capacity, is_slow_lane=bool(slow))
        return
    # Quick bots get a lane of their own, where they never wait behind a slow one.
    slow_share = max(len(slow) / len(field.entries), _MIN_SLOW_SHARE)
    _feed(ladder, quick, capacity, weight=1 - slow_share)
    unplayed = [version for version, entry in quick.entries.items() if not entry.games]
    _feed(ladder, field.without(unplayed), capacity, weight=slow_share, is_slow_lane=True)


def _is_sure(ladder: Ladder) -> bool:
    """A ladder is also idle when its bots cannot play. Only a resting one may be left unsure."""
    listed = ladder.ratings.filter(frozen=False, rank__isnull=False).order_by(ladder.best_first)
    lines = list(listed.values_list("games", "entry__rest_reason"))
    needed = lines[:1] + [line for line in lines if not line[1]]
    return bool(needed) and all(games >= PROVISIONAL_GAMES for games, _ in needed)


@dataclass
class _Field:
    ladder: Ladder
    entries: dict[int, Entry]
    """Those that may be paired, by version."""
    paces: time_estimates.Paces
    estimates: dict[int, Estimate]
    queued: list[Match]
    """The rated matches that the estimates do not yet know of."""
    exhausted: list[tuple[int, int]]
    room: dict[int, int]
    """By version that is remote or has a model, how many more matches it may have now."""
    has_house_match: bool = False

    @classmethod
    def of(cls, ladder: Ladder) -> "_Field":
        playing = ladder.entries.filter(active=True, rest_reason="").defer("tallies")
        entries = {entry.version_id: entry for entry in playing.select_related("version__bot")}
        remote = _room_of_remote_bots(entries.values()) if ladder.is_remote else {}
        entries = {pk: e for pk, e in entries.items() if pk in remote or not e.version.is_remote}
        plays_alone = settings.DEMO and not ladder.is_remote
        if not plays_alone and all(entry.version.bot.is_house for entry in entries.values()):
            entries = {}  # an empty site stays idle
        known = Q(entry__active=True) | Q(entry__version__in=playing.values("predecessor"))
        rows = ladder.ratings.filter(known, frozen=False)
        figures = rows.values_list("entry__version", "value", "deviation", "games")
        rated = ladder.matches.all().rated()
        queued = [
            *rated.unfinished().exclude(strikes=0, not_before__gt=timezone.now()),  # as at a cap
            *rated.uncounted(),
            *rated.filter(revision__gt=ladder.rated_revision),
        ]
        room = {pk: _MATCHES_AT_ONCE_WITH_A_MODEL for pk in entries if entries[pk].version.model}
        for pk, version in ((pk, entries[pk].version) for pk in room):
            room[pk] -= sum(pk in match.slots for match in queued)
            if room[pk] <= 0 or version.is_waiting or version.model not in ladder.model_names:
                del entries[pk]
        estimates = {row[0]: Estimate._make(row[1:]) for row in figures}
        paces = time_estimates.from_thinking(
            {key: entry.seconds_a_game for key, entry in entries.items()}
        )
        return cls(
            ladder, entries, paces, estimates, queued, ladder.exhausted_pairs(), room | remote
        )

    def without(self, versions: Collection[int]) -> "_Field":
        return replace(self, entries={v: e for v, e in self.entries.items() if v not in versions})

    def is_slow(self, version: int) -> bool:
        return (self.entries[version].seconds_a_game or 0) > SLOW_SECONDS

    def take_room(self, versions: Collection[int]) -> bool:
        asking = self.room.keys() & versions
        if self.ladder.is_remote and not asking:  # More would keep the remote bots waiting.
            is_first, self.has_house_match = not self.has_house_match, True
            return is_first
        if has_room := all(self.room[version] > 0 for version in asking):
            self.room.update({version: self.room[version] - 1 for version in asking})
        return has_room

    def is_settled(self) -> bool:
        entrants = [entry.as_entrant() for entry in self.entries.values()]
        return is_settled(
            entrants,
            self.estimates,
            players=self.ladder.layout.slots,
            exhausted=self.exhausted,
            by_score=not self.ladder.by_wins,
        )

    def still_active(self, versions: Collection[int]) -> set[int]:
        entries = self.ladder.entries.filter(active=True, version__in=versions)
        return set(entries.values_list("version", flat=True))

    def newcomers(self) -> set[int]:
        seated = {version for match in self.queued for version in match.slots}
        return {version for version, entry in self.entries.items() if not entry.games} - seated

    def entrants(self, capacity: Capacity) -> list[Entrant]:
        return [
            replace(
                entry.as_entrant(),
                active=entry.version.trust >= capacity.least_trust and self.room.get(pk, 1) > 0,
            )
            for pk, entry in self.entries.items()
        ]

    def choose(self, count: int, capacity: Capacity) -> list[Lineup]:
        queued = [Lineup(tuple(match.slots)) for match in self.queued]
        tables = choose_tables(
            self.entrants(capacity),
            self.estimates,
            queued,
            players=self.ladder.layout.slots,
            by_score=not self.ladder.by_wins,
            count=count,
            rng=random.Random(),
            exhausted=self.exhausted,
        )
        all_stay_warm = len(self.paces) <= pool_size()
        return tables if all_stay_warm else [self._worth_its_containers(each) for each in tables]

    def _worth_its_containers(self, table: Lineup) -> Lineup:
        if not all(self.entries[version].games for version in table.versions):
            return table  # how long a newcomer thinks is not yet known
        seconds = self.ladder.players * _MIN_SECONDS_A_COLD_SEAT
        deals = math.ceil(
            seconds / time_estimates.seconds_a_match([self.paces[v] for v in table.versions])
        )
        return table._replace(deals=max(table.deals, deals))


def _room_of_remote_bots(entries: Iterable[Entry]) -> dict[int, int]:
    """Only of those that are connected. A bot's matches on other ladders count too."""
    versions = {entry.version.bot_id: entry.version_id for entry in entries}
    live = Connection.objects.live().filter(bot__in=versions).values_list("bot", "matches")
    tables = Match.objects.unfinished().values_list("slots", flat=True)
    busy = Counter(version for slots in tables for version in set(slots))
    return {versions[bot]: matches - busy[versions[bot]] for bot, matches in live}


def _feed(
    ladder: Ladder,
    field: _Field,
    capacity: Capacity,
    *,
    weight: float = 1,
    is_slow_lane: bool = False,
    max_tables: int | None = None,
) -> None:
    feed = QueueFeeder(f"ladder {ladder.pk}{' slow' * is_slow_lane}", field.paces, capacity, weight)
    newcomers = {version for version in field.newcomers() if not field.is_slow(version)}
    if not feed.has_room and not newcomers:
        return
    if ladder.has_rivals:
        tables = field.choose(max_tables or 4 * capacity.workers + 4, capacity)
    with transaction.atomic():
        # With the lock, no version retires before its matches are saved.
        [now] = ladder.row().lock()
        # Any of these can have happened since the field was read.
        terms = [(each.game_version_id, each.shape) for each in (now, ladder)]
        if now.is_concluded or terms[0] != terms[1]:
            return
        ladder.row().update(paired_at=timezone.now())
        if ladder.has_rivals:
            dealer = Dealer(now)
            _add_tables(feed, field, tables, newcomers, dealer)
            dealer.save()
        else:
            room = feed.seconds_free / fmean([field.paces[each] for each in field.entries] or [1])
            count = max_tables or max(math.ceil(room), capacity.workers)
            _add_cases(feed, replace(field, ladder=now), count, capacity, newcomers)
        field.queued.extend(feed.save())


def _add_tables(
    feed: QueueFeeder, field: _Field, tables: Sequence[Lineup], newcomers: set[int], dealer: Dealer
) -> None:
    active = field.still_active({version for table in tables for version in table.versions})
    for table in tables:
        is_quick = not any(map(field.is_slow, table.versions))
        is_debut = is_quick and not newcomers.isdisjoint(table.versions)
        if not active.issuperset(table.versions) or not (is_debut or feed.has_room):
            continue
        newcomers.difference_update(table.versions)
        entries = [field.entries[version] for version in table.versions]
        priority = Priority.DEBUT if is_debut else Priority.NORMAL
        for deal in range(table.deals):
            if field.take_room(table.versions):
                feed.add(dealer.match(entries, priority), starts_batch=not deal)


def _add_cases(
    feed: QueueFeeder, field: _Field, count: int, capacity: Capacity, newcomers: set[int]
) -> None:
    """They are chosen under the lock, so that a new case is new to every version that gets it."""
    ladder = field.ladder
    field = field.without(field.entries.keys() - field.still_active(field.entries))
    rated = ladder.matches.all().rated()
    # In the order of a match's life, so that one that moves on meanwhile is not missed.
    waiting = [*rated.unfinished(), *rated.failed(), *rated.uncounted()]
    dealt = [(match.slots[0], match.case or 0) for match in waiting]
    dealt += ladder.case_scores.filter(version__in=field.entries).values_list("version", "case")
    games = choose_cases(
        field.entrants(capacity),
        field.estimates,
        dealt,
        first_cases={version: entry.first_case for version, entry in field.entries.items()},
        opened=ladder.cases_opened,
        count=count,
        rng=random.Random(),
        lower_is_better=ladder.lowest_first,
    )
    games = [(version, case) for version, case in games if field.take_room([version])]
    if ladder.is_remote:  # where no case is played twice
        games = [(version, case) for case, (version, _) in enumerate(games, ladder.cases_opened)]
    ladder.open_cases(max([ladder.cases_opened, *(case + 1 for _, case in games)]))
    for version, case in sorted(games):  # one version's games in a row share warm containers
        priority = Priority.DEBUT if version in newcomers else Priority.NORMAL
        newcomers.discard(version)
        alone = [field.entries[version].version]
        feed.add(Match.between(ladder, alone, ladder.deal_of(case), case=case, priority=priority))
