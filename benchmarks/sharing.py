"""Quick newcomers among slow bots, on two workers: `python -m benchmarks.sharing`.

Five bots that use nearly their whole clock are uploaded, and play for a while or not at all. Then
ten quick bots are uploaded, two seconds apart. The slow bots either sleep or burn the processor.
`--celery` uses PostgreSQL and Celery, and `--sandbox local` does without Docker.
"""

import argparse
import os
import time
from itertools import product
from statistics import median

from tests import bots
from tests.site import Person, Site
from tests.waiting import wait_until

from .ratios import print_head, row
from .sites import new_tokens, running_site

SLOW_BOTS, QUICK_BOTS = 5, 10
SECONDS_BETWEEN_UPLOADS = 2
SECONDS_OF_PLAY = 60
WAYS_TO_WAIT = {"sleep": "time.sleep(0.002)", "burn": "pass"}
_THINK = """\
until = time.monotonic() + 0.08 + message["bank_ms"] / 1000 / 15
while time.monotonic() < until:
    {wait}
"""


def waits_for_a_rating(site: Site, people: list[Person]) -> list[float]:
    """From each one's upload until a ladder's table shows a game of its bot."""
    rated = (
        "SELECT bot_id FROM ladders_rating r JOIN ladders_entry e ON e.id = r.entry_id "
        "JOIN bots_version v ON v.id = e.version_id WHERE r.games > 0"
    )
    started = time.monotonic()
    uploaded: dict[int, float] = {}
    waits: dict[int, float] = {}
    while len(waits) < len(people):
        now, count = time.monotonic(), len(uploaded)
        if count < len(people) and now >= started + count * SECONDS_BETWEEN_UPLOADS:
            uploaded[people[count].upload("quick", bots.source(before=f"# {count}"))["id"]] = now
        for bot in uploaded.keys() & site.query(rated):
            waits.setdefault(bot, time.monotonic() - uploaded[bot])
        time.sleep(0.25)
    return list(waits.values())


def slow_share(site: Site) -> float:
    """Of the workers' time in the next minute, by what they are doing four times a second."""
    seen: list[str] = []
    until = time.monotonic() + SECONDS_OF_PLAY
    while time.monotonic() < until:
        seen += site.query("SELECT lane FROM matches_match WHERE status = 'running'")
        time.sleep(0.25)
    return sum(lane.endswith("slow") for lane in seen) / len(seen)


def measure(way: str, is_playing: bool, sandbox: str, celery: bool) -> list[str]:
    with running_site(celery=celery, SANDBOX=sandbox) as site:
        people = [Person(site, token) for token in new_tokens(site, SLOW_BOTS + QUICK_BOTS)]
        slow = bots.source(decide=_THINK.format(wait=WAYS_TO_WAIT[way]) + bots.ANSWER)
        for person in people[:SLOW_BOTS]:
            person.upload("slow", slow)
        if is_playing:
            unchecked = "SELECT id FROM bots_version WHERE status = 'checking'"
            wait_until(lambda: not site.query(unchecked), seconds=600)
        waits = waits_for_a_rating(site, people[SLOW_BOTS:])
        share = f"{slow_share(site):.0%}" if is_playing else ""
        assert not site.query("SELECT id FROM bots_version WHERE status = 'failed'")
    return [f"{median(waits):.0f} s", f"{max(waits):.0f} s", share, f"{os.getloadavg()[0]:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ways", nargs="*", default=list(WAYS_TO_WAIT), metavar="sleep|burn")
    parser.add_argument("--sandbox", default="docker")
    parser.add_argument("--celery", action="store_true")
    flags = parser.parse_args()
    print_head("Slow bots", "They are", "Median wait", "Longest", "Slow lanes' time", "Load")
    for way, is_playing in product(flags.ways, (False, True)):
        figures = measure(way, is_playing, flags.sandbox, flags.celery)
        print(row(way, "playing" if is_playing else "being checked", *figures), flush=True)


if __name__ == "__main__":
    main()
