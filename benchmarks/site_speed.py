"""Games through a whole site, in Docker: `python -m benchmarks.site_speed`.

Random players fill a real ladder, which pairs, stores and rates as ever. A site's figure is the
growth of its counted games once it is under way.

One worker on SQLite is measured against `hegemon play --jobs 1`. Celery's workers use PostgreSQL
and Redis on the same machine.
"""

import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tests.servers import Postgres, Redis
from tests.site import Site
from tests.waiting import wait_until

from .ratios import Ratio, print_ratios, take_turns

ROUNDS = 3
SECONDS = 12
WARM_UP_GAMES = 60
FEW_BOTS, MANY_BOTS = 4, 40
MANY_LADDERS = 100


@contextmanager
def site_of(bots: int, **settings: object) -> Iterator[Site]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder), SANDBOX="docker", **settings) as site,
    ):
        site.call("benchmarks.seeding.enter_bots", bots)
        yield site


def counted_games(site: Site) -> int:
    return int(site.query("SELECT sum(games) FROM ladders_entry")[0]) // 2


def _games_a_second(site: Site, warm_up_games: int = WARM_UP_GAMES) -> float:
    def next_count(after: int) -> tuple[int, float]:
        """Games are counted tick by tick, so both ends of the measurement wait for one."""
        wait_until(lambda: counted_games(site) > after, seconds=300)
        return counted_games(site), time.monotonic()

    first, started = next_count(warm_up_games)
    time.sleep(SECONDS)
    last, ended = next_count(counted_games(site))
    assert not site.query("SELECT id FROM matches_seat WHERE forfeit != ''")
    return (last - first) / (ended - started)


def embedded(bots: int) -> float:
    with site_of(bots) as site:
        site.serve("--workers", 1)
        return _games_a_second(site, max(WARM_UP_GAMES, 2 * bots))  # past every bot's first build


def celery(workers: int) -> float:
    with (
        Postgres() as postgres,
        Redis() as redis,
        site_of(FEW_BOTS, DATABASE_URL=postgres.url(), REDIS_URL=redis.url) as site,
    ):
        site.serve("--workers", 0)
        for _ in range(workers):
            site.start("worker", "--jobs", 1)
        return _games_a_second(site)


def play() -> float:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        flags = ["--games", "200", "--jobs", "1", "--sandbox", "docker", "--json"]
        summary = json.loads(site.run("play", "house:random", "house:random", *flags).stdout)
    return float(summary["games"] / summary["seconds"])


def idle_ticks() -> Ratio:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        rates = site.call("benchmarks.ticks.print_idle_rates", MANY_LADDERS).stdout.split()
    few, many = map(float, rates)
    return Ratio(f"Idle ticks with {MANY_LADDERS} ladders", many, "with 3", few, 0.9)


def ratios() -> Iterator[Ratio]:
    yield idle_ticks()
    measures = {"few": partial(embedded, FEW_BOTS), "many": partial(embedded, MANY_BOTS)}
    rate = take_turns({**measures, "play": play}, ROUNDS)
    yield Ratio("Games through the site", rate["few"], "`hegemon play`", rate["play"], 0.9)
    many = f"The same, with {MANY_BOTS} bots and 8 warm containers"
    yield Ratio(many, rate["many"], f"{FEW_BOTS} bots", rate["few"], 0.5)
    rate = take_turns({"two": partial(celery, 2), "one": partial(celery, 1)}, ROUNDS)
    yield Ratio("Games of two Celery workers", rate["two"], "one", rate["one"], 1.7)


if __name__ == "__main__":
    print_ratios(ratios())
