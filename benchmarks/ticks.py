"""Times the parts of a tick, inside a seeded site. Other benchmarks call it."""

import json
import time
from collections.abc import Callable
from functools import partial

from django.db import transaction
from django.utils import timezone

from hegemon.bots.models import Version
from hegemon.jobs.models import Capacity, Presence, Role, Trust
from hegemon.ladders.models import Ladder
from hegemon.operations.installation import install
from hegemon.rankings.matchmaking import queue_matches
from hegemon.rankings.publishing import refit
from hegemon.rankings.totals import count_new_matches
from hegemon.workers.scheduler import tick
from tests.platform import making

from .ratios import per_second, take_turns
from .seeding import LADDER

NEW_MATCHES = 20


def _seconds(ladder: Ladder, work: Callable[[], None], *, busy: bool = True) -> float:
    with transaction.atomic():
        if busy:
            versions = list(Version.objects.filter(entries__ladder=ladder)[: NEW_MATCHES + 1])
            for first in range(NEW_MATCHES):
                making.finished_match(ladder, versions[first : first + 2])
            ladder.revise()
        ladder.refresh_from_db()
        started = time.perf_counter()
        work()
        seconds = time.perf_counter() - started
        transaction.set_rollback(True)
    return seconds


def print_idle_rates(ladders: int) -> None:
    """Ticks for each second of processor time, on a new site and with so many ladders."""

    def rate() -> float:
        worker = {"role": Role.WORKER, "least_trust": Trust.ANYONE, "seen": timezone.now()}
        Presence.objects.update_or_create(worker, name="idle")
        tick()
        return per_second(lambda: tick() or 1, time.process_time, 1)  # type: ignore[func-returns-value]

    install()
    print(rate())
    for number in range(Ladder.objects.count(), ladders):
        Ladder.objects.create(slug=f"idle-{number}", name="Idle")
    print(rate())


def print_seconds() -> None:
    ladder = Ladder.objects.get(slug=LADDER)
    parts = {
        f"Tick: counting {NEW_MATCHES} matches": partial(count_new_matches, ladder),
        "Tick: refitting and publishing": partial(refit, ladder),
        "Tick: pairing": partial(queue_matches, ladder, Capacity(workers=2)),
    }
    measures = {name: partial(_seconds, ladder, work) for name, work in parts.items()}
    measures["Tick: all else"] = partial(_seconds, ladder, tick, busy=False)
    print(json.dumps(take_turns(measures, rounds=3)))
