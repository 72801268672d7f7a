"""Times the parts of a tick, inside a seeded site. `benchmarks.scale` calls it."""

import json
import time
from collections.abc import Callable
from functools import partial

from django.db import transaction

from hegemon.bots.models import Version
from hegemon.jobs.models import Capacity
from hegemon.ladders.models import Ladder
from hegemon.rankings.matchmaking import queue_matches
from hegemon.rankings.publishing import refit
from hegemon.rankings.totals import count_new_matches
from hegemon.workers.scheduler import tick
from tests.platform import making

from .ratios import take_turns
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
